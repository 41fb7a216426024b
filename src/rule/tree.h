/* A rule as a decision tree, which every rule file is turned into.
 *
 * A node is `states` consecutive entries, one for each state of the cell that its level looks at.
 * An entry is the index of the next node's first entry or, at the last level, the new state. The
 * levels look at NW NE SW SE N W E S C, as in Golly's @TREE, or with four neighbours at the last
 * five of those. Equal nodes are stored once. A dead cell among dead cells stays dead.
 *
 * A sieve (sieve.h) may stand in for the nodes. `root` is then its number of groups,
 * or 0 for a forest (forest.h). Either may turn into a tree between two steps (compile.h). */
#pragma once

#include "rule/rule.h"
#include "rule/sieve.h"

enum { VV_SIEVE = 0 }; /* in place of the neighbours */

typedef struct vv_rule_colour {
    bool given;
    uint8_t rgb[3];
} vv_rule_colour;

typedef struct vv_rule_tree {
    unsigned states;
    unsigned neighbours; /* 4, 8 or VV_SIEVE */
    uint32_t root;
    uint32_t size;     /* of the entries */
    uint32_t *entries; /* followed by zeros, so that no walk leaves them whatever its cells hold */
    vv_rule_colour colours[VV_MAX_STATES];
    char *file; /* the rule file, if saved patterns must carry it; otherwise NULL */
    size_t file_size;

    /* For a rule that was loaded as a sieve or a forest. */
    struct vv_rule_table *table; /* otherwise NULL */
    const vv_context *owner;
    double seconds, next_try; /* of stepping so far; and when to try for a tree */
} vv_rule_tree;

/* Replaces the entries, without releasing any, by some whose `root` is 0. They must have room for
 * VV_MAX_STATES more. */
void vv_rule_tree_adopt(vv_rule_tree *tree, unsigned states, unsigned neighbours, uint32_t *entries,
                        uint32_t size);

/* Whether two trees are sure to be the same rule. */
bool vv_rule_tree_equal(const vv_rule_tree *a, const vv_rule_tree *b);

/* NULL without memory. */
vv_rule_tree *vv_rule_tree_copy(vv_context *context, const vv_rule_tree *tree);

/* Accepts NULL. */
void vv_rule_tree_release(vv_context *context, vv_rule_tree *tree);

/* Goes down the levels of the neighbours. */
VV_INLINE uint32_t vv_walk_neighbours(const uint32_t *entries, uint32_t at, unsigned neighbours,
                                      const uint8_t *cells, size_t across, size_t down) {
    const uint8_t *middle = cells + down;
    const uint8_t *bottom = middle + down;
    if (neighbours == 8) {
        at = entries[entries[at + cells[0]] + cells[2 * across]];
        at = entries[entries[at + bottom[0]] + bottom[2 * across]];
    }
    at = entries[entries[at + cells[across]] + middle[0]];
    return entries[entries[at + middle[2 * across]] + bottom[across]];
}

/* `cells` is the top left of a 3x3 neighbourhood of states. East is `across` bytes further on, and
 * south `down` bytes. */
VV_INLINE uint8_t vv_rule_tree_walk(const uint32_t *entries, uint32_t root, unsigned neighbours,
                                    const uint8_t *cells, size_t across, size_t down) {
    if (neighbours == VV_SIEVE)
        return vv_sieve_next(entries, root, cells, across, down);
    uint32_t leaf = vv_walk_neighbours(entries, root, neighbours, cells, across, down);
    return (uint8_t)entries[leaf + cells[down + across]];
}

/* The same for plain rows that are `stride` apart. */
VV_INLINE uint8_t vv_rule_tree_next(const uint32_t *entries, uint32_t root, unsigned neighbours,
                                    const uint8_t *cells, size_t stride) {
    return vv_rule_tree_walk(entries, root, neighbours, cells, 1, stride);
}

/* A tree of two states, as a table. */
vv_map vv_rule_tree_map(const vv_rule_tree *tree);
