/* One soup in a field (kernel/field.h), and the ships that have been lifted out of it.
 *
 * A glider would keep tiles awake for ever. So a window that has merely moved in a round is taken
 * out and carried as a position and a velocity. That is exact: lifted ships never meet each other,
 * and a ship is put back before any round in which it would come near a tile that is not empty.
 */
#pragma once

#include "analysis/guide.h"
#include "kernel/field.h"

enum {
    VV_MAX_SHIPS = 64,
    VV_MAX_SHIP_CELLS = 36,
    VV_ROUNDS_PER_LOOK = 8,
    VV_PLOT_MARGIN = 6 /* tiles; more than the cells can cross between two looks */
};

/* Its cells, course and box are extrapolated back to round 0. */
typedef struct vv_ship {
    int32_t dx, dy; /* in a round */
    vv_extent box;  /* of the cells that it can affect during a round */
    vv_course course;
    size_t count;
    vv_cell cells[VV_MAX_SHIP_CELLS];
} vv_ship;

typedef struct vv_plot {
    vv_soup_field *field;
    const vv_field_kernels *kernels;
    uint32_t number;
    int32_t round;
    bool spilled;  /* it has outgrown the plot, whose cells no longer mean anything */
    uint64_t near; /* a bit for each ship that needs watching until the next look */
    size_t ship_count;
    vv_ship ships[VV_MAX_SHIPS];
} vv_plot;

/* What a look has seen of the tiles that are awake. */
typedef struct vv_activity {
    uint64_t tiles;
    uint64_t signature;
} vv_activity;

/* Puts cells around (0, 0) in the middle of an empty plot, at round 0. */
void vv_plot_sow(vv_plot *plot, const vv_cell *cells, size_t count);

/* Call before every VV_ROUNDS_PER_LOOK rounds. Lifts what ships it can. */
vv_activity vv_plot_look(vv_plot *plot, vv_guide *guide);

/* Call before every round in which `near` is not 0. */
void vv_plot_watch(vv_plot *plot);

/* Whether every tile sleeps, and no ship will ever come near one that has cells. */
bool vv_plot_is_done(vv_plot *plot);

/* Lists the tiles whose windows have cells in the field's `tiles`, and returns their number. */
size_t vv_plot_list_tiles(vv_plot *plot);

/* Whether it is busy, and may have more than this many cells. */
bool vv_plot_exceeds(vv_plot *plot, vv_activity activity, uint64_t population);

/* All its cells, with the ships. */
vv_shape vv_plot_shape(vv_plot *plot, vv_lab *lab);

void vv_plot_clear(vv_plot *plot);
