#include "engine/hash/stages.h"

enum { CLAIM = 256 }; /* ids that a thread takes at once */

/* Finds the ids of many keys. Three passes let the misses on the buckets overlap, and then those
 * on the items. An empty key finds item 0, which is what it is compared with by default. */
VV_INLINE void intern_all(vv_hand *h, bool leaves, const void *keys, size_t count, uint32_t *ids) {
    vv_table *table = leaves ? &h->store->leaves : &h->store->nodes;
    const vv_table view = {
        .items = table->items, .buckets = table->buckets, .bucket_count = table->bucket_count};
    uint64_t *restrict hashes = h->hashes;
    for (size_t i = 0; i < count; i++) {
        hashes[i] = vv_hash_key(leaves, (const char *)keys + i * vv_key_size(leaves));
        __builtin_prefetch(vv_home_bucket(&view, hashes[i]));
    }
    for (size_t i = 0; i < count; i++) {
        ids[i] = vv_likely_index(&view, hashes[i]);
        __builtin_prefetch(vv_item_at(&view, leaves, ids[i]));
        __builtin_prefetch(vv_item_at(&view, leaves, ids[i]) + (leaves ? 0 : sizeof(vv_quad)));
    }
    uint16_t missed[5 * VV_BATCH];
    size_t misses = 0;
    for (size_t i = 0; i < count; i++) {
        const void *key = (const char *)keys + i * vv_key_size(leaves);
        missed[misses] = (uint16_t)i;
        misses += !vv_same_key(leaves, vv_item_at(&view, leaves, ids[i]), key);
    }
    for (size_t j = 0; j < misses; j++) {
        size_t i = missed[j];
        const void *key = (const char *)keys + i * vv_key_size(leaves);
        if (ids[i] && vv_same_key(leaves, vv_item_at(&view, leaves, 0), key))
            ids[i] = 0;
        else
            ids[i] = vv_intern(table, leaves, h->solver->shared, key, hashes[i], &h->claims[leaves],
                               CLAIM);
        if (ids[i] == VV_TABLE_FULL) {
            atomic_store(&h->solver->outcome, VV_STORE_FULL);
            ids[i] = 0;
        }
    }
    for (size_t i = 0; leaves && i < count; i++)
        ids[i] |= ids[i] ? VV_LEAF : 0;
}

void vv_join_all(vv_hand *h, size_t count, uint32_t *ids) {
    intern_all(h, false, h->quads, count, ids);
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

void vv_cut_nine(vv_hand *h, const uint32_t *batch, size_t count, uint32_t *nine) {
    const vv_node *nodes = vv_node_at(h->store, 0);
    for (size_t i = 0; i < count; i++)
        for (int j = 0; j < 4; j++)
            __builtin_prefetch(&nodes[nodes[batch[i]].quad.child[j]]);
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
    }
    vv_join_all(h, 5 * count, h->joined);
    for (size_t i = 0; i < count; i++, nine += 9) {
        vv_quad whole = quad_of(nodes, batch[i]);
        const uint32_t *between = &h->joined[5 * i];
        nine[0] = whole.child[VV_QUAD_NW];
        nine[1] = between[0];
        nine[2] = whole.child[VV_QUAD_NE];
        nine[3] = between[1];
        nine[4] = between[2];
        nine[5] = between[3];
        nine[6] = whole.child[VV_QUAD_SW];
        nine[7] = between[4];
        nine[8] = whole.child[VV_QUAD_SE];
    }
}

void vv_group_fours(vv_hand *h, const uint32_t *nine, size_t count) {
    for (size_t i = 0; i < count; i++, nine += 9)
        for (size_t j = 0; j < 4; j++) {
            const uint32_t *corner = nine + j / 2 * 3 + j % 2;
            h->quads[4 * i + j] = (vv_quad){{corner[0], corner[1], corner[3], corner[4]}};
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
