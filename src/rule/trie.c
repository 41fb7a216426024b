#include "rule/trie.h"

#include <string.h>

#include "base/bits.h"
#include "base/memory.h"

/* In entries. A transition that could add more than MAX_GROWTH is cheaper as a chain, unless all
 * neighbourhoods fit and so the trie need never be emptied. That holds for a few wide ones. */
enum { MAX_GROWTH = 4000, MAX_TOTAL_GROWTH = 1 << 22, CAPACITY = 120000 };

enum { MAX_LEVELS = 9, AMPLE_BYTES = 1 << 22 };

typedef struct choices {
    unsigned count;
    uint8_t states[VV_MAX_STATES];
} choices;

static void list_states(const vv_state_set *set, unsigned states, choices *list) {
    list->count = 0;
    for (unsigned first = 0; first < states; first += 64)
        for (uint64_t bits = set ? set->bits[first / 64] : vv_bit_range(0, states - first); bits;
             bits &= bits - 1)
            list->states[list->count++] = (uint8_t)(first + (unsigned)__builtin_ctzll(bits));
}

static uint32_t add_node(vv_trie *trie, unsigned states) {
    memset(trie->entries + trie->size, 0, states * sizeof *trie->entries);
    return (trie->size += states) - states;
}

static void insert(vv_trie *trie, unsigned states, const choices *levels, unsigned level,
                   uint32_t node, unsigned output) {
    for (unsigned i = 0; i < levels[level].count; i++) {
        uint32_t *entry = &trie->entries[node + levels[level].states[i]];
        if (*entry == 0)
            *entry = level == 1 ? output + 1 : add_node(trie, states);
        if (level > 1)
            insert(trie, states, levels, level - 1, *entry, output);
    }
}

bool vv_trie_add(vv_trie *trie, vv_diagram *diagram, const vv_state_set *const *sets,
                 unsigned output) {
    choices levels[MAX_LEVELS + 1];
    unsigned top = VV_MAX(diagram->levels, 1);
    double growth = 0;
    double whole = 0;
    for (unsigned level = 1; level <= top; level++) {
        list_states(sets[level], diagram->states, &levels[level]);
        growth = growth * levels[level].count + diagram->states;
        whole = (whole + 1) * diagram->states;
    }
    bool roomy = whole <= CAPACITY && trie->total_growth < MAX_TOTAL_GROWTH;
    if (!roomy && (growth > MAX_GROWTH || trie->size + growth > CAPACITY))
        return false;
    /* A tight budget is better spent on the diagram. */
    vv_context *context = diagram->nodes.context;
    if (!trie->entries && (context->memory_limit == 0 || vv_memory_left(context) > AMPLE_BYTES))
        trie->entries = vv_allocate_unset(context, CAPACITY, sizeof *trie->entries);
    if (!trie->entries)
        return false;
    trie->total_growth += growth;
    if (trie->size == 0)
        add_node(trie, diagram->states);
    insert(trie, diagram->states, levels, top, 0, output);
    return true;
}

static uint32_t take_node(vv_trie *trie, vv_diagram *diagram, unsigned level, uint32_t node,
                          const uint32_t *rest) {
    uint32_t *entries = trie->entries + node;
    for (unsigned i = 0; i < diagram->states; i++)
        if (entries[i] != 0 && level > 1)
            entries[i] = take_node(trie, diagram, level - 1, entries[i], rest);
        else if (entries[i] == 0 && rest)
            entries[i] = level > 1 ? rest[level - 1] : i + 1;
    return vv_diagram_node(diagram, level, entries);
}

uint32_t vv_trie_take(vv_trie *trie, vv_diagram *diagram, bool last) {
    if (trie->size == 0)
        return 0;
    uint32_t unchanged[MAX_LEVELS];
    for (unsigned level = 1; last && level < diagram->levels; level++)
        unchanged[level] = vv_diagram_unchanged(diagram, level);
    uint32_t id = take_node(trie, diagram, diagram->levels, 0, last ? unchanged : NULL);
    trie->size = 0;
    return id;
}
