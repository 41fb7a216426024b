/* The choice between a tree, a forest and a sieve for a table.
 *
 * Each of these is quicker to walk than the next, but may take far longer to make, or be vast.
 * Loading tries for less time than a process takes to start, unless the table is too large for a
 * sieve, and a run that goes on pays for more.
 * The work is counted, not timed, so the same table always loads the same way. */
#pragma once

#include "rule/tree.h"

/* Gives a new tree its shape and entries. `merging` is false if a tree is known to take too long.
 */
vivace_status vv_compile_table(vv_context *context, const struct vv_rule_table *table, bool merging,
                               vv_rule_tree *tree);

/* Adds to the time that is spent on stepping by a rule, or soon will be. `tree` may be NULL. These
 * calls do nothing but in the context that made it, so other threads may borrow it. */
void vv_rule_tree_count(vv_context *context, vv_rule_tree *tree, double seconds);

/* If that time has grown enough, tries to put something quicker in place of a sieve or a forest.
 * Nothing may be stepping by it. Fails only if it is cancelled. */
vivace_status vv_rule_tree_improve(vv_context *context, vv_rule_tree *tree);

/* Both, for a number of cells that are about to be stepped. */
vivace_status vv_rule_tree_expect(vv_context *context, vv_rule_tree *tree, double cells);
