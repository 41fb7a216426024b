/* The batch kernel. kernel/batch.h explains the layout.
 *
 * Packing has two stages. Eight grids at a time become one array in the scratch, with a grid in
 * each bit of a byte. Transposing squares of those bytes then gives a vector for each cell. */
#include <string.h>

#include "base/bits.h"
#include "kernel/kernels.h"
#include "kernel/simd/lines.h"
#include "kernel/simd/rows.h"

enum { BYTES = VV_VECTOR_BYTES };

VV_INLINE ptrdiff_t pitch_of(const vv_group *group) {
    return (ptrdiff_t)group->width + 2;
}

VV_INLINE ptrdiff_t plane_size(const vv_group *group) {
    return (ptrdiff_t)vv_group_plane_size(group->width, group->height);
}

VV_INLINE vv_word *first_row(const vv_group *group, unsigned plane) {
    return (vv_word *)group->rows + plane * plane_size(group) +
           (group->raised ? 2 : 3) * pitch_of(group) + 1;
}

VV_INLINE void close_ends(vv_word *row, ptrdiff_t width) {
    row[-1] = row[width - 1];
    row[width] = row[0];
}

/* From one row of the next sweep to the one after it. */
VV_INLINE ptrdiff_t sweep_pitch(const vv_group *group) {
    return group->raised ? -pitch_of(group) : pitch_of(group);
}

/* Fills the rows beyond the two edges, and returns the row that the sweep starts on. On a bounded
 * plane nothing is ever written to the rows' ends, which stay dead. */
VV_INLINE vv_word *begin_sweep(const vv_group *group, unsigned plane) {
    ptrdiff_t height = (ptrdiff_t)group->height;
    ptrdiff_t width = (ptrdiff_t)group->width;
    bool walled = group->walled;
    ptrdiff_t pitch = sweep_pitch(group);
    vv_word *first = first_row(group, plane) - (group->raised ? (height - 1) * pitch : 0);
    vv_word *last = first + (height - 1) * pitch;
    for (ptrdiff_t x = -1; x <= width; x++) {
        first[x - pitch] = walled ? vv_splat(0) : last[x];
        last[x + pitch] = walled ? vv_splat(0) : first[x];
    }
    return first;
}

VV_INLINE void step_group(vv_circuit circuit, const vv_group *group) {
    vv_terms terms = VV_TERMS_OF(group->program->steps[0].logic);
    ptrdiff_t width = (ptrdiff_t)group->width;
    ptrdiff_t height = (ptrdiff_t)group->height;
    bool walled = group->walled;
    ptrdiff_t pitch = sweep_pitch(group);
    vv_word *first = begin_sweep(group, 0);
    for (ptrdiff_t y = 0; y < height; y += 2) {
        vv_word *row = first + y * pitch;
        vv_word *const rows[4] = {row - pitch, row, row + pitch, row + 2 * pitch};
        step_pair(circuit, &terms, rows, width);
        if (!walled) {
            close_ends(rows[0], width);
            close_ends(rows[1], width);
        }
    }
}

/* The same for a rule that is not life-like, whose kernel does not work in place. */
static void step_lines(const vv_group *group) {
    ptrdiff_t width = (ptrdiff_t)group->width;
    ptrdiff_t south = pitch_of(group);
    vv_word *spare = (vv_word *)group->scratch;
    vv_word *row = begin_sweep(group, 0);
    for (unsigned plane = 1; plane < group->program->planes; plane++)
        begin_sweep(group, plane);
    for (size_t y = 0; y < group->height; y++, row += sweep_pitch(group)) {
        for (ptrdiff_t x = 0; x < width; x += VV_MAX_LINE) {
            vv_lines lines = {row + x - south,
                              row + x,
                              row + x + south,
                              plane_size(group),
                              spare + x,
                              width,
                              VV_MIN(width - x, VV_MAX_LINE)};
            VV_WIDTH(vv_step_lines)(group->program, group->raised, &lines);
        }
        for (ptrdiff_t plane = 0; plane < group->program->planes; plane++) {
            vv_word *next = row - sweep_pitch(group) + plane * plane_size(group);
            for (ptrdiff_t x = 0; x < width; x++)
                next[x] = spare[plane * width + x];
            if (!group->walled)
                close_ends(next, width);
        }
    }
}

static void step(vv_group *group) {
    if (group->program->life_like)
        VV_WITH_CIRCUIT(group->program->steps[0].logic.circuit, step_group, group);
    else
        step_lines(group);
    group->raised = !group->raised;
}

/* Swaps the odd runs of `side` bytes in `a` with the even ones in `b`. */
VV_INLINE void swap_runs(vv_word *a, vv_word *b, unsigned side) {
    if (side < 4) {
        vv_word evens = vv_splat(side == 1 ? 0x00FF00FF00FF00FFU : 0x0000FFFF0000FFFFU);
        vv_word first = vv_select(evens, *a, *b << 8 * side);
        *b = vv_select(evens, *a >> 8 * side, *b);
        *a = first;
        return;
    }
    vv_word32 lanes = vv_lane_numbers();
    vv_word32 index = lanes + (lanes / (side / 4) & 1) * (LANES_32 - side / 4);
    vv_word first = (vv_word)vv_pick((vv_word32)*a, (vv_word32)*b, index);
    *b = (vv_word)vv_pick((vv_word32)*a, (vv_word32)*b, index + side / 4);
    *a = first;
}

static void transpose_bytes(vv_word square[BYTES]) {
    VV_UNROLLED for (unsigned side = 1; side < BYTES; side *= 2) {
        for (unsigned start = 0; start < BYTES; start += 2 * side)
            for (unsigned i = start; i < start + side; i++)
                swap_runs(&square[i], &square[i + side], side);
    }
}

/* Moves the cells between the scratch and the rows. */
VV_INLINE void exchange(const vv_group *group, unsigned plane, bool to_rows) {
    size_t cells = group->width * group->height;
    size_t vectors = (cells + BYTES - 1) / BYTES;
    vv_word *cell = first_row(group, plane);
    vv_word square[BYTES] = {0};
    for (size_t v = 0, x = 0; v < vectors; v++) {
        vv_word *scratch = (vv_word *)group->scratch + v;
        if (to_rows) {
            for (size_t i = 0; i < BYTES; i++)
                square[i] = scratch[i * vectors];
            transpose_bytes(square);
        }
        for (size_t i = 0; i < VV_MIN(BYTES, cells - v * BYTES); i++, cell++) {
            *(to_rows ? cell : &square[i]) = to_rows ? square[i] : *cell;
            if (++x == group->width) {
                x = 0;
                cell += 2;
            }
        }
        if (!to_rows) {
            transpose_bytes(square);
            for (size_t i = 0; i < BYTES; i++)
                scratch[i * vectors] = square[i];
        }
    }
}

/* Merges a plane of `size` bytes from each of `count` grids, and ORs them all into `seen`. */
VV_INLINE vv_word merge(const uint8_t *grids, size_t stride, size_t count, size_t size,
                        unsigned plane, vv_word *seen) {
    vv_word merged = {0};
    for (size_t i = 0; i < count; i++) {
        vv_word bytes = {0};
        memcpy(&bytes, grids + i * stride, size);
        __builtin_prefetch(grids + (i + 8) * stride, 0, 2);
        merged |= (bytes >> plane & VV_LOW_BITS) << i;
        *seen |= bytes;
    }
    return merged;
}

/* The first plane overwrites the cells, and the others add to them. */
VV_INLINE void split(vv_word merged, uint8_t *grids, size_t stride, size_t count, size_t size,
                     unsigned plane) {
    for (size_t i = 0; i < count; i++) {
        vv_word bytes = {0};
        if (plane)
            memcpy(&bytes, grids + i * stride, size);
        bytes |= (merged >> i & VV_LOW_BITS) << plane;
        __builtin_prefetch(grids + (i + 8) * stride, 1, 2);
        memcpy(grids + i * stride, &bytes, size);
    }
}

VV_INLINE vv_word pack_plane(vv_group *group, unsigned plane, const uint8_t *grids, size_t stride) {
    size_t cells = group->width * group->height;
    vv_word *scratch = (vv_word *)group->scratch;
    vv_word seen = {0};
    for (size_t first = 0; first < group->count; first += 8) {
        const uint8_t *from = grids + first * stride;
        size_t count = VV_MIN(group->count - first, 8);
        size_t at = 0;
        for (; count == 8 && at + BYTES <= cells; at += BYTES)
            *scratch++ = merge(from + at, stride, 8, BYTES, plane, &seen);
        for (; at < cells; at += BYTES)
            *scratch++ = merge(from + at, stride, count, VV_MIN(BYTES, cells - at), plane, &seen);
    }
    exchange(group, plane, true);
    for (size_t y = 0; y < group->height && !group->walled; y++)
        close_ends(first_row(group, plane) + (ptrdiff_t)y * pitch_of(group),
                   (ptrdiff_t)group->width);
    return seen;
}

static uint8_t pack(vv_group *group, const uint8_t *grids, size_t stride) {
    vv_word seen = pack_plane(group, 0, grids, stride);
    for (unsigned plane = 1; plane < group->program->planes; plane++)
        pack_plane(group, plane, grids, stride);
    uint8_t bits = 0;
    for (int i = 0; i < BYTES; i++)
        bits |= (uint8_t)(seen[i / 8] >> i % 8 * 8);
    return bits;
}

VV_INLINE void unpack_plane(const vv_group *group, unsigned plane, uint8_t *grids, size_t stride) {
    size_t cells = group->width * group->height;
    const vv_word *scratch = (const vv_word *)group->scratch;
    exchange(group, plane, false);
    for (size_t first = 0; first < group->count; first += 8) {
        uint8_t *to = grids + first * stride;
        size_t count = VV_MIN(group->count - first, 8);
        size_t at = 0;
        for (; count == 8 && at + BYTES <= cells; at += BYTES)
            split(*scratch++, to + at, stride, 8, BYTES, plane);
        for (; at < cells; at += BYTES)
            split(*scratch++, to + at, stride, count, VV_MIN(BYTES, cells - at), plane);
    }
}

static void unpack(const vv_group *group, uint8_t *grids, size_t stride) {
    unpack_plane(group, 0, grids, stride);
    for (unsigned plane = 1; plane < group->program->planes; plane++)
        unpack_plane(group, plane, grids, stride);
}

const vv_batch_kernels VV_WIDTH(vv_batch_kernels) = {.pack = pack, .unpack = unpack, .step = step};
