#include "analysis/shape.h"

#include <string.h>

/* A merge sort. Through qsort(), sorting took most of the time that analysis spends. */
static void sort_using(uint64_t *words, size_t count, uint64_t *spare) {
    if (count <= 12) {
        for (size_t i = 1; i < count; i++) {
            uint64_t word = words[i];
            size_t at = i;
            for (; at > 0 && words[at - 1] > word; at--)
                words[at] = words[at - 1];
            words[at] = word;
        }
        return;
    }
    size_t half = count / 2;
    sort_using(words, half, spare);
    sort_using(words + half, count - half, spare);
    memcpy(spare, words, half * sizeof *words);
    for (size_t a = 0, b = half, to = 0; a < half; to++)
        words[to] = b < count && words[b] < spare[a] ? words[b++] : spare[a++];
}

void vv_sort_words(vv_lab *lab, uint64_t *words, size_t count) {
    vv_level mark = lab->top;
    sort_using(words, count, VV_TAKE(lab, uint64_t, count / 2));
    lab->top = mark;
}

vv_shape vv_shape_tidy(vv_lab *lab, vv_shape shape) {
    vv_sort_words(lab, shape.cells, shape.count);
    size_t count = 0;
    for (size_t i = 0; i < shape.count; i++)
        if (count == 0 || shape.cells[i] != shape.cells[count - 1])
            shape.cells[count++] = shape.cells[i];
    shape.count = count;
    return shape;
}

vv_shape vv_shape_keep(vv_lab *lab, vv_level mark, vv_shape shape) {
    lab->top = mark;
    vv_cell *kept = VV_TAKE(lab, vv_cell, shape.count);
    shape.cells = memmove(kept, shape.cells, shape.count * sizeof *kept);
    return shape;
}

vv_extent vv_shape_extent(vv_shape shape) {
    vv_extent extent = {INT32_MAX, vv_cell_y(shape.cells[0]), INT32_MIN,
                        vv_cell_y(shape.cells[shape.count - 1])};
    for (size_t i = 0; i < shape.count; i++) {
        extent.left = VV_MIN(extent.left, vv_cell_x(shape.cells[i]));
        extent.right = VV_MAX(extent.right, vv_cell_x(shape.cells[i]));
    }
    return extent;
}

bool vv_shape_recurs(vv_shape a, vv_shape b, int32_t *dx, int32_t *dy) {
    *dx = *dy = 0;
    if (a.count != b.count || a.count == 0 || a.odd != b.odd)
        return a.count == 0 && b.count == 0;
    vv_cell offset = vv_cell_place(b.cells[0]) - vv_cell_place(a.cells[0]);
    for (size_t i = 0; i < a.count; i++)
        if (a.cells[i] + offset != b.cells[i])
            return false;
    *dx = vv_cell_x(b.cells[0]) - vv_cell_x(a.cells[0]);
    *dy = vv_cell_y(b.cells[0]) - vv_cell_y(a.cells[0]);
    return true;
}

bool vv_shape_equals(vv_shape a, vv_shape b) {
    int32_t dx = 0;
    int32_t dy = 0;
    return vv_shape_recurs(a, b, &dx, &dy) && dx == 0 && dy == 0;
}

size_t vv_shape_seek(vv_shape shape, vv_cell place) {
    size_t low = 0;
    for (size_t high = shape.count; low < high;) {
        size_t middle = low + (high - low) / 2;
        if (shape.cells[middle] < place)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

vv_shape vv_shape_turn(vv_lab *lab, vv_shape shape, unsigned orientation) {
    vv_shape turned = vv_shape_with_room(lab, shape.count, shape.odd);
    for (; turned.count < shape.count; turned.count++) {
        vv_cell cell = shape.cells[turned.count];
        int32_t x = orientation & 4 ? vv_cell_y(cell) : vv_cell_x(cell);
        int32_t y = orientation & 4 ? vv_cell_x(cell) : vv_cell_y(cell);
        turned.cells[turned.count] =
            vv_cell_at(orientation & 1 ? -x : x, orientation & 2 ? -y : y, vv_cell_state(cell));
    }
    vv_sort_words(lab, turned.cells, turned.count);
    return turned;
}

vv_shape vv_shape_unite(vv_lab *lab, vv_shape a, vv_shape b) {
    vv_shape both = vv_shape_with_room(lab, a.count + b.count, a.odd);
    for (size_t i = 0, j = 0; i < a.count || j < b.count;) {
        vv_cell first = i < a.count ? vv_cell_place(a.cells[i]) : UINT64_MAX;
        vv_cell second = j < b.count ? vv_cell_place(b.cells[j]) : UINT64_MAX;
        both.cells[both.count++] = first <= second ? a.cells[i] : b.cells[j];
        i += first <= second;
        j += second <= first;
    }
    return both;
}

vv_shape vv_shape_of_blocks(vv_lab *lab, const vv_blocks *blocks, vv_wide x, vv_wide y) {
    vv_shape shape = vv_shape_with_room(lab, vv_blocks_population(blocks), false);
    vv_search search = vv_blocks_search(blocks, VV_EVERYWHERE);
    for (uint32_t id; (id = vv_search_next(&search));) {
        uint64_t merged[VV_ZONE];
        const uint64_t *occupied = vv_block_occupied(blocks, id, merged);
        const uint64_t *planes = vv_block(blocks, id);
        vv_rect zone = vv_block_rect(blocks, id);
        vv_cell corner = vv_cell_at((int64_t)(zone.left - x), (int64_t)(zone.top - y), 0);
        for (int row = 0; row < VV_ZONE; row++)
            for (uint64_t rest = occupied[row]; rest; rest &= rest - 1) {
                int column = __builtin_ctzll(rest);
                vv_cell cell = corner + vv_cell_offset(column, row);
                for (unsigned plane = 0; plane < blocks->planes; plane++)
                    cell |= (planes[plane * VV_ZONE + row] >> column & 1) << plane;
                shape.cells[shape.count++] = cell;
            }
    }
    vv_sort_words(lab, shape.cells, shape.count);
    return shape;
}

void vv_shape_to_blocks(vv_lab *lab, vv_shape shape, vv_wide x, vv_wide y, vv_blocks *blocks) {
    for (size_t i = 0; i < shape.count; i++) {
        vv_wide column = x + vv_cell_x(shape.cells[i]);
        vv_wide row = y + vv_cell_y(shape.cells[i]);
        uint64_t *planes = vv_blocks_touch(blocks, vv_zone_of(column, row));
        vv_lab_check(lab, planes ? VIVACE_OK : VIVACE_NO_MEMORY);
        for (unsigned plane = 0; plane < blocks->planes; plane++)
            planes[plane * VV_ZONE + (row & (VV_ZONE - 1))] |= (shape.cells[i] >> plane & 1)
                                                               << (int)(column & (VV_ZONE - 1));
    }
}
