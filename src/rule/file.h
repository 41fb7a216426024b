/* Golly's rule files, from their text to a tree. */
#pragma once

#include "base/text.h"
#include "rule/tree.h"

typedef struct vv_rule_file {
    vv_text text;
    const char *section; /* NULL, or "TABLE" or "TREE" if the text is only the body of that */
    uint64_t line;       /* the number of its first line; after a failure, of the offending one */
} vv_rule_file;

/* Sets `*tree` to a new tree, or leaves the cause as the message. */
vivace_status vv_rule_file_compile(vv_context *context, vv_rule_file *file, vv_rule_tree **tree);

/* The file of a built-in rule, or NULL. Case does not count. */
const char *vv_rule_file_built_in(vv_text name);
