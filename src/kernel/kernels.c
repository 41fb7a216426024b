#include "kernel/kernels.h"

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
