/* Conversion between blocks and arrays with one byte a cell, whose first byte is the top left cell
 * of `rect` and whose rows are `stride` bytes apart. */
#pragma once

#include "pattern/blocks.h"

void vv_blocks_to_bytes(const vv_blocks *blocks, vv_rect rect, uint8_t *bytes, size_t stride);

/* Adds the cells to blocks that have none in `rect`. Refuses a state of `states` or more. */
vivace_status vv_blocks_from_bytes(vv_blocks *blocks, vv_rect rect, const uint8_t *bytes,
                                   size_t stride, unsigned states);
