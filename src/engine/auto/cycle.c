#include "engine/auto/cycle.h"

/* A multiple of the periods that soups commonly leave: 1 to 8, 14, 15 and 30. */
enum { COMMON_PERIODS = 840 };

static uint64_t common_divisor(uint64_t a, uint64_t b) {
    return b ? common_divisor(b, a % b) : a;
}

/* Multiplies the period up to a multiple of `factor`, if that stays within the limit. */
static void include(uint64_t *period, uint64_t factor, double limit) {
    factor = VV_MAX(factor, 1); /* an infinite side */
    factor /= common_divisor(factor, *period);
    if ((double)*period * (double)factor <= VV_MIN(limit, 0x1p62))
        *period *= factor;
}

static bool copy_cells(vv_engine *engine, vv_blocks *blocks) {
    *blocks = vv_blocks_empty(engine->context, engine->rule.states);
    return engine->type->read(engine, vv_grid_rect(engine->rule.grid), blocks) == VIVACE_OK;
}

void vv_cycle_begin(vv_cycle *cycle, vv_engine *engine, double generations) {
    if (generations < COMMON_PERIODS)
        return;
    cycle->period = COMMON_PERIODS;
    if (engine->rule.grid.topology != VV_PLANE) { /* a lap of the common ships */
        include(&cycle->period, 4 * (uint64_t)engine->rule.grid.width, generations);
        include(&cycle->period, 4 * (uint64_t)engine->rule.grid.height, generations);
    }
    for (uint64_t period = 9; period <= 64; period++)
        include(&cycle->period, period, generations);
    cycle->due = cycle->period;
    if (!copy_cells(engine, &cycle->before))
        vv_cycle_release(cycle);
}

void vv_cycle_finish(vv_cycle *cycle, vv_engine *engine, vv_run *run) {
    vv_blocks now;
    if (copy_cells(engine, &now) && vv_blocks_equal(&cycle->before, &now))
        vv_run_skip_periods(run, cycle->period);
    vv_blocks_release(&now);
    vv_cycle_release(cycle);
}

void vv_cycle_release(vv_cycle *cycle) {
    vv_blocks_release(&cycle->before);
    cycle->due = 0;
}
