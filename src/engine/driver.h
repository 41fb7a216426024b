/* The driver keeps a pattern's cells in an engine or at rest, and moves them between the two.
 *
 * While `engine` is set it holds the cells, and `pattern.cells` is empty but for its origin. */
#pragma once

#include "engine/auto/auto.h"

typedef struct vv_driver {
    vv_context *context;
    vv_pattern pattern;
    vv_engine *engine;
    const vv_engine_type *forced; /* NULL for `auto` */
    const vv_engine_type *next;   /* what `auto` wants for the next advance, or NULL */
    vv_auto chooser;
    double expected; /* generations to come, by vivace_expect(); 0 if unknown */
    vivace_progress_fn *progress;
    void *user;
    double progress_seconds; /* 0 for the usual */
} vv_driver;

/* Brings the cells back to `pattern` and ends the engine. */
vivace_status vv_driver_rest(vv_driver *driver);

/* Ends the engine, and drops the cells that it holds. */
void vv_driver_drop(vv_driver *driver);

/* Adds the cells within `rect` to empty blocks, wherever the cells are. */
vivace_status vv_driver_read(vv_driver *driver, vv_rect rect, vv_blocks *blocks);

/* Replaces the cells within a part of the grid by `blocks`, which may be emptied. */
vivace_status vv_driver_write(vv_driver *driver, vv_rect rect, vv_blocks *blocks);

vivace_status vv_driver_population(vv_driver *driver, vivace_int *population);

/* In the world's coordinates. */
vivace_status vv_driver_bounds(vv_driver *driver, vivace_box *bounds);

/* Gives the cells to the engine that will start an advance by this many generations. */
vivace_status vv_driver_prepare(vv_driver *driver, double generations);

vivace_status vv_driver_advance(vv_driver *driver, const vivace_int *generations);
