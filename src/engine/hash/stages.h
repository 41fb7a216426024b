/* The stages of solving a batch that need no recursion. Each fills `ids` with one id for each of
 * `count` squares. If the store fills up, it sets the solver's outcome and the ids mean nothing. */
#pragma once

#include "engine/hash/solver.h"
#include "pattern/intern.h"

enum {
    VV_BATCH = 128, /* more hides no more latency, and spills from the cache */
};

/* What one thread works with. */
typedef struct vv_hand {
    /* Another thread's way of passing it work: see solver.c. */
    alignas(64) atomic_uint door;
    uint32_t gift_level, gift_count;
    uint32_t gift[VV_BATCH / 2];

    alignas(64) vv_leaf leaves[4 * VV_BATCH];
    vv_quad quads[5 * VV_BATCH];
    uint64_t hashes[5 * VV_BATCH];
    uint32_t joined[5 * VV_BATCH];
    vv_solver *solver;
    vv_nodes *store;
    uint32_t *stack; /* ten ids for each node of a batch, at every level */
    vv_claim claims[2];
    size_t unclocked;
} vv_hand;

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

/* The nine overlapping parts of each node, row by row. */
void vv_cut_nine(vv_hand *h, const uint32_t *batch, size_t count, uint32_t *nine);

/* Fills `quads` with the four overlapping squares of each nine. */
void vv_group_fours(vv_hand *h, const uint32_t *nine, size_t count);
