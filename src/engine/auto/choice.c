#include "engine/auto/choice.h"

#include <math.h>

#include "base/memory.h"

static const double ENDLESS = 1 << 26; /* generations */
static const double LEAST_TREE_BYTES = 1 << 18;
static const double PATIENCE = 1.0 / 3; /* of a device's start-up time */
static const double SETTLING = 1000;    /* generations; a crowded pattern seldom needs fewer */
static const double LIKELY_STEPS = 64;  /* a first call for fewer is rarely the last */
static const double SECONDS_PER_CHANGE = 11e-9; /* for a counting engine to make and list it */

static unsigned bit_of(const vv_engine_type *type) {
    unsigned index = 0;
    while (vv_engine_type_at(index) != type)
        index++;
    return 1U << index;
}

void vv_auto_failed(vv_auto *self, const vv_engine_type *type) {
    self->failed |= bit_of(type);
}

/* A caller who has asked for many generations a few at a time will probably ask for more. */
double vv_auto_horizon(const vv_auto *self, double left) {
    return VV_MIN(VV_MAX(left + self->beyond, self->generations - self->stride), 1e100);
}

bool vv_auto_may_use(const vv_auto *self, const vv_engine_type *type, const vv_rule *rule) {
    return !(self->failed & bit_of(type)) && vv_engine_runs(type, rule);
}

static vv_forecast weigh_device(const vv_auto *self, vv_forecast cost) {
    cost.per_generation /= self->handicap;
    cost.to_move /= self->handicap;
    cost.to_start /= self->handicap;
    return cost;
}

/* Few engines know how many cells change. An old count grows with the pattern, but for an ant's. */
vv_forecast vv_auto_forecast(const vv_auto *self, const vv_engine_type *type,
                             const vv_context *context, const vv_rule *rule, vv_survey survey) {
    double most = VV_MAX(survey.busy - 1, 0) * 200 + VV_FEW_CHANGES;
    double growth =
        self->changes > VV_FEW_CHANGES ? (survey.tiles + 1) / (self->counted_tiles + 1) : 1;
    if (survey.changes == 0)
        survey.changes = self->changes > 0 ? VV_MIN(self->changes * growth, most) : most;
    return type->forecast(context, rule, &survey);
}

static vv_choice consider(const vv_auto *self, const vv_engine_type *type,
                          const vv_context *context, const vv_rule *rule, const vv_survey *survey) {
    vv_choice option = {type, vv_auto_forecast(self, type, context, rule, *survey)};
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
bool vv_auto_fits(vv_context *context, double bytes) {
    return vv_afford(context, bytes - (double)context->memory_used) == VIVACE_OK;
}

static bool is_crowded(const vv_survey *survey) {
    return survey->tiles > VV_SMALL_TILES && survey->busy > 0.7 * survey->tiles;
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

vv_choice vv_auto_cheapest(const vv_auto *self, vv_context *context, const vv_rule *rule,
                           const vv_survey *survey, const vv_engine_type *current,
                           double generations) {
    vv_choice best = {0};
    double least = INFINITY;
    if (current) {
        best = consider(self, current, context, rule, survey);
        if (vv_auto_fits(context, best.forecast.bytes))
            least =
                best.forecast.per_generation * generations * VV_CLEAR_WIN - best.forecast.to_move;
    }
    const vv_engine_type *type = NULL;
    for (size_t i = 0; (type = vv_engine_type_at(i)); i++) {
        if (type == current || !type->forecast || !vv_auto_may_use(self, type, rule))
            continue;
        vv_choice option = consider(self, type, context, rule, survey);
        const vv_forecast *cost = &option.forecast;
        double seconds = cost->to_start + cost->to_move + cost->per_generation * generations;
        if (seconds < least && (!current || vv_auto_fits(context, cost->bytes)) &&
            !(cost->off_cpu && is_too_soon(self, survey, &best.forecast, cost->to_start))) {
            best = option;
            least = seconds;
        }
    }
    return best;
}

const vv_engine_type *vv_auto_first(const vv_auto *self, vv_context *context, const vv_rule *rule,
                                    const vv_cells *cells, double left) {
    bool hashable = vv_auto_may_use(self, &vv_hash_engine, rule);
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
    const vv_engine_type *type = vv_auto_cheapest(self, context, rule, &survey, NULL,
                                                  VV_MAX(vv_auto_horizon(self, left), LIKELY_STEPS))
                                     .type;
    return type || !hashable ? type : &vv_hash_engine;
}
