/* The agenda holds the cells that the next step must compute, and cuts them into pieces.
 *
 * It is a directory of tiles, each some zones wide and high, and larger for a longer range so that
 * a piece is not all margin. For each column of zones a tile has one stretch of rows that is awake.
 * A piece is a run of such columns within a tile, so no two pieces share a zone.
 */
#pragma once

#include "engine/range/plan.h"
#include "pattern/blocks.h"

/* A rectangle in cells from the corner of some zone, which spares the steps 128-bit arithmetic. */
typedef struct vv_region {
    int64_t left, top, right, bottom;
} vv_region;

static inline vv_region vv_region_of(vv_rect near) {
    return (vv_region){(int64_t)near.left, (int64_t)near.top, (int64_t)near.right,
                       (int64_t)near.bottom};
}

typedef struct vv_piece {
    vv_key zone;   /* that has its top left cell, in the first column */
    int top, rows; /* multiples of VV_BAND; `top` is within the zone */
    int columns;
    size_t first_column; /* among those of all pieces */
} vv_piece;

typedef struct vv_agenda {
    const vv_range_plan *plan;
    vv_grid grid;
    vv_region area; /* of a bounded grid, from zone (0, 0) */
    vv_directory tiles;
    vv_key origin;                      /* the first zone of tile (0, 0) */
    unsigned width_shift, height_shift; /* of a tile, in cells */

    vv_piece *pieces;
    size_t piece_count, piece_capacity, column_count;
    double cost; /* of all pieces: a plan's costs, times words */
} vv_agenda;

void vv_agenda_init(vv_agenda *agenda, vv_context *context, const vv_range_plan *plan,
                    vv_grid grid);
void vv_agenda_release(vv_agenda *agenda);

/* Wakes every cell that has one of these within reach. */
vivace_status vv_agenda_wake_around(vv_agenda *agenda, vv_key zone, vv_region cells);

/* Turns all that is awake into pieces, and leaves nothing awake. */
vivace_status vv_agenda_cut(vv_agenda *agenda);

/* The words across the window of a piece. Its left margin is the reach, and two cells that start
 * off the sums along the rows. */
static inline int vv_window_columns(const vv_range_plan *plan, int columns) {
    columns += (2 * plan->reach_x + 2 + VV_ZONE - 1) / VV_ZONE;
    return columns + (columns % 8 == 0); /* or the rows of a band would share their cache sets */
}

/* A part of the grid, and how far it has to be moved to lie where it is seen. */
typedef struct vv_image {
    vv_region part;
    int64_t dx, dy;
} vv_image;

enum { VV_MAX_IMAGES = 9 };

/* A bounded grid's cells, as seen from a zone. */
static inline vv_region vv_agenda_grid_from(const vv_agenda *agenda, vv_key zone) {
    vv_region area = agenda->area;
    return (vv_region){area.left - zone.x * VV_ZONE, area.top - zone.y * VV_ZONE,
                       area.right - zone.x * VV_ZONE, area.bottom - zone.y * VV_ZONE};
}

/* The parts of the grid within reach of these cells. Returns how many there are. */
VV_INLINE size_t vv_agenda_images(const vv_agenda *agenda, vv_key zone, vv_region cells,
                                  vv_image images[VV_MAX_IMAGES]) {
    const vv_range_plan *plan = agenda->plan;
    vv_region seen = {cells.left - plan->reach_x, cells.top - plan->reach_y,
                      cells.right + plan->reach_x, cells.bottom + plan->reach_y};
    vv_region grid = agenda->grid.topology == VV_OPEN ? seen : vv_agenda_grid_from(agenda, zone);
    bool wraps = agenda->grid.topology == VV_TORUS;
    size_t count = 0;
    for (int y = -(wraps && seen.top < grid.top); y <= (wraps && seen.bottom > grid.bottom); y++)
        for (int x = -(wraps && seen.left < grid.left); x <= (wraps && seen.right > grid.right);
             x++) {
            int64_t dx = x * agenda->grid.width;
            int64_t dy = y * agenda->grid.height;
            vv_region part = {VV_MAX(seen.left - dx, grid.left), VV_MAX(seen.top - dy, grid.top),
                              VV_MIN(seen.right - dx, grid.right),
                              VV_MIN(seen.bottom - dy, grid.bottom)};
            if (part.left < part.right && part.top < part.bottom)
                images[count++] = (vv_image){part, dx, dy};
        }
    return count;
}
