/* Loading, advancing and storing the rows of one chunk. The circuit's lines are columns, which
 * leaves no sums to keep from one row to the next. */
#pragma once

#include "engine/cuda/device/sheet.h"

typedef struct vv_row {
    vv_word word[VV_CHUNK_WORDS];
} vv_row;

/* Both halves of a chunk, each between those of the chunks to its west and east. */
typedef struct vv_fetched {
    vv_half half[2][3];
} vv_fetched;

/* A thread's place in the sheet, and what it needs to compute there. */
typedef struct vv_walker {
    const vv_pass_job *job;
    vv_circuit circuit;
    bool walled;
    vv_terms terms;
    vv_row inside; /* the columns between a plane's walls */
    uint32_t halo; /* the sheet's, as a constant if it can be */
    uint32_t chunk, fetch_y;
} vv_walker;

VV_GATE vv_fetched vv_fetch(vv_walker *walker) {
    const vv_sheet *sheet = &walker->job->sheet;
    const vv_half *from = (const vv_half *)sheet->words + walker->chunk +
                          (size_t)walker->fetch_y * (2 * sheet->chunks);
    vv_fetched fetched;
    VV_UNROLLED for (int half = 0; half < 2; half++, from += sheet->chunks) {
        VV_UNROLLED for (int i = 0; i < 3; i++) {
            fetched.half[half][i] = from[i - 1];
        }
    }
    walker->fetch_y = walker->fetch_y + 1 == sheet->height ? 0 : walker->fetch_y + 1;
    return fetched;
}

/* Above the grid, y wraps round to a large number. */
VV_GATE vv_row vv_within_walls(const vv_walker *walker, vv_row row, uint32_t y) {
    uint32_t row_inside = y < walker->job->sheet.height;
    VV_UNROLLED for (int i = 0; walker->walled && i < VV_CHUNK_WORDS; i++) {
        row.word[i] = VV_WALL_WORDS >> i & 1
                          ? VV_LUT3(0x80, row.word[i], walker->inside.word[i], -row_inside)
                          : vv_times(row.word[i], row_inside);
    }
    return row;
}

/* Adds the halo: the highest bits from the west, and the lowest from the east. */
VV_GATE vv_row vv_with_halo(const vv_walker *walker, const vv_fetched *fetched, uint32_t y) {
    uint32_t shift = vv_own_bits(walker->halo);
    vv_row row;
    VV_UNROLLED for (int i = 0; i < VV_CHUNK_WORDS; i++) {
        const vv_half *halves = fetched->half[i / VV_HALF];
        row.word[i] = (halves[0].word[i % VV_HALF] >> shift) + halves[1].word[i % VV_HALF] +
                      (halves[2].word[i % VV_HALF] << shift);
    }
    return vv_within_walls(walker, row, y);
}

VV_GATE vv_word vv_next_word(const vv_walker *walker, vv_sum west, vv_line own, vv_sum east) {
    if (walker->circuit != VV_CIRCUIT_TAILORED)
        return vv_next(walker->circuit, &walker->terms, west, own, east);
    vv_sum low = vv_add(west.ones, own.sum.ones, east.ones);
    vv_sum high = vv_add(west.twos, own.sum.twos, east.twos);
    return vv_tailored(low.twos, high.ones, high.twos, own.cell, low.ones);
}

VV_GATE vv_row vv_next_row(const vv_walker *walker, vv_row above, vv_row middle, vv_row below,
                           uint32_t y) {
    enum { LAST = VV_CHUNK_WORDS - 1 };
    vv_line lines[VV_CHUNK_WORDS];
    VV_UNROLLED for (int i = 0; i <= LAST; i++) {
        lines[i] = vv_line_of(above.word[i], middle.word[i], below.word[i]);
    }
    vv_sum west = {lines[LAST].sum.ones << 1, lines[LAST].sum.twos << 1};
    vv_sum east = {lines[0].sum.ones >> 1, lines[0].sum.twos >> 1};
    vv_row next;
    VV_UNROLLED for (int i = 0; i <= LAST; i++) {
        next.word[i] = vv_next_word(walker, i > 0 ? lines[i - 1].sum : west, lines[i],
                                    i < LAST ? lines[i + 1].sum : east);
    }
    return vv_within_walls(walker, next, y);
}

VV_GATE vv_half vv_half_of(vv_row row, int half, vv_word mask) {
    vv_half words;
    VV_UNROLLED for (int i = 0; i < VV_HALF; i++) {
        words.word[i] = row.word[half * VV_HALF + i] & mask;
    }
    return words;
}

/* Skips a row below the grid. */
VV_GATE void vv_store(const vv_walker *walker, vv_row row, uint32_t y) {
    const vv_pass_job *job = walker->job;
    if (y >= job->sheet.height)
        return;
    vv_half *to = (vv_half *)job->next + walker->chunk + (size_t)y * (2 * job->sheet.chunks);
    VV_UNROLLED for (int half = 0; half < 2; half++, to += job->sheet.chunks) {
        *to = vv_half_of(row, half, UINT32_MAX >> 2 * walker->halo << walker->halo);
    }
}

/* Like vv_word_mask() for the whole grid, but with the halo. */
VV_GATE vv_word vv_inside_mask(const vv_sheet *sheet, uint32_t chunk, uint32_t word) {
    uint32_t first = chunk * VV_CHUNK(sheet->halo) + word;
    uint32_t left = sheet->margin + VV_HALO_CELLS(sheet->halo);
    return (vv_word)((UINT64_C(1) << vv_teeth_before(first, left + sheet->width, 32)) -
                     (UINT64_C(1) << vv_teeth_before(first, left, 32)));
}

/* Starts `back` rows above row y. */
VV_GATE vv_walker vv_walker_at(const vv_pass_job *job, vv_circuit circuit, bool walled,
                               uint32_t halo, uint32_t chunk, uint32_t y, uint32_t back) {
    uint32_t height = job->sheet.height;
    vv_walker walker = {.job = job, .circuit = circuit, .walled = walled, .halo = halo};
    walker.terms = vv_terms_from(job->terms);
    walker.chunk = chunk;
    walker.fetch_y = (y + height - back % height) % height;
    VV_UNROLLED for (uint32_t i = 0; i < VV_CHUNK_WORDS; i++) {
        walker.inside.word[i] = vv_inside_mask(&job->sheet, chunk, i);
    }
    return walker;
}
