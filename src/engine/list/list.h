/* The `list` engine runs rule trees in which few cells change, such as turmites. It keeps a byte
 * for each cell of a frame, and looks only around the cells that the last generation changed.
 *
 * A place is the index of a cell's byte: its row in the frame, above `shift` bits for its column.
 *
 * Between generations:
 * - every cell that the rule would change is a listed one, or beside one;
 * - the cells that are not 0 lie in `reached`, which lies on the grid;
 * - `reached` and the listed cells are at least two cells inside the frame, so that looking around
 *   their neighbours needs no test.
 */
#pragma once

#include "engine/engine.h"

extern const vv_engine_type vv_list_engine;
