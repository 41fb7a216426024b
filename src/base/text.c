#include "base/text.h"

#include <stdio.h>
#include <string.h>

static const char NO_BREAK_SPACE[] = "\xC2\xA0"; /* what browsers copy in place of a blank */

vv_text vv_text_of(const char *string) {
    return (vv_text){string, string + strlen(string)};
}

/* No-break spaces, zero-width spaces, byte-order marks and the end-of-file mark of DOS. */
static bool take_invisible(vv_text *text) {
    return vv_text_take(text, NO_BREAK_SPACE) || vv_text_take(text, "\xE2\x80\x8B") ||
           vv_text_take(text, "\xEF\xBB\xBF") || vv_text_take(text, "\x1A");
}

void vv_text_skip_blanks(vv_text *text) {
    do {
        while (vv_is_blank(vv_text_first(*text)))
            text->at++;
    } while ((vv_text_first(*text) < ' ' || vv_text_first(*text) > '~') && take_invisible(text));
}

vv_text vv_text_trim(vv_text text) {
    vv_text_skip_blanks(&text);
    do {
        while (text.end > text.at && vv_is_blank(text.end[-1]))
            text.end--;
    } while (vv_text_take_last(&text, NO_BREAK_SPACE));
    return text;
}

bool vv_text_take(vv_text *text, const char *word) {
    const char *at = text->at;
    for (; *word; word++, at++)
        if (at == text->end || vv_lower(*at) != vv_lower(*word))
            return false;
    text->at = at;
    return true;
}

bool vv_text_take_last(vv_text *text, const char *word) {
    size_t length = strlen(word);
    if (vv_text_size(*text) < length ||
        !vv_text_take(&(vv_text){text->end - length, text->end}, word))
        return false;
    text->end -= length;
    return true;
}

static vv_text take_while(vv_text *text, const char *set, bool inside) {
    const char *start = text->at;
    while (text->at < text->end && (*text->at && strchr(set, *text->at)) == inside)
        text->at++;
    return (vv_text){start, text->at};
}

vv_text vv_text_take_any(vv_text *text, const char *set) {
    return take_while(text, set, true);
}

vv_text vv_text_take_until(vv_text *text, const char *set) {
    return take_while(text, set, false);
}

vv_text vv_text_take_line(vv_text *text) {
    vv_text line = {text->at, text->at};
    while (line.end < text->end && *line.end != '\n' && *line.end != '\r')
        line.end++;
    text->at = line.end;
    /* The first of these is CRLF after a second conversion to Windows line ends. */
    if (vv_text_first(*text) != '\r' ||
        !(vv_text_take(text, "\r\r\n") || vv_text_take(text, "\r\n")))
        text->at += !vv_text_is_empty(*text);
    return line;
}

bool vv_text_take_number(vv_text *text, uint64_t *number) {
    const char *start = text->at;
    uint64_t value = 0;
    for (; vv_is_digit(vv_text_first(*text)); text->at++)
        if (__builtin_mul_overflow(value, 10, &value) ||
            __builtin_add_overflow(value, *text->at - '0', &value))
            value = UINT64_MAX;
    *number = value;
    return text->at > start;
}

/* Copies from `text` until `limit`, which an escape may pass by three bytes. */
static char *escape(char *to, const char *limit, vv_text *text, unsigned highest_plain) {
    for (; text->at < text->end && to < limit; text->at++) {
        unsigned char byte = (unsigned char)*text->at;
        if (byte < ' ' || byte == 0x7F || byte > highest_plain)
            to += snprintf(to, sizeof "\\xFF", "\\x%02X", byte);
        else
            *to++ = (char)byte;
    }
    return to;
}

vv_quoted vv_quote(vv_text text) {
    enum { SHOWN = 60 };
    vv_quoted quoted = {"\""};
    char *end = escape(quoted.text + 1, quoted.text + 1 + SHOWN, &text, '~');
    (void)snprintf(end, sizeof "...\"", "%s\"", vv_text_is_empty(text) ? "" : "...");
    return quoted;
}

vv_quoted vv_quote_name(const char *name) {
    enum { SHOWN = sizeof(vv_quoted) - 8 };
    vv_quoted quoted = {"..."};
    vv_text text = vv_text_of(name);
    bool cut = vv_text_size(text) > SHOWN;
    if (cut)
        text.at = text.end - (SHOWN - 3);
    *escape(quoted.text + (cut ? 3 : 0), quoted.text + SHOWN, &text, 0xFF) = '\0';
    return quoted;
}
