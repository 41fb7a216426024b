/* What the benchmark programs share. */
#pragma once

#include <stdio.h>
#include <stdlib.h>
#include <time.h>

/* Each figure is the best of this many runs. */
enum { RUNS = 5 };

static inline double now(void) {
    struct timespec time;
    clock_gettime(CLOCK_MONOTONIC, &time);
    return (double)time.tv_sec + (double)time.tv_nsec * 1e-9;
}

/* Lowers `best` to the time since `start`, if that is less or the first. */
static inline void keep_best(double *best, double start) {
    double seconds = now() - start;
    if (*best == 0 || seconds < *best)
        *best = seconds;
}

static inline void require(int condition, const char *complaint) {
    if (condition)
        return;
    (void)fprintf(stderr, "benchmark failed: %s\n", complaint);
    exit(1);
}
