/* Catagolue's names for objects (Adam P. Goucher), in Allan Wechsler's format. */
#pragma once

#include "analysis/shape.h"

/* An object with more cells than this in all its phases is named as oversized: ov_p1234. */
enum { VV_MAX_CODED_CELLS = 1 << 22 };

/* The canonical code of a shape that recurs after `period` generations, and no sooner. */
const char *vv_apgcode_of(vv_lab *lab, vv_shape shape, uint64_t period, bool moves);
