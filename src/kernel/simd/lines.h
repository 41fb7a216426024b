/* The kernel for every rule of range one, in the one form that all engines can feed.
 *
 * It computes a line of cells from three parallel lines. Each bit of a vector is a cell of its own
 * world, whose neighbours are that bit of the vectors beside it and in the other two lines.
 * Life-like rules have faster kernels of their own. */
#pragma once

#include "kernel/program.h"
#include "kernel/simd/vector.h"

enum {
    VV_MAX_LINE = 64,
    /* With more, tables beat mending a circuit's results. SSE2 has no byte shuffle. */
    VV_MOST_EXCEPTIONS = VV_VECTOR_BYTES == 64 ? 0
                         : VV_X86_BYTES == 16  ? VV_MAX_EXCEPTIONS
                                               : 14,
};

/* Plane p of a line starts `stride` vectors after plane p - 1. The three inputs can be read from
 * -1 to `length`; the output has `length` vectors a plane, and overlaps none of them. */
typedef struct vv_lines {
    const vv_word *before, *own, *after;
    ptrdiff_t stride;
    vv_word *next;
    ptrdiff_t next_stride;
    ptrdiff_t length; /* at most VV_MAX_LINE */
} vv_lines;

/* A line's kernel. `odd` tells whether the generation that it starts from is. */
typedef void vv_lines_fn(const vv_program *program, bool odd, const vv_lines *lines);

/* Any rule. */
vv_lines_fn VV_WIDTH(vv_step_lines);

/* The rule's two-state part, on plane 0. Other families call it on planes that they derive. */
vv_lines_fn VV_WIDTH(vv_step_binary);

/* Generations, in place, where the lines on either side are the line itself shifted by a bit. */
void VV_WIDTH(vv_step_shifted_generations)(const vv_program *program, vv_word *line,
                                           ptrdiff_t stride, ptrdiff_t length);

/* History, Super and Investigator. */
vv_lines_fn VV_WIDTH(vv_step_marked);

/* Rule trees. */
vv_lines_fn VV_WIDTH(vv_step_tree);
