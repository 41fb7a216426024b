/* The few calls of NVIDIA's driver API that vivace makes, under the names that libcuda.so.1
 * exports. They are declared here so that the host code builds and is tested without the toolkit;
 * device/kernels.cu checks the numbers and layouts against cuda.h. Each call returns 0 or an error.
 * Device addresses and handles are all `void *`. */
#pragma once

#include <stddef.h>
#include <stdint.h>

enum {
    VV_CU_OUT_OF_MEMORY = 2,
    VV_CU_NON_BLOCKING = 1,   /* a stream's flag */
    VV_CU_PROCESSORS = 16,    /* a device's attribute */
    VV_CU_CLOCK_KHZ = 13,     /* a device's attribute */
    VV_CU_PTX_VERSION = 5,    /* a function's attribute */
    VV_CU_OVERLAP_LAUNCH = 6, /* a launch's attribute */
};

typedef struct vv_cu_attribute {
    int id, padding;
    int value[16];
} vv_cu_attribute;

typedef struct vv_cu_launch {
    unsigned blocks[3], threads[3], shared_bytes;
    void *stream;
    vv_cu_attribute *attributes;
    unsigned attribute_count;
} vv_cu_launch;

#define VV_CU_CALLS(X)                                                                             \
    X(cuInit, unsigned flags)                                                                      \
    X(cuGetErrorString, int error, const char **text)                                              \
    X(cuDeviceGet, int *device, int ordinal)                                                       \
    X(cuDeviceGetAttribute, int *value, int attribute, int device)                                 \
    X(cuDevicePrimaryCtxRetain, void **context, int device)                                        \
    X(cuDevicePrimaryCtxRelease_v2, int device)                                                    \
    X(cuCtxPushCurrent_v2, void *context)                                                          \
    X(cuCtxPopCurrent_v2, void **context)                                                          \
    X(cuModuleLoadData, void **module, const void *image)                                          \
    X(cuModuleUnload, void *module)                                                                \
    X(cuModuleGetFunction, void **function, void *module, const char *name)                        \
    X(cuFuncGetAttribute, int *value, int attribute, void *function)                               \
    X(cuStreamCreate, void **stream, unsigned flags)                                               \
    X(cuStreamDestroy_v2, void *stream)                                                            \
    X(cuStreamSynchronize, void *stream)                                                           \
    X(cuMemGetInfo_v2, size_t *available, size_t *total)                                           \
    X(cuMemAlloc_v2, void **memory, size_t bytes)                                                  \
    X(cuMemFree_v2, void *memory)                                                                  \
    X(cuMemHostRegister_v2, void *memory, size_t bytes, unsigned flags)                            \
    X(cuMemHostUnregister, void *memory)                                                           \
    X(cuMemsetD8Async, void *memory, unsigned char value, size_t bytes, void *stream)              \
    X(cuMemcpyHtoDAsync_v2, void *to, const void *from, size_t bytes, void *stream)                \
    X(cuMemcpyDtoHAsync_v2, void *to, const void *from, size_t bytes, void *stream)                \
    X(cuLaunchKernelEx, const vv_cu_launch *launch, void *function, void **arguments, void **extra)
