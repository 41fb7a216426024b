/* The ghosts around a grid whose edges are joined.
 *
 * A torus, shifted or not, repeats across the plane, so whole cores are copied and the ghosts are
 * VV_HALO deep. Other joins turn or mirror the cells, and have corners at which the neighbours do
 * not line up. Their ghosts cannot evolve as their originals do, so they are one deep, copied cell
 * by cell, and steps there are one generation. */
#include <string.h>

#include "engine/tiles/tiles.h"

static int64_t modulo(int64_t value, int64_t side) {
    return (value % side + side) % side;
}

/* ---- Tori ---- */

/* Copies a core that has been moved to `image` into the tiles under `part` of it. */
static vivace_status put_image(vv_tiles *tiles, const vv_core *source, vv_rect image,
                               vv_rect part) {
    vv_rect keys = vv_tiles_keys_over(tiles, part);
    for (vv_key key = {0, (int64_t)keys.top}; key.y < keys.bottom; key.y++)
        for (key.x = (int64_t)keys.left; key.x < keys.right; key.x++) {
            vv_rect target = vv_tile_core(key, tiles->tiling.phase);
            int dx = (int)(image.left - target.left);
            int dy = (int)(image.top - target.top);
            vv_core cells;
            for (unsigned plane = 0; plane < tiles->tiling.program.planes; plane++)
                for (int y = 0; y < VV_CORE; y++)
                    cells.rows[plane][y] =
                        y >= dy && y < VV_CORE + dy
                            ? source->rows[plane][y - dy] << VV_CORE >> (VV_CORE - dx)
                            : 0;
            VV_TRY(vv_tiles_put_ghosts(tiles, key, part, &cells));
        }
    return VIVACE_OK;
}

/* How many repeats of a side may be within the halo: several if it is short, none if infinite. */
static int64_t repeats(int64_t side) {
    return side ? (VV_HALO + side - 1) / side : 0;
}

static vivace_status mirror_torus(vv_tiles *tiles, const vv_core *cells, vv_rect core) {
    vv_grid grid = tiles->engine.rule.grid;
    vv_rect real = vv_rect_meet(core, tiles->grid);
    vv_rect haunted = vv_rect_grow(tiles->grid, VV_HALO);
    int64_t across = repeats(grid.width) + (grid.shift_x != 0);
    int64_t down = repeats(grid.height) + (grid.shift_y != 0);
    for (int64_t row = -down; row <= down; row++)
        for (int64_t column = -across; column <= across; column++) {
            int64_t dx = column * grid.width - (grid.shift_x ? row * grid.shift_x % grid.width : 0);
            int64_t dy =
                row * grid.height - (grid.shift_y ? column * grid.shift_y % grid.height : 0);
            vv_rect part = vv_rect_meet(vv_rect_move(real, dx, dy), haunted);
            if ((dx || dy) && !vv_rect_is_empty(part))
                VV_TRY(put_image(tiles, cells, vv_rect_move(core, dx, dy), part));
        }
    return VIVACE_OK;
}

/* ---- Klein bottles, cross-surfaces and spheres. Places count from the grid's corner. ---- */

/* The cell that a place just outside the grid stands for. */
static vv_key original_of(vv_grid grid, vv_key ghost) {
    bool x_out = ghost.x < 0 || ghost.x >= grid.width;
    bool y_out = ghost.y < 0 || ghost.y >= grid.height;
    vv_key nearest = {VV_MAX(0, VV_MIN(ghost.x, grid.width - 1)),
                      VV_MAX(0, VV_MIN(ghost.y, grid.height - 1))};
    if (grid.topology != VV_KLEIN && x_out && y_out)
        return nearest;
    if (grid.topology == VV_SPHERE)
        return (vv_key){nearest.y, nearest.x};
    if (y_out && (grid.topology == VV_CROSS || grid.mirrors_x))
        ghost.x = grid.width - 1 - grid.shift_x - ghost.x;
    if (x_out && (grid.topology == VV_CROSS || !grid.mirrors_x))
        ghost.y = grid.height - 1 - grid.shift_y - ghost.y;
    return (vv_key){modulo(ghost.x, grid.width), modulo(ghost.y, grid.height)};
}

/* Ghosts on their way to one tile, all in one row or column of it. */
typedef struct delivery {
    vv_key key;
    vv_rect core, part;
    vv_core cells;
} delivery;

static vivace_status deliver(vv_tiles *tiles, delivery *d) {
    vv_rect part = d->part;
    d->part = VV_NOWHERE;
    return vv_rect_is_empty(part) ? VIVACE_OK : vv_tiles_put_ghosts(tiles, d->key, part, &d->cells);
}

/* Adds a ghost to the delivery if its original is in this core. */
static vivace_status copy_cell(vv_tiles *tiles, const vv_core *cells, vv_rect core, vv_key ghost,
                               delivery *d) {
    vv_key original = original_of(tiles->engine.rule.grid, ghost);
    vv_wide x = tiles->grid.left + original.x - core.left;
    vv_wide y = tiles->grid.top + original.y - core.top;
    if (x < 0 || x >= VV_CORE || y < 0 || y >= VV_CORE)
        return VIVACE_OK;
    vv_rect place = vv_rect_at(tiles->grid.left + ghost.x, tiles->grid.top + ghost.y, 1, 1);
    unsigned planes = tiles->tiling.program.planes;
    if (!vv_rect_holds(vv_rect_meet(d->core, vv_rect_grow(d->part, 1)), place)) {
        VV_TRY(deliver(tiles, d));
        vv_rect keys = vv_tiles_keys_over(tiles, place);
        d->key = (vv_key){(int64_t)keys.left, (int64_t)keys.top};
        d->core = vv_tile_core(d->key, tiles->tiling.phase);
        memset(&d->cells, 0, planes * sizeof d->cells.rows[0]);
    }
    d->part = vv_rect_join(d->part, place);
    for (unsigned plane = 0; plane < planes; plane++)
        d->cells.rows[plane][place.top - d->core.top] |= (cells->rows[plane][y] >> x & 1)
                                                         << (place.left - d->core.left);
    return VIVACE_OK;
}

/* Every join is its own inverse: the ghost of a cell on the edge is just outside the original of
 * the ghost beside that cell. `outwards` points from one side of the grid to its ghosts. */
static vivace_status mirror_side(vv_tiles *tiles, const vv_core *cells, vv_rect core,
                                 vv_key outwards, delivery *d) {
    vv_grid grid = tiles->engine.rule.grid;
    vv_rect outside =
        vv_rect_meet(vv_rect_move(vv_rect_meet(core, tiles->grid), outwards.x, outwards.y),
                     vv_rect_move(tiles->grid, outwards.x * grid.width, outwards.y * grid.height));
    outside = vv_rect_move(outside, -tiles->grid.left, -tiles->grid.top);
    vv_key beyond = grid.topology == VV_SPHERE ? (vv_key){outwards.y, outwards.x}
                                               : (vv_key){-outwards.x, -outwards.y};
    for (vv_wide y = outside.top; y < outside.bottom; y++)
        for (vv_wide x = outside.left; x < outside.right; x++) {
            vv_key partner = original_of(grid, (vv_key){(int64_t)x, (int64_t)y});
            VV_TRY(copy_cell(tiles, cells, core,
                             (vv_key){partner.x + beyond.x, partner.y + beyond.y}, d));
        }
    return deliver(tiles, d);
}

static vivace_status mirror_twisted(vv_tiles *tiles, const vv_core *cells, vv_rect core) {
    static const vv_key SIDES[] = {{-1, 0}, {1, 0}, {0, -1}, {0, 1}};
    vv_grid grid = tiles->engine.rule.grid;
    delivery d = {.core = VV_NOWHERE, .part = VV_NOWHERE};
    for (size_t i = 0; i < VV_COUNT(SIDES); i++) {
        VV_TRY(mirror_side(tiles, cells, core, SIDES[i], &d));
        vv_key corner = {i % 2 ? grid.width : -1, i / 2 ? grid.height : -1};
        VV_TRY(copy_cell(tiles, cells, core, corner, &d));
        VV_TRY(deliver(tiles, &d));
    }
    return VIVACE_OK;
}

vivace_status vv_tiles_mirror(vv_tiles *tiles, uint32_t id) {
    vv_grid grid = tiles->engine.rule.grid;
    vv_rect core = vv_tile_core(tiles->directory.keys[id], tiles->tiling.phase);
    if (!vv_has_ghosts(grid) || !vv_tiles_on_edge(tiles, id) ||
        vv_rect_is_empty(vv_rect_meet(core, tiles->grid)))
        return VIVACE_OK;
    vv_core cells;
    vv_tiles_get_core(tiles, tiles->tiling.phase, id, &cells);
    return (grid.topology == VV_TORUS ? mirror_torus : mirror_twisted)(tiles, &cells, core);
}
