/* Moving cells between blocks and a field.
 *
 * A strip's cells lie in consecutive words of the field, one bit each. Transposing 64 words gives
 * a word for each strip, with its cells as consecutive bits; side by side, those make a line in
 * the order of a block's rows. The work goes by slabs: up to 64 rows of one lane and plane.
 */
#include <string.h>

#include "base/bits.h"
#include "base/pool.h"
#include "engine/dense/dense.h"

typedef struct slab {
    size_t band, row, lane;
    unsigned plane;
    int height;
    vv_wide y;              /* of its first row */
    const uint32_t *starts; /* of its strips */
} slab;

/* A run of consecutive positions that stand for consecutive cells within a wanted range. */
typedef struct stretch {
    uint64_t next, end; /* positions still to search */
    uint64_t position, cell, length;
} stretch;

static bool next_stretch(const vv_axis *axis, uint64_t from, uint64_t to, stretch *found) {
    while (found->next < found->end && (axis->wraps || found->next < axis->cells)) {
        uint64_t position = found->next;
        uint64_t cell = position % axis->cells;
        uint64_t length = VV_MIN(found->end - position, axis->cells - cell);
        found->next += length;
        found->cell = VV_MAX(cell, from);
        found->position = position + found->cell - cell;
        if (found->cell < VV_MIN(cell + length, to)) {
            found->length = VV_MIN(cell + length, to) - found->cell;
            return true;
        }
    }
    return false;
}

static stretch stretches_across(const vv_field *field, const uint32_t *starts) {
    return (stretch){.next = starts[0], .end = starts[63] + field->sweep.columns};
}

static bool next_across(const vv_field *field, vv_rect rect, stretch *found) {
    return next_stretch(&field->across, (uint64_t)(rect.left - field->frame.left),
                        (uint64_t)(rect.right - field->frame.left), found);
}

static uint64_t *line_of(const vv_field *field, const slab *s, int row) {
    return field->lines + s->band * vv_slab_words(field) + (size_t)row * vv_line_words(field);
}

/* ORs a word into each of some lines, which are `pitch` words apart. */
static void add_to_lines(uint64_t *lines, size_t pitch, size_t at, const uint64_t *words,
                         size_t count) {
    if (at % 64 == 0)
        for (size_t i = 0; i < count; i++)
            lines[i * pitch + at / 64] |= words[i];
    else
        for (size_t i = 0; i < count; i++)
            vv_bits_add(lines + i * pitch, at, words[i]);
}

/* The transposition works on whole vectors, so each of its lanes takes another row. Only the
 * strips with any of the positions `from` to `to` reach the lines. */
static void unpack(const vv_field *field, const slab *s, uint64_t from, uint64_t to) {
    size_t first_strip = 0;
    size_t end_strip = 64;
    while (first_strip < 63 && s->starts[first_strip + 1] <= from)
        first_strip++;
    while (end_strip > first_strip && s->starts[end_strip - 1] >= to)
        end_strip--;
    size_t lanes = field->kernels->lanes;
    size_t pitch = vv_line_words(field);
    alignas(64) uint64_t square[64 * VV_MAX_LANES];
    memset(line_of(field, s, 0), 0, (size_t)s->height * pitch * sizeof *field->lines);
    for (int first = 0; first < s->height; first += (int)lanes)
        for (size_t column = 0; column < field->sweep.columns; column += 64) {
            size_t rows = VV_MIN(lanes, (size_t)(s->height - first));
            size_t columns = VV_MIN(64, field->sweep.columns - column);
            if (rows < lanes || columns < 64)
                memset(square, 0, 64 * lanes * sizeof *square);
            for (size_t i = 0; i < rows; i++) {
                const uint64_t *row =
                    vv_field_row(field, s->band, s->row + (size_t)first + i, s->plane) +
                    column * lanes + s->lane;
                for (size_t x = 0; x < columns; x++)
                    square[x * lanes + i] = row[x * lanes];
            }
            field->kernels->sweep->transpose(square);
            for (size_t strip = first_strip; strip < end_strip; strip++)
                add_to_lines(line_of(field, s, first), pitch,
                             s->starts[strip] - s->starts[0] + column, square + strip * lanes,
                             rows);
        }
}

/* Returns what is to be read there. Repeats of cells add nothing, so they are left out. */
static stretch unpack_for(const vv_field *field, const slab *s, vv_rect rect) {
    unpack(field, s, (uint64_t)(rect.left - field->frame.left),
           (uint64_t)(rect.right - field->frame.left));
    stretch run = stretches_across(field, s->starts);
    run.end = VV_MIN(run.end, field->across.cells);
    return run;
}

static void pack(vv_field *field, const slab *s) {
    size_t lanes = field->kernels->lanes;
    alignas(64) uint64_t square[64 * VV_MAX_LANES] = {0};
    for (int first = 0; first < s->height; first += (int)lanes)
        for (size_t column = 0; column < field->sweep.columns; column += 64) {
            size_t rows = VV_MIN(lanes, (size_t)(s->height - first));
            size_t columns = VV_MIN(64, field->sweep.columns - column);
            for (size_t strip = 0; strip < 64; strip++) {
                size_t at = s->starts[strip] - s->starts[0] + column;
                for (size_t i = 0; i < rows; i++)
                    square[strip * lanes + i] = vv_bits_at(line_of(field, s, first + (int)i), at);
            }
            field->kernels->sweep->transpose(square);
            for (size_t i = 0; i < rows; i++) {
                uint64_t *row = vv_field_row(field, s->band, s->row + (size_t)first + i, s->plane);
                for (size_t x = 0; x < columns; x++)
                    row[(column + x) * lanes + s->lane] = square[x * lanes + i];
            }
        }
    for (int i = 0; i < s->height; i++)
        field->kernels->sweep->close_row(
            &field->sweep, vv_field_row(field, s->band, s->row + (size_t)i, s->plane));
}

/* Rows that the field holds more than once are added more than once, which does no harm. */
static vivace_status read_slab(vv_field *field, const slab *s, vv_rect rect, void *blocks) {
    for (stretch run = unpack_for(field, s, rect); next_across(field, rect, &run);)
        for (uint64_t done = 0, width; done < run.length; done += width) {
            vv_wide x = field->frame.left + run.cell + done;
            width = VV_MIN(run.length - done, 64 - (uint64_t)(x & 63));
            size_t at = run.position + done - s->starts[0];
            uint64_t rows[VV_ZONE];
            for (int i = 0; i < s->height; i++)
                rows[i] = vv_bits_at(line_of(field, s, i), at) & UINT64_MAX >> (64 - width);
            VV_TRY(vv_blocks_add_plane(blocks, s->plane, x, s->y, rows, s->height));
        }
    return VIVACE_OK;
}

static vivace_status slab_to_bytes(vv_field *field, const slab *s, vv_rect rect, void *array) {
    for (stretch run = unpack_for(field, s, rect); next_across(field, rect, &run);) {
        vv_array part = vv_array_part(
            array, vv_rect_at(field->frame.left + run.cell, s->y, run.length, s->height));
        vv_bit_rows rows = {line_of(field, s, 0), run.position - s->starts[0], 1,
                            vv_line_words(field)};
        vv_bits_to_bytes(rows, s->plane, &part);
    }
    return VIVACE_OK;
}

static vivace_status write_slab(vv_field *field, const slab *s, vv_rect rect, void *blocks) {
    if (rect.left == field->frame.left && rect.right == field->frame.right)
        memset(line_of(field, s, 0), 0,
               (size_t)s->height * vv_line_words(field) * sizeof *field->lines);
    else
        unpack(field, s, 0, UINT64_MAX);
    for (stretch run = stretches_across(field, s->starts); next_across(field, rect, &run);)
        for (uint64_t done = 0, width; done < run.length; done += width) {
            size_t at = run.position + done - s->starts[0];
            width = VV_MIN(run.length - done, 64 - at % 64);
            uint64_t mask = UINT64_MAX >> (64 - width) << at % 64;
            uint64_t rows[VV_ZONE];
            vv_blocks_get_plane(blocks, s->plane, field->frame.left + run.cell + done, s->y, rows,
                                s->height);
            for (int i = 0; i < s->height; i++) {
                uint64_t *word = line_of(field, s, i) + at / 64;
                *word ^= (*word ^ rows[i] << at % 64) & mask;
            }
        }
    pack(field, s);
    return VIVACE_OK;
}

typedef vivace_status slab_fn(vv_field *field, const slab *s, vv_rect rect, void *blocks);

static vivace_status each_slab_across(vv_field *field, slab s, vv_rect rect, slab_fn *act,
                                      void *blocks) {
    for (size_t x = 0; x < field->lanes_across; x++, s.lane++) {
        s.starts = field->strip_starts + 64 * x;
        stretch run = stretches_across(field, s.starts);
        if (!next_across(field, rect, &run))
            continue;
        for (s.plane = 0; s.plane < field->sweep.program.planes; s.plane++)
            VV_TRY(act(field, &s, rect, blocks));
    }
    return VIVACE_OK;
}

static vivace_status each_slab_in_band(vv_field *field, size_t band, vv_rect rect, slab_fn *act,
                                       void *blocks) {
    uint64_t from = (uint64_t)(rect.top - field->frame.top);
    uint64_t to = (uint64_t)(rect.bottom - field->frame.top);
    for (size_t layer = 0; layer < field->lanes_down; layer++) {
        uint64_t start = vv_axis_start(&field->down, band * field->lanes_down + layer);
        slab s = {.band = band, .lane = layer * field->lanes_across};
        for (stretch run = {.next = start, .end = start + field->sweep.rows};
             next_stretch(&field->down, from, to, &run);)
            for (uint64_t done = 0; done < run.length; done += (uint64_t)s.height) {
                s.row = run.position + done - start;
                s.y = field->frame.top + run.cell + done;
                s.height = (int)VV_MIN(run.length - done, VV_ZONE - (uint64_t)(s.y & 63));
                VV_TRY(each_slab_across(field, s, rect, act, blocks));
            }
    }
    return VIVACE_OK;
}

/* Acts on every slab that holds a cell of the rectangle, or a repeat of one. */
static vivace_status each_slab(vv_field *field, vv_rect rect, slab_fn *act, void *blocks) {
    rect = vv_rect_meet(rect, field->frame);
    for (size_t band = 0; band < field->sweep.band_count && !vv_rect_is_empty(rect); band++)
        VV_TRY(each_slab_in_band(field, band, rect, act, blocks));
    return VIVACE_OK;
}

vivace_status vv_field_read(vv_field *field, vv_rect rect, vv_blocks *blocks) {
    return each_slab(field, rect, read_slab, blocks);
}

void vv_field_to_bytes(vv_field *field, const vv_array *array) {
    vv_array_clear_outside(array, field->frame);
    (void)each_slab(field, array->rect, slab_to_bytes, (void *)array);
}

static vivace_status fill_slab(vv_field *field, const slab *s, vv_rect rect, void *blocks) {
    bool cancelled = atomic_load_explicit(&field->context->cancelled, memory_order_relaxed);
    return cancelled ? VIVACE_CANCELLED : write_slab(field, s, rect, blocks);
}

typedef struct fill_job {
    vv_field *field;
    const vv_blocks *blocks;
} fill_job;

static void fill_band(void *argument, size_t band, unsigned worker) {
    (void)worker;
    const fill_job *job = argument;
    (void)each_slab_in_band(job->field, band, job->field->frame, fill_slab, (void *)job->blocks);
}

vivace_status vv_field_fill(vv_field *field, const vv_blocks *blocks) {
    field->edited = true;
    fill_job job = {field, blocks};
    vv_parallel(field->context, field->context->threads, field->sweep.band_count, fill_band, &job);
    return vv_poll(field->context);
}

void vv_field_write(vv_field *field, vv_rect rect, const vv_blocks *blocks) {
    (void)each_slab(field, rect, write_slab, (void *)blocks);
    field->edited = true;
}
