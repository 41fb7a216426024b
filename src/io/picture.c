#include "io/picture.h"

#include "io/caps.h"
#include "io/notes.h"

/* One more than the state that a byte shows, or 0. */
static const uint8_t SHOWN[256] = {
    ['.'] = 1, ['O'] = 2, ['o'] = 2, ['*'] = 2, ['X'] = 2, ['x'] = 2};

/* Such as "11k@!", which moved the cursor in David Bell's program. */
static bool is_dblife_command(vv_text line) {
    line = vv_text_trim(line);
    vv_text_take_any(&line, "0123456789hjkl ");
    return vv_text_take(&line, "@!") && vv_text_is_empty(line);
}

bool vv_is_picture_row(vv_text line, bool with_counts) {
    if (with_counts && is_dblife_command(line))
        return true;
    for (vv_text_skip_blanks(&line); !vv_text_is_empty(line); vv_text_skip_blanks(&line)) {
        uint8_t byte = (uint8_t)*line.at;
        if (!SHOWN[byte] && !(with_counts && vv_is_digit(byte)))
            return with_counts && byte == '!';
        line.at++;
    }
    return true;
}

static vivace_status draw_cells(vv_text *text, vv_canvas *canvas) {
    const uint8_t *from = (const uint8_t *)text->at;
    uint8_t *to = canvas->strip + canvas->pen;
    size_t most = VV_MIN(vv_text_size(*text), VV_STRIP - canvas->pen);
    size_t count = 0;
    for (; count < most && SHOWN[from[count]]; count++)
        to[count] = SHOWN[from[count]] - 1;
    text->at += count;
    canvas->pen += count;
    return canvas->pen < VV_STRIP ? VIVACE_OK : vv_canvas_flush(canvas);
}

static vivace_status read_counted(vv_reader *reader) {
    vv_text *text = &reader->source.text;
    vv_wide count = 0;
    while (vv_is_digit(vv_text_first(*text))) {
        VV_TRY(vv_reader_count(reader, &count, *text->at++));
        VV_TRY(vv_reader_want(reader, 1));
    }
    int shown = vv_text_is_empty(*text) ? 0 : SHOWN[(uint8_t)*text->at];
    if (!shown || count == 0)
        return vv_reader_unexpected(reader, "a repeat count is 1 or more, and . or O follows it");
    text->at++;
    return vv_canvas_run(&reader->canvas, count, (uint8_t)(shown - 1));
}

static bool ends_row(int byte) {
    return byte < 0 || vv_is_line_end(byte) || byte == '!';
}

vivace_status vv_read_picture_row(vv_reader *reader, vv_picture_style style) {
    vv_text *text = &reader->source.text;
    if (style.dead_blanks)
        vv_text_take_any(text, "\t\xEF\xBB\xBF"); /* tabs and a byte-order mark are no cells */
    else
        VV_TRY(vv_reader_skip_blanks(reader));
    for (;; reader->pieces++) {
        VV_TRY(vv_reader_want(reader, 2));
        int byte = vv_text_first(*text);
        if (byte > 0 && SHOWN[byte])
            VV_TRY(draw_cells(text, &reader->canvas));
        else if (style.counts && vv_is_digit(byte))
            VV_TRY(read_counted(reader));
        else if (style.dead_blanks && (vv_text_take(text, " ") || vv_text_take(text, "\xC2\xA0")))
            VV_TRY(vv_canvas_run(&reader->canvas, 1, 0));
        else
            break;
    }
    VV_TRY(vv_reader_skip_blanks(reader));
    int next = vv_text_first(*text);
    if (ends_row(next))
        return vv_canvas_flush(&reader->canvas);
    return vv_reader_unexpected(reader, SHOWN[next]
                                            ? "the blank before it may or may not be a cell"
                                            : "a row has . for dead cells and O or * for live");
}

static vivace_status read_line(vv_reader *reader, vv_picture_style style) {
    vv_text *text = &reader->source.text;
    vv_text line;
    VV_TRY(vv_reader_peek(reader, &line));
    vv_text_skip_blanks(&line);
    if (vv_text_first(line) == '!' || vv_text_first(line) == '#') {
        text->at = line.at;
        return vv_read_note(reader);
    }
    if (!style.dead_blanks && line.at > text->at) {
        text->at = line.at; /* a note may come into sight */
        return VIVACE_OK;
    }
    if (!(style.counts && is_dblife_command(line)))
        VV_TRY(vv_read_picture_row(reader, style));
    VV_TRY(vv_canvas_move(&reader->canvas, reader->corner.x, reader->canvas.y + 1));
    return vv_reader_skip_line(reader);
}

/* Whether a row in sight has a dot. */
static bool has_dots(vv_text text) {
    for (; !vv_text_is_empty(text); vv_text_take_any(&text, "\r\n")) {
        if (vv_text_first(text) == '.')
            return true;
        vv_text_take_until(&text, ".!#\r\n");
        if (vv_text_first(text) != '.')
            text.at = vv_first_line(text).end;
    }
    return false;
}

vivace_status vv_read_plaintext(vv_reader *reader) {
    vv_text *text = &reader->source.text;
    vv_text in_sight = {text->at, text->at + VV_MIN(vv_text_size(*text), VV_LOOKAHEAD)};
    vv_picture_style style = {.counts = reader->plaintext, .dead_blanks = !has_dots(in_sight)};
    vv_point corner = {reader->corner.x, reader->corner.y + reader->empty_rows};
    VV_TRY(vv_reader_begin(reader, corner, reader->positioned));
    while (!vv_text_is_empty(*text) || !reader->source.ended)
        VV_TRY(read_line(reader, style));
    return reader->positioned ? VIVACE_OK : vv_reader_centre(reader);
}

/* ---- Writing ---- */

vivace_status vv_check_picture_size(vv_context *context, vv_rect bounds, double population) {
    double width = (double)(bounds.right - bounds.left);
    double height = (double)(bounds.bottom - bounds.top);
    double area = vv_rect_area(bounds);
    if (VV_MAX(width, height) <= VV_MAX_PICTURE_SIDE &&
        (area <= VV_FREE_PICTURE_AREA || area <= population * VV_MAX_PICTURE_AREA_PER_CELL))
        return VIVACE_OK;
    return VV_FAIL(context, VIVACE_TOO_LARGE,
                   "a pattern spread over %.0fx%.0f cells is too large for plaintext; "
                   "save it as .rle or .mc",
                   width, height);
}

static vivace_status put_dead_cells(vv_sink *sink, size_t count) {
    while (count > 0) {
        VV_TRY(vv_sink_make_room(sink));
        size_t part = VV_MIN(count, VV_SINK_ROOM);
        memset(sink->at, '.', part);
        sink->at += part;
        count -= part;
    }
    return VIVACE_OK;
}

static vivace_status put_row(vv_sink *sink, const vv_rows *rows) {
    vv_wide x = rows->bounds.left;
    for (size_t i = 0; i < rows->word_count; i++) {
        int skipped = __builtin_ctzll(rows->words[i].cells);
        vv_wide first = (vv_wide)rows->words[i].zone * VV_ZONE + skipped;
        VV_TRY(put_dead_cells(sink, (size_t)(first - x)));
        VV_TRY(vv_sink_make_room(sink));
        char *at = sink->at;
        for (uint64_t cells = rows->words[i].cells >> skipped; cells; cells >>= 1)
            *at++ = ".O"[cells & 1];
        x = first + (at - sink->at);
        sink->at = at;
    }
    vv_sink_put(sink, "\n");
    return VIVACE_OK;
}

vivace_status vv_write_plaintext(vv_sink *sink, const vv_pattern *pattern, vv_rows *rows) {
    double population =
        rows->strips ? rows->strips->population : (double)vv_blocks_population(rows->blocks);
    VV_TRY(vv_check_picture_size(sink->context, rows->bounds, population));
    vivace_box box;
    vv_rect_to_box(rows->bounds, &box);
    vv_cells_to_world(&pattern->cells, &box);
    vv_write_comments(sink, "!", pattern);
    vv_write_rule_file(sink, "!@ ", &pattern->rule); /* first, so its name is no placeholder */
    vv_write_rule(sink, "!Rule: ", pattern);
    vv_write_place(sink, "!", pattern, &box);
    if (vv_rect_is_empty(rows->bounds))
        vv_sink_put(sink, ".\n");
    for (vv_wide y = rows->bounds.top; vv_rows_next(rows); y++) {
        for (; y < rows->y; y++)
            vv_sink_put(sink, ".\n");
        VV_TRY(put_row(sink, rows));
    }
    return VIVACE_OK;
}
