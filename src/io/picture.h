/* Formats that show one row a line: plaintext, dblife and bare pictures, and the rows in the blocks
 * of Life 1.05 and Xlife. */
#pragma once

#include "io/reader.h"
#include "io/rows.h"
#include "io/sink.h"

/* Whether the line could be a row. */
bool vv_is_picture_row(vv_text line, bool with_counts);

typedef struct vv_picture_style {
    bool counts;      /* dblife's repeat counts */
    bool dead_blanks; /* in a picture without dots */
} vv_picture_style;

/* Draws the line at the pen. Stops at its end, or at a comment. */
vivace_status vv_read_picture_row(vv_reader *reader, vv_picture_style style);

/* Refuses a pattern whose picture would be a vast number of dots. */
vivace_status vv_check_picture_size(vv_context *context, vv_rect bounds, double population);

vivace_status vv_read_plaintext(vv_reader *reader);
vivace_status vv_write_plaintext(vv_sink *sink, const vv_pattern *pattern, vv_rows *rows);
