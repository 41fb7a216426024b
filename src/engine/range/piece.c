/* One piece's step: gather its window, judge its cells, update its blocks. */
#include <string.h>

#include "engine/range/range.h"

/* Where the parts of a work space start, in bytes. The inputs come first, with a spare column and a
 * spare band on every side for what gathering spills. */
typedef struct layout {
    vv_window_sums sums; /* without its pointers */
    size_t verdicts[2], table, end;
} layout;

static layout lay_out(const vv_range_plan *plan, const vv_piece *piece) {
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
    at.end = at.table + sums->window_rows * pitch;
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
static void gather(const vv_ranged *self, const vv_window_sums *sums, vv_rect cells) {
    const vv_range_plan *plan = &self->plan;
    vv_rect needed = {cells.left - plan->reach_x, cells.top - plan->reach_y,
                      cells.right + plan->reach_x, cells.bottom + plan->reach_y};
    vv_image images[VV_MAX_IMAGES];
    size_t count = vv_agenda_images(&self->agenda, needed, images);
    for (const vv_image *image = images; image < images + count; image++) {
        vv_key first = vv_zone_of(image->part.left, image->part.top);
        vv_key last = vv_zone_of(image->part.right - 1, image->part.bottom - 1);
        int x = (int)((vv_wide)first.x * VV_ZONE + image->dx - cells.left) + (int)sums->left;
        int y = (int)((vv_wide)first.y * VV_ZONE + image->dy - cells.top) + (int)sums->above;
        for (int row = 0; row <= last.y - first.y; row++)
            for (int column = 0; column <= last.x - first.x; column++) {
                vv_key key = {first.x + column, first.y + row};
                uint32_t id = vv_directory_find(&self->now.directory, key);
                if (id)
                    gather_zone(self, sums, vv_block(&self->now, id), x + column * VV_ZONE,
                                y + row * VV_ZONE);
            }
    }
}

/* Returns what changed, with rows counted from the top of the piece. */
static vv_difference update_column(const vv_ranged *self, const vv_piece *piece, vv_wide x,
                                   uint64_t *born, const uint64_t *kept, bool on_edge) {
    vv_difference all = {0};
    vv_key key = vv_zone_of(x, piece->top);
    int top = (int)(piece->top & (VV_ZONE - 1));
    for (int done = 0, rows; done < piece->rows; done += rows, top = 0, key.y++) {
        rows = VV_MIN(piece->rows - done, VV_ZONE - top);
        if (on_edge)
            vv_patch_clip(x, piece->top + done, born + done, rows, self->agenda.area);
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

    vv_rect cells = vv_rect_at(piece->left, piece->top, piece->columns * VV_ZONE, piece->rows);
    memset(space, 0, at.verdicts[0]);
    gather(self, sums, cells);
    if (!self->kernels->range->judge(&plan->stencil, plan->conditions[self->odd], sums,
                                     &self->engine.context->cancelled)) {
        atomic_store_explicit(&self->abandoned, true, memory_order_relaxed);
        return;
    }
    bool on_edge = !vv_rect_holds(self->agenda.area, cells);
    for (size_t i = 0; i < sums->columns; i++)
        self->differences[piece->first_column + i] = update_column(
            self, piece, piece->left + (vv_wide)i * VV_ZONE, sums->verdicts[0] + i * sums->rows,
            sums->verdicts[1] + i * sums->rows, on_edge);
}
