/* What the machine offers this process. */
#pragma once

#include "vivace.h"

unsigned vv_available_cores(void);

/* The cores' worth of time that the cgroup allows, or SIZE_MAX. It reads several files. */
size_t vv_core_quota(void);

/* The least of two thirds of physical memory, which other programs share, the cgroup's limit and
 * the address-space limit, in bytes. */
size_t vv_available_memory(void);

vivace_simd vv_best_simd(void);

/* Whether the CPU has AVX-512 VBMI. */
bool vv_has_wide_shuffles(void);

/* Seconds on a monotonic clock. */
double vv_now(void);

/* Seconds that this process has spent on a core. It costs a system call. */
double vv_cpu_seconds(void);
