/* Bounded grids. The passes know only the open plane; a grid is made by editing the change list
 * between them, so its edge may cut through a tile or a unit anywhere.
 *
 * No cell outside the grid changes of its own accord. On a torus, the ring of cells just outside
 * holds images of the cells on the opposite edge, which change whenever those do. */
#include "engine/counting/counting.h"

static bool is_on_border(const vv_counting *engine, vv_unit_change change) {
    return vv_tile_at(engine, vv_change_tile(change))->on_border;
}

void vv_counting_confine(vv_counting *engine) {
    vv_rect grid = vv_grid_rect(engine->base.rule.grid);
    size_t kept = 0;
    for (size_t i = 0; i < engine->change_count; i++) {
        vv_unit_change change = engine->changes[i];
        if (is_on_border(engine, change)) {
            vv_located_change at = vv_locate_change(engine, change);
            uint64_t flips = at.current ^ at.next;
            vv_patch_clip(at.x, at.y, &flips, 1, grid);
            if (!flips)
                continue;
            change = vv_change_of(
                vv_change_tile(change), vv_change_place(change),
                vv_transition_of(engine->packing, at.current, at.current ^ (unsigned)flips));
        }
        engine->changes[kept++] = change;
    }
    engine->change_count = kept;
}

/* Lists the birth or death of one cell. Effects add up, so its unit may be listed already. */
static vivace_status list_cell(vv_counting *engine, vv_wide x, vv_wide y, bool born) {
    vv_packing packing = engine->packing;
    vv_key key = {(int64_t)vv_floor_divide(x, (int64_t)packing.columns * packing.cells),
                  (int64_t)vv_floor_divide(y, packing.rows)};
    VV_TRY(vv_counting_reserve(engine, 1));
    uint32_t id = vv_counting_touch(engine, key);
    if (!id)
        return VIVACE_NO_MEMORY;
    vv_rect tile = vv_tile_rect(engine, id);
    unsigned column = (unsigned)(x - tile.left);
    size_t place = (size_t)(y - tile.top) * packing.columns + column / packing.cells;
    unsigned cell = 1U << column % packing.cells;
    engine->changes[engine->change_count++] =
        vv_change_of(id, place, vv_transition_of(packing, born ? 0 : cell, born ? cell : 0));
    return VIVACE_OK;
}

/* A cell has up to eight images: on a torus of side 1 it is on every edge. */
static vivace_status list_images(vv_counting *engine, vv_rect grid, vv_wide x, vv_wide y,
                                 bool born) {
    vv_grid size = engine->base.rule.grid;
    for (int down = -(y == grid.bottom - 1); down <= (y == grid.top); down++)
        for (int across = -(x == grid.right - 1); across <= (x == grid.left); across++)
            if (across || down)
                VV_TRY(list_cell(engine, x + (vv_wide)across * size.width,
                                 y + (vv_wide)down * size.height, born));
    return VIVACE_OK;
}

vivace_status vv_counting_mirror(vv_counting *engine) {
    vv_rect grid = vv_grid_rect(engine->base.rule.grid);
    for (size_t i = 0, count = engine->change_count; i < count; i++) {
        if (!is_on_border(engine, engine->changes[i]))
            continue;
        vv_located_change at = vv_locate_change(engine, engine->changes[i]);
        for (unsigned flips = at.current ^ at.next; flips; flips &= flips - 1) {
            int cell = __builtin_ctz(flips);
            VV_TRY(list_images(engine, grid, at.x + cell, at.y, at.next >> cell & 1));
        }
    }
    return VIVACE_OK;
}
