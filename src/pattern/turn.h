/* Turning and pasting one zone, which blocks and trees both come down to. */
#pragma once

#include "pattern/blocks.h"

/* The bits of a vivace_turn, applied from the highest. */
enum { VV_NEGATES_X = 1, VV_NEGATES_Y = 2, VV_SWAPS = 4 };

vv_rect vv_turn_rect(vv_rect rect, vivace_turn turn);

/* Turns one plane about the zone's centre. */
void vv_turn_rows(uint64_t rows[VV_ZONE], vivace_turn turn);

/* Both are laid out as blocks. */
void vv_paste_rows(uint64_t *to, const uint64_t *from, unsigned planes, vivace_paste_mode mode);
