#pragma once

#include "analysis/growth.h"
#include "analysis/shape.h"

/* What a shape becomes, as a whole. The limits are not 0. Strings lie in the lab's arena. */
vivace_identity vv_identify(vv_lab *lab, vv_shape start, vivace_limits limits);

/* The same, but only for linear growth, and of a shape that is not empty. If there is none, the
 * apgcode is NULL. */
vv_growth vv_growth_of(vv_lab *lab, vv_shape start, vivace_limits limits);

/* Says which limit a run has reached. */
const char *vv_limit_reached(vv_lab *lab, vivace_limits limits, uint64_t population);
