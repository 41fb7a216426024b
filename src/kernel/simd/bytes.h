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
    vv_word quarters[4]; /* each XORed with the one before, and repeated in every 16 bytes */
    const uint8_t *entries;
} vv_table64;

#if VV_X86_BYTES >= 32
VV_INLINE vv_word vv_repeat_16(__m128i bytes) {
#if VV_X86_BYTES == 64
    return (vv_word)_mm512_broadcast_i32x4(bytes);
#else
    return (vv_word)_mm256_broadcastsi128_si256(bytes);
#endif
}
#endif

VV_INLINE vv_table64 vv_table64_of(const uint8_t entries[64]) {
    vv_table64 table = {.entries = entries};
#if VV_X86_BYTES >= 32
    const __m128i *quarters = (const __m128i *)entries;
    VV_UNROLLED for (int i = 0; i < 4; i++) {
        __m128i quarter = quarters[i];
        if (i > 0)
            quarter ^= quarters[i - 1];
        table.quarters[i] = vv_repeat_16(quarter);
    }
#endif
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

#if VV_X86_BYTES >= 32
/* Each byte becomes the one of its own 16 entries that its low bits pick; 0 if it is negative. */
VV_INLINE vv_word vv_shuffle_16(vv_word entries, vv_bytes index) {
#if VV_X86_BYTES == 64
    return (vv_word)_mm512_shuffle_epi8((__m512i)entries, (__m512i)index);
#else
    return (vv_word)_mm256_shuffle_epi8((__m256i)entries, (__m256i)index);
#endif
}
#endif

/* Each byte, which is below 64, becomes that entry of the table. */
VV_INLINE vv_word vv_look_up(bool wide_shuffles, const vv_table64 *table, vv_word index) {
    (void)wide_shuffles;
#if VV_X86_BYTES == 64
    if (wide_shuffles)
        return vv_shuffle_64(vv_load(table->entries), index);
#endif
#if VV_X86_BYTES >= 32
    /* The quarters up to the right one cancel out, and later ones give 0. */
    vv_word found = {0};
    VV_UNROLLED for (uint8_t i = 0; i < 4; i++) {
        found ^= vv_shuffle_16(table->quarters[i], (vv_bytes)index - (uint8_t)(16 * i));
    }
    return found;
#elif VV_NEON
    return (vv_word)vqtbl4q_u8(vld1q_u8_x4(table->entries), (uint8x16_t)index);
#else
    alignas(64) uint8_t found[VV_VECTOR_BYTES];
    *(vv_word *)found = index;
    for (int i = 0; i < VV_VECTOR_BYTES; i++)
        found[i] = table->entries[found[i]];
    return vv_load(found);
#endif
}

/* Each byte, which is below 128, becomes the single bit that its low three bits number. */
VV_INLINE vv_word vv_bit_numbered(vv_word index) {
#if VV_X86_BYTES >= 32
    return vv_shuffle_16(vv_splat(0x8040201008040201U), (vv_bytes)index);
#elif VV_NEON
    return (vv_word)(((vv_bytes){0} + 1) << ((vv_bytes)index & 7));
#else
    vv_word bit = VV_LOW_BITS + (index & VV_LOW_BITS);
    bit = vv_select((vv_word)(((vv_bytes)index & 2) != 0), bit << 2, bit);
    return vv_select((vv_word)(((vv_bytes)index & 4) != 0), bit << 4, bit);
#endif
}

/* The same for the next three bits of bytes below 64. */
VV_INLINE vv_word vv_bit_numbered_high(bool wide_shuffles, vv_word index) {
    (void)wide_shuffles;
#if VV_X86_BYTES == 64
    if (wide_shuffles)
        return vv_shuffle_64(vv_splat(VV_LOW_BITS) << (vv_word){0, 1, 2, 3, 4, 5, 6, 7}, index);
#endif
    return vv_bit_numbered(index >> 3 & 7 * VV_LOW_BITS);
}

/* Gives each byte of `word` its next bit: whether `a` has the single bit of `b`. The word starts at
 * 0, and is whole after bits 0 to 7 in turn. */
VV_INLINE vv_word vv_append_common(vv_word word, int bit, vv_word a, vv_word b) {
#if VV_X86_BYTES == 64
    return (vv_word)_mm512_mask_add_epi8((__m512i)word,
                                         _mm512_test_epi8_mask((__m512i)a, (__m512i)b),
                                         (__m512i)word, (__m512i)vv_splat(VV_LOW_BITS << bit));
#else
    vv_word common = (vv_word)((vv_bytes)(a & b) == (vv_bytes)b);
#if VV_X86_BYTES == 32
    /* The rounded mean of an even byte and 0 or 255 shifts that bit in from the top. */
    (void)bit;
    return (vv_word)_mm256_avg_epu8((__m256i)word, (__m256i)common);
#else
    return word | (common & VV_LOW_BITS << bit);
#endif
#endif
}

/* The entries that one vv_look_up_piece() picks from. */
VV_INLINE unsigned vv_piece_size(bool wide_shuffles) {
    return VV_X86_BYTES == 32 || (VV_X86_BYTES == 64 && !wide_shuffles) ? 16 : 64;
}

/* Each byte becomes the entry that its low bits pick. */
VV_INLINE vv_word vv_look_up_piece(bool wide_shuffles, const uint8_t *entries, vv_word index) {
#if VV_X86_BYTES == 64
    if (wide_shuffles)
        return vv_shuffle_64(vv_load(entries), index);
#endif
#if VV_X86_BYTES >= 32
    (void)wide_shuffles;
    return vv_shuffle_16(vv_repeat_16(*(const __m128i *)entries), (vv_bytes)index & 15);
#else
    return vv_look_up(wide_shuffles, &(vv_table64){.entries = entries}, index & 63 * VV_LOW_BITS);
#endif
}

/* The same for the bytes whose `rank` is at least `least`; the others are those of `before`. */
VV_INLINE vv_word vv_overwrite_from_piece(bool wide_shuffles, const uint8_t *entries, vv_word index,
                                          vv_word rank, uint8_t least, vv_word before) {
#if VV_X86_BYTES == 64
    if (wide_shuffles) {
        __mmask64 chosen = _mm512_cmpge_epu8_mask((__m512i)rank, _mm512_set1_epi8((char)least));
        __asm__("vpermb %2, %1, %0%{%3%}"
                : "+v"(before)
                : "v"(index), "v"(vv_load(entries)), "Yk"(chosen));
        return before;
    }
#endif
    return vv_select((vv_word)((vv_bytes)rank >= least),
                     vv_look_up_piece(wide_shuffles, entries, index), before);
}
