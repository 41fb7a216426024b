/* Running shapes: far, on the engines, or a generation at a time. */
#pragma once

#include "analysis/shape.h"

/* A shape in an engine. Trials are closed in the reverse order of their opening. */
typedef struct vv_trial {
    vv_lab *lab;
    vv_driver *driver;
    uint64_t generation; /* since it was opened */
    bool odd;
} vv_trial;

vv_trial vv_trial_open(vv_lab *lab, vv_shape shape);
void vv_trial_close(vv_trial *trial);
void vv_trial_advance(vv_trial *trial, uint64_t generations);
uint64_t vv_trial_population(vv_trial *trial);
vv_shape vv_trial_shape(vv_trial *trial);

/* Reports progress towards a limit on the generations. */
void vv_trial_report(vv_trial *trial, uint64_t limit);

/* A shape that is not empty, kept for comparing a trial with. */
typedef struct vv_snapshot {
    vv_shape shape;
    vv_extent extent;
} vv_snapshot;

static inline vv_snapshot vv_snapshot_of(vv_shape shape) {
    return (vv_snapshot){shape, vv_shape_extent(shape)};
}

/* Whether the trial, which has advanced and has this population, holds the snapshot moved. */
bool vv_trial_recurs(vv_trial *trial, const vv_snapshot *snapshot, uint64_t population, int32_t *dx,
                     int32_t *dy);

vv_shape vv_shape_after(vv_lab *lab, vv_shape shape, uint64_t generations);

/* The places that have a cell now or in any of so many generations. */
vv_shape vv_shape_trace(vv_lab *lab, vv_shape shape, uint64_t generations);

/* Every generation of a shape. Two-state rules on the plane are stepped on the list itself, which
 * for a small object takes less time than starting an engine. */
typedef struct vv_walk {
    vv_lab *lab;
    vv_shape shape;
    vv_trial trial; /* without a driver if there is no need for one */
} vv_walk;

vv_walk vv_walk_start(vv_lab *lab, vv_shape shape);

/* Replaces `walk->shape` by a new one, and returns it. */
vv_shape vv_walk_step(vv_walk *walk);
void vv_walk_end(vv_walk *walk);
