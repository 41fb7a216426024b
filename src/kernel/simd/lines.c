/* The choice of a line's kernel, and the one for Generations. */
#include "kernel/simd/lines.h"

/* The cells in state 1, from -1 to the line's length. */
VV_INLINE void find_live(ptrdiff_t planes, const vv_word *line, const vv_lines *lines,
                         vv_word *live) {
    for (ptrdiff_t x = -1; x <= lines->length; x++) {
        vv_word cells = line[x];
        for (ptrdiff_t plane = 1; plane < planes; plane++)
            cells &= ~line[plane * lines->stride + x];
        live[x] = cells;
    }
}

/* A cell that is not 0 and does not survive counts up, and past the last state becomes 0. */
VV_INLINE void step_generations(ptrdiff_t planes, const vv_program *program, vv_lines lines) {
    vv_word live[3][VV_MAX_LINE + 2];
    find_live(planes, lines.before, &lines, live[0] + 1);
    find_live(planes, lines.own, &lines, live[1] + 1);
    find_live(planes, lines.after, &lines, live[2] + 1);
    vv_lines binary = {live[0] + 1, live[1] + 1, live[2] + 1, 0, lines.next, 0, lines.length};
    VV_WIDTH(vv_step_binary)(program, false, &binary);

    vv_word last[VV_MAX_PLANES];
    for (ptrdiff_t plane = 0; plane < planes; plane++)
        last[plane] = vv_splat(-(uint64_t)((program->states - 1) >> plane & 1));
    for (ptrdiff_t x = 0; x < lines.length; x++) {
        vv_word any = {0};
        vv_word not_last = {0};
        for (ptrdiff_t plane = 0; plane < planes; plane++) {
            any |= lines.own[plane * lines.stride + x];
            not_last |= lines.own[plane * lines.stride + x] ^ last[plane];
        }
        vv_word lives = lines.next[x] & (live[1][x + 1] | ~any);
        vv_word counts = any & not_last & ~lives;
        vv_word carry = lines.own[x];
        lines.next[x] = lives | (counts & ~carry);
        for (ptrdiff_t plane = 1; plane < planes; plane++) {
            vv_word bit = lines.own[plane * lines.stride + x];
            lines.next[plane * lines.next_stride + x] = counts & (bit ^ carry);
            carry &= bit;
        }
    }
}

void VV_WIDTH(vv_step_lines)(const vv_program *program, bool odd, const vv_lines *lines) {
    switch (program->family) {
    case VV_GENERATIONS:
        if (program->planes == 2)
            step_generations(2, program, *lines);
        else if (program->planes == 3)
            step_generations(3, program, *lines);
        else
            step_generations(program->planes, program, *lines);
        break;
    case VV_HISTORY:
    case VV_SUPER:
    case VV_INVESTIGATOR:
        VV_WIDTH(vv_step_marked)(program, odd, lines);
        break;
    case VV_TREE:
        VV_WIDTH(vv_step_tree)(program, odd, lines);
        break;
    default:
        VV_WIDTH(vv_step_binary)(program, odd, lines);
    }
}
