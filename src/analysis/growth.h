/* Telling how a pattern grows from its populations, as Catagolue does. */
#pragma once

#include "analysis/lab.h"

/* Populations at equal intervals, in a lab's arena. */
typedef struct vv_series {
    uint64_t *values;
    size_t count;
} vv_series;

static inline void vv_series_add(vv_lab *lab, vv_series *series, uint64_t value) {
    series->values = vv_lab_extend(lab, series->values, series->count, sizeof value);
    series->values[series->count++] = value;
}

typedef struct vv_growth {
    uint64_t period, cells; /* it gains this many in a period, on average */
    uint64_t onset;
    const char *apgcode;
} vv_growth;

/* Whether the population of each generation has grown periodically through the series' later
 * half, for at least four periods. */
bool vv_grows_linearly(vv_lab *lab, vv_series populations, vv_growth *growth);

/* zz_LINEAR and so on, by the exponent of the cumulative population over the series' later half,
 * which is 1 without growth. */
const char *vv_growth_class(vv_series populations);
