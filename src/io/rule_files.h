/* Finding the file of a rule that is only a name, and carrying it in saved patterns. */
#pragma once

#include "io/sink.h"
#include "rule/file.h"

/* Where to look, in this order, before the built-in rules. Each may be missing. */
typedef struct vv_rule_places {
    vv_rule_file *embedded; /* in the pattern's file; counts only if it has the rule's name */
    const char *folder;
    const char *pattern; /* the path of a file to look beside */
} vv_rule_places;

/* Gives a rule of the family VV_TREE its tree and states, unless it has them. A failure in a file
 * of its own starts with that file's name and line. */
vivace_status vv_rule_load(vv_context *context, vv_rule_places places, vv_rule *rule);

/* The name of such a rule, without the grid. */
vv_text vv_rule_name(const vv_rule *rule);

/* Whether such a rule needs no file. */
bool vv_rule_is_built_in(const vv_rule *rule);

/* Whether the text starts with the line "@RULE name" for this rule. */
bool vv_opens_rule_file(vv_text text, const vv_rule *rule);

/* Refuses a rule file of this size if it is past the limit. */
vivace_status vv_check_rule_file_size(vv_context *context, size_t size);

/* Writes each line after `mark`, if the rule has a file that must go with the pattern. */
void vv_write_rule_file(vv_sink *sink, const char *mark, const vv_rule *rule);
