/* The sliding window: a ring buffer over an unbounded world.
 *
 * On each axis the ring has 2^bits slots, and coordinate c always lives in slot c & (2^bits - 1);
 * c >> bits is its zone. A move therefore copies nothing: the slots that fall off one edge are the
 * ones exposed at the other.
 *
 * `area` is the view and its margin. It is no larger than the ring, so its cells have a slot each.
 * `missing` lists exactly those cells of the area whose slots do not hold them yet. Moves add to
 * it; fills and pushes take from it, after they succeed.
 */
#include <stdlib.h>
#include <string.h>

#include "base/memory.h"
#include "window/boxes.h"

enum { CACHE_LINE = 64, PADDED_FROM = 512 };

struct vivace_window {
    vv_context context;
    vivace_fill_fn *fill;
    void *user;
    char *ring;
    unsigned bits[VV_AXES];
    size_t strides[VV_AXES]; /* in bytes */
    size_t margins[VV_AXES];
    vv_box view, area;
    vv_box_set missing;
    bool view_loaded; /* none of its cells is missing, so reading them needs no search */
};

static const vv_wide WORLD_END = (vv_wide)INT64_MAX + 1;

/* ---- Geometry ---------------------------------------------------------------------------- */

static vv_box box_of(vivace_region region) {
    return (vv_box){{region.x, region.y, region.z},
                    {(vv_wide)region.x + region.width, (vv_wide)region.y + region.height,
                     (vv_wide)region.z + region.depth}};
}

static vivace_region region_of(const vv_box *box) {
    return (vivace_region){(int64_t)box->low[0], (int64_t)box->low[1], (int64_t)box->low[2],
                           vv_box_side(box, 0),  vv_box_side(box, 1),  vv_box_side(box, 2)};
}

static vv_box cell_box(vivace_point point) {
    return box_of((vivace_region){point.x, point.y, point.z, 1, 1, 1});
}

static vv_box area_around(const vivace_window *window, const vv_box *view) {
    vv_box area;
    for (int axis = 0; axis < VV_AXES; axis++) {
        area.low[axis] = VV_MAX(view->low[axis] - window->margins[axis], -WORLD_END);
        area.high[axis] = VV_MIN(view->high[axis] + window->margins[axis], WORLD_END);
    }
    return area;
}

/* The zone that holds the first cell of a box. */
static vv_box zone_at(const vivace_window *window, const vv_box *box) {
    vv_box zone;
    for (int axis = 0; axis < VV_AXES; axis++) {
        int64_t side = INT64_C(1) << window->bits[axis];
        zone.low[axis] = box->low[axis] & -side;
        zone.high[axis] = zone.low[axis] + side;
    }
    return zone;
}

/* The slot of the first cell of a box. */
static char *slot_at(const vivace_window *window, const vv_box *box) {
    size_t offset = 0;
    for (int axis = 0; axis < VV_AXES; axis++) {
        size_t mask = ((size_t)1 << window->bits[axis]) - 1;
        offset += ((size_t)box->low[axis] & mask) * window->strides[axis];
    }
    return window->ring + offset;
}

static vivace_window_part part_of(const vivace_window *window, const vv_box *box) {
    return (vivace_window_part){region_of(box), slot_at(window, box), window->strides[0],
                                window->strides[1], window->strides[2]};
}

/* Cuts a box within the area where it wraps around the ring, and returns the number of parts. */
static size_t split(const vivace_window *window, const vv_box *box,
                    vivace_window_part parts[VIVACE_WINDOW_PARTS]) {
    vv_box zone = zone_at(window, box);
    vv_box pieces[VIVACE_WINDOW_PARTS];
    pieces[0] = *box;
    size_t count = 1;
    for (int axis = 0; axis < VV_AXES; axis++) {
        if (box->high[axis] <= zone.high[axis])
            continue;
        for (size_t i = 0; i < count; i++) {
            pieces[count + i] = pieces[i];
            pieces[count + i].low[axis] = pieces[i].high[axis] = zone.high[axis];
        }
        count *= 2;
    }
    for (size_t i = 0; i < count; i++)
        parts[i] = part_of(window, &pieces[i]);
    return count;
}

/* ---- Life cycle -------------------------------------------------------------------------- */

/* Sets the ring's shape. Returns its size in bytes, or 0 if that overflows. */
static size_t lay_out(vivace_window *window, const vivace_window_options *options) {
    const size_t sides[VV_AXES] = {options->width, options->height, options->depth};
    vv_wide size = options->cell_size;
    for (int axis = 0; axis < VV_AXES; axis++) {
        window->margins[axis] = sides[axis] ? options->margin : 0;
        window->view.high[axis] = VV_MAX(sides[axis], 1);
        window->strides[axis] = (size_t)size;
        vv_wide needed = window->view.high[axis] + 2 * (vv_wide)window->margins[axis];
        while (size <= PTRDIFF_MAX && (vv_wide)1 << window->bits[axis] < needed) {
            window->bits[axis]++;
            size *= 2;
        }
        /* With a stride that is a power of two, a column's cells would fight over one cache set. */
        if (size >= PADDED_FROM && options->cell_size < CACHE_LINE)
            size += CACHE_LINE / options->cell_size * options->cell_size;
        if (size > PTRDIFF_MAX)
            return 0;
    }
    return (size_t)size;
}

static vivace_status set_up(vivace_window *window, const vivace_window_options *options) {
    size_t size = lay_out(window, options);
    if (size == 0)
        return VIVACE_TOO_LARGE;
    window->fill = options->fill;
    window->user = options->user;
    window->area = area_around(window, &window->view);
    window->ring = vv_allocate(&window->context, size, 1);
    if (!window->ring)
        return VIVACE_NO_MEMORY;
    VV_TRY(vv_box_set_reserve(&window->context, &window->missing, NULL));
    vv_box_set_add(&window->missing, window->area, NULL);
    return VIVACE_OK;
}

vivace_status vivace_window_create(const vivace_window_options *options, vivace_window **window) {
    *window = NULL;
    if (options->cell_size == 0 || options->width == 0)
        return VIVACE_BAD_ARGUMENT;
    vivace_window *created = calloc(1, sizeof *created);
    vivace_status status = created ? set_up(created, options) : VIVACE_NO_MEMORY;
    if (status == VIVACE_OK)
        *window = created;
    else
        vivace_window_destroy(created);
    return status;
}

void vivace_window_destroy(vivace_window *window) {
    if (!window)
        return;
    vv_release(&window->context, window->ring);
    vv_release(&window->context, window->missing.boxes);
    free(window);
}

/* ---- Filling ----------------------------------------------------------------------------- */

/* How far a box lies outside the view along an axis; 0 or less if they overlap there. */
static vv_wide gap_to_view(const vivace_window *window, const vv_box *box, int axis) {
    return 1 + VV_MAX(box->low[axis] - window->view.high[axis],
                      window->view.low[axis] - box->high[axis]);
}

static int farthest_axis(const vivace_window *window, const vv_box *box) {
    int farthest = 0;
    for (int axis = 1; axis < VV_AXES; axis++)
        if (gap_to_view(window, box, axis) > gap_to_view(window, box, farthest))
            farthest = axis;
    return farthest;
}

/* Missing cells in the view, or else the nearest. There must be some. */
static vv_box most_urgent(const vivace_window *window) {
    const vv_box *nearest = window->missing.boxes;
    vv_wide least = WORLD_END;
    for (size_t i = 0; i < window->missing.count; i++) {
        const vv_box *box = &window->missing.boxes[i];
        if (vv_boxes_overlap(box, &window->view))
            return vv_box_meet(box, &window->view);
        vv_wide gap = gap_to_view(window, box, farthest_axis(window, box));
        if (gap < least) {
            least = gap;
            nearest = box;
        }
    }
    return *nearest;
}

/* Thins a box along an axis, from the side away from the view, towards at most `limit` cells. */
static void thin(const vivace_window *window, vv_box *box, int axis, size_t limit) {
    size_t side = vv_box_side(box, axis);
    size_t kept = VV_MIN(side, VV_MAX(1, limit / (vv_box_volume(box) / side)));
    if (box->high[axis] <= window->view.low[axis])
        box->low[axis] = box->high[axis] - kept;
    else
        box->high[axis] = box->low[axis] + kept;
}

static bool check_view(vivace_window *window) {
    return window->view_loaded = !vv_box_set_overlaps(&window->missing, &window->view);
}

static vivace_status fill_box(vivace_window *window, const vv_box *box) {
    vivace_window_part parts[VIVACE_WINDOW_PARTS];
    for (size_t i = 0, count = split(window, box, parts); i < count; i++) {
        vv_box filled = box_of(parts[i].region);
        VV_TRY(vv_box_set_reserve(&window->context, &window->missing, &filled));
        VV_TRY(window->fill(&parts[i], window->user));
        vv_box_set_remove(&window->missing, &filled);
    }
    return VIVACE_OK;
}

static vivace_status fill_view(vivace_window *window) {
    while (!check_view(window) && window->fill) {
        vv_box box = most_urgent(window);
        VV_TRY(fill_box(window, &box));
    }
    return VIVACE_OK;
}

vivace_status vivace_window_preload(vivace_window *window, size_t limit) {
    while (window->fill && window->missing.count > 0 && limit > 0) {
        vv_box box = most_urgent(window);
        thin(window, &box, farthest_axis(window, &box), limit);
        for (int axis = VV_AXES - 1; axis >= 0; axis--)
            thin(window, &box, axis, limit);
        VV_TRY(fill_box(window, &box));
        limit -= vv_box_volume(&box);
        if (!window->view_loaded)
            check_view(window);
    }
    return VIVACE_OK;
}

vivace_status vivace_window_refresh(vivace_window *window, const vivace_region *region) {
    vv_box stale = region ? box_of(*region) : window->area;
    if (vv_boxes_overlap(&stale, &window->area)) {
        stale = vv_box_meet(&stale, &window->area);
        VV_TRY(vv_box_set_reserve(&window->context, &window->missing, &stale));
        vv_box_set_remove(&window->missing, &stale);
        vv_box_set_add(&window->missing, stale, NULL);
    }
    return fill_view(window);
}

size_t vivace_window_missing(const vivace_window *window, vivace_region *next) {
    size_t cells = 0;
    for (size_t i = 0; i < window->missing.count; i++)
        cells += vv_box_volume(&window->missing.boxes[i]);
    if (next && cells > 0) {
        vv_box box = most_urgent(window);
        *next = region_of(&box);
    }
    return cells;
}

/* Whether an array can have these strides. One that is never stepped over does not matter. */
static bool is_array(vivace_region region, const size_t strides[VV_AXES]) {
    const size_t sides[VV_AXES] = {region.width, region.height, region.depth};
    size_t span = strides[0];
    for (int axis = 0; axis < VV_AXES; axis++) {
        size_t last = 0;
        if (sides[axis] > 1 && (strides[axis] < span ||
                                __builtin_mul_overflow(sides[axis] - 1, strides[axis], &last) ||
                                __builtin_add_overflow(span, last, &span)))
            return false;
    }
    return true;
}

static void copy_into(const vivace_window_part *part, const char *from,
                      const size_t strides[VV_AXES]) {
    for (size_t z = 0; z < part->region.depth; z++)
        for (size_t y = 0; y < part->region.height; y++)
            memmove((char *)part->cells + y * part->row_stride + z * part->layer_stride,
                    from + y * strides[1] + z * strides[2], part->region.width * part->cell_size);
}

vivace_status vivace_window_push(vivace_window *window, vivace_region region, const void *cells,
                                 size_t row_stride, size_t layer_stride) {
    const size_t strides[VV_AXES] = {window->strides[0], row_stride, layer_stride};
    vv_box given = box_of(region);
    if (!vv_boxes_overlap(&given, &window->area))
        return VIVACE_OK;
    if (!is_array(region, strides))
        return VIVACE_BAD_ARGUMENT;
    vv_box taken = vv_box_meet(&given, &window->area);
    VV_TRY(vv_box_set_reserve(&window->context, &window->missing, &taken));
    vivace_window_part parts[VIVACE_WINDOW_PARTS];
    for (size_t i = 0, count = split(window, &taken, parts); i < count; i++) {
        vv_box part = box_of(parts[i].region);
        size_t offset = 0;
        for (int axis = 0; axis < VV_AXES; axis++)
            offset += (size_t)(part.low[axis] - given.low[axis]) * strides[axis];
        copy_into(&parts[i], (const char *)cells + offset, strides);
    }
    vv_box_set_remove(&window->missing, &taken);
    check_view(window);
    return VIVACE_OK;
}

/* ---- Moving and reading ------------------------------------------------------------------ */

static vivace_status move(vivace_window *window, const vv_wide corner[VV_AXES]) {
    vv_box view;
    for (int axis = 0; axis < VV_AXES; axis++) {
        view.low[axis] = corner[axis];
        view.high[axis] = corner[axis] + vv_box_side(&window->view, axis);
        if (view.low[axis] < -WORLD_END || view.high[axis] > WORLD_END)
            return VIVACE_TOO_LARGE;
    }
    vv_box area = area_around(window, &view);
    VV_TRY(vv_box_set_reserve(&window->context, &window->missing, NULL));
    vv_box_set_clip(&window->missing, &area);
    vv_box_set_add(&window->missing, area, &window->area);
    window->view = view;
    window->area = area;
    return fill_view(window);
}

vivace_status vivace_window_move_to(vivace_window *window, vivace_point corner) {
    return move(window, (vv_wide[]){corner.x, corner.y, corner.z});
}

vivace_status vivace_window_move_by(vivace_window *window, vivace_point offset) {
    const vv_wide *from = window->view.low;
    return move(window, (vv_wide[]){from[0] + offset.x, from[1] + offset.y, from[2] + offset.z});
}

void *vivace_window_cell(vivace_window *window, vivace_point point) {
    vv_box cell = cell_box(point);
    bool loaded =
        (window->view_loaded && vv_boxes_overlap(&cell, &window->view)) ||
        (vv_boxes_overlap(&cell, &window->area) && !vv_box_set_overlaps(&window->missing, &cell));
    return loaded ? slot_at(window, &cell) : NULL;
}

vivace_region vivace_window_view(const vivace_window *window) {
    return region_of(&window->view);
}

size_t vivace_window_parts(vivace_window *window, vivace_window_part parts[VIVACE_WINDOW_PARTS]) {
    return window->view_loaded ? split(window, &window->view, parts) : 0;
}

vivace_point vivace_window_zone(const vivace_window *window, vivace_point point,
                                vivace_region *cells) {
    if (cells) {
        vv_box cell = cell_box(point);
        vv_box zone = zone_at(window, &cell);
        *cells = region_of(&zone);
    }
    const unsigned *bits = window->bits;
    return (vivace_point){point.x >> bits[0], point.y >> bits[1], point.z >> bits[2]};
}
