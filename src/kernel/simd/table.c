#include "base/bits.h"
#include "kernel/kernels.h"
#include "kernel/simd/vector.h"

extern const vv_sweep_kernels VV_WIDTH(vv_sweep_kernels);
extern const vv_visit_kernels VV_WIDTH(vv_visit_kernels);

static uint64_t count(const uint64_t *words, size_t word_count) {
    return vv_count_bits(words, word_count);
}

const vv_kernels VV_WIDTH(vv_kernels) = {
    .lanes = LANES_64,
    .sweep = &VV_WIDTH(vv_sweep_kernels),
    .visit = &VV_WIDTH(vv_visit_kernels),
    .count = count,
};
