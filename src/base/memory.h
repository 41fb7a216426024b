/* Allocation against the context's budget, on the calling thread only. Memory comes zeroed and
 * aligned to 64 bytes. A NULL result has set the message, and calls for VIVACE_NO_MEMORY. */
#pragma once

#include "base/context.h"

void *vv_allocate(vv_context *context, size_t count, size_t size);

/* The same without zeroing, for a buffer of which a small job touches little. Never enlarge it. */
void *vv_allocate_unset(vv_context *context, size_t count, size_t size);

/* Keeps the contents, zeroes the rest and never shrinks. `memory` may be NULL, and stays valid
 * on failure. */
void *vv_enlarge(vv_context *context, void *memory, size_t count, size_t size);

/* Accepts NULL. */
void vv_release(vv_context *context, void *memory);

/* Bytes that the budget still allows. */
size_t vv_memory_left(vv_context *context);

/* Fails, naming the amounts, unless the budget allows this much more. */
vivace_status vv_afford(vv_context *context, double bytes);
