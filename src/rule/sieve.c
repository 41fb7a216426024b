#include "rule/sieve.h"

#include "rule/forest.h"

enum { HALF = VV_SIEVE_WORDS / 2 };

typedef uint64_t bits __attribute__((vector_size(4 * HALF), may_alias));

VV_INLINE bits sift(const uint32_t *group, const size_t places[9]) {
    bits through = *(const bits *)(group + places[0]);
    for (unsigned cell = 1; cell < 9; cell++)
        through &= *(const bits *)(group + places[cell]);
    return through;
}

/* The new state by the group's first match, or -1. */
VV_INLINE int search(const uint32_t *group, const size_t places[9], unsigned states) {
    for (unsigned half = 0; half < 2; half++) {
        bits through = sift(group + half * HALF, places);
        if (through[0] | through[1]) {
            unsigned lane = through[0] == 0;
            unsigned number = 64 * (2 * half + lane) + (unsigned)__builtin_ctzll(through[lane]);
            return (int)group[vv_sieve_place(states, 9, 0) + number];
        }
    }
    return -1;
}

static int search_runs(const uint32_t *first, uint32_t groups, const size_t places[9],
                       unsigned states) {
    size_t size = vv_sieve_group_size(states);
    uint32_t run = vv_sieve_run(groups);
    const uint32_t *summary = first + groups * size;
    for (unsigned lane = 0; lane < 4 && 64 * lane < groups; lane++)
        for (uint64_t runs = sift(summary + lane / 2 * HALF, places)[lane % 2]; runs;
             runs &= runs - 1) {
            uint32_t start = (64 * lane + (unsigned)__builtin_ctzll(runs)) * run;
            for (uint32_t group = start; group < VV_MIN(start + run, groups); group++) {
                int next = search(first + group * size, places, states);
                if (next >= 0)
                    return next;
            }
        }
    return -1;
}

/* Kept apart, so that a forest's walk saves no registers. */
__attribute__((noinline)) static uint8_t first_match(const uint32_t *entries, uint32_t groups,
                                                     const uint8_t *cells, size_t across,
                                                     size_t down) {
    unsigned states = entries[0];
    size_t places[9];
    for (unsigned cell = 0; cell < 9; cell++) {
        unsigned state = cells[cell / 3 * down + cell % 3 * across];
        places[cell] = vv_sieve_place(states, cell, VV_MIN(state, states - 1));
    }
    const uint32_t *first = entries + VV_SIEVE_WORDS;
    int next =
        groups == 1 ? search(first, places, states) : search_runs(first, groups, places, states);
    return next < 0 ? cells[down + across] : (uint8_t)next;
}

uint8_t vv_sieve_next(const uint32_t *entries, uint32_t groups, const uint8_t *cells, size_t across,
                      size_t down) {
    return groups ? first_match(entries, groups, cells, across, down)
                  : vv_forest_next(entries, cells, across, down);
}
