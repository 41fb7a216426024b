#include "rule/transitions.h"

#include <string.h>

#include "base/memory.h"

static const vv_neighbourhood NEIGHBOURHOODS[] = {
    {"vonNeumann",
     4,
     4,
     {VV_N, VV_E, VV_S, VV_W},
     {{"none", 1, false},
      {"rotate4", 4, false},
      {"rotate4reflect", 4, true},
      {"reflect_horizontal", 1, true},
      {"permute", 0, false}}},
    {"Moore",
     8,
     8,
     {VV_N, VV_NE, VV_E, VV_SE, VV_S, VV_SW, VV_W, VV_NW},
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
     {VV_N, VV_E, VV_SE, VV_S, VV_W, VV_NW},
     {{"none", 1, false},
      {"rotate2", 2, false},
      {"rotate3", 3, false},
      {"rotate6", 6, false},
      {"rotate6reflect", 6, true},
      {"permute", 0, false}}},
    {"oneDimensional",
     2,
     4,
     {VV_W, VV_E},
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

unsigned vv_rule_table_place(const vv_rule_table *table, unsigned way, unsigned neighbour) {
    const vv_symmetry *symmetry = table->symmetry;
    unsigned size = table->neighbourhood->ring;
    unsigned turn = (way >> symmetry->mirrored) * size / VV_MAX(symmetry->turns, 1);
    return (turn + (symmetry->mirrored && way % 2 ? size - neighbour : neighbour)) % size;
}

/* A set's note is its number of members. */
uint32_t vv_transitions_set(vv_transitions *transitions, const vv_state_set *set) {
    unsigned words = vv_set_words(transitions->table.states);
    uint32_t *draft = vv_lists_draft(transitions->context, &transitions->sets, words);
    if (!draft)
        return 0;
    uint32_t members = 0;
    for (unsigned i = 0; i < words; i++)
        members += (uint32_t)__builtin_popcount(draft[i] = set->bits[i]);
    uint32_t id = vv_lists_add(transitions->context, &transitions->sets, words);
    if (id)
        *vv_list_note(&transitions->sets, id) = members;
    return id;
}

static uint32_t size_of(const vv_transitions *transitions, uint32_t set) {
    return *vv_list_note(&transitions->sets, set);
}

static bool is_subset(const vv_transitions *transitions, uint32_t part, uint32_t whole) {
    const uint32_t *words = transitions->sets.words.at;
    uint32_t outside = 0;
    for (unsigned i = 0; i < vv_set_words(transitions->table.states); i++)
        outside |= words[part + i] & ~words[whole + i];
    return outside == 0;
}

static uint64_t rank_of(const vv_transitions *transitions, uint32_t set) {
    return (uint64_t)size_of(transitions, set) << 32 | set;
}

/* Sorts the ring and fills in `within`. Returns the number of distinct orders. */
static unsigned prepare_for_any_order(const vv_transitions *transitions, vv_transition *line) {
    unsigned size = transitions->table.neighbourhood->ring;
    uint32_t *ring = line->ring;
    for (unsigned i = 1; i < size; i++) {
        uint32_t set = ring[i];
        unsigned j = i;
        for (; j > 0 && rank_of(transitions, ring[j - 1]) > rank_of(transitions, set); j--)
            ring[j] = ring[j - 1];
        ring[j] = set;
    }
    unsigned orders = 1;
    for (unsigned i = 1, twins = 1; i < size; i++) {
        twins = ring[i] == ring[i - 1] ? twins + 1 : 1;
        line->repeats |= (twins > 1) << i;
        orders = orders * (i + 1) / twins;
        for (unsigned j = 0; j < i; j++)
            line->within[i] |= is_subset(transitions, ring[j], ring[i]) << j;
    }
    return orders;
}

vivace_status vv_transitions_add(vv_transitions *transitions, const uint32_t *inputs,
                                 unsigned output) {
    vv_rule_table *table = &transitions->table;
    vv_transition *line = (vv_transition *)vv_words_room(transitions->context, &transitions->lines,
                                                         VV_TRANSITION_WORDS);
    if (!line)
        return VIVACE_NO_MEMORY;
    unsigned size = table->neighbourhood->ring;
    *line = (vv_transition){.centre = inputs[0], .output = (uint16_t)output};
    for (unsigned i = 0; i < size; i++)
        line->ring[i] = inputs[1 + i];
    table->chains += table->symmetry->turns ? vv_symmetry_size(table->symmetry)
                                            : prepare_for_any_order(transitions, line);
    for (unsigned i = 0; i < size; i++)
        line->narrow |= (size_of(transitions, line->ring[i]) < table->states) << i;
    transitions->lines.size += VV_TRANSITION_WORDS;
    table->count++;
    return vv_poll(transitions->context);
}

const vv_rule_table *vv_transitions_table(vv_transitions *transitions) {
    transitions->table.lines = (const vv_transition *)transitions->lines.at;
    transitions->table.sets = transitions->sets.words.at;
    transitions->table.sets_size = transitions->sets.words.size;
    return &transitions->table;
}

void vv_transitions_release(vv_transitions *transitions) {
    vv_release(transitions->context, transitions->lines.at);
    vv_lists_release(transitions->context, &transitions->sets);
}

vv_rule_table *vv_rule_table_copy(vv_context *context, const vv_rule_table *table) {
    size_t line_bytes = table->count * sizeof *table->lines;
    size_t set_bytes = table->sets_size * sizeof *table->sets;
    vv_rule_table *copy = vv_allocate_unset(context, sizeof *copy + line_bytes + set_bytes, 1);
    if (!copy)
        return NULL;
    *copy = *table;
    if (table->count) {
        copy->lines = memcpy(copy + 1, table->lines, line_bytes);
        copy->sets = memcpy((char *)(copy + 1) + line_bytes, table->sets, set_bytes);
    }
    return copy;
}

bool vv_rule_table_equal(const vv_rule_table *a, const vv_rule_table *b) {
    return a->states == b->states && a->symmetry == b->symmetry && a->count == b->count &&
           a->sets_size == b->sets_size &&
           memcmp(a->lines, b->lines, a->count * sizeof *a->lines) == 0 &&
           memcmp(a->sets, b->sets, a->sets_size * sizeof *a->sets) == 0;
}
