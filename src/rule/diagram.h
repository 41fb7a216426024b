/* The first half of turning a table into a tree: for each state of the cell itself, a reduced
 * decision diagram (Bryant) over its neighbours. merge.h is the second half.
 *
 * A diagram comes from the subset construction (Rabin and Scott). What is still possible after some
 * neighbours is a list of partly matched transitions, and equal lists are followed once. Lists may
 * differ and mean the same. One cell's state at a time, that waste adds up; for all at once it
 * would multiply.
 *
 * A diagram is a number below 2^24:
 *   VV_UNCHANGED                the cell stays as it is
 *   1 + a state                 it takes that state
 *   VV_FIRST_NODE + an id       a list in `nodes`
 * A node is its level, and then branches of `state << 24 | diagram` by rising state. The last has
 * VV_OTHER_STATES, and serves the rule's last state and all that are not listed. The others differ
 * from it, and there is at least one. So equal functions have equal numbers.
 *
 * The first failure is kept in `status`, and from then on results mean nothing. */
#pragma once

#include "rule/transitions.h"
#include "rule/tree.h"

enum { VV_UNCHANGED = 0, VV_FIRST_NODE = 1 + VV_MAX_STATES, VV_OTHER_STATES = VV_MAX_STATES - 1 };

enum { VV_DIAGRAM_BITS = 24 };

/* A step of work takes about a nanosecond. */
enum { VV_STEPS_PER_LOOKUP = 24 };

typedef struct vv_diagrams {
    vv_context *context;
    const vv_rule_table *table;
    int64_t steps_left; /* below 0 it fails with VIVACE_TOO_LARGE and no message */
    vivace_status status;
    vv_lists nodes;
    vv_lists known; /* scratch; a list's note is what it came to */

    /* States of the cell that the same lines apply to are kin, and share a diagram. */
    uint8_t eldest[VV_MAX_STATES]; /* the lowest of a state's kin */
    uint32_t roots[VV_MAX_STATES]; /* by that */
} vv_diagrams;

/* Fills in the rest, given the first three fields and zeros. */
vivace_status vv_diagrams_make(vv_diagrams *diagrams);
void vv_diagrams_release(vv_diagrams *diagrams);

/* Returns false after any failure. */
static inline bool vv_diagrams_spend(vv_diagrams *diagrams, size_t steps) {
    if (diagrams->status != VIVACE_OK)
        return false;
    diagrams->steps_left -= (int64_t)steps;
    diagrams->status = diagrams->steps_left < 0 ? VIVACE_TOO_LARGE : vv_poll(diagrams->context);
    return diagrams->status == VIVACE_OK;
}

/* Starts a list; NULL after any failure. */
static inline uint32_t *vv_diagrams_draft(vv_diagrams *diagrams, vv_lists *lists, size_t length) {
    if (diagrams->status != VIVACE_OK)
        return NULL;
    uint32_t *draft = vv_lists_draft(diagrams->context, lists, length);
    if (!draft)
        diagrams->status = VIVACE_NO_MEMORY;
    return draft;
}

/* The drafted list's id, or 0. */
static inline uint32_t vv_diagrams_add(vv_diagrams *diagrams, vv_lists *lists, uint32_t length) {
    diagrams->steps_left -= VV_STEPS_PER_LOOKUP + 2 * length;
    uint32_t id = vv_lists_add(diagrams->context, lists, length);
    if (id == 0)
        diagrams->status = VIVACE_NO_MEMORY;
    return id;
}

static inline uint32_t vv_branch(unsigned state, uint32_t diagram) {
    return state << VV_DIAGRAM_BITS | diagram;
}

static inline unsigned vv_branch_state(uint32_t branch) {
    return branch >> VV_DIAGRAM_BITS;
}

static inline uint32_t vv_branch_diagram(uint32_t branch) {
    return branch % (1U << VV_DIAGRAM_BITS);
}

static inline const uint32_t *vv_node_of(const vv_diagrams *diagrams, uint32_t diagram) {
    return vv_list_words(&diagrams->nodes, diagram - VV_FIRST_NODE);
}

/* Where a node's last branch leads. */
static inline uint32_t vv_other_states(const vv_diagrams *diagrams, uint32_t diagram) {
    uint32_t length = vv_list_length(&diagrams->nodes, diagram - VV_FIRST_NODE);
    return vv_branch_diagram(vv_node_of(diagrams, diagram)[length - 1]);
}

/* ---- Laying diagrams out as entries ---- */

/* Sets `*at` to the index of the node for the key that is drafted in `known`. Returns the key's id
 * if the node is new and must be filled in; otherwise, or on failure, 0. A node at index 0 must not
 * be asked for twice. */
VV_INLINE uint32_t vv_diagrams_place(vv_diagrams *diagrams, vv_words *entries, uint32_t key_length,
                                     uint32_t *at) {
    enum { MAX_ENTRIES = 1 << 26 };
    unsigned states = diagrams->table->states;
    uint32_t id = vv_diagrams_add(diagrams, &diagrams->known, key_length);
    if (id == 0 || (*at = *vv_list_note(&diagrams->known, id)))
        return 0;
    if (entries->size > MAX_ENTRIES)
        diagrams->status = VIVACE_TOO_LARGE;
    if (!vv_diagrams_spend(diagrams, states + 2 * key_length))
        return 0;
    if (!vv_words_room(diagrams->context, entries, states + VV_MAX_STATES)) {
        diagrams->status = VIVACE_NO_MEMORY;
        return 0;
    }
    *at = *vv_list_note(&diagrams->known, id) = entries->size;
    entries->size += states;
    return id;
}

/* Gives the entries to the tree or, after a failure, releases them. Returns the status. */
vivace_status vv_diagrams_hand_over(const vv_diagrams *diagrams, const vv_words *entries,
                                    unsigned neighbours, vv_rule_tree *tree);
