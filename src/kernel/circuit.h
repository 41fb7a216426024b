/* The Boolean circuits that compute a rule, one cell for each bit of a word. Every bit-sliced
 * kernel, on the CPU or a GPU, takes its logic from here.
 *
 * Before including this file, define:
 *   vv_word             a type with the bitwise operators
 *   VV_GATE             the specifiers of an inline function
 *   VV_UNROLLED         a prefix that unrolls a loop
 *   VV_LUT3(t, x, y, z) only where three-input gates exist: bit 4x + 2y + z of the constant t
 *   VV_LINEAR(l, x, h)  only on a GPU: l ^ (x & h), where l and h are all zeros or all ones
 *
 * A 3x3 neighbourhood is taken as three parallel lines of three cells. Each line is summed once
 * and serves three neighbourhoods. Whether lines are rows or columns makes no difference.
 *
 * A `circuit` argument should be a constant, so that one branch remains.
 */
#pragma once

#include "kernel/logic.h"

/* The sum of three cells, as two bits. */
typedef struct vv_sum {
    vv_word ones, twos;
} vv_sum;

/* The line through the cell being computed. */
typedef struct vv_line {
    vv_word before, cell, after;
    vv_sum sum;
} vv_line;

/* The next states of the cells on two lines that lie side by side. */
typedef struct vv_twins {
    vv_word first, second;
} vv_twins;

/* The sum of a neighbourhood. */
typedef struct vv_total {
    vv_word ones, twos, fours, eights;
} vv_total;

/* Terms 2i and 2i + 1 of vv_logic together make a factor that depends on the cell alone. */
enum { VV_FACTORS = (VV_TERMS + 1) / 2 };

/* low ^ (bit & high) */
VV_GATE vv_word vv_horner(vv_word low, vv_word bit, vv_word high) {
#ifdef VV_LUT3
    return VV_LUT3(0x6A, high, bit, low);
#else
    return low ^ (bit & high);
#endif
}

#ifdef VV_LINEAR

/* vv_logic's terms, each as a word of all zeros or all ones. */
typedef struct vv_terms {
    vv_word term[VV_TERMS];
} vv_terms;

VV_GATE void vv_find_factors(const vv_terms *terms, vv_word cell, vv_word *factor) {
    VV_UNROLLED for (int i = 0; i < VV_TERMS - 1; i += 2) {
        factor[i / 2] = VV_LINEAR(terms->term[i], cell, terms->term[i + 1]);
    }
    factor[VV_FACTORS - 1] = terms->term[VV_TERMS - 1];
}

#else

/* A factor is 0, 1, the cell or its opposite. With those four in memory, it takes a load but no
 * gate, and the rule takes no vector registers. */
typedef struct vv_terms {
    vv_word *choices;
    const vv_word *chosen[VV_FACTORS];
} vv_terms;

VV_GATE vv_terms vv_terms_in(vv_word choices[4], vv_logic logic) {
    vv_terms terms = {.choices = choices};
    VV_UNROLLED for (int i = 0; i < VV_FACTORS; i++) {
        terms.chosen[i] = choices + (logic.terms >> 2 * i & 3);
    }
    return terms;
}

/* They last until the end of the block. */
#define VV_TERMS_OF(logic) vv_terms_in((vv_word[4]){{0}, ~(vv_word){0}}, logic)

VV_GATE void vv_find_factors(const vv_terms *terms, vv_word cell, vv_word *factor) {
    terms->choices[2] = cell;
    terms->choices[3] = ~cell;
    VV_UNROLLED for (int i = 0; i < VV_FACTORS; i++) {
        factor[i] = *terms->chosen[i];
    }
}

#endif

/* The polynomial with four factors in the sum's two lowest bits. */
VV_GATE vv_word vv_quartet(const vv_word *factor, vv_total total) {
    return vv_horner(vv_horner(factor[0], total.ones, factor[1]), total.twos,
                     vv_horner(factor[2], total.ones, factor[3]));
}

/* Any B/S rule, as the polynomial that vv_logic describes. */
VV_GATE vv_word vv_polynomial(vv_circuit circuit, const vv_terms *terms, vv_word cell,
                              vv_total total) {
    vv_word factor[VV_FACTORS];
    vv_find_factors(terms, cell, factor);
    vv_word next = vv_horner(vv_quartet(factor, total), total.fours, vv_quartet(factor + 4, total));
    if (circuit == VV_CIRCUIT_SUM_MOD_8)
        return next;
    return vv_horner(next, total.eights, vv_horner(factor[8], total.ones, factor[9]));
}

#ifdef VV_LUT3

VV_GATE vv_sum vv_add(vv_word a, vv_word b, vv_word c) {
    vv_sum sum = {VV_LUT3(0x96, a, b, c), VV_LUT3(0xE8, a, b, c)};
    return sum;
}

/* Adam P. Goucher's circuit: six gates, and two for the line's sum. On x86 a gate overwrites its
 * first input, so that is always one that is not needed again if `one` is not. */
VV_GATE vv_word vv_life(vv_sum one, vv_line own, vv_sum other) {
    vv_word odd = VV_LUT3(0x96, one.ones, other.ones, own.before);
    vv_word carry = VV_LUT3(0xD4, own.before, other.ones, odd);
    vv_word f = VV_LUT3(0x5E, odd, own.cell, own.after);
    vv_word g = VV_LUT3(0xC2, carry, f, own.cell);
    return VV_LUT3(0xE0, VV_LUT3(0x16, one.twos, g, other.twos), f, g);
}

/* The next state of `own.cell`. */
VV_GATE vv_word vv_next(vv_circuit circuit, const vv_terms *terms, vv_sum one, vv_line own,
                        vv_sum other) {
    if (circuit == VV_CIRCUIT_LIFE)
        return vv_life(one, own, other);
    vv_sum low = vv_add(one.ones, own.sum.ones, other.ones);
    vv_sum high = vv_add(one.twos, own.sum.twos, other.twos);
    vv_word fours = vv_horner(high.twos, low.twos, high.ones);
    vv_total total = {low.ones, low.twos ^ high.ones, fours, high.twos & ~fours};
    return vv_polynomial(circuit, terms, own.cell, total);
}

VV_GATE vv_twins vv_next_twins(vv_circuit circuit, const vv_terms *terms, vv_sum before,
                               vv_line first, vv_line second, vv_sum after) {
    vv_twins next = {vv_next(circuit, terms, before, first, second.sum),
                     vv_next(circuit, terms, first.sum, second, after)};
    return next;
}

#else

VV_GATE vv_sum vv_add(vv_word a, vv_word b, vv_word c) {
    vv_sum sum = {a ^ (b ^ c), (b & c) | (a & (b ^ c))};
    return sum;
}

/* The next state of a cell on line `a` or `b`, which twins have in common. The circuits were found
 * by a search for the most gates on those two lines alone, as the compiler computes these once. */
VV_GATE vv_word vv_next_twin(vv_circuit circuit, const vv_terms *terms, vv_word cell, vv_sum a,
                             vv_sum b, vv_sum outer) {
    vv_word odd_ones = a.ones ^ b.ones;
    vv_word odd_twos = a.twos ^ b.twos;
    vv_word both_twos = a.twos & b.twos;
    vv_word ones = odd_ones ^ outer.ones;
    if (circuit == VV_CIRCUIT_LIFE) {
        vv_word mixed_ones = (outer.ones ^ a.ones) | odd_ones;
        vv_word not_3_or_4 = (odd_twos ^ outer.twos) ^ mixed_ones; /* modulo 4 */
        vv_word under_7 = ((odd_twos ^ b.ones) | mixed_ones) ^ both_twos;
        return under_7 & ~not_3_or_4 & (ones | cell);
    }
    vv_word carried = (odd_twos ^ (a.ones | b.ones)) ^ (odd_ones & ~outer.ones);
    vv_word fours = (a.twos | b.twos) ^ ((odd_twos ^ outer.twos) & carried);
    vv_total total = {ones, carried ^ outer.twos, fours, both_twos & ~fours};
    return vv_polynomial(circuit, terms, cell, total);
}

VV_GATE vv_twins vv_next_twins(vv_circuit circuit, const vv_terms *terms, vv_sum before,
                               vv_line first, vv_line second, vv_sum after) {
    vv_twins next = {vv_next_twin(circuit, terms, first.cell, first.sum, second.sum, before),
                     vv_next_twin(circuit, terms, second.cell, first.sum, second.sum, after)};
    return next;
}

#endif

VV_GATE vv_line vv_line_of(vv_word before, vv_word cell, vv_word after) {
    vv_line line = {before, cell, after, vv_add(before, cell, after)};
    return line;
}
