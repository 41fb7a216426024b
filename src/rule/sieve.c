#include "rule/sieve.h"

typedef uint32_t bits __attribute__((vector_size(4 * VV_SIEVE_WORDS), aligned(4)));

uint8_t vv_sieve_next(const uint32_t *entries, uint32_t groups, const uint8_t *cells, size_t across,
                      size_t down) {
    unsigned states = entries[0];
    size_t places[9];
    for (unsigned cell = 0; cell < 9; cell++) {
        unsigned state = cells[cell / 3 * down + cell % 3 * across];
        places[cell] = vv_sieve_place(states, cell, VV_MIN(state, states - 1));
    }
    for (const uint32_t *group = entries + 1; groups-- > 0; group += vv_sieve_group_size(states)) {
        bits through = *(const bits *)(group + places[0]);
        for (unsigned cell = 1; cell < 9; cell++)
            through &= *(const bits *)(group + places[cell]);
        const uint32_t *outputs = group + vv_sieve_place(states, 9, 0);
        for (unsigned word = 0; word < VV_SIEVE_WORDS; word++)
            if (through[word])
                return (uint8_t)outputs[32 * word + (unsigned)__builtin_ctz(through[word])];
    }
    return cells[down + across];
}
