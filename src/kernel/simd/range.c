/* The kernels of kernel/range.h. */
#include "kernel/range.h"

#include <string.h>

#include "kernel/simd/range_lanes.h"
#include "pattern/blocks.h"

VV_INLINE vv_word cells_in_state(const uint64_t *rows, unsigned planes, unsigned state) {
    vv_word cells = vv_splat(UINT64_MAX);
    for (size_t plane = 0; plane < planes; plane++)
        cells &= vv_load(rows + plane * VV_ZONE) ^ vv_splat((uint64_t)(state >> plane & 1) - 1);
    return cells;
}

static void gather(const uint64_t *zone, unsigned planes, unsigned state, int top, int bottom,
                   uint64_t *to, size_t column_words, unsigned shift) {
    for (int row = top & -LANES_64; row < bottom; row += LANES_64) {
        vv_word cells =
            planes == 1 ? vv_load(zone + row) : cells_in_state(zone + row, planes, state);
        uint64_t *west = to + (row - top);
        *(vv_loose_word *)west |= cells << shift;
        *(vv_loose_word *)(west + column_words) |= cells >> 1 >> (63 - shift);
    }
}

/* ---- Summing ---- */

/* The table as far as it has been filled. */
typedef struct summing {
    size_t pitch; /* bytes in a row */
    size_t rows;
    uint32_t count; /* this or the first carry is in use */
    vv_word carries[2];
} summing;

/* Fills rows with the inputs' values, summed along the rows. */
VV_INLINE void spread_rows(const vv_stencil *stencil, const vv_window_sums *sums, summing *done,
                           size_t end, unsigned inputs, unsigned stride, unsigned bytes) {
    const unsigned lanes = VV_VECTOR_BYTES / bytes;
    const vv_window_sums own = *sums; /* which the stores below cannot be thought to change */
    vv_word values[VV_MAX_INPUTS];
    for (unsigned i = 0; i < VV_MAX_INPUTS; i++)
        values[i] = vv_splat_lanes((uint32_t)stencil->input_values[i], bytes);
    vv_word carry = done->carries[0];
    vv_word *to = (vv_word *)(own.table + done->rows * done->pitch);
    for (size_t row = done->rows; row < end; row++) {
        const uint64_t *bits = own.inputs + row;
        for (size_t column = 0; column < own.window_columns; column++, bits += own.column_words)
            for (unsigned x = 0; x < VV_ZONE; x += lanes) {
                vv_word word = vv_where(bits[0] >> x, values[0], bytes);
                for (unsigned i = 1; i < inputs; i++)
                    word = vv_plus(word, vv_where(bits[i * own.input_words] >> x, values[i], bytes),
                                   bytes);
                *to++ = stride ? vv_running_sums(word, &carry, stride, bytes) : word;
            }
    }
    done->carries[0] = carry;
}

/* The same for the usual case: live cells are counted, one by one. */
VV_INLINE void count_rows(const vv_window_sums *sums, summing *done, size_t end, unsigned bytes) {
    const vv_window_sums own = *sums;
    uint32_t count = done->count;
    vv_word *to = (vv_word *)(own.table + done->rows * done->pitch);
    for (size_t row = done->rows; row < end; row++) {
        const uint64_t *bits = own.inputs + row;
        for (size_t column = 0; column < own.window_columns; column++, bits += own.column_words) {
            vv_word counts[VV_ZONE / VV_VECTOR_BYTES];
            vv_word before = vv_splat_lanes(count, bytes);
            count += vv_running_balance(*bits, 0, 0, counts);
            VV_UNROLLED for (unsigned x = 0; x < VV_ZONE; x += VV_VECTOR_BYTES / bytes) {
                *to++ = vv_plus(before, vv_widen((uint8_t *)counts + x, bytes), bytes);
            }
        }
    }
    done->count = count;
}

/* Sums along all the slopes in one pass, by inclusion and exclusion. */
VV_INLINE void sum_slopes(const vv_stencil *stencil, uint8_t *start, const uint8_t *end,
                          size_t pitch, unsigned count, unsigned bytes) {
    const unsigned subsets = 1U << count;
    ptrdiff_t back[1 << VV_MAX_SLOPES] = {0};
    VV_UNROLLED for (unsigned subset = 1; subset < subsets; subset++) {
        vv_offset slope = stencil->slopes[__builtin_ctz(subset)];
        back[subset] =
            back[subset & (subset - 1)] + slope.dy * (ptrdiff_t)pitch + slope.dx * (ptrdiff_t)bytes;
    }
    for (uint8_t *at = start; at < end; at += VV_VECTOR_BYTES) {
        vv_word word = vv_load(at);
        VV_UNROLLED for (unsigned subset = subsets - 1; subset > 0; subset--) {
            vv_word earlier = vv_load_loose(at - back[subset]);
            word = __builtin_parity(subset) ? vv_plus(word, earlier, bytes)
                                            : vv_minus(word, earlier, bytes);
        }
        *(vv_word *)at = word;
    }
}

VV_INLINE void sum_rows(const vv_stencil *stencil, const vv_window_sums *sums, summing *done,
                        size_t end, unsigned bytes) {
    uint8_t *first = sums->table + done->rows * done->pitch;
    uint8_t *last = sums->table + end * done->pitch;
    unsigned slopes = stencil->slope_count;
    bool counting = stencil->inputs == 1 && stencil->input_values[0] == 1 && stencil->stride == 1;
    if (counting) {
        count_rows(sums, done, end, bytes);
    } else if (stencil->stride == 1) {
        spread_rows(stencil, sums, done, end, stencil->inputs, 1, bytes);
    } else if (stencil->stride == 2) {
        spread_rows(stencil, sums, done, end, stencil->inputs, 2, bytes);
    } else if (stencil->inputs == 1) {
        spread_rows(stencil, sums, done, end, 1, 0, bytes);
    } else {
        spread_rows(stencil, sums, done, end, stencil->inputs, 0, bytes);
    }
    if (stencil->twice) {
        vv_word carry = done->carries[1];
        for (uint8_t *at = first; at < last; at += VV_VECTOR_BYTES)
            *(vv_word *)at = vv_running_sums(vv_load(at), &carry, 1, bytes);
        done->carries[1] = carry;
    }
    if (slopes == 1)
        sum_slopes(stencil, first, last, done->pitch, 1, bytes);
    else if (slopes == 2)
        sum_slopes(stencil, first, last, done->pitch, 2, bytes);
    else if (slopes == 3)
        sum_slopes(stencil, first, last, done->pitch, 3, bytes);
    done->rows = end;
}

/* ---- Sliding a box ---- */

/* Fills the table's last row for the box of the row above the piece. */
VV_INLINE void start_box(const vv_window_sums *sums, size_t pitch, unsigned bytes) {
    const unsigned lanes = VV_VECTOR_BYTES / bytes;
    const unsigned vectors = VV_ZONE / lanes;
    const vv_word ones = vv_splat_lanes(1, bytes);
    vv_word *to = (vv_word *)(sums->table + (VV_BAND - 1) * pitch);
    vv_word carry = {0};
    for (size_t column = 0; column < sums->window_columns; column++) {
        const uint64_t *bits = sums->inputs + column * sums->column_words - 1;
        vv_word counts[VV_ZONE / LANES_32];
        VV_UNROLLED for (unsigned i = 0; i < vectors; i++) {
            counts[i] = vv_splat(0);
        }
        for (const uint64_t *end = bits + 2 * sums->above + 1; bits < end; bits++) {
            if (bytes > 1 && *bits == 0)
                continue;
            VV_UNROLLED for (unsigned i = 0; i < vectors; i++) {
                counts[i] = vv_plus(counts[i], vv_where(*bits >> i * lanes, ones, bytes), bytes);
            }
        }
        VV_UNROLLED for (unsigned i = 0; i < vectors; i++) {
            *to++ = vv_running_sums(counts[i], &carry, 1, bytes);
        }
    }
}

/* Each row is the one before, plus the row that enters the box, less the one that leaves. */
VV_INLINE void slide_box(const vv_window_sums *sums, size_t top, unsigned bytes) {
    const vv_window_sums own = *sums;
    const size_t pitch = own.window_columns * VV_ZONE * bytes;
    const bool mostly_margin = bytes > 1 || own.columns <= 2; /* or the test is unpredictable */
    if (top == 0)
        start_box(&own, pitch, bytes);
    const vv_word *from = (vv_word *)(own.table + (VV_BAND - 1) * pitch);
    vv_word *to = (vv_word *)own.table;
    for (size_t row = top; row < top + VV_BAND; row++, from = to - pitch / VV_VECTOR_BYTES) {
        const uint64_t *leaving = own.inputs + row - 1;
        uint32_t count = 0;
        for (size_t column = 0; column < own.window_columns;
             column++, leaving += own.column_words) {
            uint64_t entering = leaving[2 * own.above + 1];
            if (mostly_margin && entering == *leaving) {
                VV_UNROLLED for (unsigned x = 0; x < VV_ZONE; x += VV_VECTOR_BYTES / bytes) {
                    *to++ = vv_plus(*from++, vv_splat_lanes(count, bytes), bytes);
                }
                continue;
            }
            /* The bytes start from VV_ZONE, so that they stay positive. */
            vv_word changes[VV_ZONE / VV_VECTOR_BYTES];
            vv_word before = vv_splat_lanes(count - VV_ZONE, bytes);
            count += vv_running_balance(entering, *leaving, VV_ZONE, changes) - VV_ZONE;
            VV_UNROLLED for (unsigned x = 0; x < VV_ZONE; x += VV_VECTOR_BYTES / bytes) {
                vv_word change = vv_plus(before, vv_widen((uint8_t *)changes + x, bytes), bytes);
                *to++ = vv_plus(*from++, change, bytes);
            }
        }
    }
}

/* ---- Counting ---- */

/* The sums for a vector of cells in each row of a band. */
VV_INLINE void apply_taps(const struct vv_range_shape *shape, const uint8_t *cells, ptrdiff_t pitch,
                          vv_word totals[VV_BAND], unsigned bytes) {
#define EACH_ROW(operation, operand)                                                               \
    VV_UNROLLED for (ptrdiff_t row = 0; row < VV_BAND; row++) {                                    \
        totals[row] = operation(totals[row], operand, bytes);                                      \
    }
    VV_UNROLLED for (int row = 0; row < VV_BAND; row++) {
        totals[row] = vv_splat(0);
    }
    const vv_offset *tap = shape->taps;
    for (unsigned round = 0; round < shape->round_count; round++) {
        if (round > 0)
            EACH_ROW(vv_plus, totals[row])
        for (const vv_offset *end = tap + shape->rounds[round].added; tap < end; tap++) {
            const uint8_t *at = cells + tap->dy * pitch + tap->dx * (ptrdiff_t)bytes;
            EACH_ROW(vv_plus, vv_load_loose(at + row * pitch))
        }
        for (const vv_offset *end = tap + shape->rounds[round].subtracted; tap < end; tap++) {
            const uint8_t *at = cells + tap->dy * pitch + tap->dx * (ptrdiff_t)bytes;
            EACH_ROW(vv_minus, vv_load_loose(at + row * pitch))
        }
    }
#undef EACH_ROW
}

/* Writes the bits of a vector's lanes, from bit `x` on, in ascending order of `x`. */
VV_INLINE void put_bits(uint64_t *word, unsigned x, uint64_t bits, unsigned lanes) {
    if (lanes >= 8)
        memcpy((uint8_t *)word + x / 8, &bits, lanes / 8);
    else
        *word = (x ? *word : 0) | bits << x;
}

VV_INLINE void test_sums(const vv_condition *condition, const vv_word totals[VV_BAND],
                         uint64_t *verdicts, unsigned x, unsigned bytes) {
#define IN_SPAN(span)                                                                              \
    vv_at_most(vv_minus(totals[row], (vv_word)((vv_word32){0} + (span).first), bytes),             \
               (vv_word)((vv_word32){0} + (span).more), bytes)
    vv_passed passed[VV_BAND];
    VV_UNROLLED for (int row = 0; row < VV_BAND; row++) {
        passed[row] = IN_SPAN(condition->spans[0]);
    }
    for (size_t i = 1; i < condition->count; i++) {
        VV_UNROLLED for (int row = 0; row < VV_BAND; row++) {
            passed[row] |= IN_SPAN(condition->spans[i]);
        }
    }
    VV_UNROLLED for (int row = 0; row < VV_BAND; row++) {
        put_bits(verdicts + row, x, vv_passed_bits(passed[row], bytes), VV_VECTOR_BYTES / bytes);
    }
#undef IN_SPAN
}

/* A word of cells in each row of a band. Pieces start at an even x + y. */
VV_INLINE void judge_words(const vv_stencil *stencil, const vv_condition conditions[2],
                           const uint8_t *cells, ptrdiff_t pitch, uint64_t *born, uint64_t *kept,
                           unsigned bytes) {
    const vv_word even_lanes = vv_splat(vv_lane_ones(2 * bytes) * (UINT32_MAX >> (32 - 8 * bytes)));
    for (unsigned x = 0; x < VV_ZONE; x += VV_VECTOR_BYTES / bytes, cells += VV_VECTOR_BYTES) {
        vv_word totals[VV_BAND];
        apply_taps(&stencil->shapes[0], cells, pitch, totals, bytes);
        if (stencil->shape_count == 2) {
            vv_word odd[VV_BAND];
            apply_taps(&stencil->shapes[1], cells, pitch, odd, bytes);
            VV_UNROLLED for (int row = 0; row < VV_BAND; row++) {
                totals[row] = vv_select(row % 2 ? ~even_lanes : even_lanes, totals[row], odd[row]);
            }
        }
        test_sums(&conditions[0], totals, born, x, bytes);
        test_sums(&conditions[1], totals, kept, x, bytes);
    }
}

VV_INLINE void judge_band(const vv_stencil *stencil, const vv_condition conditions[2],
                          const vv_window_sums *sums, size_t top, unsigned bytes) {
    const vv_window_sums own = *sums;
    const vv_condition both[2] = {conditions[0], conditions[1]};
    size_t pitch = own.window_columns * VV_ZONE * bytes;
    const uint8_t *cells = own.table + own.left * bytes;
    if (stencil->box)
        slide_box(sums, top, bytes);
    else
        cells += (own.above + top) * pitch;
    for (size_t first = top; first < own.columns * own.rows; first += own.rows) {
        judge_words(stencil, both, cells, (ptrdiff_t)pitch, own.verdicts[0] + first,
                    own.verdicts[1] + first, bytes);
        cells += VV_ZONE * bytes;
    }
}

/* Each lane size gets functions of its own: in one, the loops would run out of registers. */
#define WITH_LANES_OF(bytes)                                                                       \
    static void sum_rows_##bytes(const vv_stencil *stencil, const vv_window_sums *sums,            \
                                 summing *done, size_t end) {                                      \
        sum_rows(stencil, sums, done, end, bytes);                                                 \
    }                                                                                              \
    static void judge_band_##bytes(const vv_stencil *stencil, const vv_condition conditions[2],    \
                                   const vv_window_sums *sums, size_t top) {                       \
        judge_band(stencil, conditions, sums, top, bytes);                                         \
    }
WITH_LANES_OF(1)
WITH_LANES_OF(2)
WITH_LANES_OF(4)

/* Sums and counts by turns, so that a short range finds its rows in the nearest cache. */
static bool judge(const vv_stencil *stencil, const vv_condition conditions[2],
                  const vv_window_sums *sums, const atomic_bool *cancelled) {
    static __typeof__(sum_rows_1) *const SUM_ROWS[] = {sum_rows_1, sum_rows_2, sum_rows_4};
    static __typeof__(judge_band_1) *const JUDGE_BAND[] = {judge_band_1, judge_band_2,
                                                           judge_band_4};
    unsigned bytes = stencil->lane_bytes;
    summing done = {.pitch = sums->window_columns * VV_ZONE * bytes};
    for (size_t top = 0; top < sums->rows; top += VV_BAND) {
        if (atomic_load_explicit(cancelled, memory_order_relaxed))
            return false;
        size_t needed = sums->window_rows - sums->rows + top + VV_BAND;
        while (!stencil->box && done.rows < needed)
            SUM_ROWS[bytes / 2](stencil, sums, &done, VV_MIN(needed, done.rows + 4 * VV_BAND));
        JUDGE_BAND[bytes / 2](stencil, conditions, sums, top);
    }
    for (int live = 0; live < 2; live++)
        for (size_t i = 0; conditions[live].opposite && i < sums->columns * sums->rows;
             i += LANES_64)
            *(vv_word *)(sums->verdicts[live] + i) ^= UINT64_MAX;
    return true;
}

/* ---- Updating ---- */

/* Overwrites `next`, and returns the cells that this changed. */
VV_INLINE vv_word replace(uint64_t *next, vv_word cells) {
    vv_word changed = vv_load(next) ^ cells;
    *(vv_word *)next = cells;
    return changed;
}

/* Every cell goes up by one state, but for the dead that are not born and the live that stay. */
VV_INLINE vv_word decay(const uint64_t *rows, uint64_t *next, unsigned states, vv_word born,
                        vv_word kept) {
    unsigned planes = vv_planes_for(states);
    vv_word dying = {0};
    for (size_t plane = 1; plane < planes; plane++)
        dying |= vv_load(rows + plane * VV_ZONE);
    vv_word carry = dying | vv_select(vv_load(rows), ~kept, born);
    vv_word lasting = ~cells_in_state(rows, planes, states - 1);
    vv_word changed = {0};
    for (size_t plane = 0; plane < planes; plane++) {
        vv_word bits = vv_load(rows + plane * VV_ZONE);
        changed |= replace(next + plane * VV_ZONE, (bits ^ carry) & lasting);
        carry &= bits;
    }
    return changed;
}

static vv_difference update(const uint64_t *zone, uint64_t *next, unsigned states, int top,
                            int bottom, const uint64_t *born, const uint64_t *kept) {
    vv_word columns = {0};
    uint64_t rows = 0;
    for (int row = top; row < bottom; row += LANES_64) {
        vv_word births = vv_load(born + row - top);
        vv_word stays = vv_load(kept + row - top);
        vv_word changed = states == 2
                              ? replace(next + row, vv_select(vv_load(zone + row), stays, births))
                              : decay(zone + row, next + row, states, births, stays);
        columns |= changed;
        rows |= vv_occupied_words(changed) << row;
    }
    vv_difference difference = {0};
    if (rows == 0)
        return difference;
    VV_UNROLLED for (int lane = 0; lane < LANES_64; lane++) {
        difference.columns |= columns[lane];
    }
    difference.top = __builtin_ctzll(rows);
    difference.bottom = 64 - __builtin_clzll(rows);
    return difference;
}

const vv_range_kernels VV_WIDTH(vv_range_kernels) = {gather, judge, update};
