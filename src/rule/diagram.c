#include "rule/diagram.h"

#include <string.h>

#include "base/memory.h"

/* A match is a transition that the neighbours so far allow: `line << 8 | rest`. The rest is the way
 * in which it lies or, under `permute`, a bit for each place in its ring that is still free.
 *
 * An edge is a match after one more neighbour, followed by the words of the set that leads there.
 * It is marked DECIDED if the remaining neighbours do not matter.
 *
 * A situation is a list in `known`: the number of neighbours seen, the outcome if all its matches
 * fail, and the matches in the table's order. */
enum { REST_BITS = 8, DECIDED = 1 << 30, SITUATION_HEAD = 2 };

typedef struct maker {
    vv_diagrams *diagrams;
    const vv_rule_table *table;
    unsigned words; /* of a set */
    bool any_order;
    uint32_t idle; /* the outcome that is the same as VV_UNCHANGED for the present cell, if any */
    vv_words edges;

    /* By the number of neighbours seen: the next one's level, and by way, its place in a line's
     * ring and a bit for the place of each one after it. */
    uint8_t levels[VV_MAX_RING], places[VV_MAX_RING][VV_MAX_WAYS], later[VV_MAX_RING][VV_MAX_WAYS];
} maker;

static void order_neighbours(maker *m) {
    const vv_neighbourhood *neighbourhood = m->table->neighbourhood;
    uint8_t later[VV_MAX_WAYS] = {0};
    unsigned seen = neighbourhood->ring;
    for (unsigned level = VV_S; level <= VV_NW; level++) {
        const uint8_t *found = memchr(neighbourhood->levels, (int)level, neighbourhood->ring);
        if (!found)
            continue;
        m->levels[--seen] = (uint8_t)level;
        for (unsigned way = 0; way < vv_symmetry_size(m->table->symmetry); way++) {
            unsigned place =
                vv_rule_table_place(m->table, way, (unsigned)(found - neighbourhood->levels));
            m->places[seen][way] = (uint8_t)place;
            m->later[seen][way] = later[way];
            later[way] |= 1U << place;
        }
    }
}

static const vv_transition *line_of(const maker *m, uint32_t match) {
    return &m->table->lines[match % DECIDED >> REST_BITS];
}

static uint32_t outcome_of(const maker *m, uint32_t match) {
    uint32_t outcome = line_of(m, match)->output + 1U;
    return outcome == m->idle ? VV_UNCHANGED : outcome;
}

/* A neighbour takes the smallest free set that has it, which leaves the most for the others. */
VV_INLINE uint32_t *write_any_order(const maker *m, unsigned words, uint32_t match, uint32_t *to) {
    const vv_transition *line = line_of(m, match);
    const uint32_t *sets = m->table->sets;
    unsigned free = (uint8_t)match;
    for (unsigned places = vv_distinct_places(line, free); places; places &= places - 1) {
        unsigned place = (unsigned)__builtin_ctz(places);
        *to++ = (match ^ 1U << place) | (line->narrow & (free ^ 1U << place) ? 0 : DECIDED);
        for (unsigned i = 0; i < words; i++)
            to[i] = sets[line->ring[place] + i];
        for (unsigned smaller = free & line->within[place]; smaller; smaller &= smaller - 1)
            for (unsigned i = 0; i < words; i++)
                to[i] &= ~sets[line->ring[__builtin_ctz(smaller)] + i];
        to += words;
    }
    return to;
}

VV_INLINE uint32_t *write_edges(const maker *m, unsigned words, const uint32_t *situation,
                                uint32_t length, uint32_t *to) {
    unsigned seen = situation[0];
    for (uint32_t n = SITUATION_HEAD; n < length; n++) {
        uint32_t match = situation[n];
        if (m->any_order) {
            to = write_any_order(m, words, match, to);
            continue;
        }
        const vv_transition *line = line_of(m, match);
        unsigned way = (uint8_t)match;
        const uint32_t *set = m->table->sets + line->ring[m->places[seen][way]];
        *to++ = match | (line->narrow & m->later[seen][way] ? 0 : DECIDED);
        for (unsigned i = 0; i < words; i++)
            *to++ = set[i];
    }
    return to;
}

/* Only the matches of one line can be out of order, or there twice. */
static uint32_t sort_matches(uint32_t *matches, uint32_t count) {
    uint32_t kept = 0;
    for (uint32_t i = 0; i < count; i++) {
        uint32_t match = matches[i];
        uint32_t at = kept;
        while (at > 0 && matches[at - 1] > match)
            at--;
        if (at > 0 && matches[at - 1] == match)
            continue;
        for (uint32_t j = kept++; j > at; j--)
            matches[j] = matches[j - 1];
        matches[at] = match;
    }
    return kept;
}

static uint32_t add_node(vv_diagrams *diagrams, uint32_t length) {
    uint32_t diagram = VV_FIRST_NODE + vv_diagrams_add(diagrams, &diagrams->nodes, length);
    if (diagram >> VV_DIAGRAM_BITS)
        diagrams->status = VIVACE_TOO_LARGE;
    return diagram;
}

/* The diagram for a single match with a fixed order, which is most of most tables. */
static uint32_t chain(maker *m, unsigned seen, uint32_t fallback, uint32_t match) {
    const vv_transition *line = line_of(m, match);
    unsigned states = m->table->states;
    uint32_t diagram = outcome_of(m, match);
    for (unsigned next = m->table->neighbourhood->ring; next-- > seen;) {
        unsigned place = m->places[next][(uint8_t)match];
        if (!(line->narrow >> place & 1))
            continue;
        const uint32_t *set = m->table->sets + line->ring[place];
        uint32_t *node = vv_diagrams_draft(m->diagrams, &m->diagrams->nodes, 1 + states);
        if (!node)
            return 0;
        bool wide = vv_set_has(set, states - 1);
        uint32_t length = 0;
        node[length++] = m->levels[next];
        for (unsigned word = 0; word < m->words; word++)
            for (uint32_t bits = vv_set_exceptions(set, states, word); bits; bits &= bits - 1)
                node[length++] = vv_branch(vv_lowest_state(word, bits), wide ? fallback : diagram);
        node[length++] = vv_branch(VV_OTHER_STATES, wide ? diagram : fallback);
        diagram = add_node(m->diagrams, length);
    }
    return diagram;
}

/* `diagrams` are by state, and matter for the listed states only. */
VV_INLINE uint32_t make_node(maker *m, unsigned seen, const vv_state_set *listed,
                             const uint32_t *diagrams, uint32_t others) {
    uint32_t *node = vv_diagrams_draft(m->diagrams, &m->diagrams->nodes, 1 + m->table->states);
    if (!node)
        return 0;
    uint32_t length = 0;
    node[length++] = m->levels[seen];
    for (unsigned word = 0; word < m->words; word++)
        for (uint32_t bits = listed->bits[word]; bits; bits &= bits - 1) {
            unsigned state = vv_lowest_state(word, bits);
            node[length] = vv_branch(state, diagrams[state]);
            length += diagrams[state] != others;
        }
    node[length++] = vv_branch(VV_OTHER_STATES, others);
    return length > 2 ? add_node(m->diagrams, length) : others;
}

static const uint32_t *last_set(const maker *m, uint32_t match) {
    unsigned rest = (uint8_t)match;
    unsigned place = m->any_order ? (unsigned)__builtin_ctz(rest)
                                  : m->places[m->table->neighbourhood->ring - 1][rest];
    return m->table->sets + line_of(m, match)->ring[place];
}

/* With one neighbour left, working a situation out is quicker than looking it up. */
static uint32_t conclude(maker *m, uint32_t fallback, const uint32_t *matches, uint32_t count) {
    unsigned states = m->table->states;
    uint32_t outcomes[states];
    vv_state_set listed = {0};
    for (unsigned word = 0; word < m->words; word++) {
        uint32_t open = vv_set_word_in_use(states, word);
        for (uint32_t i = 0; i < count && open; i++) {
            uint32_t bits = last_set(m, matches[i])[word] & open;
            uint32_t outcome = outcome_of(m, matches[i]);
            for (open ^= bits; bits; bits &= bits - 1)
                outcomes[vv_lowest_state(word, bits)] = outcome;
        }
        listed.bits[word] = vv_set_word_in_use(states, word) ^ open;
    }
    bool wide = vv_set_has(listed.bits, states - 1);
    for (unsigned word = 0; wide && word < m->words; word++) {
        uint32_t all = vv_set_word_in_use(states, word);
        for (uint32_t bits = all ^ listed.bits[word]; bits; bits &= bits - 1)
            outcomes[vv_lowest_state(word, bits)] = fallback;
        listed.bits[word] = all;
    }
    m->diagrams->steps_left -= (int64_t)count * m->words + (wide ? states : 0);
    return make_node(m, m->table->neighbourhood->ring - 1, &listed, outcomes,
                     wide ? outcomes[states - 1] : fallback);
}

static uint32_t decide(maker *m, uint32_t situation);

/* The diagram for a drafted situation with this many matches. */
VV_INLINE uint32_t settle(maker *m, uint32_t *draft, uint32_t count) {
    vv_lists *known = &m->diagrams->known;
    uint32_t *matches = draft + SITUATION_HEAD;
    while (count > 0 && outcome_of(m, matches[count - 1]) == draft[1])
        count--;
    if (count == 0)
        return draft[1];
    if (count == 1 && !m->any_order)
        return chain(m, draft[0], draft[1], matches[0]);
    if (draft[0] == m->table->neighbourhood->ring - 1)
        return conclude(m, draft[1], matches, count);
    if (m->any_order)
        count = sort_matches(matches, count);
    uint32_t id = vv_diagrams_add(m->diagrams, known, SITUATION_HEAD + count);
    if (id == 0)
        return 0;
    if (*vv_list_note(known, id) == 0) {
        uint32_t diagram = decide(m, id);
        *vv_list_note(known, id) = diagram + 1;
    }
    return *vv_list_note(known, id) - 1;
}

/* The edges that leave a situation, which lie in `edges` from `first` on. */
typedef struct fork {
    uint32_t seen, fallback, first, count;
} fork;

/* The diagram after a neighbour in this state. Keeps in `alike`, which is the state's word of a
 * set, only those that take the same edges. */
VV_INLINE uint32_t follow(maker *m, const fork *f, unsigned state, uint32_t *alike) {
    uint32_t *draft =
        vv_diagrams_draft(m->diagrams, &m->diagrams->known, SITUATION_HEAD + f->count);
    if (!draft || !vv_diagrams_spend(m->diagrams, f->count))
        return 0;
    draft[0] = f->seen + 1;
    draft[1] = f->fallback;
    size_t stride = 1 + m->words;
    const uint32_t *edge = m->edges.at + f->first;
    uint32_t count = 0;
    uint32_t differing = 0;
    for (const uint32_t *end = edge + f->count * stride; edge < end; edge += stride) {
        uint32_t bits = edge[1 + state / 32];
        uint32_t taken = bits >> state % 32 & 1;
        differing |= bits ^ -taken;
        if (taken & edge[0] / DECIDED) {
            draft[1] = outcome_of(m, edge[0]);
            break;
        }
        draft[SITUATION_HEAD + count] = edge[0];
        count += taken;
    }
    *alike &= ~differing;
    return settle(m, draft, count);
}

/* Sets the diagrams of those states in a word that do not lead to `others`, and returns them. */
static uint32_t follow_word(maker *m, const fork *f, unsigned word, uint32_t unknown,
                            uint32_t others, uint32_t *diagrams) {
    uint32_t listed = 0;
    for (uint32_t alike; (alike = unknown);) {
        uint32_t diagram = follow(m, f, vv_lowest_state(word, unknown), &alike);
        unknown &= ~alike;
        listed |= diagram == others ? 0 : alike;
        for (; alike; alike &= alike - 1)
            diagrams[vv_lowest_state(word, alike)] = diagram;
    }
    return listed;
}

static uint32_t branch_out(maker *m, const fork *f) {
    unsigned states = m->table->states;
    unsigned last = m->words - 1;
    uint32_t diagrams[states];
    vv_state_set listed = {0};
    uint32_t like_last = vv_set_word_in_use(states, last);
    uint32_t others = follow(m, f, states - 1, &like_last);
    listed.bits[last] =
        follow_word(m, f, last, vv_set_word_in_use(states, last) ^ like_last, others, diagrams);
    for (unsigned word = 0; word < last; word++) {
        const uint32_t *set = m->edges.at + f->first + 1;
        uint32_t exceptions = 0;
        for (uint32_t i = 0; i < f->count; i++, set += 1 + m->words)
            exceptions |= vv_set_exceptions(set, states, word);
        listed.bits[word] = follow_word(m, f, word, exceptions, others, diagrams);
    }
    return make_node(m, f->seen, &listed, diagrams, others);
}

static uint32_t decide(maker *m, uint32_t situation) {
    vv_diagrams *diagrams = m->diagrams;
    const uint32_t *list = vv_list_words(&diagrams->known, situation);
    uint32_t length = vv_list_length(&diagrams->known, situation);
    size_t most = (size_t)length * (m->any_order ? VV_MAX_RING : 1) * (1 + m->words);
    uint32_t *start = vv_words_room(diagrams->context, &m->edges, most);
    if (!start) {
        diagrams->status = VIVACE_NO_MEMORY;
        return 0;
    }
    uint32_t *end = m->words == 1 ? write_edges(m, 1, list, length, start)
                                  : write_edges(m, m->words, list, length, start);
    uint32_t size = (uint32_t)(end - start);
    fork f = {list[0], list[1], m->edges.size, size / (1 + m->words)};
    m->edges.size += size;
    size_t steps = (size_t)size * (m->any_order ? 4 : 1);
    uint32_t diagram = vv_diagrams_spend(diagrams, steps) ? branch_out(m, &f) : 0;
    m->edges.size = f.first;
    return diagram;
}

/* The id in `groups` of the numbers of the lines that apply to a cell, or 0. */
static uint32_t group_lines(vv_diagrams *diagrams, vv_lists *groups, unsigned state) {
    const vv_rule_table *table = diagrams->table;
    uint32_t *numbers = vv_diagrams_draft(diagrams, groups, table->count);
    if (!numbers || !vv_diagrams_spend(diagrams, table->count / 2))
        return 0;
    const vv_transition *lines = table->lines;
    const uint32_t *sets = table->sets;
    uint32_t count = 0;
    for (uint32_t n = 0, end = table->count; n < end; n++) {
        numbers[count] = n;
        count += vv_set_has(sets + lines[n].centre, state);
    }
    return vv_diagrams_add(diagrams, groups, count);
}

static uint32_t make_root(maker *m, const uint32_t *numbers, uint32_t count) {
    unsigned ways = vv_symmetry_size(m->table->symmetry);
    unsigned free = m->any_order ? (1U << m->table->neighbourhood->ring) - 1 : 0;
    vv_lists_clear(&m->diagrams->known);
    uint32_t *draft =
        vv_diagrams_draft(m->diagrams, &m->diagrams->known, SITUATION_HEAD + count * ways);
    if (!draft)
        return 0;
    draft[0] = 0;
    draft[1] = VV_UNCHANGED;
    uint32_t *to = draft + SITUATION_HEAD;
    for (uint32_t n = 0; n < count; n++)
        for (unsigned way = 0; way < ways; way++)
            *to++ = numbers[n] << REST_BITS | free | way;
    return settle(m, draft, count * ways);
}

/* Two thirds of the steps are handed out as the groups of lines come up, so that a hopeless table
 * shows itself on the first of them. */
static void make_roots(maker *m, vv_lists *groups) {
    vv_diagrams *diagrams = m->diagrams;
    unsigned states = m->table->states;
    uint32_t ids[VV_MAX_STATES];
    bool has_kin[VV_MAX_STATES] = {0};
    int64_t lines = 1;
    for (unsigned state = 0; state < states; state++) {
        if (!(ids[state] = group_lines(diagrams, groups, state)))
            return;
        uint32_t *note = vv_list_note(groups, ids[state]);
        if (*note) {
            has_kin[*note - 1] = true;
        } else {
            *note = state + 1;
            lines += vv_list_length(groups, ids[state]);
        }
        diagrams->eldest[state] = (uint8_t)(*note - 1);
    }
    int64_t steps_per_line = diagrams->steps_left / 3 * 2 / lines;
    diagrams->steps_left -= steps_per_line * (lines - 1);
    for (unsigned state = 0; state < states; state++)
        if (diagrams->eldest[state] == state) {
            uint32_t count = vv_list_length(groups, ids[state]);
            diagrams->steps_left += steps_per_line * count;
            m->idle = has_kin[state] ? VV_UNCHANGED : state + 1;
            diagrams->roots[state] = make_root(m, vv_list_words(groups, ids[state]), count);
        }
}

vivace_status vv_diagrams_make(vv_diagrams *diagrams) {
    const vv_rule_table *table = diagrams->table;
    maker m = {.diagrams = diagrams,
               .table = table,
               .words = vv_set_words(table->states),
               .any_order = table->symmetry->turns == 0};
    vv_lists groups = {0};
    order_neighbours(&m);
    make_roots(&m, &groups);
    vv_lists_release(diagrams->context, &groups);
    vv_release(diagrams->context, m.edges.at);
    return diagrams->status;
}

vivace_status vv_diagrams_hand_over(const vv_diagrams *diagrams, const vv_words *entries,
                                    unsigned neighbours, vv_rule_tree *tree) {
    if (diagrams->status == VIVACE_OK)
        vv_rule_tree_adopt(tree, diagrams->table->states, neighbours, entries->at, entries->size);
    else
        vv_release(diagrams->context, entries->at);
    return diagrams->status;
}

void vv_diagrams_release(vv_diagrams *diagrams) {
    vv_lists_release(diagrams->context, &diagrams->nodes);
    vv_lists_release(diagrams->context, &diagrams->known);
}
