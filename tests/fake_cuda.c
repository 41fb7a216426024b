/* A stand-in for libcuda.so.1 that runs the kernels' own source on the CPU, a thread at a time.
 * Device memory comes from malloc(), so AddressSanitizer checks the kernels' indexing. */
#include "fake_cuda.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "engine/cuda/api.h"
#include "engine/cuda/device/panel.h"
#include "engine/cuda/device/pass.h"
#include "engine/cuda/device/stack.h"

#pragma GCC diagnostic ignored "-Wunused-parameter"
/* NOLINTBEGIN(misc-unused-parameters): the signatures are the driver's */

#define DECLARE(name, ...) int name(__VA_ARGS__);
VV_CU_CALLS(DECLARE)

enum { NO_CONTEXT = 201, NO_COMPILER = 221, NOT_FOUND = 500, LAUNCH_FAILED = 719 };

fake_gpu_state fake_gpu = {.processors = 1, .memory = 1 << 30};
static int context_depth;

/* The gates of the last PTX that was loaded. */
static struct gate { unsigned result, x, y, z, table; } gates[16];
static size_t gate_count;

vv_word vv_tailored(vv_word a, vv_word b, vv_word c, vv_word d, vv_word e) {
    vv_word signals[16] = {a, b, c, d, e};
    vv_word last = 0;
    for (const struct gate *gate = gates; gate < gates + gate_count; gate++)
        last = signals[gate->result] =
            vv_gate(gate->table, signals[gate->x], signals[gate->y], signals[gate->z]);
    return last;
}

static void read_gates(const char *ptx) {
    gate_count = 0;
    for (struct gate *gate = gates; (ptx = strstr(ptx + 1, "lop3.b32 s")); gate++)
        /* NOLINTNEXTLINE(cert-err34-c): the numbers are small */
        gate_count += sscanf(ptx, "lop3.b32 s%u, s%u, s%u, s%u, %u;", &gate->result, &gate->x,
                             &gate->y, &gate->z, &gate->table) == 5;
}

/* Threads run last to first, so that none can lean on the one before it. */
#define DEFINE_KERNEL(name, block, job_type, call)                                                 \
    static void name(const void *argument, uint64_t threads) {                                     \
        const job_type *job = argument;                                                            \
        for (uint64_t id = threads; id-- > 0;)                                                     \
            (call);                                                                                \
    }
VV_GPU_KERNELS(DEFINE_KERNEL)

#define LIST_KERNEL(name, block, job_type, call) {#name, block, name},
static struct kernel {
    const char *name;
    unsigned block;
    void (*run)(const void *job, uint64_t threads);
} kernels[] = {VV_GPU_KERNELS(LIST_KERNEL)};

static int outcome(void) {
    return ++fake_gpu.calls == fake_gpu.failing_call ? LAUNCH_FAILED : 0;
}

static int in_context(void) {
    return context_depth > 0 ? outcome() : NO_CONTEXT;
}

static int hand_out(int error, void **handle) {
    if (!error) {
        *handle = &fake_gpu;
        fake_gpu.held++;
    }
    return error;
}

static int take_back(void) {
    fake_gpu.held--;
    return 0;
}

int cuInit(unsigned flags) {
    return outcome();
}

int cuGetErrorString(int error, const char **text) {
    *text = "as planned";
    return 0;
}

int cuDeviceGet(int *device, int ordinal) {
    *device = ordinal;
    return outcome();
}

int cuDeviceGetAttribute(int *value, int attribute, int device) {
    *value = attribute == VV_CU_PROCESSORS ? fake_gpu.processors : 2000000;
    return outcome();
}

int cuDevicePrimaryCtxRetain(void **context, int device) {
    return hand_out(outcome(), context);
}

int cuDevicePrimaryCtxRelease_v2(int device) {
    return take_back();
}

int cuCtxPushCurrent_v2(void *context) {
    context_depth++;
    return 0;
}

int cuCtxPopCurrent_v2(void **context) {
    context_depth--;
    return 0;
}

int cuModuleLoadData(void **module, const void *image) {
    bool is_ptx = *(const char *)image;
    if (is_ptx && fake_gpu.lacks_compiler)
        return NO_COMPILER;
    if (is_ptx)
        read_gates(image);
    return hand_out(in_context(), module);
}

int cuModuleUnload(void *module) {
    return take_back();
}

int cuModuleGetFunction(void **function, void *module, const char *name) {
    for (int i = 0; i < VV_GPU_KERNEL_COUNT; i++)
        if (strcmp(kernels[i].name, name) == 0) {
            *function = &kernels[i];
            return in_context();
        }
    return NOT_FOUND;
}

int cuFuncGetAttribute(int *value, int attribute, void *function) {
    *value = 90;
    return in_context();
}

int cuStreamCreate(void **stream, unsigned flags) {
    return hand_out(in_context(), stream);
}

int cuStreamDestroy_v2(void *stream) {
    return take_back();
}

int cuStreamSynchronize(void *stream) {
    return in_context();
}

int cuMemGetInfo_v2(size_t *available, size_t *total) {
    *available = *total = fake_gpu.memory;
    return in_context();
}

int cuMemAlloc_v2(void **memory, size_t bytes) {
    int error = in_context();
    if (error)
        return error;
    *memory = malloc(bytes);
    if (!*memory)
        return VV_CU_OUT_OF_MEMORY;
    memset(*memory, 0xA5, bytes);
    fake_gpu.held++;
    return 0;
}

int cuMemFree_v2(void *memory) {
    free(memory);
    return take_back();
}

int cuMemHostRegister_v2(void *memory, size_t bytes, unsigned flags) {
    return hand_out(fake_gpu.cannot_pin ? VV_CU_OUT_OF_MEMORY : in_context(), &memory);
}

int cuMemHostUnregister(void *memory) {
    return take_back();
}

int cuMemsetD8Async(void *memory, unsigned char value, size_t bytes, void *stream) {
    memset(memory, value, bytes);
    return in_context();
}

int cuMemcpyHtoDAsync_v2(void *to, const void *from, size_t bytes, void *stream) {
    memcpy(to, from, bytes);
    return in_context();
}

int cuMemcpyDtoHAsync_v2(void *to, const void *from, size_t bytes, void *stream) {
    return cuMemcpyHtoDAsync_v2(to, from, bytes, stream);
}

int cuLaunchKernelEx(const vv_cu_launch *launch, void *function, void **arguments, void **extra) {
    const struct kernel *kernel = function;
    uint64_t threads = *(uint64_t *)arguments[1];
    if (threads == 0 || launch->threads[0] > kernel->block ||
        (uint64_t)launch->blocks[0] * launch->threads[0] < threads)
        return LAUNCH_FAILED;
    kernel->run(arguments[0], threads);
    if (fake_gpu.miscomputes && kernel < &kernels[VV_GPU_renew_margins])
        ((vv_pass_job *)arguments[0])->next[VV_HALF] ^= 0x00FFFF00;
    return in_context();
}
/* NOLINTEND(misc-unused-parameters) */
