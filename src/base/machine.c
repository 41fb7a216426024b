#include "base/machine.h"

#include <limits.h>
#include <sched.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/resource.h>
#include <time.h>
#include <unistd.h>

#include "base/context.h"

/* glibc has asked the CPU already, and in a virtual machine asking again is 5% of a short run. Both
 * tests include the operating system's support for the wider registers. */
#if defined(__x86_64__) && __has_include(<sys/platform/x86.h>)
#include <sys/platform/x86.h>
#define CPU_HAS(glibc_name, compiler_name) CPU_FEATURE_ACTIVE(glibc_name)
#else
#define CPU_HAS(glibc_name, compiler_name) __builtin_cpu_supports(compiler_name)
#endif

unsigned vv_available_cores(void) {
#ifdef CPU_COUNT
    cpu_set_t allowed;
    if (sched_getaffinity(0, sizeof allowed, &allowed) == 0)
        return (unsigned)CPU_COUNT(&allowed);
#endif
    long online = sysconf(_SC_NPROCESSORS_ONLN);
    return online > 0 ? (unsigned)online : 1;
}

/* The number in a cgroup's file or, if it has two, their ratio rounded up. SIZE_MAX if the file is
 * missing or says "max". */
static size_t read_limit(const char *root, const char *group, const char *name) {
    char path[PATH_MAX + 64];
    (void)snprintf(path, sizeof path, "%s%s/%s", root, group, name);
    FILE *file = fopen(path, "re");
    if (!file)
        return SIZE_MAX;
    char text[64];
    char *rest = fgets(text, sizeof text, file);
    size_t limit = rest ? strtoull(text, &rest, 10) : 0;
    size_t period = limit ? strtoull(rest, NULL, 10) : 0;
    (void)fclose(file);
    if (period)
        return (limit + period - 1) / period;
    return limit ? limit : SIZE_MAX;
}

/* A limit on any ancestor binds too. Shortens `group` on the way up. */
static size_t least_limit(const char *root, char *group, const char *name) {
    size_t least = read_limit(root, group, name);
    for (char *slash; (slash = strrchr(group, '/'));) {
        *slash = '\0';
        size_t limit = read_limit(root, group, name);
        least = VV_MIN(least, limit);
    }
    return least;
}

/* `older_memory` is the file's name under the first version's memory controller, or NULL. */
static size_t cgroup_limit(const char *name, const char *older_memory) {
    FILE *groups = fopen("/proc/self/cgroup", "re");
    if (!groups)
        return SIZE_MAX;
    size_t least = SIZE_MAX;
    char line[PATH_MAX];
    while (fgets(line, sizeof line, groups)) {
        line[strcspn(line, "\n")] = '\0';
        char *version_1 = strstr(line, ":memory:");
        size_t limit = SIZE_MAX;
        if (version_1 && older_memory)
            limit =
                least_limit("/sys/fs/cgroup/memory", version_1 + strlen(":memory:"), older_memory);
        else if (strncmp(line, "0::", 3) == 0)
            limit = least_limit("/sys/fs/cgroup", line + 3, name);
        least = VV_MIN(least, limit);
    }
    (void)fclose(groups);
    return least;
}

size_t vv_core_quota(void) {
    return cgroup_limit("cpu.max", NULL);
}

size_t vv_available_memory(void) {
    size_t physical = (size_t)sysconf(_SC_PHYS_PAGES) * (size_t)sysconf(_SC_PAGESIZE);
    size_t least = cgroup_limit("memory.max", "memory.limit_in_bytes");
    least = VV_MIN(least, physical / 3 * 2);
    struct rlimit address_space;
    if (getrlimit(RLIMIT_AS, &address_space) == 0)
        least = VV_MIN(least, address_space.rlim_cur);
    return least;
}

vivace_simd vv_best_simd(void) {
#if defined(VV_GENERIC_VECTORS)
    return VIVACE_SIMD_AVX512; /* a test build, in which every width runs on any CPU */
#elif defined(__x86_64__)
    if (!CPU_HAS(AVX2, "avx2") || !CPU_HAS(BMI2, "bmi2"))
        return VIVACE_SIMD_BASELINE;
    /* No CPU has BW without VL, which glibc's header cannot test without an overflow. */
    bool wide = CPU_HAS(AVX512BW, "avx512bw") && CPU_HAS(AVX512DQ, "avx512dq");
    return wide ? VIVACE_SIMD_AVX512 : VIVACE_SIMD_AVX2;
#else
    return VIVACE_SIMD_BASELINE;
#endif
}

bool vv_has_wide_shuffles(void) {
#ifdef __x86_64__
    return CPU_HAS(AVX512_VBMI, "avx512vbmi");
#else
    return false;
#endif
}

static double read_clock(clockid_t clock) {
    struct timespec now;
    clock_gettime(clock, &now);
    return (double)now.tv_sec + (double)now.tv_nsec * 1e-9;
}

double vv_now(void) {
    return read_clock(CLOCK_MONOTONIC);
}

double vv_cpu_seconds(void) {
    return read_clock(CLOCK_PROCESS_CPUTIME_ID);
}
