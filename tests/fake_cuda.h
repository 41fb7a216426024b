/* The controls of the stand-in for NVIDIA's driver. */
#pragma once

#include <stdbool.h>
#include <stddef.h>

typedef struct fake_gpu_state {
    int processors;
    size_t memory;
    long calls;          /* made so far */
    long failing_call;   /* the one that fails, counted from 1; 0 for none */
    bool miscomputes;    /* flips some cells after each pass or panel */
    bool lacks_compiler; /* refuses PTX */
    bool cannot_pin;
    long held; /* contexts, modules, streams and allocations not yet given back */
} fake_gpu_state;

extern fake_gpu_state fake_gpu;
