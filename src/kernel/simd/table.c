#include "base/bits.h"
#include "kernel/kernels.h"
#include "kernel/simd/lines.h"

extern const vv_sweep_kernels VV_WIDTH(vv_sweep_kernels);
extern const vv_visit_kernels VV_WIDTH(vv_visit_kernels);
extern const vv_batch_kernels VV_WIDTH(vv_batch_kernels);
extern const vv_range_kernels VV_WIDTH(vv_range_kernels);
extern const vv_field_kernels VV_WIDTH(vv_field_kernels);
vv_leaves_fn VV_WIDTH(vv_advance_leaves);

static uint64_t count(const uint64_t *words, size_t word_count) {
    return vv_count_bits(words, word_count);
}

const vv_kernels VV_WIDTH(vv_kernels) = {
    .lanes = LANES_64,
#if VV_VECTOR_BYTES == 64
    .vector_seconds = {0.85e-9, 2.1e-9, 2.4e-9},
    .table_seconds = 6e-9,
#else
    .vector_seconds = {1.05e-9, 2e-9, 2.4e-9},
    .table_seconds = VV_X86_BYTES == 16 ? 50e-9 : 10e-9,
#endif
    .most_exceptions = VV_MOST_EXCEPTIONS,
    .sweep = &VV_WIDTH(vv_sweep_kernels),
    .visit = &VV_WIDTH(vv_visit_kernels),
    .batch = &VV_WIDTH(vv_batch_kernels),
    .range = &VV_WIDTH(vv_range_kernels),
    .field = &VV_WIDTH(vv_field_kernels),
    .leaves = VV_WIDTH(vv_advance_leaves),
    .count = count,
};
