/* Copying a universe, or a part of it. */
#include <string.h>

#include "base/memory.h"
#include "rule/tree.h"
#include "universe/universe.h"

static const double LARGEST_UNPACKED = 0x1p24; /* cells; a larger part of a tree is a tree */

static vivace_status copy_cells(vivace_universe *universe, vv_rect rect, vv_cells *to) {
    vv_context *context = to->blocks.directory.context;
    const vv_cells *cells = &universe->driver.pattern.cells;
    vv_int_copy(&to->origin_x, &cells->origin_x);
    vv_int_copy(&to->origin_y, &cells->origin_y);
    if (!vv_universe_has_tree(universe) || vv_rect_area(rect) <= LARGEST_UNPACKED) {
        /* The reason for a failure may be left in either context. */
        universe->context.message[0] = 0;
        vivace_status status = vv_driver_read(&universe->driver, rect, &to->blocks);
        return universe->context.message[0] ? vv_relay(context, universe, status) : status;
    }
    VV_TRY(vv_relay(context, universe, vv_universe_lend(universe)));
    vivace_status status = vv_cells_move(to, cells, (vv_motion){0});
    vv_universe_end_loan(universe);
    VV_TRY(status);
    return vv_rect_holds(rect, VV_EVERYWHERE) ? VIVACE_OK : vv_tree_crop(&to->tree, rect);
}

vivace_status vv_universe_copy(vivace_universe *universe, const vivace_rect *within,
                               vv_pattern *pattern) {
    vv_context *context = pattern->cells.blocks.directory.context;
    const vv_pattern *from = &universe->driver.pattern;
    pattern->rule = from->rule;
    if (from->rule.tree && !(pattern->rule.tree = vv_rule_tree_copy(context, from->rule.tree)))
        return VIVACE_NO_MEMORY;
    vv_int_copy(&pattern->generation, &from->generation);
    if (from->comments_size > 0) {
        if (!(pattern->comments = vv_allocate(context, from->comments_size, 1)))
            return VIVACE_NO_MEMORY;
        memcpy(pattern->comments, from->comments, from->comments_size);
        pattern->comments_size = from->comments_size;
    }
    vv_cells_init(&pattern->cells, context, from->rule.states);
    vv_rect rect = VV_EVERYWHERE;
    if (within)
        rect = vv_rect_meet(rect, vv_universe_local_rect(universe, *within));
    return copy_cells(universe, rect, &pattern->cells);
}

vivace_status vivace_copy(vivace_universe *universe, vivace_universe *from,
                          const vivace_rect *within) {
    vv_pattern pattern;
    vv_pattern_init_blank(&pattern, &universe->context);
    return vv_universe_adopt(universe, &pattern, vv_universe_copy(from, within, &pattern));
}
