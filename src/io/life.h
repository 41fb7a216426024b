/* Life 1.05 and Xlife, with pictures in blocks, and Life 1.06, with one cell a line. Files mix
 * them, whatever their first line says. */
#pragma once

#include "io/reader.h"
#include "io/rows.h"
#include "io/sink.h"

vivace_status vv_read_life(vv_reader *reader);

/* As Life 1.06. */
vivace_status vv_write_life(vv_sink *sink, const vv_pattern *pattern, vv_rows *rows);
