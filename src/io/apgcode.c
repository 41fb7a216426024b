#include "io/apgcode.h"

#include "io/notes.h"

enum { STRIP = 5 };

static bool take_prefix(vv_text *text) {
    uint64_t number = 0;
    return (vv_text_take(text, "xs") || vv_text_take(text, "xp") || vv_text_take(text, "xq")) &&
           vv_text_take_number(text, &number) && vv_text_take(text, "_");
}

static bool is_digit_or_letter(int byte) {
    return vv_is_digit(byte) || vv_is_letter(byte);
}

bool vv_is_apgcode(vv_text text) {
    bool cell_less = vv_text_take(&text, "ov_") || vv_text_take(&text, "zz_") ||
                     (vv_text_take(&text, "yl") && vv_is_digit(vv_text_first(text)));
    if (!cell_less && !take_prefix(&text))
        return false;
    for (const char *at = text.at; at < text.end; at++)
        if (!is_digit_or_letter(*at) && *at != '_')
            return false;
    return !vv_text_is_empty(text);
}

static int value_of(int digit) {
    return vv_is_digit(digit) ? digit - '0' : vv_lower(digit) - 'a' + 10;
}

static vivace_status refuse_states(vv_reader *reader) {
    return VV_REFUSE(reader, "the apgcode has more states than the rule's %u; name its rule",
                     reader->pattern->rule.states);
}

static vivace_status draw_column(vv_reader *reader, vv_point top, uint64_t plane, int cells) {
    if (plane >= reader->canvas.blocks->planes)
        return refuse_states(reader);
    for (; cells; cells &= cells - 1, reader->pieces++) {
        VV_TRY(vv_canvas_move(&reader->canvas, top.x, top.y + __builtin_ctz((unsigned)cells)));
        VV_TRY(vv_canvas_run(&reader->canvas, 1, (uint8_t)(1U << plane)));
    }
    return VIVACE_OK;
}

static vivace_status read_columns(vv_reader *reader) {
    vv_text *text = &reader->source.text;
    vv_point at = {0, 0};
    for (uint64_t plane = 0;; text->at++, reader->pieces++) {
        VV_TRY(vv_reader_want(reader, 2));
        int digit = vv_lower(vv_text_first(*text));
        if (digit == '_' || digit == 'z') {
            plane += digit == '_';
            at = (vv_point){0, digit == '_' ? 0 : at.y + STRIP};
        } else if (digit == 'y') {
            text->at++;
            if (!is_digit_or_letter(vv_text_first(*text)))
                return VV_REFUSE(reader, "the apgcode lacks a count after y");
            at.x += 4 + value_of(*text->at);
        } else if (digit == 'w' || digit == 'x' || digit == '0') {
            at.x += digit == '0' ? 1 : digit - 'w' + 2;
        } else if (is_digit_or_letter(digit)) {
            VV_TRY(draw_column(reader, at, plane, value_of(digit)));
            at.x++;
        } else {
            return vv_canvas_flush(&reader->canvas);
        }
    }
}

/* The planes come one after another, so a cell's state is known only in the end. */
static vivace_status check_states(vv_reader *reader) {
    const vv_blocks *blocks = reader->canvas.blocks;
    vv_states beyond = {0};
    for (unsigned state = reader->pattern->rule.states; state < 1U << blocks->planes; state++)
        beyond.has[state] = true;
    return vv_blocks_count_states(blocks, &beyond) == 0 ? VIVACE_OK : refuse_states(reader);
}

vivace_status vv_read_apgcode(vv_reader *reader) {
    vv_text *text = &reader->source.text;
    if (!take_prefix(text))
        return VV_REFUSE(reader, "the apgcode holds no cells; only those of xs, xp and xq do");
    VV_TRY(vv_reader_load_rule(reader));
    VV_TRY(vv_reader_begin(reader, (vv_point){0, 0}, false));
    VV_TRY(read_columns(reader));
    VV_TRY(check_states(reader));
    for (;;) {
        VV_TRY(vv_reader_skip_space(reader));
        if (vv_text_is_empty(*text))
            return vv_reader_centre(reader);
        if (*text->at != '#')
            return vv_reader_unexpected(reader, "only # comments may follow an apgcode");
        VV_TRY(vv_read_note(reader));
    }
}
