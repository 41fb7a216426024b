/* Visits the cells of blocks whose state is not 0, in reading order, at a cost that follows the
 * number of blocks and not the area. A band is the blocks of one row of zones. */
#pragma once

#include "pattern/blocks.h"

/* The 64 cells from x = 64 * zone on. */
typedef struct vv_row_word {
    int64_t zone;
    uint64_t cells;
    const uint64_t *planes; /* their states; each plane is VV_ZONE words after the last */
} vv_row_word;

/* Cells that are kept elsewhere, and are read in strips so that no whole copy is needed. */
typedef struct vv_strips {
    vivace_status (*read)(void *keeper, vv_rect rect, vv_blocks *blocks);
    void *keeper;
    vv_rect bounds;
    double population;
    vv_wide tallest; /* the zone size times a power of two */
} vv_strips;

typedef struct vv_rows {
    vv_rect bounds;
    vivace_status status; /* of reading strips; a failure ends the rows early */
    /* The current row: its words that have a live cell, from left to right. */
    vv_wide y;
    vv_row_word *words;
    size_t word_count;

    const vv_blocks *blocks;
    uint32_t *order; /* ids, in reading order */
    size_t band_start, band_end;
    uint64_t rows_left; /* bit n: row n of the band has cells, and is still to come */
    int64_t *tally;     /* gains a band's occupied blocks before its first row */

    const vv_strips *strips;
    vv_blocks strip;
    vv_wide strip_end, strip_height; /* multiples of the zone size */
} vv_rows;

/* With `strips`, the blocks are empty. Close it even after a failure. It must not move. */
vivace_status vv_rows_open(vv_rows *rows, const vv_blocks *blocks, const vv_strips *strips,
                           int64_t *tally);
void vv_rows_close(vv_rows *rows);

/* Moves to the next row that has a live cell; false after the last. */
bool vv_rows_next(vv_rows *rows);
