/* What the page shows.
 *
 * A frame holds only the strips that the page lacks: the sliding window asks for them as it moves.
 * A strip is its left, top, width and height within the frame, and then its pixels row by row, as
 * stretches: a count of zeros, a count of bytes, and those bytes. Numbers have 32 bits, the low
 * byte first. */
#pragma once

#include "stage.h"

/* x, y, shrink, width and height are a viewport, and `serial` names the last frame that the page
 * has. With `follow`, the viewport is centred on the pattern, whose `bounds` are answered. */
bool command_frame(stage *s, call *c);

/* The rule, grid and colours. The bytes are the name, a line feed and the comments. */
bool command_about(stage *s, call *c);

bool command_bounds(stage *s, call *c);
