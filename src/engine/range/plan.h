/* A rule with a range, in the form that the kernels run it. */
#pragma once

#include "kernel/range.h"
#include "rule/rule.h"

typedef struct vv_range_plan {
    vv_stencil stencil;
    vv_condition conditions[2][2]; /* by the generation's parity, for dead cells and live ones */
    uint8_t inputs_of[256];        /* by state, the inputs in which its cells are set */
    unsigned last_counted;         /* no higher state is in any */
    int reach_x, reach_y;
    bool fills_grid; /* cells are born in empty space, and no substitute rule hides it */
    /* In taps, the time for a vector of the piece, of the window's rows beside and across it, and
     * of those above and below. */
    double counting_cost, summing_cost, margin_cost;
} vv_range_plan;

/* Fills a zeroed plan. Release it even after a failure. */
vivace_status vv_range_plan_make(vv_context *context, const vv_rule *rule, vv_range_plan *plan);
void vv_range_plan_release(vv_context *context, vv_range_plan *plan);
