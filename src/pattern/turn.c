#include "pattern/turn.h"

vv_rect vv_rect_after(vv_rect rect, vv_motion motion) {
    if (motion.turn & VV_SWAPS)
        rect = (vv_rect){rect.top, rect.left, rect.bottom, rect.right};
    if (motion.turn & VV_NEGATES_X)
        rect = (vv_rect){1 - rect.right, rect.top, 1 - rect.left, rect.bottom};
    if (motion.turn & VV_NEGATES_Y)
        rect = (vv_rect){rect.left, 1 - rect.bottom, rect.right, 1 - rect.top};
    return vv_rect_move(rect, motion.dx, motion.dy);
}

/* Swaps the two squares off the diagonal, at every size. */
static void transpose(uint64_t *rows, int side) {
    uint64_t west = UINT64_MAX >> (64 - side / 2);
    for (int half = side / 2; half > 0; half /= 2, west ^= west << half)
        for (int y = 0; y < side; y = (y + half + 1) & ~half) {
            uint64_t differing = (rows[y] >> half ^ rows[y + half]) & west;
            rows[y] ^= differing << half;
            rows[y + half] ^= differing;
        }
}

static void flip(uint64_t *rows, int side) {
    for (int y = 0; y < side / 2; y++) {
        uint64_t upper = rows[y];
        rows[y] = rows[side - 1 - y];
        rows[side - 1 - y] = upper;
    }
}

void vv_turn_rows(uint64_t *rows, int side, vivace_turn turn) {
    if (turn & VV_NEGATES_X) { /* a flip, while the columns are rows */
        if (!(turn & VV_SWAPS))
            transpose(rows, side);
        flip(rows, side);
    }
    if (turn & (VV_SWAPS | VV_NEGATES_X))
        transpose(rows, side);
    if (turn & VV_NEGATES_Y)
        flip(rows, side);
}
