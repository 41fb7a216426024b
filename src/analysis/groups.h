/* Numbered things, such as cells, that are joined into groups (union-find). */
#pragma once

#include "analysis/shape.h"

typedef struct vv_groups {
    uint32_t *of; /* a lower member of the same group, or itself; once numbered, the group */
    size_t members;
    uint32_t count; /* once numbered */
} vv_groups;

vv_groups vv_groups_apart(vv_lab *lab, size_t members);
void vv_groups_join(vv_groups *groups, size_t a, size_t b);

/* Joins each cell of `a` with those of `b` within `reach`. A shape's cells are the members from
 * its `first` on. */
void vv_groups_join_near(vv_groups *groups, vv_shape a, size_t a_first, vv_shape b, size_t b_first,
                         int reach);

/* Ends the joining, and numbers the groups from 0 in the order of their first members. */
void vv_groups_number(vv_groups *groups);

/* A shape for each label below `count`, with the cells that have it. */
vv_shape *vv_shapes_by_label(vv_lab *lab, vv_shape shape, const uint32_t *labels, uint32_t count);
