#include "engine/driver.h"

#include <math.h>
#include <string.h>

#include "base/machine.h"
#include "rule/compile.h"

static const double PROGRESS_INTERVAL = 0.1;

static void end_engine(vv_driver *driver) {
    vv_engine_destroy(driver->engine);
    driver->engine = NULL;
}

void vv_driver_drop(vv_driver *driver) {
    end_engine(driver);
    vv_auto_reset(&driver->chooser);
    driver->next = NULL;
}

vivace_status vv_driver_rest(vv_driver *driver) {
    if (driver->engine)
        VV_TRY(vv_engine_export(driver->engine, &driver->pattern.cells));
    vv_driver_drop(driver);
    return VIVACE_OK;
}

vivace_status vv_driver_read(vv_driver *driver, vv_rect rect, vv_blocks *blocks) {
    rect = vv_rect_meet(rect, vv_grid_rect(driver->pattern.rule.grid));
    if (vv_rect_is_empty(rect))
        return VIVACE_OK;
    if (driver->engine)
        return driver->engine->type->read(driver->engine, rect, blocks);
    return vv_cells_read(&driver->pattern.cells, rect, blocks);
}

vivace_status vv_driver_write(vv_driver *driver, vv_rect rect, vv_blocks *blocks) {
    vv_engine *engine = driver->engine;
    vv_cycle_release(&driver->chooser.cycle); /* a cancelled move leaves one without an engine */
    if (engine) {
        if (!vv_rect_holds(driver->chooser.surveyed, rect))
            driver->next = NULL; /* it was chosen for a smaller pattern */
        vivace_status status = engine->type->write(engine, rect, blocks);
        if (status != VIVACE_UNSUPPORTED)
            return status;
        VV_TRY(vv_driver_rest(driver));
    }
    return vv_cells_write(&driver->pattern.cells, rect, blocks);
}

vivace_status vv_driver_population(vv_driver *driver, vivace_int *population) {
    vv_engine *engine = driver->engine;
    if (!engine)
        return vv_cells_population(&driver->pattern.cells, population);
    double start = vv_now();
    VV_TRY(engine->type->population(engine, population));
    vv_auto_answered(&driver->chooser, engine->type, vv_now() - start);
    return VIVACE_OK;
}

vivace_status vv_driver_bounds(vv_driver *driver, vivace_box *bounds) {
    vv_engine *engine = driver->engine;
    if (engine) {
        double start = vv_now();
        VV_TRY(engine->type->bounds(engine, bounds));
        vv_auto_answered(&driver->chooser, engine->type, vv_now() - start);
    } else {
        VV_TRY(vv_cells_bounds(&driver->pattern.cells, bounds));
    }
    vv_cells_to_world(&driver->pattern.cells, bounds);
    return VIVACE_OK;
}

static const vv_engine_type *first_engine(const vv_driver *driver, double generations) {
    if (driver->forced)
        return driver->forced;
    return vv_auto_first(&driver->chooser, driver->context, &driver->pattern.rule,
                         &driver->pattern.cells, generations);
}

/* Where no engine has a forecast, as without memory for one, this one names the cause. */
static const vv_engine_type *or_any_engine(const vv_driver *driver, const vv_engine_type *type) {
    if (type)
        return type;
    for (size_t i = 0; (type = vv_engine_type_at(i)); i++)
        if (vv_engine_runs(type, &driver->pattern.rule))
            return type;
    return vv_engine_type_at(0);
}

/* The engine to try after one has failed, or NULL with that failure's message kept. */
static const vv_engine_type *next_best(vv_driver *driver, const vv_engine_type *failed,
                                       double left) {
    char message[VV_MESSAGE_SIZE];
    memcpy(message, driver->context->message, sizeof message);
    vv_auto_failed(&driver->chooser, failed);
    const vv_engine_type *type = first_engine(driver, left);
    memcpy(driver->context->message, message, sizeof message);
    return type;
}

/* Gives cells at rest to `type` or, under `auto`, to the next best engine that takes them. */
static vivace_status start_engine(vv_driver *driver, const vv_engine_type *type, double left) {
    vv_pattern *pattern = &driver->pattern;
    for (double start = vv_now();;) {
        vivace_status status = vv_engine_create(driver->context, type, &pattern->rule,
                                                &pattern->cells, &driver->engine);
        if (status == VIVACE_OK) {
            if (type->inherit)
                type->inherit(driver->engine, &pattern->cells.blocks);
            vv_cells_release(&pattern->cells);
            vv_auto_started(&driver->chooser, driver->engine, vv_now() - start);
        }
        if (status == VIVACE_OK || status == VIVACE_CANCELLED || driver->forced)
            return status;
        if (!(type = next_best(driver, type, left)))
            return status;
    }
}

/* Stays on the current engine if the other refuses, or the cells cannot be taken out. */
static vivace_status move_to(vv_driver *driver, const vv_engine_type *type, double left) {
    vivace_status status =
        type->accepts ? type->accepts(driver->context, &driver->pattern.rule) : VIVACE_OK;
    if (status == VIVACE_OK)
        status = vv_engine_export(driver->engine, &driver->pattern.cells);
    if (status == VIVACE_CANCELLED)
        return status;
    if (status != VIVACE_OK) {
        vv_auto_failed(&driver->chooser, type);
        return VIVACE_OK;
    }
    end_engine(driver);
    return start_engine(driver, type, left);
}

/* After an engine has failed in mid-run under `auto`, lets another go on if one can. */
static vivace_status hand_on(vv_driver *driver, vivace_status failure, double left) {
    vv_auto_lose_track(&driver->chooser);
    if (driver->forced || failure == VIVACE_CANCELLED)
        return failure;
    vivace_status status = vv_engine_export(driver->engine, &driver->pattern.cells);
    if (status != VIVACE_OK)
        return status == VIVACE_CANCELLED ? status : failure;
    const vv_engine_type *type = driver->engine->type;
    end_engine(driver);
    type = next_best(driver, type, left);
    return type ? start_engine(driver, type, left) : failure;
}

vivace_status vv_driver_prepare(vv_driver *driver, double generations) {
    vv_auto_begin(&driver->chooser, generations, driver->expected);
    const vv_engine_type *next = driver->next;
    driver->next = NULL;
    if (driver->engine)
        return next && next != driver->engine->type ? move_to(driver, next, generations)
                                                    : VIVACE_OK;
    driver->chooser.failed = 0; /* cells at rest may have changed since */
    const vv_engine_type *first = first_engine(driver, generations);
    return start_engine(driver, or_any_engine(driver, first), generations);
}

/* One call of vv_driver_advance(). */
typedef struct journey {
    vv_run run;
    vivace_int target;
    double generations, left;
    double start, now, reported; /* on vv_now()'s clock */
} journey;

static double report_due(const vv_driver *driver, const journey *j) {
    return j->reported +
           (driver->progress_seconds > 0 ? driver->progress_seconds : PROGRESS_INTERVAL);
}

static void note_generation(vv_driver *driver, journey *j) {
    vivace_int left;
    vv_run_left(&j->run, &left);
    vivace_int_subtract(&driver->pattern.generation, &j->target, &left);
    double before = j->left;
    j->left = vv_int_to_double(&left);
    double done = before - j->left; /* not a number where both are infinite */
    driver->expected = driver->expected > done ? driver->expected - done : 0;
}

static vivace_status run_slice(vv_driver *driver, journey *j) {
    vv_engine *engine = driver->engine;
    double start = j->now;
    vv_run_allow(&j->run, VV_UNLIMITED, report_due(driver, j));
    if (!driver->forced) {
        vv_cycle_skip(&driver->chooser.cycle, &j->run, engine, &driver->pattern.cells);
        vv_auto_plan(&driver->chooser, engine, &j->run, start);
    }
    vivace_status status = engine->type->advance(engine, &j->run);
    j->now = vv_now();

    note_generation(driver, j);
    if (status != VIVACE_OK)
        return hand_on(driver, status, j->left);
    if (driver->forced)
        return VIVACE_OK;
    const vv_engine_type *next =
        vv_auto_review(&driver->chooser, engine, &j->run, j->now - start, j->left);
    /* The engine that took the last step stays, to answer for it. */
    if (j->left == 0)
        driver->next = next;
    else if (next != engine->type)
        VV_TRY(move_to(driver, next, j->left));
    if (j->left > 0)
        j->now = vv_now();
    return VIVACE_OK;
}

static vivace_status report(vv_driver *driver, journey *j) {
    if (j->now < report_due(driver, j))
        return VIVACE_OK;
    j->reported = j->now;
    double fraction = j->generations < INFINITY ? 1 - j->left / j->generations : 0;
    vivace_progress progress = {&driver->pattern.generation, fraction, j->now - j->start,
                                driver->context->memory_used, driver->engine->type->name};
    if (driver->progress && !driver->progress(&progress, driver->user))
        return VV_FAIL(driver->context, VIVACE_CANCELLED, "interrupted");
    return VIVACE_OK;
}

vivace_status vv_driver_advance(vv_driver *driver, const vivace_int *generations) {
    if (generations->size == 0)
        return VIVACE_OK;
    VV_TRY(vv_poll(driver->context));
    journey j;
    vv_run_init(&j.run, driver->context, generations, vv_int_bit(&driver->pattern.generation, 0));
    vivace_int_add(&j.target, &driver->pattern.generation, generations);
    j.generations = j.left = vv_int_to_double(generations);
    VV_TRY(vv_driver_prepare(driver, j.left));
    j.start = j.now = j.reported = vv_now();
    for (;;) {
        vv_rule_tree *tree = driver->pattern.rule.tree;
        VV_TRY(vv_rule_tree_improve(driver->context, tree));
        double start = j.now = tree && tree->table ? vv_now() : j.now; /* that is not stepping */
        VV_TRY(run_slice(driver, &j));
        vv_rule_tree_count(driver->context, tree, j.now - start);
        if (j.left == 0)
            return VIVACE_OK;
        VV_TRY(vv_poll(driver->context));
        VV_TRY(report(driver, &j));
    }
}
