/* Most transitions of most tables match a few neighbourhoods each. Those are written one by one
 * into a plain trie, which costs a store a level where a diagram would need several look-ups.
 *
 * A node is `states` entries, as in a diagram, but an entry above level 1 is the index of the next
 * node's first entry. The root is at index 0. A zeroed struct is empty. */
#pragma once

#include "rule/diagram.h"

typedef struct vv_state_set {
    uint64_t bits[VV_MAX_STATES / 64];
} vv_state_set;

static inline bool vv_state_set_has(const vv_state_set *set, unsigned state) {
    return set->bits[state / 64] >> state % 64 & 1;
}

static inline void vv_state_set_add(vv_state_set *set, unsigned state) {
    set->bits[state / 64] |= UINT64_C(1) << state % 64;
}

typedef struct vv_trie {
    uint32_t *entries;
    uint32_t size;
    double total_growth; /* a measure of the work so far */
} vv_trie;

/* Gives a new state to the neighbourhoods that have none yet and match `sets`, which has one for
 * each level, or NULL for any state. Returns false, and does nothing, if they are too many. */
bool vv_trie_add(vv_trie *trie, vv_diagram *diagram, const vv_state_set *const *sets,
                 unsigned output);

/* Empties the trie into a node of the diagram. If no transition follows, cells without an outcome
 * stay as they are, which spares the diagram making each node twice. */
uint32_t vv_trie_take(vv_trie *trie, vv_diagram *diagram, bool last);
