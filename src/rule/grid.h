/* The grid that a rule runs on, with Golly's edges. */
#pragma once

#include "base/rect.h"

typedef enum vv_topology { VV_OPEN, VV_PLANE, VV_TORUS, VV_KLEIN, VV_CROSS, VV_SPHERE } vv_topology;

enum { VV_MAX_GRID_SIDE = 2000000000 };

typedef struct vv_grid {
    vv_topology topology;
    int64_t width, height; /* on a plane or torus one of them may be 0, which is infinite */
    /* Across the top and bottom edges, and across the left and right ones. At most one is set. */
    int64_t shift_x, shift_y;
    bool mirrors_x; /* a Klein bottle whose top and bottom edges are the twisted pair */
} vv_grid;

/* Whether it is the open plane, or a finite plane or torus without a shift. */
static inline bool vv_grid_is_plain(vv_grid grid) {
    return grid.topology == VV_OPEN || (grid.topology <= VV_TORUS && grid.width > 0 &&
                                        grid.height > 0 && !grid.shift_x && !grid.shift_y);
}

/* The cells of a grid, centred as in Golly. */
static inline vv_rect vv_grid_rect(vv_grid grid) {
    vv_rect rect = VV_EVERYWHERE;
    if (grid.topology != VV_OPEN && grid.width > 0) {
        rect.left = -(grid.width / 2);
        rect.right = rect.left + grid.width;
    }
    if (grid.topology != VV_OPEN && grid.height > 0) {
        rect.top = -(grid.height / 2);
        rect.bottom = rect.top + grid.height;
    }
    return rect;
}
