/* The part of the vocabulary that works on the bytes of a vector. `wide_shuffles` says that the CPU
 * has AVX-512 VBMI, and should be a constant. */
#pragma once

#include <stdalign.h>
#include <string.h>

#include "base/low_bits.h"
#include "kernel/simd/vector.h"

#if defined(__aarch64__) && !defined(VV_GENERIC_VECTORS)
#include <arm_neon.h>
#define VV_NEON 1
#else
#define VV_NEON 0
#endif

typedef uint8_t vv_bytes __attribute__((vector_size(VV_VECTOR_BYTES), may_alias));

typedef struct vv_table64 {
    vv_word quarters[4]; /* each repeated in every 16 bytes */
    const uint8_t *entries;
} vv_table64;

VV_INLINE vv_table64 vv_table64_of(const uint8_t entries[64]) {
    vv_table64 table = {.entries = entries};
    VV_UNROLLED for (int lane = 0; lane < 4 * LANES_64; lane++) {
        uint64_t word = 0;
        memcpy(&word, entries + lane / LANES_64 * 16 + lane % 2 * 8, sizeof word);
        table.quarters[lane / LANES_64][lane % LANES_64] = word;
    }
    return table;
}

#if VV_X86_BYTES == 64
/* In assembly, so that the rest of the file stays free of an extension that early AVX-512 lacks. */
VV_INLINE vv_word vv_shuffle_64(vv_word entries, vv_word index) {
    vv_word found;
    __asm__("vpermb %2, %1, %0" : "=v"(found) : "v"(index), "v"(entries));
    return found;
}
#endif

/* Each byte becomes the entry that its low six bits pick. */
VV_INLINE vv_word vv_look_up(bool wide_shuffles, const vv_table64 *table, vv_word index) {
    (void)wide_shuffles;
#if VV_X86_BYTES == 64
    if (wide_shuffles)
        return vv_shuffle_64(vv_load(table->entries), index);
    __m512i low = (__m512i)(index & 15 * VV_LOW_BITS);
    __mmask64 odd = _mm512_test_epi8_mask((__m512i)index, _mm512_set1_epi8(16));
    __m512i halves[2];
    VV_UNROLLED for (int i = 0; i < 2; i++) {
        __m512i even = _mm512_shuffle_epi8((__m512i)table->quarters[2 * i], low);
        halves[i] = _mm512_mask_shuffle_epi8(even, odd, (__m512i)table->quarters[2 * i + 1], low);
    }
    return (vv_word)_mm512_mask_blend_epi8(
        _mm512_test_epi8_mask((__m512i)index, _mm512_set1_epi8(32)), halves[0], halves[1]);
#elif VV_X86_BYTES == 32
    __m256i low = (__m256i)(index & 15 * VV_LOW_BITS);
    __m256i halves[2];
    VV_UNROLLED for (int i = 0; i < 2; i++) {
        halves[i] = _mm256_blendv_epi8(
            _mm256_shuffle_epi8((__m256i)table->quarters[2 * i], low),
            _mm256_shuffle_epi8((__m256i)table->quarters[2 * i + 1], low), (__m256i)(index << 3));
    }
    return (vv_word)_mm256_blendv_epi8(halves[0], halves[1], (__m256i)(index << 2));
#elif VV_NEON
    return (vv_word)vqtbl4q_u8(vld1q_u8_x4(table->entries), (uint8x16_t)(index & 63 * VV_LOW_BITS));
#else
    alignas(64) uint8_t found[VV_VECTOR_BYTES];
    *(vv_word *)found = index & 63 * VV_LOW_BITS;
    for (int i = 0; i < VV_VECTOR_BYTES; i++)
        found[i] = table->entries[found[i]];
    return vv_load(found);
#endif
}

/* Each byte becomes the single bit that its low three bits number. */
VV_INLINE vv_word vv_bit_numbered(bool wide_shuffles, vv_word index) {
    (void)wide_shuffles;
#if VV_X86_BYTES == 64
    vv_word bits = vv_splat(0x8040201008040201U);
    if (wide_shuffles)
        return vv_shuffle_64(bits, index);
    return (vv_word)_mm512_shuffle_epi8((__m512i)bits, (__m512i)(index & 7 * VV_LOW_BITS));
#elif VV_X86_BYTES == 32
    return (vv_word)_mm256_shuffle_epi8((__m256i)vv_splat(0x8040201008040201U),
                                        (__m256i)(index & 7 * VV_LOW_BITS));
#elif VV_NEON
    return (vv_word)(((vv_bytes){0} + 1) << ((vv_bytes)index & 7));
#else
    vv_word bit = VV_LOW_BITS + (index & VV_LOW_BITS);
    bit = vv_select((vv_word)(((vv_bytes)index & 2) != 0), bit << 2, bit);
    return vv_select((vv_word)(((vv_bytes)index & 4) != 0), bit << 4, bit);
#endif
}

/* Sets a bit, which is clear, in those bytes of `word` where `a` has the single bit of `b`. */
VV_INLINE vv_word vv_set_where_common(vv_word word, int bit, vv_word a, vv_word b) {
#if VV_X86_BYTES == 64
    return (vv_word)_mm512_mask_add_epi8((__m512i)word,
                                         _mm512_test_epi8_mask((__m512i)a, (__m512i)b),
                                         (__m512i)word, (__m512i)vv_splat(VV_LOW_BITS << bit));
#else
    return word | ((vv_word)((vv_bytes)(a & b) == (vv_bytes)b) & VV_LOW_BITS << bit);
#endif
}
