/* Catagolue's names for objects (Adam P. Goucher), in Allan Wechsler's format. */
#pragma once

#include "analysis/shape.h"
#include "base/text.h"

/* An object with more cells than this in all its phases is named as oversized: ov_p1234. */
enum { VV_MAX_CODED_CELLS = 1 << 22 };

/* The canonical code of a shape that recurs after `period` generations, and no sooner. */
const char *vv_apgcode_of(vv_lab *lab, vv_shape shape, uint64_t period, bool moves);

/* Whether the text starts as an apgcode of any kind does, and goes on in its alphabet. */
bool vv_is_apgcode(vv_text text);

/* Adds the cells of such a code to blocks for this many states, with its top left at (0, 0). */
vivace_status vv_apgcode_read(vv_text code, unsigned states, vv_blocks *blocks);
