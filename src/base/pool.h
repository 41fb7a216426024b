/* All threading sits behind this one parallel loop. */
#pragma once

#include "base/context.h"

enum { VV_MAX_THREADS = 256 };

/* `worker` is below the number of workers asked for; no two tasks have the same one at once. */
typedef void vv_task_fn(void *job, size_t task, unsigned worker);

/* Runs tasks 0 to count - 1 on up to `workers` threads, the caller among them, and returns when
 * all are done. Each worker starts on the same share every time, which keeps its cache warm, and
 * then helps the others. A thread that is slow to arrive, or cannot be started, is not waited for,
 * so this never fails. */
void vv_parallel(vv_context *context, unsigned workers, size_t count, vv_task_fn *task, void *job);

/* Makes a call that recurses this deep: if need be on a thread of its own, as the caller's stack
 * may be small. */
vivace_status vv_call_deep(vv_context *context, size_t depth, vivace_status (*call)(void *),
                           void *argument);

/* One turn of a loop that waits for another thread. After many, it yields the core. */
void vv_relax(unsigned spins);

/* Ends the threads; the next parallel loop starts them again. */
void vv_pool_stop(vv_context *context);
