/* The `dense` engine keeps every cell of a frame in the layout of kernel/sweep.h.
 *
 * On a bounded grid the frame is the grid. On the open plane it is the pattern's bounds and a
 * margin, run as a torus for as long as no cell can reach the seam, and then laid out anew.
 */
#pragma once

#include "engine/engine.h"
#include "kernel/kernels.h"

/* How one side of the frame is cut into strips or layers. The kernel's torus has `length`
 * positions along it, and part p holds `span` of them from floor(p * length / parts). On a torus
 * position i is cell i % cells, so a short side appears several times over. On a plane the
 * positions from `cells` on are dead. */
typedef struct vv_axis {
    uint64_t cells, length, parts, span;
    bool wraps;
} vv_axis;

static inline uint64_t vv_axis_start(const vv_axis *axis, uint64_t part) {
    return part * axis->length / axis->parts;
}

typedef struct vv_field {
    vv_sweep sweep;
    vv_context *context;
    const vv_kernels *kernels;
    vv_rect frame;
    vv_axis across, down;
    unsigned lanes_across, lanes_down;
    uint32_t strip_starts[64 * VV_MAX_LANES + 1];
    uint64_t *storage; /* of all the bands */
    uint64_t *lines;   /* scratch: a slab's lines for each band, or one row */
    double vector_seconds;
    bool edited; /* the lent rows are out of date */
} vv_field;

/* ---- dense.c ---- */

/* At most `sweep.depth` generations. */
void vv_field_pass(vv_field *field, size_t generations, bool odd);

/* ---- layout.c ---- */

static inline bool vv_field_can_hold(vv_rect frame) {
    return VV_MAX(frame.right - frame.left, frame.bottom - frame.top) <= VV_MAX_GRID_SIDE;
}

/* Works out the sizes alone, for a frame that a field can hold. */
void vv_field_plan(vv_field *field, const vv_context *context, const vv_rule *rule, vv_rect frame);

/* An empty field. vv_field_release() follows even a failure. */
vivace_status vv_field_init(vv_field *field, vv_context *context, const vv_rule *rule,
                            vv_rect frame);
void vv_field_release(vv_field *field);

/* The words for one row of one lane in the order of cells, with room to run over. */
static inline size_t vv_line_words(const vv_field *field) {
    return field->sweep.columns + 2;
}

static inline size_t vv_slab_words(const vv_field *field) {
    return VV_MAX(VV_MIN(field->sweep.rows, VV_ZONE), VV_MAX_LANES) * vv_line_words(field);
}

/* Column 0 of a plane of a band's row. */
static inline uint64_t *vv_field_row(const vv_field *field, size_t band, size_t row, size_t plane) {
    const vv_sweep *sweep = &field->sweep;
    size_t place = sweep->bands[band].first + row;
    place -= place >= sweep->ring_rows ? sweep->ring_rows : 0;
    size_t vector = place * sweep->row_size + plane * (sweep->columns + 2) + 1;
    return sweep->bands[band].ring + vector * field->kernels->lanes;
}

/* ---- convert.c ---- */

vivace_status vv_field_read(vv_field *field, vv_rect rect, vv_blocks *blocks);
void vv_field_to_bytes(vv_field *field, const vv_array *array);
void vv_field_write(vv_field *field, vv_rect rect, const vv_blocks *blocks);

/* Writes the whole frame of a new field. It can be cancelled. */
vivace_status vv_field_fill(vv_field *field, const vv_blocks *blocks);

/* ---- measure.c ---- */

uint64_t vv_field_population(const vv_field *field, vv_counted which);
vv_rect vv_field_bounds(vv_field *field);
