/* HashLife's base case. A two-state leaf is read as eight 32-bit pairs of rows, the even row in the
 * low half.
 */
#include <string.h>

#include "base/bits.h"
#include "kernel/kernels.h"
#include "kernel/simd/descent.h"
#include "kernel/simd/stack.h"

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
    stack_leaves(vv_leaf_at(store, square.child[VV_QUAD_NW]),
                 vv_leaf_at(store, square.child[VV_QUAD_SW]), west);
    stack_leaves(vv_leaf_at(store, square.child[VV_QUAD_NE]),
                 vv_leaf_at(store, square.child[VV_QUAD_SE]), east);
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
    vv_terms terms = VV_TERMS_OF(logic);
    size_t i = 0;
    for (; i + BATCH <= count; i += BATCH)
        advance_batch(circuit, &terms, store, squares + i, BATCH, generations, middles + i);
    for (; BATCH > 1 && i < count; i++)
        advance_batch(circuit, &terms, store, squares + i, 1, generations, middles + i);
}

/* Advances the rows of a stack that its middle `height / 2` depend on. */
static void advance_stack(const vv_program *program, bool odd, vv_stack *stack, int height,
                          unsigned generations) {
    for (unsigned done = 0; done < generations; done++) {
        int top = height / 4 + 1 + (int)done - (int)generations;
        VV_WIDTH(vv_step_stack)(program, odd ^ (done & 1), stack, top, height - top);
    }
}

static void advance_stacked(const vv_program *program, bool odd, const vv_nodes *store,
                            const vv_quad *squares, size_t count, unsigned generations,
                            vv_leaf *middles) {
    window cells[LANES_32];
    for (size_t i = 0; i < LANES_32; i++)
        cells[i] = gather(store, i < count ? squares[i] : (vv_quad){0});
    vv_stack stack;
    VV_WIDTH(vv_stack_windows)(cells, stack.rows[0]);
    advance_stack(program, odd, &stack, VV_WINDOW, generations);
    VV_WIDTH(vv_unstack_windows)(stack.rows[0], cells);
    for (size_t i = 0; i < count; i++)
        take_middle(&cells[i], &middles[i]);
}

/* ---- More states: a square is 8x8 bytes, and a row of it one word ---- */

enum { SIDE = 2 * VV_BYTE_LEAF_SIDE };

VV_INLINE void gather_bytes(const vv_nodes *store, vv_quad square, uint8_t cells[SIDE][SIDE]) {
    VV_UNROLLED for (int y = 0; y < SIDE; y++) {
        uint32_t halves[2];
        VV_UNROLLED for (int x = 0; x < 2; x++) {
            const vv_leaf *leaf = vv_leaf_at(store, square.child[y / VV_BYTE_LEAF_SIDE * 2 + x]);
            memcpy(&halves[x], leaf->states[y % VV_BYTE_LEAF_SIDE], sizeof halves[x]);
        }
        uint64_t row = halves[0] | (uint64_t)halves[1] << 32;
        memcpy(cells[y], &row, sizeof row);
    }
}

/* Computes the middle `side` by `side` cells into rows that are `stride` apart. */
VV_INLINE void walk_middle(const vv_rule_tree *tree, unsigned neighbours, const uint8_t *cells,
                           int side, uint8_t *restrict next, size_t stride) {
    const uint32_t *entries = tree->entries;
    uint32_t root = tree->root;
    cells += ((SIDE - side) / 2 - 1) * (SIDE + 1);
    for (int y = 0; y < side; y++) {
        VV_UNROLLED for (int x = 0; x < side; x++) {
            next[y * stride + x] =
                vv_rule_tree_next(entries, root, neighbours, cells + y * SIDE + x, SIDE);
        }
    }
}

VV_INLINE void walk_squares(const vv_rule_tree *tree, unsigned neighbours, const vv_nodes *store,
                            const vv_quad *squares, size_t count, unsigned generations,
                            vv_leaf *middles) {
    for (size_t i = 0; i < count; i++) {
        uint8_t cells[2][SIDE][SIDE];
        gather_bytes(store, squares[i], cells[0]);
        if (generations == 2)
            walk_middle(tree, neighbours, (uint8_t *)cells[0], SIDE - 2,
                        (uint8_t *)cells[1] + SIDE + 1, SIDE);
        middles[i] = (vv_leaf){0};
        walk_middle(tree, neighbours, (uint8_t *)cells[generations == 2], VV_BYTE_LEAF_SIDE,
                    (uint8_t *)&middles[i], VV_BYTE_LEAF_SIDE);
    }
}

/* Replaces `count` rows, from the second on, by their next states. Each lane holds a square. */
VV_INLINE void shuffle_rows(bool wide, const vv_program *program, vv_word *rows, int count) {
    vv_word columns[3][SIDE];
    VV_UNROLLED for (int y = 0; y < count + 2; y++) {
        columns[0][y] = rows[y] << 8;
        columns[1][y] = rows[y];
        columns[2][y] = rows[y] >> 8;
    }
    vv_word at[SIDE] = {0};
    for (unsigned depth = 0; depth <= program->tree->neighbours; depth++) {
        const uint8_t *cell = vv_cell_for_level(program, depth);
        vv_descend(wide, program, depth, &columns[cell[1]][cell[0]], at, count);
    }
    VV_UNROLLED for (int y = 0; y < count; y++) {
        rows[y + 1] = at[y];
    }
}

VV_INLINE void shuffle_squares(bool wide, const vv_program *program, const vv_nodes *store,
                               const vv_quad *squares, size_t count, unsigned generations,
                               vv_leaf *middles) {
    vv_word rows[SIDE] = {0};
    for (size_t i = 0; i < count; i++) {
        uint8_t cells[SIDE][SIDE];
        gather_bytes(store, squares[i], cells);
        VV_UNROLLED for (int y = 0; y < SIDE; y++) {
            memcpy((uint64_t *)&rows[y] + i, cells[y], SIDE);
        }
    }
    if (generations == 2)
        shuffle_rows(wide, program, rows, SIDE - 2);
    shuffle_rows(wide, program, rows + 1, VV_BYTE_LEAF_SIDE);
    for (size_t i = 0; i < count; i++) {
        middles[i] = (vv_leaf){0};
        VV_UNROLLED for (int y = 0; y < VV_BYTE_LEAF_SIDE; y++) {
            memcpy(middles[i].states[y], (const uint8_t *)&rows[y + SIDE / 4] + SIDE * i + SIDE / 4,
                   VV_BYTE_LEAF_SIDE);
        }
    }
}

/* Takes a vector of squares at a time, while enough are left for shuffles to pay. */
static void advance_by_tree(const vv_program *program, const vv_nodes *store,
                            const vv_quad *squares, size_t count, unsigned generations,
                            vv_leaf *middles) {
    const vv_rule_tree *tree = program->tree;
    bool wide = VV_X86_BYTES == 64 && program->wide_shuffles;
    double shuffling = vv_shuffling_seconds(&program->small, LANES_64, wide) + 15e-9;
    double walking = (tree->neighbours + 1) * 6e-9;
    for (size_t some; (double)(some = VV_MIN(count, LANES_64)) * walking > shuffling;
         count -= some) {
        if (wide)
            shuffle_squares(true, program, store, squares, some, generations, middles);
        else
            shuffle_squares(false, program, store, squares, some, generations, middles);
        squares += some;
        middles += some;
    }
    if (tree->neighbours == VV_SIEVE)
        walk_squares(tree, VV_SIEVE, store, squares, count, generations, middles);
    else if (tree->neighbours == 4)
        walk_squares(tree, 4, store, squares, count, generations, middles);
    else
        walk_squares(tree, 8, store, squares, count, generations, middles);
}

/* Each byte of a stack's row takes a square. */
static void advance_planes(const vv_program *program, const vv_nodes *store, const vv_quad *squares,
                           size_t count, unsigned generations, vv_leaf *middles) {
    vv_stack stack;
    for (unsigned plane = 0; plane < program->planes; plane++)
        memset(stack.rows[plane], 0, SIDE * sizeof(vv_word));
    for (size_t i = 0; i < count; i++) {
        uint8_t cells[SIDE][SIDE];
        gather_bytes(store, squares[i], cells);
        for (unsigned plane = 0; plane < program->planes; plane++) {
            VV_UNROLLED for (int y = 0; y < SIDE; y++) {
                uint64_t row = 0;
                memcpy(&row, cells[y], sizeof row);
                ((uint8_t *)&stack.rows[plane][y])[i] = VV_PACK_LOW_BITS(row >> plane);
            }
        }
    }
    advance_stack(program, false, &stack, SIDE, generations);
    for (size_t i = 0; i < count; i++) {
        middles[i] = (vv_leaf){0};
        VV_UNROLLED for (int y = 0; y < VV_BYTE_LEAF_SIDE; y++) {
            uint32_t states = 0;
            for (unsigned plane = 0; plane < program->planes; plane++) {
                uint32_t bits =
                    ((const uint8_t *)&stack.rows[plane][y + SIDE / 4])[i] >> SIDE / 4 & 15;
                states |= (uint32_t)VV_SPREAD_BITS(bits) << plane;
            }
            memcpy(middles[i].states[y], &states, sizeof states);
        }
    }
}

static void advance_bytes(const vv_program *program, const vv_nodes *store, const vv_quad *squares,
                          size_t count, unsigned generations, vv_leaf *middles) {
    if (generations == 0) {
        for (size_t i = 0; i < count; i++) {
            uint8_t cells[SIDE][SIDE];
            gather_bytes(store, squares[i], cells);
            middles[i] = (vv_leaf){0};
            for (int y = 0; y < VV_BYTE_LEAF_SIDE; y++)
                memcpy(middles[i].states[y], &cells[y + SIDE / 4][SIDE / 4], VV_BYTE_LEAF_SIDE);
        }
    } else if (program->family != VV_TREE) {
        for (size_t i = 0; i < count; i += VV_VECTOR_BYTES)
            advance_planes(program, store, squares + i, VV_MIN(count - i, VV_VECTOR_BYTES),
                           generations, middles + i);
    } else {
        advance_by_tree(program, store, squares, count, generations, middles);
    }
}

void VV_WIDTH(vv_advance_leaves)(const vv_program *program, bool odd, const vv_nodes *store,
                                 const vv_quad *squares, size_t count, unsigned generations,
                                 vv_leaf *middles) {
    vv_logic logic = program->steps[0].logic;
    if (vv_nodes_hold_bytes(store))
        advance_bytes(program, store, squares, count, generations, middles);
    else if (generations > 0 && !program->life_like)
        for (size_t i = 0; i < count; i += LANES_32)
            advance_stacked(program, odd, store, squares + i, VV_MIN(count - i, LANES_32),
                            generations, middles + i);
    else
        VV_WITH_CIRCUIT(logic.circuit, advance_all, logic, store, squares, count, generations,
                        middles);
}
