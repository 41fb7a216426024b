/* The stages of solving a batch that need no recursion. Each fills `ids` with one id for each of
 * `count` squares. If the store fills up, it sets the solver's outcome and the ids mean nothing. */
#pragma once

#include "engine/hash/solver.h"
#include "pattern/intern.h"

enum {
    VV_BATCH = 128, /* more hides no more latency, and spills from the cache */
};

typedef struct vv_lookup {
    uint64_t hash;
    uint32_t place; /* among the keys */
    uint32_t guess; /* the index of the item that it most likely is, or 0 */
} vv_lookup;

/* What one thread works with. */
typedef struct vv_hand {
    /* Another thread's way of passing it work: see solver.c. */
    alignas(64) atomic_uint door;
    uint32_t gift_level, gift_count;
    uint32_t gift[VV_BATCH / 2];

    alignas(64) vv_leaf leaves[4 * VV_BATCH];
    vv_quad quads[5 * VV_BATCH];
    vv_lookup lookups[5 * VV_BATCH];
    vv_solver *solver;
    vv_nodes *store;
    uint32_t *stack; /* at every level, a batch and its vv_futures */
    vv_claim claims[2];
    size_t unclocked;
} vv_hand;

/* The futures of some nodes of one level. Nearly all are known, so only the others are listed. */
typedef struct vv_futures {
    uint64_t stamp; /* of a future that will do */
    uint32_t *ids;
    uint16_t *unknown; /* the places in `ids` that still hold the node itself */
    size_t unknowns;
} vv_futures;

/* That of a node whose children are leaves. */
static inline unsigned vv_base_level(const vv_hand *h) {
    return h->store->leaf_level + 1;
}

/* The nodes for `quads`. */
void vv_join_all(vv_hand *h, size_t count, uint32_t *ids);

/* The middles of `quads`, whose children are leaves, after some generations. */
void vv_step_leaves(vv_hand *h, size_t count, unsigned generations, uint32_t *ids);

/* The middles of `quads`, which have this level, with no time passing. */
void vv_take_middles(vv_hand *h, unsigned level, size_t count, uint32_t *ids);

/* The futures of `quads`. */
void vv_recall_all(vv_hand *h, size_t count, vv_futures *wanted);

/* The futures of the nine overlapping parts of each node, row by row: first the five between the
 * corners, for all the nodes, and then the four corners. */
void vv_recall_nines(vv_hand *h, const uint32_t *batch, size_t count, vv_futures *wanted);

/* Fills `quads` with the four overlapping squares of each nine. */
void vv_group_fours(vv_hand *h, const uint32_t *nines, size_t count);
