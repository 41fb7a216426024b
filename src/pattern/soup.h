#pragma once

#include "pattern/blocks.h"

/* Adds random cells in `rect`, each live with probability `density` (0 to 1). */
vivace_status vv_blocks_add_soup(vv_blocks *blocks, vv_rect rect, double density, uint64_t seed);

/* Only the rows `rect` of such a soup, which starts at the row `top`. */
vivace_status vv_blocks_add_soup_rows(vv_blocks *blocks, vv_rect rect, vv_wide top, double density,
                                      uint64_t seed);
