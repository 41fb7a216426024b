/* Arrays of bits, with bit i in word i / 64 at position i % 64. */
#pragma once

#include "base/context.h"

/* Counts in bytes first and adds across them only now and then. This form vectorises with any
 * instruction set, and then outruns the scalar popcount instruction. */
VV_INLINE uint64_t vv_bits_per_byte(uint64_t word) {
    word -= word >> 1 & 0x5555555555555555U;
    word = (word & 0x3333333333333333U) + (word >> 2 & 0x3333333333333333U);
    return (word + (word >> 4)) & 0x0F0F0F0F0F0F0F0FU;
}

VV_INLINE uint64_t vv_count_bits(const uint64_t *words, size_t count) {
    enum { WORDS_PER_SUM = 2048 }; /* each adds at most 16 to a 16-bit field */
    uint64_t total = 0;
    for (size_t start = 0; start < count; start += WORDS_PER_SUM) {
        size_t end = VV_MIN(count, start + WORDS_PER_SUM);
        uint64_t fields = 0;
        for (size_t i = start; i < end; i++) {
            uint64_t bytes = vv_bits_per_byte(words[i]);
            fields += (bytes + (bytes >> 8)) & 0x00FF00FF00FF00FFU;
        }
        for (; fields; fields >>= 16)
            total += fields & 0xFFFF;
    }
    return total;
}

/* The 64 bits from bit `at` on. Reads the word after the one that holds it. */
VV_INLINE uint64_t vv_bits_at(const uint64_t *words, size_t at) {
    return words[at / 64] >> at % 64 | words[at / 64 + 1] << 1 << (63 - at % 64);
}

/* ORs 64 bits in from bit `at` on. Touches the word after the one that holds it. */
VV_INLINE void vv_bits_add(uint64_t *words, size_t at, uint64_t bits) {
    words[at / 64] |= bits << at % 64;
    words[at / 64 + 1] |= bits >> 1 >> (63 - at % 64);
}
