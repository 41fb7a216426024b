/* Stretches of bytes that people wrote: taking them apart, and quoting them in messages.
 * Nothing here depends on the locale. */
#pragma once

#include "base/context.h"

typedef struct vv_text {
    const char *at, *end;
} vv_text;

static inline size_t vv_text_size(vv_text text) {
    return (size_t)(text.end - text.at);
}

static inline bool vv_text_is_empty(vv_text text) {
    return text.at == text.end;
}

/* The first byte, or -1. */
static inline int vv_text_first(vv_text text) {
    return text.at < text.end ? (unsigned char)*text.at : -1;
}

static inline bool vv_is_digit(int byte) {
    return byte >= '0' && byte <= '9';
}

static inline bool vv_is_letter(int byte) {
    return (byte | 0x20) >= 'a' && (byte | 0x20) <= 'z';
}

static inline bool vv_is_blank(int byte) {
    return byte == ' ' || byte == '\t';
}

static inline int vv_lower(int byte) {
    return vv_is_letter(byte) ? byte | 0x20 : byte;
}

vv_text vv_text_of(const char *string);

/* Drops blanks, no-break spaces among them, from the start or from both ends. */
void vv_text_skip_blanks(vv_text *text);
vv_text vv_text_trim(vv_text text);

/* Drops `word`, in either case, if the text starts or ends with it. */
bool vv_text_take(vv_text *text, const char *word);
bool vv_text_take_last(vv_text *text, const char *word);

/* Whether the text is `word`, in either case. */
static inline bool vv_text_is(vv_text text, const char *word) {
    return vv_text_take(&text, word) && vv_text_is_empty(text);
}

/* Takes the leading bytes that are in `set`, or that are not. */
vv_text vv_text_take_any(vv_text *text, const char *set);
vv_text vv_text_take_until(vv_text *text, const char *set);

/* Takes a line, and yields it without its end. */
vv_text vv_text_take_line(vv_text *text);

/* Takes one or more digits. A number past 2^64 - 1 reads as that. */
bool vv_text_take_number(vv_text *text, uint64_t *number);

typedef struct vv_quoted {
    char text[200];
} vv_quoted;

/* The text in quotes, cut short if long, with every byte but printable ASCII escaped. */
vv_quoted vv_quote(vv_text text);

/* A file's name with control bytes escaped, and with its start cut off if it is long. */
vv_quoted vv_quote_name(const char *name);
