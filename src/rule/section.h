/* What the readers of a rule file's sections share. A reader that fails leaves `number` on the
 * offending line, and sets the cause as the message. */
#pragma once

#include "base/text.h"
#include "rule/tree.h"

typedef struct vv_section {
    vv_context *context;
    vv_text rest;    /* of the file */
    uint64_t number; /* of the line that was last taken */
} vv_section;

#define VV_BAD_LINE(section, ...) VV_FAIL((section)->context, VIVACE_BAD_INPUT, __VA_ARGS__)

/* Takes the next line that is not blank, without its comment. Returns false at the end of the file
 * and before the line that opens the next section. */
bool vv_section_next(vv_section *section, vv_text *line);

/* Takes the line that opens the next section, skipping to it, and yields what follows its @. */
bool vv_section_open(vv_section *section, vv_text *heading);

/* Takes the next word, between blanks and the bytes of `separators`; empty if there is none. */
vv_text vv_take_word(vv_text *line, const char *separators);

/* Takes `name` and the : or = after it, and leaves the value. */
bool vv_take_setting(vv_text *line, const char *name);

/* Whether the word is a number. */
bool vv_word_number(vv_text word, uint64_t *number);

vivace_status vv_section_states(vv_section *section, vv_text value, unsigned *states);

/* Refuses a state that the rule lacks. */
vivace_status vv_section_check_state(vv_section *section, vv_text word, uint64_t state,
                                     unsigned states);

/* The bodies of @TABLE and @TREE. */
vivace_status vv_read_table(vv_section *section, vv_rule_tree *tree);
vivace_status vv_read_listed_tree(vv_section *section, vv_rule_tree *tree);

/* What vv_read_table() falls back on, for a table whose transitions it has counted. */
vivace_status vv_read_table_as_sieve(vv_section *section, vv_rule_tree *tree);
