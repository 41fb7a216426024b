/* The ghosts around a grid whose edges are joined.
 *
 * A torus, shifted or not, repeats across the plane, so whole cores are copied and the ghosts are
 * VV_HALO deep. Other joins turn or mirror the cells, and have corners at which the neighbours do
 * not line up. Their ghosts cannot evolve as their originals do, so they are one deep, copied cell
 * by cell, and steps there are one generation. */
#include <string.h>

#include "engine/tiles/tiles.h"

static int64_t modulo(int64_t value, int64_t side) {
    return value >= 0 && value < side ? value : (value % side + side) % side;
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
VV_INLINE vv_key original_of(const vv_grid *grid, vv_key ghost) {
    bool x_out = ghost.x < 0 || ghost.x >= grid->width;
    bool y_out = ghost.y < 0 || ghost.y >= grid->height;
    vv_key nearest = {VV_MAX(0, VV_MIN(ghost.x, grid->width - 1)),
                      VV_MAX(0, VV_MIN(ghost.y, grid->height - 1))};
    if (grid->topology != VV_KLEIN && x_out && y_out)
        return nearest;
    if (grid->topology == VV_SPHERE)
        return (vv_key){nearest.y, nearest.x};
    if (y_out && (grid->topology == VV_CROSS || grid->mirrors_x))
        ghost.x = grid->width - 1 - grid->shift_x - ghost.x;
    if (x_out && (grid->topology == VV_CROSS || !grid->mirrors_x))
        ghost.y = grid->height - 1 - grid->shift_y - ghost.y;
    return (vv_key){modulo(ghost.x, grid->width), modulo(ghost.y, grid->height)};
}

/* Ghosts on their way from one tile to another, all in one row or column of it. */
typedef struct delivery {
    const vv_core *source;
    vv_key source_corner;
    vv_key key, corner; /* of the tile that gets them */
    vv_key least, most; /* their places in it */
    bool loaded;
    vv_core cells;
} delivery;

static vv_key corner_of(const vv_tiles *tiles, vv_rect rect) {
    return (vv_key){(int64_t)(rect.left - tiles->grid.left), (int64_t)(rect.top - tiles->grid.top)};
}

static bool is_in_core(vv_key place) {
    return place.x >= 0 && place.x < VV_CORE && place.y >= 0 && place.y < VV_CORE;
}

static vivace_status deliver(vv_tiles *tiles, delivery *d) {
    if (!d->loaded)
        return VIVACE_OK;
    d->loaded = false;
    vv_rect part = {d->least.x, d->least.y, d->most.x + 1, d->most.y + 1};
    part = vv_rect_move(part, tiles->grid.left + d->corner.x, tiles->grid.top + d->corner.y);
    return vv_tiles_put_ghosts(tiles, d->key, part, &d->cells);
}

/* Sends what has been gathered, and starts anew for the tile that has this ghost. */
static vivace_status redirect(vv_tiles *tiles, vv_key ghost, delivery *d) {
    VV_TRY(deliver(tiles, d));
    vv_rect keys = vv_tiles_keys_over(
        tiles, vv_rect_at(tiles->grid.left + ghost.x, tiles->grid.top + ghost.y, 1, 1));
    d->key = (vv_key){(int64_t)keys.left, (int64_t)keys.top};
    d->corner = corner_of(tiles, vv_tile_core(d->key, tiles->tiling.phase));
    d->least = d->most = (vv_key){ghost.x - d->corner.x, ghost.y - d->corner.y};
    d->loaded = true;
    memset(&d->cells, 0, tiles->tiling.program.planes * sizeof d->cells.rows[0]);
    return VIVACE_OK;
}

/* Adds a ghost to the delivery if its original is in the source. */
VV_INLINE vivace_status copy_cell(vv_tiles *tiles, vv_key ghost, delivery *d) {
    vv_key original = original_of(&tiles->engine.rule.grid, ghost);
    vv_key from = {original.x - d->source_corner.x, original.y - d->source_corner.y};
    if (!is_in_core(from))
        return VIVACE_OK;
    vv_key to = {ghost.x - d->corner.x, ghost.y - d->corner.y};
    if (!d->loaded || !is_in_core(to) || to.x < d->least.x - 1 || to.x > d->most.x + 1 ||
        to.y < d->least.y - 1 || to.y > d->most.y + 1) {
        VV_TRY(redirect(tiles, ghost, d));
        to = d->least;
    }
    d->least = (vv_key){VV_MIN(d->least.x, to.x), VV_MIN(d->least.y, to.y)};
    d->most = (vv_key){VV_MAX(d->most.x, to.x), VV_MAX(d->most.y, to.y)};
    for (unsigned plane = 0; plane < tiles->tiling.program.planes; plane++)
        d->cells.rows[plane][to.y] |= (d->source->rows[plane][from.y] >> from.x & 1) << to.x;
    return VIVACE_OK;
}

/* Every join is its own inverse: the ghost of a cell on the edge is just outside the original of
 * the ghost beside that cell. `outwards` points from one side of the grid to its ghosts. */
static vivace_status mirror_side(vv_tiles *tiles, vv_rect core, vv_key outwards, delivery *d) {
    const vv_grid *grid = &tiles->engine.rule.grid;
    vv_rect outside = vv_rect_meet(
        vv_rect_move(vv_rect_meet(core, tiles->grid), outwards.x, outwards.y),
        vv_rect_move(tiles->grid, outwards.x * grid->width, outwards.y * grid->height));
    if (vv_rect_is_empty(outside))
        return VIVACE_OK;
    vv_key beyond = grid->topology == VV_SPHERE ? (vv_key){outwards.y, outwards.x}
                                                : (vv_key){-outwards.x, -outwards.y};
    vv_key place = corner_of(tiles, outside);
    for (int left = (int)vv_rect_area(outside); left > 0; left--) {
        vv_key partner = original_of(grid, place);
        VV_TRY(copy_cell(tiles, (vv_key){partner.x + beyond.x, partner.y + beyond.y}, d));
        place = (vv_key){place.x + (outwards.x == 0), place.y + (outwards.y == 0)};
    }
    return deliver(tiles, d);
}

static vivace_status mirror_twisted(vv_tiles *tiles, const vv_core *cells, vv_rect core) {
    static const vv_key SIDES[] = {{-1, 0}, {1, 0}, {0, -1}, {0, 1}};
    vv_grid grid = tiles->engine.rule.grid;
    delivery d;
    d.source = cells;
    d.corner = d.source_corner = corner_of(tiles, core);
    d.loaded = false;
    for (size_t i = 0; i < VV_COUNT(SIDES); i++) {
        VV_TRY(mirror_side(tiles, core, SIDES[i], &d));
        VV_TRY(copy_cell(tiles, (vv_key){i % 2 ? grid.width : -1, i / 2 ? grid.height : -1}, &d));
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
