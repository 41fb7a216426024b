/* Rectangles of cells. Coordinates have 128 bits, so that nothing a pattern with 64-bit
 * coordinates can do in a lifetime overflows them, and no engine needs to watch for an edge. */
#pragma once

#include "base/context.h"
#include "base/integer.h"

/* Holds left <= x < right and top <= y < bottom. */
typedef struct vv_rect {
    vv_wide left, top, right, bottom;
} vv_rect;

/* Cells enter a universe within this distance of its origin. */
#define VV_REACH ((vv_wide)1 << 66)
#define VV_WITHIN_REACH ((vv_rect){-VV_REACH, -VV_REACH, VV_REACH, VV_REACH})
/* Holds every cell, with room for 2^66 generations of growth. Its zones fit 64 bits. */
#define VV_EVERYWHERE ((vv_rect){-2 * VV_REACH, -2 * VV_REACH, 2 * VV_REACH, 2 * VV_REACH})
/* Empty, and neutral in vv_rect_join(). */
#define VV_NOWHERE ((vv_rect){2 * VV_REACH, 2 * VV_REACH, -2 * VV_REACH, -2 * VV_REACH})

static inline bool vv_rect_is_empty(vv_rect rect) {
    return rect.left >= rect.right || rect.top >= rect.bottom;
}

static inline vv_rect vv_rect_at(vv_wide x, vv_wide y, vv_wide width, vv_wide height) {
    return (vv_rect){x, y, x + width, y + height};
}

static inline vv_rect vv_rect_meet(vv_rect a, vv_rect b) {
    return (vv_rect){VV_MAX(a.left, b.left), VV_MAX(a.top, b.top), VV_MIN(a.right, b.right),
                     VV_MIN(a.bottom, b.bottom)};
}

static inline vv_rect vv_rect_join(vv_rect a, vv_rect b) {
    return (vv_rect){VV_MIN(a.left, b.left), VV_MIN(a.top, b.top), VV_MAX(a.right, b.right),
                     VV_MAX(a.bottom, b.bottom)};
}

static inline vv_rect vv_rect_move(vv_rect rect, vv_wide dx, vv_wide dy) {
    return (vv_rect){rect.left + dx, rect.top + dy, rect.right + dx, rect.bottom + dy};
}

static inline vv_rect vv_rect_grow(vv_rect rect, vv_wide margin) {
    return (vv_rect){rect.left - margin, rect.top - margin, rect.right + margin,
                     rect.bottom + margin};
}

static inline bool vv_rect_holds(vv_rect outer, vv_rect inner) {
    return vv_rect_is_empty(inner) || (outer.left <= inner.left && outer.top <= inner.top &&
                                       inner.right <= outer.right && inner.bottom <= outer.bottom);
}

static inline double vv_rect_area(vv_rect rect) {
    if (vv_rect_is_empty(rect))
        return 0;
    return (double)(rect.right - rect.left) * (double)(rect.bottom - rect.top);
}

static inline void vv_rect_to_box(vv_rect rect, vivace_box *box) {
    if (vv_rect_is_empty(rect))
        rect = (vv_rect){0};
    vv_int_set_wide(&box->x, rect.left);
    vv_int_set_wide(&box->y, rect.top);
    vv_int_set_wide(&box->width, rect.right - rect.left);
    vv_int_set_wide(&box->height, rect.bottom - rect.top);
}

/* Returns false if the box is too far away or too large for a rectangle. */
static inline bool vv_rect_of_box(const vivace_box *box, vv_rect *rect) {
    vv_wide x = 0;
    vv_wide y = 0;
    vv_wide width = 0;
    vv_wide height = 0;
    bool fits = vv_int_get_wide(&box->x, &x) && vv_int_get_wide(&box->y, &y) &&
                vv_int_get_wide(&box->width, &width) && vv_int_get_wide(&box->height, &height);
    *rect = width ? vv_rect_at(x, y, width, height) : VV_NOWHERE;
    return fits;
}

static inline uint64_t vv_divide_up(uint64_t value, uint64_t divisor) {
    return (value + divisor - 1) / divisor; // NOLINT(*DivideZero): no caller passes 0
}

/* Division that rounds down, by a positive divisor. */
static inline vv_wide vv_floor_divide(vv_wide value, int64_t divisor) {
    if (value == (int64_t)value) /* many times faster, and nearly always so */
        return (int64_t)value / divisor - ((int64_t)value % divisor < 0);
    return value / divisor - (value % divisor < 0);
}

/* A word with the bits from `from` up to but not including `to`; both may lie outside 0..64. */
static inline uint64_t vv_bit_range(vv_wide from, vv_wide to) {
    if (from >= 64 || to <= 0)
        return 0;
    uint64_t upper = from > 0 ? UINT64_MAX << (int)from : UINT64_MAX;
    return to < 64 ? upper & ~(UINT64_MAX << (int)to) : upper;
}
