/* `auto` watches a pattern as it runs, and says when another engine would finish sooner.
 *
 * The engines that step through every generation can forecast their pace from a survey of the
 * pattern. Surveys are taken at growing intervals, so they stay a small share of the time, and a
 * move must repay its own cost within the generations still to come.
 */
#pragma once

#include "engine/engine.h"

typedef struct vv_auto {
    double generations; /* run since the cells were loaded */
    double stride;      /* generations in the current call */
    double seconds;     /* on the current engine */
    double review_at;   /* in those seconds */
    unsigned failed;    /* a bit for each engine that could not take or keep these cells */

    /* Some strips of the pattern, to be compared with themselves `sample_due` generations on. */
    vv_blocks sample;
    vv_rect sampled;
    uint64_t sample_due;
} vv_auto;

/* Forgets everything. Also makes a zeroed struct ready. */
void vv_auto_reset(vv_auto *self, vv_context *context);

/* The engine to start cells on, with `left` generations to go; NULL if all have failed. */
const vv_engine_type *vv_auto_first(const vv_auto *self, vv_context *context, const vv_rule *rule,
                                    const vv_cells *cells, double left);

void vv_auto_started(vv_auto *self, double seconds_to_load);
void vv_auto_failed(vv_auto *self, const vv_engine_type *type);

/* Shortens the next slice so that it ends when there is something to look at. */
void vv_auto_plan(const vv_auto *self, uint64_t *generations, double *seconds);

/* Books a slice, and returns the engine that should run the next one. */
const vv_engine_type *vv_auto_review(vv_auto *self, vv_engine *engine, double generations,
                                     double seconds, double left);
