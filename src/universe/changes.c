/* The births and deaths of a generation, from any engine. */
#include "base/memory.h"
#include "universe/universe.h"

typedef struct change_list {
    vivace_universe *universe; /* which owns the array */
    size_t count;
    vv_rect within;
    vv_wide origin_x, origin_y;
    bool origin_fits;
} change_list;

static vivace_status add_change(void *user, vv_wide x, vv_wide y, uint8_t before, uint8_t after) {
    change_list *list = user;
    vivace_universe *universe = list->universe;
    if (!vv_rect_holds(list->within, vv_rect_at(x, y, 1, 1)))
        return VIVACE_OK;
    x += list->origin_x;
    y += list->origin_y;
    if (!list->origin_fits || x != (int64_t)x || y != (int64_t)y)
        return VV_FAIL(&universe->context, VIVACE_TOO_LARGE,
                       "a cell changed whose coordinates do not fit 64 bits");
    if (list->count == universe->change_capacity) {
        size_t capacity = list->count + list->count / 2 + 64;
        vivace_change *changes =
            vv_enlarge(&universe->context, universe->changes, capacity, sizeof *changes);
        if (!changes)
            return VIVACE_NO_MEMORY;
        universe->changes = changes;
        universe->change_capacity = capacity;
    }
    universe->changes[list->count++] = (vivace_change){(int64_t)x, (int64_t)y, before, after};
    return VIVACE_OK;
}

static vivace_status copy_cells(vv_driver *driver, vv_rect rect, vv_blocks *copy) {
    if (driver->engine)
        return driver->engine->type->read(driver->engine, rect, copy);
    return vv_blocks_paste(copy, rect, &driver->pattern.cells.blocks);
}

static uint8_t state_at(const uint64_t *row, size_t planes, int x) {
    unsigned state = 0;
    for (size_t plane = 0; plane < planes; plane++)
        state |= (row[plane * VV_ZONE] >> x & 1) << plane;
    return (uint8_t)state;
}

static vivace_status compare_blocks(change_list *list, vv_rect zone, size_t planes,
                                    const uint64_t *before, const uint64_t *after) {
    for (size_t y = 0; y < VV_ZONE; y++) {
        uint64_t differing = 0;
        for (size_t plane = 0; plane < planes; plane++)
            differing |= before[plane * VV_ZONE + y] ^ after[plane * VV_ZONE + y];
        for (; differing; differing &= differing - 1) {
            int x = __builtin_ctzll(differing);
            VV_TRY(add_change(list, zone.left + x, zone.top + y, state_at(before + y, planes, x),
                              state_at(after + y, planes, x)));
        }
    }
    return VIVACE_OK;
}

static vivace_status step_and_compare(change_list *list, vv_blocks *before, vv_blocks *after) {
    vv_driver *driver = &list->universe->driver;
    VV_TRY(copy_cells(driver, list->within, before));
    VV_TRY(vivace_advance(list->universe, 1));
    VV_TRY(copy_cells(driver, list->within, after));
    /* A zone that died out needs a block too, for the walk to come by. */
    for (uint32_t id = 1; id < before->directory.end; id++)
        if (!vv_blocks_touch(after, before->directory.keys[id]))
            return VIVACE_NO_MEMORY;
    VV_TRY(vv_directory_reserve(&before->directory, 0)); /* for its empty block 0 */
    for (uint32_t id = 1; id < after->directory.end; id++) {
        uint32_t twin = vv_directory_find(&before->directory, after->directory.keys[id]);
        VV_TRY(compare_blocks(list, vv_block_rect(after, id), after->planes, vv_block(before, twin),
                              vv_block(after, id)));
    }
    return VIVACE_OK;
}

static vivace_status advance_and_list(change_list *list, uint64_t generations) {
    vivace_universe *universe = list->universe;
    vv_driver *driver = &universe->driver;
    if (generations == 0 || vv_rect_is_empty(list->within))
        return vivace_advance(universe, generations);
    /* Only a chosen engine is sure to be the one that takes the last generation. */
    if (driver->forced && driver->forced->changes) {
        VV_TRY(vivace_advance(universe, generations));
        return driver->engine->type->changes(driver->engine, add_change, list);
    }
    VV_TRY(vivace_advance(universe, generations - 1));
    vv_blocks before = vv_blocks_empty(&universe->context, driver->pattern.rule.states);
    vv_blocks after = before;
    vivace_status status = step_and_compare(list, &before, &after);
    vv_blocks_release(&before);
    vv_blocks_release(&after);
    return status;
}

vivace_status vivace_advance_with_changes(vivace_universe *universe, uint64_t generations,
                                          const vivace_rect *within, const vivace_change **changes,
                                          size_t *count) {
    const vv_pattern *pattern = &universe->driver.pattern;
    change_list list = {.universe = universe, .within = vv_grid_rect(pattern->rule.grid)};
    if (within)
        list.within = vv_rect_meet(list.within, vv_universe_local_rect(universe, *within));
    list.origin_fits = vv_int_get_wide(&pattern->cells.origin_x, &list.origin_x) &&
                       vv_int_get_wide(&pattern->cells.origin_y, &list.origin_y);
    vivace_status status = advance_and_list(&list, generations);
    *changes = universe->changes;
    *count = status == VIVACE_OK ? list.count : 0;
    return status;
}
