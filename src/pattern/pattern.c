#include "pattern/pattern.h"

#include "base/memory.h"

void vv_pattern_init(vv_pattern *pattern, vv_context *context) {
    pattern->rule = VV_LIFE;
    pattern->generation.size = 0;
    pattern->cells.origin_x.size = 0;
    pattern->cells.origin_y.size = 0;
    pattern->cells.blocks = vv_blocks_empty(context, pattern->rule.states);
    pattern->comments = NULL;
    pattern->comments_size = 0;
}

void vv_pattern_release(vv_pattern *pattern) {
    vv_context *context = pattern->cells.blocks.directory.context;
    vv_blocks_release(&pattern->cells.blocks);
    vv_release(context, pattern->comments);
    vv_pattern_init(pattern, context);
}

void vv_cells_population(const vv_cells *cells, vivace_int *population) {
    vv_int_set_wide(population, vv_blocks_population(&cells->blocks));
}

void vv_cells_bounds(const vv_cells *cells, vivace_box *bounds) {
    vv_rect_to_box(vv_blocks_bounds(&cells->blocks), bounds);
}

void vv_cells_to_world(const vv_cells *cells, vivace_box *box) {
    if (box->width.size == 0)
        return;
    vivace_int_add(&box->x, &box->x, &cells->origin_x);
    vivace_int_add(&box->y, &box->y, &cells->origin_y);
}
