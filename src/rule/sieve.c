#include "rule/sieve.h"

#include "rule/forest.h"

enum { HALF = VV_SIEVE_WORDS / 2 };

typedef uint64_t bits __attribute__((vector_size(4 * HALF), may_alias));

/* The places of a neighbourhood's bits within a group. */
typedef struct query {
    unsigned states, cells;
    size_t places[9];
} query;

VV_INLINE bits sift(const uint32_t *group, const query *q) {
    bits through = *(const bits *)(group + q->places[0]);
    for (unsigned i = 1; i < q->cells; i++)
        through &= *(const bits *)(group + q->places[i]);
    return through;
}

/* The new state by the group's first match, or -1. Which word has it is hard to predict. */
VV_INLINE int search(const uint32_t *group, const query *q) {
    bits low = sift(group, q);
    bits high = sift(group + HALF, q);
    uint64_t words[] = {low[0], low[1], high[0], high[1]};
    unsigned hits = 0;
    for (unsigned i = 0; i < VV_COUNT(words); i++)
        hits |= (unsigned)(words[i] != 0) << i;
    if (hits == 0)
        return -1;
    unsigned word = (unsigned)__builtin_ctz(hits);
    unsigned number = 64 * word + (unsigned)__builtin_ctzll(words[word]);
    return (int)group[vv_sieve_place(q->states, 9, 0) + number];
}

VV_INLINE int search_groups(const uint32_t *first, uint32_t start, uint32_t end, const query *q) {
    int next = -1;
    for (uint32_t group = start; group < end && next < 0; group++)
        next = search(first + group * vv_sieve_group_size(q->states), q);
    return next;
}

VV_INLINE int search_runs(const uint32_t *first, uint32_t groups, const query *q) {
    uint32_t run = vv_sieve_run(groups);
    const uint32_t *summary = first + groups * vv_sieve_group_size(q->states);
    int next = -1;
    for (unsigned word = 0; word < 4 && 64 * word < groups && next < 0; word++)
        for (uint64_t runs = sift(summary + word / 2 * HALF, q)[word % 2]; runs && next < 0;
             runs &= runs - 1) {
            uint32_t start = (64 * word + (unsigned)__builtin_ctzll(runs)) * run;
            next = search_groups(first, start, VV_MIN(start + run, groups), q);
        }
    return next;
}

VV_INLINE uint8_t first_match(const uint32_t *entries, uint32_t groups, unsigned neighbours,
                              const uint8_t *cells, size_t across, size_t down) {
    static const uint8_t CORNERS_LAST[] = {4, 1, 3, 5, 7, 0, 2, 6, 8};
    query q = {.states = entries[0], .cells = neighbours + 1};
    for (unsigned i = 0; i < q.cells; i++) {
        unsigned cell = CORNERS_LAST[i];
        unsigned state = cells[cell / 3 * down + cell % 3 * across];
        q.places[i] = vv_sieve_place(q.states, cell, VV_MIN(state, q.states - 1));
    }
    const uint32_t *first = entries + VV_SIEVE_WORDS;
    int next = groups < VV_SIEVE_SUMMED ? search_groups(first, 0, groups, &q)
                                        : search_runs(first, groups, &q);
    return next < 0 ? cells[down + across] : (uint8_t)next;
}

/* Kept apart, so that a forest's walk saves no registers. */
__attribute__((noinline)) static uint8_t sieve_next(const uint32_t *entries, uint32_t groups,
                                                    const uint8_t *cells, size_t across,
                                                    size_t down) {
    return entries[1] == 4 ? first_match(entries, groups, 4, cells, across, down)
                           : first_match(entries, groups, 8, cells, across, down);
}

uint8_t vv_sieve_next(const uint32_t *entries, uint32_t groups, const uint8_t *cells, size_t across,
                      size_t down) {
    return groups ? sieve_next(entries, groups, cells, across, down)
                  : vv_forest_next(entries, cells, across, down);
}
