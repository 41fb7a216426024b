/* Noticing that a pattern has begun to repeat, so that any count is reached at once. On the open
 * plane it may do so in another place, as a ship does.
 *
 * Fingerprints of the cells are taken at irregular gaps. By the birthday paradox, two of them meet
 * after about the square root of the period's length, whatever its factors. That only suggests a
 * period: the cells are then copied, and compared in full that many generations later.
 */
#pragma once

#include "engine/engine.h"

typedef struct vv_cycle {
    vv_directory seen; /* under the key (fingerprint, 0), the `clock` at which it was taken */
    vv_blocks before;
    uint64_t clock;     /* generations stepped from the first fingerprint to the next look */
    uint64_t due;       /* generations until that look; 0 if none is planned */
    uint64_t suspected; /* the period that `before` is kept to test, or 0 */
    uint64_t period;    /* proven, and even; or 0 */
    vv_key corner;      /* where `before` was */
    vv_key travel;      /* in a period */
    double gap;         /* the generations that repay a fingerprint; 0 to take no more */
} vv_cycle;

/* Starts the search, or changes its gap. */
void vv_cycle_watch(vv_cycle *cycle, double gap);

/* Takes the look that is due. */
void vv_cycle_look(vv_cycle *cycle, vv_engine *engine);

/* Drops whole periods from the run, if one is known, and moves the engine's cells and their origin
 * as far as they would have travelled. */
void vv_cycle_skip(const vv_cycle *cycle, vv_run *run, vv_engine *engine, vv_cells *cells);

/* Forgets everything, as is needed after an edit. */
void vv_cycle_release(vv_cycle *cycle);
