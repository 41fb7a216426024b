/* From cells to a byte a pixel, wherever the cells are. vivace_render() describes the result. */
#pragma once

#include "engine/driver.h"

/* Pixels of 2^shrink cells a side. */
typedef struct vv_raster {
    uint8_t *pixels;
    size_t stride;
    int64_t width, height;
    unsigned shrink;
} vv_raster;

vivace_status vv_render(vv_driver *driver, const vivace_viewport *viewport, uint8_t *pixels,
                        size_t stride);

/* Adds a rectangle of bytes to the raster, as far as it lies on it. */
void vv_raster_add(const vv_raster *raster, int64_t x, int64_t y, const uint8_t *bytes,
                   int64_t side, int64_t height);

static inline uint8_t vv_shade_of(double density) {
    int below = (int)(density * 256);
    return (uint8_t)VV_MIN(255, below + (density * 256 > below));
}

/* Draws a tree on a blank raster. `x` and `y` number its first pixel, where pixel (0, 0) starts
 * at the tree's centre. */
vivace_status vv_render_tree(const vv_tree *tree, const vivace_int *x, const vivace_int *y,
                             const vv_raster *raster, unsigned states);
