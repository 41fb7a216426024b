/* Run-length encoding, with Golly's CXRLE line. */
#pragma once

#include "io/reader.h"
#include "io/rows.h"
#include "io/sink.h"

/* Whether the line starts with a header's field, such as "x = 3". */
bool vv_is_rle_header(vv_text line);

/* Whether the text starts with runs that can be nothing but RLE. */
bool vv_is_rle_data(vv_text text);

/* Whether the first word is runs of any states, with the end of a row or of the pattern. */
bool vv_is_rle_of_states(vv_text text);

/* Takes the header, if there is one, and the notes up to the first run. `size` is as it says. */
vivace_status vv_read_rle_header(vv_reader *reader, vv_point *size);

vivace_status vv_read_rle(vv_reader *reader);
vivace_status vv_write_rle(vv_sink *sink, const vv_pattern *pattern, vv_rows *rows);
