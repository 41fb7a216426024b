/* A run is an order to advance, and the account of how far it has come. An engine works on it in
 * slices: it steps while vv_run_continues(), and books each step with vv_run_count(). */
#pragma once

#include "base/context.h"
#include "base/integer.h"

#define VV_UNLIMITED UINT64_MAX

typedef struct vv_run {
    vv_context *context;
    /* The generations still to go are `near` + `far`. Steps are taken from `near`, so they need no
     * big arithmetic; it is 0 only when the run is over. */
    uint64_t near;
    vivace_int far;
    uint64_t allowance;  /* generations until the slice ends, or VV_UNLIMITED */
    uint64_t allowed;    /* the allowance when the slice began */
    double under_way;    /* generations in a step that the slice ended in the middle of */
    double longest_step; /* a wish, for an engine whose steps can be long */
    double done;         /* generations stepped in this slice */
    double deadline;     /* on vv_now()'s clock; the slice also ends here */
    double unclocked;    /* estimated seconds of work since the clock was read */
    bool late;
    bool odd; /* the current generation is, which rules with B0 need to know */
} vv_run;

void vv_run_init(vv_run *run, vv_context *context, const vivace_int *generations, bool odd);

void vv_run_left(const vv_run *run, vivace_int *generations);

/* Starts a slice. */
void vv_run_allow(vv_run *run, uint64_t generations, double deadline);

/* The most generations that the next step may take. */
static inline uint64_t vv_run_limit(const vv_run *run) {
    return VV_MIN(run->near, run->allowance);
}

static inline bool vv_run_continues(const vv_run *run) {
    return vv_run_limit(run) > 0 && !run->late;
}

/* Books a step. A rough guess at its `seconds` decides when the clock and the cancel flag are
 * next looked at. */
void vv_run_count(vv_run *run, uint64_t generations, double seconds);

/* The largest exponent e for which 2^e divides what is left, and fits the slice and the wish. */
unsigned vv_run_exponent(const vv_run *run);

/* Books a step of 2^exponent generations. */
void vv_run_count_power(vv_run *run, unsigned exponent);

/* Looks at the clock and the cancel flag. Safe from any thread. */
bool vv_run_is_late(const vv_run *run);

/* Drops all the whole periods from what is left, for a pattern that is known to repeat. Under a
 * rule that alternates, the period must be even unless the pattern is empty. */
void vv_run_skip_periods(vv_run *run, uint64_t period);
