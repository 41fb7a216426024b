/* A table whose tree would be too large, as when many lines have wildcards in different places, is
 * kept as a sieve: for each cell of the neighbourhood and each state, a bit for every transition
 * that allows it. The lowest bit that all nine cells let through is the first match. The method is
 * Tim Hutton's. It takes time for every transition before the match; see compile.h.
 *
 * The entries are the numbers of states and of neighbours, padded to VV_SIEVE_WORDS, and then
 * groups of VV_SIEVE_GROUP transitions. A group has their bits, by cell (row by row) and state, and
 * then their new states. Unused bits are 0. VV_SIEVE_SUMMED or more groups are followed by a
 * summary with bits in the same order, each of which is the OR of a run of groups. Only the runs
 * that it lets through are searched. */
#pragma once

#include "base/context.h"

enum { VV_SIEVE_GROUP = 256, VV_SIEVE_WORDS = VV_SIEVE_GROUP / 32, VV_SIEVE_SUMMED = 4 };

/* The index, within a group, of the bits for a cell in a state. Cell 9 gives the new states. */
static inline size_t vv_sieve_place(unsigned states, unsigned cell, unsigned state) {
    return ((size_t)cell * states + state) * VV_SIEVE_WORDS;
}

static inline size_t vv_sieve_group_size(unsigned states) {
    return vv_sieve_place(states, 9, 0) + VV_SIEVE_GROUP;
}

/* The groups in a run of the summary. */
static inline uint32_t vv_sieve_run(uint32_t groups) {
    return (groups + VV_SIEVE_GROUP - 1) / VV_SIEVE_GROUP;
}

/* About how long vv_sieve_next() takes. */
static inline double vv_sieve_seconds(uint32_t groups) {
    return groups ? 10e-9 : 2e-9;
}

/* The new state, for cells as vv_rule_tree_walk() takes them. They may hold any bytes. */
uint8_t vv_sieve_next(const uint32_t *entries, uint32_t groups, const uint8_t *cells, size_t across,
                      size_t down);
