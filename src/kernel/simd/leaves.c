/* HashLife's base case. A leaf is read as eight 32-bit pairs of rows, the even row in the low half.
 */
#include <string.h>

#include "kernel/kernels.h"
#include "kernel/simd/window.h"

enum { PAIRS = VV_WINDOW / 2, PAIR_VECTORS = VECTORS / 2 };

/* The pairs of rows of one leaf above another, with pair p in lane p / PAIR_VECTORS of vector
 * p % PAIR_VECTORS. */
VV_INLINE void stack_leaves(const vv_leaf *upper, const vv_leaf *lower,
                            vv_word32 pairs[PAIR_VECTORS]) {
#if VV_VECTOR_BYTES == 64
    typedef uint32_t half __attribute__((vector_size(32), may_alias));
    pairs[0] = __builtin_shufflevector(*(const half *)upper, *(const half *)lower, 0, 1, 2, 3, 4, 5,
                                       6, 7, 8, 9, 10, 11, 12, 13, 14, 15);
#else
    const vv_word32 *top = (const vv_word32 *)upper;
    const vv_word32 *bottom = (const vv_word32 *)lower;
    vv_word32 evens = vv_lane_numbers() * 2;
    VV_UNROLLED for (unsigned odd = 0; odd < 2; odd++) {
#if VV_VECTOR_BYTES == 32
        pairs[odd] = vv_pick(top[0], bottom[0], evens + odd);
#else
        vv_word32 high = vv_pick(top[0], top[1], evens + odd);
        vv_word32 low = vv_pick(bottom[0], bottom[1], evens + odd);
        pairs[odd] = vv_pick(high, low, evens);
        pairs[odd + 2] = vv_pick(high, low, evens + 1);
#endif
    }
#endif
}

VV_INLINE window gather(const vv_nodes *store, vv_quad square) {
    vv_word32 west[PAIR_VECTORS];
    vv_word32 east[PAIR_VECTORS];
    stack_leaves(vv_leaf_at(store, square.child[VV_NW]), vv_leaf_at(store, square.child[VV_SW]),
                 west);
    stack_leaves(vv_leaf_at(store, square.child[VV_NE]), vv_leaf_at(store, square.child[VV_SE]),
                 east);
    window cells;
    VV_UNROLLED for (size_t v = 0; v < PAIR_VECTORS; v++) {
        cells.rows[2 * v] = (west[v] & 0xFFFF) | east[v] << 16;
        cells.rows[2 * v + 1] = west[v] >> 16 | (east[v] & 0xFFFF0000);
    }
    return cells;
}

VV_INLINE void take_middle(const window *cells, vv_leaf *middle) {
    vv_word32 pairs[PAIR_VECTORS];
    VV_UNROLLED for (size_t v = 0; v < PAIR_VECTORS; v++) {
        pairs[v] = (cells->rows[2 * v] >> 8 & 0xFFFF) | (cells->rows[2 * v + 1] << 8 & 0xFFFF0000);
    }
#if VV_VECTOR_BYTES == 16
    uint32_t wanted[PAIRS / 2];
    VV_UNROLLED for (int i = 0; i < PAIRS / 2; i++) {
        wanted[i] = pairs[i % PAIR_VECTORS][1 + i / PAIR_VECTORS];
    }
    memcpy(middle, wanted, sizeof *middle);
#else
    vv_word32 pair = (vv_lane_numbers() + PAIRS / 4) % PAIRS;
    vv_word32 wanted = vv_pick(pairs[0], pairs[PAIR_VECTORS - 1],
                               pair % PAIR_VECTORS * LANES_32 + pair / PAIR_VECTORS);
    memcpy(middle, &wanted, sizeof *middle);
#endif
}

VV_INLINE void advance_batch(vv_circuit circuit, const vv_terms *terms, const vv_nodes *store,
                             const vv_quad *squares, int count, unsigned generations,
                             vv_leaf *middles) {
    window cells[BATCH];
    VV_UNROLLED for (int i = 0; i < count; i++) {
        cells[i] = gather(store, squares[i]);
    }
    for (; generations > 0; generations--) {
        VV_UNROLLED for (int i = 0; i < count; i++) {
            evolve(circuit, terms, &cells[i]);
        }
    }
    VV_UNROLLED for (int i = 0; i < count; i++) {
        take_middle(&cells[i], &middles[i]);
    }
}

VV_INLINE void advance_all(vv_circuit circuit, vv_logic logic, const vv_nodes *store,
                           const vv_quad *squares, size_t count, unsigned generations,
                           vv_leaf *middles) {
    vv_terms terms = vv_terms_of(logic);
    size_t i = 0;
    for (; i + BATCH <= count; i += BATCH)
        advance_batch(circuit, &terms, store, squares + i, BATCH, generations, middles + i);
    for (; BATCH > 1 && i < count; i++)
        advance_batch(circuit, &terms, store, squares + i, 1, generations, middles + i);
}

void VV_WIDTH(vv_advance_leaves)(vv_logic logic, const vv_nodes *store, const vv_quad *squares,
                                 size_t count, unsigned generations, vv_leaf *middles) {
    if (logic.circuit == VV_CIRCUIT_LIFE)
        advance_all(VV_CIRCUIT_LIFE, logic, store, squares, count, generations, middles);
    else if (logic.circuit == VV_CIRCUIT_SUM_MOD_8)
        advance_all(VV_CIRCUIT_SUM_MOD_8, logic, store, squares, count, generations, middles);
    else
        advance_all(VV_CIRCUIT_SUM, logic, store, squares, count, generations, middles);
}
