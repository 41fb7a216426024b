#include "analysis/groups.h"

vv_groups vv_groups_apart(vv_lab *lab, size_t members) {
    vv_groups groups = {VV_TAKE(lab, uint32_t, members), members, 0};
    for (uint32_t i = 0; i < members; i++)
        groups.of[i] = i;
    return groups;
}

static uint32_t root_of(vv_groups *groups, size_t member) {
    while (groups->of[member] != member)
        member = groups->of[member] = groups->of[groups->of[member]];
    return (uint32_t)member;
}

void vv_groups_join(vv_groups *groups, size_t a, size_t b) {
    uint32_t first = root_of(groups, a);
    uint32_t second = root_of(groups, b);
    groups->of[VV_MAX(first, second)] = VV_MIN(first, second);
}

void vv_groups_join_near(vv_groups *groups, vv_shape a, size_t a_first, vv_shape b, size_t b_first,
                         int reach) {
    for (int dy = a_first == b_first ? 0 : -reach; dy <= reach; dy++)
        for (size_t i = 0, start = 0; i < a.count; i++) {
            vv_cell from = vv_cell_place(a.cells[i]) + vv_cell_offset(-reach, dy);
            while (start < b.count && b.cells[start] < from)
                start++;
            for (size_t j = start;
                 j < b.count && b.cells[j] < from + vv_cell_offset(2 * reach + 1, 0); j++)
                vv_groups_join(groups, a_first + i, b_first + j);
        }
}

void vv_groups_number(vv_groups *groups) {
    for (size_t i = 0; i < groups->members; i++)
        groups->of[i] = groups->of[i] == i ? groups->count++ : groups->of[groups->of[i]];
}

vv_shape *vv_shapes_by_label(vv_lab *lab, vv_shape shape, const uint32_t *labels, uint32_t count) {
    vv_shape *parts = VV_TAKE(lab, vv_shape, count);
    vv_cell *cells = VV_TAKE(lab, vv_cell, shape.count);
    for (uint32_t i = 0; i < count; i++)
        parts[i].count = 0;
    for (size_t i = 0; i < shape.count; i++)
        parts[labels[i]].count++;
    for (uint32_t i = 0; i < count; i++) {
        size_t size = parts[i].count;
        parts[i] = (vv_shape){cells, 0, shape.odd};
        cells += size;
    }
    for (size_t i = 0; i < shape.count; i++)
        parts[labels[i]].cells[parts[labels[i]].count++] = shape.cells[i];
    return parts;
}
