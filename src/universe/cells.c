/* Reading and editing a universe's cells. */
#include <string.h>

#include "engine/cluster/cluster.h"
#include "pattern/bytes.h"
#include "pattern/soup.h"
#include "universe/universe.h"

/* A world coordinate as seen from an origin; if that is out of reach, another that is too. */
static vv_wide local_coordinate(int64_t world, const vivace_int *origin) {
    vv_wide offset = 0;
    return vv_int_get_wide(origin, &offset) ? world - offset : 4 * VV_REACH;
}

vv_rect vv_universe_local_rect(const vivace_universe *universe, vivace_rect rect) {
    const vv_cells *cells = &universe->driver.pattern.cells;
    return vv_rect_at(local_coordinate(rect.x, &cells->origin_x),
                      local_coordinate(rect.y, &cells->origin_y), rect.width, rect.height);
}

static vv_rect grid_of(const vivace_universe *universe) {
    return vv_grid_rect(universe->driver.pattern.rule.grid);
}

static vivace_status check_array(vivace_universe *universe, vivace_rect rect, size_t stride) {
    size_t size = 0;
    if (stride < rect.width || __builtin_mul_overflow(rect.height, stride, &size))
        return VV_FAIL(&universe->context, VIVACE_BAD_ARGUMENT,
                       "no array has that width, height and stride");
    return VIVACE_OK;
}

vivace_status vivace_get_cells(vivace_universe *universe, vivace_rect rect, uint8_t *states,
                               size_t stride) {
    VV_TRY(check_array(universe, rect, stride));
    vv_array array = {vv_universe_local_rect(universe, rect), states, stride};
    vv_rect on_grid = vv_rect_meet(array.rect, grid_of(universe));
    vv_array_clear_outside(&array, on_grid);
    if (vv_rect_is_empty(on_grid))
        return VIVACE_OK;
    array = vv_array_part(&array, on_grid);
    const vv_cells *cells = &universe->driver.pattern.cells;
    if (universe->driver.engine)
        return vv_engine_read_bytes(universe->driver.engine, &array, &universe->transit);
    if (cells->tree.store)
        vv_tree_to_bytes(&cells->tree, cells->blocks.planes, &array);
    else
        vv_blocks_to_bytes(&cells->blocks, &array);
    return VIVACE_OK;
}

/* Only a tree can hold both a pattern that is far away and an edit near (0, 0). */
static vivace_status bring_within_reach(vivace_universe *universe, vivace_rect rect,
                                        vv_rect *local) {
    if (vv_rect_holds(VV_WITHIN_REACH, *local))
        return VIVACE_OK;
    VV_TRY(vv_driver_rest(&universe->driver));
    VV_TRY(vv_cells_to_tree(&universe->driver.pattern.cells));
    *local = vv_universe_local_rect(universe, rect);
    return VIVACE_OK;
}

vivace_status vv_universe_refuse_off_grid(vivace_universe *universe) {
    return VV_FAIL(&universe->context, VIVACE_BAD_ARGUMENT,
                   "a live cell would be outside the grid of %s", vivace_rule(universe));
}

/* Replaces the cells in `rect` by those in transit. */
static vivace_status apply_edit(vivace_universe *universe, vv_rect rect) {
    vv_rect grid = grid_of(universe);
    vv_blocks *edit = &universe->transit;
    if (!vv_rect_holds(grid, rect) && !vv_rect_holds(grid, vv_blocks_bounds(edit)))
        return vv_universe_refuse_off_grid(universe);
    rect = vv_rect_meet(rect, grid);
    if (vv_rect_is_empty(rect))
        return VIVACE_OK;
    return vv_driver_write(&universe->driver, rect, edit);
}

vivace_status vv_universe_finish_edit(vivace_universe *universe, vv_rect local,
                                      vivace_status filled) {
    vivace_status status = filled == VIVACE_OK ? apply_edit(universe, local) : filled;
    vv_directory_clear(&universe->transit.directory);
    return status;
}

vivace_status vivace_set_cells(vivace_universe *universe, vivace_rect rect, const uint8_t *states,
                               size_t stride) {
    VV_TRY(check_array(universe, rect, stride));
    vv_rect local = vv_universe_local_rect(universe, rect);
    if (vv_rect_is_empty(local))
        return VIVACE_OK;
    VV_TRY(bring_within_reach(universe, rect, &local));
    unsigned state_count = universe->driver.pattern.rule.states;
    return vv_universe_finish_edit(
        universe, local,
        vv_blocks_from_bytes(&universe->transit, local, states, stride, state_count));
}

vivace_status vivace_randomize(vivace_universe *universe, vivace_rect rect, double density,
                               uint64_t seed) {
    if (!(density >= 0 && density <= 1))
        return VV_FAIL(&universe->context, VIVACE_BAD_ARGUMENT,
                       "the density must be from 0 to 1, not %g", density);
    vv_rect local = vv_universe_local_rect(universe, rect);
    if (vv_rect_is_empty(local))
        return VIVACE_OK;
    VV_TRY(bring_within_reach(universe, rect, &local));
    if (!vv_rect_holds(grid_of(universe), local))
        return VV_FAIL(&universe->context, VIVACE_BAD_ARGUMENT,
                       "the soup would reach outside the grid of %s", vivace_rule(universe));
    if (universe->context.member) {
        VV_TRY(vv_driver_prepare(&universe->driver, 1));
        return vv_cluster_make_soup(universe->driver.engine, local, density, seed);
    }
    return vv_universe_finish_edit(universe, local,
                                   vv_blocks_add_soup(&universe->transit, local, density, seed));
}

vivace_status vivace_clear(vivace_universe *universe, const vivace_rect *rect) {
    if (!rect) {
        vv_cells none;
        vv_cells_init(&none, &universe->context, vivace_states(universe));
        return vv_universe_adopt_cells(universe, &none, VIVACE_OK);
    }
    vv_rect local = vv_universe_local_rect(universe, *rect);
    if (vv_rect_is_empty(local))
        return VIVACE_OK;
    VV_TRY(bring_within_reach(universe, *rect, &local));
    return vv_universe_finish_edit(universe, local, VIVACE_OK);
}

vivace_status vivace_get_cell(vivace_universe *universe, int64_t x, int64_t y, uint8_t *state) {
    return vivace_get_cells(universe, (vivace_rect){x, y, 1, 1}, state, 1);
}

vivace_status vivace_set_cell(vivace_universe *universe, int64_t x, int64_t y, uint8_t state) {
    return vivace_set_cells(universe, (vivace_rect){x, y, 1, 1}, &state, 1);
}

vivace_status vivace_population(vivace_universe *universe, vivace_int *population) {
    return vv_driver_population(&universe->driver, population);
}

vivace_status vivace_live_population(vivace_universe *universe, vivace_int *population) {
    vv_pattern *pattern = &universe->driver.pattern;
    vv_family family = pattern->rule.family;
    if (pattern->rule.states == 2 || family == VV_TREE)
        return vivace_population(universe, population);
    bool all_odd = family == VV_HISTORY || family == VV_SUPER;
    vv_engine *engine = universe->driver.engine;
    if (engine && engine->type->count_states) {
        vv_int_set_wide(population,
                        engine->type->count_states(engine, all_odd ? VV_ODD_STATES : VV_STATE_1));
        return VIVACE_OK;
    }
    vv_states live = {.has[1] = true};
    for (unsigned state = 3; all_odd && state < 256; state += 2)
        live.has[state] = true;
    if (engine && universe->context.member)
        return vv_cluster_count_states(engine, &live, population);
    VV_TRY(vv_universe_lend(universe));
    vivace_status status = vv_cells_count_states(&pattern->cells, &live, population);
    vv_universe_end_loan(universe);
    return status;
}

vivace_status vivace_bounds(vivace_universe *universe, vivace_box *bounds) {
    return vv_driver_bounds(&universe->driver, bounds);
}
