/* One piece's step: gather its window, judge its cells, update its blocks. */
#include <string.h>

#include "engine/range/range.h"

/* Where the parts of a work space start, in bytes. The inputs come first, with a spare column and a
 * spare band on every side for what gathering spills. */
typedef struct layout {
    vv_window_sums sums; /* without its pointers */
    size_t verdicts[2], table, end;
} layout;

VV_INLINE layout lay_out(const vv_range_plan *plan, const vv_piece *piece) {
    layout at = {.sums = {.columns = (size_t)piece->columns,
                          .rows = (size_t)piece->rows,
                          .left = (size_t)plan->reach_x + 2,
                          .above = (size_t)plan->reach_y,
                          .window_columns = (size_t)vv_window_columns(plan, piece->columns)}};
    vv_window_sums *sums = &at.sums;
    sums->window_rows = sums->rows + 2 * sums->above;
    /* An odd number of cache lines, so that a row's words do not compete for one set. */
    sums->column_words = ((sums->window_rows / VV_BAND + 3) | 1) * VV_BAND;
    sums->input_words = sums->column_words * (sums->window_columns + 2);
    size_t verdict_bytes = sums->columns * sums->rows * sizeof(uint64_t);
    size_t pitch = sums->window_columns * VV_ZONE * plan->stencil.lane_bytes;
    at.verdicts[0] = sums->input_words * plan->stencil.inputs * sizeof(uint64_t);
    at.verdicts[1] = at.verdicts[0] + verdict_bytes;
    at.table = at.verdicts[1] + verdict_bytes + (VV_MAX_RISE + 1) * pitch;
    at.end = at.table + (plan->stencil.box ? VV_BAND : sums->window_rows) * pitch;
    return at;
}

size_t vv_piece_space(const vv_range_plan *plan, const vv_piece *piece) {
    return lay_out(plan, piece).end;
}

/* `x` and `y` are the zone's corner in the window. */
static void gather_zone(const vv_ranged *self, const vv_window_sums *sums, const uint64_t *zone,
                        int x, int y) {
    int top = VV_MAX(-y, 0);
    int bottom = VV_MIN((int)sums->window_rows - y, VV_ZONE);
    uint64_t *to = sums->inputs + (x >> VV_ZONE_SHIFT) * (ptrdiff_t)sums->column_words + y + top;
    for (unsigned state = 1; state <= self->plan.last_counted; state++)
        for (unsigned inputs = self->plan.inputs_of[state]; inputs; inputs &= inputs - 1)
            self->kernels->range->gather(zone, self->now.planes, state, top, bottom,
                                         to + (size_t)__builtin_ctz(inputs) * sums->input_words,
                                         sums->column_words, (unsigned)x % VV_ZONE);
}

/* Blocks have no cells outside the grid, so on a torus the images can simply be ORed together. */
static void gather(const vv_ranged *self, const vv_window_sums *sums, const vv_piece *piece) {
    vv_region cells = {0, piece->top, piece->columns * VV_ZONE, piece->top + piece->rows};
    vv_image images[VV_MAX_IMAGES];
    size_t count = vv_agenda_images(&self->agenda, piece->zone, cells, images);
    for (const vv_image *image = images; image < images + count; image++)
        for (int64_t y = image->part.top & -VV_ZONE; y < image->part.bottom; y += VV_ZONE)
            for (int64_t x = image->part.left & -VV_ZONE; x < image->part.right; x += VV_ZONE) {
                vv_key key = {piece->zone.x + x / VV_ZONE, piece->zone.y + y / VV_ZONE};
                uint32_t id = vv_directory_find(&self->now.directory, key);
                if (id)
                    gather_zone(self, sums, vv_block(&self->now, id),
                                (int)(x + image->dx) + (int)sums->left,
                                (int)(y + image->dy) + (int)sums->above - piece->top);
            }
}

/* Nothing is born outside a bounded grid. */
static void clip_births(const vv_agenda *agenda, const vv_piece *piece, uint64_t *born) {
    vv_region grid = vv_agenda_grid_from(agenda, piece->zone);
    int first = (int)VV_MAX(grid.top - piece->top, 0);
    int end = (int)VV_MIN(grid.bottom - piece->top, piece->rows);
    for (int x = 0; x < piece->columns * VV_ZONE; x += VV_ZONE, born += piece->rows) {
        uint64_t inside = vv_bit_range(grid.left - x, grid.right - x);
        for (int row = first; row < end && inside != UINT64_MAX; row++)
            born[row] &= inside;
        for (int row = 0; row < first; row++)
            born[row] = 0;
        for (int row = end; row < piece->rows; row++)
            born[row] = 0;
    }
}

/* Returns what changed, with rows counted from the top of the piece. */
static vv_difference update_column(const vv_ranged *self, const vv_piece *piece, size_t column,
                                   const uint64_t *born, const uint64_t *kept) {
    vv_difference all = {0};
    vv_key key = {piece->zone.x + (int64_t)column, piece->zone.y};
    int top = piece->top;
    for (int done = 0, rows; done < piece->rows; done += rows, top = 0, key.y++) {
        rows = VV_MIN(piece->rows - done, VV_ZONE - top);
        vv_difference part = self->kernels->range->update(
            vv_block(&self->now, vv_directory_find(&self->now.directory, key)),
            vv_block(&self->before, vv_directory_find(&self->before.directory, key)),
            self->engine.rule.states, top, top + rows, born + done, kept + done);
        if (part.columns)
            all = (vv_difference){all.columns | part.columns,
                                  all.columns ? all.top : done + part.top - top,
                                  done + part.bottom - top};
    }
    return all;
}

void vv_piece_step(void *ranged, size_t index, unsigned worker) {
    vv_ranged *self = ranged;
    const vv_range_plan *plan = &self->plan;
    const vv_piece *piece = &self->agenda.pieces[index];
    if (atomic_load_explicit(&self->abandoned, memory_order_relaxed))
        return;
    uint8_t *space = self->spaces + worker * self->space_size;
    layout at = lay_out(plan, piece);
    vv_window_sums *sums = &at.sums;
    sums->inputs = (uint64_t *)space + sums->column_words + VV_BAND;
    sums->table = space + at.table;
    for (int live = 0; live < 2; live++)
        sums->verdicts[live] = (uint64_t *)(space + at.verdicts[live]);

    memset(space, 0, at.verdicts[0]);
    gather(self, sums, piece);
    if (!self->kernels->range->judge(&plan->stencil, plan->conditions[self->odd], sums,
                                     &self->engine.context->cancelled)) {
        atomic_store_explicit(&self->abandoned, true, memory_order_relaxed);
        return;
    }
    if (self->agenda.grid.topology != VV_OPEN)
        clip_births(&self->agenda, piece, sums->verdicts[0]);
    for (size_t i = 0; i < sums->columns; i++)
        self->differences[piece->first_column + i] = update_column(
            self, piece, i, sums->verdicts[0] + i * sums->rows, sums->verdicts[1] + i * sums->rows);
}
