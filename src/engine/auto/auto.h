/* `auto` watches a pattern as it runs, and says when another engine would finish sooner.
 *
 * The engines that step through every generation can forecast their pace from a survey of the
 * pattern. Surveys are taken at growing intervals, so they stay a small share of the time, and a
 * move must repay its own cost within the generations still to come.
 *
 * Nothing forecasts HashLife, so it gets trials. The generations that it does in a trial count, and
 * it stays for as long as its debt, the time that it has lost against the measured pace of
 * stepping, is within its credit. All credit together is a small share of the time that stepping
 * would take. A pattern that is still cooling gets no trial: chaos is HashLife's worst case.
 */
#pragma once

#include "engine/auto/cycle.h"
#include "engine/auto/survey.h"

typedef struct vv_auto {
    double generations; /* run since the cells were loaded */
    double stepped;     /* of those, not by HashLife */
    double stride;      /* generations in the current call */
    double beyond;      /* generations that are expected in later calls */
    double awake_until; /* the generation before which a fresh engine shows no pace to go by */
    unsigned failed;    /* a bit for each engine that could not take or keep these cells */

    /* Times are seconds of running, since the cells were loaded. */
    double seconds;
    double moving; /* spent on moves */
    double started, review_at;
    struct vv_mark {
        double seconds, generations, population, busy;
    } reviewed, cooling_from;
    bool cooling;
    bool lively;  /* half its tiles are busy */
    bool boiling; /* crowded and busy all over, as a built pattern seldom is */

    double pace;          /* seconds for a generation of stepping; 0 if unknown */
    double pace_tiles;    /* in the pattern that had that pace */
    double first_tiles;   /* when first known; 0 until then */
    double changes;       /* cells in a generation, when last counted; 0 if never */
    double counted_tiles; /* in the pattern then */
    double counted_at;    /* on a copy */
    double count_at;      /* when a first count becomes affordable; 0 if none is waiting */
    double slowness;      /* of the CPU's engines against their forecasts */
    double handicap;      /* the same for weighing a device, but a server's until it is measured */
    double debt, credit;  /* of HashLife's current trial */
    double lost;          /* in all its trials */
    uint64_t trial_due;   /* generations until one that has been decided on begins */
    double last_lost, last_trial_ended;

    /* What a caller who asks for births and deaths pays on an engine that has no list of them. */
    double watched; /* generations since the last review */
    double seconds_per_watch, changes_per_watch;
    double questions; /* about population or bounds, since the last review */

    double cpu_seconds; /* of the process, when last read; 0 if never */
    double unchecked;   /* seconds booked since then */

    vv_rect surveyed; /* the bounds behind the last choice */
    vv_sample sample;
    vv_cycle cycle;
} vv_auto;

/* Forgets everything. Also makes a zeroed struct ready. */
void vv_auto_reset(vv_auto *self);

/* Starts a call for this many generations, of the `expected` ones in this and later calls. */
void vv_auto_begin(vv_auto *self, double generations, double expected);

/* Drops what compares the cells over time, after a slice that was not booked. */
void vv_auto_lose_track(vv_auto *self);

/* The engine to start cells on, with `left` generations to go; NULL if all have failed. */
const vv_engine_type *vv_auto_first(const vv_auto *self, vv_context *context, const vv_rule *rule,
                                    const vv_cells *cells, double left);

void vv_auto_started(vv_auto *self, const vv_engine *engine, double seconds_to_move);
void vv_auto_failed(vv_auto *self, const vv_engine_type *type);

/* Books a generation whose changes were listed, in this many seconds of comparing if any. */
void vv_auto_watched(vv_auto *self, double seconds, size_t changes);

/* Books an answer about population or bounds, which is part of the engine's pace. */
void vv_auto_answered(vv_auto *self, const vv_engine_type *type, double seconds);

/* Shortens the next slice so that it ends when there is something to look at. */
void vv_auto_plan(const vv_auto *self, const vv_engine *engine, vv_run *run, double now);

/* Books a slice, and returns the engine for the next one. */
const vv_engine_type *vv_auto_review(vv_auto *self, vv_engine *engine, const vv_run *run,
                                     double seconds, double left);
