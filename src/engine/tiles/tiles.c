/* Stepping the tiles. */
#include "engine/tiles/tiles.h"

#include "base/bits.h"
#include "base/memory.h"
#include "base/pool.h"

enum { TASKS_PER_WORKER = 8 };

static const double SECONDS_PER_WORKER = 25e-6; /* less does not repay handing it to another core */

/* A visit's generations, and what it costs besides. */
static double visit_seconds(const vv_kernels *kernels, const vv_rule *rule, double generations) {
    double vectors = VV_WINDOW / 2.0 / kernels->lanes;
    return generations * vectors * (vv_vector_seconds(kernels, rule) + 0.2e-9) +
           (rule->life_like ? 4e-9 : 10e-9 * vv_planes_for(rule->states));
}

static unsigned workers_for(const vv_context *context, double seconds) {
    return (unsigned)VV_MAX(1, VV_MIN(context->threads, seconds / SECONDS_PER_WORKER));
}

static vivace_status load(vv_engine *engine, const vv_cells *cells) {
    vv_tiles *tiles = (vv_tiles *)engine;
    vv_context *context = engine->context;
    tiles->kernels = vv_kernels_for(context->simd);
    tiles->grid = vv_grid_rect(engine->rule.grid);
    tiles->directory = (vv_directory){.context = context, .item_size = sizeof(vv_tile)};
    vv_program_init(&tiles->tiling.program, &engine->rule, VV_COLUMNS);
    unsigned lanes = 2 * tiles->kernels->lanes;
    unsigned vectors = VV_WINDOW / lanes;
    for (unsigned row = VV_HALO; row < VV_HALO + VV_CORE; row++)
        tiles->word_of_row[row - VV_HALO] = (uint8_t)(row % vectors * lanes + row / vectors);
    tiles->visitors = vv_allocate(context, context->threads, sizeof *tiles->visitors);
    if (!tiles->visitors)
        return VIVACE_NO_MEMORY;
    tiles->visitor_count = 1;
    tiles->visit_seconds = visit_seconds(tiles->kernels, &engine->rule, VV_HALO);
    VV_TRY(vv_tiles_make_room(tiles));
    VV_TRY(vv_tiles_fill(tiles, &cells->blocks));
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
    unsigned workers = workers_for(context, (double)tiles->awake * tiles->visit_seconds);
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
    bool joined = vv_has_ghosts(tiles->engine.rule.grid);
    for (uint32_t id = visitor->on_edge, next; id; id = next) {
        next = tiling->tiles[id].next;
        vv_rect core = vv_tile_core(tiles->directory.keys[id], !tiling->phase);
        vv_window_part inside = part_within(vv_rect_grow(core, VV_HALO), tiles->grid);
        vv_window_part habitable = joined ? (vv_window_part){UINT32_MAX, UINT32_MAX} : inside;
        if (tiles->kernels->visit->visit_edge(tiling, visitor, id, habitable, inside) && joined) {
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

/* Steps of one kind take the same cells to the same cells. Never 0. */
static unsigned kind_of_step(const vv_tiles *tiles, unsigned generations, bool odd) {
    return 2 * generations + (odd && tiles->engine.rule.alternates);
}

/* Either fails before any cell has changed, or takes the whole step. */
static vivace_status step(vv_tiles *tiles, unsigned generations, bool odd) {
    vv_tiling *tiling = &tiles->tiling;
    unsigned kind = kind_of_step(tiles, generations, odd);
    if (tiles->strides[tiling->phase] != kind) {
        vivace_status status = vv_tiles_wake_all(tiles);
        tiles->strides[tiling->phase] = status == VIVACE_OK ? kind : 0;
        VV_TRY(status);
        tiles->awake = tiles->directory.count;
    }
    if (tiles->directory.count >= tiles->tidy_at)
        vv_tiles_tidy(tiles);
    tiling->generations = generations;
    tiling->odd = odd;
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

static unsigned longest_stride(vv_grid grid) {
    return vv_has_ghosts(grid) && grid.topology != VV_TORUS ? 1 : VV_HALO;
}

/* A change of stride wakes every tile, twice going and twice coming back. Where most sleep, a
 * shorter stride that divides the run, and so serves the next run like it, is cheaper. */
static unsigned choose_stride(const vv_tiles *tiles, uint64_t generations) {
    unsigned stride = longest_stride(tiles->engine.rule.grid);
    if (stride == 1)
        return stride;
    while (generations % stride != 0)
        stride--;
    double extra_steps = (double)generations * (1.0 / stride - 1.0 / VV_HALO);
    return extra_steps * (double)(tiles->calm + 4) < 8.0 * tiles->directory.count ? stride
                                                                                  : VV_HALO;
}

/* Calls of several lengths share the shortest stride, until that has cost as much as a change. */
static unsigned settle_stride(vv_tiles *tiles, uint64_t generations) {
    unsigned best = choose_stride(tiles, generations);
    unsigned present = tiles->strides[tiles->tiling.phase] / 2;
    if (present > 0 && present < best && generations % present == 0) {
        tiles->wasted +=
            (double)generations * (1.0 / present - 1.0 / best) * (double)(tiles->calm + 4);
        if (tiles->wasted < 8.0 * tiles->directory.count)
            return present;
    }
    tiles->wasted = 0;
    return best;
}

static vivace_status advance(vv_engine *engine, vv_run *run) {
    vv_tiles *tiles = (vv_tiles *)engine;
    unsigned stride = settle_stride(tiles, run->near);
    for (unsigned idle_steps = 0; vv_run_continues(run);) {
        unsigned generations = (unsigned)VV_MIN(stride, vv_run_limit(run));
        VV_TRY(vv_fleet_before_step(tiles, generations));
        bool in_stride =
            tiles->strides[tiles->tiling.phase] == kind_of_step(tiles, generations, run->odd);
        VV_TRY(step(tiles, generations, run->odd));
        vv_run_count(run, generations,
                     ((double)tiles->awake + (double)tiles->fleet.count / 4 + 1) *
                         tiles->visit_seconds);
        vv_fleet_after_step(tiles, run);
        if (in_stride)
            tiles->calm = tiles->awake;
        bool idle = tiles->awake == 0 && tiles->fleet.count == 0;
        idle_steps = idle && generations == stride ? idle_steps + 1 : 0;
        if (idle_steps == 2)
            vv_run_skip_periods(run, 2 * (uint64_t)stride);
    }
    return VIVACE_OK;
}

static vv_forecast forecast(const vv_context *context, const vv_rule *rule,
                            const vv_survey *survey) {
    const vv_kernels *kernels = vv_kernels_for(context->simd);
    double stride = VV_MIN(survey->stride, longest_stride(rule->grid));
    double visit = visit_seconds(kernels, rule, stride);
    double batch = rule->life_like ? 0 : 2 * kernels->lanes; /* costs the same when not full */
    double visits = survey->busy * visit;
    double step = 40e-9 + batch * visit / 2 + visits / workers_for(context, visits);
    if (rule->grid.topology != VV_OPEN) {
        vv_rect grid = vv_grid_rect(rule->grid);
        double on_edge =
            1 - vv_rect_area(vv_rect_grow(grid, -3 * VV_CORE / 2)) / vv_rect_area(grid);
        step +=
            survey->busy * on_edge * (batch * visit + (vv_has_ghosts(rule->grid) ? 200e-9 : 40e-9));
    }
    double planes = vv_planes_for(rule->states);
    return (vv_forecast){.per_generation = step / stride,
                         .to_move = 2e-6 + survey->tiles * 200e-9 * planes,
                         .bytes = survey->tiles * (150 + 600 * planes)}; /* with room to grow */
}

static void activity(const vv_engine *engine, vv_survey *survey) {
    const vv_tiles *tiles = (const vv_tiles *)engine;
    survey->tiles = (double)(tiles->directory.count + tiles->fleet.count);
    survey->busy = (double)tiles->calm;
}

const vv_engine_type vv_tiles_engine = {
    .name = "tiles",
    .size = sizeof(vv_tiles),
    .runs = vv_program_runs,
    .load = load,
    .release = vv_tiles_release,
    .advance = advance,
    .read = vv_tiles_read,
    .read_bytes = vv_tiles_read_bytes,
    .scan = vv_tiles_scan,
    .write = vv_tiles_write,
    .population = vv_tiles_population,
    .count_states = vv_tiles_count_states,
    .bounds = vv_tiles_bounds,
    .forecast = forecast,
    .activity = activity,
};
