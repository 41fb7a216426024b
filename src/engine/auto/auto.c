#include "engine/auto/auto.h"

#include <math.h>

#include "base/machine.h"
#include "engine/auto/choice.h"
#include "engine/auto/credit.h"
#include "engine/list/list.h"

enum { ROUND_COUNT = 256 };

static const double SHORTEST_SLICE = 100e-6;
static const double UNPACKING = 4;           /* times longer than a move between stepping engines */
static const double REVIEW_SHARE = 1.0 / 50; /* of the time, at most */
static const double COUNT_SHARE = 0.05;
static const double TRUSTED_CALLS = 1024; /* a trial shows within so many what short calls cost */
static const double HOPELESS = 3600;      /* seconds still to go */

void vv_auto_reset(vv_auto *self) {
    vv_sample_release(&self->sample);
    vv_cycle_release(&self->cycle);
    *self = (vv_auto){.stride = 1, .slowness = 1, .handicap = 2, .cooling = true};
}

void vv_auto_begin(vv_auto *self, double generations, double expected) {
    self->stride = generations;
    self->beyond = VV_MIN(VV_MAX(expected - generations, 0), TRUSTED_CALLS * generations);
    self->trial_due = 0;
}

void vv_auto_lose_track(vv_auto *self) {
    vv_sample_release(&self->sample);
    vv_cycle_release(&self->cycle);
}

/* Leaves out time in which the process was stopped or waited for a core, which says nothing about
 * an engine. A device works while the process waits. */
static double without_pauses(vv_auto *self, const vv_engine_type *type, double seconds) {
    self->unchecked += seconds;
    if (self->unchecked < SHORTEST_SLICE)
        return seconds;
    double before = self->cpu_seconds;
    self->cpu_seconds = vv_cpu_seconds();
    self->unchecked = 0;
    bool ticked = self->cpu_seconds > before; /* some sandboxes count in whole ticks */
    return ticked && !type->accepts ? VV_MIN(seconds, self->cpu_seconds - before) : seconds;
}

void vv_auto_started(vv_auto *self, const vv_engine *engine, double seconds_to_move) {
    const vv_engine_type *type = engine->type;
    if (self->first_tiles == 0 && type->activity) {
        vv_survey survey = {0};
        type->activity(engine, &survey);
        self->first_tiles = survey.tiles;
    }
    seconds_to_move = without_pauses(self, type, seconds_to_move);
    self->seconds += seconds_to_move;
    self->started = self->reviewed.seconds = self->seconds;
    self->reviewed.generations = self->generations;
    /* Each move must stand for longer than the last, so that even wrong ones stay a small share. */
    double stay = type == &vv_hash_engine ? 0 : 4 * self->moving + seconds_to_move / 2;
    self->review_at = self->seconds + VV_MAX(SHORTEST_SLICE, stay);
    self->moving += seconds_to_move;
    double waking = type == &vv_list_engine ? 2 : 2 * VV_SAMPLE_LAG;
    self->awake_until = type == &vv_hash_engine ? 0 : self->generations + waking;
    self->trial_due = 0;
    self->debt = type == &vv_hash_engine ? seconds_to_move : 0;
    if (self->cycle.suspected) /* the cells' origin may have moved */
        vv_cycle_release(&self->cycle);
    vv_sample_release(&self->sample);
}

void vv_auto_watched(vv_auto *self, double seconds, size_t changes) {
    self->changes_per_watch = (double)changes;
    self->watched++;
    self->seconds += seconds;
    self->reviewed.seconds += seconds; /* no part of the engine's pace */
    if (seconds > 0)
        self->seconds_per_watch = seconds;
}

void vv_auto_answered(vv_auto *self, const vv_engine_type *type, double seconds) {
    seconds = without_pauses(self, type, seconds);
    self->questions++;
    self->seconds += seconds;
    self->debt += type == &vv_hash_engine ? seconds : 0;
}

/* Then a stepping engine's growth must be watched, however little time it takes. */
static bool is_cramped(const vv_engine *engine) {
    const vv_context *context = engine->context;
    return engine->type != &vv_hash_engine && context->memory_limit > 0 &&
           context->memory_used > context->memory_limit / 4;
}

/* The generations between reviews meanwhile. */
static uint64_t cramped_interval(const vv_auto *self) {
    uint64_t share = (uint64_t)VV_MIN(self->generations / 32, 0x1p62);
    return (share / VV_SAMPLE_LAG + 4) * VV_SAMPLE_LAG;
}

void vv_auto_plan(const vv_auto *self, const vv_engine *engine, vv_run *run, double now) {
    uint64_t generations = self->cycle.due ? self->cycle.due : VV_UNLIMITED;
    double deadline = run->deadline;
    if (self->trial_due)
        generations = self->trial_due;
    else if (self->sample.due)
        generations = VV_MIN(generations, self->sample.due);
    else if (self->generations < self->awake_until && self->seconds >= self->review_at)
        generations = VV_MIN(generations, (uint64_t)(self->awake_until - self->generations));
    else
        deadline = VV_MIN(deadline, now + self->review_at - self->seconds);
    if (is_cramped(engine))
        generations = VV_MIN(generations, cramped_interval(self));
    vv_run_allow(run, generations, deadline);
    /* A step cannot be judged before it ends, so in a trial none may be much of the run. */
    if (self->debt > 0)
        run->longest_step = VV_MAX(vv_auto_horizon(self, self->stride) / 8, 1024);
}

static void note_size(vv_auto *self, const vv_survey *survey) {
    self->pace_tiles = survey->tiles;
    self->surveyed = survey->bounds;
    self->lively = survey->busy >= survey->tiles / 2;
    if (self->first_tiles == 0)
        self->first_tiles = survey->tiles;
}

/* One ant among a million cells suits the `list` engine, and no survey shows it. */
static void count_changes(vv_auto *self, vv_engine *engine, vv_survey *survey) {
    if (!vv_auto_may_use(self, &vv_list_engine, &engine->rule))
        return;
    vv_forecast cost =
        vv_auto_forecast(self, &vv_list_engine, engine->context, &engine->rule, *survey);
    double affordable_at = self->counted_at + cost.to_move / COUNT_SHARE;
    if (cost.per_generation == INFINITY)
        return;
    if (self->seconds < affordable_at) {
        self->count_at = self->changes == 0 ? affordable_at : 0;
    } else if (vv_survey_count_changes(engine, survey)) {
        if (self->changes == 0 && survey->changes <= VV_FEW_CHANGES)
            self->credit = 0; /* it rested on a guess */
        self->changes = survey->changes;
        self->counted_tiles = survey->tiles;
        self->counted_at = self->seconds;
    }
}

/* ---- While stepping ---- */

/* Only a quiet grid is worth the memory for two copies, unless it is small or nothing else would
 * ever end the run. */
static void watch_for_cycle(vv_auto *self, const vv_survey *survey, vv_forecast cost, double left) {
    double share = self->seconds < VV_BRIEF_JOB ? VV_TRIAL_SHARE : REVIEW_SHARE;
    double gap = cost.to_move / share / cost.per_generation;
    bool quiet = survey->busy <= survey->tiles / 20 + 100;
    bool worthwhile = left > 4 * gap && (quiet || self->pace * left > HOPELESS);
    vv_cycle_watch(&self->cycle, worthwhile ? gap : 0);
}

static const vv_engine_type *review_stepping(vv_auto *self, vv_engine *engine, bool sampled,
                                             double left) {
    vv_context *context = engine->context;
    double ahead = vv_auto_horizon(self, left);
    vv_survey survey = {.stride = self->stride};
    if (!(sampled ? vv_survey_finish : vv_survey_begin)(&self->sample, engine, &survey))
        return engine->type;
    if (survey.changes == 0)
        count_changes(self, engine, &survey);
    self->pace = (self->seconds - self->reviewed.seconds) /
                 VV_MAX(self->generations - self->reviewed.generations, 1);
    note_size(self, &survey);
    if (survey.changes > 0) {
        self->changes = survey.changes;
        self->counted_tiles = survey.tiles;
    }
    vv_forecast expected = vv_auto_forecast(self, engine->type, context, &engine->rule, survey);
    /* A fresh engine's first steps look at everything, which can be most of the time so far. */
    bool fresh = self->reviewed.generations < self->awake_until;
    if (fresh)
        self->pace = VV_MIN(self->pace, 1.3 * expected.per_generation * self->slowness);
    else if (!expected.off_cpu && self->seconds - self->reviewed.seconds > 20 * SHORTEST_SLICE)
        self->slowness = self->handicap = self->pace / expected.per_generation;
    vv_choice best = vv_auto_cheapest(self, context, &engine->rule, &survey, engine->type, ahead);
    self->reviewed = (struct vv_mark){.seconds = self->seconds, .generations = self->generations};
    self->watched = self->questions = 0;
    if (!vv_auto_may_use(self, &vv_hash_engine, &engine->rule)) {
        /* Periods are skipped within a call, so later calls count only if they are long. */
        watch_for_cycle(self, &survey, expected, VV_MIN(ahead, 8 * self->stride));
        return best.type;
    }
    vv_auto_take_temperature(self, engine, &survey);
    if (best.type == engine->type &&
        vv_auto_deserves_trial(self, &survey, best.forecast.to_move, ahead))
        return &vv_hash_engine;
    return best.type;
}

/* ---- While hashing ---- */

/* Brings the pace of stepping up to date with the pattern's size, and finds who would step. */
static vv_choice stepping_now(vv_auto *self, vv_engine *engine, double ahead) {
    vv_cells cells;
    vv_cells_init(&cells, engine->context, engine->rule.states);
    vv_survey survey = {.stride = self->stride};
    bool surveyed =
        vv_engine_export(engine, &cells) == VIVACE_OK && vv_survey_cells(&cells, &survey);
    vv_cells_release(&cells);
    vv_choice best = {0};
    self->count_at = 0;
    if (surveyed) {
        if (self->stepped == 0) /* what was saved as a tree is seldom at rest */
            survey.busy = VV_MAX(survey.busy, survey.tiles / 2);
        count_changes(self, engine, &survey);
        best = vv_auto_cheapest(self, engine->context, &engine->rule, &survey, NULL, ahead);
    }
    if (!best.type)
        return best;
    /* Much of what a pattern adds is debris, which stepping skips. */
    double growth = sqrt((survey.tiles + 4) / (self->pace_tiles + 4));
    bool measured = self->stepped > 0 && self->pace > 0 && best.type != &vv_list_engine;
    double pace = measured ? self->pace * growth : best.forecast.per_generation;
    /* A fall adds no debt: over HashLife's vast counts it could come to more than the whole run. */
    double rise = VV_MAX(pace - self->pace, 0);
    self->debt =
        VV_MAX(self->debt - rise * (self->generations - self->reviewed.generations) / 2, 0);
    self->reviewed.generations = self->generations;
    self->pace = pace;
    note_size(self, &survey);
    return best;
}

static const vv_engine_type *review_hashing(vv_auto *self, vv_engine *engine, const vv_run *run,
                                            double left) {
    if (vv_auto_overdraft(self, run) <= 0 &&
        (self->count_at == 0 || self->seconds < self->count_at))
        return engine->type;
    double ahead = vv_auto_horizon(self, left);
    vv_choice best = stepping_now(self, engine, ahead);
    double to_move = VV_COLD_START + best.forecast.to_start + UNPACKING * best.forecast.to_move;
    if (engine->rule.family == VV_TREE) /* machines start slowly, and then mostly suit HashLife */
        to_move += 2.5 * VV_COLD_START;
    self->credit = VV_MAX(VV_MAX(self->credit, vv_auto_credit(self, ahead)), to_move);
    if (!best.type || !vv_auto_fits(engine->context, 2 * best.forecast.bytes))
        self->credit = 2 * self->debt;
    if (vv_auto_overdraft(self, run) <= 0)
        return engine->type;
    self->last_lost = self->debt + to_move;
    self->lost += self->last_lost;
    self->last_trial_ended = self->seconds;
    self->watched = self->questions = 0;
    return best.type;
}

/* Returns whether a countdown has just run out. */
static bool count_down(uint64_t *due, uint64_t generations) {
    return *due > 0 && (*due -= generations) == 0;
}

const vv_engine_type *vv_auto_review(vv_auto *self, vv_engine *engine, const vv_run *run,
                                     double seconds, double left) {
    bool hashing = engine->type == &vv_hash_engine;
    seconds = without_pauses(self, engine->type, seconds);
    self->generations = VV_MIN(self->generations + run->done, 1e200);
    self->stepped += hashing ? 0 : run->done;
    self->seconds += seconds;
    double saved = VV_MIN(run->done, 1e200) * self->pace * VV_CLEAR_WIN;
    if (hashing)
        self->debt = VV_MAX(self->debt + seconds - saved, 0);
    uint64_t stepped = run->allowed - run->allowance;
    if (count_down(&self->cycle.due, stepped))
        vv_cycle_look(&self->cycle, engine);
    if (self->trial_due)
        return count_down(&self->trial_due, stepped) ? &vv_hash_engine : engine->type;
    if (is_cramped(engine) &&
        self->generations - self->reviewed.generations >= (double)cramped_interval(self) / 2)
        self->review_at = self->seconds;
    bool sampled = count_down(&self->sample.due, stepped);
    if ((!sampled && (self->sample.due || self->seconds < self->review_at)) ||
        self->generations < self->awake_until || vv_auto_horizon(self, left) < 2 * VV_SAMPLE_LAG)
        return engine->type;

    double start = vv_now();
    const vv_engine_type *next = hashing ? review_hashing(self, engine, run, left)
                                         : review_stepping(self, engine, sampled, left);
    double taken = without_pauses(self, engine->type, vv_now() - start);
    /* The first reviews are slow, and a young pattern changes too fast to wait for them to pay. */
    double repaid = VV_MIN(taken / REVIEW_SHARE, VV_MAX(8 * taken, self->seconds));
    double pause = VV_MAX(repaid, (self->seconds - self->started) / 8);
    /* Each low bit of the count would cost HashLife a pass over the whole pattern. */
    if (!hashing && next == &vv_hash_engine && left > 8 * ROUND_COUNT)
        self->trial_due = run->near % ROUND_COUNT;
    if (hashing)
        pause = VV_MAX(-vv_auto_overdraft(self, run), pause / 16);
    if (hashing && self->count_at > 0)
        pause = VV_MIN(pause, self->count_at - self->seconds);
    self->review_at = VV_MAX(self->review_at, self->seconds + VV_MAX(pause, SHORTEST_SLICE));
    return self->trial_due ? engine->type : next;
}
