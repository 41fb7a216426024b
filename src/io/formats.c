#include "io/formats.h"

#include <inttypes.h>

#include "io/life.h"
#include "io/notes.h"
#include "io/picture.h"
#include "io/rle.h"

/* ---- Reading ---- */

static vivace_status refuse_macrocell(vv_context *context) {
    return VV_FAIL(context, VIVACE_UNSUPPORTED, "the macrocell format is not supported yet");
}

/* Takes blank lines and notes, and stops at the start of any other line. */
static vivace_status read_notes(vv_reader *reader) {
    vv_text *text = &reader->source.text;
    for (;;) {
        vv_text line;
        VV_TRY(vv_reader_peek(reader, &line));
        vv_text_skip_blanks(&line);
        bool marked = vv_text_take(&line, "[code]"); /* as forums quote a pattern */
        int first = vv_text_first(line);
        if (first == '#' || first == '!') {
            text->at = line.at;
            VV_TRY(vv_read_note(reader));
        } else if (marked || line.at - text->at >= VV_LOOKAHEAD / 2) { /* to see past blanks */
            text->at = line.at;
        } else if (first < 0 && !vv_text_is_empty(*text)) {
            reader->empty_rows += reader->plaintext;
            VV_TRY(vv_reader_skip_line(reader));
        } else {
            return VIVACE_OK;
        }
    }
}

static bool has_rle_header(vv_text text) {
    for (; !vv_text_is_empty(text); vv_text_take_any(&text, "\r\n")) {
        vv_text line = vv_first_line(text);
        text.at = line.end;
        vv_text_skip_blanks(&line);
        if (vv_is_rle_header(line))
            return true;
    }
    return false;
}

/* Text above an RLE header is a title, a wrapped comment or what a forum put around it. */
static vivace_status read_rle_after_text(vv_reader *reader) {
    for (;;) {
        vv_text line;
        VV_TRY(vv_reader_skip_space(reader));
        VV_TRY(vv_reader_peek(reader, &line));
        if (vv_text_is_empty(line) || vv_is_rle_header(line))
            return vv_read_rle(reader);
        VV_TRY(*line.at == '#' ? vv_read_note(reader) : vv_read_free_text(reader));
    }
}

/* The first line that is not a note decides, with the text in sight after it. */
static vivace_status read_any_format(vv_reader *reader) {
    VV_TRY(read_notes(reader));
    vv_text text = reader->source.text;
    text.end = text.at + VV_MIN(vv_text_size(text), VV_LOOKAHEAD);
    vv_text line = vv_text_trim(vv_first_line(text));
    if (vv_text_is_empty(text) && !reader->life && !reader->plaintext)
        return VV_REFUSE(reader, "unrecognised format: the file %s",
                         reader->commented ? "has only comments" : "is empty");
    if (vv_text_take(&(vv_text){line.at, line.end}, "[M2]"))
        return refuse_macrocell(reader->context);
    bool dblife = reader->plaintext && vv_is_picture_row(line, true);
    if (vv_is_rle_header(line) || (!dblife && vv_is_rle_data(text)))
        return vv_read_rle(reader);
    if (has_rle_header(text))
        return read_rle_after_text(reader);
    if (reader->life || reader->in_blocks)
        return vv_read_life(reader);
    if (vv_is_picture_row(line, reader->plaintext))
        return vv_read_plaintext(reader);
    return VV_REFUSE(
        reader, "unrecognised format: %s does not start an RLE, plaintext or Life 1.0x pattern",
        vv_quote(line).text);
}

/* The canvas knows only a rule that came before the cells, and nothing of a far origin. */
static vivace_status check_grid(vv_context *context, vv_pattern *pattern) {
    vv_cells *cells = &pattern->cells;
    if (cells->blocks.directory.count == 0)
        cells->origin_x.size = cells->origin_y.size = 0;
    if (pattern->rule.grid.topology == VV_OPEN ||
        (cells->origin_x.size == 0 && cells->origin_y.size == 0 &&
         vv_rect_holds(vv_grid_rect(pattern->rule.grid), vv_blocks_bounds(&cells->blocks))))
        return VIVACE_OK;
    return VV_FAIL(context, VIVACE_BAD_INPUT,
                   "the pattern has cells outside the grid of %" PRId64 "x%" PRId64,
                   pattern->rule.grid.width, pattern->rule.grid.height);
}

/* The line to blame: at the end of the input, the last one. */
static uint64_t blamed_line(const vv_source *source) {
    bool past_last =
        source->ended && vv_text_is_empty(source->text) && vv_is_line_end(source->text.at[-1]);
    return vv_source_line(source) - past_last;
}

vivace_status vv_read_pattern(vv_context *context, vv_input input, const char *name,
                              const vv_rule *rule, vv_pattern *pattern) {
    vv_reader reader = {.context = context, .pattern = pattern, .rule_fixed = rule != NULL};
    if (rule)
        pattern->rule = *rule;
    vivace_status status = vv_source_open(&reader.source, context, input);
    if (status == VIVACE_OK)
        status = read_any_format(&reader);
    if (status == VIVACE_OK)
        status = check_grid(context, pattern);
    if (status == VIVACE_IO_FAILED)
        vv_explain(context, "%s: %s", vv_quote_name(name).text, context->message);
    else if (status != VIVACE_OK && status != VIVACE_CANCELLED)
        vv_explain(context, "%s:%" PRIu64 ": %s", vv_quote_name(name).text,
                   blamed_line(&reader.source), context->message);
    vv_source_close(&reader.source);
    return status;
}

/* ---- Writing ---- */

typedef struct vv_writer {
    const char *extension;
    vivace_status (*write)(vv_sink *sink, const vv_pattern *pattern, vv_rows *rows);
} vv_writer;

static const vv_writer WRITERS[] = {
    {"rle", vv_write_rle},
    {"cells", vv_write_plaintext},
    {"lif", vv_write_life},
    {"life", vv_write_life},
};

static vivace_status find_format(vv_context *context, vv_text name, vv_format *format) {
    format->compressed = vv_text_take_last(&name, ".gz");
    for (size_t i = 0; i < VV_COUNT(WRITERS); i++) {
        vv_text rest = name;
        format->writer = &WRITERS[i];
        if (vv_text_take(&rest, WRITERS[i].extension) && vv_text_is_empty(rest))
            return VIVACE_OK;
    }
    if (vv_text_take(&name, "mc") && vv_text_is_empty(name))
        return refuse_macrocell(context);
    return VV_FAIL(context, VIVACE_BAD_ARGUMENT,
                   "unknown format: the extension must be .rle, .cells or .lif, "
                   "or one of those with .gz");
}

vivace_status vv_format_named(vv_context *context, const char *name, vv_format *format) {
    return find_format(context, vv_text_of(name), format);
}

vivace_status vv_format_of_path(vv_context *context, const char *path, vv_format *format) {
    vv_text whole = vv_text_of(path);
    vv_text stem = whole;
    vv_text_take_last(&stem, ".gz");
    const char *dot = memrchr(stem.at, '.', vv_text_size(stem));
    return find_format(context, (vv_text){dot ? dot + 1 : whole.end, whole.end}, format);
}

vivace_status vv_write_pattern(vv_context *context, vv_output *output, vv_format format,
                               const vv_pattern *pattern) {
    vv_rows rows;
    vivace_status status = vv_rows_open(&rows, &pattern->cells.blocks);
    if (status == VIVACE_OK) {
        vv_sink sink;
        status = vv_sink_open(&sink, context, output, format.compressed);
        if (status == VIVACE_OK)
            status = format.writer->write(&sink, pattern, &rows);
        status = vv_sink_close(&sink, status);
    }
    vv_rows_close(&rows);
    return status;
}
