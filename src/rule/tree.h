/* A rule as a decision tree, which every rule file is turned into.
 *
 * A node is `states` consecutive entries, one for each state of the cell that its level looks at.
 * An entry is the index of the next node's first entry or, at the last level, the new state. The
 * levels look at NW NE SW SE N W E S C, as in Golly's @TREE, or with four neighbours at the last
 * five of those. Equal nodes are stored once. A dead cell among dead cells stays dead. */
#pragma once

#include "rule/rule.h"

typedef struct vv_rule_tree {
    unsigned states;
    unsigned neighbours; /* 4 or 8 */
    uint32_t root;
    uint32_t *entries;
} vv_rule_tree;

/* `cells` is the top left of a 3x3 neighbourhood of states, whose rows are `stride` apart. */
VV_INLINE uint8_t vv_rule_tree_next(const uint32_t *entries, uint32_t root, unsigned neighbours,
                                    const uint8_t *cells, size_t stride) {
    const uint8_t *middle = cells + stride;
    const uint8_t *bottom = middle + stride;
    uint32_t at = root;
    if (neighbours == 8)
        at = entries[entries[entries[entries[at + cells[0]] + cells[2]] + bottom[0]] + bottom[2]];
    at = entries[entries[entries[entries[at + cells[1]] + middle[0]] + middle[2]] + bottom[1]];
    return (uint8_t)entries[at + middle[1]];
}
