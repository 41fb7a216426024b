#include "engine/range/range.h"

#include <string.h>

#include "base/bits.h"
#include "base/memory.h"
#include "base/pool.h"

enum { FULL_STEPS = 2, SPARE_BLOCKS = 64 };

static const double SECONDS_PER_TAP = 0.25e-9;  /* on one vector */
static const double SECONDS_PER_WORKER = 10e-6; /* less does not repay handing it to another core */

static bool runs(const vv_rule *rule) {
    return rule->family == VV_RANGE;
}

/* A large edit, or one that cannot be noted, wakes everything. */
static vivace_status write_cells(vv_engine *engine, vv_rect rect, const vv_blocks *blocks) {
    vv_ranged *self = (vv_ranged *)engine;
    VV_TRY(vv_blocks_paste(&self->now, rect, blocks));
    if (vv_rect_area(rect) > self->now.directory.count * (VV_ZONE * VV_ZONE / 4.0))
        self->full_steps = FULL_STEPS;
    vv_search search = vv_blocks_search(&self->now, rect);
    for (uint32_t id; self->full_steps < FULL_STEPS && (id = vv_search_next(&search));) {
        uint32_t entry = vv_directory_add(&self->edited, self->now.directory.keys[id]);
        if (entry)
            *(uint8_t *)vv_directory_item(&self->edited, entry) = FULL_STEPS;
        else
            self->full_steps = FULL_STEPS;
    }
    return VIVACE_OK;
}

static vivace_status load(vv_engine *engine, const vv_cells *cells) {
    vv_ranged *self = (vv_ranged *)engine;
    vv_context *context = engine->context;
    self->kernels = vv_kernels_for(context->simd);
    self->now = self->before = vv_blocks_empty(context, engine->rule.states);
    self->edited = (vv_directory){.context = context, .item_size = 1};
    self->full_steps = FULL_STEPS;
    VV_TRY(vv_range_plan_make(context, &engine->rule, &self->plan));
    vv_agenda_init(&self->agenda, context, &self->plan, engine->rule.grid);
    vv_rect grid = vv_grid_rect(engine->rule.grid);
    size_t count = cells->blocks.directory.count;
    if (self->plan.fills_grid)
        count = (size_t)(vv_rect_area(vv_rect_grow(grid, VV_ZONE)) / VV_ZONE / VV_ZONE);
    VV_TRY(vv_directory_reserve(&self->now.directory, count));
    VV_TRY(vv_directory_reserve(&self->before.directory, count));
    return write_cells(engine, grid, &cells->blocks);
}

static void release(vv_engine *engine) {
    vv_ranged *self = (vv_ranged *)engine;
    vv_blocks_release(&self->now);
    vv_blocks_release(&self->before);
    vv_directory_release(&self->edited);
    vv_agenda_release(&self->agenda);
    vv_range_plan_release(engine->context, &self->plan);
    vv_release(engine->context, self->differences);
    vv_release(engine->context, self->spaces);
}

/* ---- Stepping ---- */

static vivace_status wake_block(vv_agenda *agenda, const vv_blocks *blocks, uint32_t id) {
    vv_rect cells = VV_NOWHERE;
    for (size_t plane = 0; plane < blocks->planes; plane++)
        cells = vv_rect_join(
            cells, vv_patch_bounds(0, 0, vv_block(blocks, id) + plane * VV_ZONE, VV_ZONE));
    if (vv_rect_is_empty(cells))
        return VIVACE_OK;
    return vv_agenda_wake_around(agenda, blocks->directory.keys[id], vv_region_of(cells));
}

static void free_empty_blocks(vv_blocks *blocks) {
    vv_directory *directory = &blocks->directory;
    for (uint32_t id = 1; id < directory->end; id++)
        if (vv_directory_holds(directory, id) &&
            memcmp(vv_block(blocks, id), vv_block(blocks, 0), directory->item_size) == 0)
            vv_directory_remove(directory, id);
}

static void tidy(vv_ranged *self) {
    if (self->before.directory.count < self->tidy_at)
        return;
    free_empty_blocks(&self->now);
    free_empty_blocks(&self->before);
    /* The pieces are about to bring some back, which is no reason to tidy again. */
    size_t count = self->before.directory.count;
    size_t returning = self->agenda.column_count << (self->agenda.height_shift - VV_ZONE_SHIFT);
    self->tidy_at = (uint32_t)VV_MIN(count + count / 4 + returning + SPARE_BLOCKS, UINT32_MAX);
}

static vivace_status wake_everything(vv_ranged *self) {
    if (self->plan.fills_grid)
        return vv_agenda_wake_around(&self->agenda, (vv_key){0, 0}, self->agenda.area);
    const vv_blocks *const both[] = {&self->now, &self->before};
    for (size_t i = 0; i < VV_COUNT(both); i++)
        for (uint32_t id = 1; id < both[i]->directory.end; id++)
            VV_TRY(wake_block(&self->agenda, both[i], id));
    return VIVACE_OK;
}

static vivace_status wake_edits(vv_ranged *self) {
    vv_directory *edited = &self->edited;
    for (uint32_t id = 1; id < edited->end; id++) {
        if (!vv_directory_holds(edited, id))
            continue;
        VV_TRY(vv_agenda_wake_around(&self->agenda, edited->keys[id],
                                     (vv_region){0, 0, VV_ZONE, VV_ZONE}));
        if (--*(uint8_t *)vv_directory_item(edited, id) == 0)
            vv_directory_remove(edited, id);
    }
    if (edited->count == 0)
        vv_directory_clear(edited);
    return VIVACE_OK;
}

/* Neighbouring columns that changed in the same rows, as in any crowd, are woken in one go. */
static vivace_status wake_changes(vv_ranged *self, const vv_piece *piece) {
    const vv_difference *changed = self->differences + piece->first_column;
    for (int first = 0, last; first < piece->columns; first = last + 1) {
        last = first;
        if (!changed[first].columns)
            continue;
        while (last + 1 < piece->columns && changed[last + 1].top == changed[first].top &&
               changed[last + 1].bottom == changed[first].bottom)
            last++;
        vv_region cells = {first * VV_ZONE + __builtin_ctzll(changed[first].columns),
                           piece->top + changed[first].top,
                           (last + 1) * VV_ZONE - __builtin_clzll(changed[last].columns),
                           piece->top + changed[first].bottom};
        VV_TRY(vv_agenda_wake_around(&self->agenda, piece->zone, cells));
    }
    return VIVACE_OK;
}

static vivace_status add_blocks_under(vv_blocks *blocks, const vv_piece *piece) {
    for (int y = 0; y * VV_ZONE < piece->top + piece->rows; y++)
        for (int x = 0; x < piece->columns; x++)
            if (!vv_blocks_touch(blocks, (vv_key){piece->zone.x + x, piece->zone.y + y}))
                return VIVACE_NO_MEMORY;
    return VIVACE_OK;
}

/* For arrays whose contents need not be kept. Returns NULL without memory. */
static void *with_room(vv_context *context, void *array, size_t *capacity, size_t bytes) {
    if (array && bytes <= *capacity)
        return array;
    vv_release(context, array);
    *capacity = bytes + bytes / 4;
    return vv_allocate(context, *capacity, 1);
}

static double seconds_of_step(const vv_ranged *self) {
    double vectors_per_word = 8.0 * self->plan.stencil.lane_bytes / self->kernels->lanes;
    return self->agenda.cost * vectors_per_word * SECONDS_PER_TAP;
}

/* Does all the allocating, and finds how many workers to use. */
static vivace_status prepare(vv_ranged *self, unsigned *workers) {
    vv_context *context = self->engine.context;
    vv_agenda *agenda = &self->agenda;
    if (self->full_steps > 0)
        VV_TRY(wake_everything(self));
    VV_TRY(wake_edits(self));
    VV_TRY(vv_agenda_cut(agenda));
    tidy(self);
    self->space_size = 0;
    for (size_t i = 0; i < agenda->piece_count; i++) {
        const vv_piece *piece = &agenda->pieces[i];
        VV_TRY(add_blocks_under(&self->before, piece));
        size_t size = vv_piece_space(&self->plan, piece);
        self->space_size = VV_MAX(self->space_size, size);
    }
    self->differences = with_room(context, self->differences, &self->difference_capacity,
                                  agenda->column_count * sizeof *self->differences);
    if (!self->differences)
        return VIVACE_NO_MEMORY;
    double wanted = VV_MIN(seconds_of_step(self) / SECONDS_PER_WORKER, (double)agenda->piece_count);
    for (*workers = (unsigned)VV_MAX(VV_MIN(wanted, context->threads), 1); *workers > 0;
         *workers /= 2) {
        self->spaces =
            with_room(context, self->spaces, &self->spaces_capacity, *workers * self->space_size);
        if (self->spaces) {
            /* Each worker keeps to the same memory from step to step. */
            self->space_size = self->spaces_capacity / *workers & -(size_t)VV_ZONE;
            return VIVACE_OK;
        }
    }
    return VIVACE_NO_MEMORY;
}

/* `now` stays as it is unless the whole step is taken. */
static vivace_status step(vv_ranged *self) {
    vv_context *context = self->engine.context;
    unsigned workers = 1;
    VV_TRY(prepare(self, &workers));
    atomic_store_explicit(&self->abandoned, false, memory_order_relaxed);
    vv_parallel(context, workers, self->agenda.piece_count, vv_piece_step, self);
    if (atomic_load_explicit(&self->abandoned, memory_order_relaxed)) {
        (void)vv_poll(context);
        return VIVACE_CANCELLED;
    }
    vv_blocks older = self->now;
    self->now = self->before;
    self->before = older;
    self->odd = !self->odd;
    self->full_steps -= self->full_steps > 0;
    for (size_t i = 0; i < self->agenda.piece_count && self->full_steps == 0; i++)
        if (wake_changes(self, &self->agenda.pieces[i]) != VIVACE_OK)
            self->full_steps = FULL_STEPS;
    return VIVACE_OK;
}

static void start_afresh(vv_ranged *self) {
    self->full_steps = FULL_STEPS;
    self->tidy_at = 0;
    vv_release(self->engine.context, self->spaces);
    self->spaces = NULL;
}

static vivace_status advance(vv_engine *engine, vv_run *run) {
    vv_ranged *self = (vv_ranged *)engine;
    if (self->odd != run->odd)
        self->full_steps = FULL_STEPS;
    self->odd = run->odd;
    while (vv_run_continues(run)) {
        vivace_status status = step(self);
        if (status == VIVACE_NO_MEMORY) { /* empty blocks and work spaces may be to blame */
            start_afresh(self);
            status = step(self);
        }
        if (status != VIVACE_OK) {
            start_afresh(self);
            return status;
        }
        vv_run_count(run, 1, seconds_of_step(self) + 50e-9);
        if (self->full_steps == 0 && self->agenda.tiles.count == 0 && self->edited.count == 0)
            vv_run_skip_periods(run, 2);
    }
    return VIVACE_OK;
}

/* ---- Questions ---- */

static vivace_status read_cells(vv_engine *engine, vv_rect rect, vv_blocks *blocks) {
    return vv_blocks_paste(blocks, rect, &((vv_ranged *)engine)->now);
}

static void read_bytes(vv_engine *engine, const vv_array *array) {
    vv_blocks_to_bytes(&((vv_ranged *)engine)->now, array);
}

static vivace_status population(vv_engine *engine, vivace_int *count) {
    vv_int_set_wide(count, vv_blocks_population(&((vv_ranged *)engine)->now));
    return VIVACE_OK;
}

static vivace_status bounds(vv_engine *engine, vivace_box *box) {
    vv_rect_to_box(vv_blocks_bounds(&((vv_ranged *)engine)->now), box);
    return VIVACE_OK;
}

/* No other engine runs these rules, so only the order of magnitude counts. */
static vv_forecast forecast(const vv_context *context, const vv_rule *rule,
                            const vv_survey *survey) {
    (void)context;
    double planes = vv_planes_for(rule->states);
    return (vv_forecast){.per_generation = 200e-9 + survey->busy * 100e-9,
                         .to_move = 2e-6 + survey->tiles * planes * 20e-9,
                         .bytes = survey->tiles * planes * 200};
}

static void activity(const vv_engine *engine, vv_survey *survey) {
    const vv_ranged *self = (const vv_ranged *)engine;
    const double tiles_per_word = VV_ZONE / (24.0 * 24.0);
    double words = 0;
    for (size_t i = 0; i < self->agenda.piece_count; i++)
        words += self->agenda.pieces[i].columns * self->agenda.pieces[i].rows;
    survey->tiles = self->now.directory.count * tiles_per_word * VV_ZONE;
    survey->busy = words * tiles_per_word;
}

const vv_engine_type vv_range_engine = {
    .name = "range",
    .size = sizeof(vv_ranged),
    .runs = runs,
    .load = load,
    .release = release,
    .advance = advance,
    .read = read_cells,
    .read_bytes = read_bytes,
    .write = write_cells,
    .population = population,
    .bounds = bounds,
    .forecast = forecast,
    .activity = activity,
};
