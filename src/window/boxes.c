#include "window/boxes.h"

#include "base/memory.h"

enum { MAX_PIECES = 2 * VV_AXES }; /* that are left of a box with a hole in it */

vivace_status vv_box_set_reserve(vv_context *context, vv_box_set *set, const vv_box *hole) {
    size_t needed = set->count + MAX_PIECES;
    for (size_t i = 0; hole && i < set->count; i++)
        needed += vv_boxes_overlap(&set->boxes[i], hole) ? MAX_PIECES : 0;
    if (needed <= set->capacity)
        return VIVACE_OK;
    vv_box *boxes = vv_enlarge(context, set->boxes, 2 * needed, sizeof *boxes);
    if (!boxes)
        return VIVACE_NO_MEMORY;
    set->boxes = boxes;
    set->capacity = 2 * needed;
    return VIVACE_OK;
}

/* Extends `box` by `other` if they share a whole face. */
static bool absorb(vv_box *box, const vv_box *other) {
    int differing = -1;
    for (int axis = 0; axis < VV_AXES; axis++) {
        if (box->low[axis] == other->low[axis] && box->high[axis] == other->high[axis])
            continue;
        if (differing >= 0)
            return false;
        differing = axis;
    }
    if (differing >= 0 && box->high[differing] == other->low[differing])
        box->high[differing] = other->high[differing];
    else if (differing >= 0 && box->low[differing] == other->high[differing])
        box->low[differing] = other->low[differing];
    else
        return false;
    return true;
}

static void insert(vv_box_set *set, vv_box box) {
    for (size_t i = 0; i < set->count;) {
        if (absorb(&box, &set->boxes[i])) {
            set->boxes[i] = set->boxes[--set->count];
            i = 0;
        } else {
            i++;
        }
    }
    set->boxes[set->count++] = box;
}

void vv_box_set_add(vv_box_set *set, vv_box box, const vv_box *except) {
    if (!except || !vv_boxes_overlap(&box, except)) {
        insert(set, box);
        return;
    }
    /* Layers are cut off first and columns last, so that rows stay as long as they can. */
    for (int axis = VV_AXES - 1; axis >= 0; axis--) {
        if (box.low[axis] < except->low[axis]) {
            vv_box before = box;
            before.high[axis] = box.low[axis] = except->low[axis];
            insert(set, before);
        }
        if (box.high[axis] > except->high[axis]) {
            vv_box after = box;
            after.low[axis] = box.high[axis] = except->high[axis];
            insert(set, after);
        }
    }
}

void vv_box_set_remove(vv_box_set *set, const vv_box *hole) {
    /* A piece may merge with a box that the hole is yet to cut, so it would be cut twice. Hence the
     * boxes that it cuts first move to the spare room at the far end. */
    size_t cut = set->capacity;
    for (size_t i = set->count; i-- > 0;)
        if (vv_boxes_overlap(&set->boxes[i], hole)) {
            set->boxes[--cut] = set->boxes[i];
            set->boxes[i] = set->boxes[--set->count];
        }
    for (; cut < set->capacity; cut++)
        vv_box_set_add(set, set->boxes[cut], hole);
}

void vv_box_set_clip(vv_box_set *set, const vv_box *kept) {
    for (size_t i = set->count; i-- > 0;) {
        if (vv_boxes_overlap(&set->boxes[i], kept))
            set->boxes[i] = vv_box_meet(&set->boxes[i], kept);
        else
            set->boxes[i] = set->boxes[--set->count];
    }
}

bool vv_box_set_overlaps(const vv_box_set *set, const vv_box *box) {
    for (size_t i = 0; i < set->count; i++)
        if (vv_boxes_overlap(&set->boxes[i], box))
            return true;
    return false;
}
