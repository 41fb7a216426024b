/* Finding cells in a sheet, and the kernels that move and count them. jobs.h has the layout. */
#pragma once

#include "base/low_bits.h"
#include "engine/cuda/device/thread.h"

VV_GATE vv_word *vv_sheet_word(const vv_sheet *sheet, uint32_t y, uint32_t chunk, uint32_t word) {
    size_t half_row = (size_t)y * 2 + word / VV_HALF;
    return sheet->words + (half_row * sheet->chunks + chunk) * VV_HALF + word % VV_HALF;
}

VV_GATE vv_word *vv_word_at(const vv_sheet *sheet, uint32_t y, uint32_t position) {
    return vv_sheet_word(sheet, y, position / VV_CHUNK(sheet->halo), position % VV_CHUNK_WORDS);
}

VV_GATE uint32_t vv_bit_at(const vv_sheet *sheet, uint32_t position) {
    return sheet->halo + position % VV_CHUNK(sheet->halo) / VV_CHUNK_WORDS;
}

/* The bits of a word that are not halo. */
VV_GATE uint32_t vv_own_bits(uint32_t halo) {
    return 32 - 2 * halo;
}

/* How many of the positions `first`, `first` + 8, ... lie before `end`, up to `most`. */
VV_GATE uint32_t vv_teeth_before(uint32_t first, uint32_t end, uint32_t most) {
    return end > first ? vv_least((end - first + VV_CHUNK_WORDS - 1) / VV_CHUNK_WORDS, most) : 0;
}

/* The bits of a word that hold the cells from `left` up to `right`. */
VV_GATE vv_word vv_word_mask(const vv_sheet *sheet, uint32_t chunk, uint32_t word, uint32_t left,
                             uint32_t right) {
    uint32_t first = chunk * VV_CHUNK(sheet->halo) + word;
    uint32_t bits = vv_own_bits(sheet->halo);
    return ((1U << vv_teeth_before(first, sheet->margin + right, bits)) -
            (1U << vv_teeth_before(first, sheet->margin + left, bits)))
           << sheet->halo;
}

/* Cells x, x + 8, ... of a row as consecutive bits, at most 30. x wraps round. */
VV_GATE vv_word vv_comb(const vv_sheet *sheet, uint32_t y, int64_t x, uint32_t count) {
    int32_t width = (int32_t)sheet->width;
    int32_t remainder = (int32_t)x % width;
    uint32_t cell = (uint32_t)(remainder < 0 ? remainder + width : remainder);
    vv_word comb = 0;
    for (uint32_t done = 0; done < count;) {
        uint32_t position = cell + sheet->margin;
        uint32_t bit = vv_bit_at(sheet, position);
        uint32_t run =
            vv_teeth_before(cell, sheet->width, vv_least(count - done, 32 - sheet->halo - bit));
        comb |= (*vv_word_at(sheet, y, position) >> bit & ((1U << run) - 1)) << done;
        done += run;
        cell = (cell + run * VV_CHUNK_WORDS) % sheet->width;
    }
    return comb;
}

typedef struct vv_place {
    uint32_t y, chunk, word;
} vv_place;

VV_GATE vv_place vv_place_of(const vv_words_job *job, uint64_t id) {
    uint64_t chunk = id / VV_CHUNK_WORDS;
    vv_place place = {job->area.top + (uint32_t)(chunk / job->chunk_count),
                      (job->first_chunk + (uint32_t)(chunk % job->chunk_count)) % job->sheet.chunks,
                      (uint32_t)(id % VV_CHUNK_WORDS)};
    return place;
}

/* Other threads may read the word as it is replaced, but only the grid's own cells in it, which
 * stay as they are. */
VV_GATE void vv_renew_margins(const vv_words_job *job, uint64_t id) {
    const vv_sheet *sheet = &job->sheet;
    vv_place at = vv_place_of(job, id);
    int64_t x = (int64_t)(at.chunk * VV_CHUNK(sheet->halo) + at.word) - sheet->margin;
    *vv_sheet_word(sheet, at.y, at.chunk, at.word) =
        vv_comb(sheet, at.y, x, vv_own_bits(sheet->halo)) << sheet->halo;
}

VV_GATE void vv_clear_area(const vv_words_job *job, uint64_t id) {
    vv_place at = vv_place_of(job, id);
    *vv_sheet_word(&job->sheet, at.y, at.chunk, at.word) &=
        ~vv_word_mask(&job->sheet, at.chunk, at.word, job->area.left, job->area.right);
}

/* Bit i to bit 8i. */
VV_GATE uint64_t vv_spread(vv_word comb) {
    return VV_SPREAD_BITS(comb & 0x7F) | (uint64_t)(comb & 0x80) << 49;
}

VV_GATE vv_word vv_gather(uint64_t row) {
    return (vv_word)VV_PACK_LOW_BITS(row);
}

/* The bits of a block's row that are in the area, which the block overlaps. */
VV_GATE uint64_t vv_row_mask(vv_area area, int32_t x, int32_t y) {
    if (y < (int32_t)area.top || y >= (int32_t)area.bottom)
        return 0;
    int32_t before = (int32_t)area.left - x;
    int32_t after = x + 64 - (int32_t)area.right;
    return UINT64_MAX << (before > 0 ? before : 0) & UINT64_MAX >> (after > 0 ? after : 0);
}

VV_GATE void vv_read_blocks(const vv_blocks_job *job, uint64_t id) {
    vv_corner corner = job->corners[id / 64];
    int32_t y = corner.y + (int32_t)(id % 64);
    uint64_t mask = vv_row_mask(job->area, corner.x, y);
    uint64_t row = 0;
    for (int i = 0; mask && i < VV_CHUNK_WORDS; i++)
        row |= vv_spread(vv_comb(&job->sheet, (uint32_t)y, corner.x + i, 8)) << i;
    job->rows[id] = row & mask;
}

VV_GATE void vv_write_blocks(const vv_blocks_job *job, uint64_t id) {
    uint64_t row = id / VV_CHUNK_WORDS;
    int32_t offset = (int32_t)(id % VV_CHUNK_WORDS);
    vv_corner corner = job->corners[row / 64];
    int32_t y = corner.y + (int32_t)(row % 64);
    vv_word comb = vv_gather((job->rows[row] & vv_row_mask(job->area, corner.x, y)) >> offset);
    while (comb) { /* twice if it crosses into another chunk */
        int32_t skipped = VV_LOWEST_BIT(comb);
        uint32_t x = (uint32_t)(corner.x + offset + skipped * VV_CHUNK_WORDS);
        uint32_t position = x + job->sheet.margin;
        uint32_t bit = vv_bit_at(&job->sheet, position);
        vv_word bits = comb >> skipped << bit & UINT32_MAX >> job->sheet.halo;
        VV_ATOMIC_OR(vv_word_at(&job->sheet, (uint32_t)y, position), bits);
        comb ^= bits >> bit << skipped;
    }
}

VV_GATE void vv_take_tally(const vv_tally_job *job, uint64_t id) {
    const vv_sheet *sheet = &job->sheet;
    uint32_t chunk = (uint32_t)(id % sheet->chunks);
    uint32_t top = (uint32_t)(id / sheet->chunks) * job->band_rows;
    vv_word columns[VV_CHUNK_WORDS] = {0};
    vv_tally seen = {0, 0, 0, 0, 0};
    for (uint32_t y = top; y < vv_least(top + job->band_rows, sheet->height); y++) {
        uint32_t count = 0;
        VV_UNROLLED for (uint32_t i = 0; i < VV_CHUNK_WORDS; i++) {
            vv_word cells =
                *vv_sheet_word(sheet, y, chunk, i) & vv_word_mask(sheet, chunk, i, 0, sheet->width);
            columns[i] |= cells;
            count += (uint32_t)VV_POPCOUNT(cells);
        }
        seen.population += count;
        seen.not_top = vv_most(seen.not_top, count ? ~y : 0);
        seen.bottom = count ? y + 1 : seen.bottom;
    }
    if (seen.population == 0)
        return;
    VV_UNROLLED for (uint32_t i = 0; i < VV_CHUNK_WORDS; i++) {
        if (columns[i] == 0)
            continue;
        uint32_t at_bit_0 =
            chunk * VV_CHUNK(sheet->halo) + i - sheet->margin - VV_HALO_CELLS(sheet->halo);
        uint32_t first = at_bit_0 + VV_CHUNK_WORDS * (uint32_t)VV_LOWEST_BIT(columns[i]);
        uint32_t last = at_bit_0 + VV_CHUNK_WORDS * (uint32_t)VV_HIGHEST_BIT(columns[i]);
        seen.not_left = vv_most(seen.not_left, ~first);
        seen.right = vv_most(seen.right, last + 1);
    }
    VV_ATOMIC_ADD(&job->tally->population, seen.population);
    VV_ATOMIC_MAX(&job->tally->not_left, seen.not_left);
    VV_ATOMIC_MAX(&job->tally->not_top, seen.not_top);
    VV_ATOMIC_MAX(&job->tally->right, seen.right);
    VV_ATOMIC_MAX(&job->tally->bottom, seen.bottom);
}
