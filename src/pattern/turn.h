/* The eight ways to turn or flip the plane, on rectangles and on squares of bits. */
#pragma once

#include "base/rect.h"

/* The bits of a vivace_turn, applied from the highest. */
enum { VV_NEGATES_X = 1, VV_NEGATES_Y = 2, VV_SWAPS = 4 };

/* A turn about the cell (0, 0), and then a shift. */
typedef struct vv_motion {
    vivace_turn turn;
    int64_t dx, dy;
} vv_motion;

vv_rect vv_rect_after(vv_rect rect, vv_motion motion);

/* Where cell i of a square, counted row by row, goes when the square turns about its middle. */
static inline int vv_turn_place(int i, int side, vivace_turn turn) {
    int x = turn & VV_SWAPS ? i / side : i % side;
    int y = turn & VV_SWAPS ? i % side : i / side;
    return (turn & VV_NEGATES_Y ? side - 1 - y : y) * side +
           (turn & VV_NEGATES_X ? side - 1 - x : x);
}

/* Turns a square about its middle. Its side is a power of two, up to 64. */
void vv_turn_rows(uint64_t *rows, int side, vivace_turn turn);
