/* Notes are the lines that start with # or !: comments, and what they say of rule, position and
 * generation. All formats have them, and real files mix the dialects, so they are read in one way.
 */
#pragma once

#include "io/reader.h"
#include "io/sink.h"

/* Takes the note that comes next, with its line end. */
vivace_status vv_read_note(vv_reader *reader);

/* Keeps the rest of the line, whose mark is already taken. */
vivace_status vv_read_remark(vv_reader *reader);

/* Takes a line as a comment, whatever it says. */
vivace_status vv_read_free_text(vv_reader *reader);

/* Refuses text that is not whole comment lines in RLE form, or that could not be read back. */
vivace_status vv_check_comments(vv_context *context, vv_text text);

/* Writes Golly's CXRLE line after `mark`, unless it would say nothing. `corner` may be NULL. */
void vv_write_place(vv_sink *sink, const char *mark, const vv_pattern *pattern,
                    const vivace_box *corner);

/* Writes the comments, each after `mark`, for a format that has only one kind. */
void vv_write_comments(vv_sink *sink, const char *mark, const vv_pattern *pattern);

/* Writes the rule as a line after `mark`, unless it is Life on the open plane. */
void vv_write_rule(vv_sink *sink, const char *mark, const vv_pattern *pattern);
