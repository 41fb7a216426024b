/* Turning a table into a sieve (sieve.h). */
#pragma once

#include "rule/transitions.h"
#include "rule/tree.h"

/* The most chains that a sieve may have. docs/limits.md states it. */
static inline unsigned vv_most_sifted(unsigned states) {
    return (1U << 25) / VV_MAX(states, 32);
}

/* Gives a new tree its shape and entries. The table must have from one chain to that many. */
vivace_status vv_sift_table(vv_context *context, const vv_rule_table *table, vv_rule_tree *tree);
