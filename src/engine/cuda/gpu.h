/* A context's connection to the first CUDA device. The driver is loaded on first use, so a program
 * that does not need it neither links it nor waits for it.
 *
 * Work is queued in order, and its failure may only show in a later call. After any failure but a
 * lack of memory, nothing on the device can be trusted, and every call fails in the same way. */
#pragma once

#include "base/context.h"
#include "engine/cuda/api.h"
#include "engine/cuda/jobs.h"

#define VV_CU_MEMBER(name, ...) int (*name)(__VA_ARGS__); /* NOLINT(bugprone-macro-parentheses) */

typedef struct vv_gpu {
    VV_CU_CALLS(VV_CU_MEMBER)
    int device, processors, clock_khz;
    void *primary, *module, *stream;
    void *kernels[VV_GPU_KERNEL_COUNT]; /* looked up on first use, as that loads them */
    bool overlaps;                      /* the kernels wait for their turn by themselves */
    bool trusted[VV_GPU_KERNEL_COUNT];  /* it has passed its trial */
    bool on_trial;
    unsigned methods; /* for a trial, the bit of the method that plans must use; otherwise 0 */
    void *tailored;   /* a module with one kernel, for the rule with these terms */
    uint32_t tailored_terms;
    int error; /* the first, and the call that gave it */
    const char *failed_call;
} vv_gpu;

/* The compiled kernels; no bytes in a build without nvcc. */
extern const unsigned char vv_gpu_image[];
extern const uint32_t vv_gpu_image_size;

/* The text of those that lack their circuit. */
extern const char vv_gpu_ptx[];

const char *vv_gpu_kernel_name(vv_gpu_kernel kernel);

/* Connects, unless that is done. The calls below need it to have succeeded. */
vivace_status vv_gpu_open(vv_context *context);

/* Accepts a context that never connected. */
void vv_gpu_close(vv_context *context);

/* Has the driver compile a kernel, in place of the last one tailored. It may lack the compiler, so
 * a failure does no harm. */
bool vv_gpu_load_tailored(vv_context *context, vv_gpu_kernel kernel, const char *ptx);
void vv_gpu_unload_tailored(vv_context *context);

/* Zeroed device memory, outside the context's budget. A refusal names the amounts. */
vivace_status vv_gpu_allocate(vv_context *context, size_t bytes, void **memory);

/* Accepts NULL. */
void vv_gpu_release(vv_context *context, void *memory);

/* Copies to and from pinned host memory are several times faster. A failure does no harm. */
bool vv_gpu_pin(vv_context *context, void *memory, size_t bytes);
void vv_gpu_unpin(vv_context *context, void *memory);

vivace_status vv_gpu_zero(vv_context *context, void *memory, size_t bytes);

/* These wait for the copy, and so for all work before it. */
vivace_status vv_gpu_upload(vv_context *context, void *to, const void *from, size_t bytes);
vivace_status vv_gpu_download(vv_context *context, void *to, const void *from, size_t bytes);

/* Queues a kernel with a copy of its job, in blocks of this many threads. */
vivace_status vv_gpu_launch_in(vv_context *context, vv_gpu_kernel kernel, void *job,
                               uint64_t threads, unsigned block);

static inline vivace_status vv_gpu_launch(vv_context *context, vv_gpu_kernel kernel, void *job,
                                          uint64_t threads) {
    return vv_gpu_launch_in(context, kernel, job, threads, VV_GPU_BLOCK);
}

/* Waits for all work. */
vivace_status vv_gpu_finish(vv_context *context);

static inline void vv_gpu_terms(vv_logic logic, uint32_t terms[VV_TERMS]) {
    for (int i = 0; i < VV_TERMS; i++)
        terms[i] = -(logic.terms >> i & 1);
}
