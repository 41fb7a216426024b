#include "rule/section.h"

#include <string.h>

static vv_text take_line(vv_section *section) {
    vv_text line = vv_text_take_line(&section->rest);
    section->number++;
    const char *comment = memchr(line.at, '#', vv_text_size(line));
    line = vv_text_trim((vv_text){line.at, comment ? comment : line.end});
    vv_text_take(&line, "[code]"); /* as forums quote a rule */
    vv_text_take_last(&line, "[/code]");
    return line;
}

bool vv_section_next(vv_section *section, vv_text *line) {
    uint64_t last = section->number;
    while (!vv_text_is_empty(section->rest)) {
        vv_section before = *section;
        *line = take_line(section);
        if (vv_text_first(*line) == '@') {
            *section = before;
            return false;
        }
        if (!vv_text_is_empty(*line))
            return true;
    }
    section->number = VV_MAX(last, 1);
    return false;
}

bool vv_section_open(vv_section *section, vv_text *heading) {
    while (!vv_text_is_empty(section->rest)) {
        *heading = take_line(section);
        if (vv_text_take(heading, "@"))
            return true;
    }
    return false;
}

static bool ends_word(vv_text text, const char *separators) {
    int byte = vv_text_first(text);
    if (vv_is_digit(byte) || vv_is_letter(byte))
        return false;
    const char *start = text.at;
    vv_text_skip_blanks(&text);
    return byte < 0 || text.at != start || (byte != 0 && strchr(separators, byte));
}

vv_text vv_take_word(vv_text *line, const char *separators) {
    do
        vv_text_skip_blanks(line);
    while (!vv_text_is_empty(vv_text_take_any(line, separators)));
    const char *start = line->at;
    while (!ends_word(*line, separators))
        line->at++;
    return (vv_text){start, line->at};
}

bool vv_take_setting(vv_text *line, const char *name) {
    vv_text rest = *line;
    if (!vv_text_take(&rest, name))
        return false;
    vv_text_skip_blanks(&rest);
    if (!vv_text_take(&rest, ":") && !vv_text_take(&rest, "="))
        return false;
    *line = vv_text_trim(rest);
    return true;
}

bool vv_word_number(vv_text word, uint64_t *number) {
    return vv_text_take_number(&word, number) && vv_text_is_empty(word);
}

vivace_status vv_section_states(vv_section *section, vv_text value, unsigned *states) {
    uint64_t number = 0;
    if (!vv_word_number(value, &number) || number < 2 || number > VV_MAX_STATES)
        return VV_BAD_LINE(section, "the number of states is %s, but must be from 2 to %d",
                           vv_quote(value).text, VV_MAX_STATES);
    *states = (unsigned)number;
    return VIVACE_OK;
}

vivace_status vv_section_check_state(vv_section *section, vv_text word, uint64_t state,
                                     unsigned states) {
    if (state < states)
        return VIVACE_OK;
    return VV_BAD_LINE(section, "state %s is impossible: the rule has states 0 to %u",
                       vv_quote(word).text, states - 1);
}
