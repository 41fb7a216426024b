#include "rule/sift.h"

#include "base/memory.h"

enum { CENTRE = 4, RECENT = 8 };

/* The chains of the present word that have one set in one cell. Set 0 has every state. */
typedef struct batch {
    uint32_t set, bits;
} batch;

/* Most sets are small or nearly full. So bits are set for a set's exceptions and the last state
 * only, and in the end the last state's bits flip those of all others. */
typedef struct sifter {
    const vv_rule_table *table;
    uint32_t *group, *summary; /* the present one; NULL for few groups */
    uint32_t count, run;
    uint8_t cells[VV_MAX_RING]; /* of the neighbours, row by row */
    batch batches[9][RECENT];   /* not yet written; by cell and a hash of the set */
} sifter;

static void write_batch(const sifter *s, unsigned cell, batch b) {
    unsigned states = s->table->states;
    const uint32_t *set = s->table->sets + b.set;
    uint32_t *column = s->group + vv_sieve_place(states, cell, 0) + s->count % VV_SIEVE_GROUP / 32;
    if (b.set == 0 || vv_set_has(set, states - 1))
        column[(states - 1) * VV_SIEVE_WORDS] |= b.bits;
    for (unsigned word = 0; b.set != 0 && word < vv_set_words(states); word++)
        for (uint32_t bits = vv_set_exceptions(set, states, word); bits; bits &= bits - 1)
            column[vv_lowest_state(word, bits) * VV_SIEVE_WORDS] |= b.bits;
}

static void end_word(sifter *s) {
    for (unsigned cell = 0; cell < 9; cell++)
        for (batch *b = s->batches[cell]; b < s->batches[cell] + RECENT; b++) {
            if (b->bits)
                write_batch(s, cell, *b);
            b->bits = 0;
        }
}

static void end_group(sifter *s) {
    unsigned states = s->table->states;
    for (unsigned cell = 0; cell < 9; cell++) {
        uint32_t *restrict last = s->group + vv_sieve_place(states, cell, states - 1);
        for (uint32_t *restrict to = s->group + vv_sieve_place(states, cell, 0); to < last;
             to += VV_SIEVE_WORDS)
            for (unsigned word = 0; word < VV_SIEVE_WORDS; word++)
                to[word] ^= last[word];
    }
    unsigned number = s->count / VV_SIEVE_GROUP / s->run;
    for (size_t at = 0; s->summary && at < vv_sieve_place(states, 9, 0); at += VV_SIEVE_WORDS) {
        uint32_t any = 0;
        for (unsigned word = 0; word < VV_SIEVE_WORDS; word++)
            any |= s->group[at + word];
        s->summary[at + number / 32] |= (uint32_t)(any != 0) << number % 32;
    }
    s->group += vv_sieve_group_size(states);
}

static void add_chain(sifter *s, const uint32_t sets[9], unsigned output) {
    unsigned number = s->count % VV_SIEVE_GROUP;
    for (unsigned cell = 0; cell < 9; cell++) {
        batch *b = &s->batches[cell][sets[cell] * 0x9E3779B1U / (UINT32_MAX / RECENT + 1)];
        if (b->set != sets[cell]) {
            if (b->bits)
                write_batch(s, cell, *b);
            *b = (batch){sets[cell], 0};
        }
        b->bits |= 1U << number % 32;
    }
    s->group[vv_sieve_place(s->table->states, 9, 0) + number] = output;
    bool last = s->count + 1 == s->table->chains;
    if (last || number % 32 == 31)
        end_word(s);
    if (last || number == VV_SIEVE_GROUP - 1)
        end_group(s);
    s->count++;
}

static uint32_t set_at(const vv_transition *line, unsigned place) {
    return line->narrow >> place & 1 ? line->ring[place] : 0;
}

/* Deals the `free` sets of the ring to as many neighbours, in every distinct way. */
static void add_orders(sifter *s, const vv_transition *line, unsigned free, unsigned neighbour,
                       uint32_t sets[9]) {
    if (free == 0)
        add_chain(s, sets, line->output);
    for (unsigned places = vv_distinct_places(line, free); places; places &= places - 1) {
        unsigned place = (unsigned)__builtin_ctz(places);
        sets[s->cells[neighbour]] = set_at(line, place);
        add_orders(s, line, free ^ 1U << place, neighbour + 1, sets);
    }
}

static vivace_status add_lines(vv_context *context, sifter *s) {
    static const uint8_t CELLS[] = {[VV_NW] = 0, [VV_N] = 1,  [VV_NE] = 2, [VV_W] = 3,
                                    [VV_E] = 5,  [VV_SW] = 6, [VV_S] = 7,  [VV_SE] = 8};
    const vv_rule_table *table = s->table;
    unsigned size = table->neighbourhood->ring;
    unsigned ways = table->symmetry->turns ? vv_symmetry_size(table->symmetry) : 0;
    uint8_t places[VV_MAX_WAYS][VV_MAX_RING];
    for (unsigned i = 0; i < size; i++) {
        s->cells[i] = CELLS[table->neighbourhood->levels[i]];
        for (unsigned way = 0; way < ways; way++)
            places[way][i] = (uint8_t)vv_rule_table_place(table, way, i);
    }
    for (uint32_t n = 0; n < table->count; n++) {
        const vv_transition *line = &table->lines[n];
        uint32_t sets[9] = {[CENTRE] = line->centre};
        if (ways == 0)
            add_orders(s, line, (1U << size) - 1, 0, sets);
        for (unsigned way = 0; way < ways; way++) {
            for (unsigned i = 0; i < size; i++)
                sets[s->cells[i]] = set_at(line, places[way][i]);
            add_chain(s, sets, line->output);
        }
        VV_TRY(vv_poll(context));
    }
    return VIVACE_OK;
}

vivace_status vv_sift_table(vv_context *context, const vv_rule_table *table, vv_rule_tree *tree) {
    tree->states = table->states;
    tree->neighbours = VV_SIEVE;
    uint32_t groups = tree->root = (uint32_t)(table->chains + VV_SIEVE_GROUP - 1) / VV_SIEVE_GROUP;
    size_t end = VV_SIEVE_WORDS + groups * vv_sieve_group_size(table->states);
    tree->size =
        (uint32_t)(end + (groups >= VV_SIEVE_SUMMED ? vv_sieve_place(table->states, 9, 0) : 0));
    tree->entries = vv_allocate(context, tree->size + VV_MAX_STATES, sizeof *tree->entries);
    if (!tree->entries)
        return VIVACE_NO_MEMORY;
    tree->entries[0] = table->states;
    tree->entries[1] = table->neighbourhood->neighbours;
    return add_lines(context,
                     &(sifter){.table = table,
                               .group = tree->entries + VV_SIEVE_WORDS,
                               .summary = groups >= VV_SIEVE_SUMMED ? tree->entries + end : NULL,
                               .run = vv_sieve_run(groups)});
}
