#include "kernel/kernels.h"

#include "base/bits.h"
#include "base/machine.h"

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
    if (rule->family == VV_TREE && rule->states > 2) {
        if (rule->tree->neighbours == VV_SIEVE)
            return kernels->lanes * 64 * vv_sieve_seconds(rule->tree->root);
        vv_small_tree small;
        vv_small_tree_init(&small, rule->tree);
        double shuffling = vv_shuffling_seconds(&small, kernels->lanes, vv_has_wide_shuffles());
        return VV_MIN(shuffling, vv_walking_seconds(kernels->lanes));
    }
    double circuit = kernels->vector_seconds[VV_CIRCUIT_SUM];
    unsigned exceptions = vv_program_exceptions(rule);
    /* Getting ready for exceptions costs about as much as three of them. */
    double share = exceptions ? (exceptions + 3.0) / (kernels->most_exceptions + 3) : 0;
    double binary = circuit + (kernels->table_seconds - circuit) * VV_MIN(share, 1);
    return binary + 0.6e-9 * vv_planes_for(rule->states);
}
