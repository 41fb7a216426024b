/* Visits the live cells of two-state blocks in reading order, at a cost that follows the number of
 * blocks and not the area. A band is the blocks of one row of zones. */
#pragma once

#include "pattern/blocks.h"

/* The 64 cells from x = 64 * zone on. */
typedef struct vv_row_word {
    int64_t zone;
    uint64_t cells;
} vv_row_word;

typedef struct vv_rows {
    vv_rect bounds;
    /* The current row: its words that have a live cell, from left to right. */
    vv_wide y;
    vv_row_word *words;
    size_t word_count;

    const vv_blocks *blocks;
    uint32_t *order; /* ids, in reading order */
    size_t band_start, band_end;
    uint64_t rows_left; /* bit n: row n of the band has cells, and is still to come */
} vv_rows;

/* Close it even after a failure. */
vivace_status vv_rows_open(vv_rows *rows, const vv_blocks *blocks);
void vv_rows_close(vv_rows *rows);

/* Moves to the next row that has a live cell; false after the last. */
bool vv_rows_next(vv_rows *rows);
