/* The births and deaths of a generation, from any engine. */
#include <string.h>

#include "base/machine.h"
#include "base/memory.h"
#include "universe/universe.h"

typedef struct change_list {
    vivace_universe *universe; /* which owns the array */
    size_t count;
    const vivace_rect *wanted; /* in the world; NULL means everywhere */
    /* In the cells' own coordinates: */
    vv_rect within;
    vv_rect listable; /* the cells whose world coordinates fit 64 bits */
} change_list;

/* The cells' origin may move whenever they change engines. Returns whether it has. */
static bool locate(change_list *list) {
    const vivace_universe *universe = list->universe;
    list->within = vv_grid_rect(universe->driver.pattern.rule.grid);
    if (list->wanted)
        list->within = vv_rect_meet(list->within, vv_universe_local_rect(universe, *list->wanted));
    vv_rect corner = vv_universe_local_rect(universe, (vivace_rect){INT64_MIN, INT64_MIN, 0, 0});
    bool moved = corner.left != list->listable.left || corner.top != list->listable.top;
    list->listable = vv_rect_at(corner.left, corner.top, (vv_wide)1 << 64, (vv_wide)1 << 64);
    return moved;
}

/* Fails if `auto` had to hand the step on in a way that loses track of its changes. */
static vivace_status take_last_step(change_list *list) {
    vivace_universe *universe = list->universe;
    bool had_list = universe->driver.engine->type->changes;
    VV_TRY(vivace_advance(universe, 1));
    if (locate(list) || (had_list && !universe->driver.engine->type->changes))
        return VV_FAIL(&universe->context, VIVACE_NO_MEMORY, "out of memory for the changes");
    return VIVACE_OK;
}

/* A tree can hold cells that no rectangle reaches. */
static vivace_status check_reach(const change_list *list) {
    vv_engine *engine = list->universe->driver.engine;
    if (list->wanted || !engine->type->takes_tree)
        return VIVACE_OK;
    vivace_box box;
    vv_rect bounds;
    VV_TRY(engine->type->bounds(engine, &box));
    if (vv_rect_of_box(&box, &bounds) && vv_rect_holds(VV_WITHIN_REACH, bounds))
        return VIVACE_OK;
    return VV_FAIL(engine->context, VIVACE_TOO_LARGE,
                   "the pattern has cells whose coordinates do not fit 64 bits");
}

static vivace_status make_room(change_list *list, size_t more) {
    vivace_universe *universe = list->universe;
    if (list->count + more <= universe->change_capacity)
        return VIVACE_OK;
    size_t capacity = list->count + list->count / 2 + more;
    vivace_change *changes =
        vv_enlarge(&universe->context, universe->changes, capacity, sizeof *changes);
    if (!changes)
        return VIVACE_NO_MEMORY;
    universe->changes = changes;
    universe->change_capacity = capacity;
    return VIVACE_OK;
}

static vivace_status add_changes(void *user, const vv_patch_changes *patch) {
    change_list *list = user;
    vv_rect whole = vv_rect_at(patch->x, patch->y, VV_ZONE, VV_ZONE);
    bool takes_all = vv_rect_holds(list->within, whole) && vv_rect_holds(list->listable, whole);
    VV_TRY(make_room(list, patch->count));
    /* The world coordinates of the patch, modulo 2^64. */
    uint64_t x = (uint64_t)(patch->x - list->listable.left + INT64_MIN);
    uint64_t y = (uint64_t)(patch->y - list->listable.top + INT64_MIN);
    vivace_change *changes = list->universe->changes;
    size_t count = list->count;
    for (size_t i = 0; i < patch->count; i++) {
        struct vv_cell_change cell = patch->cells[i];
        if (!takes_all) {
            vv_rect own = vv_rect_at(patch->x + cell.column, patch->y + cell.row, 1, 1);
            if (!vv_rect_holds(list->within, own))
                continue;
            if (!vv_rect_holds(list->listable, own))
                return VV_FAIL(&list->universe->context, VIVACE_TOO_LARGE,
                               "a cell changed whose coordinates do not fit 64 bits");
        }
        changes[count++] = (vivace_change){(int64_t)(x + cell.column), (int64_t)(y + cell.row),
                                           cell.before, cell.after};
    }
    list->count = count;
    return VIVACE_OK;
}

static uint8_t state_at(const uint64_t *row, size_t planes, int x) {
    unsigned state = 0;
    for (size_t plane = 0; plane < planes; plane++)
        state |= (row[plane * VV_ZONE] >> x & 1) << plane;
    return (uint8_t)state;
}

static vivace_status compare_blocks(change_list *list, vv_rect zone, size_t planes,
                                    const uint64_t *before, const uint64_t *after) {
    if (memcmp(before, after, planes * VV_ZONE * sizeof *before) == 0)
        return VIVACE_OK;
    vv_patch_changes patch;
    size_t count = 0;
    for (size_t y = 0; y < VV_ZONE; y++) {
        uint64_t differing = 0;
        for (size_t plane = 0; plane < planes; plane++)
            differing |= before[plane * VV_ZONE + y] ^ after[plane * VV_ZONE + y];
        for (; differing; differing &= differing - 1) {
            int x = __builtin_ctzll(differing);
            patch.cells[count++] =
                (struct vv_cell_change){(uint8_t)x, (uint8_t)y, state_at(before + y, planes, x),
                                        state_at(after + y, planes, x)};
        }
    }
    patch.x = zone.left;
    patch.y = zone.top;
    patch.count = count;
    return add_changes(list, &patch);
}

static vivace_status step_and_compare(change_list *list, vv_blocks *before, vv_blocks *after) {
    vv_driver *driver = &list->universe->driver;
    VV_TRY(vv_driver_read(driver, list->within, before));
    VV_TRY(take_last_step(list));
    VV_TRY(check_reach(list));
    VV_TRY(vv_driver_read(driver, list->within, after));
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
    if (generations == 0)
        return VIVACE_OK;
    VV_TRY(vivace_advance(universe, generations - 1));
    VV_TRY(vv_driver_prepare(driver, 1));
    locate(list);
    if (vv_rect_is_empty(list->within))
        return vivace_advance(universe, 1);
    if (driver->engine->type->changes) {
        vv_auto_watched(&driver->chooser, 0, universe->change_count);
        VV_TRY(take_last_step(list));
        return driver->engine->type->changes(driver->engine, add_changes, list);
    }
    vv_blocks before = vv_blocks_empty(&universe->context, driver->pattern.rule.states);
    vv_blocks after = before;
    double start = vv_now() - driver->chooser.seconds;
    vivace_status status = step_and_compare(list, &before, &after);
    vv_auto_watched(&driver->chooser, vv_now() - driver->chooser.seconds - start, list->count);
    vv_blocks_release(&before);
    vv_blocks_release(&after);
    return status;
}

vivace_status vivace_advance_with_changes(vivace_universe *universe, uint64_t generations,
                                          const vivace_rect *within, const vivace_change **changes,
                                          size_t *count) {
    change_list list = {.universe = universe, .wanted = within};
    vivace_status status = advance_and_list(&list, generations);
    *changes = universe->changes;
    *count = universe->change_count = status == VIVACE_OK ? list.count : 0;
    return status;
}
