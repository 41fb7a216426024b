/* The vocabulary in which the kernels are written: the compiler's vector types, and the few moves
 * that they lack. The files in this folder are compiled once for each VV_VECTOR_BYTES.
 *
 * VV_GENERIC_VECTORS makes a test build without intrinsics, in which every width and the
 * three-input circuits run on any CPU. */
#pragma once

#include "base/context.h"

#if defined(__x86_64__) && !defined(VV_GENERIC_VECTORS)
#include <immintrin.h>
#define VV_X86_BYTES VV_VECTOR_BYTES
#else
#define VV_X86_BYTES 0
#endif

#define VV_PASTE(name, bytes) name##_##bytes
#define VV_EXPAND(name, bytes) VV_PASTE(name, bytes)
/* A symbol's name in this width's build. */
#define VV_WIDTH(name) VV_EXPAND(name, VV_VECTOR_BYTES)

#define VV_UNROLLED _Pragma("GCC unroll 64")

enum { LANES_64 = VV_VECTOR_BYTES / 8, LANES_32 = VV_VECTOR_BYTES / 4 };

typedef uint64_t vv_word __attribute__((vector_size(VV_VECTOR_BYTES), may_alias));
typedef uint32_t vv_word32 __attribute__((vector_size(VV_VECTOR_BYTES), may_alias));
typedef uint64_t vv_loose_word __attribute__((vector_size(VV_VECTOR_BYTES), may_alias, aligned(1)));

#define VV_GATE VV_INLINE

#if VV_X86_BYTES == 64
#define VV_LUT3(table, x, y, z)                                                                    \
    ((vv_word)_mm512_ternarylogic_epi64((__m512i)(x), (__m512i)(y), (__m512i)(z), table))
#elif VV_VECTOR_BYTES == 64
VV_INLINE vv_word vv_lut3(unsigned table, vv_word x, vv_word y, vv_word z) {
    vv_word result = {0};
    VV_UNROLLED for (unsigned i = 0; i < 8; i++) {
        if (table >> i & 1)
            result |= (i & 4 ? x : ~x) & (i & 2 ? y : ~y) & (i & 1 ? z : ~z);
    }
    return result;
}
#define VV_LUT3 vv_lut3
#endif

#include "kernel/circuit.h"

VV_INLINE vv_word vv_splat(uint64_t value) {
    return (vv_word){0} + value;
}

VV_INLINE vv_word vv_load(const void *aligned) {
    return *(const vv_word *)aligned;
}

VV_INLINE vv_word vv_load_loose(const void *unaligned) {
    return *(const vv_loose_word *)unaligned;
}

/* Bits of `ones` where the mask is 1, and of `zeros` elsewhere. */
VV_INLINE vv_word vv_select(vv_word mask, vv_word ones, vv_word zeros) {
#ifdef VV_LUT3
    return VV_LUT3(0xB8, zeros, mask, ones);
#else
    return zeros ^ (mask & (ones ^ zeros));
#endif
}

/* Transposes the squares of bits that lie across `side` vectors, by swapping ever larger squares
 * across the diagonal. `side` is a constant power of two, at most 64. */
VV_INLINE void vv_transpose_bits(vv_word *words, int side) {
    int pairs = side / 2;
    VV_UNROLLED for (int half = 1; half < side; half *= 2) {
        uint64_t low_halves = UINT64_MAX / ((UINT64_C(1) << half) + 1);
        _Pragma("GCC unroll 4") for (int pair = 0; pair < pairs; pair++) {
            int i = pair + (pair & -half);
            vv_word difference = (words[i] >> half ^ words[i + half]) & low_halves;
            words[i] ^= difference << half;
            words[i + half] ^= difference;
        }
    }
}

/* Lane i of the result is 32-bit lane index[i] of `a` followed by `b`. For a constant index. */
VV_INLINE vv_word32 vv_pick(vv_word32 a, vv_word32 b, vv_word32 index) {
#ifdef __clang__
    vv_word32 picked;
    VV_UNROLLED for (int i = 0; i < LANES_32; i++) {
        picked[i] = index[i] < LANES_32 ? a[index[i]] : b[index[i] - LANES_32];
    }
    return picked;
#else
    return __builtin_shuffle(a, b, index);
#endif
}

VV_INLINE vv_word32 vv_lane_numbers(void) {
    vv_word32 numbers = {0};
    VV_UNROLLED for (unsigned i = 0; i < LANES_32; i++) {
        numbers[i] = i;
    }
    return numbers;
}

/* A permutation of 64-bit lanes chosen at run time, in the form that vv_permute() takes. */
VV_INLINE vv_word vv_permutation(const uint64_t *sources) {
    vv_word source = vv_load(sources);
#if VV_VECTOR_BYTES == 16
    return vv_splat(-source[0]); /* all ones to swap */
#else
    return source * 2 + ((source * 2 + 1) << 32);
#endif
}

VV_INLINE vv_word vv_permute(vv_word word, vv_word permutation) {
#if VV_VECTOR_BYTES == 16
    return vv_select(permutation, (vv_word){word[1], word[0]}, word);
#elif VV_X86_BYTES == 64
    return (vv_word)_mm512_permutexvar_epi32((__m512i)permutation, (__m512i)word);
#elif VV_X86_BYTES == 32
    return (vv_word)_mm256_permutevar8x32_epi32((__m256i)word, (__m256i)permutation);
#else
    return (vv_word)vv_pick((vv_word32)word, (vv_word32)word, (vv_word32)permutation);
#endif
}

/* Bit i tells whether 32-bit lane i has any bit of the mask. */
VV_INLINE unsigned vv_test_lanes(vv_word32 word, vv_word32 mask) {
#if VV_X86_BYTES == 64
    return _mm512_test_epi32_mask((__m512i)word, (__m512i)mask);
#elif VV_X86_BYTES == 32
    return (unsigned)_mm256_movemask_ps((__m256)((word & mask) == 0)) ^ 0xFF;
#elif VV_X86_BYTES == 16
    return (unsigned)_mm_movemask_ps((__m128)((word & mask) == 0)) ^ 0xF;
#else
    vv_word32 bits = (vv_word32)((word & mask) != 0) & (1U << vv_lane_numbers());
    unsigned lanes = 0;
    VV_UNROLLED for (int i = 0; i < LANES_32; i++) {
        lanes |= bits[i];
    }
    return lanes;
#endif
}

/* Turns 64 aligned bytes, each 0 or 0xFF, into bits, and clears them. */
VV_INLINE uint64_t vv_take_flags(uint8_t *flags) {
    vv_word *words = (vv_word *)flags;
    uint64_t bits = 0;
    VV_UNROLLED for (int i = 0; i < 64 / VV_VECTOR_BYTES; i++) {
#if VV_X86_BYTES == 64
        uint64_t part = _mm512_movepi8_mask((__m512i)words[i]);
#elif VV_X86_BYTES == 32
        uint64_t part = (uint32_t)_mm256_movemask_epi8((__m256i)words[i]);
#elif VV_X86_BYTES == 16
        uint64_t part = (uint32_t)_mm_movemask_epi8((__m128i)words[i]);
#else
        uint64_t part = 0;
        VV_UNROLLED for (int lane = 0; lane < LANES_64; lane++) {
            uint64_t own_bits = words[i][lane] & 0x8040201008040201U;
            part |= own_bits * 0x0101010101010101U >> 56 << 8 * lane;
        }
#endif
        bits |= part << i * VV_VECTOR_BYTES;
        words[i] = vv_splat(0);
    }
    return bits;
}

/* Appends first + i for every set bit i, and returns the new end. Scribbles on up to 16 entries
 * past it, which saves a mispredicted branch for each bit. */
VV_INLINE uint32_t *vv_list_bits(uint32_t *list, uint32_t first, uint64_t bits) {
#if VV_X86_BYTES == 64
    VV_UNROLLED for (unsigned i = 0; i < 64; i += 16) {
        __mmask16 part = (__mmask16)(bits >> i);
        __m512i numbers = (__m512i)(vv_lane_numbers() + (first + i));
        _mm512_storeu_si512(list, _mm512_mask_compress_epi32(numbers, part, numbers));
        list += __builtin_popcount(part);
    }
    return list;
#else
    uint32_t *end = list + __builtin_popcountll(bits);
    for (; list < end; list += 8) {
        VV_UNROLLED for (int i = 0; i < 8; i++) {
            list[i] = first + (uint32_t)__builtin_ctzll(bits | UINT64_C(1) << 63);
            bits &= bits - 1;
        }
    }
    return end;
#endif
}

/* Calls an inline function with the circuit as a constant first argument. */
#define VV_WITH_CIRCUIT(circuit, function, ...)                                                    \
    ((circuit) == VV_CIRCUIT_LIFE        ? function(VV_CIRCUIT_LIFE, __VA_ARGS__)                  \
     : (circuit) == VV_CIRCUIT_SUM_MOD_8 ? function(VV_CIRCUIT_SUM_MOD_8, __VA_ARGS__)             \
                                         : function(VV_CIRCUIT_SUM, __VA_ARGS__))
