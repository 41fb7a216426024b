#include "pattern/nodes.h"

#include "base/memory.h"
#include "pattern/intern.h"

enum {
    FIRST_CAPACITY = 1024,
    MAX_CAPACITY = 0x7FFFFFF0,
    ITEMS_PER_BUCKET = 4, /* at most; with more, overflows become common */
    INDEX_BYTES = sizeof(vv_bucket) / ITEMS_PER_BUCKET,
};

static vv_table *table_of(vv_nodes *store, bool leaves) {
    return leaves ? &store->leaves : &store->nodes;
}

static size_t item_size(bool leaves) {
    return leaves ? sizeof(vv_leaf) : sizeof(vv_node);
}

/* Enters the next items in the index. Looks ahead, as every item misses the cache. */
VV_INLINE void index_items(vv_table *table, bool leaves) {
    enum { AHEAD = 32, PORTION = 1 << 16 };
    uint64_t hashes[AHEAD];
    uint32_t first = table->unindexed;
    uint32_t end = VV_MIN(table->end, first + PORTION);
    for (uint32_t next = first; next < end + AHEAD; next++) {
        uint32_t index = next - AHEAD;
        if (next >= first + AHEAD &&
            !vv_same_key(leaves, vv_item_at(table, leaves, index), vv_item_at(table, leaves, 0))) {
            vv_bucket *bucket = vv_home_bucket(table, hashes[index % AHEAD]);
            while (vv_tag_count(bucket->tags) == VV_BUCKET_IDS)
                bucket = vv_next_bucket(table, bucket);
            vv_bucket_add(bucket, bucket->tags, hashes[index % AHEAD], index);
        }
        if (next < end) {
            hashes[next % AHEAD] = vv_hash_key(leaves, vv_item_at(table, leaves, next));
            __builtin_prefetch(vv_home_bucket(table, hashes[next % AHEAD]), 1);
        }
    }
    table->unindexed = end < table->end ? end : 0;
}

static bool is_indexed(const vv_nodes *store) {
    return !store->nodes.unindexed && !store->leaves.unindexed;
}

static void index_some(vv_nodes *store) {
    if (store->nodes.unindexed)
        index_items(&store->nodes, false);
    else
        index_items(&store->leaves, true);
}

vivace_status vv_nodes_index(vv_nodes *store) {
    for (; !is_indexed(store); index_some(store))
        VV_TRY(vv_poll(store->context));
    return VIVACE_OK;
}

/* The first `used_buckets` may hold anything, and the rest are zero. */
static void clear_index(vv_table *table, size_t used_buckets) {
    memset(table->buckets, 0, used_buckets * sizeof *table->buckets);
    table->unindexed = 1;
}

static vivace_status enlarge(vv_nodes *store, bool leaves, size_t capacity) {
    vv_table *table = table_of(store, leaves);
    char *items = vv_enlarge(store->context, table->items, capacity, item_size(leaves));
    if (!items)
        return VIVACE_NO_MEMORY;
    table->items = items;
    size_t bucket_count = capacity / ITEMS_PER_BUCKET + 1;
    vv_bucket *buckets = vv_enlarge(store->context, table->buckets, bucket_count, sizeof *buckets);
    if (!buckets)
        return VIVACE_NO_MEMORY;
    size_t used_buckets = table->bucket_count;
    table->buckets = buckets;
    table->bucket_count = (uint32_t)bucket_count;
    table->capacity = (uint32_t)capacity;
    clear_index(table, used_buckets);
    return VIVACE_OK;
}

vv_nodes *vv_nodes_create(vv_context *context, unsigned states) {
    vv_nodes *store = vv_allocate(context, 1, sizeof *store);
    if (!store)
        return NULL;
    *store = (vv_nodes){.nodes.end = 1, .leaves.end = 1, .context = context, .users = 1};
    store->leaf_level = states > 2 ? VV_BYTE_LEAF_LEVEL : VV_LEAF_LEVEL;
    if (enlarge(store, false, FIRST_CAPACITY) == VIVACE_OK &&
        enlarge(store, true, FIRST_CAPACITY / 2) == VIVACE_OK)
        return store;
    vv_nodes_drop(store);
    return NULL;
}

static void forget_measures(vv_nodes *store) {
    vv_release(store->context, store->densities[0]);
    vv_release(store->context, store->densities[1]);
    vv_release(store->context, store->populations);
    store->densities[0] = store->densities[1] = NULL;
    store->populations = NULL;
    store->counted = 0;
}

void vv_nodes_drop(vv_nodes *store) {
    if (!store || --store->users > 0)
        return;
    for (int leaves = 0; leaves < 2; leaves++) {
        vv_release(store->context, table_of(store, leaves)->items);
        vv_release(store->context, table_of(store, leaves)->buckets);
    }
    forget_measures(store);
    vv_release(store->context, store);
}

void vv_nodes_forget(vv_nodes *store) {
    for (uint32_t id = 1; id < store->nodes.end; id++)
        vv_node_at(store, id)->future = 0;
}

double vv_nodes_fullness(const vv_nodes *store) {
    return VV_MAX((double)store->nodes.end / store->nodes.capacity,
                  (double)store->leaves.end / store->leaves.capacity);
}

/* The bytes that both tables would add, at `factor` times their use. */
static double growth(vv_nodes *store, double factor) {
    double bytes = 0;
    for (int leaves = 0; leaves < 2; leaves++) {
        const vv_table *table = table_of(store, leaves);
        bytes += VV_MAX(table->end * factor - table->capacity, 0) *
                 (double)(item_size(leaves) + INDEX_BYTES);
    }
    return bytes;
}

vivace_status vv_nodes_grow(vv_nodes *store, size_t spare) {
    /* Every growth enters all items again, so steps are large while they cost little memory. */
    double factor = growth(store, 4) < 128 << 20 ? 4 : 2.5;
    const double least = 1.1;
    while (factor > least &&
           vv_afford(store->context, growth(store, factor) * 1.05 + (double)spare) != VIVACE_OK)
        factor *= 0.95;
    if (factor <= least)
        return VIVACE_NO_MEMORY;
    for (int leaves = 0; leaves < 2; leaves++) {
        const vv_table *table = table_of(store, leaves);
        double capacity = VV_MIN(table->end * factor, MAX_CAPACITY);
        if (table->end * least > MAX_CAPACITY)
            return VV_FAIL(store->context, VIVACE_NO_MEMORY, "out of memory: 2^31 nodes");
        /* A table that is half empty can wait for a later turn. */
        if (capacity > table->capacity && (table->end > table->capacity / 2 || factor < 2))
            VV_TRY(enlarge(store, leaves, (size_t)capacity));
    }
    return VIVACE_OK;
}

VV_INLINE vivace_status intern_growing(vv_nodes *store, bool leaves, const void *key,
                                       uint32_t *id) {
    vv_table *table = table_of(store, leaves);
    if (vv_same_key(leaves, key, vv_item_at(table, leaves, 0))) {
        *id = 0;
        return VIVACE_OK;
    }
    if (table->end == table->capacity)
        VV_TRY(vv_nodes_grow(store, 0));
    while (!is_indexed(store))
        index_some(store);
    vv_claim claim = {table->end, table->end + 1};
    *id = vv_intern(table, leaves, false, key, vv_hash_key(leaves, key), &claim, 0) |
          (leaves ? VV_LEAF : 0);
    table->end = claim.next;
    return VIVACE_OK;
}

vivace_status vv_nodes_join(vv_nodes *store, vv_quad quad, uint32_t *id) {
    return intern_growing(store, false, &quad, id);
}

vivace_status vv_nodes_leaf(vv_nodes *store, const vv_leaf *leaf, uint32_t *id) {
    vv_leaf copy = *leaf; /* which may lie in the table that is about to move */
    return intern_growing(store, true, &copy, id);
}

/* ---- Collection ---- */

/* The indexes are rebuilt afterwards, so meanwhile they hold each item's mark, then its new id. */
typedef struct collection {
    vv_nodes *store;
    uint32_t *moved_to[2];
    int64_t room[2]; /* for more items that are merely useful */
} collection;

static uint32_t *mark_of(const collection *c, uint32_t id) {
    return &c->moved_to[id >> 31][id & ~VV_LEAF];
}

/* Marking futures is most of a collection's time, so a cancellation cuts it short. */
static bool has_room(const collection *c) {
    return c->room[0] > 0 && c->room[1] > 0 &&
           !atomic_load_explicit(&c->store->context->cancelled, memory_order_relaxed);
}

static void mark(collection *c, uint32_t id) {
    if (id == 0 || *mark_of(c, id))
        return;
    *mark_of(c, id) = 1;
    c->room[id >> 31]--;
    if (id & VV_LEAF)
        return;
    const vv_node *node = vv_node_at(c->store, id);
    for (int i = 0; i < 4; i++) {
        __builtin_prefetch(mark_of(c, node->quad.child[i]));
        if (!(node->quad.child[i] & VV_LEAF))
            __builtin_prefetch(vv_node_at(c->store, node->quad.child[i]));
    }
    for (int i = 0; i < 4; i++)
        mark(c, node->quad.child[i]);
    if (has_room(c))
        mark(c, (uint32_t)node->future);
}

/* Slides the marked items down, and notes where each went. */
static void compact(collection *c, bool leaves) {
    vv_table *table = table_of(c->store, leaves);
    uint32_t end = 1;
    for (uint32_t index = 1; index < table->end; index++) {
        if (!c->moved_to[leaves][index])
            continue;
        memmove(vv_item_at(table, leaves, end), vv_item_at(table, leaves, index),
                item_size(leaves));
        c->moved_to[leaves][index] = end++ | (leaves ? VV_LEAF : 0);
    }
    memset(vv_item_at(table, leaves, end), 0, (table->end - end) * item_size(leaves));
    table->end = end;
}

void vv_nodes_collect(vv_nodes *store, uint32_t *root, double share) {
    collection c = {.store = store};
    store->edited = 0;
    for (int leaves = 0; leaves < 2; leaves++) {
        vv_table *table = table_of(store, leaves);
        c.moved_to[leaves] = memset(table->buckets, 0, table->end * sizeof(uint32_t));
        c.room[leaves] = (int64_t)(table->capacity * share);
    }
    forget_measures(store);
    mark(&c, *root);
    for (uint32_t id = store->nodes.end - 1; id > 0 && has_room(&c); id--)
        if (vv_node_at(store, id)->future)
            mark(&c, id);
    compact(&c, false);
    compact(&c, true);
    for (uint32_t id = 1; id < store->nodes.end; id++) {
        vv_node *node = vv_node_at(store, id);
        for (int i = 0; i < 4; i++)
            node->quad.child[i] = *mark_of(&c, node->quad.child[i]);
        uint32_t result = (uint32_t)node->future;
        uint32_t moved = *mark_of(&c, result);
        node->future = moved || !result ? node->future - result + moved : 0;
    }
    *root = *mark_of(&c, *root);
    for (int leaves = 0; leaves < 2; leaves++)
        clear_index(table_of(store, leaves), table_of(store, leaves)->bucket_count);
}
