/* The recursion, and sharing it between threads.
 *
 * A thread claims the nodes of a batch by marking their futures pending. If another is idle, it
 * gives that one half of the batch. A thread that needs a pending future is idle until it arrives,
 * and meanwhile takes gifts of that level or lower. Nobody holds a claim at or below the level at
 * which it waits, so waits cannot form a cycle. */
#include "engine/hash/solver.h"

#include "base/memory.h"
#include "base/pool.h"
#include "engine/hash/stages.h"

enum {
    TALL_LEVEL = 64, /* above this there are few nodes and many levels, so batches are small */
    TALL_BATCH = 4,
    CLOCK_EVERY = 512,        /* nodes solved */
    IDS_PER_NODE = 1 + 9 + 5, /* itself, nine futures, and their places in half as much */
    LEAST_GIFT = 4,           /* nodes */
};

/* The high half of a future is twice one of these, plus the solver's `odd`. Every part of a step
 * starts an even number of generations into it, so that holds for them all. */
enum { FULL_SPEED = 1, SHORT_STEP = 2 /* plus the exponent */ };
static const uint64_t PENDING = UINT64_MAX;

/* A door is one of these or, while its thread is idle, the highest level that it takes. */
enum { SHUT, BEING_FILLED, FILLED };

static size_t batch_size(unsigned level) {
    return level > TALL_LEVEL ? TALL_BATCH : VV_BATCH;
}

static size_t ids_below(unsigned level) {
    return IDS_PER_NODE * (VV_MIN(level, TALL_LEVEL + 1) * (size_t)(VV_BATCH - TALL_BATCH) +
                           level * (size_t)TALL_BATCH);
}

vivace_status vv_solver_reserve(vv_solver *solver, unsigned level) {
    vv_context *context = solver->context;
    if (!solver->hands &&
        !(solver->hands = vv_allocate(context, context->threads, sizeof(vv_hand))))
        return VIVACE_NO_MEMORY;
    if (level <= solver->levels)
        return VIVACE_OK;
    level += level / 4;
    for (unsigned i = 0; i < context->threads; i++) {
        vv_hand *h = &solver->hands[i];
        uint32_t *stack = vv_allocate_unset(context, ids_below(level + 1), sizeof *stack);
        if (!stack)
            return VIVACE_NO_MEMORY;
        vv_release(context, h->stack);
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

static bool has_given_up(const vv_hand *h) {
    return atomic_load_explicit(&h->solver->outcome, memory_order_relaxed) != VV_SOLVED;
}

static uint64_t stamp_for(const vv_solver *solver, unsigned level) {
    unsigned speed = solver->exponent >= level - 2 ? FULL_SPEED : SHORT_STEP + solver->exponent;
    return 2 * speed + solver->odd;
}

static void solve_all(vv_hand *h, unsigned level, vv_futures *wanted);

/* Leaves the futures of a batch at the start of `work`, which has room for their vv_futures. */
static void compute(vv_hand *h, unsigned level, const uint32_t *batch, size_t count,
                    uint32_t *work) {
    unsigned exponent = h->solver->exponent;
    if (level == vv_base_level(h)) {
        for (size_t i = 0; i < count; i++) {
            h->quads[i] = vv_node_at(h->store, batch[i])->quad;
            for (int j = 0; j < 4; j++)
                __builtin_prefetch(vv_leaf_at(h->store, h->quads[i].child[j]));
        }
        vv_step_leaves(h, count, 1U << VV_MIN(exponent, level - 2), work);
        return;
    }
    vv_futures wanted = {stamp_for(h->solver, level - 1), work, (uint16_t *)(work + 9 * count), 0};
    vv_recall_nines(h, batch, count, &wanted);
    solve_all(h, level - 1, &wanted);
    if (has_given_up(h))
        return;
    vv_group_fours(h, work, count);
    if (exponent >= level - 2) {
        vv_recall_all(h, 4 * count, &wanted);
        solve_all(h, level - 1, &wanted);
        if (has_given_up(h))
            return;
    } else {
        vv_take_middles(h, level - 1, 4 * count, work);
    }
    memcpy(h->quads, work, count * sizeof(vv_quad));
    vv_join_all(h, count, work);
}

/* Gives away the end of a batch if a thread is idle, and returns how much is left. */
static size_t give(vv_hand *h, unsigned level, const uint32_t *batch, size_t size) {
    vv_solver *solver = h->solver;
    if (size < 2 * (size_t)LEAST_GIFT || level == vv_base_level(h))
        return size;
    for (unsigned i = 0; i < solver->workers && size >= 2 * (size_t)LEAST_GIFT; i++) {
        vv_hand *other = &solver->hands[i];
        unsigned door = atomic_load_explicit(&other->door, memory_order_relaxed);
        if (door < level || !atomic_compare_exchange_strong(&other->door, &door, BEING_FILLED))
            continue;
        other->gift_level = level;
        other->gift_count = (uint32_t)(size / 2);
        size -= size / 2;
        memcpy(other->gift, batch + size, (size_t)other->gift_count * sizeof *batch);
        atomic_store_explicit(&other->door, FILLED, memory_order_release);
    }
    return size;
}

/* Solves the nodes at the start of this level's stack, which this thread has claimed. */
static void solve_batch(vv_hand *h, unsigned level, size_t size) {
    vv_solver *solver = h->solver;
    uint32_t *batch = h->stack + ids_below(level);
    uint32_t *work = batch + batch_size(level);
    if (solver->shared)
        size = give(h, level, batch, size);
    compute(h, level, batch, size, work);
    uint64_t stamp = stamp_for(solver, level);
    bool solved = !has_given_up(h);
    vv_node *nodes = vv_node_at(h->store, 0);
    for (size_t i = 0; i < size; i++)
        __atomic_store_n(&nodes[batch[i]].future, solved ? stamp << 32 | work[i] : 0,
                         __ATOMIC_RELEASE);
    if (!solved || (h->unclocked += size + 8) < CLOCK_EVERY)
        return;
    h->unclocked = 0;
    vv_outcome unset = VV_SOLVED;
    if (vv_run_is_late(solver->run))
        atomic_compare_exchange_strong(&solver->outcome, &unset, VV_OUT_OF_TIME);
}

/* Works on gifts up to a level until a future is no longer pending. */
static void await_future(vv_hand *h, unsigned level, const uint64_t *future) {
    while (__atomic_load_n(future, __ATOMIC_ACQUIRE) == PENDING) {
        unsigned open = VV_MIN(level, TALL_LEVEL);
        atomic_store_explicit(&h->door, open, memory_order_release);
        for (unsigned spins = 0;; spins++) {
            unsigned door = atomic_load_explicit(&h->door, memory_order_acquire);
            if (door == FILLED)
                break;
            if (door == open && __atomic_load_n(future, __ATOMIC_ACQUIRE) != PENDING &&
                atomic_compare_exchange_strong(&h->door, &door, SHUT))
                return;
            vv_relax(spins);
        }
        memcpy(h->stack + ids_below(h->gift_level), h->gift, h->gift_count * sizeof h->gift[0]);
        solve_batch(h, h->gift_level, h->gift_count);
    }
}

/* Claims a batch among the unknown nodes from the `*done`th on, and returns its size. */
static size_t claim_batch(vv_hand *h, unsigned level, const vv_futures *wanted, size_t *done) {
    vv_node *nodes = vv_node_at(h->store, 0);
    uint32_t *batch = h->stack + ids_below(level);
    const vv_futures all = *wanted;
    size_t most = batch_size(level);
    bool shared = h->solver->shared;
    size_t size = 0;
    size_t next = *done;
    for (; next < all.unknowns && size < most; next++) {
        uint32_t id = all.ids[all.unknown[next]];
        uint64_t *future = &nodes[id].future;
        uint64_t seen = __atomic_load_n(future, __ATOMIC_RELAXED);
        /* It may be listed twice, or have been solved since. That is unpredictable. */
        bool unknown = (seen >> 32 != all.stamp) & (seen != PENDING);
        if (!shared)
            *future = seen | -(uint64_t)unknown;
        else if (unknown)
            unknown = __atomic_compare_exchange_n(future, &seen, PENDING, false, __ATOMIC_RELAXED,
                                                  __ATOMIC_RELAXED);
        batch[size] = id;
        size += unknown;
    }
    *done = next;
    return size;
}

/* Replaces the unknown nodes, which have this level, by their futures. */
static void solve_all(vv_hand *h, unsigned level, vv_futures *wanted) {
    for (size_t done = 0; done < wanted->unknowns && !has_given_up(h);) {
        size_t size = claim_batch(h, level, wanted, &done);
        if (size > 0)
            solve_batch(h, level, size);
    }
    const vv_node *nodes = vv_node_at(h->store, 0);
    for (size_t i = 0; i < wanted->unknowns; i++) {
        uint32_t *id = &wanted->ids[wanted->unknown[i]];
        uint64_t known = 0;
        while ((known = __atomic_load_n(&nodes[*id].future, __ATOMIC_ACQUIRE)) == PENDING)
            await_future(h, level, &nodes[*id].future);
        *id = (uint32_t)known;
    }
    wanted->unknowns = 0;
}

typedef struct root_job {
    vv_solver *solver;
    unsigned level;
    uint32_t node;
    alignas(64) uint64_t future; /* pending until the first task is done */
} root_job;

static void work_on_root(void *job, size_t task, unsigned worker) {
    root_job *root = job;
    vv_hand *h = &root->solver->hands[worker];
    if (task > 0) {
        await_future(h, TALL_LEVEL, &root->future);
        return;
    }
    solve_all(h, root->level,
              &(vv_futures){stamp_for(root->solver, root->level), &root->node, (uint16_t[]){0},
                            root->node != 0});
    __atomic_store_n(&root->future, 0, __ATOMIC_RELEASE);
}

vv_outcome vv_solve(vv_solver *solver, const vv_run *run, uint32_t *node, unsigned level,
                    unsigned exponent) {
    solver->run = run;
    solver->odd = run->odd && solver->alternates;
    solver->exponent = exponent;
    atomic_store(&solver->outcome, VV_SOLVED);
    solver->shared = solver->workers > 1;
    root_job root = {solver, level, *node, PENDING};
    vv_parallel(solver->context, solver->workers, solver->workers, work_on_root, &root);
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
        *node = root.node;
    return outcome;
}
