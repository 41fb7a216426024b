/* Larger than Life and HROT rules. A cell's count is the sum, over the cells within reach, of the
 * place's weight times the multiplier of the state there; a live cell adds `own` to that. */
#pragma once

#include "rule/parser.h"
#include "rule/rule.h"

enum { VV_MAX_RANGE = 500, VV_MAX_SPANS = 512 /* more do not fit a rule's text */ };

/* Counts, as ascending spans that neither overlap nor touch. */
typedef struct vv_range_counts {
    size_t size;
    struct vv_span {
        int32_t first, last;
    } spans[VV_MAX_SPANS];
} vv_range_counts;

typedef struct vv_range {
    int range;
    unsigned states;
    bool hrot;    /* the notation with lists */
    bool middle;  /* M1 */
    char shape;   /* what follows the N, in upper case */
    char lattice; /* 'H' or 'L' after the digits of @ or W, or 0 */
    vv_range_counts birth, survival;
    size_t digit_count;
    uint8_t digits[VV_MAX_RULE_TEXT]; /* of @ or W */
    bool weighs_states;
    uint8_t multipliers[VV_MAX_STATES];

    int own;
    int32_t positive, negative; /* the sums of the weights of each sign */
} vv_range;

/* Fills in a rule from its notation and its `grid`, whose sides may be raised. `text` is left
 * without the grid. */
vivace_status vv_range_read(const vv_parser *whole, vv_text notation, vv_rule *rule);

/* Spells out a rule of the family VV_RANGE. */
vivace_status vv_range_of(vv_context *context, const vv_rule *rule, vv_range *range);

/* How far the neighbourhood extends sideways. Up and down, that is the range. */
static inline int vv_range_reach(const vv_range *range) {
    return range->shape == 'L' ? 2 * range->range : range->range;
}

/* Whether cells with an odd x + y have the neighbourhood upside down. */
static inline bool vv_range_is_triangular(const vv_range *range) {
    return range->shape == 'L' || range->lattice == 'L';
}

/* The weights of row `dy`, from -reach to reach, around a cell with an even x + y. The middle has
 * the weight that keeps the shape simplest, which `own` corrects. */
void vv_range_weights(const vv_range *range, int dy, int16_t *weights);

/* The part of the count that comes from the weights, where all cells have this state. */
static inline int32_t vv_range_uniform_sum(const vv_range *range, unsigned state) {
    return (range->positive + range->negative) * range->multipliers[state];
}

/* Whether cells are born in empty space (B0), and whether they survive in full space. */
bool vv_range_fills_space(const vv_range *range);
bool vv_range_keeps_space_full(const vv_range *range);
