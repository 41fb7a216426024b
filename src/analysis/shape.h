/* A shape is a sorted list of cells: the form in which analysis compares, moves and splits them.
 *
 * A cell is one word. From the top it has y and x, each in 28 bits and offset by 2^27, and then
 * the state in 8. So sorting gives reading order, and a move is an addition. The cells lie in a
 * lab's arena.
 */
#pragma once

#include "analysis/lab.h"

typedef uint64_t vv_cell;

enum {
    VV_CELL_BIAS = 1 << 27,
    VV_SHAPE_REACH = 125000000 /* of coordinates, which leaves room for their neighbours */
};

typedef struct vv_shape {
    vv_cell *cells;
    size_t count;
    bool odd; /* its generation is, and the rule alternates */
} vv_shape;

/* Holds left <= x <= right and top <= y <= bottom. */
typedef struct vv_extent {
    int32_t left, top, right, bottom;
} vv_extent;

static inline vv_cell vv_cell_offset(int64_t dx, int64_t dy) {
    return ((uint64_t)dy << 36) + ((uint64_t)dx << 8);
}

static inline vv_cell vv_cell_at(int64_t x, int64_t y, unsigned state) {
    return vv_cell_offset(x + VV_CELL_BIAS, y + VV_CELL_BIAS) + state;
}

static inline int32_t vv_cell_x(vv_cell cell) {
    return (int32_t)(cell >> 8 & (2 * VV_CELL_BIAS - 1)) - VV_CELL_BIAS;
}

static inline int32_t vv_cell_y(vv_cell cell) {
    return (int32_t)(cell >> 36) - VV_CELL_BIAS;
}

static inline unsigned vv_cell_state(vv_cell cell) {
    return cell & 0xFF;
}

/* The cell without its state. */
static inline vv_cell vv_cell_place(vv_cell cell) {
    return cell & ~(vv_cell)0xFF;
}

/* No cells yet, and room for this many. */
static inline vv_shape vv_shape_with_room(vv_lab *lab, size_t room, bool odd) {
    return (vv_shape){VV_TAKE(lab, vv_cell, room), 0, odd};
}

void vv_sort_words(vv_lab *lab, uint64_t *words, size_t count);

/* Sorts the cells, and drops repeats. */
vv_shape vv_shape_tidy(vv_lab *lab, vv_shape shape);

/* Frees all that was taken since the mark, except this shape, which moves. */
vv_shape vv_shape_keep(vv_lab *lab, vv_level mark, vv_shape shape);

/* Of a shape that is not empty. */
vv_extent vv_shape_extent(vv_shape shape);

/* Whether `b` is `a` moved, and by how much. */
bool vv_shape_recurs(vv_shape a, vv_shape b, int32_t *dx, int32_t *dy);
bool vv_shape_equals(vv_shape a, vv_shape b);

/* The index of the first cell at or after a place. */
size_t vv_shape_seek(vv_shape shape, vv_cell place);

enum { VV_ORIENTATIONS = 8 };

/* Bit 2 of an orientation swaps x and y; then bit 0 negates x, and bit 1 negates y. */
vv_shape vv_shape_turn(vv_lab *lab, vv_shape shape, unsigned orientation);

/* The places that either has, each with the state that `a` has there, or else `b`. */
vv_shape vv_shape_unite(vv_lab *lab, vv_shape a, vv_shape b);

/* The cells of the blocks, as seen from (x, y). They must be within reach of it. */
vv_shape vv_shape_of_blocks(vv_lab *lab, const vv_blocks *blocks, vv_wide x, vv_wide y);
void vv_shape_to_blocks(vv_lab *lab, vv_shape shape, vv_wide x, vv_wide y, vv_blocks *blocks);

/* Visits each place that has a cell in its 3x3 neighbourhood, in reading order. */
typedef struct vv_scan {
    vv_shape shape;
    size_t next[3]; /* the first cell that each row of the neighbourhood has not taken in */
    vv_cell place;
    unsigned neighbourhood; /* as in vv_map */
} vv_scan;

/* Returns false at the end. A scan starts with all but its shape zero. */
static inline bool vv_scan_next(vv_scan *scan) {
    vv_cell arrivals[3];
    for (int row = 0; row < 3; row++)
        arrivals[row] =
            scan->next[row] == scan->shape.count
                ? UINT64_MAX
                : vv_cell_place(scan->shape.cells[scan->next[row]]) + vv_cell_offset(-1, 1 - row);
    scan->neighbourhood = scan->neighbourhood << 1 & 0666;
    scan->place = scan->neighbourhood ? scan->place + vv_cell_offset(1, 0)
                                      : VV_MIN(arrivals[0], VV_MIN(arrivals[1], arrivals[2]));
    if (scan->place == UINT64_MAX)
        return false;
    for (int row = 0; row < 3; row++) {
        bool arrives = arrivals[row] == scan->place;
        scan->next[row] += arrives;
        scan->neighbourhood |= (unsigned)arrives << (6 - 3 * row);
    }
    return true;
}
