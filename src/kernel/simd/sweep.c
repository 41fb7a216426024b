/* The dense kernel. kernel/sweep.h explains the layout. Row pointers here point at column 0, so
 * the ends are at -1 and `columns`. */
#include "base/bits.h"
#include "kernel/kernels.h"
#include "kernel/simd/lines.h"
#include "kernel/simd/rows.h"

/* What closing a row needs, copied out so that it can stay in registers. */
typedef struct row_ends {
    vv_word full, after_full, west, east;
    ptrdiff_t columns;
} row_ends;

VV_INLINE row_ends row_ends_of(const vv_sweep *sweep) {
    return (row_ends){vv_load(&sweep->full), vv_load(&sweep->after_full),
                      vv_permutation(sweep->west.lane), vv_permutation(sweep->east.lane),
                      (ptrdiff_t)sweep->columns};
}

VV_INLINE void close_ends(const row_ends *ends, vv_word *row) {
    vv_word last = vv_select(ends->full, row[ends->columns - 1], row[ends->columns - 2]);
    vv_word first = vv_select(ends->after_full, row[0], row[1]);
    row[-1] = last << 1 | vv_permute(last, ends->west) >> 63;
    row[ends->columns] = first >> 1 | vv_permute(first, ends->east) << 63;
}

static void close_row(const vv_sweep *sweep, uint64_t *row) {
    row_ends ends = row_ends_of(sweep);
    close_ends(&ends, (vv_word *)row);
}

/* The row at a place in the ring, or up to one turn beyond. */
VV_INLINE vv_word *row_at(const vv_sweep *sweep, const vv_band *band, size_t place) {
    place -= place >= sweep->ring_rows ? sweep->ring_rows : 0;
    return (vv_word *)band->ring + place * sweep->row_size + 1;
}

VV_INLINE void clear_wall_columns(const vv_sweep *sweep, vv_word *row) {
    row[sweep->wall_columns[0]] &= ~vv_load(&sweep->wall_strips[0]);
    row[sweep->wall_columns[1]] &= ~vv_load(&sweep->wall_strips[1]);
}

/* Computes an even number of rows, from a place in the ring. */
VV_INLINE void step_rows(vv_circuit circuit, const vv_terms *terms, const vv_sweep *sweep,
                         const vv_band *band, size_t place, size_t count) {
    row_ends ends = row_ends_of(sweep);
    bool walled = sweep->wall_top != 0;
    ptrdiff_t stride = ends.columns + 2;
    vv_word *ring = row_at(sweep, band, 0);
    vv_word *ring_last = row_at(sweep, band, sweep->ring_rows - 1);
    vv_word *rows[4];
    rows[2] = row_at(sweep, band, place);
    rows[3] = rows[2] == ring_last ? ring : rows[2] + stride;
    for (; count > 0; count -= 2) {
        rows[0] = rows[2];
        rows[1] = rows[3];
        rows[2] = rows[1] == ring_last ? ring : rows[1] + stride;
        rows[3] = rows[2] == ring_last ? ring : rows[2] + stride;
        step_pair(circuit, terms, rows, ends.columns);
        if (walled) {
            clear_wall_columns(sweep, rows[0]);
            clear_wall_columns(sweep, rows[1]);
        }
        close_ends(&ends, rows[0]);
        close_ends(&ends, rows[1]);
    }
}

/* The same for a rule that is not life-like. */
static void step_lines(const vv_sweep *sweep, const vv_band *band, size_t place, size_t count,
                       bool odd) {
    row_ends ends = row_ends_of(sweep);
    ptrdiff_t stride = ends.columns + 2;
    vv_word *spare = (vv_word *)band->spare;
    for (; count > 0; count--, place++) {
        vv_word *above = row_at(sweep, band, place);
        const vv_word *own = row_at(sweep, band, place + 1);
        const vv_word *below = row_at(sweep, band, place + 2);
        for (ptrdiff_t x = 0; x < ends.columns; x += VV_MAX_LINE) {
            vv_lines lines = {above + x,
                              own + x,
                              below + x,
                              stride,
                              spare + x,
                              stride,
                              VV_MIN(ends.columns - x, VV_MAX_LINE)};
            VV_WIDTH(vv_step_lines)(&sweep->program, odd, &lines);
        }
        for (ptrdiff_t at = 0; at < (ptrdiff_t)sweep->row_size; at += stride) {
            for (ptrdiff_t x = at; x < at + ends.columns; x++)
                above[x] = spare[x];
            if (sweep->wall_top)
                clear_wall_columns(sweep, above + at);
            close_ends(&ends, above + at);
        }
    }
}

/* Clears the walls among the band's rows `from` to `to`, where `from` is at a place in the ring.
 * Layers are all full on a plane, so a wall can only be in a few rows of a band and its loans. */
static void clear_wall_rows(const vv_sweep *sweep, const vv_band *band, size_t place,
                            ptrdiff_t from, ptrdiff_t to) {
    ptrdiff_t rows = (ptrdiff_t)sweep->rows;
    ptrdiff_t wall = (ptrdiff_t)(sweep->wall_top % sweep->rows);
    const ptrdiff_t candidates[] = {-1, rows - 1, wall - rows, wall, wall + rows};
    for (size_t i = 0; i < VV_COUNT(candidates); i++) {
        if (candidates[i] < from || candidates[i] >= to)
            continue;
        vv_word y = vv_load(&band->top) + (uint64_t)candidates[i];
        vv_word inside = -((~y & (y - sweep->wall_top)) >> 63);
        vv_word *row = row_at(sweep, band, place + (size_t)(candidates[i] - from)) - 1;
        for (size_t x = 0; x < sweep->row_size; x++)
            row[x] &= inside;
    }
}

/* Only the first generation of a wave meets rows that are not in the cache. Each generation of the
 * wave before fetches its part of them, so that memory is never waited for. */
VV_INLINE void prefetch_part(const vv_sweep *sweep, const vv_band *band, ptrdiff_t from,
                             ptrdiff_t part, ptrdiff_t parts) {
    if (from + (ptrdiff_t)sweep->stage >= (ptrdiff_t)sweep->ring_rows)
        return;
    const char *rows = (const char *)row_at(sweep, band, band->first + (size_t)from);
    ptrdiff_t size = (ptrdiff_t)(sweep->stage * sweep->row_size * sizeof(vv_word)) / parts;
    for (ptrdiff_t at = part * size; at < (part + 1) * size; at += 64)
        __builtin_prefetch(rows + at, 0, 2);
}

/* VV_CIRCUITS stands for the line kernel. */
VV_INLINE void step_band(vv_circuit circuit, const vv_sweep *sweep, const vv_band *band,
                         ptrdiff_t generations, bool odd) {
    vv_terms terms = VV_TERMS_OF(sweep->program.steps[0].logic);
    ptrdiff_t stage = (ptrdiff_t)sweep->stage;
    ptrdiff_t rows = (ptrdiff_t)(sweep->rows + sweep->rows % 2);
    for (ptrdiff_t front = 0; front < rows + 2 * (generations - 1); front += stage)
        for (ptrdiff_t done = 0; done < generations; done++) {
            ptrdiff_t borrowed = generations - 1 - done; /* rows still needed on each side */
            ptrdiff_t from = VV_MAX(front - 2 * done, 0);
            ptrdiff_t to = VV_MIN(front + stage - 2 * done, rows + 2 * borrowed);
            if (from >= to)
                break;
            size_t place = band->first + (size_t)from;
            if (sweep->streams)
                prefetch_part(sweep, band, front + stage + 2, done, generations);
            if (circuit == VV_CIRCUITS)
                step_lines(sweep, band, place, (size_t)(to - from), odd ^ (done & 1));
            else
                step_rows(circuit, &terms, sweep, band, place, (size_t)(to - from));
            if (sweep->wall_top)
                clear_wall_rows(sweep, band, place, from - borrowed, to - borrowed);
        }
}

/* A row counted from the band's first, which may be the one before it. */
VV_INLINE vv_word *whole_row(const vv_sweep *sweep, const vv_band *band, ptrdiff_t y) {
    ptrdiff_t place = (ptrdiff_t)band->first + y;
    return row_at(sweep, band, (size_t)(place < 0 ? place + (ptrdiff_t)sweep->ring_rows : place)) -
           1;
}

static void write_loans(const vv_sweep *sweep, const vv_band *band, unsigned set) {
    ptrdiff_t stride = (ptrdiff_t)sweep->row_size;
    ptrdiff_t depth = (ptrdiff_t)sweep->depth;
    vv_word full = vv_load(&band->full);
    vv_word after_full = vv_load(&band->after_full);
    for (ptrdiff_t i = 0; i < depth; i++) {
        vv_word *upwards = (vv_word *)band->lent[set] + i * stride;
        vv_word *downwards = upwards + depth * stride;
        const vv_word *head = whole_row(sweep, band, i);
        const vv_word *later_head = whole_row(sweep, band, i + 1);
        const vv_word *tail = whole_row(sweep, band, (ptrdiff_t)sweep->rows - 1 - i);
        const vv_word *earlier_tail = whole_row(sweep, band, (ptrdiff_t)sweep->rows - 2 - i);
        for (ptrdiff_t x = 0; x < stride; x++) {
            upwards[x] = vv_select(after_full, head[x], later_head[x]);
            downwards[x] = vv_select(full, tail[x], earlier_tail[x]);
        }
    }
}

static void lend(const vv_sweep *sweep, size_t band) {
    write_loans(sweep, &sweep->bands[band], sweep->lending);
}

static void borrow(const vv_sweep *sweep, size_t index, ptrdiff_t count) {
    const vv_band *band = &sweep->bands[index];
    const vv_band *previous = index > 0 ? band - 1 : band + sweep->band_count - 1;
    const vv_band *next = index + 1 < sweep->band_count ? band + 1 : sweep->bands;
    const vv_word *own_loans = (vv_word *)band->lent[sweep->lending];
    const vv_word *previous_loans = (vv_word *)previous->lent[sweep->lending];
    const vv_word *next_loans = (vv_word *)next->lent[sweep->lending];
    vv_word first_layer = vv_load(&sweep->first_layer);
    vv_word last_layer = vv_load(&sweep->last_layer);
    vv_word from_above = vv_permutation(sweep->above.lane);
    vv_word from_below = vv_permutation(sweep->below.lane);
    ptrdiff_t stride = (ptrdiff_t)sweep->row_size;
    ptrdiff_t downwards = (ptrdiff_t)sweep->depth * stride;
    for (ptrdiff_t i = 0; i < count; i++) {
        vv_word *above = whole_row(sweep, band, -1 - i);
        vv_word *below = whole_row(sweep, band, (ptrdiff_t)sweep->rows + i);
        for (ptrdiff_t x = 0, at = i * stride; x < stride; x++, at++) {
            above[x] = vv_permute(
                vv_select(last_layer, previous_loans[downwards + at], own_loans[downwards + at]),
                from_above);
            below[x] =
                vv_permute(vv_select(first_layer, next_loans[at], own_loans[at]), from_below);
        }
    }
}

static void pass(const vv_sweep *sweep, size_t index, size_t generations, bool odd) {
    vv_band *band = &sweep->bands[index];
    ptrdiff_t depth = (ptrdiff_t)generations;
    borrow(sweep, index, depth);
    band->first += (band->first < generations ? sweep->ring_rows : 0) - generations;
    vv_circuit circuit = sweep->program.steps[0].logic.circuit;
    if (!sweep->program.life_like)
        step_band(VV_CIRCUITS, sweep, band, depth, odd);
    else
        VV_WITH_CIRCUIT(circuit, step_band, sweep, band, depth, odd);
    write_loans(sweep, band, !sweep->lending);
}

/* The lanes in which a band's row is not a repeat. */
VV_INLINE vv_word own_lanes(const vv_sweep *sweep, const vv_band *band, size_t y) {
    return y + 1 < sweep->rows ? vv_splat(UINT64_MAX) : vv_load(&band->full);
}

/* `cells` is in the first plane. */
VV_INLINE vv_word counted(const vv_sweep *sweep, const vv_word *cells, vv_counted which) {
    vv_word others = {0};
    for (size_t at = sweep->columns + 2; at < sweep->row_size; at += sweep->columns + 2)
        others |= cells[at];
    return VV_COUNTED(which, *cells, others);
}

VV_INLINE uint64_t sum_of_lanes(vv_word fields) {
    uint64_t sum = 0;
    for (int lane = 0; lane < LANES_64; lane++)
        sum += vv_sum_of_fields(fields[lane]);
    return sum;
}

static uint64_t count(const vv_sweep *sweep, size_t index, vv_counted which) {
    const vv_band *band = &sweep->bands[index];
    vv_word full = vv_load(&sweep->full);
    uint64_t total = 0;
    vv_word fields = {0};
    size_t added = 0;
    for (size_t y = 0; y < sweep->rows; y++) {
        const vv_word *row = row_at(sweep, band, band->first + y);
        vv_word own = own_lanes(sweep, band, y);
        vv_word mask = own & full;
        for (size_t x = sweep->columns; x-- > 0; mask = own) {
            vv_word cells = counted(sweep, row + x, which) & mask;
            VV_COUNT_IN_FIELDS(cells);
            fields += cells;
            if (++added % VV_WORDS_PER_FIELD_SUM == 0) {
                total += sum_of_lanes(fields);
                fields = vv_splat(0);
            }
        }
    }
    return total + sum_of_lanes(fields);
}

static void project(const vv_sweep *sweep, size_t index, uint64_t *columns, vv_lanes *first,
                    vv_lanes *end) {
    const vv_band *band = &sweep->bands[index];
    vv_word empty_so_far = vv_splat(UINT64_MAX);
    vv_word empty_rows = {0};
    vv_word after_last = {0};
    for (size_t y = 0; y < sweep->rows; y++) {
        const vv_word *row = row_at(sweep, band, band->first + y);
        vv_word any = {0};
        for (size_t x = 0; x < sweep->columns; x++) {
            vv_word cells = counted(sweep, row + x, VV_ANY_STATE);
            any |= cells;
            ((vv_word *)columns)[x] |= cells;
        }
        vv_word live = (vv_word)(any != 0) & own_lanes(sweep, band, y);
        empty_so_far &= ~live;
        empty_rows -= empty_so_far;
        after_last = vv_select(live, vv_splat(y + 1), after_last);
    }
    *(vv_word *)first = empty_rows;
    *(vv_word *)end = after_last;
}

static void transpose(uint64_t *vectors) {
    vv_transpose_bits((vv_word *)vectors, 64);
}

const vv_sweep_kernels VV_WIDTH(vv_sweep_kernels) = {
    .pass = pass,
    .close_row = close_row,
    .lend = lend,
    .count = count,
    .project = project,
    .transpose = transpose,
};
