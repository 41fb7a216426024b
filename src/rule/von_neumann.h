/* John von Neumann's rule of 29 states, Renato Nobili's extension to 32, and Tim Hutton's variant
 * of that, with Golly's names and state numbers. docs/rules.md describes them. */
#pragma once

#include "base/text.h"
#include "rule/tree.h"

/* The canonical name of such a rule, or NULL. Case does not count. */
const char *vv_von_neumann_name(vv_text name);

/* Sets `*tree` to a new tree, for a name that the above accepts. */
vivace_status vv_von_neumann_compile(vv_context *context, vv_text name, vv_rule_tree **tree);
