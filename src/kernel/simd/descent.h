/* Vectors of cells, a byte each, going down a small tree together. */
#pragma once

#include "kernel/program.h"
#include "kernel/simd/bytes.h"

/* The row and column, in a 3x3 neighbourhood, of the cell that a level looks at. */
VV_INLINE const uint8_t *vv_cell_for_level(const vv_program *program, unsigned depth) {
    static const uint8_t ORDER[9][2] = {{0, 0}, {0, 2}, {2, 0}, {2, 2}, {0, 1},
                                        {1, 0}, {1, 2}, {2, 1}, {1, 1}};
    return ORDER[8 - program->tree->neighbours + depth];
}

/* The low byte of `node * states + cell`, and the number of the piece that holds that entry. */
VV_INLINE vv_word vv_wide_index(bool wide, vv_word nodes, uint16_t states, vv_word cells,
                                vv_word *piece) {
    typedef uint16_t pairs __attribute__((vector_size(VV_VECTOR_BYTES)));
    int shift = __builtin_ctz(vv_piece_size(wide));
    pairs even = ((pairs)nodes & 255) * states + ((pairs)cells & 255);
    pairs odd = ((pairs)nodes >> 8) * states + ((pairs)cells >> 8);
    *piece = (vv_word)(even >> shift | odd >> shift << 8);
    return (vv_word)((even & 255) | odd << 8);
}

/* Takes up to eight vectors down one level. `wide` and `count` should be constants. */
VV_INLINE void vv_descend(bool wide, const vv_program *program, unsigned depth,
                          const vv_word *cells, vv_word *at, int count) {
    const uint8_t *table = program->small.entries + program->small.starts[depth];
    unsigned size = program->small.sizes[depth];
    bool narrow = size <= VV_NARROW_LEVEL;
    vv_word index[8];
    vv_word rank[8]; /* rises by `step` from piece to piece */
    uint8_t step = narrow ? vv_piece_size(wide) : 1;
    VV_UNROLLED for (int b = 0; b < count; b++) {
        if (narrow)
            index[b] = rank[b] = (vv_word)((vv_bytes)at[b] + (vv_bytes)cells[b]);
        else
            index[b] = vv_wide_index(wide, at[b], (uint16_t)program->states, cells[b], &rank[b]);
        at[b] = vv_look_up_piece(wide, table, index[b]);
    }
    uint8_t least = 0;
    for (unsigned first = vv_piece_size(wide); first < size; first += vv_piece_size(wide)) {
        least += step;
        VV_UNROLLED for (int b = 0; b < count; b++) {
            at[b] = vv_overwrite_from_piece(wide, table + first, index[b], rank[b], least, at[b]);
        }
    }
}
