/* A window of 32x32 cells in registers, for tiles and for HashLife's leaves. Row r is lane
 * r / VECTORS of vector r % VECTORS. Each generation spoils one more cell at every edge. */
#pragma once

#include "kernel/simd/vector.h"
#include "kernel/visit.h"

enum {
    VECTORS = VV_WINDOW / LANES_32,
    /* A generation is one long chain of dependent operations, so several tiles go together. */
    BATCH = VECTORS == 2   ? 4
            : VECTORS == 4 ? 2
                           : 1,
};

typedef struct window {
    vv_word32 rows[VECTORS];
} window;

VV_INLINE vv_word32 row_numbers(int vector) {
    return vv_lane_numbers() * VECTORS + (uint32_t)vector;
}

/* Each lane takes the sum that is `distance` lanes further on. What wraps round is never used. */
VV_INLINE vv_sum move_lanes(vv_sum sum, int distance) {
    vv_word32 index = (vv_lane_numbers() + (uint32_t)distance) % LANES_32;
    return (vv_sum){(vv_word)vv_pick((vv_word32)sum.ones, (vv_word32)sum.ones, index),
                    (vv_word)vv_pick((vv_word32)sum.twos, (vv_word32)sum.twos, index)};
}

VV_INLINE void evolve(vv_circuit circuit, const vv_terms *terms, window *cells) {
    vv_line lines[VECTORS];
    VV_UNROLLED for (int v = 0; v < VECTORS; v++) {
        vv_word32 row = cells->rows[v];
        lines[v] = vv_line_of((vv_word)(row + row), (vv_word)row, (vv_word)(row >> 1));
    }
    VV_UNROLLED for (int v = 0; v < VECTORS; v += 2) {
        vv_sum above = v > 0 ? lines[v - 1].sum : move_lanes(lines[VECTORS - 1].sum, -1);
        vv_sum below = v + 2 < VECTORS ? lines[v + 2].sum : move_lanes(lines[0].sum, 1);
        vv_twins next = vv_next_twins(circuit, terms, above, lines[v], lines[v + 1], below);
        cells->rows[v] = (vv_word32)next.first;
        cells->rows[v + 1] = (vv_word32)next.second;
    }
}
