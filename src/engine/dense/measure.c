/* A field's population and bounds, straight from its layout. */
#include <string.h>

#include "engine/dense/dense.h"

static uint64_t copies(const vv_axis *axis) {
    return axis->wraps ? axis->length / axis->cells : 1;
}

uint64_t vv_field_population(const vv_field *field, vv_counted which) {
    uint64_t count = 0;
    for (size_t band = 0; band < field->sweep.band_count; band++)
        count += field->kernels->sweep->count(&field->sweep, band, which);
    return count / (copies(&field->across) * copies(&field->down));
}

typedef struct extent {
    uint64_t from, to;
} extent;

static void include(extent *seen, const vv_axis *axis, uint64_t position) {
    if (position >= axis->cells) /* a repeat */
        return;
    seen->from = VV_MIN(seen->from, position);
    seen->to = VV_MAX(seen->to, position + 1);
}

/* `columns` is the OR of all rows. */
static extent extent_across(const vv_field *field, const uint64_t *columns) {
    extent seen = {UINT64_MAX, 0};
    size_t lanes = field->kernels->lanes;
    for (size_t lane = 0; lane < field->lanes_across; lane++)
        for (size_t x = 0; x < field->sweep.columns; x++) {
            const uint32_t *starts = field->strip_starts + 64 * lane;
            uint64_t strips = 0;
            for (size_t twin = lane; twin < lanes; twin += field->lanes_across)
                strips |= columns[x * lanes + twin];
            while (strips && starts[63 - __builtin_clzll(strips)] + x >= field->across.cells)
                strips &= ~(UINT64_C(1) << 63 >> __builtin_clzll(strips));
            if (!strips)
                continue;
            include(&seen, &field->across, starts[__builtin_ctzll(strips)] + x);
            include(&seen, &field->across, starts[63 - __builtin_clzll(strips)] + x);
        }
    return seen;
}

vv_rect vv_field_bounds(vv_field *field) {
    const vv_sweep *sweep = &field->sweep;
    uint64_t *columns = field->lines;
    memset(columns, 0, sweep->columns * field->kernels->lanes * sizeof *columns);
    extent down = {UINT64_MAX, 0};
    for (size_t band = 0; band < sweep->band_count; band++) {
        vv_lanes first;
        vv_lanes end;
        field->kernels->sweep->project(sweep, band, columns, &first, &end);
        for (size_t lane = 0; lane < field->kernels->lanes; lane++) {
            if (end.lane[lane] == 0)
                continue;
            include(&down, &field->down, sweep->bands[band].top.lane[lane] + first.lane[lane]);
            include(&down, &field->down, sweep->bands[band].top.lane[lane] + end.lane[lane] - 1);
        }
    }
    if (down.to == 0)
        return VV_NOWHERE;
    extent across = extent_across(field, columns);
    return (vv_rect){field->frame.left + across.from, field->frame.top + down.from,
                     field->frame.left + across.to, field->frame.top + down.to};
}
