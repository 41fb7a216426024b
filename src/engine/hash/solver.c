#include "engine/hash/solver.h"

#include <stdio.h>
#include <stdlib.h>

#include "base/memory.h"
#include "base/pool.h"
#include "pattern/intern.h"

#ifndef BATCH_N
#define BATCH_N 128
#endif
enum {
    BASE_LEVEL = VV_LEAF_LEVEL + 1,
    BATCH = BATCH_N, /* more hides no more latency, and spills from the cache */
    TALL_LEVEL = 64, /* above this there are few nodes and many levels, so batches are small */
    TALL_BATCH = 4,
    CLAIM = 256,       /* ids that a thread takes at once */
    CLOCK_EVERY = 512, /* nodes solved */
};

/* The high half of a future. */
enum { FULL_SPEED = 1, SHORT_STEP = 2 /* plus the exponent */ };
static const uint64_t PENDING = UINT64_MAX;

typedef struct vv_hand {
    alignas(64) vv_leaf leaves[4 * BATCH];
    vv_quad quads[5 * BATCH];
    uint64_t hashes[5 * BATCH];
    uint32_t joined[5 * BATCH];
    vv_solver *solver;
    vv_nodes *store;
    uint32_t *stack; /* ten ids for each node of a batch, at every level */
    vv_claim claims[2];
    size_t unclocked;
} hand;

static size_t batch_size(unsigned level) {
    return level > TALL_LEVEL ? TALL_BATCH : BATCH;
}

static size_t ids_below(unsigned level) {
    return 10 * (VV_MIN(level, TALL_LEVEL + 1) * (size_t)(BATCH - TALL_BATCH) +
                 level * (size_t)TALL_BATCH);
}

vivace_status vv_solver_reserve(vv_solver *solver, unsigned level) {
    vv_context *context = solver->context;
    if (!solver->hands && !(solver->hands = vv_allocate(context, context->threads, sizeof(hand))))
        return VIVACE_NO_MEMORY;
    if (level <= solver->levels)
        return VIVACE_OK;
    level += level / 4;
    for (unsigned i = 0; i < context->threads; i++) {
        hand *h = &solver->hands[i];
        uint32_t *stack = vv_enlarge(context, h->stack, ids_below(level + 1), sizeof *stack);
        if (!stack)
            return VIVACE_NO_MEMORY;
        h->stack = stack;
        h->solver = solver;
        h->store = solver->store;
    }
    solver->levels = level;
    return VIVACE_OK;
}

void vv_solver_release(vv_solver *solver) {
    for (unsigned i = 0; solver->hands && i < solver->context->threads; i++)
        vv_release(solver->context, solver->hands[i].stack);
    vv_release(solver->context, solver->hands);
}

static bool has_given_up(const hand *h) {
    return atomic_load_explicit(&h->solver->outcome, memory_order_relaxed) != VV_SOLVED;
}

/* Finds the ids of many keys. Three passes let the misses on the buckets overlap, and then those
 * on the items. An empty key finds item 0, which is what it is compared with by default. */
VV_INLINE void intern_all(hand *h, bool leaves, const void *keys, size_t count, uint32_t *ids) {
    vv_table *table = leaves ? &h->store->leaves : &h->store->nodes;
    const vv_table view = {table->items, table->buckets, table->bucket_count, 0, 0};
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
    uint16_t missed[5 * BATCH];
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
            ids[i] = vv_intern(table, leaves, false, key, hashes[i], &h->claims[leaves], CLAIM);
        if (ids[i] == VV_TABLE_FULL) {
            atomic_store(&h->solver->outcome, VV_STORE_FULL);
            ids[i] = 0;
        }
    }
    for (size_t i = 0; leaves && i < count; i++)
        ids[i] |= ids[i] ? VV_LEAF : 0;
}

static void join_all(hand *h, size_t count, uint32_t *ids) {
    intern_all(h, false, h->quads, count, ids);
}

/* The middles of `quads`, whose children are leaves, after some generations. */
static void advance_leaves(hand *h, size_t count, unsigned generations, uint32_t *ids) {
    h->solver->kernels->leaves(h->solver->logic, h->store, h->quads, count, generations, h->leaves);
    intern_all(h, true, h->leaves, count, ids);
}

VV_INLINE vv_quad quad_of(const vv_node *nodes, uint32_t id) {
    return nodes[id].quad;
}

VV_INLINE vv_quad side_by_side(vv_quad west, vv_quad east) {
    return (vv_quad){{west.child[VV_NE], east.child[VV_NW], west.child[VV_SE], east.child[VV_SW]}};
}

VV_INLINE vv_quad stacked(vv_quad north, vv_quad south) {
    return (vv_quad){
        {north.child[VV_SW], north.child[VV_SE], south.child[VV_NW], south.child[VV_NE]}};
}

/* The nine overlapping parts of each node, row by row. */
static void cut_nine(hand *h, const uint32_t *batch, size_t count, uint32_t *nine) {
    const vv_node *nodes = vv_node_at(h->store, 0);
    for (size_t i = 0; i < count; i++)
        for (int j = 0; j < 4; j++)
            __builtin_prefetch(&nodes[nodes[batch[i]].quad.child[j]]);
    for (size_t i = 0; i < count; i++) {
        vv_quad whole = quad_of(nodes, batch[i]);
        vv_quad nw = quad_of(nodes, whole.child[VV_NW]);
        vv_quad ne = quad_of(nodes, whole.child[VV_NE]);
        vv_quad sw = quad_of(nodes, whole.child[VV_SW]);
        vv_quad se = quad_of(nodes, whole.child[VV_SE]);
        vv_quad *between = &h->quads[5 * i];
        between[0] = side_by_side(nw, ne);
        between[1] = stacked(nw, sw);
        between[2] = stacked(side_by_side(nw, ne), side_by_side(sw, se));
        between[3] = stacked(ne, se);
        between[4] = side_by_side(sw, se);
    }
    join_all(h, 5 * count, h->joined);
    for (size_t i = 0; i < count; i++, nine += 9) {
        vv_quad whole = quad_of(nodes, batch[i]);
        const uint32_t *between = &h->joined[5 * i];
        nine[0] = whole.child[VV_NW];
        nine[1] = between[0];
        nine[2] = whole.child[VV_NE];
        nine[3] = between[1];
        nine[4] = between[2];
        nine[5] = between[3];
        nine[6] = whole.child[VV_SW];
        nine[7] = between[4];
        nine[8] = whole.child[VV_SE];
    }
}

/* Fills `quads` with the four overlapping squares of each nine. */
static void group_fours(hand *h, const uint32_t *nine, size_t count) {
    for (size_t i = 0; i < count; i++, nine += 9)
        for (size_t j = 0; j < 4; j++) {
            const uint32_t *corner = nine + j / 2 * 3 + j % 2;
            h->quads[4 * i + j] = (vv_quad){{corner[0], corner[1], corner[3], corner[4]}};
        }
}

/* The middles of `quads`, with no time passing. */
static void take_middles(hand *h, unsigned level, size_t count, uint32_t *ids) {
    if (level == BASE_LEVEL) {
        advance_leaves(h, count, 0, ids);
        return;
    }
    const vv_node *nodes = vv_node_at(h->store, 0);
    for (size_t i = 0; i < count; i++)
        for (int j = 0; j < 4; j++)
            h->quads[i].child[j] = nodes[h->quads[i].child[j]].quad.child[VV_SE - j];
    join_all(h, count, ids);
}

static void solve_all(hand *h, unsigned level, uint32_t *ids, size_t count);

/* Leaves the futures of a batch at the start of `work`, which has room for nine ids a node. */
static void compute(hand *h, unsigned level, const uint32_t *batch, size_t count, uint32_t *work) {
    unsigned exponent = h->solver->exponent;
    if (level == BASE_LEVEL) {
        for (size_t i = 0; i < count; i++) {
            h->quads[i] = vv_node_at(h->store, batch[i])->quad;
            for (int j = 0; j < 4; j++)
                __builtin_prefetch(vv_leaf_at(h->store, h->quads[i].child[j]));
        }
        advance_leaves(h, count, 1U << VV_MIN(exponent, BASE_LEVEL - 2), work);
        return;
    }
    cut_nine(h, batch, count, work);
    solve_all(h, level - 1, work, 9 * count);
    if (has_given_up(h))
        return;
    group_fours(h, work, count);
    if (exponent >= level - 2) {
        join_all(h, 4 * count, work);
        solve_all(h, level - 1, work, 4 * count);
        if (has_given_up(h))
            return;
    } else {
        take_middles(h, level - 1, 4 * count, work);
    }
    memcpy(h->quads, work, count * sizeof(vv_quad));
    join_all(h, count, work);
}

#ifdef STATS
static size_t hist[12], per_level[70], calls;
__attribute__((destructor)) static void show(void) {
    size_t t = 0;
    for (int i = 0; i < 12; i++)
        t += hist[i];
    fprintf(stderr, "solved %zu calls %zu; width:", t, calls);
    for (int i = 0; i < 12; i++)
        fprintf(stderr, " %d:%.0f", 1 << i, 100. * hist[i] / t);
    fprintf(stderr, "\n levels:");
    for (int i = 5; i < 16; i++)
        fprintf(stderr, " %.0f", 100. * per_level[i] / t);
    fprintf(stderr, "\n");
}
#endif

/* Replaces nodes of a level by their futures. */
static void solve_all(hand *h, unsigned level, uint32_t *ids, size_t count) {
    vv_solver *solver = h->solver;
    vv_node *nodes = vv_node_at(h->store, 0);
    uint64_t stamp = solver->exponent >= level - 2 ? FULL_SPEED : SHORT_STEP + solver->exponent;
    size_t most = batch_size(level);
    uint32_t *batch = h->stack + ids_below(level);
    uint32_t *work = batch + most;
    for (size_t next = 0; next < count && !has_given_up(h);) {
        size_t size = 0;
        uint64_t ignored = 0;
        for (; next < count && size < most; next++) {
            uint64_t *future = &nodes[ids[next]].future;
            bool unknown = (*future >> 32 != stamp) & (*future != PENDING) & (ids[next] != 0);
            batch[size] = ids[next];
            size += unknown;
            *(uint64_t *)((uintptr_t)&ignored ^ (((uintptr_t)&ignored ^ (uintptr_t)future) &
                                                 -(uintptr_t)unknown)) = PENDING;
        }
        if (size == 0)
            break;
#ifdef STATS
        hist[63 - __builtin_clzll(size)] += size;
        per_level[level < 69 ? level : 69] += size;
        calls++;
#endif
        compute(h, level, batch, size, work);
        bool solved = !has_given_up(h);
        for (size_t i = 0; i < size; i++)
            nodes[batch[i]].future = solved ? stamp << 32 | work[i] : 0;
        if (solved && (h->unclocked += size + 8) >= CLOCK_EVERY) {
            h->unclocked = 0;
            if (vv_run_is_late(solver->run))
                atomic_store(&solver->outcome, VV_OUT_OF_TIME);
        }
    }
    for (size_t i = 0; i < count; i++)
        ids[i] = (uint32_t)nodes[ids[i]].future;
}

vv_outcome vv_solve(vv_solver *solver, const vv_run *run, uint32_t *node, unsigned level,
                    unsigned exponent) {
    solver->run = run;
    solver->exponent = exponent;
    atomic_store(&solver->outcome, VV_SOLVED);
    uint32_t future = *node;
    solve_all(solver->hands, level, &future, 1);
    /* What is left of a claim can be given back if it is the last; other leftovers stay zero. */
    for (unsigned i = 0; i < solver->context->threads; i++)
        for (int leaves = 0; leaves < 2; leaves++) {
            vv_table *table = leaves ? &solver->store->leaves : &solver->store->nodes;
            vv_claim *claim = &solver->hands[i].claims[leaves];
            if (claim->end == table->end)
                table->end = claim->next;
            *claim = (vv_claim){0};
        }
    vv_outcome outcome = atomic_load(&solver->outcome);
    if (outcome == VV_SOLVED)
        *node = future;
    return outcome;
}
