/* A pattern is everything that a file holds, apart from any engine. */
#pragma once

#include "pattern/blocks.h"
#include "rule/rule.h"

/* Cells at any distance: the cell at (x, y) in `blocks` is at (origin_x + x, origin_y + y) in the
 * world. The origin is a multiple of the zone size. It is (0, 0) on a bounded grid and wherever
 * the world coordinates are within VV_REACH.
 *
 * Engines load and export this type, and work in its coordinates. Only the functions below and
 * the engines know the form that the cells have, so a quadtree can stand beside the blocks and
 * pass from a file to an engine without being flattened. */
typedef struct vv_cells {
    vivace_int origin_x, origin_y;
    vv_blocks blocks;
} vv_cells;

typedef struct vv_pattern {
    vv_rule rule;
    vivace_int generation;
    vv_cells cells;
    char *comments; /* whole lines in RLE form ("#C text\n"), from vv_allocate(); may be NULL */
    size_t comments_size;
} vv_pattern;

/* An empty Life pattern at generation 0. Allocates nothing. */
void vv_pattern_init(vv_pattern *pattern, vv_context *context);
void vv_pattern_release(vv_pattern *pattern);

void vv_cells_population(const vv_cells *cells, vivace_int *population);

/* In the cells' own coordinates, as an engine reports them. */
void vv_cells_bounds(const vv_cells *cells, vivace_box *bounds);

/* Moves a box that is not empty from the cells' own coordinates to the world's. */
void vv_cells_to_world(const vv_cells *cells, vivace_box *box);
