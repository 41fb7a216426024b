#include "engine/hash/stages.h"

enum { CLAIM = 256 }; /* ids that a thread takes at once */

/* Many keys on their way through a table. Those that are not empty are the hand's `lookups`. */
typedef struct search {
    vv_table view;
    const char *keys;
    vv_lookup *end;
} search;

VV_INLINE const void *key_at(const search *s, bool leaves, size_t place) {
    return s->keys + place * vv_key_size(leaves);
}

/* Finds the item that each key most likely is, and starts fetching it. Separate passes let the
 * misses on the buckets overlap, and then those on the items. Sets all `ids` to 0. */
VV_INLINE search guess_all(vv_hand *h, bool leaves, const void *keys, size_t count, uint32_t *ids) {
    const vv_table *table = leaves ? &h->store->leaves : &h->store->nodes;
    search s = {
        {.items = table->items, .buckets = table->buckets, .bucket_count = table->bucket_count},
        keys,
        h->lookups};
    for (size_t i = 0; i < count; i++) {
        const void *key = key_at(&s, leaves, i);
        bool empty = vv_same_key(leaves, &(vv_leaf){0}, key);
        uint64_t hash = vv_hash_key(leaves, key);
        __builtin_prefetch(vv_home_bucket(&s.view, hash));
        s.end->hash = hash;
        s.end->place = (uint32_t)i;
        ids[i] = 0;
        s.end += !empty;
    }
    for (vv_lookup *each = h->lookups; each < s.end; each++) {
        uint32_t index = each->guess = vv_likely_index(&s.view, each->hash);
        __builtin_prefetch(vv_item_at(&s.view, leaves, index));
        __builtin_prefetch(vv_item_at(&s.view, leaves, index) + (leaves ? 0 : sizeof(vv_quad)));
    }
    return s;
}

VV_INLINE bool guessed_right(const search *s, bool leaves, const vv_lookup *lookup) {
    return vv_same_key(leaves, vv_item_at(&s->view, leaves, lookup->guess),
                       key_at(s, leaves, lookup->place));
}

VV_INLINE uint32_t intern(vv_hand *h, bool leaves, const search *s, const vv_lookup *lookup) {
    vv_table *table = leaves ? &h->store->leaves : &h->store->nodes;
    uint32_t index = vv_intern(table, leaves, h->solver->shared, key_at(s, leaves, lookup->place),
                               lookup->hash, &h->claims[leaves], CLAIM);
    if (index != VV_TABLE_FULL)
        return index | (leaves ? VV_LEAF : 0);
    atomic_store(&h->solver->outcome, VV_STORE_FULL);
    return 0;
}

VV_INLINE void intern_all(vv_hand *h, bool leaves, const void *keys, size_t count, uint32_t *ids) {
    search s = guess_all(h, leaves, keys, count, ids);
    const vv_lookup *missed[5 * VV_BATCH];
    size_t misses = 0;
    for (const vv_lookup *each = h->lookups; each < s.end; each++) {
        bool right = guessed_right(&s, leaves, each);
        ids[each->place] = each->guess | (leaves ? VV_LEAF : 0);
        missed[misses] = each;
        misses += !right;
    }
    for (size_t i = 0; i < misses; i++)
        ids[missed[i]->place] = intern(h, leaves, &s, missed[i]);
}

void vv_join_all(vv_hand *h, size_t count, uint32_t *ids) {
    intern_all(h, false, h->quads, count, ids);
}

/* Fills a place with the future of a node, or with the node if that is unknown. Branch-free. */
VV_INLINE void recall(vv_futures *wanted, const vv_node *nodes, uint32_t id, size_t place) {
    uint64_t future = __atomic_load_n(&nodes[id].future, __ATOMIC_ACQUIRE);
    bool unknown = (future >> 32 != wanted->stamp) & (id != 0);
    wanted->ids[place] = (uint32_t)future ^ (((uint32_t)future ^ id) & -(uint32_t)unknown);
    wanted->unknown[wanted->unknowns] = (uint16_t)place;
    wanted->unknowns += unknown;
}

void vv_recall_all(vv_hand *h, size_t count, vv_futures *wanted) {
    vv_futures found = *wanted;
    const vv_node *nodes = vv_node_at(h->store, 0);
    search s = guess_all(h, false, h->quads, count, found.ids);
    const vv_lookup *missed[5 * VV_BATCH];
    size_t misses = 0;
    for (const vv_lookup *each = h->lookups; each < s.end; each++) {
        uint64_t future = __atomic_load_n(&nodes[each->guess].future, __ATOMIC_ACQUIRE);
        bool known = guessed_right(&s, false, each) & (future >> 32 == found.stamp);
        found.ids[each->place] = (uint32_t)future;
        missed[misses] = each;
        misses += !known;
    }
    for (size_t i = 0; i < misses; i++)
        recall(&found, nodes, intern(h, false, &s, missed[i]), missed[i]->place);
    wanted->unknowns = found.unknowns;
}

void vv_step_leaves(vv_hand *h, size_t count, unsigned generations, uint32_t *ids) {
    h->solver->kernels->leaves(&h->solver->program, h->solver->odd, h->store, h->quads, count,
                               generations, h->leaves);
    intern_all(h, true, h->leaves, count, ids);
}

VV_INLINE vv_quad quad_of(const vv_node *nodes, uint32_t id) {
    return nodes[id].quad;
}

VV_INLINE vv_quad side_by_side(vv_quad west, vv_quad east) {
    return (vv_quad){{west.child[VV_QUAD_NE], east.child[VV_QUAD_NW], west.child[VV_QUAD_SE],
                      east.child[VV_QUAD_SW]}};
}

VV_INLINE vv_quad stacked(vv_quad north, vv_quad south) {
    return (vv_quad){{north.child[VV_QUAD_SW], north.child[VV_QUAD_SE], south.child[VV_QUAD_NW],
                      south.child[VV_QUAD_NE]}};
}

void vv_recall_nines(vv_hand *h, const uint32_t *batch, size_t count, vv_futures *wanted) {
    const vv_node *nodes = vv_node_at(h->store, 0);
    vv_futures found = *wanted;
    for (size_t i = 0; i < count; i++) {
        vv_quad whole = quad_of(nodes, batch[i]);
        vv_quad nw = quad_of(nodes, whole.child[VV_QUAD_NW]);
        vv_quad ne = quad_of(nodes, whole.child[VV_QUAD_NE]);
        vv_quad sw = quad_of(nodes, whole.child[VV_QUAD_SW]);
        vv_quad se = quad_of(nodes, whole.child[VV_QUAD_SE]);
        vv_quad *between = &h->quads[5 * i];
        between[0] = side_by_side(nw, ne);
        between[1] = stacked(nw, sw);
        between[2] = stacked(side_by_side(nw, ne), side_by_side(sw, se));
        between[3] = stacked(ne, se);
        between[4] = side_by_side(sw, se);
        for (size_t j = 0; j < 4; j++)
            recall(&found, nodes, whole.child[j], 5 * count + 4 * i + j);
    }
    wanted->unknowns = found.unknowns;
    vv_recall_all(h, 5 * count, wanted);
}

void vv_group_fours(vv_hand *h, const uint32_t *nines, size_t count) {
    for (size_t i = 0; i < count; i++) {
        const uint32_t *between = nines + 5 * i;
        const uint32_t *corners = nines + 5 * count + 4 * i;
        vv_quad *four = &h->quads[4 * i];
        four[0] = (vv_quad){{corners[0], between[0], between[1], between[2]}};
        four[1] = (vv_quad){{between[0], corners[1], between[2], between[3]}};
        four[2] = (vv_quad){{between[1], between[2], corners[2], between[4]}};
        four[3] = (vv_quad){{between[2], between[3], between[4], corners[3]}};
    }
}

void vv_take_middles(vv_hand *h, unsigned level, size_t count, uint32_t *ids) {
    if (level == vv_base_level(h)) {
        vv_step_leaves(h, count, 0, ids);
        return;
    }
    const vv_node *nodes = vv_node_at(h->store, 0);
    for (size_t i = 0; i < count; i++)
        for (int j = 0; j < 4; j++)
            h->quads[i].child[j] = nodes[h->quads[i].child[j]].quad.child[VV_QUAD_SE - j];
    vv_join_all(h, count, ids);
}
