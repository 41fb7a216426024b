#include "rule/section.h"

#include <string.h>

static bool is_plain(int byte) {
    return vv_is_digit(byte) || vv_is_letter(byte);
}

static vv_text take_line(vv_section *section) {
    section->line = section->rest.at;
    vv_text line = vv_text_take_line(&section->rest);
    const char *comment = memchr(line.at, '#', vv_text_size(line));
    line.end = comment ? comment : line.end;
    while (line.end > line.at && vv_is_blank(line.end[-1]))
        line.end--;
    if (vv_text_is_empty(line) || (is_plain(*line.at) && is_plain(line.end[-1])))
        return line;
    line = vv_text_trim(line);
    vv_text_take(&line, "[code]"); /* as forums quote a rule */
    vv_text_take_last(&line, "[/code]");
    return line;
}

bool vv_section_next(vv_section *section, vv_text *line) {
    const char *last = section->line;
    while (!vv_text_is_empty(section->rest)) {
        const char *before = section->line;
        *line = take_line(section);
        if (vv_text_first(*line) == '@') {
            section->rest.at = section->line;
            section->line = before;
            return false;
        }
        if (!vv_text_is_empty(*line))
            return true;
    }
    section->line = last;
    return false;
}

/* Icons are most of many files, so only lines with an @ are looked at. */
bool vv_section_open(vv_section *section, vv_text *heading) {
    for (const char *at; (at = memchr(section->rest.at, '@', vv_text_size(section->rest)));) {
        while (at > section->rest.at && at[-1] != '\n' && at[-1] != '\r')
            at--;
        section->rest.at = at;
        *heading = take_line(section);
        if (vv_text_take(heading, "@"))
            return true;
    }
    return false;
}

static bool ends_word(vv_text text, const char *separators) {
    int byte = vv_text_first(text);
    if (is_plain(byte))
        return false;
    const char *start = text.at;
    vv_text_skip_blanks(&text);
    return byte < 0 || text.at != start || (byte != 0 && strchr(separators, byte));
}

vv_text vv_take_unusual_word(vv_text *line, const char *separators) {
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

vivace_status vv_section_states(vv_section *section, vv_text value, unsigned *states) {
    uint64_t number = 0;
    if (!vv_word_number(value, &number) || number < 2 || number > VV_MAX_STATES)
        return VV_BAD_LINE(section, "the number of states is %s, but must be from 2 to %d",
                           vv_quote(value).text, VV_MAX_STATES);
    *states = (unsigned)number;
    return VIVACE_OK;
}

vivace_status vv_section_refuse_state(vv_section *section, vv_text word, unsigned states) {
    return VV_BAD_LINE(section, "state %s is impossible: the rule has states 0 to %u",
                       vv_quote(word).text, states - 1);
}
