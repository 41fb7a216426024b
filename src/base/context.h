/* What every layer needs from the universe that it works for: a place for the failure message,
 * the memory budget, the cancel flag, the threads and the instruction set. */
#pragma once

#include <stdatomic.h>

#include "vivace.h"

#define VV_INLINE static inline __attribute__((always_inline))
#define VV_MIN(a, b) ((a) < (b) ? (a) : (b))
#define VV_MAX(a, b) ((a) > (b) ? (a) : (b))
#define VV_COUNT(array) (sizeof(array) / sizeof((array)[0]))

/* Returns from the calling function if `call` fails. */
#define VV_TRY(call)                                                                               \
    do {                                                                                           \
        vivace_status tried_ = (call);                                                             \
        if (tried_ != VIVACE_OK)                                                                   \
            return tried_;                                                                         \
    } while (0)

enum { VV_MESSAGE_SIZE = 1024 };

typedef struct vv_context {
    size_t memory_limit; /* 0 until the default is first needed */
    size_t memory_used;
    unsigned threads; /* at least 1 */
    vivace_simd simd; /* a level that this CPU has */
    struct vv_pool *pool;
    struct vv_gpu *gpu;       /* NULL until it is first needed */
    bool gpu_unfit;           /* there is none, or it has failed */
    struct vv_member *member; /* NULL outside a cluster */
    atomic_bool cancelled;
    char message[VV_MESSAGE_SIZE];
} vv_context;

/* Sets the defaults: all cores, the best instruction set, the default budget. */
void vv_context_init(vv_context *context);

/* Sets the message. The arguments may include the current message. */
void vv_explain(vv_context *context, const char *format, ...) __attribute__((format(printf, 2, 3)));

/* Sets the message and yields `status`. A macro, so that analysers see the value. */
#define VV_FAIL(context, status, ...) (vv_explain(context, __VA_ARGS__), status)

/* Fails once for each request to cancel. */
static inline vivace_status vv_poll(vv_context *context) {
    if (!atomic_load_explicit(&context->cancelled, memory_order_relaxed))
        return VIVACE_OK;
    atomic_store(&context->cancelled, false);
    return VV_FAIL(context, VIVACE_CANCELLED, "interrupted");
}
