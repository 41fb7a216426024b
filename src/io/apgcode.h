/* Reading Catagolue's names for objects. analysis/apgcode.c makes them, and has the format. */
#pragma once

#include "io/reader.h"

/* Whether the text starts as an apgcode of any kind does, and goes on in its alphabet. */
bool vv_is_apgcode(vv_text text);

/* Starts at the code. Its top left goes to (0, 0), or it is centred on a bounded grid. */
vivace_status vv_read_apgcode(vv_reader *reader);
