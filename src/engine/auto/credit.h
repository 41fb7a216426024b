/* When HashLife gets a trial, and how much time it may lose in one. auto.h explains the idea. */
#pragma once

#include "engine/auto/auto.h"

#define VV_TRIAL_SHARE 0.1   /* of the time that stepping would take */
#define VV_BRIEF_JOB 5e-3    /* seconds */
#define VV_COLD_START 200e-6 /* of an engine whose code and memory are untouched */

/* The seconds that a trial may lose, with this many generations ahead. */
double vv_auto_credit(const vv_auto *self, double ahead);

/* Finds whether the pattern is still cooling, and so gets no trial. */
void vv_auto_take_temperature(vv_auto *self, vv_engine *engine, const vv_survey *survey);

/* Also sets the trial's credit. */
bool vv_auto_deserves_trial(vv_auto *self, const vv_survey *survey, double to_move, double ahead);

/* The seconds by which the current trial is past its credit; not above 0 while it may go on. */
double vv_auto_overdraft(const vv_auto *self, const vv_run *run);
