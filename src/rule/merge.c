#include "rule/merge.h"

/* A node's key is a list in `known`: its level, and `eldest << 24 | diagram` for each state of the
 * cell, unless that is its usual outcome. Most states have come to that after a few neighbours. */
typedef struct merger {
    vv_diagrams *diagrams;
    unsigned states;
    vv_words entries;
    uint16_t usual[VV_MAX_STATES];     /* by the eldest: the outcome among the last state */
    uint8_t usual_leaf[VV_MAX_STATES]; /* the new states by that */
    uint8_t next_kin[VV_MAX_STATES];   /* 0 after the last */
} merger;

/* One diagram's branches at one level, from the next state on. */
typedef struct cursor {
    const uint32_t *branch;
    uint32_t others;
    uint16_t eldest, usual;
} cursor;

static cursor open_cursor(const merger *m, uint32_t part, unsigned level, vv_state_set *listed) {
    static const uint32_t NO_BRANCHES = UINT32_MAX;
    unsigned eldest = vv_branch_state(part);
    cursor c = {&NO_BRANCHES, vv_branch_diagram(part), (uint16_t)eldest, m->usual[eldest]};
    if (c.others < VV_FIRST_NODE || vv_node_of(m->diagrams, c.others)[0] != level)
        return c;
    const uint32_t *branch = c.branch = vv_node_of(m->diagrams, c.others) + 1;
    for (; vv_branch_state(*branch) != VV_OTHER_STATES; branch++)
        vv_set_add(listed->bits, vv_branch_state(*branch));
    c.others = vv_branch_diagram(*branch);
    return c;
}

static uint32_t place(merger *m, uint32_t key_length);

/* The node that a state leads to. Listed states come in rising order; VV_MAX_STATES is any other.
 */
static uint32_t descend(merger *m, cursor *cursors, uint32_t count, unsigned level,
                        unsigned state) {
    uint32_t *key = vv_diagrams_draft(m->diagrams, &m->diagrams->known, 1 + count);
    if (!key)
        return 0;
    m->diagrams->steps_left -= count;
    key[0] = level - 1;
    uint32_t length = 1;
    for (cursor *c = cursors; c < cursors + count; c++) {
        uint32_t branch = *c->branch;
        bool listed = vv_branch_state(branch) == state;
        uint32_t diagram =
            c->others ^ ((c->others ^ vv_branch_diagram(branch)) & -(uint32_t)listed);
        c->branch += listed;
        key[length] = vv_branch(c->eldest, diagram);
        length += diagram != c->usual;
    }
    return place(m, length);
}

static void write_inner(merger *m, const uint32_t *key, uint32_t count, uint32_t at) {
    unsigned level = key[0];
    unsigned states = m->states;
    cursor cursors[count + 1];
    vv_state_set listed = {0};
    for (uint32_t i = 0; i < count; i++)
        cursors[i] = open_cursor(m, key[1 + i], level, &listed);
    unsigned state = 0;
    for (; vv_set_has(listed.bits, state); state++) {
        uint32_t child = descend(m, cursors, count, level, state);
        m->entries.at[at + state] = child;
    }
    uint32_t others = descend(m, cursors, count, level, VV_MAX_STATES);
    for (uint32_t *to = m->entries.at + at + state, *end = to - state + states; to < end; to++)
        *to = others;
    listed.bits[state / 32] &= UINT32_MAX << state % 32;
    for (unsigned word = state / 32; word < vv_set_words(states); word++)
        for (uint32_t bits = listed.bits[word]; bits; bits &= bits - 1) {
            state = vv_lowest_state(word, bits);
            uint32_t child = descend(m, cursors, count, level, state);
            m->entries.at[at + state] = child;
        }
}

static unsigned new_state(uint32_t outcome, unsigned state) {
    return outcome == VV_UNCHANGED ? state : outcome - 1;
}

static void write_leaf(const merger *m, const uint32_t *key, uint32_t count,
                       uint32_t *restrict to) {
    for (size_t state = 0, states = m->states; state < states; state++)
        to[state] = m->usual_leaf[state];
    for (uint32_t i = 1; i <= count; i++) {
        unsigned state = vv_branch_state(key[i]);
        do
            to[state] = new_state(vv_branch_diagram(key[i]), state);
        while ((state = m->next_kin[state]));
    }
}

/* The index of the drafted key's node. */
static uint32_t place(merger *m, uint32_t key_length) {
    uint32_t at = 0;
    uint32_t id = vv_diagrams_place(m->diagrams, &m->entries, key_length, &at);
    if (id == 0)
        return at;
    const uint32_t *key = vv_list_words(&m->diagrams->known, id);
    if (key[0] == VV_C)
        write_leaf(m, key, key_length - 1, m->entries.at + at);
    else
        write_inner(m, key, key_length - 1, at);
    return at;
}

static void note_usual_outcomes(merger *m) {
    const vv_diagrams *diagrams = m->diagrams;
    for (unsigned state = 0; state < m->states; state++) {
        unsigned eldest = diagrams->eldest[state];
        uint32_t outcome = diagrams->roots[eldest];
        while (outcome >= VV_FIRST_NODE)
            outcome = vv_other_states(diagrams, outcome);
        m->usual[eldest] = (uint16_t)outcome;
        m->usual_leaf[state] = (uint8_t)new_state(outcome, state);
        if (eldest != state) {
            m->next_kin[state] = m->next_kin[eldest];
            m->next_kin[eldest] = (uint8_t)state;
        }
    }
}

vivace_status vv_merge_diagrams(vv_diagrams *diagrams, vv_rule_tree *tree) {
    merger m = {.diagrams = diagrams, .states = diagrams->table->states};
    unsigned neighbours = diagrams->table->neighbourhood->neighbours;
    note_usual_outcomes(&m);
    vv_lists_clear(&diagrams->known);
    uint32_t *key = vv_diagrams_draft(diagrams, &diagrams->known, 1 + m.states);
    if (!key)
        return diagrams->status;
    key[0] = neighbours + 1;
    uint32_t length = 1;
    for (unsigned state = 0; state < m.states; state++)
        if (diagrams->roots[state] >= VV_FIRST_NODE)
            key[length++] = vv_branch(state, diagrams->roots[state]);
    place(&m, length);
    return vv_diagrams_hand_over(diagrams, &m.entries, neighbours, tree);
}
