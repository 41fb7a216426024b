/* Noticing that a bounded grid has begun to repeat, so that any count is reached at once. The
 * cells are copied, and compared in full a likely period later. */
#pragma once

#include "engine/engine.h"

typedef struct vv_cycle {
    vv_blocks before;
    uint64_t period;
    uint64_t due; /* generations until the comparison; 0 if none is under way */
} vv_cycle;

/* Starts a comparison that takes at most this many generations, if any is that short. */
void vv_cycle_begin(vv_cycle *cycle, vv_engine *engine, double generations);

/* Compares, and drops the whole periods from the run if the cells are the same. */
void vv_cycle_finish(vv_cycle *cycle, vv_engine *engine, vv_run *run);

/* Also needed after an edit, which would make the comparison meaningless. */
void vv_cycle_release(vv_cycle *cycle);
