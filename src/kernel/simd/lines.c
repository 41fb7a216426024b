/* The choice of a line's kernel, and the one for Generations. */
#include "kernel/simd/lines.h"

/* The cells in state 1. */
VV_INLINE vv_word live_at(ptrdiff_t planes, const vv_word *cells, ptrdiff_t stride) {
    vv_word live = *cells;
    for (ptrdiff_t plane = 1; plane < planes; plane++)
        live &= ~cells[plane * stride];
    return live;
}

/* A cell that is not 0 and does not survive counts up, and past the last state becomes 0. */
VV_INLINE void step_generations(ptrdiff_t planes, const vv_program *program, vv_lines lines,
                                bool shifted) {
    vv_word live[3][VV_MAX_LINE + 2];
    for (ptrdiff_t x = -1; x <= lines.length; x++) {
        vv_word own = live_at(planes, lines.own + x, lines.stride);
        live[1][x + 1] = own;
        if (shifted) {
            live[0][x + 1] = own + own;
            live[2][x + 1] = own >> 1;
        } else {
            live[0][x + 1] = live_at(planes, lines.before + x, lines.stride);
            live[2][x + 1] = live_at(planes, lines.after + x, lines.stride);
        }
    }
    vv_word chosen[VV_MAX_LINE];
    vv_lines binary = {live[0] + 1, live[1] + 1, live[2] + 1, 0, chosen, 0, lines.length};
    VV_WIDTH(vv_step_binary)(program, false, &binary);

    vv_word last[VV_MAX_PLANES];
    for (ptrdiff_t plane = 0; plane < planes; plane++)
        last[plane] = vv_splat(-(uint64_t)((program->states - 1) >> plane & 1));
    for (ptrdiff_t x = 0; x < lines.length; x++) {
        vv_word carry = lines.own[x];
        vv_word dying = {0};
        vv_word not_last = carry ^ last[0];
        for (ptrdiff_t plane = 1; plane < planes; plane++) {
            dying |= lines.own[plane * lines.stride + x];
            not_last |= lines.own[plane * lines.stride + x] ^ last[plane];
        }
        vv_word lives = chosen[x] & ~dying;
        vv_word counts = (carry | dying) & not_last & ~lives;
        lines.next[x] = lives | (counts & ~carry);
        for (ptrdiff_t plane = 1; plane < planes; plane++) {
            vv_word bit = lines.own[plane * lines.stride + x];
            lines.next[plane * lines.next_stride + x] = counts & (bit ^ carry);
            carry &= bit;
        }
    }
}

/* The commonest numbers of planes get loops of their own. */
VV_INLINE void step_any_generations(const vv_program *program, vv_lines lines, bool shifted) {
    if (program->planes == 2)
        step_generations(2, program, lines, shifted);
    else if (program->planes == 3)
        step_generations(3, program, lines, shifted);
    else
        step_generations(program->planes, program, lines, shifted);
}

void VV_WIDTH(vv_step_shifted_generations)(const vv_program *program, vv_word *line,
                                           ptrdiff_t stride, ptrdiff_t length) {
    step_any_generations(program, (vv_lines){NULL, line, NULL, stride, line, stride, length}, true);
}

void VV_WIDTH(vv_step_lines)(const vv_program *program, bool odd, const vv_lines *lines) {
    switch (program->family) {
    case VV_GENERATIONS:
        step_any_generations(program, *lines, false);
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
