/* A table's diagrams (diagram.h), laid out for walking: a tree for each state of the cell itself.
 * Together they can be far smaller than one tree, which has a node for each combination of theirs.
 *
 * The entries are the index of the root for each of the 256 bytes, the number of neighbours, and
 * then nodes as in tree.h without the last level. The level before it holds outcomes: 0 if the cell
 * stays as it is, and otherwise 1 + the new state. To the engines it is a sieve of no groups. */
#pragma once

#include "rule/diagram.h"
#include "rule/tree.h"

/* Replaces the tree's shape and entries, as vv_merge_diagrams() does. */
vivace_status vv_plant_forest(vv_diagrams *diagrams, vv_rule_tree *tree);

/* The new state, for cells as vv_rule_tree_walk() takes them. */
VV_INLINE uint8_t vv_forest_next(const uint32_t *entries, const uint8_t *cells, size_t across,
                                 size_t down) {
    uint8_t cell = cells[down + across];
    uint32_t outcome = entries[VV_MAX_STATES] == 4
                           ? vv_walk_neighbours(entries, entries[cell], 4, cells, across, down)
                           : vv_walk_neighbours(entries, entries[cell], 8, cells, across, down);
    return (uint8_t)(outcome - 1 + ((cell + 1U) & -(uint32_t)(outcome == VV_UNCHANGED)));
}
