/* The vocabulary of a GPU thread. The files in this folder also compile as plain C, and the tests
 * run a kernel as a loop over its threads. Where the threads of a block wait for each other, the
 * first of them then does the work of all, from one barrier to the next. */
#pragma once

#include <stdalign.h>
#include <stdbool.h>
#include <stddef.h>

#include "engine/cuda/jobs.h"

typedef uint32_t vv_word;

typedef struct vv_half {
    alignas(16) vv_word word[VV_HALF];
} vv_half;

#ifdef __CUDACC__

#define VV_GATE static __device__ __forceinline__
#define VV_KERNEL VV_GATE
#define VV_UNROLLED _Pragma("unroll")
#define VV_ROLLED _Pragma("unroll 1")

template <int table> VV_GATE vv_word vv_lop3(vv_word x, vv_word y, vv_word z) {
    vv_word result;
    asm("lop3.b32 %0, %1, %2, %3, %4;" : "=r"(result) : "r"(x), "r"(y), "r"(z), "n"(table));
    return result;
}

/* The host fills in the gates of a netlist, which leave their result in s0. */
VV_GATE vv_word vv_tailored(vv_word a, vv_word b, vv_word c, vv_word d, vv_word e) {
    vv_word result;
    asm("{ .reg .b32 s<12>;\n"
        "mov.b32 s0, %1; mov.b32 s1, %2; mov.b32 s2, %3; mov.b32 s3, %4; mov.b32 s4, %5;\n"
        "// gap for gates\n"
        "mov.b32 %0, s0; }"
        : "=r"(result)
        : "r"(a), "r"(b), "r"(c), "r"(d), "r"(e));
    return result;
}

/* Written out so that the compiler does not make a gate of it: multiplying has a unit of its own.
 */
VV_GATE vv_word vv_times(vv_word word, uint32_t factor) {
    asm("mul.lo.u32 %0, %0, %1;" : "+r"(word) : "r"(factor));
    return word;
}

#define VV_LUT3(table, x, y, z) vv_lop3<table>(x, y, z)
#define VV_POPCOUNT __popc
#define VV_LOWEST_BIT(word) (__ffs(word) - 1)
#define VV_HIGHEST_BIT(word) (31 - __clz(word))
#define VV_ATOMIC_OR atomicOr
#define VV_ATOMIC_ADD atomicAdd
#define VV_ATOMIC_MAX atomicMax

#define VV_SHARED __shared__
#define VV_BARRIER __syncthreads
#define VV_RUNS_BLOCK(id, size) true
#define VV_BLOCK_OF(id, size) blockIdx.x
#define VV_EACH_THREAD(thread, size) if ([[maybe_unused]] uint32_t thread = threadIdx.x; true)
#define VV_PER_THREAD(type, name) type name
#define VV_OWN(name, thread) name

#else

#define VV_GATE static inline __attribute__((always_inline))
#define VV_KERNEL static __attribute__((noinline)) /* one copy serves all its variants */
#define VV_UNROLLED
#define VV_ROLLED

vv_word vv_tailored(vv_word a, vv_word b, vv_word c, vv_word d, vv_word e);

VV_GATE vv_word vv_times(vv_word word, uint32_t factor) {
    return word * factor;
}

#define VV_LUT3 vv_gate
#define VV_POPCOUNT __builtin_popcount
#define VV_LOWEST_BIT __builtin_ctz
#define VV_HIGHEST_BIT(word) (31 - __builtin_clz(word))
#define VV_ATOMIC_OR(target, value) (*(target) |= (value))
#define VV_ATOMIC_ADD(target, value) (*(target) += (value))
#define VV_ATOMIC_MAX(target, value) (*(target) = vv_most(*(target), value))

#define VV_SHARED
#define VV_BARRIER()
#define VV_RUNS_BLOCK(id, size) ((id) % (size) == 0)
#define VV_BLOCK_OF(id, size) (uint32_t)((id) / (size))
#define VV_EACH_THREAD(thread, size) for (uint32_t thread = 0; (thread) < (size); (thread)++)
#define VV_PER_THREAD(type, name) type name[VV_PANEL_THREADS]
#define VV_OWN(name, thread) (name)[thread]

#endif

VV_GATE uint32_t vv_least(uint32_t a, uint32_t b) {
    return a < b ? a : b;
}

VV_GATE uint32_t vv_most(uint32_t a, uint32_t b) {
    return a > b ? a : b;
}

/* With constant terms this gate gives 0, all ones, `bit` or -bit - 1. As a multiplication it runs
 * beside the other gates, on a unit that would be idle. */
#define VV_LINEAR(low, bit, high) ((bit) * (((low) | 1) & (high)) + (low))

#include "kernel/circuit.h"

VV_GATE vv_terms vv_terms_from(const uint32_t *words) {
    vv_terms terms;
    VV_UNROLLED for (int i = 0; i < VV_TERMS; i++) {
        terms.term[i] = words[i];
    }
    return terms;
}
