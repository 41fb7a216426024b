/* A layout places an area of cells in an image: at what scale, and in which colours. */
#pragma once

#include "render/image.h"
#include "render/render.h"

typedef struct vv_layout {
    vv_image image;
    vivace_viewport viewport;      /* has a column and a row to spare, for a camera between cells */
    uint8_t *rendered;             /* the viewport's bytes */
    vivace_int x, y;               /* the area's first cell */
    unsigned size;                 /* image pixels along a side of a viewport's pixel */
    uint8_t index_of[256];         /* by a viewport's byte */
    int line_index, outside_index; /* -1 for none */
} vv_layout;

/* Adds a margin around `area` unless the options have one of their own. Refuses an image past the
 * limits. Release the layout even after a failure. */
vivace_status vv_layout_init(vv_layout *layout, vv_context *context, const vv_rule *rule,
                             const vivace_box *area, const vivace_picture_options *options);
void vv_layout_release(vv_layout *layout, vv_context *context);

/* Draws the area, moved by so many cells, which need not be whole. */
vivace_status vv_layout_draw(vv_layout *layout, vv_driver *driver, double dx, double dy);
