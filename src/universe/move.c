/* Turning, shifting and pasting whole patterns. */
#include "universe/universe.h"

enum {
    FEW_ZONES = 256, /* so many pass between a tree and blocks in a moment */
    SPARSE = 16,     /* zones within a piece's bounds, for each that has cells */
};

/* Gives empty cells those of `from`, moved, and ready for the states and grid of `universe`. Those
 * off the grid are refused, unless they are only to erase. */
static vivace_status lift(vivace_universe *universe, vivace_universe *from, vv_motion motion,
                          bool erases, vv_cells *lifted) {
    const vv_rule *rule = &universe->driver.pattern.rule;
    VV_TRY(vv_relay(&universe->context, from, vv_universe_lend(from)));
    vivace_status status = vv_cells_move(lifted, &from->driver.pattern.cells, motion);
    vv_universe_end_loan(from);
    VV_TRY(status);
    VV_TRY(vv_cells_restate(lifted, rule->states));
    if (erases && rule->grid.topology != VV_OPEN) {
        VV_TRY(vv_cells_to_tree(lifted));
        VV_TRY(vv_tree_crop(&lifted->tree, vv_grid_rect(rule->grid)));
    }
    status = vv_cells_put_on(lifted, rule->grid);
    return status == VIVACE_BAD_INPUT ? vv_universe_refuse_off_grid(universe) : status;
}

vivace_status vivace_transform(vivace_universe *universe, vivace_turn turn, int64_t dx,
                               int64_t dy) {
    if ((unsigned)turn > VIVACE_SWAP_XY_FLIPPED)
        return VV_FAIL(&universe->context, VIVACE_BAD_ARGUMENT, "unknown turn %d", turn);
    vv_cells moved;
    vv_cells_init(&moved, &universe->context, vivace_states(universe));
    return vv_universe_adopt_cells(
        universe, &moved, lift(universe, universe, (vv_motion){turn, dx, dy}, false, &moved));
}

/* A small tree is better unpacked than allowed to take a pattern out of its engine. */
static vivace_status unpack_if_small(vv_cells *cells) {
    double zones = 0;
    vivace_box box;
    vv_rect bounds;
    if (!cells->tree.store)
        return VIVACE_OK;
    VV_TRY(vv_tree_count_zones(&cells->tree, &zones));
    VV_TRY(vv_cells_bounds(cells, &box));
    bool near = vv_rect_of_box(&box, &bounds) &&
                vv_rect_holds(vv_rect_at(INT64_MIN, INT64_MIN, UINT64_MAX, UINT64_MAX), bounds);
    return near && zones <= FEW_ZONES ? vv_cells_to_blocks(cells) : VIVACE_OK;
}

/* `replaced` is NULL, or gains the cells that were there. */
static vivace_status paste_within(vivace_universe *universe, const vv_blocks *above, vv_rect rect,
                                  vivace_paste_mode mode, vv_blocks *replaced) {
    vv_blocks *transit = &universe->transit;
    vivace_status status = vv_driver_read(&universe->driver, rect, transit);
    if (status == VIVACE_OK && replaced)
        status = vv_blocks_paste(replaced, rect, transit);
    if (status == VIVACE_OK)
        status = vv_blocks_overlay(transit, above, rect, mode);
    return vv_universe_finish_edit(universe, rect, status);
}

/* Puts back the cells of the zones before `end`. They still have their room, and the little that an
 * engine may need for its lists is not refused. */
static void restore_zones(vivace_universe *universe, const vv_blocks *above, uint32_t end,
                          const vv_blocks *replaced) {
    size_t limit = universe->context.memory_limit;
    universe->context.memory_limit = SIZE_MAX;
    for (uint32_t id = 1; id < end; id++) {
        vv_rect zone = vv_block_rect(above, id);
        (void)vv_universe_finish_edit(universe, zone,
                                      vv_blocks_paste(&universe->transit, zone, replaced));
    }
    universe->context.memory_limit = limit;
}

/* Touches nothing between the zones. */
static vivace_status paste_by_zones(vivace_universe *universe, const vv_blocks *above,
                                    vivace_paste_mode mode) {
    vv_blocks replaced = vv_blocks_empty(&universe->context, vivace_states(universe));
    vivace_status status = VIVACE_OK;
    uint32_t id = 1;
    while (id < above->directory.end &&
           (status = paste_within(universe, above, vv_block_rect(above, id), mode, &replaced)) ==
               VIVACE_OK)
        id++;
    if (status != VIVACE_OK)
        restore_zones(universe, above, id, &replaced);
    vv_blocks_release(&replaced);
    return status;
}

static vivace_status paste(vivace_universe *universe, vv_cells *above, vivace_paste_mode mode) {
    vv_cells *cells = &universe->driver.pattern.cells;
    VV_TRY(unpack_if_small(above));
    if (vv_cells_are_plain(above) && cells->origin_x.size == 0 && cells->origin_y.size == 0) {
        /* Within the bounds there may be far more cells than are pasted: in a tree, any amount. */
        const vv_blocks *blocks = &above->blocks;
        vv_rect bounds = vv_blocks_bounds(blocks);
        double zones = vv_rect_area(vv_rect_grow(bounds, VV_ZONE / 2)) / (VV_ZONE * VV_ZONE);
        if (zones <= SPARSE * (blocks->directory.count + 1.0))
            return paste_within(universe, blocks, bounds, mode, NULL);
        if (!vv_universe_has_tree(universe))
            return paste_by_zones(universe, blocks, mode);
    }
    VV_TRY(vv_cells_to_tree(above));
    VV_TRY(vv_driver_rest(&universe->driver));
    VV_TRY(vv_cells_to_tree(cells));
    return vv_tree_paste(&cells->tree, &above->tree, mode);
}

vivace_status vivace_paste(vivace_universe *universe, vivace_universe *from, int64_t dx, int64_t dy,
                           vivace_paste_mode mode) {
    if ((unsigned)mode > VIVACE_PASTE_ERASE)
        return VV_FAIL(&universe->context, VIVACE_BAD_ARGUMENT, "unknown paste mode %d", mode);
    vv_cells above;
    vv_cells_init(&above, &universe->context, vivace_states(from));
    vivace_status status = lift(universe, from, (vv_motion){VIVACE_NO_TURN, dx, dy},
                                mode == VIVACE_PASTE_ERASE, &above);
    if (status == VIVACE_OK)
        status = paste(universe, &above, mode);
    vv_cells_release(&above);
    return status;
}
