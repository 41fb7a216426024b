#include "engine/cuda/gpu.h"

#include <dlfcn.h>
#include <stdlib.h>

static const double MEBIBYTE = 1 << 20;

static int note(vv_gpu *gpu, const char *call, int error) {
    if (error && !gpu->error) {
        gpu->error = error;
        gpu->failed_call = call;
    }
    return error;
}

#define CALL(gpu, name, ...) note(gpu, #name, (gpu)->name(__VA_ARGS__))

static int leave(vv_gpu *gpu, int error) {
    void *popped = NULL;
    int pop_error = CALL(gpu, cuCtxPopCurrent_v2, &popped);
    return error ? error : pop_error;
}

/* A call on the device. The thread's own CUDA context, if it has one, is back in place after it. */
#define ON_DEVICE(gpu, name, ...)                                                                  \
    (CALL(gpu, cuCtxPushCurrent_v2, (gpu)->primary) || leave(gpu, CALL(gpu, name, __VA_ARGS__)))

/* For a call that can be done without. An error that is the device's will come again. */
static bool forgive(vv_gpu *gpu, bool failed) {
    gpu->error = 0;
    return failed;
}

static const char *error_text(const vv_gpu *gpu) {
    const char *text = NULL;
    return gpu->cuGetErrorString(gpu->error, &text) == 0 ? text : "unknown error";
}

static vivace_status check(vv_context *context) {
    const vv_gpu *gpu = context->gpu;
    if (!gpu->error)
        return VIVACE_OK;
    context->gpu_unfit = true;
    return VV_FAIL(context, VIVACE_IO_FAILED, "the GPU failed: %s (%s)", error_text(gpu),
                   gpu->failed_call);
}

#define TRY_ON_DEVICE(context, name, ...)                                                          \
    do {                                                                                           \
        if ((context)->gpu->error || ON_DEVICE((context)->gpu, name, __VA_ARGS__))                 \
            return check(context);                                                                 \
    } while (0)

/* The driver starts threads of its own, so it is never unloaded. */
static vivace_status load_driver(vv_context *context, vv_gpu *gpu) {
    void *library = dlopen("libcuda.so.1", RTLD_NOW);
    if (!library)
        return VV_FAIL(context, VIVACE_UNSUPPORTED,
                       "the cuda engine needs an NVIDIA GPU and its driver: %s", dlerror());
#define ENTRY(name, ...) {#name, (void **)&gpu->name},
    const struct {
        const char *name;
        void **address;
    } calls[] = {VV_CU_CALLS(ENTRY)};
    for (size_t i = 0; i < VV_COUNT(calls); i++) {
        *calls[i].address = dlsym(library, calls[i].name);
        if (!*calls[i].address)
            return VV_FAIL(context, VIVACE_UNSUPPORTED,
                           "the NVIDIA driver is too old for the cuda engine: it lacks %s",
                           calls[i].name);
    }
    return VIVACE_OK;
}

static vivace_status start_device(vv_context *context, vv_gpu *gpu) {
    if (CALL(gpu, cuInit, 0) || CALL(gpu, cuDeviceGet, &gpu->device, 0) ||
        CALL(gpu, cuDeviceGetAttribute, &gpu->processors, VV_CU_PROCESSORS, gpu->device) ||
        CALL(gpu, cuDeviceGetAttribute, &gpu->clock_khz, VV_CU_CLOCK_KHZ, gpu->device) ||
        CALL(gpu, cuDevicePrimaryCtxRetain, &gpu->primary, gpu->device) ||
        ON_DEVICE(gpu, cuModuleLoadData, &gpu->module, vv_gpu_image) ||
        ON_DEVICE(gpu, cuStreamCreate, &gpu->stream, VV_CU_NON_BLOCKING))
        return VV_FAIL(context, VIVACE_UNSUPPORTED, "the cuda engine found no usable GPU: %s (%s)",
                       error_text(gpu), gpu->failed_call);
    return VIVACE_OK;
}

vivace_status vv_gpu_open(vv_context *context) {
    if (context->gpu)
        return check(context);
    if (vv_gpu_image_size == 0)
        return VV_FAIL(context, VIVACE_UNSUPPORTED,
                       "this vivace was built without CUDA; build it where nvcc is installed");
    context->gpu = calloc(1, sizeof *context->gpu);
    if (!context->gpu)
        return VV_FAIL(context, VIVACE_NO_MEMORY, "out of memory");
    vivace_status status = load_driver(context, context->gpu);
    if (status == VIVACE_OK)
        status = start_device(context, context->gpu);
    context->gpu_unfit = status != VIVACE_OK;
    if (status != VIVACE_OK)
        vv_gpu_close(context);
    return status;
}

/* Nobody is left to tell of a failure here. */
void vv_gpu_close(vv_context *context) {
    vv_gpu *gpu = context->gpu;
    if (!gpu)
        return;
    vv_gpu_unload_tailored(context);
    if (gpu->stream)
        (void)ON_DEVICE(gpu, cuStreamDestroy_v2, gpu->stream);
    if (gpu->module)
        (void)ON_DEVICE(gpu, cuModuleUnload, gpu->module);
    if (gpu->primary)
        (void)CALL(gpu, cuDevicePrimaryCtxRelease_v2, gpu->device);
    free(gpu);
    context->gpu = NULL;
}

vivace_status vv_gpu_allocate(vv_context *context, size_t bytes, void **memory) {
    vv_gpu *gpu = context->gpu;
    size_t available = 0;
    size_t total = 0;
    TRY_ON_DEVICE(context, cuMemGetInfo_v2, &available, &total);
    if (bytes <= available && !ON_DEVICE(gpu, cuMemAlloc_v2, memory, bytes))
        return vv_gpu_zero(context, *memory, bytes);
    if (gpu->error == VV_CU_OUT_OF_MEMORY)
        gpu->error = 0;
    VV_TRY(check(context));
    return VV_FAIL(context, VIVACE_NO_MEMORY,
                   "out of GPU memory: this needs %.0f MiB, and %.0f of its %.0f MiB are free",
                   (double)bytes / MEBIBYTE + 0.5, (double)available / MEBIBYTE,
                   (double)total / MEBIBYTE);
}

/* A failure shows in the next call. */
void vv_gpu_release(vv_context *context, void *memory) {
    if (!memory)
        return;
    (void)ON_DEVICE(context->gpu, cuStreamSynchronize, context->gpu->stream);
    (void)ON_DEVICE(context->gpu, cuMemFree_v2, memory);
}

bool vv_gpu_pin(vv_context *context, void *memory, size_t bytes) {
    vv_gpu *gpu = context->gpu;
    return !gpu->error && !forgive(gpu, ON_DEVICE(gpu, cuMemHostRegister_v2, memory, bytes, 0));
}

void vv_gpu_unpin(vv_context *context, void *memory) {
    (void)ON_DEVICE(context->gpu, cuMemHostUnregister, memory);
}

vivace_status vv_gpu_zero(vv_context *context, void *memory, size_t bytes) {
    TRY_ON_DEVICE(context, cuMemsetD8Async, memory, 0, bytes, context->gpu->stream);
    return VIVACE_OK;
}

vivace_status vv_gpu_finish(vv_context *context) {
    TRY_ON_DEVICE(context, cuStreamSynchronize, context->gpu->stream);
    return VIVACE_OK;
}

vivace_status vv_gpu_upload(vv_context *context, void *to, const void *from, size_t bytes) {
    TRY_ON_DEVICE(context, cuMemcpyHtoDAsync_v2, to, from, bytes, context->gpu->stream);
    return vv_gpu_finish(context);
}

vivace_status vv_gpu_download(vv_context *context, void *to, const void *from, size_t bytes) {
    TRY_ON_DEVICE(context, cuMemcpyDtoHAsync_v2, to, from, bytes, context->gpu->stream);
    return vv_gpu_finish(context);
}

const char *vv_gpu_kernel_name(vv_gpu_kernel kernel) {
#define NAME(name, ...) #name,
    static const char *const names[] = {VV_GPU_KERNELS(NAME)};
    return names[kernel];
}

static vivace_status find_kernel(vv_context *context, void *module, vv_gpu_kernel kernel) {
    vv_gpu *gpu = context->gpu;
    if (gpu->kernels[kernel])
        return VIVACE_OK;
    int version = 0;
    TRY_ON_DEVICE(context, cuModuleGetFunction, &gpu->kernels[kernel], module,
                  vv_gpu_kernel_name(kernel));
    TRY_ON_DEVICE(context, cuFuncGetAttribute, &version, VV_CU_PTX_VERSION, gpu->kernels[kernel]);
    gpu->overlaps = version >= 90; /* what they were compiled for counts, not the device */
    return VIVACE_OK;
}

void vv_gpu_unload_tailored(vv_context *context) {
    vv_gpu *gpu = context->gpu;
    if (gpu->tailored)
        (void)ON_DEVICE(gpu, cuModuleUnload, gpu->tailored);
    gpu->tailored = NULL;
    for (int kernel = 0; kernel < VV_GPU_pass_torus_life; kernel++)
        gpu->kernels[kernel] = NULL;
}

bool vv_gpu_load_tailored(vv_context *context, vv_gpu_kernel kernel, const char *ptx) {
    vv_gpu *gpu = context->gpu;
    vv_gpu_unload_tailored(context);
    return !gpu->error && !forgive(gpu, ON_DEVICE(gpu, cuModuleLoadData, &gpu->tailored, ptx)) &&
           find_kernel(context, gpu->tailored, kernel) == VIVACE_OK;
}

vivace_status vv_gpu_launch_in(vv_context *context, vv_gpu_kernel kernel, void *job,
                               uint64_t threads, unsigned block) {
    vv_gpu *gpu = context->gpu;
    VV_TRY(find_kernel(context, gpu->module, kernel));
    vv_cu_attribute overlap = {.id = VV_CU_OVERLAP_LAUNCH, .value = {1}};
    vv_cu_launch launch = {
        .blocks = {(unsigned)((threads + block - 1) / block), 1, 1},
        .threads = {block, 1, 1},
        .stream = gpu->stream,
        .attributes = &overlap,
        .attribute_count = gpu->overlaps,
    };
    void *arguments[] = {job, &threads};
    TRY_ON_DEVICE(context, cuLaunchKernelEx, &launch, gpu->kernels[kernel], arguments, NULL);
    return VIVACE_OK;
}
