/* Arrays of bits, with bit i in word i / 64 at position i % 64. */
#pragma once

#include "base/context.h"
#include "base/low_bits.h"

/* Replaces each byte of a word, or of a vector of words, by the number of bits that were set. */
#define VV_COUNT_IN_BYTES(word)                                                                    \
    do {                                                                                           \
        (word) -= (word) >> 1 & 0x5555555555555555U;                                               \
        (word) = ((word)&0x3333333333333333U) + ((word) >> 2 & 0x3333333333333333U);               \
        (word) = ((word) + ((word) >> 4)) & 0x0F0F0F0F0F0F0F0FU;                                   \
    } while (0)

/* The same for each 16 bits. Adding up such fields and only now and then across them vectorises
 * with any instruction set, and outruns the scalar popcount instruction. */
#define VV_COUNT_IN_FIELDS(word)                                                                   \
    do {                                                                                           \
        VV_COUNT_IN_BYTES(word);                                                                   \
        (word) = ((word) + ((word) >> 8)) & 0x00FF00FF00FF00FFU;                                   \
    } while (0)

enum { VV_WORDS_PER_FIELD_SUM = 2048 }; /* so many cannot overflow a field */

VV_INLINE uint64_t vv_sum_of_fields(uint64_t fields) {
    fields = (fields & 0x0000FFFF0000FFFFU) + (fields >> 16 & 0x0000FFFF0000FFFFU);
    return (uint32_t)fields + (fields >> 32);
}

VV_INLINE uint64_t vv_count_bits(const uint64_t *words, size_t count) {
    uint64_t total = 0;
    for (size_t start = 0; start < count; start += VV_WORDS_PER_FIELD_SUM) {
        size_t end = VV_MIN(count, start + VV_WORDS_PER_FIELD_SUM);
        uint64_t fields = 0;
        for (size_t i = start; i < end; i++) {
            uint64_t word = words[i];
            VV_COUNT_IN_FIELDS(word);
            fields += word;
        }
        total += vv_sum_of_fields(fields);
    }
    return total;
}

/* The states that a count takes in: all but 0, the odd ones, or 1 alone. */
typedef enum vv_counted { VV_ANY_STATE, VV_ODD_STATES, VV_STATE_1 } vv_counted;

/* Those cells of a word or a vector, given its first plane and the OR of the others. */
#define VV_COUNTED(which, first, others)                                                           \
    (((first) | ((others) & -(uint64_t)((which) == VV_ANY_STATE))) &                               \
     ~((others) & -(uint64_t)((which) == VV_STATE_1)))

/* The bit planes that hold this many states. */
VV_INLINE unsigned vv_planes_for(unsigned states) {
    return 32 - (unsigned)__builtin_clz(states - 1);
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
