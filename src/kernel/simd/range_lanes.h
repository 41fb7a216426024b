/* Vectors of counts. The lane size, `bytes`, is a constant wherever these are inlined. */
#pragma once

#include "base/bits.h"
#include "kernel/simd/bytes.h"

typedef uint16_t vv_word16 __attribute__((vector_size(VV_VECTOR_BYTES), may_alias));

#define VV_LANEWISE(a, operator, b, bytes)                                                         \
    ((bytes) == 1   ? (vv_word)((vv_bytes)(a) operator(vv_bytes)(b))                               \
     : (bytes) == 2 ? (vv_word)((vv_word16)(a) operator(vv_word16)(b))                             \
                    : (vv_word)((vv_word32)(a) operator(vv_word32)(b)))

VV_INLINE vv_word vv_plus(vv_word a, vv_word b, unsigned bytes) {
    return VV_LANEWISE(a, +, b, bytes);
}

VV_INLINE vv_word vv_minus(vv_word a, vv_word b, unsigned bytes) {
    return VV_LANEWISE(a, -, b, bytes);
}

/* 64 bits with a 1 in each lane. */
VV_INLINE uint64_t vv_lane_ones(unsigned bytes) {
    return UINT64_MAX / (UINT64_MAX >> (64 - 8 * bytes));
}

VV_INLINE vv_word vv_splat_lanes(uint32_t value, unsigned bytes) {
    return bytes == 1   ? (vv_word)((vv_bytes){0} + (uint8_t)value)
           : bytes == 2 ? (vv_word)((vv_word16){0} + (uint16_t)value)
                        : (vv_word)((vv_word32){0} + value);
}

/* Fills the 64 bits number i with copies of byte i. */
VV_INLINE vv_word vv_spread_bytes(uint64_t bytes) {
    vv_word copies = {0};
    VV_UNROLLED for (unsigned i = 0; i < LANES_64; i++) {
        copies[i] = (VV_X86_BYTES >= 32 ? i : bytes >> 8 * i & 0xFF) * vv_lane_ones(1);
    }
#if VV_X86_BYTES >= 32
    copies = vv_shuffle_16(vv_splat(bytes), (vv_bytes)copies);
#endif
    return copies;
}

/* Lane i is that of `values` if bit i is set, and otherwise 0. */
VV_INLINE vv_word vv_where(uint64_t bits, vv_word values, unsigned bytes) {
#if VV_X86_BYTES == 64
    return (vv_word)(bytes == 1   ? _mm512_maskz_mov_epi8(bits, (__m512i)values)
                     : bytes == 2 ? _mm512_maskz_mov_epi16((__mmask32)bits, (__m512i)values)
                                  : _mm512_maskz_mov_epi32((__mmask16)bits, (__m512i)values));
#else
    /* Each lane gets a copy of the lane's worth of bits that has its own. */
    const unsigned lane_bits = 8 * bytes;
    const unsigned lanes = VV_VECTOR_BYTES / bytes;
    vv_word own = {0};
    vv_word copies = bytes == 1 ? vv_spread_bytes(bits) : vv_splat_lanes((uint32_t)bits, bytes);
    VV_UNROLLED for (unsigned lane = 0; lane < lanes; lane++) {
        unsigned word = lane * bytes / 8;
        own[word] |= UINT64_C(1) << (lane * lane_bits % 64 + lane % lane_bits);
        if (bytes == 2 && lane >= lane_bits)
            copies[word] = (bits >> lane_bits & UINT16_MAX) * vv_lane_ones(bytes);
    }
    return VV_LANEWISE(copies & own, ==, own, bytes) & values;
#endif
}

/* Fills each 64 bits with copies of its last `unit` bytes. */
VV_INLINE vv_word vv_spread_last(vv_word word, unsigned unit) {
    if (unit == 8)
        return word;
#if VV_X86_BYTES >= 32
    vv_word sources = {0};
    VV_UNROLLED for (unsigned i = 0; i < LANES_64; i++) {
        sources[i] = (UINT64_C(0x0706050403020100) >> (64 - 8 * unit)) * vv_lane_ones(unit) +
                     i % 2 * 8 * vv_lane_ones(1);
    }
    return vv_shuffle_16(word, (vv_bytes)sources);
#else
    word >>= 64 - 8 * unit;
    VV_UNROLLED for (unsigned filled = unit; filled < 8; filled *= 2) {
        word |= word << 8 * filled;
    }
    return word;
#endif
}

/* Moves the 64-bit lanes up, with zeros coming in. */
VV_INLINE vv_word vv_move_up(vv_word word, unsigned lanes) {
    vv_word32 numbers = vv_lane_numbers();
    return (vv_word)vv_pick((vv_word32){0}, (vv_word32)word, numbers + (LANES_32 - 2 * lanes));
}

/* Byte i of `counts` becomes `start`, plus the bits up to bit i that are set in `gained`, less
 * those set in `lost`, which must leave it in range. Returns the last byte. The scalar units, which
 * would be idle, count the whole bytes. */
VV_INLINE uint32_t vv_running_balance(uint64_t gained, uint64_t lost, uint64_t start,
                                      vv_word counts[64 / VV_VECTOR_BYTES]) {
    const uint64_t ones = vv_lane_ones(1);
    uint64_t in_bytes[2] = {gained, lost};
    VV_COUNT_IN_BYTES(in_bytes[0]);
    VV_COUNT_IN_BYTES(in_bytes[1]);
    uint64_t totals = (start + in_bytes[0] - in_bytes[1]) * ones;
    VV_UNROLLED for (unsigned x = 0; x < 64; x += VV_VECTOR_BYTES) {
        vv_word cells = vv_where(gained >> x, vv_splat(ones), 1);
        if (!__builtin_constant_p(lost) || lost)
            cells -= vv_where(lost >> x, vv_splat(ones), 1);
        /* Whole words borrow and carry from byte to byte, which cancels once all is in range. */
        if (VV_X86_BYTES == 64) {
            cells *= ones;
        } else {
            cells += cells << 8;
            cells += cells << 16;
            cells += cells << 32;
        }
        counts[x / VV_VECTOR_BYTES] = cells + vv_spread_bytes((totals << 8 | start) >> x);
    }
    return (uint32_t)(totals >> 56);
}

/* A vector's worth of bytes, one to a lane. */
VV_INLINE vv_word vv_widen(const uint8_t *narrow, unsigned bytes) {
    if (bytes == 1)
        return vv_load(narrow);
#if VV_X86_BYTES == 64
    return (vv_word)(bytes == 2 ? _mm512_cvtepu8_epi16(*(const __m256i *)narrow)
                                : _mm512_cvtepu8_epi32(*(const __m128i *)narrow));
#elif VV_X86_BYTES == 32
    return (vv_word)(bytes == 2 ? _mm256_cvtepu8_epi16(*(const __m128i *)narrow)
                                : _mm256_cvtepu8_epi32(_mm_loadu_si64(narrow)));
#elif VV_X86_BYTES == 16
    __m128i zero = _mm_setzero_si128();
    return (vv_word)(bytes == 2 ? _mm_unpacklo_epi8(_mm_loadu_si64(narrow), zero)
                                : _mm_unpacklo_epi16(
                                      _mm_unpacklo_epi8(_mm_loadu_si32(narrow), zero), zero));
#else
    vv_word16 halves = {0};
    const unsigned lanes = VV_VECTOR_BYTES / bytes;
    VV_UNROLLED for (unsigned i = 0; i < lanes; i++) {
        halves[i * bytes / 2] = narrow[i];
    }
    return (vv_word)halves;
#endif
}

/* The running sums of every `stride`th lane. `carry` brings in and takes on those of the vectors
 * before, and depends on its last value through one addition only. */
VV_INLINE vv_word vv_running_sums(vv_word word, vv_word *carry, unsigned stride, unsigned bytes) {
    unsigned unit = stride * bytes;
    VV_UNROLLED for (unsigned reach = unit; reach < 8; reach *= 2) {
        word = vv_plus(word, word << 8 * reach, bytes);
    }
    vv_word own = vv_spread_last(word, unit);
    vv_word totals = own;
    VV_UNROLLED for (unsigned lanes = 1; lanes < LANES_64; lanes *= 2) {
        totals = vv_plus(totals, vv_move_up(totals, lanes), bytes);
    }
    word = vv_plus(vv_plus(vv_minus(word, own, bytes), totals, bytes), *carry, bytes);
    vv_word32 last = vv_lane_numbers() % 2 + (LANES_32 - 2);
    *carry = vv_plus(*carry, (vv_word)vv_pick((vv_word32)totals, (vv_word32)totals, last), bytes);
    return word;
}

/* Lanes that have passed a test, in whichever form the CPU combines them fastest. */
#if VV_X86_BYTES == 64
typedef uint64_t vv_passed;

VV_INLINE vv_passed vv_at_most(vv_word a, vv_word b, unsigned bytes) {
    return bytes == 1   ? _mm512_cmple_epu8_mask((__m512i)a, (__m512i)b)
           : bytes == 2 ? _mm512_cmple_epu16_mask((__m512i)a, (__m512i)b)
                        : _mm512_cmple_epu32_mask((__m512i)a, (__m512i)b);
}

VV_INLINE uint64_t vv_passed_bits(vv_passed passed, unsigned bytes) {
    (void)bytes;
    return passed;
}
#else
typedef vv_word vv_passed;

VV_INLINE vv_passed vv_at_most(vv_word a, vv_word b, unsigned bytes) {
    return VV_LANEWISE(a, <=, b, bytes);
}

VV_INLINE uint64_t vv_passed_bits(vv_passed passed, unsigned bytes) {
#if VV_X86_BYTES == 32
    __m256i lanes = (__m256i)passed;
    if (bytes == 2)
        return (uint32_t)_mm_movemask_epi8(
            _mm_packs_epi16(_mm256_castsi256_si128(lanes), _mm256_extracti128_si256(lanes, 1)));
    return (uint32_t)(bytes == 1 ? _mm256_movemask_epi8(lanes) : _mm256_movemask_ps((__m256)lanes));
#elif VV_X86_BYTES == 16
    __m128i lanes = (__m128i)passed;
    if (bytes == 2)
        lanes = _mm_packs_epi16(lanes, _mm_setzero_si128());
    return (uint32_t)(bytes < 4 ? _mm_movemask_epi8(lanes) : _mm_movemask_ps((__m128)lanes));
#else
    /* Each lane keeps its own bit, and a multiplication adds them all up in the last. */
    uint64_t own = bytes == 1 ? 0x8040201008040201U : bytes == 2 ? 0x8000400020001U : 0x200000001U;
    uint64_t bits = 0;
    VV_UNROLLED for (unsigned i = 0; i < LANES_64; i++) {
        bits |= (passed[i] & own) * vv_lane_ones(bytes) >> (64 - 8 * bytes) << i * 8 / bytes;
    }
    return bits;
#endif
}
#endif

/* Bit i tells whether 64-bit lane i is other than 0. */
VV_INLINE uint64_t vv_occupied_words(vv_word word) {
#if VV_X86_BYTES == 64
    return _mm512_test_epi64_mask((__m512i)word, (__m512i)word);
#elif VV_X86_BYTES == 32
    return (unsigned)_mm256_movemask_pd((__m256d)(word != 0));
#else
    uint64_t bits = 0;
    VV_UNROLLED for (int i = 0; i < LANES_64; i++) {
        bits |= (uint64_t)(word[i] != 0) << i;
    }
    return bits;
#endif
}
