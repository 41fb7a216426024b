#include "io/life.h"

#include "io/notes.h"
#include "io/picture.h"

static vivace_status read_cell(vv_reader *reader) {
    vv_canvas *canvas = &reader->canvas;
    vv_text line;
    vv_text pair[2];
    vv_point cell;
    VV_TRY(vv_reader_peek(reader, &line));
    if (!vv_take_pair(&line, pair) || !(vv_text_is_empty(line) || *line.at == '#'))
        return vv_reader_unexpected(reader, "a cell is two whole numbers, x and y");
    VV_TRY(vv_reader_locate(reader, pair, &cell));
    reader->source.text.at = line.at;
    VV_TRY(vv_canvas_move(canvas, cell.x, cell.y));
    VV_TRY(vv_canvas_run(canvas, 1, 1));
    return vv_canvas_flush(canvas);
}

static vivace_status read_row(vv_reader *reader) {
    reader->positioned = true;
    VV_TRY(vv_canvas_move(&reader->canvas, reader->block.x, reader->block.y++));
    return vv_read_picture_row(reader, (vv_picture_style){0});
}

vivace_status vv_read_life(vv_reader *reader) {
    VV_TRY(vv_reader_begin(reader, reader->block, true));
    for (;;) {
        if (reader->includes)
            return VV_FAIL(reader->context, VIVACE_UNSUPPORTED,
                           "Xlife files that include patterns with #I are not supported");
        VV_TRY(vv_reader_skip_space(reader));
        int byte = vv_text_first(reader->source.text);
        if (byte < 0)
            return VIVACE_OK;
        if (byte == '#' || byte == '!')
            VV_TRY(vv_read_note(reader));
        else if (vv_is_digit(byte) || byte == '-' || byte == '+')
            VV_TRY(read_cell(reader));
        else
            VV_TRY(read_row(reader));
    }
}

/* Writes a world coordinate into `text`, and returns its end. */
static char *format_coordinate(char *text, const vivace_int *origin, vv_wide local) {
    if (origin->size == 0)
        return vv_format_wide(text, local);
    vivace_int world;
    vv_int_copy(&world, origin);
    vv_int_add_wide(&world, local);
    return text + strlen(vivace_int_text(&world, text));
}

vivace_status vv_write_life(vv_sink *sink, const vv_pattern *pattern, vv_rows *rows) {
    vv_sink_put(sink, "#Life 1.06\n");
    vv_write_comments(sink, "#D ", pattern);
    vv_write_rule(sink, "#R ", pattern);
    vv_write_place(sink, "#", pattern, NULL);
    vv_write_rule_file(sink, "#@ ", &pattern->rule);
    /* Each x is put in front of the row's " y\n". */
    char line[2 * VIVACE_INT_TEXT + 1];
    char x_text[VIVACE_INT_TEXT];
    char *middle = line + VIVACE_INT_TEXT;
    *middle = ' ';
    while (vv_rows_next(rows) && sink->status == VIVACE_OK) {
        char *end = format_coordinate(middle + 1, &pattern->cells.origin_y, rows->y);
        *end++ = '\n';
        for (size_t i = 0; i < rows->word_count; i++)
            for (uint64_t cells = rows->words[i].cells; cells; cells &= cells - 1) {
                vv_wide x = (vv_wide)rows->words[i].zone * VV_ZONE + __builtin_ctzll(cells);
                ptrdiff_t size = format_coordinate(x_text, &pattern->cells.origin_x, x) - x_text;
                memcpy(middle - size, x_text, (size_t)size);
                vv_sink_put_text(sink, (vv_text){middle - size, end});
            }
    }
    return VIVACE_OK;
}
