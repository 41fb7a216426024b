/* The meaning of a table's lines: sets of states around a cell, under a symmetry, of which the
 * first that matches decides. */
#pragma once

#include "base/text.h"
#include "rule/lists.h"
#include "rule/rule.h"

enum { VV_MAX_RING = 8, VV_MAX_INPUTS = 9, VV_MAX_WAYS = 16 };

enum { VV_C = 1, VV_S, VV_E, VV_W, VV_N, VV_SE, VV_SW, VV_NE, VV_NW }; /* a tree's levels */

typedef struct vv_state_set {
    uint32_t bits[VV_MAX_STATES / 32];
} vv_state_set;

/* The words of a set that a rule uses. */
static inline unsigned vv_set_words(unsigned states) {
    return (states + 31) / 32;
}

static inline bool vv_set_has(const uint32_t *bits, unsigned state) {
    return bits[state / 32] >> state % 32 & 1;
}

static inline void vv_set_add(uint32_t *bits, unsigned state) {
    bits[state / 32] |= 1U << state % 32;
}

static inline unsigned vv_lowest_state(unsigned word, uint32_t bits) {
    return 32 * word + (unsigned)__builtin_ctz(bits);
}

/* One word of the set of all states. */
static inline uint32_t vv_set_word_in_use(unsigned states, unsigned word) {
    return states - 32 * word < 32 ? (1U << states % 32) - 1 : UINT32_MAX;
}

/* One word of the states that the set treats otherwise than the last state. They are few both in
 * a small set and in a nearly full one. */
static inline uint32_t vv_set_exceptions(const uint32_t *bits, unsigned states, unsigned word) {
    return bits[word] ^
           (vv_set_word_in_use(states, word) & -(uint32_t)vv_set_has(bits, states - 1));
}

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

/* The ways in which a transition can lie around a cell; one under `permute`. */
unsigned vv_symmetry_size(const vv_symmetry *symmetry);

/* A line, with one value for each repeated variable. A set is the index of its first word in the
 * table's `sets`, and equal sets have the same index. Under `permute` small sets come first. */
typedef struct vv_transition {
    uint32_t centre, ring[VV_MAX_RING];
    uint16_t output;
    uint8_t repeats;             /* under `permute`, bit i: ring[i] is ring[i - 1] */
    uint8_t narrow;              /* bit i: some state is missing from ring[i] */
    uint8_t within[VV_MAX_RING]; /* under `permute`, bit j of [i]: j < i, ring[j] is in ring[i] */
} vv_transition;

enum { VV_TRANSITION_WORDS = sizeof(vv_transition) / sizeof(uint32_t) };

/* Under `permute`, the first free place of each distinct set. Taking only those keeps the free
 * places of a set together. */
static inline unsigned vv_distinct_places(const vv_transition *line, unsigned free) {
    return free & ~(free << 1 & line->repeats);
}

typedef struct vv_rule_table {
    unsigned states;
    const vv_neighbourhood *neighbourhood;
    const vv_symmetry *symmetry;
    uint32_t count, sets_size;
    const vv_transition *lines;
    const uint32_t *sets;
    uint64_t chains; /* the lines in each of their ways, and in each distinct order */
} vv_rule_table;

/* The place in a line's ring that a neighbour must match, when the line lies in one of its ways. */
unsigned vv_rule_table_place(const vv_rule_table *table, unsigned way, unsigned neighbour);

/* One allocation; NULL without memory. */
vv_rule_table *vv_rule_table_copy(vv_context *context, const vv_rule_table *table);

/* Whether two tables, neither of them empty, are the same line for line. */
bool vv_rule_table_equal(const vv_rule_table *a, const vv_rule_table *b);

/* A table being written. Set the context and the table's first three fields, and zero the rest. */
typedef struct vv_transitions {
    vv_context *context;
    vv_rule_table table;
    vv_words lines;
    vv_lists sets;
} vv_transitions;

/* The index of a set that is not empty; 0 without memory. */
uint32_t vv_transitions_set(vv_transitions *transitions, const vv_state_set *set);

/* `inputs` are the sets of the cell and then of its ring. */
vivace_status vv_transitions_add(vv_transitions *transitions, const uint32_t *inputs,
                                 unsigned output);

/* Valid until the next change. */
const vv_rule_table *vv_transitions_table(vv_transitions *transitions);

void vv_transitions_release(vv_transitions *transitions);
