#include "io/formats.h"

#include <inttypes.h>

#include "base/memory.h"
#include "io/apgcode.h"
#include "io/caps.h"
#include "io/life.h"
#include "io/macrocell.h"
#include "io/mcell.h"
#include "io/notes.h"
#include "io/picture.h"
#include "io/rle.h"

/* ---- Reading ---- */

/* Takes blank lines and notes, and stops at the start of any other line. */
static vivace_status read_notes(vv_reader *reader) {
    vv_text *text = &reader->source.text;
    for (;;) {
        vv_text line;
        VV_TRY(vv_reader_peek(reader, &line));
        vv_text_skip_blanks(&line);
        bool marked = vv_take_marks(&line, "[code]");
        int first = vv_text_first(line);
        if (first == '#' || first == '!') {
            text->at = line.at;
            if (vv_is_mcell_header(line))
                return VIVACE_OK;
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

static bool is_header(vv_text line) {
    return vv_is_rle_header(line) || vv_is_macrocell_header(line) || vv_is_mcell_header(line);
}

static bool has_header(vv_text text) {
    for (; !vv_text_is_empty(text); vv_text_take_any(&text, "\r\n")) {
        vv_text line = vv_first_line(text);
        text.at = line.end;
        vv_text_skip_blanks(&line);
        if (is_header(line))
            return true;
    }
    return false;
}

/* Text above a header is a title, a wrapped comment or what a forum put around it. */
static vivace_status read_after_text(vv_reader *reader) {
    for (;;) {
        vv_text line;
        VV_TRY(vv_reader_skip_space(reader));
        VV_TRY(vv_reader_peek(reader, &line));
        if (vv_is_macrocell_header(line))
            return vv_read_macrocell(reader);
        if (vv_is_mcell_header(line))
            return vv_read_mcell(reader);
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
    if (vv_is_macrocell_header(line))
        return vv_read_macrocell(reader);
    if (vv_is_mcell_header(line))
        return vv_read_mcell(reader);
    bool dblife = reader->plaintext && vv_is_picture_row(line, true);
    if (vv_is_rle_header(line) || (!dblife && vv_is_rle_data(text)) ||
        (reader->pattern->rule.states > 2 && vv_is_rle_of_states(line)))
        return vv_read_rle(reader);
    if (has_header(text))
        return read_after_text(reader);
    if (vv_is_apgcode(line)) {
        reader->source.text.at = line.at;
        return vv_read_apgcode(reader);
    }
    if (reader->life || reader->in_blocks)
        return vv_read_life(reader);
    if (vv_is_picture_row(line, reader->plaintext))
        return vv_read_plaintext(reader);
    return VV_REFUSE(reader,
                     "unrecognised format: %s does not start an RLE, macrocell, MCell, plaintext "
                     "or Life 1.0x pattern",
                     vv_quote(line).text);
}

/* The canvas knows only a rule that came before the cells, and nothing of a far origin. A bounded
 * grid takes blocks, so a tree is unpacked once it is known to fit. */
static vivace_status check_grid(vv_pattern *pattern) {
    vv_cells *cells = &pattern->cells;
    if (cells->blocks.directory.count == 0)
        cells->origin_x.size = cells->origin_y.size = 0;
    return vv_cells_put_on(cells, pattern->rule.grid);
}

/* The line to blame: at the end of the input, the last one. */
static uint64_t blamed_line(const vv_source *source) {
    bool past_last =
        source->ended && vv_text_is_empty(source->text) && vv_is_line_end(source->text.at[-1]);
    return vv_source_line(source) - past_last;
}

vivace_status vv_read_pattern(vv_context *context, vv_input input, const char *name,
                              const vv_rule *rule, vv_rule_places places, vv_pattern *pattern) {
    vv_reader reader = {.context = context,
                        .pattern = pattern,
                        .drain = input.drain,
                        .places = places,
                        .rule_fixed = rule != NULL,
                        .highest_state = 1};
    if (rule)
        pattern->rule = *rule;
    vivace_status status = vv_source_open(&reader.source, context, input);
    if (status == VIVACE_OK)
        status = read_any_format(&reader);
    if (status == VIVACE_OK)
        status = vv_reader_load_rule(&reader);
    if (status == VIVACE_OK)
        status = vv_blocks_restate(&pattern->cells.blocks, pattern->rule.states);
    if (status == VIVACE_OK)
        status = check_grid(pattern);
    if (reader.canvas.full && reader.source.inner)
        vv_explain(context, "%s" VV_UNPACK_FIRST, context->message);
    if (status == VIVACE_IO_FAILED)
        vv_explain(context, "%s: %s", vv_quote_name(name).text, context->message);
    else if (status != VIVACE_OK && status != VIVACE_CANCELLED)
        vv_explain(context, "%s:%" PRIu64 ": %s", vv_quote_name(name).text,
                   reader.blamed_line ? reader.blamed_line : blamed_line(&reader.source),
                   context->message);
    pattern->comments = reader.comments.data;
    pattern->comments_size = reader.comments.size;
    vv_release(context, reader.rule_file.data);
    vv_source_close(&reader.source);
    return status;
}

/* ---- Writing ---- */

typedef struct vv_writer {
    const char *extension;
    vivace_status (*write)(vv_sink *sink, const vv_pattern *pattern,
                           vv_rows *rows); /* NULL for macrocell, which is not written row by row */
    bool holds_states;
} vv_writer;

static const vv_writer WRITERS[] = {
    {"rle", vv_write_rle, true},          {"mc", NULL, true},
    {"cells", vv_write_plaintext, false}, {"lif", vv_write_life, false},
    {"life", vv_write_life, false},
};

static vivace_status find_format(vv_context *context, vv_text name, vv_format *format) {
    format->compressed = vv_text_take_last(&name, ".gz");
    for (size_t i = 0; i < VV_COUNT(WRITERS); i++) {
        vv_text rest = name;
        format->writer = &WRITERS[i];
        if (vv_text_take(&rest, WRITERS[i].extension) && vv_text_is_empty(rest))
            return VIVACE_OK;
    }
    return VV_FAIL(context, VIVACE_BAD_ARGUMENT,
                   "unknown format: the extension must be .rle, .mc, .cells or .lif, "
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

vivace_status vv_format_check_rule(vv_context *context, vv_format format, const vv_rule *rule) {
    if (rule->states == 2 || format.writer->holds_states)
        return VIVACE_OK;
    return VV_FAIL(context, VIVACE_UNSUPPORTED,
                   ".%s holds only two states, and the rule %s has %u; save it as .rle or .mc",
                   format.writer->extension, vv_quote(vv_text_of(rule->text)).text, rule->states);
}

/* Whether a reader would take it back, wherever it lies. */
static bool is_narrow(vv_rect bounds) {
    return VV_MAX(bounds.right - bounds.left, bounds.bottom - bounds.top) <= VV_REACH / 2;
}

static vivace_status refuse_rows(vv_context *context, const vv_writer *writer) {
    return VV_FAIL(context, VIVACE_TOO_LARGE,
                   "the pattern is too large for .%s, whose limits are 2^65 cells across and "
                   "%d occupied squares of 64x64; save it as .mc",
                   writer->extension, VV_MAX_UNPACKED_BLOCKS);
}

static vivace_status write_rows(vv_sink *sink, const vv_writer *writer, const vv_pattern *pattern,
                                const vv_strips *strips) {
    vv_rows rows;
    const vv_blocks *blocks = &pattern->cells.blocks;
    sink->unearned_squares = -(int64_t)(VV_FREE_BLOCKS / blocks->planes);
    vivace_status status = vv_rows_open(&rows, blocks, strips, &sink->unearned_squares);
    if (status == VIVACE_OK)
        status = is_narrow(rows.bounds) ? writer->write(sink, pattern, &rows)
                                        : refuse_rows(sink->context, writer);
    vv_rows_close(&rows);
    return status == VIVACE_OK ? rows.status : status;
}

/* Refuses, from the nodes alone, what would take long to unpack or could not be read back. */
static vivace_status check_unpacking(vv_context *context, const vv_writer *writer,
                                     const vv_tree *tree) {
    vivace_box box;
    vv_rect bounds;
    double zones = 0;
    VV_TRY(vv_tree_bounds(tree, &box));
    VV_TRY(vv_tree_count_zones(tree, &zones));
    box.x.size = box.y.size = 0;
    if (!vv_rect_of_box(&box, &bounds) || zones > VV_MAX_UNPACKED_BLOCKS || !is_narrow(bounds))
        return refuse_rows(context, writer);
    if (writer->write != vv_write_plaintext)
        return VIVACE_OK;
    vivace_int population;
    VV_TRY(vv_tree_population(tree, &population));
    return vv_check_picture_size(context, bounds, vv_int_to_double(&population));
}

static vivace_status write_unpacked(vv_sink *sink, const vv_writer *writer,
                                    const vv_pattern *pattern) {
    VV_TRY(check_unpacking(sink->context, writer, &pattern->cells.tree));
    vv_pattern unpacked = *pattern;
    vv_cells_init(&unpacked.cells, sink->context, pattern->rule.states);
    unpacked.cells.tree = vv_tree_share(&pattern->cells.tree);
    vivace_status status = vv_cells_to_blocks(&unpacked.cells);
    if (status == VIVACE_OK)
        status = write_rows(sink, writer, &unpacked, NULL);
    vv_cells_release(&unpacked.cells);
    return status;
}

static vivace_status write_packed(vv_sink *sink, const vv_pattern *pattern) {
    const vv_cells *cells = &pattern->cells;
    vv_tree tree;
    VV_TRY(vv_tree_create(&tree, sink->context, pattern->rule.states));
    vivace_status status = vv_tree_build(&tree, &cells->blocks, &cells->origin_x, &cells->origin_y);
    if (status == VIVACE_OK)
        status = vv_write_macrocell(sink, pattern, &tree);
    vv_tree_release(&tree);
    return status;
}

static vivace_status write_any_form(vv_sink *sink, const vv_writer *writer,
                                    const vv_pattern *pattern, const vv_strips *strips) {
    const vv_tree *tree = &pattern->cells.tree;
    if (writer->write)
        return tree->store ? write_unpacked(sink, writer, pattern)
                           : write_rows(sink, writer, pattern, strips);
    return tree->store ? vv_write_macrocell(sink, pattern, tree) : write_packed(sink, pattern);
}

bool vv_format_has_rows(vv_format format) {
    return format.writer->write != NULL;
}

vivace_status vv_write_pattern(vv_context *context, vv_output *output, vv_format format,
                               const vv_pattern *pattern, const vv_strips *strips) {
    VV_TRY(vv_format_check_rule(context, format, &pattern->rule));
    vv_sink sink;
    vivace_status status = vv_sink_open(&sink, context, output, format.compressed);
    if (status == VIVACE_OK)
        status = write_any_form(&sink, format.writer, pattern, strips);
    return vv_sink_close(&sink, status);
}
