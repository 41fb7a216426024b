#include "engine/run.h"

#include <math.h>

#include "base/machine.h"

static const double CLOCK_INTERVAL = 10e-6;

/* Moves generations from `far` to `near` so that `near` is at least 2^62 or all there is. Whole
 * multiples of 2^62 stay behind, which keeps the low bits that engines pick their steps by. */
static void refill(vv_run *run) {
    const uint64_t unit = UINT64_C(1) << 62;
    if (run->near >= unit || run->far.size == 0)
        return;
    uint64_t moved = run->far.size == 1 && run->far.limbs[0] < unit
                         ? run->far.limbs[0]
                         : unit + run->far.limbs[0] % unit;
    run->near += moved;
    vv_int_add_wide(&run->far, -(vv_wide)moved);
}

void vv_run_init(vv_run *run, vv_context *context, const vivace_int *generations, bool odd) {
    run->context = context;
    run->odd = odd;
    run->near = 0;
    vv_int_copy(&run->far, generations);
    refill(run);
    vv_run_allow(run, 0, 0);
}

void vv_run_left(const vv_run *run, vivace_int *generations) {
    vv_int_copy(generations, &run->far);
    vv_int_add_wide(generations, run->near);
}

void vv_run_allow(vv_run *run, uint64_t generations, double deadline) {
    run->allowance = run->allowed = generations;
    run->deadline = deadline;
    run->done = run->under_way = run->unclocked = 0;
    run->longest_step = INFINITY;
    run->late = false;
}

void vv_run_count(vv_run *run, uint64_t generations, double seconds) {
    run->near -= generations;
    run->odd ^= generations & 1;
    run->allowance -= run->allowance == VV_UNLIMITED ? 0 : generations;
    run->done += (double)generations;
    refill(run);
    run->unclocked += seconds;
    if (run->unclocked < CLOCK_INTERVAL)
        return;
    run->unclocked = 0;
    run->late = vv_run_is_late(run);
}

bool vv_run_is_late(const vv_run *run) {
    return vv_now() >= run->deadline ||
           atomic_load_explicit(&run->context->cancelled, memory_order_relaxed);
}

unsigned vv_run_exponent(const vv_run *run) {
    vivace_int left;
    vv_run_left(run, &left);
    unsigned exponent = vv_int_lowest_bit(&left);
    if (run->longest_step < INFINITY) {
        int bits = 0;
        (void)frexp(VV_MAX(run->longest_step, 1), &bits);
        exponent = VV_MIN(exponent, (unsigned)bits - 1);
    }
    if (run->allowance == VV_UNLIMITED)
        return exponent;
    return VV_MIN(exponent, 63 - (unsigned)__builtin_clzll(run->allowance));
}

void vv_run_count_power(vv_run *run, unsigned exponent) {
    vivace_int step;
    vv_int_set_power(&step, exponent);
    vv_run_left(run, &run->far);
    vivace_int_subtract(&run->far, &run->far, &step);
    run->near = 0;
    run->odd ^= exponent == 0;
    refill(run);
    run->allowance -= run->allowance == VV_UNLIMITED ? 0 : step.limbs[0];
    run->done += vv_int_to_double(&step);
    run->late = vv_run_is_late(run);
}

void vv_run_skip_periods(vv_run *run, uint64_t period) {
    vv_run_left(run, &run->far);
    run->near = vv_int_remainder(&run->far, period);
    run->odd ^= vv_int_bit(&run->far, 0) ^ (run->near & 1);
    run->far.size = 0;
}
