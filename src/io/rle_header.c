/* The header of an RLE file: fields of the form `key = value`, on one line or several. */
#include "io/notes.h"
#include "io/rle.h"

static const char RUN_BYTES[] = "0123456789bo$.Axyz";
static const char HEADER_HINT[] = "a header looks like x = 3, y = 3, rule = B3/S23";

/* Takes `key =`, and yields the key. */
static bool take_key(vv_text *text, vv_text *key) {
    vv_text rest = *text;
    while (vv_is_letter(vv_text_first(rest)) || vv_text_first(rest) == '_')
        rest.at++;
    *key = (vv_text){text->at, rest.at};
    vv_text_skip_blanks(&rest);
    if (vv_text_is_empty(*key) || !vv_text_take(&rest, "="))
        return false;
    vv_text_skip_blanks(&rest);
    *text = rest;
    return true;
}

bool vv_is_rle_header(vv_text line) {
    vv_text key;
    return take_key(&line, &key) &&
           (vv_text_is(key, "rule") ||
            ((vv_text_is(key, "x") || vv_text_is(key, "y")) && vv_is_digit(vv_text_first(line))));
}

bool vv_is_rle_data(vv_text text) {
    vv_text runs = {text.at, text.at};
    do {
        runs.end = text.at;
        vv_text_take_any(&text, RUN_BYTES);
        vv_text_take_any(&text, "\r\n");
        vv_text_skip_blanks(&text);
    } while (text.at != runs.end);
    int next = vv_text_first(text);
    /* Dots and x alone could be a picture, with a comment after it. */
    bool closed = next == '!' && !vv_is_line_end(text.at[-1]) && !vv_has_any(runs, ".xyz");
    if (!vv_has_any(runs, "boA"))
        return vv_has_any(runs, "$") && next == '!';
    if (vv_has_any(runs, "$") && vv_has_any(runs, "0123456789"))
        return true; /* even with a mistake further on, which the reader can then point to */
    return closed || ((next == '!' || next == '#' || next < 0) && vv_has_any(runs, "$0123456789"));
}

bool vv_is_rle_of_states(vv_text text) {
    vv_text runs = vv_text_take_any(&text, "0123456789.$ABCDEFGHIJKLMNOPQRSTUVWXpqrstuvwxy");
    /* O and X alone could be a picture, with a comment after it. */
    return vv_has_any(runs, "$") ||
           (vv_text_first(text) == '!' && vv_has_any(runs, "123456789ABCDEFGHIJKLMNPQRSTUVW"));
}

/* Whether a value ends before this text, which follows a blank or a comma. */
static bool ends_value(vv_text text) {
    vv_text key;
    if (vv_text_first(text) == '#' || take_key(&(vv_text){text.at, text.end}, &key) ||
        vv_is_rle_of_states(text))
        return true;
    vv_text runs = vv_text_take_any(&text, RUN_BYTES);
    int next = vv_text_first(text);
    return next == '!' || vv_has_any(runs, "$") ||
           ((next < 0 || vv_is_blank(next)) &&
            (vv_has_any(runs, "o") || vv_text_take_last(&runs, "b")));
}

static void skip_separators(vv_text *text) {
    do
        vv_text_skip_blanks(text);
    while (!vv_text_is_empty(vv_text_take_any(text, ",;")));
}

/* The state weights that follow a range rule's NW field, as in "NW111011111,01b", look like runs.
 */
static bool has_state_weights(vv_text field, vv_text after) {
    if (!vv_text_take(&field, "NW") || vv_text_first((vv_text){field.end, after.end}) != ',')
        return false;
    vv_text digits = vv_text_take_any(&after, "0123456789abcdefABCDEF");
    return !vv_text_is_empty(digits) && (vv_text_is_empty(after) || vv_is_blank(*after.at));
}

/* A value may hold blanks and commas, as in "Day & Night:T8, 6". It lasts to the next field, or
 * to runs on the same line. */
static vv_text take_value(vv_text *line) {
    vv_text value = {line->at, line->at};
    if (vv_text_first(*line) == ',')
        return value;
    vv_text field;
    do {
        field = vv_text_take_until(line, " \t,;\xC2");
        value.end = line->at;
        skip_separators(line);
        if (line->at == value.end && !vv_text_is_empty(*line))
            value.end = ++line->at;
    } while (!vv_text_is_empty(*line) && (has_state_weights(field, *line) || !ends_value(*line)));
    return value;
}

static vivace_status read_side(vv_reader *reader, vv_text *line, vv_wide *side) {
    vv_text field = *line;
    uint64_t cells = 0;
    bool good = vv_text_take_number(line, &cells);
    /* The digits of "y = 32o" could belong to either. */
    if (!good || vv_is_letter(vv_text_first(*line)) || vv_text_first(*line) == '.')
        return VV_REFUSE(reader, "bad size %s: %s", vv_quote(field).text, HEADER_HINT);
    /* Digits in groups, as in "y = 1,000", must not be taken for a repeat count. */
    while (vv_text_size(*line) > 1 && line->at[0] == ',' && vv_is_digit(line->at[1]) &&
           !ends_value((vv_text){line->at + 1, line->end})) {
        uint64_t group = 0;
        line->at++;
        vv_text_take_number(line, &group);
        cells = cells * 1000 + group;
    }
    *side = cells;
    return VIVACE_OK;
}

static vivace_status read_rule(vv_reader *reader, vv_text rule, bool *named) {
    if (vv_text_take(&rule, "\""))
        vv_text_take_last(&rule, "\"");
    *named |= !vv_text_is_empty(rule);
    if (vv_text_is_empty(rule))
        return VIVACE_OK;
    return vv_reader_set_rule(reader, rule);
}

static vivace_status read_fields(vv_reader *reader, vv_text *line, vv_point *size, bool *named) {
    for (vv_text key; take_key(line, &key); skip_separators(line)) {
        reader->pieces++;
        if (vv_text_is(key, "x") || vv_text_is(key, "y"))
            VV_TRY(read_side(reader, line, vv_text_is(key, "x") ? &size->x : &size->y));
        else if (vv_text_is(key, "rule"))
            VV_TRY(read_rule(reader, take_value(line), named));
        else
            take_value(line);
    }
    return VIVACE_OK;
}

vivace_status vv_read_rle_header(vv_reader *reader, vv_point *size) {
    for (;;) {
        vv_text line;
        vv_text key;
        bool named = false;
        VV_TRY(vv_reader_skip_space(reader));
        VV_TRY(vv_reader_peek(reader, &line));
        if (vv_text_first(line) == '#') {
            VV_TRY(vv_read_note(reader));
        } else if (take_key(&(vv_text){line.at, line.end}, &key)) {
            VV_TRY(read_fields(reader, &line, size, &named));
            reader->source.text.at = line.at;
            reader->rule_fixed |= named;
            if (!vv_text_is_empty(line) && !ends_value(line))
                return vv_reader_unexpected(reader, HEADER_HINT);
        } else {
            return VIVACE_OK;
        }
    }
}
