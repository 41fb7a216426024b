/* A rule tree under construction: a decision diagram (Bryant) in which a neighbourhood may have no
 * outcome yet. A transition is a chain of nodes, and a table is its transitions laid over each
 * other. Equal nodes get the same id, so every result is as small as it can be.
 *
 * Level 1 looks at the cell itself, and its entries are 1 + the new state. The entries of a higher
 * level are ids of the level below. 0 means "no outcome" on every level.
 *
 * The first failure is kept in `status`, and from then on every result is 0. */
#pragma once

#include "base/directory.h"
#include "rule/tree.h"

/* A step of work is an entry, and a look-up takes as long as many. */
enum { VV_STEPS_PER_LOOKUP = 32 };

typedef struct vv_diagram {
    vv_directory nodes;    /* the entries, and then whether every neighbourhood has an outcome */
    vv_directory overlays; /* results, by the pair of ids */
    unsigned states, levels;
    uint64_t steps, max_steps;
    vivace_status status;
} vv_diagram;

/* Allocates nothing. Past `max_steps`, or a great size, it fails with VIVACE_TOO_LARGE. */
vv_diagram vv_diagram_empty(vv_context *context, unsigned states, unsigned neighbours,
                            uint64_t max_steps);
void vv_diagram_release(vv_diagram *diagram);

uint32_t vv_diagram_node(vv_diagram *diagram, unsigned level, const uint32_t *entries);

/* A node that ignores its cell. */
uint32_t vv_diagram_any(vv_diagram *diagram, unsigned level, uint32_t entry);

/* The node of a level under which every cell stays as it is. */
uint32_t vv_diagram_unchanged(vv_diagram *diagram, unsigned top);

/* The outcomes of `first` and, where it has none, those of `second`, on the same level. */
uint32_t vv_diagram_overlay(vv_diagram *diagram, uint32_t first, uint32_t second);

unsigned vv_diagram_level(const vv_diagram *diagram, uint32_t id);

/* Gives the tree its shape and entries. Cells without an outcome stay as they are. */
vivace_status vv_diagram_finish(vv_diagram *diagram, uint32_t root, vv_rule_tree *tree);
