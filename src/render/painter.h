/* A painter counts patches of cells into the pixels of a blank raster.
 *
 * Up to 8x8 cells a pixel, a count fits a byte. Counts then add up in the raster itself, several
 * in one addition, from a table that gives those of eight cells in a row. Larger pixels add up in a
 * directory of squares of 8x8 counts, so that empty space costs nothing.
 *
 * With more than two states, the lowest in each pixel is noted apart and tints it at the end.
 */
#pragma once

#include "render/render.h"

typedef struct vv_painter {
    vv_raster raster;
    vv_wide left, top; /* the raster's first cell */
    unsigned states, planes;
    uint8_t *ranks; /* by pixel, 256 less its lowest state; NULL if pixels need no tint */
    uint64_t spread[256];
    vv_directory squares;
    uint32_t last_square;
} vv_painter;

/* The raster's shrink is at most 100. */
vivace_status vv_painter_init(vv_painter *painter, vv_context *context, const vv_raster *raster,
                              unsigned states);

/* Accepts a painter that is all zero. */
void vv_painter_release(vv_painter *painter);

/* A vv_patch_fn for a patch that overlaps the raster. One that is over 32 wide starts at a multiple
 * of 64. No cell may be painted twice. */
vivace_status vv_paint(void *painter, vv_wide x, vv_wide y, const uint64_t *rows, int height);

/* Turns the counts into shades. The painter may then start on another raster of the same shrink
 * that is no larger. */
void vv_painter_finish(vv_painter *painter);
