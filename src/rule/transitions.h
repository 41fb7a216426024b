/* The meaning of a table's lines: sets of states around a cell, under a symmetry, of which the
 * first that matches decides. */
#pragma once

#include "base/text.h"
#include "rule/trie.h"

enum { VV_MAX_INPUTS = 9 };

typedef struct vv_symmetry {
    const char *name;
    unsigned turns; /* 0 for any order of the neighbours */
    bool mirrored;
} vv_symmetry;

typedef struct vv_neighbourhood {
    const char *name;
    unsigned ring;             /* neighbours in a line of the table */
    unsigned neighbours;       /* that the tree looks at */
    uint8_t levels[8];         /* of the tree, for each in the ring */
    vv_symmetry symmetries[8]; /* up to one without a name */
} vv_neighbourhood;

/* These fail with the choices. */
vivace_status vv_neighbourhood_named(vv_context *context, vv_text name,
                                     const vv_neighbourhood **found);
vivace_status vv_symmetry_named(vv_context *context, const vv_neighbourhood *neighbourhood,
                                vv_text name, const vv_symmetry **found);

/* The chains that a transition becomes; one under `permute`, whose orders are never listed. */
unsigned vv_symmetry_size(const vv_symmetry *symmetry);

/* Transitions on their way into a tree, or into a sieve.
 *
 * Laying each under all before it would go over the whole diagram each time. They are merged in
 * pairs instead, as in a binary counter: `runs[n]` has 2^n of them if `count` has bit n. A stretch
 * of narrow ones goes through a trie, and counts as one. */
typedef struct vv_transitions {
    vv_trie latest; /* those after the runs */
    const vv_neighbourhood *neighbourhood;
    const vv_symmetry *symmetry;
    vv_diagram diagram;
    vv_rule_tree *sieve; /* NULL, or gets them in place of the diagram */
    uint32_t count;
    uint32_t runs[32];
} vv_transitions;

/* `inputs` are the cell and then its ring. */
vivace_status vv_transitions_add(vv_transitions *transitions, const vv_state_set *inputs,
                                 unsigned output);

void vv_transitions_release(vv_transitions *transitions);

/* Gives the tree its shape and entries. */
vivace_status vv_transitions_finish(vv_transitions *transitions, vv_rule_tree *tree);
