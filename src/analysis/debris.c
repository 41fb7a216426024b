#include "analysis/debris.h"

#include <string.h>

#include "analysis/groups.h"
#include "analysis/trial.h"

/* Every cell that is live at some time is marked. Looking back as well as ahead keeps a dying
 * spark with the object that made it. */
vv_clusters vv_clusters_of(vv_lab *lab, vv_shape shape, uint32_t window) {
    vv_shape middle = shape;
    vv_shape marks = shape;
    vv_walk walk = vv_walk_start(lab, shape);
    for (int half = 0; half < 2; half++) {
        middle = walk.shape;
        vv_level level = lab->top;
        for (uint32_t t = 0; t < window; t++) {
            vv_shape united = vv_shape_unite(lab, marks, vv_walk_step(&walk));
            /* Both move down in one piece, so that neither lands on the other. */
            vv_shape both = vv_shape_with_room(lab, united.count + walk.shape.count, false);
            both.count = united.count + walk.shape.count;
            memcpy(both.cells, united.cells, united.count * sizeof(vv_cell));
            memcpy(both.cells + united.count, walk.shape.cells, walk.shape.count * sizeof(vv_cell));
            both = vv_shape_keep(lab, level, both);
            marks = (vv_shape){both.cells, united.count, false};
            walk.shape.cells = both.cells + united.count;
        }
    }
    vv_walk_end(&walk);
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

static bool ships_escape(vv_lab *lab, vv_debris debris, uint32_t window) {
    vv_course *courses = VV_TAKE(lab, vv_course, debris.count);
    for (size_t i = 0; i < debris.count; i++)
        courses[i] = vv_course_of(&debris.objects[i]);
    for (size_t ship = 0; ship < debris.count; ship++) {
        if (!vv_object_moves(&debris.objects[ship]))
            continue;
        vv_lab_check(lab, vv_poll(lab->context));
        for (size_t i = 0; i < debris.count; i++)
            if (i != ship && vv_courses_meet(&courses[ship], &courses[i], 2 * lab->range) &&
                !seen_in_full(&debris.objects[ship], &debris.objects[i], window))
                return false;
    }
    return true;
}

bool vv_debris_of(vv_lab *lab, vv_shape shape, uint32_t window, vv_debris *debris) {
    vv_clusters clusters = vv_clusters_of(lab, shape, window);
    *debris = (vv_debris){VV_TAKE(lab, vv_object, clusters.count), 0};
    for (uint32_t i = 0; i < clusters.count; i++) {
        if (clusters.shapes[i].count == 0)
            continue;
        debris->objects[debris->count] = vv_object_of(lab, clusters.shapes[i], window);
        if (!debris->objects[debris->count++].period)
            return false;
    }
    return ships_escape(lab, *debris, window);
}

vv_codes vv_name_debris(vv_lab *lab, vv_debris debris) {
    vv_codes list = {0};
    for (size_t i = 0; i < debris.count; i++)
        vv_name_parts(lab, &debris.objects[i], &list);
    return list;
}
