#include "kernel/simd/stack.h"

void VV_WIDTH(vv_step_stack)(const vv_program *program, bool odd, vv_stack *stack, int top,
                             int bottom) {
    if (program->family == VV_GENERATIONS) {
        VV_WIDTH(vv_step_shifted_generations)
        (program, stack->rows[0] + top, VV_WINDOW, bottom - top);
        return;
    }
    vv_stack west;
    vv_stack own;
    vv_stack east;
    for (unsigned plane = 0; plane < program->planes; plane++)
        for (int y = top - 1; y <= bottom; y++) {
            vv_word row = stack->rows[plane][y];
            west.rows[plane][y] = row + row;
            own.rows[plane][y] = row;
            east.rows[plane][y] = row >> 1;
        }
    vv_lines lines = {west.rows[0] + top,   own.rows[0] + top, east.rows[0] + top, VV_WINDOW,
                      stack->rows[0] + top, VV_WINDOW,         bottom - top};
    VV_WIDTH(vv_step_lines)(program, odd, &lines);
}

/* Each round trades one bit of the lane's number for that bit of the vector's. */
VV_INLINE void transpose_lanes(vv_word32 square[LANES_32]) {
    vv_word32 lanes = vv_lane_numbers();
    VV_UNROLLED for (unsigned bit = 1; bit < LANES_32; bit *= 2) {
        vv_word32 from_second = (vv_word32)((lanes & bit) != 0) & LANES_32;
        VV_UNROLLED for (unsigned i = 0; i < LANES_32; i++) {
            if (i & bit)
                continue;
            vv_word32 first = square[i];
            square[i] = vv_pick(first, square[i + bit], (lanes & ~bit) + from_second);
            square[i + bit] = vv_pick(first, square[i + bit], (lanes | bit) + from_second);
        }
    }
}

void VV_WIDTH(vv_stack_windows)(const window windows[LANES_32], vv_word rows[VV_WINDOW]) {
    for (int v = 0; v < VECTORS; v++) {
        vv_word32 square[LANES_32];
        VV_UNROLLED for (int i = 0; i < LANES_32; i++) {
            square[i] = windows[i].rows[v];
        }
        transpose_lanes(square);
        VV_UNROLLED for (int i = 0; i < LANES_32; i++) {
            rows[i * VECTORS + v] = (vv_word)square[i];
        }
    }
}

void VV_WIDTH(vv_unstack_windows)(const vv_word rows[VV_WINDOW], window windows[LANES_32]) {
    for (int v = 0; v < VECTORS; v++) {
        vv_word32 square[LANES_32];
        VV_UNROLLED for (int i = 0; i < LANES_32; i++) {
            square[i] = (vv_word32)rows[i * VECTORS + v];
        }
        transpose_lanes(square);
        VV_UNROLLED for (int i = 0; i < LANES_32; i++) {
            windows[i].rows[v] = square[i];
        }
    }
}
