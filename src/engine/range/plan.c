/* No neighbourhood has code of its own: the planner tries the directions to sum along, and keeps
 * those that leave the least work. */
#include "engine/range/plan.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "base/memory.h"
#include "rule/range.h"

enum {
    MODEL_RANGE = 16, /* a named shape is best summed in the same way at all longer ranges */
    BORDER = VV_MAX_RISE,
};

/* ---- Weights and their differences ---- */

/* Weights row by row, inside a border of zeros for their differences to spread into. */
typedef struct weights {
    int16_t *values;
    int width, height;
} weights;

static size_t size_of(weights w) {
    return (size_t)w.width * (size_t)w.height;
}

/* Allocates room for `copies` of them. */
static vivace_status draw_weights(vv_context *context, const vv_range *range, size_t copies,
                                  weights *w) {
    w->width = 2 * (vv_range_reach(range) + BORDER) + 1;
    w->height = 2 * (range->range + BORDER) + 1;
    w->values = vv_allocate(context, copies * size_of(*w), sizeof *w->values);
    if (!w->values)
        return VIVACE_NO_MEMORY;
    for (int dy = -range->range; dy <= range->range; dy++)
        vv_range_weights(range, dy, w->values + (dy + w->height / 2) * w->width + BORDER);
    return VIVACE_OK;
}

static void turn_over(weights from, weights to) {
    for (int y = 0; y < from.height; y++)
        memcpy(to.values + y * to.width, from.values + (from.height - 1 - y) * from.width,
               (size_t)from.width * sizeof *to.values);
}

static void difference(weights w, vv_offset direction) {
    size_t step = (size_t)((ptrdiff_t)direction.dy * w.width + direction.dx);
    for (size_t i = 0, end = size_of(w) - step; i < end; i++)
        w.values[i] = (int16_t)(w.values[i] - w.values[i + step]);
}

static void take_differences(weights w, const vv_stencil *stencil) {
    for (int i = 0; i < (stencil->stride > 0) + stencil->twice; i++)
        difference(w, (vv_offset){(int16_t)stencil->stride, 0});
    for (unsigned i = 0; i < stencil->slope_count; i++)
        difference(w, stencil->slopes[i]);
}

/* The binary digits of a weight that are 1, or else those that are -1, in the form that has the
 * fewest of both (the non-adjacent form). */
static unsigned digits_of(int weight, bool negative) {
    unsigned once = (unsigned)abs(weight);
    unsigned thrice = 3 * once;
    return ((weight < 0) == negative ? thrice & ~once : once & ~thrice) >> 1;
}

static size_t count_taps(weights w) {
    size_t count = 0;
    for (size_t i = 0, end = size_of(w); i < end; i++)
        if (w.values[i])
            for (unsigned digits = digits_of(w.values[i], false) | digits_of(w.values[i], true);
                 digits; digits &= digits - 1)
                count++;
    return count;
}

/* Appends the taps that have this digit, and returns how many there are. */
static uint32_t list_taps(weights w, unsigned digit, bool negative, vv_offset **end) {
    vv_offset *start = *end;
    for (int y = 0; y < w.height; y++)
        for (int x = 0; x < w.width; x++) {
            int weight = w.values[y * w.width + x];
            if (weight && digits_of(weight, negative) >> digit & 1)
                *(*end)++ = (vv_offset){(int16_t)(x - w.width / 2), (int16_t)(y - w.height / 2)};
        }
    return (uint32_t)(*end - start);
}

static vivace_status make_shape(vv_context *context, weights w, vv_range_plan *plan,
                                struct vv_range_shape *shape) {
    take_differences(w, &plan->stencil);
    size_t count = count_taps(w);
    vv_offset *end = shape->taps = vv_allocate(context, count, sizeof *shape->taps);
    if (!end)
        return VIVACE_NO_MEMORY;
    plan->counting_cost += (double)count;
    int largest = 0;
    for (size_t i = 0, size = size_of(w); i < size; i++)
        largest = VV_MAX(largest, abs(w.values[i]));
    while (digits_of(largest, false) >> shape->round_count)
        shape->round_count++;
    for (unsigned round = 0; round < shape->round_count; round++) {
        unsigned digit = shape->round_count - 1 - round;
        shape->rounds[round].added = list_taps(w, digit, false, &end);
        shape->rounds[round].subtracted = list_taps(w, digit, true, &end);
    }
    return VIVACE_OK;
}

/* ---- Choosing the sums ---- */

static double cost_of_summing(const vv_stencil *stencil) {
    double along_rows = (stencil->stride == 1 ? 2 : 3 * stencil->stride) + 6 * stencil->twice;
    return stencil->inputs + along_rows + (1 << stencil->slope_count);
}

static void choose_sums(weights model, vv_stencil *best) {
    static const vv_offset SLOPES[] = {{0, 1}, {1, 1}, {-1, 1}, {0, 2}, {0, 1}};
    const double window_per_piece = 1.5;
    weights trial = {model.values + size_of(model), model.width, model.height};
    vv_stencil stencil = *best;
    double least = INFINITY;
    for (unsigned subset = 0; subset < 1U << VV_COUNT(SLOPES); subset++) {
        if (__builtin_popcount(subset) > VV_MAX_SLOPES)
            continue;
        stencil.slope_count = 0;
        for (unsigned rest = subset; rest; rest &= rest - 1)
            stencil.slopes[stencil.slope_count++] = SLOPES[__builtin_ctz(rest)];
        for (unsigned across = 0; across < 4; across++) {
            stencil.stride = (across + 1) / 2;
            stencil.twice = across == 2;
            double cost = cost_of_summing(&stencil) * window_per_piece;
            if (cost >= least)
                continue;
            memcpy(trial.values, model.values, size_of(model) * sizeof *trial.values);
            take_differences(trial, &stencil);
            cost += (double)(count_taps(trial) * stencil.shape_count);
            if (cost < least) {
                least = cost;
                *best = stencil;
            }
        }
    }
}

static vivace_status make_stencil(vv_context *context, vv_range *range, vv_range_plan *plan) {
    vv_stencil *stencil = &plan->stencil;
    stencil->shape_count = 1 + vv_range_is_triangular(range);
    weights w;
    if (range->digit_count == 0)
        range->range = VV_MIN(range->range, MODEL_RANGE);
    VV_TRY(draw_weights(context, range, 2, &w));
    choose_sums(w, stencil);
    vv_release(context, w.values);
    plan->summing_cost = plan->margin_cost = cost_of_summing(stencil);

    range->range = plan->reach_y;
    VV_TRY(draw_weights(context, range, stencil->shape_count, &w));
    vivace_status status = VIVACE_OK;
    if (stencil->shape_count == 2) {
        weights other = {w.values + size_of(w), w.width, w.height};
        turn_over(w, other);
        status = make_shape(context, other, plan, &stencil->shapes[1]);
    }
    if (status == VIVACE_OK)
        status = make_shape(context, w, plan, &stencil->shapes[0]);
    vv_release(context, w.values);
    return status;
}

static vivace_status make_box(vv_context *context, vv_range_plan *plan) {
    vv_offset *taps = vv_allocate(context, 2, sizeof *taps);
    if (!taps)
        return VIVACE_NO_MEMORY;
    taps[0].dx = (int16_t)plan->reach_x;
    taps[1].dx = (int16_t)(-plan->reach_x - 1);
    plan->stencil.box = true;
    plan->stencil.shape_count = 1;
    plan->stencil.shapes[0] = (struct vv_range_shape){taps, 1, {{1, 1}}};
    plan->summing_cost = 5;
    plan->margin_cost = 1.5;
    plan->counting_cost += 2;
    return VIVACE_OK;
}

/* ---- From counts to sums ----
 *
 * The kernels' sum leaves out what empty space contributes to a count, so that state 0 is 0. */

/* One input for each bit in which some state's multiplier differs from that of state 0. */
static void choose_inputs(const vv_range *range, vv_range_plan *plan) {
    vv_stencil *stencil = &plan->stencil;
    for (int32_t bit = 1; bit < 1 << VV_MAX_INPUTS; bit *= 2) {
        bool used = false;
        for (unsigned state = 1; state < range->states; state++)
            if ((range->multipliers[state] ^ range->multipliers[0]) & bit) {
                plan->inputs_of[state] |= (uint8_t)(1U << stencil->inputs);
                plan->last_counted = VV_MAX(plan->last_counted, state);
                used = true;
            }
        if (used)
            stencil->input_values[stencil->inputs++] = range->multipliers[0] & bit ? -bit : bit;
    }
    stencil->inputs = VV_MAX(stencil->inputs, 1);
}

static struct vv_span possible_sums(const vv_range *range) {
    int32_t least = 0;
    int32_t most = 0;
    for (unsigned state = 1; state < range->states; state++) {
        least = VV_MIN(least, range->multipliers[state] - range->multipliers[0]);
        most = VV_MAX(most, range->multipliers[state] - range->multipliers[0]);
    }
    return (struct vv_span){range->positive * least + range->negative * most,
                            range->positive * most + range->negative * least};
}

static vv_sum_span in_lanes(int32_t first, int32_t more, unsigned bytes) {
    uint32_t mask = UINT32_MAX >> (32 - 8 * bytes);
    return (vv_sum_span){((uint32_t)first & mask) * (UINT32_MAX / mask),
                         ((uint32_t)more & mask) * (UINT32_MAX / mask)};
}

/* `inverted` tells whether the stored cells are the dead ones, before the step and after it. */
static vivace_status make_condition(vv_context *context, const vv_range *range, unsigned bytes,
                                    bool stored_live, const bool inverted[2],
                                    vv_condition *condition) {
    bool live = stored_live != inverted[0];
    const vv_range_counts *counts = live ? &range->survival : &range->birth;
    condition->spans = vv_allocate(context, counts->size + 1, sizeof *condition->spans);
    if (!condition->spans)
        return VIVACE_NO_MEMORY;
    int32_t base = vv_range_uniform_sum(range, inverted[0]) + (live ? range->own : 0);
    struct vv_span possible = possible_sums(range);
    for (size_t i = 0; i < counts->size; i++) {
        struct vv_span span = counts->spans[i];
        int32_t first = VV_MAX(inverted[0] ? base - span.last : span.first - base, possible.first);
        int32_t last = VV_MIN(inverted[0] ? base - span.first : span.last - base, possible.last);
        if (first <= last)
            condition->spans[condition->count++] = in_lanes(first, last - first, bytes);
    }
    condition->opposite = inverted[1];
    if (condition->count == 0) { /* the kernels expect a span: none is the opposite of all */
        condition->spans[condition->count++] = in_lanes(0, -1, bytes);
        condition->opposite = !condition->opposite;
    }
    return VIVACE_OK;
}

vivace_status vv_range_plan_make(vv_context *context, const vv_rule *rule, vv_range_plan *plan) {
    vv_range range;
    VV_TRY(vv_range_of(context, rule, &range));
    plan->reach_x = vv_range_reach(&range);
    plan->reach_y = range.range;
    choose_inputs(&range, plan);
    struct vv_span possible = possible_sums(&range);
    int32_t spread = possible.last - possible.first;
    unsigned bytes = spread <= UINT8_MAX ? 1 : spread <= UINT16_MAX ? 2 : 4;
    plan->stencil.lane_bytes = bytes;

    plan->fills_grid = range.states > 2 && vv_range_fills_space(&range);
    bool substitute = range.states == 2 && vv_range_fills_space(&range);
    /* By parity, with the even one again for after the odd. */
    const bool inverted[3] = {substitute && !rule->alternates, substitute,
                              substitute && !rule->alternates};
    for (int odd = 0; odd < 2; odd++)
        for (int live = 0; live < 2; live++) {
            vv_condition *condition = &plan->conditions[odd][live];
            VV_TRY(make_condition(context, &range, bytes, live, inverted + odd, condition));
            plan->counting_cost += (double)condition->count;
        }
    return range.shape == 'M' ? make_box(context, plan) : make_stencil(context, &range, plan);
}

void vv_range_plan_release(vv_context *context, vv_range_plan *plan) {
    for (int i = 0; i < 2; i++) {
        vv_release(context, plan->stencil.shapes[i].taps);
        vv_release(context, plan->conditions[i][0].spans);
        vv_release(context, plan->conditions[i][1].spans);
    }
}
