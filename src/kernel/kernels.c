#include "kernel/kernels.h"

#include "base/bits.h"

extern const vv_kernels vv_kernels_16, vv_kernels_32, vv_kernels_64;

const vv_kernels *vv_kernels_for(vivace_simd level) {
    switch (level) {
#if defined(__x86_64__) || defined(VV_GENERIC_VECTORS)
    case VIVACE_SIMD_AVX512:
        return &vv_kernels_64;
    case VIVACE_SIMD_AVX2:
        return &vv_kernels_32;
#endif
    default:
        return &vv_kernels_16;
    }
}

double vv_vector_seconds(const vv_kernels *kernels, const vv_rule *rule) {
    if (rule->life_like)
        return kernels->vector_seconds[vv_logic_of(rule).circuit];
    if (rule->family == VV_TREE && rule->states > 2)
        return kernels->lanes * 64 * 1e-9;
    double table = kernels->lanes == 8 ? 6e-9 : kernels->lanes == 4 ? 17e-9 : 50e-9;
    double binary = vv_program_counts(rule) ? kernels->vector_seconds[VV_CIRCUIT_SUM] : table;
    return binary + 0.6e-9 * vv_planes_for(rule->states);
}
