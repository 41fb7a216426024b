/* Rule trees on bit planes. A stretch of the three lines is turned into bytes, and the tree is
 * walked for each cell that has something near it. The walks do not depend on each other, so the
 * processor overlaps their loads. A small tree is walked by all the cells of a vector at once.
 *
 * A vector of cells becomes eight of bytes: bit b of its byte i is byte i of the b-th. */
#include "base/bits.h"
#include "kernel/simd/descent.h"
#include "kernel/simd/lines.h"

enum { STRETCH = 8, SPREAD = 8 * VV_VECTOR_BYTES };

typedef struct stretch {
    vv_word states[3][STRETCH + 2][8];
    vv_word occupied[3][STRETCH + 2];
} stretch;

/* Returns the cells whose state is not 0. */
VV_INLINE vv_word unpack(const vv_word *cells, ptrdiff_t stride, unsigned planes,
                         vv_word states[8]) {
    vv_word bytes[8] = {0};
    vv_word occupied = {0};
    for (ptrdiff_t plane = planes; plane-- > 0;) {
        vv_word bits = cells[plane * stride];
        occupied |= bits;
        VV_UNROLLED for (int b = 0; b < 8; b++) {
            bytes[b] = bytes[b] << 1 | (bits >> b & VV_LOW_BITS);
        }
    }
    VV_UNROLLED for (int b = 0; b < 8; b++) {
        states[b] = bytes[b];
    }
    return occupied;
}

VV_INLINE void pack(const vv_word states[8], unsigned planes, vv_word *cells, ptrdiff_t stride) {
    for (ptrdiff_t plane = 0; plane < planes; plane++) {
        vv_word bits = {0};
        VV_UNROLLED for (int b = 0; b < 8; b++) {
            bits |= (states[b] >> plane & VV_LOW_BITS) << b;
        }
        cells[plane * stride] = bits;
    }
}

VV_INLINE vv_word near_cells(const stretch *s, ptrdiff_t i, unsigned neighbours) {
    vv_word near = s->occupied[0][i + 1] | s->occupied[2][i + 1];
    near |= s->occupied[1][i] | s->occupied[1][i + 1] | s->occupied[1][i + 2];
    if (neighbours != 4)
        near |=
            s->occupied[0][i] | s->occupied[0][i + 2] | s->occupied[2][i] | s->occupied[2][i + 2];
    return near;
}

/* Computes `count` vectors of the line, from `start` on. */
VV_INLINE void walk(const vv_program *program, const stretch *s, const vv_lines *lines,
                    ptrdiff_t start, ptrdiff_t count, unsigned neighbours, bool in_rows) {
    const uint32_t *entries = program->tree->entries;
    uint32_t root = program->tree->root;
    size_t across = in_rows ? SPREAD : sizeof s->states[0];
    size_t down = in_rows ? sizeof s->states[0] : SPREAD;
    for (ptrdiff_t i = 0; i < count; i++) {
        vv_word near = near_cells(s, i, neighbours);
        vv_word next[8] = {0};
        const uint8_t *corner = (const uint8_t *)s + i * SPREAD;
        for (size_t lane = 0; lane < LANES_64; lane++)
            for (uint64_t cells = near[lane]; cells; cells &= cells - 1) {
                size_t bit = (size_t)__builtin_ctzll(cells);
                size_t at = bit % 8 * VV_VECTOR_BYTES + lane * 8 + bit / 8;
                ((uint8_t *)next)[at] =
                    vv_rule_tree_walk(entries, root, neighbours, corner + at, across, down);
            }
        pack(next, program->planes, lines->next + start + i, lines->next_stride);
    }
}

VV_INLINE void shuffle(bool wide, const vv_program *program, const stretch *s,
                       const vv_lines *lines, ptrdiff_t start, ptrdiff_t count) {
    unsigned neighbours = program->tree->neighbours;
    bool in_rows = program->lines_are == VV_ROWS;
    for (ptrdiff_t i = 0; i < count; i++) {
        vv_word at[8] = {0};
        for (unsigned depth = 0; depth <= neighbours; depth++) {
            const uint8_t *cell = vv_cell_for_level(program, depth);
            vv_descend(wide, program, depth, s->states[cell[!in_rows]][i + cell[in_rows]], at, 8);
        }
        pack(at, program->planes, lines->next + start + i, lines->next_stride);
    }
}

void VV_WIDTH(vv_step_tree)(const vv_program *program, bool odd, const vv_lines *lines) {
    (void)odd;
    const vv_word *inputs[3] = {lines->before, lines->own, lines->after};
    bool in_rows = program->lines_are == VV_ROWS;
    bool wide = VV_X86_BYTES == 64 && program->wide_shuffles;
    bool shuffles =
        vv_shuffling_seconds(&program->small, LANES_64, wide) < vv_walking_seconds(LANES_64);
    stretch s;
    for (ptrdiff_t start = 0; start < lines->length; start += STRETCH) {
        ptrdiff_t count = VV_MIN(lines->length - start, STRETCH);
        for (int line = 0; line < 3; line++)
            for (ptrdiff_t i = 0; i < count + 2; i++)
                s.occupied[line][i] = unpack(inputs[line] + start + i - 1, lines->stride,
                                             program->planes, s.states[line][i]);
        if (shuffles && wide)
            shuffle(true, program, &s, lines, start, count);
        else if (shuffles)
            shuffle(false, program, &s, lines, start, count);
        else if (program->tree->neighbours == VV_SIEVE)
            walk(program, &s, lines, start, count, VV_SIEVE, in_rows);
        else if (program->tree->neighbours == 4 && in_rows)
            walk(program, &s, lines, start, count, 4, true);
        else if (program->tree->neighbours == 4)
            walk(program, &s, lines, start, count, 4, false);
        else if (in_rows)
            walk(program, &s, lines, start, count, 8, true);
        else
            walk(program, &s, lines, start, count, 8, false);
    }
}
