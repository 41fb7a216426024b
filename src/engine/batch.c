/* A batch runs with a grid in each bit of a vector. Grids too few or too large for that, twisted
 * ones and range rules go through an engine one by one. */
#include "engine/batch.h"

#include "base/memory.h"
#include "base/pool.h"
#include "engine/cuda/engine.h"
#include "kernel/kernels.h"
#include "pattern/bytes.h"
#include "rule/compile.h"

enum {
    MOST_GROUP_CELLS = 256 * 256, /* beyond, a group falls out of the cache and `dense` is faster */
    MOST_STACK_CELLS = 1024 * 1024,
    VECTORS_PER_WORKER = 1 << 16, /* fewer steps of a vector do not repay another thread */
};

static vivace_status run_one(vv_context *context, const vv_engine_type *type, const vv_batch *batch,
                             size_t grid) {
    const vv_rule *rule = batch->rule;
    vv_rect rect = vv_grid_rect(rule->grid);
    size_t width = (size_t)rule->grid.width;
    vv_cells cells;
    vv_cells_init(&cells, context, rule->states);
    vv_engine *engine = NULL;
    vivace_status status = vv_blocks_from_bytes(
        &cells.blocks, rect, batch->grids + grid * batch->cells, width, rule->states);
    if (status == VIVACE_OK)
        status = vv_engine_create(context, type, rule, &cells, &engine);
    vv_directory_clear(&cells.blocks.directory);
    for (size_t frame = 0; frame < batch->frames && status == VIVACE_OK; frame++) {
        status =
            vv_engine_advance(engine, vv_batch_steps(batch, frame), frame > 0 && frame % 2 == 0);
        if (status == VIVACE_OK)
            status = vv_engine_read_bytes(
                engine, &(vv_array){rect, vv_batch_result(batch, grid, frame), width},
                &cells.blocks);
    }
    vv_engine_destroy(engine);
    vv_cells_release(&cells);
    return status;
}

typedef struct groups_job {
    vv_context *context;
    const vv_batch *batch;
    const vv_kernels *kernels;
    vv_program program;
    uint64_t *memory;
    size_t row_words, worker_words;
    atomic_bool bad_state;
} groups_job;

static bool should_stop(const groups_job *job) {
    return atomic_load_explicit(&job->context->cancelled, memory_order_relaxed) ||
           atomic_load_explicit(&job->bad_state, memory_order_relaxed);
}

static void run_group(void *argument, size_t index, unsigned worker) {
    groups_job *job = argument;
    const vv_batch *batch = job->batch;
    const vv_batch_kernels *kernels = job->kernels->batch;
    size_t size = 64 * (size_t)job->kernels->lanes;
    size_t first = index * size;
    vv_group group = {.program = &job->program,
                      .walled = batch->rule->grid.topology == VV_PLANE,
                      .width = (size_t)batch->rule->grid.width,
                      .height = (size_t)batch->rule->grid.height,
                      .count = VV_MIN(size, batch->count - first),
                      .rows = job->memory + worker * job->worker_words};
    group.scratch = group.rows + job->row_words;
    const uint8_t *grids = batch->grids + first * batch->cells;
    unsigned states = batch->rule->states;
    if (!should_stop(job) && kernels->pack(&group, grids, batch->cells) >= states &&
        vv_highest_state(grids, group.count * batch->cells) >= states)
        atomic_store(&job->bad_state, true);
    for (size_t frame = 0; frame < batch->frames; frame++) {
        for (uint64_t left = vv_batch_steps(batch, frame); left > 0 && !should_stop(job); left--)
            kernels->step(&group);
        if (should_stop(job))
            return;
        kernels->unpack(&group, vv_batch_result(batch, first, frame), batch->frames * batch->cells);
    }
}

static size_t group_count(const vv_kernels *kernels, const vv_batch *batch) {
    return vv_divide_up(batch->count, 64 * (uint64_t)kernels->lanes);
}

static size_t group_vectors(const vv_batch *batch) {
    vv_grid grid = batch->rule->grid;
    return vv_group_plane_size((size_t)grid.width, (size_t)grid.height) *
           vv_planes_for(batch->rule->states);
}

static size_t worker_words(const vv_kernels *kernels, const vv_batch *batch) {
    size_t scratch = VV_MAX(batch->cells, (size_t)batch->rule->grid.width * VV_MAX_PLANES);
    return (group_vectors(batch) + vv_divide_up(scratch, 64) * 64) * kernels->lanes;
}

static vivace_status run_groups(vv_context *context, const vv_kernels *kernels,
                                const vv_batch *batch) {
    groups_job job = {.context = context, .batch = batch, .kernels = kernels};
    vv_program_init(&job.program, batch->rule, VV_ROWS);
    job.row_words = group_vectors(batch) * kernels->lanes;
    job.worker_words = worker_words(kernels, batch);
    size_t groups = group_count(kernels, batch);
    double work = (double)groups * (double)batch->cells * ((double)batch->generations + 64);
    size_t workers = VV_MIN(groups, context->threads);
    workers = (size_t)VV_MIN((double)workers, 1 + work / VECTORS_PER_WORKER);
    while (!(job.memory = vv_allocate(context, workers, job.worker_words * sizeof(uint64_t))))
        if ((workers /= 2) == 0)
            return VIVACE_NO_MEMORY;
    vv_parallel(context, (unsigned)workers, groups, run_group, &job);
    vv_release(context, job.memory);
    return job.bad_state ? vv_batch_refuse_state(context, batch->rule->states) : vv_poll(context);
}

/* Compares the two ways in steps of one vector. A group takes as long however few grids it has. */
static bool groups_pay(vv_context *context, const vv_kernels *kernels, const vv_batch *batch) {
    double cells = (double)batch->cells * vv_planes_for(batch->rule->states);
    double generations = (double)batch->generations;
    double conversions = (double)batch->frames + 1;
    double group = (double)group_vectors(batch) * (generations + 8 * conversions);
    double grid =
        (64 + cells / (64 * kernels->lanes)) * generations + (4000 + cells / 4) * conversions;
    return cells <= MOST_GROUP_CELLS &&
           group * (double)group_count(kernels, batch) < grid * (double)batch->count &&
           vv_afford(context, (double)(worker_words(kernels, batch) * sizeof(uint64_t))) ==
               VIVACE_OK;
}

/* `dense` or, for a rule that it cannot run, the first engine that can. */
static const vv_engine_type *default_engine(const vv_rule *rule) {
    const vv_engine_type *type = &vv_dense_engine;
    for (size_t i = 0; type && !vv_engine_runs(type, rule); i++)
        type = vv_engine_type_at(i);
    return type ? type : &vv_dense_engine;
}

vivace_status vv_batch_run(vv_context *context, const vv_engine_type *type, const vv_batch *batch) {
    const vv_kernels *kernels = vv_kernels_for(context->simd);
    double updates = (double)batch->count * (double)batch->cells * (double)batch->generations;
    VV_TRY(vv_rule_tree_expect(context, batch->rule->tree, updates));
    bool plain = batch->rule->life_like && vv_grid_is_plain(batch->rule->grid);
    if (plain && type == &vv_cuda_engine && batch->cells <= MOST_STACK_CELLS)
        return vv_cuda_run_batch(context, batch);
    type = type ? type : default_engine(batch->rule);
    if (type == &vv_dense_engine && vv_engine_runs(type, batch->rule) &&
        groups_pay(context, kernels, batch))
        return run_groups(context, kernels, batch);
    for (size_t grid = 0; grid < batch->count; grid++) {
        VV_TRY(vv_poll(context));
        VV_TRY(run_one(context, type, batch, grid));
    }
    return VIVACE_OK;
}
