/* The agenda holds the cells that the next step must compute, and cuts them into pieces.
 *
 * It is a directory of tiles, each some zones wide and high, and larger for a longer range so that
 * a piece is not all margin. For each column of zones a tile has one stretch of rows that is awake.
 * A piece is a run of such columns within a tile, so no two pieces share a zone.
 */
#pragma once

#include "engine/range/plan.h"
#include "pattern/blocks.h"

typedef struct vv_piece {
    vv_wide left, top; /* multiples of VV_ZONE and VV_BAND, as are the width and `rows` */
    int columns, rows;
    size_t first_column; /* among those of all pieces */
} vv_piece;

typedef struct vv_agenda {
    const vv_range_plan *plan;
    vv_grid grid;
    vv_rect area; /* the grid's cells */
    vv_directory tiles;
    unsigned width_shift, height_shift; /* of a tile, in cells */

    vv_piece *pieces;
    size_t piece_count, piece_capacity, column_count;
    double cost; /* of all pieces: a plan's costs, times words */
} vv_agenda;

void vv_agenda_init(vv_agenda *agenda, vv_context *context, const vv_range_plan *plan,
                    vv_grid grid);
void vv_agenda_release(vv_agenda *agenda);

/* Wakes every cell that has one of these within reach. */
vivace_status vv_agenda_wake_around(vv_agenda *agenda, vv_rect cells);

/* Turns all that is awake into pieces, and leaves nothing awake. */
vivace_status vv_agenda_cut(vv_agenda *agenda);

/* The words across the window of a piece. Its left margin is the reach, and two cells that start
 * off the sums along the rows. */
static inline int vv_window_columns(const vv_range_plan *plan, int columns) {
    columns += (2 * plan->reach_x + 2 + VV_ZONE - 1) / VV_ZONE;
    return columns + (columns % 8 == 0); /* or the rows of a band would share their cache sets */
}

/* The parts of the grid that lie under a rectangle, which on a torus may reach once around. Each
 * part has to be moved by its `dx` and `dy` to get there. Returns how many there are. */
typedef struct vv_image {
    vv_rect part;
    int64_t dx, dy;
} vv_image;

enum { VV_MAX_IMAGES = 9 };

size_t vv_agenda_images(const vv_agenda *agenda, vv_rect rect, vv_image images[VV_MAX_IMAGES]);
