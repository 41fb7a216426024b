#include "rule/transitions.h"

#include <string.h>

#include "base/memory.h"

enum { C = 1, S, E, W, N, SE, SW, NE, NW }; /* the tree's levels */

enum { MAX_SIEVED = 1 << 25 }; /* transitions times states; docs/limits.md states it */

static const vv_neighbourhood NEIGHBOURHOODS[] = {
    {"vonNeumann",
     4,
     4,
     {N, E, S, W},
     {{"none", 1, false},
      {"rotate4", 4, false},
      {"rotate4reflect", 4, true},
      {"reflect_horizontal", 1, true},
      {"permute", 0, false}}},
    {"Moore",
     8,
     8,
     {N, NE, E, SE, S, SW, W, NW},
     {{"none", 1, false},
      {"rotate4", 4, false},
      {"rotate8", 8, false},
      {"rotate4reflect", 4, true},
      {"rotate8reflect", 8, true},
      {"reflect_horizontal", 1, true},
      {"permute", 0, false}}},
    {"hexagonal",
     6,
     8,
     {N, E, SE, S, W, NW},
     {{"none", 1, false},
      {"rotate2", 2, false},
      {"rotate3", 3, false},
      {"rotate6", 6, false},
      {"rotate6reflect", 6, true},
      {"permute", 0, false}}},
    {"oneDimensional",
     2,
     4,
     {W, E},
     {{"none", 1, false}, {"reflect", 2, false}, {"permute", 0, false}}},
};

vivace_status vv_neighbourhood_named(vv_context *context, vv_text name,
                                     const vv_neighbourhood **found) {
    for (*found = NEIGHBOURHOODS; *found < NEIGHBOURHOODS + VV_COUNT(NEIGHBOURHOODS); ++*found)
        if (vv_text_is(name, (*found)->name))
            return VIVACE_OK;
    return VV_FAIL(context, VIVACE_BAD_INPUT,
                   "unknown neighborhood %s: it is vonNeumann, Moore, hexagonal or oneDimensional",
                   vv_quote(name).text);
}

vivace_status vv_symmetry_named(vv_context *context, const vv_neighbourhood *neighbourhood,
                                vv_text name, const vv_symmetry **found) {
    const vv_symmetry *first = neighbourhood->symmetries;
    for (*found = first; (*found)->name; ++*found)
        if (vv_text_is(name, (*found)->name))
            return VIVACE_OK;
    vv_explain(context, "unknown symmetries %s: %s has", vv_quote(name).text, neighbourhood->name);
    for (const vv_symmetry *choice = first; choice->name; choice++)
        vv_explain(context, "%s%s %s", context->message, choice == first ? "" : ",", choice->name);
    return VIVACE_BAD_INPUT;
}

unsigned vv_symmetry_size(const vv_symmetry *symmetry) {
    return VV_MAX(symmetry->turns, 1) << symmetry->mirrored;
}

/* ---- Into a tree ---- */

static void append(vv_transitions *transitions, uint32_t id) {
    if (id == 0)
        return;
    unsigned run = 0;
    for (; transitions->count >> run & 1; run++)
        id = vv_diagram_overlay(&transitions->diagram, transitions->runs[run], id);
    transitions->runs[run] = id;
    transitions->count++;
}

/* A node with `entry` for the states in the set. */
static uint32_t guard(vv_diagram *diagram, unsigned level, const vv_state_set *set,
                      uint32_t entry) {
    uint32_t entries[VV_MAX_STATES];
    for (unsigned state = 0; state < diagram->states; state++)
        entries[state] = vv_state_set_has(set, state) ? entry : 0;
    return vv_diagram_node(diagram, level, entries);
}

/* `sets` are by level, and NULL where any state will do. */
static void add_chain(vv_transitions *transitions, const vv_state_set *const *sets,
                      unsigned output) {
    vv_diagram *diagram = &transitions->diagram;
    if (vv_trie_add(&transitions->latest, diagram, sets, output))
        return;
    append(transitions, vv_trie_take(&transitions->latest, diagram, false));
    uint32_t id = output + 1;
    for (unsigned level = C; level <= diagram->levels; level++)
        id = sets[level] ? guard(diagram, level, sets[level], id)
                         : vv_diagram_any(diagram, level, id);
    append(transitions, id);
}

/* For each place in the ring, the earlier ones with the same set. */
static void find_twins(const vv_state_set *ring, unsigned size, uint8_t twins[8]) {
    for (unsigned i = 0; i < size; i++)
        for (unsigned j = 0; j < i; j++)
            twins[i] |= (memcmp(&ring[i], &ring[j], sizeof *ring) == 0) << j;
}

/* Under `permute`, what the levels up to some point must match is a subset of the ring. */
typedef struct orders {
    vv_diagram *diagram;
    const vv_state_set *ring;
    unsigned used_levels;
    uint8_t twins[8];
    uint32_t known[256]; /* by subset; the empty one has the centre's node */
} orders;

static uint32_t in_any_order(orders *o, unsigned level, unsigned subset) {
    if (level > C && !(o->used_levels >> level & 1))
        return vv_diagram_any(o->diagram, level, in_any_order(o, level - 1, subset));
    if (o->known[subset] != 0 || o->diagram->status != VIVACE_OK)
        return o->known[subset];
    uint32_t id = 0;
    for (unsigned i = 0; i < VV_COUNT(o->twins); i++)
        if ((subset >> i & 1) && !(subset & o->twins[i])) {
            uint32_t rest = in_any_order(o, level - 1, subset & ~(1U << i));
            id = vv_diagram_overlay(o->diagram, id, guard(o->diagram, level, &o->ring[i], rest));
        }
    return o->known[subset] = id;
}

static uint32_t permuted(vv_transitions *transitions, const vv_state_set *ring, uint32_t centre) {
    const vv_neighbourhood *neighbourhood = transitions->neighbourhood;
    orders o = {.diagram = &transitions->diagram, .ring = ring, .known = {centre}};
    for (unsigned i = 0; i < neighbourhood->ring; i++)
        o.used_levels |= 1U << neighbourhood->levels[i];
    find_twins(ring, neighbourhood->ring, o.twins);
    return in_any_order(&o, o.diagram->levels, (1U << neighbourhood->ring) - 1);
}

/* ---- Into a sieve ---- */

/* Makes it this many groups long, with the zeros that follow a tree's entries. */
static vivace_status size_sieve(vv_transitions *transitions, uint32_t groups) {
    vv_rule_tree *sieve = transitions->sieve;
    unsigned states = transitions->diagram.states;
    size_t size = 1 + groups * vv_sieve_group_size(states);
    uint32_t *entries = vv_enlarge(transitions->diagram.nodes.context, sieve->entries,
                                   size + VV_MAX_STATES, sizeof *entries);
    if (!entries)
        return VIVACE_NO_MEMORY;
    sieve->entries = entries;
    sieve->states = entries[0] = states;
    sieve->neighbours = VV_SIEVE;
    sieve->root = groups;
    sieve->size = (uint32_t)size;
    return vv_poll(transitions->diagram.nodes.context);
}

static vivace_status sift(vv_transitions *transitions, const vv_state_set *const *sets,
                          unsigned output) {
    static const uint8_t LEVELS[9] = {NW, N, NE, W, C, E, SW, S, SE};
    unsigned states = transitions->diagram.states;
    uint32_t groups = transitions->count / VV_SIEVE_GROUP;
    unsigned bit = transitions->count % VV_SIEVE_GROUP;
    if (transitions->count++ >= MAX_SIEVED / VV_MAX(states, 32))
        return VV_FAIL(transitions->diagram.nodes.context, VIVACE_TOO_LARGE,
                       "the table has too many wildcards for a tree and, with every order of the "
                       "neighbours written out, passes the limit of %u transitions",
                       MAX_SIEVED / VV_MAX(states, 32));
    if (bit == 0)
        VV_TRY(size_sieve(transitions, groups + 1));
    uint32_t *group = transitions->sieve->entries + 1 + groups * vv_sieve_group_size(states);
    for (unsigned cell = 0; cell < 9; cell++)
        for (unsigned state = 0; state < states; state++)
            if (!sets[LEVELS[cell]] || vv_state_set_has(sets[LEVELS[cell]], state))
                group[vv_sieve_place(states, cell, state) + bit / 32] |= 1U << bit % 32;
    group[vv_sieve_place(states, 9, 0) + bit] = output;
    return VIVACE_OK;
}

/* Deals the `unplaced` sets of the ring to as many of its places, in every distinct way. */
static vivace_status sift_orders(vv_transitions *transitions, const vv_state_set *ring,
                                 const uint8_t twins[8], unsigned unplaced,
                                 const vv_state_set **sets, unsigned output) {
    if (unplaced == 0)
        return sift(transitions, sets, output);
    unsigned level = transitions->neighbourhood->levels[__builtin_popcount(unplaced) - 1];
    for (unsigned i = 0; i < 8; i++)
        if ((unplaced >> i & 1) && !(unplaced & twins[i])) {
            sets[level] = &ring[i];
            VV_TRY(sift_orders(transitions, ring, twins, unplaced & ~(1U << i), sets, output));
        }
    return VIVACE_OK;
}

/* ---- Into either ---- */

vivace_status vv_transitions_add(vv_transitions *transitions, const vv_state_set *inputs,
                                 unsigned output) {
    const vv_symmetry *symmetry = transitions->symmetry;
    vv_diagram *diagram = &transitions->diagram;
    const vv_state_set *ring = inputs + 1;
    const vv_state_set *sets[NW + 1] = {[C] = inputs};
    unsigned size = transitions->neighbourhood->ring;
    if (symmetry->turns == 0 && transitions->sieve) {
        uint8_t twins[8] = {0};
        find_twins(ring, size, twins);
        return sift_orders(transitions, ring, twins, (1U << size) - 1, sets, output);
    }
    if (symmetry->turns == 0)
        append(transitions, permuted(transitions, ring, guard(diagram, C, inputs, output + 1)));
    for (unsigned way = 0; way < symmetry->turns << symmetry->mirrored; way++) {
        unsigned turn = (way >> symmetry->mirrored) * size / symmetry->turns;
        bool mirrored = symmetry->mirrored && way % 2;
        for (unsigned i = 0; i < size; i++)
            sets[transitions->neighbourhood->levels[i]] =
                &ring[(turn + (mirrored ? size - i : i)) % size];
        if (transitions->sieve)
            VV_TRY(sift(transitions, sets, output));
        else
            add_chain(transitions, sets, output);
    }
    return diagram->status;
}

void vv_transitions_release(vv_transitions *transitions) {
    vv_release(transitions->diagram.nodes.context, transitions->latest.entries);
    vv_diagram_release(&transitions->diagram);
}

vivace_status vv_transitions_finish(vv_transitions *transitions, vv_rule_tree *tree) {
    if (transitions->sieve)
        return size_sieve(transitions, transitions->sieve->root);
    uint32_t root = vv_trie_take(&transitions->latest, &transitions->diagram, true);
    for (unsigned run = 0; run < VV_COUNT(transitions->runs); run++)
        if (transitions->count >> run & 1)
            root = vv_diagram_overlay(&transitions->diagram, transitions->runs[run], root);
    return vv_diagram_finish(&transitions->diagram, root, tree);
}
