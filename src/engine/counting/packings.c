/* The three packings, and an engine for each. docs/counting.md has the sweep behind the sizes. */
#include "engine/counting/passes.h"

/* Michael Abrash's: a byte per cell.
 *
 *     7 6 5 |   4   | 3 2 1 0
 *     0 0 0 | state |  count
 */
static const vv_packing COUNTS = {.cells = 1,
                                  .count_bits = 4,
                                  .unit_size = 1,
                                  .columns = 16,
                                  .rows = 32,
                                  .sub_columns = 2,
                                  .sub_rows = 4};

/* VLife's: a byte for cells a and b. Without the sibling a count is at most 7.
 *
 *     7 | 6 |  5 4 3  |  2 1 0
 *     b | a | count b | count a
 */
static const vv_packing PAIRS = {.cells = 2,
                                 .count_bits = 3,
                                 .unit_size = 1,
                                 .columns = 16,
                                 .rows = 32,
                                 .sub_columns = 2,
                                 .sub_rows = 4};

/* David Stafford's: 16 bits for cells a, b and c.
 *
 *     15 | 14 13 12 | 11 10 9 |  8 7 6  |  5 4 3  |  2 1 0
 *      0 | next cba | now cba | count c | count b | count a
 *
 * Bits 9 to 14 are the word's transition. The look-up sets them on the change list, and the next
 * bits in the tile stay 0, so that the first pass only reads and a failed one has nothing to undo.
 */
static const vv_packing TRIPLETS = {.cells = 3,
                                    .count_bits = 3,
                                    .unit_size = 2,
                                    .columns = 16,
                                    .rows = 32,
                                    .sub_columns = 2,
                                    .sub_rows = 4};

static const double SECONDS_PER_GENERATION = 20e-9, SECONDS_PER_CHANGE = 10e-9;

static vivace_status load(vv_counting *engine, const vv_cells *cells, vv_packing packing) {
    engine->packing = packing;
    engine->tiles =
        (vv_directory){.context = engine->base.context, .item_size = vv_tile_size(packing)};
    vv_counting_build_tables(engine);
    return vv_counting_write(&engine->base, vv_grid_rect(engine->base.rule.grid), &cells->blocks);
}

VV_INLINE vivace_status advance(vv_packing packing, vv_counting *engine, vv_run *run) {
    while (vv_run_continues(run)) {
        VV_TRY(vv_counting_commit(engine, decide(packing, engine)));
        vv_run_count(run, 1,
                     SECONDS_PER_GENERATION + SECONDS_PER_CHANGE * (double)engine->change_count);
        if (engine->awake_count == 0)
            vv_run_skip_periods(run, 1);
    }
    return VIVACE_OK;
}

/* Debris flickers in about one unit of every tile, and a busy tile adds a dozen. */
enum { CHANGES_PER_BUSY_TILE = 12 };

static vv_forecast forecast(const vv_context *context, const vv_rule *rule,
                            const vv_survey *survey) {
    (void)context;
    (void)rule;
    double changes = survey->busy * CHANGES_PER_BUSY_TILE + survey->tiles;
    return (vv_forecast){.per_generation = SECONDS_PER_GENERATION + SECONDS_PER_CHANGE * changes,
                         .to_move = survey->tiles * 500e-9,
                         .to_start = 30e-6,
                         .bytes = survey->tiles * 1000};
}

static void activity(const vv_engine *base, vv_survey *survey) {
    const vv_counting *engine = (const vv_counting *)base;
    double changes = (double)engine->change_count;
    survey->tiles = VV_MIN(engine->tiles.count, changes + 1);
    survey->busy = (changes + 1 - survey->tiles) / CHANGES_PER_BUSY_TILE + 1;
}

/* Compiles the passes for one packing. */
#define COUNTING_ENGINE(engine_name, packing, forecast_fn)                                         \
    static size_t apply_##engine_name(vv_counting *engine, size_t count) {                         \
        return apply(packing, engine, count);                                                      \
    }                                                                                              \
    static vivace_status advance_##engine_name(vv_engine *base, vv_run *run) {                     \
        return advance(packing, (vv_counting *)base, run);                                         \
    }                                                                                              \
    static vivace_status load_##engine_name(vv_engine *base, const vv_cells *cells) {              \
        ((vv_counting *)base)->apply = apply_##engine_name;                                        \
        return load((vv_counting *)base, cells, packing);                                          \
    }                                                                                              \
    const vv_engine_type vv_##engine_name##_engine = {                                             \
        .name = #engine_name,                                                                      \
        .size = sizeof(vv_counting),                                                               \
        .load = load_##engine_name,                                                                \
        .release = vv_counting_release,                                                            \
        .advance = advance_##engine_name,                                                          \
        .read = vv_counting_read,                                                                  \
        .write = vv_counting_write,                                                                \
        .population = vv_counting_population,                                                      \
        .bounds = vv_counting_bounds,                                                              \
        .changes = vv_counting_changes,                                                            \
        .forecast = (forecast_fn),                                                                 \
        .activity = activity,                                                                      \
    }

/* `triplets` is the fastest of the three, so `auto` need not consider the others. */
COUNTING_ENGINE(counts, COUNTS, NULL);
COUNTING_ENGINE(pairs, PAIRS, NULL);
COUNTING_ENGINE(triplets, TRIPLETS, forecast);
