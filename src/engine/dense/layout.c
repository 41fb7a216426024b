/* Choosing how to cut a frame into lanes and bands, and setting the kernel's tables to match. */
#include "base/bits.h"
#include "base/memory.h"
#include "engine/dense/dense.h"

enum {
    NEAR_CACHE = 28 << 10, /* what a wave of rows should fit in: most of a first-level cache */
    OWN_CACHE = 384 << 10, /* a band of this size stays in one core's second-level cache */
    ROW_BYTES = 2560,      /* longer rows leave too few in the first-level cache */
};

/* In a generation. Less does not repay handing it to another core. */
static const double SECONDS_PER_WORKER = 0.35e-6;

static const double LONGEST_PASS = 0.25; /* seconds, as a pass cannot be interrupted */

static vv_axis cut_axis(uint64_t cells, uint64_t parts, bool wraps) {
    uint64_t length =
        wraps ? cells * vv_divide_up(parts, cells) : vv_divide_up(cells + 1, parts) * parts;
    return (vv_axis){cells, length, parts, vv_divide_up(length, parts), wraps};
}

static bool is_full(const vv_axis *axis, uint64_t part) {
    part %= axis->parts;
    return vv_axis_start(axis, part + 1) - vv_axis_start(axis, part) == axis->span;
}

/* Long rows spend least on their ends, and tall layers least on borrowed rows. */
static unsigned choose_lanes_across(unsigned lanes, uint64_t width, uint64_t height) {
    unsigned best = 1;
    double least = 0;
    for (unsigned across = 1; across <= lanes; across *= 2) {
        uint64_t columns = vv_divide_up(width, 64 * (uint64_t)across);
        uint64_t rows = vv_divide_up(height, lanes / across);
        double cost = ((double)columns + 2.5) * ((double)rows + 4);
        if (columns * lanes * sizeof(uint64_t) > ROW_BYTES)
            cost *= 1 + 0.1 * (double)(columns * lanes * sizeof(uint64_t)) / ROW_BYTES;
        if (across == 1 || cost < least) {
            best = across;
            least = cost;
        }
    }
    return best;
}

static size_t choose_bands(const vv_field *field, unsigned threads, uint64_t height) {
    uint64_t rows = vv_divide_up(height, field->lanes_down);
    double seconds = (double)rows * (double)field->across.span * field->vector_seconds;
    double worthwhile = VV_MIN(seconds / SECONDS_PER_WORKER, (double)rows / 16);
    return (size_t)VV_MAX(1, VV_MIN(threads, worthwhile));
}

/* Deep passes save traffic to memory and meetings between threads, and waste borrowed rows. */
static void choose_pass(vv_field *field) {
    vv_sweep *sweep = &field->sweep;
    size_t row_bytes = sweep->row_size * field->kernels->lanes * sizeof(uint64_t);
    size_t band_bytes = sweep->rows * row_bytes;
    size_t depth = band_bytes <= NEAR_CACHE ? 2 : band_bytes <= OWN_CACHE ? 4 : 16;
    if (sweep->band_count > 1)
        depth = VV_MAX(depth, 8);
    depth = VV_MIN(depth, sweep->rows / (sweep->band_count > 1 ? 8 : 16));
    double seconds = (double)sweep->rows * (double)sweep->columns * field->vector_seconds;
    depth = (size_t)VV_MIN((double)depth, LONGEST_PASS / seconds);
    if (field->vector_seconds > 100e-9) /* next to such a kernel, nothing else counts */
        depth = 1;
    sweep->depth = VV_MAX(depth, 1);
    sweep->streams = band_bytes > 8 * (size_t)OWN_CACHE;
    sweep->ring_rows = sweep->rows + 2 * sweep->depth + 1;
    size_t stage = NEAR_CACHE / row_bytes / 2 * 2;
    sweep->stage = VV_MAX(stage, 6) - 2;
}

static void fill_lane_tables(vv_field *field) {
    vv_sweep *sweep = &field->sweep;
    unsigned across = field->lanes_across;
    unsigned lanes = field->kernels->lanes;
    for (uint64_t strip = 0; strip <= field->across.parts; strip++)
        field->strip_starts[strip] = (uint32_t)vv_axis_start(&field->across, strip);
    for (unsigned lane = 0; lane < lanes; lane++) {
        unsigned x = lane % across;
        sweep->west.lane[lane] = lane - x + (x + across - 1) % across;
        sweep->east.lane[lane] = lane - x + (x + 1) % across;
        sweep->above.lane[lane] = (lane + lanes - across) % lanes;
        sweep->below.lane[lane] = (lane + across) % lanes;
        sweep->first_layer.lane[lane] = -(uint64_t)(lane < across);
        sweep->last_layer.lane[lane] = -(uint64_t)(lane >= lanes - across);
        const uint32_t *starts = field->strip_starts + (size_t)64 * x;
        for (unsigned bit = 0; bit < 64; bit++)
            sweep->full.lane[lane] |= (uint64_t)(starts[bit + 1] - starts[bit] == sweep->columns)
                                      << bit;
    }
    for (unsigned lane = 0; lane < lanes; lane++)
        sweep->after_full.lane[lane] =
            sweep->full.lane[lane] << 1 | sweep->full.lane[sweep->west.lane[lane]] >> 63;
}

static void place_walls(vv_field *field) {
    vv_sweep *sweep = &field->sweep;
    sweep->wall_top = field->down.cells;
    const uint64_t walls[2] = {field->across.cells, field->across.length - 1};
    for (int i = 0; i < 2; i++) {
        uint64_t strip = walls[i] / sweep->columns;
        sweep->wall_columns[i] = walls[i] % sweep->columns;
        for (uint64_t lane = strip / 64; lane < field->kernels->lanes; lane += field->lanes_across)
            sweep->wall_strips[i].lane[lane] = UINT64_C(1) << strip % 64;
    }
}

static vivace_status allocate_bands(vv_field *field) {
    vv_sweep *sweep = &field->sweep;
    size_t row_words = sweep->row_size * field->kernels->lanes;
    size_t band_rows = sweep->ring_rows + 4 * sweep->depth + 1;
    sweep->bands = vv_allocate(field->context, sweep->band_count, sizeof *sweep->bands);
    if (!sweep->bands)
        return VIVACE_NO_MEMORY;
    field->storage =
        vv_allocate(field->context, sweep->band_count * band_rows, row_words * sizeof(uint64_t));
    if (!field->storage)
        return VIVACE_NO_MEMORY;
    field->lines =
        vv_allocate(field->context, sweep->band_count * vv_slab_words(field), sizeof(uint64_t));
    if (!field->lines)
        return VIVACE_NO_MEMORY;
    for (size_t i = 0; i < sweep->band_count; i++) {
        vv_band *band = &sweep->bands[i];
        band->ring = field->storage + i * band_rows * row_words;
        band->lent[0] = band->ring + sweep->ring_rows * row_words;
        band->lent[1] = band->lent[0] + 2 * sweep->depth * row_words;
        band->spare = band->lent[1] + 2 * sweep->depth * row_words;
        for (unsigned lane = 0; lane < field->kernels->lanes; lane++) {
            uint64_t layer = i * field->lanes_down + lane / field->lanes_across;
            band->top.lane[lane] = vv_axis_start(&field->down, layer);
            band->full.lane[lane] = -(uint64_t)is_full(&field->down, layer);
            band->after_full.lane[lane] =
                -(uint64_t)is_full(&field->down, layer + field->down.parts - 1);
        }
    }
    return VIVACE_OK;
}

void vv_field_plan(vv_field *field, const vv_context *context, const vv_rule *rule, vv_rect frame) {
    *field = (vv_field){.kernels = vv_kernels_for(context->simd), .frame = frame};
    uint64_t width = (uint64_t)(frame.right - frame.left);
    uint64_t height = (uint64_t)(frame.bottom - frame.top);
    bool wraps = rule->grid.topology != VV_PLANE;
    vv_sweep *sweep = &field->sweep;
    field->vector_seconds = vv_vector_seconds(field->kernels, rule);
    field->lanes_across = choose_lanes_across(field->kernels->lanes, width, height);
    field->lanes_down = field->kernels->lanes / field->lanes_across;
    field->across = cut_axis(width, 64 * (uint64_t)field->lanes_across, wraps);
    sweep->band_count = choose_bands(field, context->threads, height);
    field->down = cut_axis(height, sweep->band_count * field->lanes_down, wraps);
    sweep->columns = field->across.span;
    sweep->rows = field->down.span;
    sweep->row_size = (sweep->columns + 2) * vv_planes_for(rule->states);
    choose_pass(field);
}

vivace_status vv_field_init(vv_field *field, vv_context *context, const vv_rule *rule,
                            vv_rect frame) {
    if (!vv_field_can_hold(frame)) {
        *field = (vv_field){0};
        return VV_FAIL(context, VIVACE_TOO_LARGE,
                       "the dense engine holds at most %d cells across; use tiles",
                       VV_MAX_GRID_SIDE);
    }
    vv_field_plan(field, context, rule, frame);
    field->context = context;
    vv_program_init(&field->sweep.program, rule, VV_ROWS);
    fill_lane_tables(field);
    if (!field->across.wraps)
        place_walls(field);
    return allocate_bands(field);
}

void vv_field_release(vv_field *field) {
    vv_release(field->context, field->lines);
    vv_release(field->context, field->storage);
    vv_release(field->context, field->sweep.bands);
}
