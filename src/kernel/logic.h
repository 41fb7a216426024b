/* A rule in the form that the circuits take it.
 *
 * Let c be a cell and s0..s3 the bits of the sum of its 3x3 neighbourhood, itself included. Any
 * B/S rule is a polynomial in those bits, with XOR as addition and AND as multiplication. Bit i of
 * `terms`, for i below 16, is the coefficient of the product of c, s0, s1 and s2 as picked by the
 * bits of i. Bits 16, 17 and 18 are those of s3, s3 c and s3 s0, which is all that sums of 8 and 9
 * can need. The terms are data, so a new rule needs no new code.
 */
#pragma once

#include <stdint.h>

typedef enum vv_circuit {
    VV_CIRCUIT_LIFE,      /* B3/S23 alone; needs no terms */
    VV_CIRCUIT_SUM_MOD_8, /* rules without terms in s3 */
    VV_CIRCUIT_SUM,       /* every rule */
    VV_CIRCUITS
} vv_circuit;

enum { VV_TERMS = 19 };

typedef struct vv_logic {
    vv_circuit circuit; /* the cheapest that computes the rule */
    uint32_t terms;
} vv_logic;

/* For the outcomes of each number of neighbours, as bits. */
vv_logic vv_logic_for(unsigned birth, unsigned survival);

/* For a life-like rule. */
struct vv_rule;
vv_logic vv_logic_of(const struct vv_rule *rule);
