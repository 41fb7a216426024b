/* Loading, advancing and storing the rows of one chunk. The circuit's lines are columns, which
 * leaves no sums to keep from one row to the next. */
#pragma once

#include "engine/cuda/device/sheet.h"

typedef struct vv_row {
    vv_word word[VV_CHUNK_WORDS];
} vv_row;

typedef struct vv_pair {
    vv_row upper, lower;
} vv_pair;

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
    vv_word row_inside = y < walker->job->sheet.height ? UINT32_MAX : 0;
    VV_UNROLLED for (int i = 0; walker->walled && i < VV_CHUNK_WORDS; i++) {
        row.word[i] = VV_LUT3(0x80, row.word[i], walker->inside.word[i], row_inside);
    }
    return row;
}

/* Adds the halo: bit 30 from the west as bit 0, and bit 1 from the east as bit 31. */
VV_GATE vv_row vv_with_halo(const vv_walker *walker, const vv_fetched *fetched, uint32_t y) {
    vv_row row;
    VV_UNROLLED for (int i = 0; i < VV_CHUNK_WORDS; i++) {
        const vv_half *halves = fetched->half[i / VV_HALF];
        row.word[i] = (halves[0].word[i % VV_HALF] >> 30) + halves[1].word[i % VV_HALF] +
                      (halves[2].word[i % VV_HALF] << 30);
    }
    return vv_within_walls(walker, row, y);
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
        next.word[i] = vv_next(walker->circuit, &walker->terms, i > 0 ? lines[i - 1].sum : west,
                               lines[i], i < LAST ? lines[i + 1].sum : east);
    }
    return vv_within_walls(walker, next, y);
}

/* The next generation of rows y and y + 1. */
VV_GATE vv_pair vv_next_pair(const vv_walker *walker, vv_row above, vv_pair pair, vv_row below,
                             uint32_t y) {
    vv_pair next = {vv_next_row(walker, above, pair.upper, pair.lower, y),
                    vv_next_row(walker, pair.upper, pair.lower, below, y + 1)};
    return next;
}

VV_GATE vv_half vv_half_of(vv_row row, int half, vv_word mask) {
    vv_half words;
    VV_UNROLLED for (int i = 0; i < VV_HALF; i++) {
        words.word[i] = row.word[half * VV_HALF + i] & mask;
    }
    return words;
}

VV_GATE void vv_store_row(const vv_walker *walker, vv_row row, uint32_t y) {
    const vv_pass_job *job = walker->job;
    vv_half *to = (vv_half *)job->next + walker->chunk + (size_t)y * (2 * job->sheet.chunks);
    VV_UNROLLED for (int half = 0; half < 2; half++, to += job->sheet.chunks) {
        *to = vv_half_of(row, half, 0x7FFFFFFE);
    }
}

/* Stores rows y and y + 1, as far as they are in the grid. */
VV_GATE void vv_store(const vv_walker *walker, vv_pair pair, uint32_t y) {
    if (y < walker->job->sheet.height)
        vv_store_row(walker, pair.upper, y);
    if (y + 1 < walker->job->sheet.height)
        vv_store_row(walker, pair.lower, y + 1);
}

/* Like vv_word_mask() for the whole grid, but with the halo. */
VV_GATE vv_word vv_inside_mask(const vv_sheet *sheet, uint32_t chunk, uint32_t word) {
    uint32_t first = chunk * VV_CHUNK + word;
    uint32_t left = sheet->margin + VV_CHUNK_WORDS;
    return (vv_word)((UINT64_C(1) << vv_teeth_before(first, left + sheet->width, 32)) -
                     (UINT64_C(1) << vv_teeth_before(first, left, 32)));
}

/* Starts `back` rows above row y. */
VV_GATE vv_walker vv_walker_at(const vv_pass_job *job, vv_circuit circuit, bool walled,
                               uint32_t chunk, uint32_t y, uint32_t back) {
    uint32_t height = job->sheet.height;
    vv_walker walker = {.job = job, .circuit = circuit, .walled = walled};
    walker.terms = vv_terms_from(job->terms);
    walker.chunk = chunk;
    walker.fetch_y = (y + height - back % height) % height;
    VV_UNROLLED for (uint32_t i = 0; i < VV_CHUNK_WORDS; i++) {
        walker.inside.word[i] = vv_inside_mask(&job->sheet, chunk, i);
    }
    return walker;
}
