/* Boxes of cells in three dimensions, and sets of cells kept as lists of boxes. */
#pragma once

#include "base/context.h"
#include "base/integer.h"

enum { VV_AXES = 3 };

/* Holds low <= coordinate < high on each axis. 128 bits, so that no sum of a 64-bit position and a
 * size overflows. */
typedef struct vv_box {
    vv_wide low[VV_AXES], high[VV_AXES];
} vv_box;

static inline vv_box vv_box_meet(const vv_box *a, const vv_box *b) {
    vv_box both;
    for (int axis = 0; axis < VV_AXES; axis++) {
        both.low[axis] = VV_MAX(a->low[axis], b->low[axis]);
        both.high[axis] = VV_MIN(a->high[axis], b->high[axis]);
    }
    return both;
}

static inline bool vv_boxes_overlap(const vv_box *a, const vv_box *b) {
    for (int axis = 0; axis < VV_AXES; axis++)
        if (VV_MAX(a->low[axis], b->low[axis]) >= VV_MIN(a->high[axis], b->high[axis]))
            return false;
    return true;
}

static inline size_t vv_box_side(const vv_box *box, int axis) {
    return (size_t)(box->high[axis] - box->low[axis]);
}

static inline size_t vv_box_volume(const vv_box *box) {
    return vv_box_side(box, 0) * vv_box_side(box, 1) * vv_box_side(box, 2);
}

/* The boxes are disjoint and none is empty. Those that share a whole face are merged, which keeps
 * the list short. Only vv_box_set_reserve() allocates, so a change is never left half made. */
typedef struct vv_box_set {
    vv_box *boxes;
    size_t count, capacity;
} vv_box_set;

/* Makes room to remove `hole`, if it is not NULL, and then to add once. */
vivace_status vv_box_set_reserve(vv_context *context, vv_box_set *set, const vv_box *hole);

/* Adds the cells of `box` that are outside `except`, which may be NULL. The set has none of them.
 */
void vv_box_set_add(vv_box_set *set, vv_box box, const vv_box *except);

void vv_box_set_remove(vv_box_set *set, const vv_box *hole);

/* Removes the cells outside `kept`. Needs no room. */
void vv_box_set_clip(vv_box_set *set, const vv_box *kept);

bool vv_box_set_overlaps(const vv_box_set *set, const vv_box *box);
