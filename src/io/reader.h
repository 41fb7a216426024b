/* What the readers of all formats share while they turn a source into a pattern.
 *
 * A reader that fails leaves the source on the offending line and sets the cause as the message;
 * vv_read_pattern() adds the file's name and the line. */
#pragma once

#include "io/canvas.h"
#include "io/rule_files.h"
#include "io/source.h"

enum { VV_STATE_LETTERS = 24 }; /* A to X, which each prefix adds again */

/* Bytes from vv_allocate(), with a zero after them. */
typedef struct vv_buffer {
    char *data;
    size_t size, room;
} vv_buffer;

vivace_status vv_buffer_add(vv_context *context, vv_buffer *buffer, vv_text text);

typedef struct vv_point {
    vv_wide x, y;
} vv_point;

typedef struct vv_reader {
    vv_context *context;
    vv_source source;
    vv_pattern *pattern;
    vv_drain_fn *drain;
    vv_buffer comments;                /* which the pattern gets in the end */
    uint64_t blamed_line;              /* for a failure, in place of the source's; or 0 */
    uint64_t drawn_bytes, drawn_lines; /* the source's, when a new live cell was last seen */
    uint64_t pieces;                   /* of lines, that have been read one at a time */
    unsigned settings;                 /* rules and generations that have been read */

    vv_rule_places places;
    vv_buffer rule_file; /* that the pattern embeds */
    uint64_t rule_file_line, rule_line;

    /* An embedded rule follows the cells, so states are checked again once it is known. */
    unsigned highest_state;
    uint64_t highest_line;

    /* What the lines before the cells have said. */
    bool rule_fixed;     /* by the caller or an RLE header, so later rule lines do not count */
    unsigned own_states; /* of the file's own rule, if the caller's replaces it */
    bool commented;      /* by a # line */
    bool plaintext;      /* a ! line */
    bool life;           /* a #Life line, or the bare #R of Xlife */
    bool macrocell;      /* the [M2] line */
    bool timeline;       /* a #FRAMES line after it */
    bool includes;       /* an Xlife #I line */
    bool positioned;     /* `corner` is given, and the origin is settled */
    bool in_blocks;      /* a #P line */
    bool begun;          /* the cells */
    vv_point corner;
    vv_point block;      /* where the next row of a #P block goes */
    uint64_t empty_rows; /* of plaintext, before its first row */

    vv_canvas canvas;
} vv_reader;

#define VV_REFUSE(reader, ...) VV_FAIL((reader)->context, VIVACE_BAD_INPUT, __VA_ARGS__)

vivace_status vv_reader_fill(vv_reader *reader, size_t size);

/* Makes the source's text hold `size` bytes, at most VV_LOOKAHEAD, or all that are left. */
static inline vivace_status vv_reader_want(vv_reader *reader, size_t size) {
    if (vv_text_size(reader->source.text) >= size || reader->source.ended)
        return VIVACE_OK;
    return vv_reader_fill(reader, size);
}

static inline bool vv_is_line_end(int byte) {
    return byte == '\n' || byte == '\r';
}

static inline bool vv_has_any(vv_text text, const char *set) {
    vv_text_take_until(&text, set);
    return !vv_text_is_empty(text);
}

/* The text up to its first line end. */
vv_text vv_first_line(vv_text text);

/* Takes a forum's mark, such as "[code]", as often as it stands there. */
bool vv_take_marks(vv_text *text, const char *mark);

/* The rest of the line, or at least VV_LOOKAHEAD bytes of it, without taking it. */
vivace_status vv_reader_peek(vv_reader *reader, vv_text *line);

/* Takes blanks, leaving a few bytes in the source's text unless the input ends. */
vivace_status vv_reader_skip_blanks(vv_reader *reader);

/* Takes blanks and line ends likewise. */
vivace_status vv_reader_skip_space(vv_reader *reader);

/* Takes the rest of the line with its end. */
vivace_status vv_reader_skip_line(vv_reader *reader);

/* The same for a line of settings, which must have been in sight as a whole. */
vivace_status vv_reader_skip_setting(vv_reader *reader);

/* Takes the rest of the line, and keeps it as a comment that starts with `prefix`. */
vivace_status vv_reader_keep_line(vv_reader *reader, const char *prefix);

/* The same, and keeps it as a line of the embedded rule file. */
vivace_status vv_reader_keep_rule_line(vv_reader *reader);

/* Refuses comments past their limit. */
vivace_status vv_refuse_comments(vv_context *context);

/* Refuses the text that comes next. `expected` says what belongs there. */
vivace_status vv_reader_unexpected(vv_reader *reader, const char *expected);

/* Counts a rule or generation that is about to be read, or refuses it. */
vivace_status vv_reader_count_setting(vv_reader *reader);

/* Reads a rule that may have a remark after it, as in "B3/S23 (Life)". */
vivace_status vv_reader_parse_rule(vv_reader *reader, vv_text text, vv_rule *rule);

/* Takes a rule that the file names. */
vivace_status vv_reader_set_rule(vv_reader *reader, vv_text rule);

/* Finds the rule's file if it needs one, and refuses states that the rule lacks. */
vivace_status vv_reader_load_rule(vv_reader *reader);

vivace_status vv_reader_admit_higher(vv_reader *reader, uint64_t state);

/* Readies the cells for a state, or refuses it. */
static inline vivace_status vv_reader_admit(vv_reader *reader, uint64_t state) {
    return state <= reader->highest_state ? VIVACE_OK : vv_reader_admit_higher(reader, state);
}

/* Reads a whole number of any size, in any form that vivace_int_parse() takes. */
vivace_status vv_reader_parse_int(vv_reader *reader, vv_text text, vivace_int *number);

/* Takes two integers with blanks or a comma between them. */
bool vv_take_pair(vv_text *text, vv_text pair[2]);

/* Turns world coordinates into the cells' own. The first that are far away set the origin. */
vivace_status vv_reader_locate(vv_reader *reader, const vv_text pair[2], vv_point *point);

/* Appends a digit to a repeat count. */
static inline vivace_status vv_reader_count(vv_reader *reader, vv_wide *count, int digit) {
    *count = *count * 10 + (digit - '0');
    if (*count <= 2 * VV_REACH)
        return VIVACE_OK;
    return VV_FAIL(reader->context, VIVACE_TOO_LARGE,
                   "a repeat count is past the limit of 2^65 cells across");
}

/* Readies the canvas, now that the rule is known. With `on_grid` false, cells may be drawn outside
 * a bounded grid and moved onto it later. */
vivace_status vv_reader_begin(vv_reader *reader, vv_point corner, bool on_grid);

/* Moves the cells, after the last has been drawn. */
vivace_status vv_reader_shift(vv_reader *reader, vv_point offset);

/* Moves them to the middle of the grid, if that is bounded, where an RLE file would have them. */
vivace_status vv_reader_centre(vv_reader *reader);
