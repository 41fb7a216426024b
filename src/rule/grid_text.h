/* The part of a rule's text after the colon. */
#pragma once

#include "rule/grid.h"
#include "rule/parser.h"

enum { VV_MAX_GRID_TEXT = 40 };

vivace_status vv_grid_read(const vv_parser *p, vv_text text, vv_grid *grid);

/* The canonical form, with its colon. It is empty for the open plane. */
void vv_grid_write(vv_grid grid, char text[VV_MAX_GRID_TEXT]);
