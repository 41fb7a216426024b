/* An object is a periodic shape with all its phases. */
#pragma once

#include "analysis/shape.h"

typedef struct vv_object {
    vv_shape *phases; /* `period` of them, and then the first again, moved by (dx, dy) */
    uint32_t period;
    int32_t dx, dy;
} vv_object;

static inline bool vv_object_moves(const vv_object *object) {
    return object->dx != 0 || object->dy != 0;
}

/* Runs a shape alone until it recurs. The period is 0 if it does not within the limit. */
vv_object vv_object_of(vv_lab *lab, vv_shape shape, uint32_t longest_period);

/* The phase at a time before or after the first. Its cells are still to be moved by `offset`. */
vv_shape vv_object_at(const vv_object *object, int64_t time, vv_cell *offset);

/* A box that holds an object at all times, and glides at its speed. x is at index 0, y at 1. */
typedef struct vv_course {
    double low[2], high[2], speed[2];
} vv_course;

vv_course vv_course_of(const vv_object *object);

/* The last time at which the boxes are within `reach` of each other. It is negative if that is
 * past, and infinite if they always or never are. */
double vv_courses_part(const vv_course *a, const vv_course *b, int reach);
