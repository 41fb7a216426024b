/* The Boolean circuits that compute a rule, one cell for each bit of a word. Every bit-sliced
 * kernel, on the CPU or a GPU, takes its logic from here.
 *
 * Before including this file, define:
 *   vv_word             a type with the bitwise operators
 *   VV_GATE             the specifiers of an inline function
 *   VV_LUT3(t, x, y, z) only where three-input gates exist: bit 4x + 2y + z of the constant t
 *   VV_LINEAR(l, x, h)  optionally, a faster l ^ (x & h) where l and h are all zeros or all ones
 *
 * A 3x3 neighbourhood is taken as three parallel lines of three cells. Each line is summed once
 * and serves three neighbourhoods. Whether lines are rows or columns makes no difference.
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

/* vv_logic's terms, each as a word of all zeros or all ones. */
typedef struct vv_terms {
    vv_word term[VV_TERMS];
} vv_terms;

#ifdef VV_LUT3

VV_GATE vv_sum vv_add(vv_word a, vv_word b, vv_word c) {
    vv_sum sum = {VV_LUT3(0x96, a, b, c), VV_LUT3(0xE8, a, b, c)};
    return sum;
}

/* low ^ (bit & high) */
VV_GATE vv_word vv_horner(vv_word low, vv_word bit, vv_word high) {
    return VV_LUT3(0x6A, high, bit, low);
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

#else

VV_GATE vv_sum vv_add(vv_word a, vv_word b, vv_word c) {
    vv_sum sum = {(a ^ c) ^ b, (a & c) | ((a ^ c) & b)};
    return sum;
}

VV_GATE vv_word vv_horner(vv_word low, vv_word bit, vv_word high) {
    return low ^ (bit & high);
}

/* Tomas Rokicki's circuit: fourteen gates, and five for the line's sum, two of which it shares. */
VV_GATE vv_word vv_life(vv_sum one, vv_line own, vv_sum other) {
    vv_word pair = own.before & own.after;
    vv_sum low = vv_add(one.ones, own.before ^ own.after, other.ones);
    vv_word odd_twos = (one.twos ^ other.twos) ^ (low.twos ^ pair);
    vv_word one_side = (one.twos | other.twos) ^ (low.twos | pair);
    return odd_twos & one_side & (low.ones | own.cell);
}

#endif

VV_GATE vv_line vv_line_of(vv_word before, vv_word cell, vv_word after) {
    vv_line line = {before, cell, after, vv_add(before, cell, after)};
    return line;
}

#ifndef VV_LINEAR
#define VV_LINEAR vv_horner
#endif

/* The polynomial with four terms in two variables. */
VV_GATE vv_word vv_quartet(const vv_word *term, vv_word a, vv_word b) {
    return vv_horner(VV_LINEAR(term[0], a, term[1]), b, VV_LINEAR(term[2], a, term[3]));
}

/* Any B/S rule, as the polynomial that vv_logic describes. */
VV_GATE vv_word vv_polynomial(vv_circuit circuit, const vv_terms *terms, vv_sum one, vv_line own,
                              vv_sum other) {
    const vv_word *term = terms->term;
    vv_sum low = vv_add(one.ones, own.sum.ones, other.ones);
    vv_sum high = vv_add(one.twos, own.sum.twos, other.twos);
    vv_word twos = low.twos ^ high.ones;
    vv_word fours = vv_horner(high.twos, low.twos, high.ones);
    vv_word under_four = vv_horner(vv_quartet(term, own.cell, low.ones), twos,
                                   vv_quartet(term + 4, own.cell, low.ones));
    vv_word from_four = vv_horner(vv_quartet(term + 8, own.cell, low.ones), twos,
                                  vv_quartet(term + 12, own.cell, low.ones));
    vv_word next = vv_horner(under_four, fours, from_four);
    if (circuit == VV_CIRCUIT_SUM_MOD_8)
        return next;
    vv_word eights = high.twos & ~fours;
    vv_word fix = vv_horner(VV_LINEAR(term[16], own.cell, term[17]), low.ones, term[18]);
    return vv_horner(next, eights, fix);
}

/* The next state of `own.cell`. `circuit` should be a constant, so that one branch remains. */
VV_GATE vv_word vv_next(vv_circuit circuit, const vv_terms *terms, vv_sum one, vv_line own,
                        vv_sum other) {
    if (circuit == VV_CIRCUIT_LIFE)
        return vv_life(one, own, other);
    return vv_polynomial(circuit, terms, one, own, other);
}
