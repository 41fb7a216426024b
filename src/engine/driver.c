#include "engine/driver.h"

#include "base/machine.h"

static const double PROGRESS_INTERVAL = 0.1;

void vv_driver_drop(vv_driver *driver) {
    vv_engine_destroy(driver->engine);
    driver->engine = NULL;
}

vivace_status vv_driver_rest(vv_driver *driver) {
    if (driver->engine)
        VV_TRY(vv_engine_export(driver->engine, &driver->pattern.cells));
    vv_driver_drop(driver);
    return VIVACE_OK;
}

const vv_engine_type *vv_driver_engine(const vv_driver *driver) {
    if (driver->engine)
        return driver->engine->type;
    return driver->forced ? driver->forced : vv_engine_type_at(0);
}

static vivace_status start_engine(vv_driver *driver, const vv_engine_type *type) {
    vv_pattern *pattern = &driver->pattern;
    VV_TRY(
        vv_engine_create(driver->context, type, &pattern->rule, &pattern->cells, &driver->engine));
    vv_blocks_release(&pattern->cells.blocks);
    return VIVACE_OK;
}

vivace_status vv_driver_advance(vv_driver *driver, const vivace_int *generations) {
    vivace_int *generation = &driver->pattern.generation;
    vivace_int target;
    vivace_int_add(&target, generation, generations);
    vv_run run;
    vv_run_init(&run, driver->context, generations);
    while (run.near > 0) {
        VV_TRY(vv_poll(driver->context));
        if (!driver->engine)
            VV_TRY(start_engine(driver, vv_driver_engine(driver)));
        vv_run_allow(&run, UINT64_MAX, vv_now() + PROGRESS_INTERVAL);
        vivace_status status = driver->engine->type->advance(driver->engine, &run);
        vv_run_left(&run, generation);
        vivace_int_subtract(generation, &target, generation);
        VV_TRY(status);
    }
    return VIVACE_OK;
}
