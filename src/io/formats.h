/* Telling the formats apart: by content when reading, by extension when writing. */
#pragma once

#include "io/rows.h"
#include "io/rule_files.h"
#include "io/sink.h"
#include "io/source.h"
#include "pattern/pattern.h"

/* Fills an empty pattern, which the caller releases even after a failure. `rule` is NULL, or
 * replaces the file's own. Messages start with `name` and the line. */
vivace_status vv_read_pattern(vv_context *context, vv_input input, const char *name,
                              const vv_rule *rule, vv_rule_places places, vv_pattern *pattern);

typedef struct vv_format {
    const struct vv_writer *writer;
    bool compressed;
} vv_format;

/* For an extension without its first dot, such as "rle" or "cells.gz". */
vivace_status vv_format_named(vv_context *context, const char *name, vv_format *format);

vivace_status vv_format_of_path(vv_context *context, const char *path, vv_format *format);

/* Refuses a format that would lose states. */
vivace_status vv_format_check_rule(vv_context *context, vv_format format, const vv_rule *rule);

bool vv_format_has_rows(vv_format format);

/* The cells may be in either form. Where the format needs the other, a copy is converted.
 * `strips` is NULL or, for a format that has rows, stands in for the pattern's cells. */
vivace_status vv_write_pattern(vv_context *context, vv_output *output, vv_format format,
                               const vv_pattern *pattern, const vv_strips *strips);
