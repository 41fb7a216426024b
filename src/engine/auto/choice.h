/* Choosing among the engines that can forecast their pace. */
#pragma once

#include "engine/auto/auto.h"

enum {
    VV_FEW_CHANGES = 16,  /* as an ant makes */
    VV_SMALL_TILES = 100, /* such patterns swing too much to judge, and cost little */
};

#define VV_CLEAR_WIN 0.85 /* forecasts are rough, and moves should not flutter */

typedef struct vv_choice {
    const vv_engine_type *type;
    vv_forecast forecast;
} vv_choice;

/* The generations to plan for, with `left` to go in this call. */
double vv_auto_horizon(const vv_auto *self, double left);

/* Whether an engine runs the rule, and has not failed on these cells. */
bool vv_auto_may_use(const vv_auto *self, const vv_engine_type *type, const vv_rule *rule);

/* Whether an engine of this size would fit the budget. */
bool vv_auto_fits(vv_context *context, double bytes);

vv_forecast vv_auto_forecast(const vv_auto *self, const vv_engine_type *type,
                             const vv_context *context, const vv_rule *rule, vv_survey survey);

/* The stepping engine that would take the least time, or `current` if none clearly beats it. One
 * that is outgrowing the budget yields to any that is not, while there is still room to move. */
vv_choice vv_auto_cheapest(const vv_auto *self, vv_context *context, const vv_rule *rule,
                           const vv_survey *survey, const vv_engine_type *current,
                           double generations);
