/* The second half of turning a table into a tree, which looks at the cell itself last.
 *
 * A node of the tree stands for the place that the neighbours so far have led to in each of the
 * diagrams (diagram.h). Those are reduced, so different places mean different nodes: each node is
 * written once, where it stays, and the tree is as small as it can be. */
#pragma once

#include "rule/diagram.h"

/* Replaces the tree's shape and entries, without releasing any. A failure leaves it alone. */
vivace_status vv_merge_diagrams(vv_diagrams *diagrams, vv_rule_tree *tree);
