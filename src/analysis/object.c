#include "analysis/object.h"

#include <math.h>

#include "analysis/trial.h"

enum { QUICK_PERIODS = 32 };

static uint32_t period_of(vv_lab *lab, vv_shape shape, uint32_t longest_period) {
    vv_snapshot snapshot = vv_snapshot_of(shape);
    vv_trial trial = vv_trial_open(lab, shape);
    bool recurs = false;
    for (int32_t dx = 0, dy = 0; !recurs && trial.generation < longest_period;) {
        vv_trial_advance(&trial, 1);
        recurs = vv_trial_recurs(&trial, &snapshot, vv_trial_population(&trial), &dx, &dy);
    }
    vv_trial_close(&trial);
    return recurs ? (uint32_t)trial.generation : 0;
}

/* Phases are dear, so a long period is made sure of before they are listed. */
vv_object vv_object_of(vv_lab *lab, vv_shape shape, uint32_t longest_period) {
    vv_level level = lab->top;
    vv_object object = {0};
    object.phases = VV_TAKE(lab, vv_shape, 1);
    object.phases[0] = shape;
    vv_walk walk = vv_walk_start(lab, shape);
    for (uint32_t t = 1; t <= longest_period && walk.shape.count > 0 && !object.period; t++) {
        object.phases = vv_lab_extend(lab, object.phases, t, sizeof shape);
        object.phases[t] = vv_walk_step(&walk);
        if (vv_shape_recurs(shape, walk.shape, &object.dx, &object.dy))
            object.period = t;
        else if (t == QUICK_PERIODS)
            longest_period = period_of(lab, shape, longest_period);
    }
    vv_walk_end(&walk);
    if (!object.period)
        lab->top = level;
    return object;
}

vv_shape vv_object_at(const vv_object *object, int64_t time, vv_cell *offset) {
    int64_t periods = (int64_t)vv_floor_divide(time, object->period);
    *offset = vv_cell_offset(periods * object->dx, periods * object->dy);
    return object->phases[time - periods * object->period];
}

vv_course vv_course_of(const vv_object *object) {
    vv_course course = {{INFINITY, INFINITY},
                        {-INFINITY, -INFINITY},
                        {(double)object->dx / object->period, (double)object->dy / object->period}};
    for (uint32_t t = 0; t < object->period; t++) {
        vv_extent extent = vv_shape_extent(object->phases[t]);
        const int32_t low[] = {extent.left, extent.top};
        const int32_t high[] = {extent.right, extent.bottom};
        for (int axis = 0; axis < 2; axis++) {
            course.low[axis] = VV_MIN(course.low[axis], low[axis] - course.speed[axis] * t);
            course.high[axis] = VV_MAX(course.high[axis], high[axis] - course.speed[axis] * t);
        }
    }
    return course;
}

/* Along each axis the boxes are close during one interval of time. */
double vv_courses_part(const vv_course *a, const vv_course *b, int reach) {
    const double rounding = 0.01;
    double from = -INFINITY;
    double until = INFINITY;
    for (int axis = 0; axis < 2; axis++) {
        double least = b->low[axis] - a->high[axis] - reach - rounding;
        double most = b->high[axis] - a->low[axis] + reach + rounding;
        double speed = a->speed[axis] - b->speed[axis];
        if (speed == 0 && (least > 0 || most < 0))
            return -INFINITY;
        if (speed != 0) {
            from = VV_MAX(from, (speed > 0 ? least : most) / speed);
            until = VV_MIN(until, (speed > 0 ? most : least) / speed);
        }
    }
    return from <= until ? until : -INFINITY;
}
