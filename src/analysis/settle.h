/* Running a shape until it is debris. The limits are not 0, and results lie in the lab's arena. */
#pragma once

#include "analysis/debris.h"
#include "analysis/growth.h"

typedef struct vv_outcome {
    vv_shape start;
    bool settled;
    uint64_t generation; /* of the debris, or where the run gave up */
    vv_debris debris;
    vv_shape last;         /* if it has not settled; empty if it has exploded */
    vv_series populations; /* sampled on the way */
} vv_outcome;

vv_outcome vv_run_to_debris(vv_lab *lab, vv_shape start, vivace_limits limits);

/* The first generation from which the cells are exactly the outcome's debris. */
uint64_t vv_lifespan_of(vv_lab *lab, const vv_outcome *outcome);

/* The yl codes of the parts of an unsettled outcome that grow linearly. */
vv_codes vv_name_growth(vv_lab *lab, const vv_outcome *outcome);

vivace_settlement vv_settle(vv_lab *lab, vv_shape start, vivace_limits limits);

/* For qsort(): the commonest tally first, and then by apgcode. */
int vv_compare_tallies(const void *a, const void *b);
