/* What the readers of a rule file's sections share. A reader that fails leaves `line` on the
 * offending line, and sets the cause as the message. */
#pragma once

#include "base/text.h"
#include "rule/transitions.h"
#include "rule/tree.h"

typedef struct vv_section {
    vv_context *context;
    vv_text rest;     /* of the file */
    const char *line; /* the start of the one that was last taken */
} vv_section;

#define VV_BAD_LINE(section, ...) VV_FAIL((section)->context, VIVACE_BAD_INPUT, __VA_ARGS__)

/* Takes the next line that is not blank, without its comment. Returns false at the end of the file
 * and before the line that opens the next section. */
bool vv_section_next(vv_section *section, vv_text *line);

/* Takes the line that opens the next section, skipping to it, and yields what follows its @. */
bool vv_section_open(vv_section *section, vv_text *heading);

/* vv_take_word() for any text. */
vv_text vv_take_unusual_word(vv_text *line, const char *separators);

/* Takes the next word, between blanks and the bytes of `separators`; empty if there is none. */
VV_INLINE vv_text vv_take_word(vv_text *line, const char *separators) {
    int usual = *separators ? *separators : ' ';
    vv_text word = {line->at + (vv_text_first(*line) == usual), line->end};
    word.at += vv_text_first(word) == ' ';
    const char *at = word.at;
    while (at < word.end && (vv_is_digit(*at) || vv_is_letter(*at)))
        at++;
    if (at == word.at || (at < word.end && *at != usual && *at != ' '))
        return vv_text_is_empty(*line) ? *line : vv_take_unusual_word(line, separators);
    line->at = word.end = at;
    return word;
}

/* Takes `name` and the : or = after it, and leaves the value. */
bool vv_take_setting(vv_text *line, const char *name);

/* Whether the word is a number. */
VV_INLINE bool vv_word_number(vv_text word, uint64_t *number) {
    enum { SAFE_DIGITS = 19 };
    if (vv_text_size(word) > SAFE_DIGITS)
        return vv_text_take_number(&word, number) && vv_text_is_empty(word);
    uint64_t value = 0;
    for (const char *at = word.at; at < word.end; at++) {
        if (!vv_is_digit(*at))
            return false;
        value = 10 * value + (uint64_t)(*at - '0');
    }
    *number = value;
    return !vv_text_is_empty(word);
}

vivace_status vv_section_states(vv_section *section, vv_text value, unsigned *states);

/* For a state that the rule lacks. */
vivace_status vv_section_refuse_state(vv_section *section, vv_text word, unsigned states);

/* The body of @TABLE, into transitions that have only their context. */
vivace_status vv_read_table(vv_section *section, vv_transitions *transitions);

/* The body of @TREE. */
vivace_status vv_read_listed_tree(vv_section *section, vv_rule_tree *tree);
