/* Stepping the tiles. */
#include "engine/tiles/tiles.h"

#include "base/memory.h"
#include "base/pool.h"

enum {
    VISITS_PER_WORKER = 512, /* fewer do not repay handing them to another core */
    TASKS_PER_WORKER = 8,
};

static const double SECONDS_PER_VISIT = 20e-9;

static vivace_status load(vv_engine *engine, const vv_cells *cells) {
    vv_tiles *tiles = (vv_tiles *)engine;
    vv_context *context = engine->context;
    tiles->kernels = vv_kernels_for(context->simd);
    tiles->grid = vv_grid_rect(engine->rule.grid);
    tiles->directory = (vv_directory){.context = context, .item_size = sizeof(vv_tile)};
    tiles->tiling.logic = vv_logic_of(&engine->rule);
    unsigned lanes = 2 * tiles->kernels->lanes;
    unsigned vectors = VV_WINDOW / lanes;
    for (unsigned row = VV_HALO; row < VV_HALO + VV_CORE; row++)
        tiles->word_of_row[row - VV_HALO] = (uint8_t)(row % vectors * lanes + row / vectors);
    tiles->visitors = vv_allocate(context, context->threads, sizeof *tiles->visitors);
    if (!tiles->visitors)
        return VIVACE_NO_MEMORY;
    tiles->visitor_count = 1;
    VV_TRY(vv_tiles_make_room(tiles));
    VV_TRY(vv_tiles_write(engine, tiles->grid, &cells->blocks));
    tiles->calm = tiles->directory.count;
    return VIVACE_OK;
}

typedef struct shared_step {
    vv_tiles *tiles;
    size_t group_count, task_count;
} shared_step;

static void visit_share(void *job, size_t task, unsigned worker) {
    const shared_step *step = job;
    vv_tiles *tiles = step->tiles;
    size_t first = step->group_count * task / step->task_count;
    size_t end = step->group_count * (task + 1) / step->task_count;
    tiles->kernels->visit->visit(&tiles->tiling, &tiles->visitors[worker], tiles->groups + first,
                                 end - first);
}

/* Returns the number of visitors used. */
static unsigned visit_flagged(vv_tiles *tiles) {
    vv_context *context = tiles->engine.context;
    const vv_visit_kernels *kernels = tiles->kernels->visit;
    size_t all_groups = (tiles->directory.end + VV_GROUP - 1) / VV_GROUP;
    size_t count = kernels->collect(&tiles->tiling, tiles->visitors, tiles->visitor_count,
                                    all_groups, tiles->groups);
    for (size_t i = 0; i < count; i++)
        tiles->counts[!tiles->tiling.phase][tiles->groups[i]] = 0;
    unsigned workers = (unsigned)VV_MIN(context->threads, tiles->awake / VISITS_PER_WORKER);
    if (workers <= 1) {
        kernels->visit(&tiles->tiling, tiles->visitors, tiles->groups, count);
        return 1;
    }
    shared_step step = {tiles, count, (size_t)workers * TASKS_PER_WORKER};
    vv_parallel(context, workers, step.task_count, visit_share, &step);
    return workers;
}

static vv_window_part part_within(vv_rect window, vv_rect rect) {
    return (vv_window_part){
        (uint32_t)vv_bit_range(rect.left - window.left, rect.right - window.left),
        (uint32_t)vv_bit_range(rect.top - window.top, rect.bottom - window.top)};
}

static void visit_edges(vv_tiles *tiles, vv_visitor *visitor) {
    vv_tiling *tiling = &tiles->tiling;
    bool torus = tiles->engine.rule.grid.topology == VV_TORUS;
    for (uint32_t id = visitor->on_edge, next; id; id = next) {
        next = tiling->tiles[id].next;
        vv_rect core = vv_tile_core(tiles->directory.keys[id], !tiling->phase);
        vv_window_part inside = part_within(vv_rect_grow(core, VV_HALO), tiles->grid);
        vv_window_part habitable = torus ? (vv_window_part){UINT32_MAX, UINT32_MAX} : inside;
        if (tiles->kernels->visit->visit_edge(tiling, visitor, id, habitable, inside) && torus) {
            tiling->tiles[id].next_to_mirror = tiles->to_mirror;
            tiles->to_mirror = id;
        }
    }
    visitor->on_edge = 0;
}

/* Does what the visits left over, all of which may need new tiles. */
static vivace_status follow_up(vv_tiles *tiles) {
    for (unsigned i = 0; i < tiles->visitor_count; i++)
        for (uint32_t id = tiles->visitors[i].incomplete; id; id = tiles->tiling.tiles[id].next)
            VV_TRY(vv_tiles_wake_readers(tiles, id, tiles->tiling.tiles[id].wanted));
    for (uint32_t id = tiles->to_mirror; id; id = tiles->tiling.tiles[id].next_to_mirror)
        VV_TRY(vv_tiles_mirror(tiles, id));
    return VIVACE_OK;
}

/* Either fails before any cell has changed, or takes the whole step. */
static vivace_status step(vv_tiles *tiles, unsigned generations) {
    vv_tiling *tiling = &tiles->tiling;
    if (tiles->strides[tiling->phase] != generations) {
        vivace_status status = vv_tiles_wake_all(tiles);
        tiles->strides[tiling->phase] = status == VIVACE_OK ? generations : 0;
        VV_TRY(status);
        tiles->awake = tiles->directory.count;
    }
    if (tiles->directory.count >= tiles->tidy_at)
        vv_tiles_tidy(tiles);
    tiling->generations = generations;
    tiles->visitor_count = visit_flagged(tiles);
    tiles->awake = 0;
    tiles->to_mirror = 0;
    for (unsigned i = 0; i < tiles->visitor_count; i++) {
        visit_edges(tiles, &tiles->visitors[i]);
        tiles->awake += tiles->visitors[i].visits;
    }
    tiling->phase = !tiling->phase;
    if (follow_up(tiles) != VIVACE_OK)
        tiles->strides[tiling->phase] = 0;
    for (unsigned i = 0; i < tiles->visitor_count; i++)
        tiles->visitors[i].visits = tiles->visitors[i].incomplete = 0;
    return VIVACE_OK;
}

/* A change of stride wakes every tile, twice going and twice coming back. Where most sleep, a
 * shorter stride that divides the run, and so serves the next run like it, is cheaper. */
static unsigned choose_stride(const vv_tiles *tiles, uint64_t generations) {
    unsigned stride = VV_HALO;
    while (generations % stride != 0)
        stride--;
    double extra_steps = (double)generations * (1.0 / stride - 1.0 / VV_HALO);
    return extra_steps * (double)(tiles->calm + 4) < 8.0 * tiles->directory.count ? stride
                                                                                  : VV_HALO;
}

static vivace_status advance(vv_engine *engine, vv_run *run) {
    vv_tiles *tiles = (vv_tiles *)engine;
    unsigned stride = choose_stride(tiles, run->near);
    for (unsigned idle_steps = 0; vv_run_continues(run);) {
        unsigned generations = (unsigned)VV_MIN(stride, vv_run_limit(run));
        bool in_stride = tiles->strides[tiles->tiling.phase] == generations;
        VV_TRY(step(tiles, generations));
        vv_run_count(run, generations, (double)(tiles->awake + 1) * SECONDS_PER_VISIT);
        if (in_stride)
            tiles->calm = tiles->awake;
        idle_steps = tiles->awake == 0 && generations == stride ? idle_steps + 1 : 0;
        if (idle_steps == 2)
            vv_run_skip_periods(run, 2 * (uint64_t)stride);
    }
    return VIVACE_OK;
}

static vv_forecast forecast(const vv_context *context, const vv_rule *rule,
                            const vv_survey *survey) {
    const vv_kernels *kernels = vv_kernels_for(context->simd);
    double vectors = VV_WINDOW / 2.0 / kernels->lanes;
    double generation = vectors * (kernels->vector_seconds[vv_logic_of(rule).circuit] + 0.2e-9);
    double stride = VV_MIN(survey->stride, VV_HALO);
    double workers = VV_MAX(1, VV_MIN(context->threads, survey->busy / VISITS_PER_WORKER));
    double step = 40e-9 + survey->busy * (stride * generation + 4e-9) / workers;
    if (rule->grid.topology != VV_OPEN) {
        double inner = (double)VV_MAX(rule->grid.width - 3 * VV_CORE, 0) *
                       (double)VV_MAX(rule->grid.height - 3 * VV_CORE, 0);
        double on_edge = 1 - inner / vv_rect_area(vv_grid_rect(rule->grid));
        step += survey->busy * on_edge * (rule->grid.topology == VV_TORUS ? 200e-9 : 40e-9);
    }
    return (vv_forecast){.per_generation = step / stride,
                         .to_move = 2e-6 + survey->tiles * 200e-9,
                         .bytes = survey->tiles * 500};
}

static void activity(const vv_engine *engine, vv_survey *survey) {
    const vv_tiles *tiles = (const vv_tiles *)engine;
    survey->tiles = tiles->directory.count;
    survey->busy = (double)tiles->calm;
}

const vv_engine_type vv_tiles_engine = {
    .name = "tiles",
    .size = sizeof(vv_tiles),
    .load = load,
    .release = vv_tiles_release,
    .advance = advance,
    .read = vv_tiles_read,
    .write = vv_tiles_write,
    .population = vv_tiles_population,
    .bounds = vv_tiles_bounds,
    .forecast = forecast,
    .activity = activity,
};
