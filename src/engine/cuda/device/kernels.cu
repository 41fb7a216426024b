/* The kernels' entry points. Nothing else is compiled by nvcc. */
#include <cuda.h>

#include "engine/cuda/api.h"
#include "engine/cuda/device/panel.h"
#include "engine/cuda/device/pass.h"
#include "engine/cuda/device/stack.h"

#define VV_SAME(ours, theirs) static_assert((size_t)(ours) == (size_t)(theirs), #theirs)
VV_SAME(VV_CU_OUT_OF_MEMORY, CUDA_ERROR_OUT_OF_MEMORY);
VV_SAME(VV_CU_NON_BLOCKING, CU_STREAM_NON_BLOCKING);
VV_SAME(VV_CU_PROCESSORS, CU_DEVICE_ATTRIBUTE_MULTIPROCESSOR_COUNT);
VV_SAME(VV_CU_CLOCK_KHZ, CU_DEVICE_ATTRIBUTE_CLOCK_RATE);
VV_SAME(VV_CU_PTX_VERSION, CU_FUNC_ATTRIBUTE_PTX_VERSION);
VV_SAME(VV_CU_OVERLAP_LAUNCH, CU_LAUNCH_ATTRIBUTE_PROGRAMMATIC_STREAM_SERIALIZATION);
VV_SAME(sizeof(vv_cu_attribute), sizeof(CUlaunchAttribute));
VV_SAME(offsetof(vv_cu_attribute, value), offsetof(CUlaunchAttribute, value));
VV_SAME(sizeof(vv_cu_launch), sizeof(CUlaunchConfig));
VV_SAME(offsetof(vv_cu_launch, stream), offsetof(CUlaunchConfig, hStream));
VV_SAME(offsetof(vv_cu_launch, attribute_count), offsetof(CUlaunchConfig, numAttrs));

/* From Hopper on, a kernel starts before the last has quite ended, and waits here for its results.
 */
VV_GATE void vv_await_turn() {
#if defined VV_TAILORED
    asm volatile("// gap for the wait" ::: "memory");
#elif __CUDA_ARCH__ >= 900
    asm volatile("griddepcontrol.wait;" ::: "memory");
#endif
}

#define VV_ENTRY(name, block, job_type, call)                                                      \
    extern "C" __global__ void __launch_bounds__(block, 2)                                         \
        name(const __grid_constant__ job_type argument, uint64_t threads) {                        \
        const job_type *job = &argument;                                                           \
        uint64_t id = (uint64_t)blockIdx.x * blockDim.x + threadIdx.x;                             \
        vv_await_turn();                                                                           \
        if (id < threads)                                                                          \
            call;                                                                                  \
    }

#ifdef VV_TAILORED
VV_TAILORED_KERNELS(VV_ENTRY)
#else
VV_READY_KERNELS(VV_ENTRY)
#endif
