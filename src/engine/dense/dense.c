/* Stepping a field, and keeping its frame around a pattern on the open plane. */
#include "engine/dense/dense.h"

#include <math.h>

#include "base/bits.h"
#include "base/pool.h"

enum { LEAST_MARGIN = 8 }; /* with less, looking at the bounds so often would not pay */

typedef struct dense {
    vv_engine engine;
    vv_field field;
    uint64_t safe; /* generations before a cell could reach the frame's edge */
} dense;

static bool runs(const vv_rule *rule) {
    return vv_program_runs(rule) && vv_grid_is_plain(rule->grid);
}

static bool is_open(const dense *self) {
    return self->engine.rule.grid.topology == VV_OPEN;
}

static vv_rect frame_for(vv_grid grid, vv_rect bounds) {
    if (grid.topology != VV_OPEN)
        return vv_grid_rect(grid);
    if (vv_rect_is_empty(bounds))
        bounds = vv_rect_at(0, 0, 1, 1);
    /* A new layout costs about as much as a hundred generations, so the margin should outlast
     * several hundred; but a small pattern should not drown in it. */
    vv_wide shorter = VV_MIN(bounds.right - bounds.left, bounds.bottom - bounds.top);
    return vv_rect_grow(bounds, 4 * LEAST_MARGIN + VV_MIN(shorter / 8, 96 + shorter / 64));
}

static uint64_t margin_around(vv_rect bounds, vv_rect frame) {
    vv_wide across = VV_MIN(bounds.left - frame.left, frame.right - bounds.right);
    vv_wide down = VV_MIN(bounds.top - frame.top, frame.bottom - bounds.bottom);
    return vv_rect_is_empty(bounds) ? 0 : (uint64_t)VV_MIN(across, down);
}

/* Replaces the field, or fails and keeps it. */
static vivace_status lay_out(dense *self, const vv_blocks *blocks) {
    vv_rect bounds = is_open(self) ? vv_blocks_bounds(blocks) : VV_NOWHERE;
    vv_rect frame = frame_for(self->engine.rule.grid, bounds);
    vv_field field;
    vivace_status status = vv_field_init(&field, self->engine.context, &self->engine.rule, frame);
    if (status == VIVACE_OK)
        status = vv_field_fill(&field, blocks);
    if (status != VIVACE_OK) {
        vv_field_release(&field);
        return status;
    }
    vv_field_release(&self->field);
    self->field = field;
    self->safe = is_open(self) ? margin_around(bounds, frame) : UINT64_MAX;
    return VIVACE_OK;
}

static vivace_status load(vv_engine *engine, const vv_cells *cells) {
    return lay_out((dense *)engine, &cells->blocks);
}

static void release(vv_engine *engine) {
    vv_field_release(&((dense *)engine)->field);
}

static vivace_status renew_margin(dense *self, vv_run *run) {
    vv_rect bounds = vv_field_bounds(&self->field);
    if (vv_rect_is_empty(bounds)) {
        vv_run_skip_periods(run, 1);
        return VIVACE_OK;
    }
    self->safe = margin_around(bounds, self->field.frame);
    if (self->safe >= LEAST_MARGIN)
        return VIVACE_OK;
    vv_blocks blocks = vv_blocks_empty(self->engine.context, self->engine.rule.states);
    vivace_status status = vv_field_read(&self->field, bounds, &blocks);
    if (status == VIVACE_OK)
        status = lay_out(self, &blocks);
    vv_blocks_release(&blocks);
    return status;
}

typedef struct pass_job {
    const vv_field *field;
    size_t generations;
    bool odd;
} pass_job;

static void pass_band(void *job, size_t band, unsigned worker) {
    (void)worker;
    const pass_job *pass = job;
    pass->field->kernels->sweep->pass(&pass->field->sweep, band, pass->generations, pass->odd);
}

void vv_field_pass(vv_field *field, size_t generations, bool odd) {
    vv_sweep *sweep = &field->sweep;
    for (size_t band = 0; field->edited && band < sweep->band_count; band++)
        field->kernels->sweep->lend(sweep, band);
    field->edited = false;
    pass_job job = {field, generations, odd};
    vv_parallel(field->context, field->context->threads, sweep->band_count, pass_band, &job);
    sweep->lending = !sweep->lending;
}

static vivace_status advance(vv_engine *engine, vv_run *run) {
    dense *self = (dense *)engine;
    const vv_sweep *sweep = &self->field.sweep;
    while (vv_run_continues(run)) {
        if (self->safe == 0) {
            VV_TRY(renew_margin(self, run));
            continue;
        }
        size_t generations = VV_MIN(VV_MIN(sweep->depth, self->safe), vv_run_limit(run));
        vv_field_pass(&self->field, generations, run->odd);
        self->safe -= is_open(self) ? generations : 0;
        size_t vectors = generations * sweep->rows * (sweep->columns + 2);
        vv_run_count(run, generations, (double)vectors * self->field.vector_seconds);
    }
    return VIVACE_OK;
}

static vivace_status read_cells(vv_engine *engine, vv_rect rect, vv_blocks *blocks) {
    return vv_field_read(&((dense *)engine)->field, rect, blocks);
}

static void read_bytes(vv_engine *engine, const vv_array *array) {
    vv_field_to_bytes(&((dense *)engine)->field, array);
}

static vivace_status write_cells(vv_engine *engine, vv_rect rect, const vv_blocks *blocks) {
    dense *self = (dense *)engine;
    vv_rect added = is_open(self) ? vv_blocks_bounds(blocks) : VV_NOWHERE;
    if (!vv_rect_holds(self->field.frame, added))
        return VV_FAIL(engine->context, VIVACE_UNSUPPORTED, "the edit is outside the frame");
    if (!vv_rect_is_empty(added))
        self->safe = VV_MIN(self->safe, margin_around(added, self->field.frame));
    vv_field_write(&self->field, rect, blocks);
    return VIVACE_OK;
}

static uint64_t count_states(vv_engine *engine, vv_counted which) {
    return vv_field_population(&((dense *)engine)->field, which);
}

static vivace_status population(vv_engine *engine, vivace_int *count) {
    vv_int_set_wide(count, count_states(engine, VV_ANY_STATE));
    return VIVACE_OK;
}

static vivace_status bounds(vv_engine *engine, vivace_box *box) {
    vv_rect_to_box(vv_field_bounds(&((dense *)engine)->field), box);
    return VIVACE_OK;
}

static vv_forecast forecast(const vv_context *context, const vv_rule *rule,
                            const vv_survey *survey) {
    vv_rect frame = frame_for(rule->grid, survey->bounds);
    if (!vv_field_can_hold(frame))
        return (vv_forecast){.per_generation = INFINITY};
    vv_field field;
    vv_field_plan(&field, context, rule, frame);
    const vv_sweep *sweep = &field.sweep;
    double vectors = ((double)sweep->columns + 2.5) * (double)(sweep->rows + sweep->depth + 1);
    double bits = vectors * (double)sweep->band_count * field.kernels->lanes * 64 *
                  vv_planes_for(rule->states);
    double seconds = vectors * field.vector_seconds;
    /* A small frame that keeps moving leaves its threads little time to gain. */
    if (sweep->band_count > 1 && rule->grid.topology == VV_OPEN)
        seconds += VV_MIN(seconds, 4e-6);
    return (vv_forecast){
        .per_generation = 10e-9 + seconds, .to_move = 3e-6 + bits * 70e-12, .bytes = bits / 4};
}

const vv_engine_type vv_dense_engine = {
    .name = "dense",
    .size = sizeof(dense),
    .runs = runs,
    .load = load,
    .release = release,
    .advance = advance,
    .read = read_cells,
    .read_bytes = read_bytes,
    .write = write_cells,
    .population = population,
    .count_states = count_states,
    .bounds = bounds,
    .forecast = forecast,
};
