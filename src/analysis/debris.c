#include "analysis/debris.h"

#include <math.h>

#include "analysis/groups.h"
#include "analysis/trial.h"

/* Every cell that is live at some time is marked. Looking back as well as ahead keeps a dying
 * spark with the object that made it. */
vv_clusters vv_clusters_of(vv_lab *lab, vv_shape shape, uint32_t window) {
    vv_shape middle = vv_shape_after(lab, shape, window);
    vv_shape marks = vv_shape_trace(lab, shape, 2 * (uint64_t)window);
    vv_groups groups = vv_groups_apart(lab, marks.count + middle.count);
    vv_groups_join_near(&groups, marks, 0, marks, 0, 2 * lab->range);
    vv_groups_join_near(&groups, marks, 0, middle, marks.count, 0);
    vv_groups_number(&groups);
    return (vv_clusters){vv_shapes_by_label(lab, middle, groups.of + marks.count, groups.count),
                         groups.count};
}

/* Objects with one velocity repeat together, and if they have done so within the window, the marks
 * have shown that they stay apart. */
static bool seen_in_full(const vv_object *a, const vv_object *b, uint32_t window) {
    if ((int64_t)a->dx * b->period != (int64_t)b->dx * a->period ||
        (int64_t)a->dy * b->period != (int64_t)b->dy * a->period)
        return false;
    uint32_t common = a->period;
    while (common <= 2 * window && common % b->period != 0)
        common += a->period;
    return common <= 2 * window;
}

/* Returns the number of ships. */
static size_t put_ships_first(vv_debris debris) {
    size_t ships = 0;
    for (size_t i = 0; i < debris.count; i++)
        if (vv_object_moves(&debris.objects[i])) {
            vv_object ship = debris.objects[i];
            debris.objects[i] = debris.objects[ships];
            debris.objects[ships++] = ship;
        }
    return ships;
}

static vv_course hull_of(const vv_course *stationary, size_t count) {
    vv_course hull = {{INFINITY, INFINITY}, {-INFINITY, -INFINITY}, {0, 0}};
    for (size_t i = 0; i < count; i++)
        for (int axis = 0; axis < 2; axis++) {
            hull.low[axis] = VV_MIN(hull.low[axis], stationary[i].low[axis]);
            hull.high[axis] = VV_MAX(hull.high[axis], stationary[i].high[axis]);
        }
    return hull;
}

/* When a ship was last near another object, or else any time at which one is yet to be. */
static double last_encounter(vv_lab *lab, vv_debris debris, uint32_t window) {
    size_t ships = put_ships_first(debris);
    vv_course *courses = VV_TAKE(lab, vv_course, debris.count);
    for (size_t i = 0; i < debris.count; i++)
        courses[i] = vv_course_of(&debris.objects[i]);
    vv_course hull = hull_of(courses + ships, debris.count - ships);
    int reach = 2 * lab->range;
    double last = -INFINITY;
    for (size_t ship = 0; ship < ships && last < 0; ship++) {
        vv_lab_check(lab, vv_poll(lab->context));
        size_t end = vv_courses_part(&courses[ship], &hull, reach) > last ? debris.count : ships;
        for (size_t i = ship + 1; i < end; i++) {
            double time = vv_courses_part(&courses[ship], &courses[i], reach);
            if (time > last && !seen_in_full(&debris.objects[ship], &debris.objects[i], window))
                last = time;
        }
    }
    return last;
}

bool vv_debris_of(vv_lab *lab, vv_shape shape, uint32_t window, vv_debris *debris) {
    vv_clusters clusters = vv_clusters_of(lab, shape, window);
    *debris = (vv_debris){.objects = VV_TAKE(lab, vv_object, clusters.count)};
    for (uint32_t i = 0; i < clusters.count; i++) {
        if (clusters.shapes[i].count == 0)
            continue;
        debris->objects[debris->count] = vv_object_of(lab, clusters.shapes[i], window);
        if (!debris->objects[debris->count++].period)
            return false;
    }
    debris->parted = last_encounter(lab, *debris, window);
    return debris->parted < 0;
}

vv_codes vv_name_debris(vv_lab *lab, vv_debris debris) {
    vv_codes list = {0};
    for (size_t i = 0; i < debris.count; i++)
        vv_name_parts(lab, &debris.objects[i], &list);
    return list;
}
