/* Copying, clearing, turning and pasting whole patterns. */
#include <string.h>

#include "base/memory.h"
#include "pattern/tree_edit.h"
#include "pattern/turn.h"
#include "rule/tree.h"
#include "universe/universe.h"

/* Carries over the reason of a failure that another universe had. */
static vivace_status relay(vv_context *context, const vivace_universe *from, vivace_status status) {
    if (status != VIVACE_OK && from->context.message[0])
        vv_explain(context, "%s", from->context.message);
    return status;
}

static bool has_tree(const vivace_universe *universe) {
    const vv_driver *driver = &universe->driver;
    return driver->engine ? driver->engine->type->takes_tree : !!driver->pattern.cells.tree.store;
}

/* A tree may have far more cells in a large rectangle than blocks could hold. */
static bool stays_tree(const vivace_universe *universe, vv_rect rect) {
    const double most_zones = 1 << 14;
    return has_tree(universe) && !vv_rect_is_empty(rect) &&
           vv_rect_area(vv_rect_grow(rect, VV_ZONE / 2)) > most_zones * VV_ZONE * VV_ZONE;
}

static vivace_status copy_cells(vivace_universe *universe, vv_rect rect, vv_cells *to) {
    vv_context *context = to->blocks.directory.context;
    vv_driver *driver = &universe->driver;
    vv_cells *cells = &driver->pattern.cells;
    vv_int_copy(&to->origin_x, &cells->origin_x);
    vv_int_copy(&to->origin_y, &cells->origin_y);
    if (!stays_tree(universe, rect))
        return vv_driver_read(driver, rect, &to->blocks);
    bool lent = driver->engine != NULL;
    VV_TRY(lent ? vv_engine_export(driver->engine, cells) : VIVACE_OK);
    vivace_status status = vv_tree_copy(&to->tree, context, &cells->tree);
    if (lent)
        vv_cells_release(cells);
    if (status != VIVACE_OK || vv_rect_holds(rect, VV_EVERYWHERE))
        return status;
    return vv_tree_crop(&to->tree, to->blocks.planes, rect);
}

/* The part of a rectangle that matters, or everywhere if it has all the cells. */
static vivace_status choose_cells(vivace_universe *universe, const vivace_rect *within,
                                  vv_rect *rect) {
    *rect = VV_EVERYWHERE;
    if (!within)
        return VIVACE_OK;
    vivace_box box;
    vv_rect bounds;
    VV_TRY(vivace_bounds(universe, &box));
    vv_rect world = vv_rect_at(within->x, within->y, within->width, within->height);
    if (!vv_rect_of_box(&box, &bounds) || !vv_rect_holds(world, bounds))
        *rect = vv_rect_meet(*rect, vv_universe_local_rect(universe, *within));
    return VIVACE_OK;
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
    vv_rect rect;
    universe->context.message[0] = 0;
    VV_TRY(relay(context, universe, choose_cells(universe, within, &rect)));
    return relay(context, universe, copy_cells(universe, rect, &pattern->cells));
}

vivace_status vivace_copy(vivace_universe *universe, vivace_universe *from,
                          const vivace_rect *within) {
    vv_pattern pattern;
    vv_pattern_init(&pattern, &universe->context);
    vivace_status status = vv_universe_copy(from, within, &pattern);
    if (status == VIVACE_OK)
        vv_universe_adopt(universe, &pattern);
    vv_pattern_release(&pattern);
    return status;
}

static void clear_all(vivace_universe *universe) {
    vv_pattern *pattern = &universe->driver.pattern;
    vv_driver_drop(&universe->driver);
    vv_cells_release(&pattern->cells);
    vv_cells_init(&pattern->cells, &universe->context, pattern->rule.states);
}

/* Replaces the cells by a tree of those in `kept`, with the piece pasted on them. */
static vivace_status graft(vivace_universe *universe, vv_rect kept, vv_cells *piece,
                           vv_placement placement) {
    vv_cells result;
    vv_cells_init(&result, &universe->context, vivace_states(universe));
    VV_TRY(vv_cells_to_tree(piece));
    vivace_status status = copy_cells(universe, kept, &result);
    if (status == VIVACE_OK)
        status = vv_cells_to_tree(&result);
    if (status == VIVACE_OK)
        status = vv_tree_paste(&result.tree, result.blocks.planes, &piece->tree, placement);
    if (status == VIVACE_OK) {
        clear_all(universe);
        universe->driver.pattern.cells.tree = vv_tree_share(&result.tree);
    }
    vv_cells_release(&result);
    return status;
}

vivace_status vivace_clear(vivace_universe *universe, const vivace_rect *rect) {
    if (!rect) {
        clear_all(universe);
        return VIVACE_OK;
    }
    vv_rect local = vv_universe_local_rect(universe, *rect);
    if (!stays_tree(universe, local))
        return vv_universe_edit(universe, *rect, NULL, NULL);
    vv_cells part;
    vv_cells_init(&part, &universe->context, vivace_states(universe));
    vivace_status status = copy_cells(universe, local, &part);
    if (status == VIVACE_OK)
        status = graft(universe, VV_EVERYWHERE, &part, (vv_placement){.mode = VIVACE_PASTE_ERASE});
    vv_cells_release(&part);
    return status;
}

/* ---- Turning ---- */

/* A universe's cells, on their way to another place. */
typedef struct piece {
    vv_cells cells;
    vv_rect bounds; /* in the world */
    vv_wide x, y;   /* of the blocks' (0, 0), in the world */
    vivace_turn turn;
    vv_rect target; /* the bounds, turned and moved */
} piece;

/* Release the cells even after a failure. */
static vivace_status lift(vv_context *context, vivace_universe *from, vivace_turn turn, int64_t dx,
                          int64_t dy, piece *lifted) {
    const vv_rect limit = {INT64_MIN, INT64_MIN, INT64_MAX, INT64_MAX};
    vv_cells_init(&lifted->cells, context, vivace_states(from));
    vivace_box box;
    VV_TRY(relay(context, from, vivace_bounds(from, &box)));
    bool fits = vv_rect_of_box(&box, &lifted->bounds);
    lifted->turn = turn;
    lifted->target = vv_rect_move(vv_turn_rect(lifted->bounds, turn), dx, dy);
    if (!fits || !vv_rect_holds(limit, lifted->bounds) || !vv_rect_holds(limit, lifted->target))
        return VV_FAIL(context, VIVACE_TOO_LARGE,
                       "only a pattern within 64-bit coordinates can be turned, moved or pasted");
    if (box.width.size == 0)
        return VIVACE_OK;
    from->context.message[0] = 0;
    return relay(context, from, copy_cells(from, VV_EVERYWHERE, &lifted->cells));
}

static vivace_status unpack(piece *lifted) {
    VV_TRY(vv_cells_to_blocks(&lifted->cells));
    vv_int_get_wide(&lifted->cells.origin_x, &lifted->x);
    vv_int_get_wide(&lifted->cells.origin_y, &lifted->y);
    return VIVACE_OK;
}

/* Adds the turned cells to blocks with as many planes, with their bounds at `place`. */
static vivace_status put_down(const piece *lifted, vv_rect place, vv_blocks *to) {
    const vv_blocks *blocks = &lifted->cells.blocks;
    vv_rect turned = vv_turn_rect(lifted->bounds, lifted->turn);
    for (uint32_t id = 1; id < blocks->directory.end; id++) {
        vv_rect zone = vv_rect_move(vv_block_rect(blocks, id), lifted->x, lifted->y);
        zone = vv_rect_move(vv_turn_rect(zone, lifted->turn), place.left - turned.left,
                            place.top - turned.top);
        for (size_t plane = 0; plane < blocks->planes; plane++) {
            uint64_t rows[VV_ZONE];
            memcpy(rows, vv_block(blocks, id) + plane * VV_ZONE, sizeof rows);
            vv_turn_rows(rows, lifted->turn);
            VV_TRY(vv_blocks_add_plane(to, (unsigned)plane, zone.left, zone.top, rows, VV_ZONE));
        }
    }
    return VIVACE_OK;
}

static vivace_status check_on_grid(vivace_universe *universe, vv_rect rect) {
    if (vv_rect_holds(vv_grid_rect(universe->driver.pattern.rule.grid), rect))
        return VIVACE_OK;
    return VV_FAIL(&universe->context, VIVACE_BAD_ARGUMENT,
                   "a live cell would be outside the grid of %s", vivace_rule(universe));
}

static vivace_status replace_by_blocks(vivace_universe *universe, piece *lifted) {
    VV_TRY(check_on_grid(universe, lifted->target));
    VV_TRY(unpack(lifted));
    vv_blocks turned = vv_blocks_empty(&universe->context, vivace_states(universe));
    vivace_status status = put_down(lifted, lifted->target, &turned);
    if (status != VIVACE_OK) {
        vv_blocks_release(&turned);
        return status;
    }
    clear_all(universe);
    universe->driver.pattern.cells.blocks = turned;
    return VIVACE_OK;
}

vivace_status vivace_transform(vivace_universe *universe, vivace_turn turn, int64_t dx,
                               int64_t dy) {
    vv_context *context = &universe->context;
    if ((unsigned)turn > VIVACE_SWAP_XY_FLIPPED)
        return VV_FAIL(context, VIVACE_BAD_ARGUMENT, "unknown turn %d", turn);
    piece lifted;
    vivace_status status = lift(context, universe, turn, dx, dy, &lifted);
    if (status == VIVACE_OK)
        status = stays_tree(universe, lifted.target)
                     ? graft(universe, VV_NOWHERE, &lifted.cells,
                             (vv_placement){turn, dx, dy, VIVACE_PASTE_OVER})
                     : replace_by_blocks(universe, &lifted);
    vv_cells_release(&lifted.cells);
    return status;
}

/* ---- Pasting ---- */

typedef struct pasting {
    vivace_universe *universe;
    vivace_paste_mode mode;
    piece lifted;
    vv_blocks placed;
} pasting;

static vivace_status combine(void *user, vv_rect local, vv_blocks *blocks) {
    pasting *job = user;
    vv_blocks *placed = &job->placed;
    VV_TRY(put_down(&job->lifted, local, placed));
    VV_TRY(vv_driver_read(&job->universe->driver, local, blocks));
    for (uint32_t id = 1; id < placed->directory.end; id++) {
        uint32_t twin = vv_directory_add(&blocks->directory, placed->directory.keys[id]);
        if (!twin)
            return VIVACE_NO_MEMORY;
        vv_paste_rows(vv_block(blocks, twin), vv_block(placed, id), blocks->planes, job->mode);
    }
    return VIVACE_OK;
}

static vivace_status paste(pasting *job, vivace_universe *from, int64_t dx, int64_t dy) {
    vivace_universe *universe = job->universe;
    VV_TRY(lift(&universe->context, from, VIVACE_NO_TURN, dx, dy, &job->lifted));
    vv_rect to = job->lifted.target;
    if (vv_rect_is_empty(to))
        return VIVACE_OK;
    VV_TRY(job->mode == VIVACE_PASTE_ERASE ? VIVACE_OK : check_on_grid(universe, to));
    VV_TRY(vv_cells_restate(&job->lifted.cells, vivace_states(universe)));
    if (universe->driver.pattern.rule.grid.topology == VV_OPEN &&
        (stays_tree(universe, to) || stays_tree(from, to)))
        return graft(universe, VV_EVERYWHERE, &job->lifted.cells,
                     (vv_placement){VIVACE_NO_TURN, dx, dy, job->mode});
    VV_TRY(unpack(&job->lifted));
    vivace_rect rect = {(int64_t)to.left, (int64_t)to.top, (uint64_t)(to.right - to.left),
                        (uint64_t)(to.bottom - to.top)};
    return vv_universe_edit(universe, rect, combine, job);
}

vivace_status vivace_paste(vivace_universe *universe, vivace_universe *from, int64_t dx, int64_t dy,
                           vivace_paste_mode mode) {
    if ((unsigned)mode > VIVACE_PASTE_ERASE)
        return VV_FAIL(&universe->context, VIVACE_BAD_ARGUMENT, "unknown paste mode %d", mode);
    pasting job = {universe, mode,
                   .placed = vv_blocks_empty(&universe->context, vivace_states(universe))};
    vivace_status status = paste(&job, from, dx, dy);
    vv_cells_release(&job.lifted.cells);
    vv_blocks_release(&job.placed);
    return status;
}
