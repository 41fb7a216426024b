#include "pattern/cells.h"

#include <inttypes.h>

void vv_cells_init(vv_cells *cells, vv_context *context, unsigned states) {
    cells->origin_x.size = cells->origin_y.size = 0;
    cells->blocks = vv_blocks_empty(context, states);
    cells->tree.store = NULL;
}

void vv_cells_release(vv_cells *cells) {
    vv_blocks_release(&cells->blocks);
    vv_tree_release(&cells->tree);
}

static vv_context *context_of(const vv_cells *cells) {
    return cells->blocks.directory.context;
}

/* Shares the cells' tree, or builds one. Leaves no tree on failure. */
static vivace_status tree_of(const vv_cells *cells, vv_context *context, vv_tree *tree) {
    if (cells->tree.store) {
        *tree = vv_tree_share(&cells->tree);
        return VIVACE_OK;
    }
    VV_TRY(vv_tree_create(tree, context, 1U << cells->blocks.planes));
    vivace_status status = vv_tree_build(tree, &cells->blocks, &cells->origin_x, &cells->origin_y);
    if (status != VIVACE_OK)
        vv_tree_release(tree);
    return status;
}

/* Leaves no tree on failure. */
static vivace_status move_to_new_tree(vv_tree *tree, vv_context *context, unsigned states,
                                      const vv_tree *from, vv_motion motion) {
    VV_TRY(vv_tree_create(tree, context, states));
    vivace_status status = vv_tree_move(tree, from, motion);
    if (status != VIVACE_OK)
        vv_tree_release(tree);
    return status;
}

vivace_status vv_cells_to_tree(vv_cells *cells) {
    vv_tree tree;
    VV_TRY(tree_of(cells, context_of(cells), &tree));
    vv_cells_release(cells);
    cells->tree = tree;
    cells->origin_x.size = cells->origin_y.size = 0;
    return VIVACE_OK;
}

vivace_status vv_cells_move(vv_cells *cells, const vv_cells *from, vv_motion motion) {
    if (vv_cells_are_plain(from) &&
        vv_rect_holds(VV_WITHIN_REACH, vv_rect_after(vv_blocks_bounds(&from->blocks), motion)))
        return vv_blocks_move(&cells->blocks, &from->blocks, motion);
    vv_tree tree;
    VV_TRY(tree_of(from, context_of(cells), &tree));
    vivace_status status = move_to_new_tree(&cells->tree, context_of(cells),
                                            1U << cells->blocks.planes, &tree, motion);
    vv_tree_release(&tree);
    return status;
}

vivace_status vv_cells_equal(const vv_cells *a, const vv_cells *b, bool *equal) {
    if (vv_cells_are_plain(a) && vv_cells_are_plain(b)) {
        *equal = vv_blocks_equal(&a->blocks, &b->blocks);
        return VIVACE_OK;
    }
    vv_tree trees[2] = {0};
    vivace_status status = tree_of(a, context_of(a), &trees[0]);
    if (status == VIVACE_OK)
        status = tree_of(b, context_of(a), &trees[1]);
    if (status == VIVACE_OK)
        status = vv_tree_equal(context_of(a), &trees[0], &trees[1], equal);
    vv_tree_release(&trees[0]);
    vv_tree_release(&trees[1]);
    return status;
}

/* Turns a pattern's left or top into an origin that has all of its `length` within reach. */
static bool choose_origin(vivace_int *start, const vivace_int *length) {
    vv_wide near = 0;
    vv_wide size = 0;
    if (!vv_int_get_wide(length, &size) || size > VV_REACH - VV_ZONE)
        return false;
    if (vv_int_get_wide(start, &near) && near >= -VV_REACH && near + size <= VV_REACH) {
        start->size = 0;
        return true;
    }
    vv_wide past = vv_int_remainder(start, VV_ZONE);
    vv_int_add_wide(start, start->size < 0 && past ? past - VV_ZONE : -past);
    return true;
}

vivace_status vv_cells_to_blocks(vv_cells *cells) {
    if (!cells->tree.store)
        return VIVACE_OK;
    vv_context *context = cells->tree.store->context;
    vivace_box box;
    double zones = 0;
    VV_TRY(vv_tree_bounds(&cells->tree, &box));
    if (!choose_origin(&box.x, &box.width) || !choose_origin(&box.y, &box.height))
        return VV_FAIL(context, VIVACE_TOO_LARGE,
                       "the pattern is over 2^66 cells across, which only the hash engine and the "
                       ".mc format can hold");
    VV_TRY(vv_tree_count_zones(&cells->tree, &zones));
    if (vv_directory_reserve(&cells->blocks.directory, (size_t)VV_MIN(zones, 0x1p62)) !=
        VIVACE_OK) {
        vv_blocks_release(&cells->blocks);
        return VV_FAIL(context, VIVACE_NO_MEMORY,
                       "the pattern is too large to unpack (%s); the hash engine and the .mc "
                       "format hold it as it is",
                       context->message);
    }
    vivace_status status =
        vv_tree_read(&cells->tree, &box.x, &box.y, VV_EVERYWHERE, &cells->blocks);
    if (status != VIVACE_OK) {
        vv_blocks_release(&cells->blocks);
        return status;
    }
    vv_tree_release(&cells->tree);
    vv_int_copy(&cells->origin_x, &box.x);
    vv_int_copy(&cells->origin_y, &box.y);
    return VIVACE_OK;
}

vivace_status vv_cells_read(const vv_cells *cells, vv_rect rect, vv_blocks *blocks) {
    if (cells->tree.store)
        return vv_tree_read(&cells->tree, &cells->origin_x, &cells->origin_y, rect, blocks);
    return vv_blocks_paste(blocks, rect, &cells->blocks);
}

vivace_status vv_cells_write(vv_cells *cells, vv_rect rect, vv_blocks *blocks) {
    if (cells->tree.store)
        return vv_tree_write(&cells->tree, rect, blocks);
    if (cells->blocks.directory.count > 0)
        return vv_blocks_paste(&cells->blocks, rect, blocks);
    vv_blocks none = cells->blocks; /* a swap saves a second copy of a large first edit */
    cells->blocks = *blocks;
    *blocks = none;
    return VIVACE_OK;
}

vivace_status vv_cells_population(const vv_cells *cells, vivace_int *population) {
    if (cells->tree.store)
        return vv_tree_population(&cells->tree, population);
    vv_int_set_wide(population, vv_blocks_population(&cells->blocks));
    return VIVACE_OK;
}

vivace_status vv_cells_count_states(const vv_cells *cells, const vv_states *states,
                                    vivace_int *count) {
    if (cells->tree.store)
        return vv_tree_count_states(&cells->tree, states, count);
    vv_int_set_wide(count, vv_blocks_count_states(&cells->blocks, states));
    return VIVACE_OK;
}

vivace_status vv_cells_restate(vv_cells *cells, unsigned states) {
    vv_states lacking = {0};
    for (unsigned state = states; state < 1U << cells->blocks.planes; state++)
        lacking.has[state] = true;
    vivace_int count = {0};
    if (states < 1U << cells->blocks.planes)
        VV_TRY(vv_cells_count_states(cells, &lacking, &count));
    if (count.size != 0)
        return VV_FAIL(context_of(cells), VIVACE_BAD_INPUT,
                       "the pattern has states that the rule lacks: it has only 0 to %u",
                       states - 1);
    if (cells->tree.store && vv_nodes_hold_bytes(cells->tree.store) != (states > 2)) {
        vv_tree tree;
        VV_TRY(move_to_new_tree(&tree, context_of(cells), states, &cells->tree, (vv_motion){0}));
        vv_tree_release(&cells->tree);
        cells->tree = tree;
    }
    return vv_blocks_restate(&cells->blocks, states);
}

vivace_status vv_cells_put_on(vv_cells *cells, vv_grid grid) {
    if (grid.topology == VV_OPEN)
        return VIVACE_OK;
    vivace_box box;
    vv_rect bounds;
    VV_TRY(vv_cells_bounds(cells, &box));
    vv_cells_to_world(cells, &box);
    if (box.width.size == 0)
        cells->origin_x.size = cells->origin_y.size = 0;
    if (vv_rect_of_box(&box, &bounds) && vv_rect_holds(vv_grid_rect(grid), bounds) &&
        vv_rect_holds(VV_WITHIN_REACH, bounds)) {
        /* The way through a tree brings the origin back to (0, 0). */
        VV_TRY(cells->origin_x.size || cells->origin_y.size ? vv_cells_to_tree(cells) : VIVACE_OK);
        return vv_cells_to_blocks(cells);
    }
    return VV_FAIL(context_of(cells), VIVACE_BAD_INPUT,
                   "the pattern has cells outside the grid of %" PRId64 "x%" PRId64, grid.width,
                   grid.height);
}

vivace_status vv_cells_bounds(const vv_cells *cells, vivace_box *bounds) {
    if (cells->tree.store)
        return vv_tree_bounds(&cells->tree, bounds);
    vv_rect_to_box(vv_blocks_bounds(&cells->blocks), bounds);
    return VIVACE_OK;
}

void vv_cells_to_world(const vv_cells *cells, vivace_box *box) {
    if (box->width.size == 0)
        return;
    vivace_int_add(&box->x, &box->x, &cells->origin_x);
    vivace_int_add(&box->y, &box->y, &cells->origin_y);
}
