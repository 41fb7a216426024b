/* The `hash` engine: choosing steps for the solver, and finding it room.
 *
 * Steps are powers of two. They start moderate and double, so that there is progress to show and
 * to save, and stop doubling where that would only make them slow. With memory at its cap, a step
 * that cannot be done between two collections is shortened. */
#include <math.h>

#include "base/machine.h"
#include "base/memory.h"
#include "base/pool.h"
#include "engine/engine.h"
#include "engine/hash/solver.h"

enum { FIRST_EXPONENT = 8 };

static const double PATIENT_STEP = 2;   /* seconds */
static const double SOLO_SECONDS = 0.1; /* until then the store is in one core's caches */
static const double CROWDED_SHARE = 0.9;

typedef struct hash {
    vv_engine engine;
    vv_tree tree;
    vv_solver solver;
    vv_run *run; /* during an advance */
    unsigned most_workers;
    unsigned longest;     /* exponent of a step */
    unsigned collections; /* during the current step */
    double step_seconds, last_step_seconds, seconds;
} hash;

static bool runs(const vv_rule *rule) {
    return vv_program_runs(rule) && rule->grid.topology == VV_OPEN;
}

static vivace_status load(vv_engine *engine, const vv_cells *cells) {
    hash *self = (hash *)engine;
    self->tree = vv_tree_share(&cells->tree);
    self->solver.context = engine->context;
    self->solver.store = self->tree.store;
    self->solver.kernels = vv_kernels_for(engine->context->simd);
    vv_program_init(&self->solver.program, &engine->rule, VV_COLUMNS);
    self->solver.alternates = engine->rule.alternates;
    self->longest = FIRST_EXPONENT;
    /* Its threads wait for each other, so many more than there are cores only get in the way. */
    unsigned cores = vv_available_cores();
    self->most_workers = VV_MIN(engine->context->threads, cores + 1);
    return VIVACE_OK;
}

static void release(vv_engine *engine) {
    hash *self = (hash *)engine;
    vv_solver_release(&self->solver);
    vv_tree_release(&self->tree);
}

/* Frees some of the store. Fails if the pattern alone all but fills it. */
static vivace_status collect(hash *self) {
    vv_nodes *store = self->tree.store;
    vv_nodes_collect(store, &self->tree.root, VV_KEPT_SHARE);
    if (vv_nodes_fullness(store) > (VV_KEPT_SHARE + CROWDED_SHARE) / 2)
        vv_nodes_collect(store, &self->tree.root, 0);
    if (vv_nodes_fullness(store) <= CROWDED_SHARE)
        return VIVACE_OK;
    return VV_FAIL(store->context, VIVACE_NO_MEMORY,
                   "out of memory: the pattern itself no longer fits the budget of %.2f MiB",
                   (double)store->context->memory_limit / (1 << 20));
}

static vivace_status make_room(hash *self, unsigned exponent) {
    vv_context *context = self->engine.context;
    /* Measuring and saving the pattern need memory too. */
    if (vv_nodes_grow(self->tree.store, context->memory_limit / 8) == VIVACE_OK)
        return VIVACE_OK;
    if (++self->collections < 2)
        return collect(self);
    if (exponent == 0 && self->collections > 2) {
        self->collections = 0;
        return VV_FAIL(context, VIVACE_NO_MEMORY,
                       "out of memory: one generation does not fit the budget of %.2f MiB",
                       (double)context->memory_limit / (1 << 20));
    }
    if (exponent > 0) {
        self->longest = exponent - 1 - exponent / 8;
        self->collections = 1;
    }
    vv_nodes_collect(self->tree.store, &self->tree.root, 0);
    return collect(self);
}

/* The future of a root is its middle, so nothing may start within the step's reach of that. */
static vivace_status add_border(hash *self, unsigned exponent) {
    VV_TRY(vv_tree_trim(&self->tree));
    return vv_tree_expand(&self->tree, VV_MAX(self->tree.level, exponent + 1) + 2);
}

static void finish_step(hash *self, unsigned exponent) {
    double seconds = self->step_seconds;
    self->seconds += seconds;
    bool bearable = seconds < VV_MAX(PATIENT_STEP, self->seconds / 8);
    if (exponent == self->longest && self->collections == 0 &&
        (bearable || seconds < 1.5 * self->last_step_seconds))
        self->longest++;
    self->last_step_seconds = exponent < self->longest ? seconds : 0;
    self->step_seconds = 0;
    self->collections = 0;
}

static vivace_status take_steps(void *argument) {
    hash *self = argument;
    vv_run *run = self->run;
    while (vv_run_continues(run)) {
        if (self->tree.root == 0) {
            vv_run_skip_periods(run, 1);
            break;
        }
        double start = vv_now();
        unsigned exponent = vv_run_exponent(run);
        exponent = VV_MIN(exponent, self->longest);
        bool long_job = self->seconds + self->step_seconds > SOLO_SECONDS;
        self->solver.workers = long_job ? self->most_workers : 1;
        vv_outcome outcome = VV_STORE_FULL;
        VV_TRY(vv_nodes_index(self->tree.store));
        if (add_border(self, exponent) == VIVACE_OK) {
            VV_TRY(vv_solver_reserve(&self->solver, self->tree.level));
            outcome = vv_solve(&self->solver, run, &self->tree.root, self->tree.level, exponent);
        }
        if (outcome == VV_STORE_FULL)
            VV_TRY(make_room(self, exponent));
        self->step_seconds += vv_now() - start;
        if (outcome == VV_OUT_OF_TIME) {
            run->under_way = ldexp(1, (int)VV_MIN(exponent, 512));
            break;
        }
        if (outcome == VV_SOLVED) {
            self->tree.level--;
            finish_step(self, exponent);
            vv_run_count_power(run, exponent);
        }
    }
    return VIVACE_OK;
}

static vivace_status advance(vv_engine *engine, vv_run *run) {
    hash *self = (hash *)engine;
    self->run = run;
    size_t depth = VV_MAX(self->tree.level, vv_int_bit_length(&run->far));
    return vv_call_deep(engine->context, depth, take_steps, self);
}

static vivace_status read_cells(vv_engine *engine, vv_rect rect, vv_blocks *blocks) {
    vivace_int zero;
    zero.size = 0;
    return vv_tree_read(&((hash *)engine)->tree, &zero, &zero, rect, blocks);
}

static void read_bytes(vv_engine *engine, const vv_array *array) {
    vv_tree_to_bytes(&((hash *)engine)->tree, vv_planes_for(engine->rule.states), array);
}

static vivace_status write_cells(vv_engine *engine, vv_rect rect, const vv_blocks *blocks) {
    return vv_tree_write(&((hash *)engine)->tree, rect, blocks);
}

static vivace_status population(vv_engine *engine, vivace_int *count) {
    return vv_tree_population(&((hash *)engine)->tree, count);
}

static vivace_status bounds(vv_engine *engine, vivace_box *box) {
    return vv_tree_bounds(&((hash *)engine)->tree, box);
}

static vivace_status export_cells(vv_engine *engine, vv_cells *cells) {
    cells->tree = vv_tree_share(&((hash *)engine)->tree);
    return VIVACE_OK;
}

const vv_engine_type vv_hash_engine = {
    .name = "hash",
    .size = sizeof(hash),
    .takes_tree = true,
    .runs = runs,
    .load = load,
    .release = release,
    .advance = advance,
    .read = read_cells,
    .read_bytes = read_bytes,
    .write = write_cells,
    .population = population,
    .bounds = bounds,
    .export_cells = export_cells,
};
