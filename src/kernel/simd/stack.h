/* Many small squares at once, for the line kernel. Vector y of a plane holds row y of every square,
 * side by side, so its lines run down the squares' columns. Whatever a shift carries from one
 * square to the next lands on an edge, which each generation spoils anyway. */
#pragma once

#include "kernel/simd/lines.h"
#include "kernel/simd/window.h"

typedef struct vv_stack {
    vv_word rows[VV_MAX_PLANES][VV_WINDOW];
} vv_stack;

/* One generation of the rows from `top` up to `bottom`, which reads one more at each end. */
void VV_WIDTH(vv_step_stack)(const vv_program *program, bool odd, vv_stack *stack, int top,
                             int bottom);

/* Between one plane of a stack and as many windows as a vector has lanes. */
void VV_WIDTH(vv_stack_windows)(const window windows[LANES_32], vv_word rows[VV_WINDOW]);
void VV_WIDTH(vv_unstack_windows)(const vv_word rows[VV_WINDOW], window windows[LANES_32]);
