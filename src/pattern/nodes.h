/* A store of quadtree nodes in which equal squares are one node (Gosper's macrocells).
 *
 * A square of side 2^level is named by a 32-bit id. Id 0 is the empty square of every level. An
 * id with VV_LEAF set is a leaf; any other is a node of four children. A node does not know its
 * level: whoever walks the tree does.
 *
 * Leaves and nodes each have a table: an arena, filled in order of creation, and an index over
 * it. A bucket of the index is half a cache line: six ids, and one word with a byte of each one's
 * hash, their number and a lock. A full bucket overflows into the next. So a look-up reads one
 * bucket and, as a rule, only the item that it is after. Nothing is removed except by a
 * collection, which renumbers everything.
 *
 * A store is shared by the trees that use it. Threads may intern at once, but not grow or collect.
 */
#pragma once

#include <stdalign.h>

#include "base/context.h"

enum { VV_LEAF_LEVEL = 4, VV_LEAF_SIDE = 1 << VV_LEAF_LEVEL, VV_BUCKET_IDS = 6 };
enum { VV_BYTE_LEAF_LEVEL = 2, VV_BYTE_LEAF_SIDE = 1 << VV_BYTE_LEAF_LEVEL };
enum { VV_QUAD_NW, VV_QUAD_NE, VV_QUAD_SW, VV_QUAD_SE };

#define VV_LEAF 0x80000000U
#define VV_KEPT_SHARE 0.35 /* of the tables, by a collection that is not desperate */

/* With more than two states a cell costs far more to compute, so smaller squares are cached. */
typedef union vv_leaf {
    alignas(32) uint16_t rows[VV_LEAF_SIDE]; /* two states: bit x of row y is the cell at (x, y) */
    uint8_t states[VV_BYTE_LEAF_SIDE][VV_BYTE_LEAF_SIDE]; /* more, by row; the other bytes are 0 */
} vv_leaf;

typedef struct vv_quad {
    uint32_t child[4];
} vv_quad;

typedef struct vv_node {
    vv_quad quad;
    /* HashLife's cache: in the low half an id one level down, in the high half a stamp that says
     * what it is the result of. 0 if there is none. */
    uint64_t future;
} vv_node;

typedef struct vv_bucket {
    uint64_t tags; /* bytes 0 to 5: hash bytes, never 0; byte 6: how many; byte 7: the lock */
    uint32_t ids[VV_BUCKET_IDS];
} vv_bucket;

typedef struct vv_table {
    char *items;
    vv_bucket *buckets;
    uint32_t bucket_count;
    uint32_t capacity;
    uint32_t unindexed;       /* the first item that the index lacks, or 0 */
    alignas(64) uint32_t end; /* items below this are taken; unused ones among them are zero */
} vv_table;

typedef struct vv_nodes {
    vv_table nodes, leaves;
    /* For drawing: by node and by leaf, the share of its cells that are not 0, or 0 if that is not
     * known yet. With more than two states, each is followed by the lowest. NULL before the first
     * drawing, and after a collection. */
    float *densities[2];
    /* By node, its population, or 0 if that is not known yet. In a large store, NULL until counting
     * without it has met about as many nodes as there are. A collection starts afresh. */
    uint32_t *populations;
    size_t counted; /* those nodes */
    vv_context *context;
    size_t edited; /* items that edits have added since the last collection */
    unsigned users;
    unsigned leaf_level; /* VV_LEAF_LEVEL for two states, and otherwise VV_BYTE_LEAF_LEVEL */
} vv_nodes;

/* A store with one user; NULL without memory. */
vv_nodes *vv_nodes_create(vv_context *context, unsigned states);

/* Frees the store once it has no users left. Accepts NULL. */
void vv_nodes_drop(vv_nodes *store);

static inline vv_node *vv_node_at(const vv_nodes *store, uint32_t id) {
    return (vv_node *)store->nodes.items + id;
}

static inline const vv_leaf *vv_leaf_at(const vv_nodes *store, uint32_t id) {
    return (const vv_leaf *)store->leaves.items + (id & ~VV_LEAF);
}

static inline bool vv_nodes_hold_bytes(const vv_nodes *store) {
    return store->leaf_level == VV_BYTE_LEAF_LEVEL;
}

/* Drops the futures, which hold for one rule only. */
void vv_nodes_forget(vv_nodes *store);

/* The id of a node or a leaf, added if it is new. These grow the tables, which moves them. */
vivace_status vv_nodes_join(vv_nodes *store, vv_quad quad, uint32_t *id);
vivace_status vv_nodes_leaf(vv_nodes *store, const vv_leaf *leaf, uint32_t *id);

/* Growing and collecting leave the indexes to be rebuilt, which takes seconds in a large store.
 * The two calls above see to that themselves; this one can be cancelled and taken up again. */
vivace_status vv_nodes_index(vv_nodes *store);

/* Enlarges the tables in proportion to their use, leaving `spare` bytes of the budget. Fails
 * unless that leaves real room in both. */
vivace_status vv_nodes_grow(vv_nodes *store, size_t spare);

/* Keeps the tree under `*root`, which is renumbered, and as much of the newest futures as fills
 * `share` of the tables. Every other id is void afterwards. Allocates nothing, and recurses as deep
 * as the tree. */
void vv_nodes_collect(vv_nodes *store, uint32_t *root, double share);

/* The fuller table's share that is in use. */
double vv_nodes_fullness(const vv_nodes *store);
