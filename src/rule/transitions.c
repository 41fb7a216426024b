#include "rule/transitions.h"

#include <string.h>

#include "base/memory.h"

enum { C = 1, S, E, W, N, SE, SW, NE, NW }; /* the tree's levels */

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

static void append(vv_transitions *transitions, uint32_t id) {
    if (id == 0)
        return;
    unsigned run = 0;
    for (; transitions->count >> run & 1; run++)
        id = vv_diagram_overlay(&transitions->diagram, transitions->runs[run], id);
    transitions->runs[run] = id;
    transitions->count++;
}

static void append_latest(vv_transitions *transitions) {
    append(transitions, vv_trie_take(&transitions->latest, &transitions->diagram));
}

/* A node with `entry` for the states in the set. */
static uint32_t guard(vv_diagram *diagram, unsigned level, const vv_state_set *set,
                      uint32_t entry) {
    uint32_t entries[VV_MAX_STATES];
    for (unsigned state = 0; state < diagram->states; state++)
        entries[state] = vv_state_set_has(set, state) ? entry : 0;
    return vv_diagram_node(diagram, level, entries);
}

static void add_turned(vv_transitions *transitions, const vv_state_set *inputs, unsigned output,
                       unsigned turn, bool mirrored) {
    const vv_neighbourhood *neighbourhood = transitions->neighbourhood;
    vv_diagram *diagram = &transitions->diagram;
    unsigned size = neighbourhood->ring;
    const vv_state_set *sets[NW + 1] = {[C] = &inputs[0]};
    for (unsigned i = 0; i < size; i++)
        sets[neighbourhood->levels[i]] = &inputs[1 + (turn + (mirrored ? size - i : i)) % size];
    if (vv_trie_add(&transitions->latest, diagram, sets, output))
        return;
    append_latest(transitions);
    uint32_t id = output + 1;
    for (unsigned level = C; level <= diagram->levels; level++)
        id = sets[level] ? guard(diagram, level, sets[level], id)
                         : vv_diagram_any(diagram, level, id);
    append(transitions, id);
}

/* Under `permute`, what the levels up to some point must match is a subset of the ring. */
typedef struct orders {
    vv_diagram *diagram;
    const vv_state_set *ring;
    unsigned used_levels;
    uint8_t twins[8];    /* for each place in the ring, the earlier ones with the same set */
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
    for (unsigned i = 0; i < neighbourhood->ring; i++) {
        o.used_levels |= 1U << neighbourhood->levels[i];
        for (unsigned j = 0; j < i; j++)
            o.twins[i] |= (memcmp(&ring[i], &ring[j], sizeof *ring) == 0) << j;
    }
    return in_any_order(&o, o.diagram->levels, (1U << neighbourhood->ring) - 1);
}

vivace_status vv_transitions_add(vv_transitions *transitions, const vv_state_set *inputs,
                                 unsigned output) {
    const vv_symmetry *symmetry = transitions->symmetry;
    transitions->added += vv_symmetry_size(symmetry);
    if (symmetry->turns == 0) {
        uint32_t centre = guard(&transitions->diagram, C, &inputs[0], output + 1);
        append(transitions, permuted(transitions, inputs + 1, centre));
    }
    for (unsigned i = 0; i < symmetry->turns; i++) {
        unsigned turn = i * transitions->neighbourhood->ring / symmetry->turns;
        add_turned(transitions, inputs, output, turn, false);
        if (symmetry->mirrored)
            add_turned(transitions, inputs, output, turn, true);
    }
    return transitions->diagram.status;
}

void vv_transitions_release(vv_transitions *transitions) {
    vv_release(transitions->diagram.nodes.context, transitions->latest.entries);
    vv_diagram_release(&transitions->diagram);
}

vivace_status vv_transitions_finish(vv_transitions *transitions, vv_rule_tree *tree) {
    append_latest(transitions);
    uint32_t root = 0;
    for (unsigned run = 0; run < VV_COUNT(transitions->runs); run++)
        if (transitions->count >> run & 1)
            root = vv_diagram_overlay(&transitions->diagram, transitions->runs[run], root);
    return vv_diagram_finish(&transitions->diagram, root, tree);
}
