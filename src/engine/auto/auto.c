#include "engine/auto/auto.h"

#include <math.h>

#include "base/machine.h"
#include "base/memory.h"
#include "engine/list/list.h"

enum { FEW_CHANGES = 16, ROUND_COUNT = 256 };

static const double SMALL_TILES = 100; /* such patterns swing too much to judge, and cost little */
static const double ENDLESS = 1 << 26; /* generations */
static const double LEAST_TREE_BYTES = 1 << 18;
static const double SHORTEST_SLICE = 100e-6;
static const double COLD_START = 200e-6;     /* of an engine whose code and memory are untouched */
static const double UNPACKING = 4;           /* times longer than a move between stepping engines */
static const double REVIEW_SHARE = 1.0 / 50; /* of the time, at most */
static const double CLEAR_WIN = 0.85;        /* forecasts are rough, and moves should not flutter */
static const double TRIAL_SHARE = 0.1;
/* A brief job risks a larger share, as HashLife ends it at once if the pattern is regular. */
static const double BRIEF_SHARE = 0.2, BRIEF_CREDIT = 1e-3, BRIEF_JOB = 5e-3;
static const double MOST_GROWTH = 8; /* that is expected of the pace */
static const double SWOLLEN = 0.8;
static const double COUNT_SHARE = 0.05;
static const double PATIENCE = 1.0 / 3; /* of a device's start-up time */
static const double SETTLING = 1000;    /* generations; a crowded pattern seldom needs fewer */
/* HashLife starts some four times slower than stepping. On most built patterns it has lost about
 * this many generations' worth by the time that it pulls ahead. */
static const double WARM_UP = 2800;
static const double LIKELY_STEPS = 64;    /* a first call for fewer is rarely the last */
static const double TRUSTED_CALLS = 1024; /* a trial shows within so many what short calls cost */
static const double SECONDS_PER_CHANGE = 11e-9; /* for a counting engine to make and list it */
static const double HOPELESS = 3600;            /* seconds still to go */
static const double FIRST_CREDIT = 2;           /* seconds, however long stepping would take */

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

static unsigned bit_of(const vv_engine_type *type) {
    unsigned index = 0;
    while (vv_engine_type_at(index) != type)
        index++;
    return 1U << index;
}

void vv_auto_failed(vv_auto *self, const vv_engine_type *type) {
    self->failed |= bit_of(type);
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

/* A caller who has asked for many generations a few at a time will probably ask for more. */
static double horizon(const vv_auto *self, double left) {
    return VV_MIN(VV_MAX(left + self->beyond, self->generations - self->stride), 1e100);
}

static bool may_hash(const vv_auto *self, const vv_rule *rule) {
    return !(self->failed & bit_of(&vv_hash_engine)) && vv_engine_runs(&vv_hash_engine, rule);
}

typedef struct choice {
    const vv_engine_type *type;
    vv_forecast forecast;
} choice;

static vv_forecast weigh_device(const vv_auto *self, vv_forecast cost) {
    cost.per_generation /= self->handicap;
    cost.to_move /= self->handicap;
    cost.to_start /= self->handicap;
    return cost;
}

/* Few engines know how many cells change. An old count grows with the pattern, but for an ant's. */
static vv_forecast forecast_of(const vv_auto *self, const vv_engine_type *type,
                               const vv_context *context, const vv_rule *rule, vv_survey survey) {
    double most = VV_MAX(survey.busy - 1, 0) * 200 + FEW_CHANGES;
    double growth =
        self->changes > FEW_CHANGES ? (survey.tiles + 1) / (self->counted_tiles + 1) : 1;
    if (survey.changes == 0)
        survey.changes = self->changes > 0 ? VV_MIN(self->changes * growth, most) : most;
    return type->forecast(context, rule, &survey);
}

static choice consider(const vv_auto *self, const vv_engine_type *type, const vv_context *context,
                       const vv_rule *rule, const vv_survey *survey) {
    choice option = {type, forecast_of(self, type, context, rule, *survey)};
    double generations = VV_MAX(self->generations - self->reviewed.generations, 1);
    option.forecast.per_generation += option.forecast.per_question * self->questions / generations;
    if (option.forecast.off_cpu)
        option.forecast = weigh_device(self, option.forecast);
    if (type->changes && self->watched > 0) /* a survey cannot tell how hard a busy tile boils */
        option.forecast.per_generation =
            VV_MAX(option.forecast.per_generation, self->changes_per_watch * SECONDS_PER_CHANGE);
    if (!type->changes && self->watched > 0)
        option.forecast.per_generation += self->seconds_per_watch * self->watched / generations;
    return option;
}

/* The current engine gives its memory back before another takes any. */
static bool fits(vv_context *context, double bytes) {
    return vv_afford(context, bytes - (double)context->memory_used) == VIVACE_OK;
}

static bool is_crowded(const vv_survey *survey) {
    return survey->tiles > SMALL_TILES && survey->busy > 0.7 * survey->tiles;
}

/* The pattern may soon settle, so a device is started only for a job that is sure to take some time
 * without it: until the next review, and longer if it is crowded. */
static bool is_too_soon(const vv_auto *self, const vv_survey *survey, const vv_forecast *on_cpu,
                        double to_start) {
    double sure = VV_MAX(self->seconds, self->review_at) / self->handicap;
    if (is_crowded(survey))
        sure += 2 * on_cpu->to_move + SETTLING * on_cpu->per_generation;
    return sure < to_start * PATIENCE;
}

/* The stepping engine that would take the least time, or `current` if none clearly beats it. One
 * that is outgrowing the budget yields to any that is not, while there is still room to move. */
static choice cheapest(const vv_auto *self, vv_context *context, const vv_rule *rule,
                       const vv_survey *survey, const vv_engine_type *current, double generations) {
    choice best = {0};
    double least = INFINITY;
    if (current) {
        best = consider(self, current, context, rule, survey);
        if (fits(context, best.forecast.bytes))
            least = best.forecast.per_generation * generations * CLEAR_WIN - best.forecast.to_move;
    }
    const vv_engine_type *type = NULL;
    for (size_t i = 0; (type = vv_engine_type_at(i)); i++) {
        if (type == current || !type->forecast || self->failed >> i & 1 ||
            !vv_engine_runs(type, rule))
            continue;
        choice option = consider(self, type, context, rule, survey);
        const vv_forecast *cost = &option.forecast;
        double seconds = cost->to_start + cost->to_move + cost->per_generation * generations;
        if (seconds < least && (!current || fits(context, cost->bytes)) &&
            !(cost->off_cpu && is_too_soon(self, survey, &best.forecast, cost->to_start))) {
            best = option;
            least = seconds;
        }
    }
    return best;
}

const vv_engine_type *vv_auto_first(const vv_auto *self, vv_context *context, const vv_rule *rule,
                                    const vv_cells *cells, double left) {
    bool hashable = may_hash(self, rule);
    vv_survey survey = {.stride = self->stride};
    /* A tree that does not fit may leave no room to unpack it again. */
    bool roomy = vv_afford(context, LEAST_TREE_BYTES) == VIVACE_OK;
    /* Rule files mostly describe machines, which suit HashLife. */
    bool suits_hash = cells->tree.store || (rule->family == VV_TREE && rule->states > 2 && roomy);
    if ((suits_hash && hashable) || !vv_survey_cells(cells, &survey))
        return hashable ? &vv_hash_engine : NULL;
    /* Such a pattern would get its trial at once, and all the credit that there is. */
    if (hashable && left >= ENDLESS && !is_crowded(&survey) && roomy)
        return &vv_hash_engine;
    const vv_engine_type *type =
        cheapest(self, context, rule, &survey, NULL, VV_MAX(horizon(self, left), LIKELY_STEPS))
            .type;
    return type || !hashable ? type : &vv_hash_engine;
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
        run->longest_step = VV_MAX(horizon(self, self->stride) / 8, 1024);
}

static void note_size(vv_auto *self, const vv_survey *survey) {
    self->pace_tiles = survey->tiles;
    self->surveyed = survey->bounds;
    self->lively = survey->busy >= survey->tiles / 2;
    if (self->first_tiles == 0)
        self->first_tiles = survey->tiles;
}

/* The share of the pattern that has grown since it was loaded. */
static double swelling(const vv_auto *self) {
    return VV_MAX(1 - self->first_tiles / (self->pace_tiles + 1), 0);
}

/* The seconds to step this many more generations, if the pattern grows on as it has. */
static double growing_time(const vv_auto *self, double generations) {
    double growth = 1 + swelling(self) * generations / (2 * self->generations + 32);
    return self->pace * generations * VV_MIN(growth, MOST_GROWTH);
}

static double credit_for(const vv_auto *self, double ahead) {
    double warm_up = VV_MIN(VV_MAX(ahead / 3, WARM_UP), 2 * WARM_UP);
    if (ahead < 2 * WARM_UP || self->boiling)
        warm_up = 0;
    /* A puffer's debris raises the cost of a move about as fast as a usual share grows. */
    double risked = self->lost == 0 && swelling(self) > SWOLLEN && self->seconds > BRIEF_JOB
                        ? 3 * TRIAL_SHARE
                        : TRIAL_SHARE;
    double usual = VV_MAX(risked * (self->seconds + self->pace * ahead), self->pace * warm_up);
    double brief = VV_MIN(BRIEF_SHARE * (self->seconds + growing_time(self, ahead)), BRIEF_CREDIT);
    if (!self->lively) /* mostly debris, which chaos leaves */
        brief = 0;
    /* A brief trial that failed says little about a longer one. */
    double share = VV_MAX(brief - self->lost, usual - VV_MAX(self->lost - BRIEF_CREDIT, 0));
    /* The cap grows with the run, or a huge pattern could never afford the move. */
    double cap = VV_MAX(FIRST_CREDIT, TRIAL_SHARE * self->seconds);
    return VV_MIN(share, VV_MAX(cap, 2 * self->last_lost));
}

/* One ant among a million cells suits the `list` engine, and no survey shows it. */
static void count_changes(vv_auto *self, vv_engine *engine, vv_survey *survey) {
    if (self->failed & bit_of(&vv_list_engine) || !vv_engine_runs(&vv_list_engine, &engine->rule))
        return;
    vv_forecast cost = forecast_of(self, &vv_list_engine, engine->context, &engine->rule, *survey);
    double affordable_at = self->counted_at + cost.to_move / COUNT_SHARE;
    if (cost.per_generation == INFINITY)
        return;
    if (self->seconds < affordable_at) {
        self->count_at = self->changes == 0 ? affordable_at : 0;
    } else if (vv_survey_count_changes(engine, survey)) {
        if (self->changes == 0 && survey->changes <= FEW_CHANGES)
            self->credit = 0; /* it rested on a guess */
        self->changes = survey->changes;
        self->counted_tiles = survey->tiles;
        self->counted_at = self->seconds;
    }
}

/* ---- While stepping ---- */

/* Cooling is a fall in population or activity while the stepped generations double. Those of
 * HashLife do not count, as stepping might never match them. */
static void take_temperature(vv_auto *self, vv_engine *engine, const vv_survey *survey) {
    vivace_int count;
    struct vv_mark *from = &self->cooling_from;
    if (self->stepped < 2 * from->generations ||
        engine->type->population(engine, &count) != VIVACE_OK)
        return;
    double population = vv_int_to_double(&count);
    bool large = survey->tiles > SMALL_TILES;
    bool fallen = population < 0.96 * from->population || survey->busy < 0.85 * from->busy;
    bool crowded = population > 45 * survey->tiles; /* as a young soup is, and few machines */
    bool busy = survey->busy > survey->tiles / 2;
    bool young = swelling(self) < SWOLLEN && (crowded || (busy && population > 25 * survey->tiles));
    self->boiling = large && crowded && busy;
    self->cooling = large && (from->generations == 0 ? young : fallen);
    *from = (struct vv_mark){self->seconds, self->stepped, population, survey->busy};
}

static bool deserves_trial(vv_auto *self, const vv_survey *survey, double to_move, double ahead) {
    double round_trip = 2 * to_move + COLD_START + survey->tiles * 300e-9;
    self->credit = credit_for(self, ahead);
    return !self->cooling && self->credit >= VV_MAX(2 * round_trip, 2 * self->last_lost) &&
           self->seconds - self->last_trial_ended >= 4 * self->last_lost;
}

/* Only a quiet grid is worth the memory for two copies, unless it is small or nothing else would
 * ever end the run. */
static void watch_for_cycle(vv_auto *self, const vv_survey *survey, vv_forecast cost, double left) {
    double share = self->seconds < BRIEF_JOB ? TRIAL_SHARE : REVIEW_SHARE;
    double gap = cost.to_move / share / cost.per_generation;
    bool quiet = survey->busy <= survey->tiles / 20 + 100;
    bool worthwhile = left > 4 * gap && (quiet || self->pace * left > HOPELESS);
    vv_cycle_watch(&self->cycle, worthwhile ? gap : 0);
}

static const vv_engine_type *review_stepping(vv_auto *self, vv_engine *engine, bool sampled,
                                             double left) {
    vv_context *context = engine->context;
    double ahead = horizon(self, left);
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
    vv_forecast expected = forecast_of(self, engine->type, context, &engine->rule, survey);
    /* A fresh engine's first steps look at everything, which can be most of the time so far. */
    bool fresh = self->reviewed.generations < self->awake_until;
    if (fresh)
        self->pace = VV_MIN(self->pace, 1.3 * expected.per_generation * self->slowness);
    else if (!expected.off_cpu && self->seconds - self->reviewed.seconds > 20 * SHORTEST_SLICE)
        self->slowness = self->handicap = self->pace / expected.per_generation;
    choice best = cheapest(self, context, &engine->rule, &survey, engine->type, ahead);
    self->reviewed = (struct vv_mark){.seconds = self->seconds, .generations = self->generations};
    self->watched = self->questions = 0;
    if (!may_hash(self, &engine->rule)) {
        /* Periods are skipped within a call, so later calls count only if they are long. */
        watch_for_cycle(self, &survey, expected, VV_MIN(ahead, 8 * self->stride));
        return best.type;
    }
    take_temperature(self, engine, &survey);
    if (best.type == engine->type && deserves_trial(self, &survey, best.forecast.to_move, ahead))
        return &vv_hash_engine;
    return best.type;
}

/* ---- While hashing ---- */

/* The step under way gets the benefit of the doubt. */
static double overdraft(const vv_auto *self, const vv_run *run) {
    return self->debt - growing_time(self, run->under_way) - self->credit;
}

/* Brings the pace of stepping up to date with the pattern's size, and finds who would step. */
static choice stepping_now(vv_auto *self, vv_engine *engine, double ahead) {
    vv_cells cells;
    vv_cells_init(&cells, engine->context, engine->rule.states);
    vv_survey survey = {.stride = self->stride};
    bool surveyed =
        vv_engine_export(engine, &cells) == VIVACE_OK && vv_survey_cells(&cells, &survey);
    vv_cells_release(&cells);
    choice best = {0};
    self->count_at = 0;
    if (surveyed) {
        if (self->stepped == 0) /* what was saved as a tree is seldom at rest */
            survey.busy = VV_MAX(survey.busy, survey.tiles / 2);
        count_changes(self, engine, &survey);
        best = cheapest(self, engine->context, &engine->rule, &survey, NULL, ahead);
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
    if (overdraft(self, run) <= 0 && (self->count_at == 0 || self->seconds < self->count_at))
        return engine->type;
    double ahead = horizon(self, left);
    choice best = stepping_now(self, engine, ahead);
    double to_move = COLD_START + best.forecast.to_start + UNPACKING * best.forecast.to_move;
    if (engine->rule.family == VV_TREE) /* machines start slowly, and then mostly suit HashLife */
        to_move += 2.5 * COLD_START;
    self->credit = VV_MAX(VV_MAX(self->credit, credit_for(self, ahead)), to_move);
    if (!best.type || !fits(engine->context, 2 * best.forecast.bytes))
        self->credit = 2 * self->debt;
    if (overdraft(self, run) <= 0)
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
    double saved = VV_MIN(run->done, 1e200) * self->pace * CLEAR_WIN;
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
        self->generations < self->awake_until || horizon(self, left) < 2 * VV_SAMPLE_LAG)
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
        pause = VV_MAX(-overdraft(self, run), pause / 16);
    if (hashing && self->count_at > 0)
        pause = VV_MIN(pause, self->count_at - self->seconds);
    self->review_at = VV_MAX(self->review_at, self->seconds + VV_MAX(pause, SHORTEST_SLICE));
    return self->trial_due ? engine->type : next;
}
