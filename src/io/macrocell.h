/* Golly's macrocell format (Rokicki): a quadtree with each distinct node on one line.
 *
 * Lines are numbered from 1, children before parents, and 0 is the empty square. The file's leaves
 * are smaller than the store's, so here a square of up to 8x8 cells is a word: the cell at (x, y)
 * is bit 8y + x. With more than two states the file has no such leaves: a line of level 1 has four
 * states, which here are the bytes of a word.
 */
#pragma once

#include "io/reader.h"
#include "io/sink.h"

enum { VV_WORD_LEVEL = 3, VV_WORD_SIDE = 1 << VV_WORD_LEVEL };

bool vv_is_macrocell_header(vv_text line);

/* Starts at the header. Leaves a tree, unless the grid is bounded or the root is tiny. */
vivace_status vv_read_macrocell(vv_reader *reader);

/* `tree` has the pattern's cells. Its store is only read. */
vivace_status vv_write_macrocell(vv_sink *sink, const vv_pattern *pattern, const vv_tree *tree);
