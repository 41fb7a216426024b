#include "io/rows.h"

#include <stdlib.h>

#include "base/memory.h"

static int compare_zones(const void *first, const void *second, void *keys) {
    vv_key a = ((const vv_key *)keys)[*(const uint32_t *)first];
    vv_key b = ((const vv_key *)keys)[*(const uint32_t *)second];
    return a.y != b.y ? (a.y > b.y) - (a.y < b.y) : (a.x > b.x) - (a.x < b.x);
}

static size_t end_of_band(const vv_rows *rows, size_t start) {
    const vv_directory *directory = &rows->blocks->directory;
    size_t end = start;
    while (end < directory->count &&
           directory->keys[rows->order[end]].y == directory->keys[rows->order[start]].y)
        end++;
    return end;
}

static vivace_status sort_blocks(vv_rows *rows) {
    const vv_directory *directory = &rows->blocks->directory;
    rows->order = vv_allocate(directory->context, directory->count, sizeof *rows->order);
    if (!rows->order)
        return VIVACE_NO_MEMORY;
    size_t count = 0;
    for (uint32_t id = 1; id < directory->end; id++)
        if (vv_directory_holds(directory, id))
            rows->order[count++] = id;
    qsort_r(rows->order, count, sizeof *rows->order, compare_zones, directory->keys);
    size_t widest = 0;
    for (size_t start = 0, end; start < count; start = end) {
        end = end_of_band(rows, start);
        widest = VV_MAX(widest, end - start);
    }
    rows->words = vv_allocate(directory->context, widest, sizeof *rows->words);
    return rows->words ? VIVACE_OK : VIVACE_NO_MEMORY;
}

vivace_status vv_rows_open(vv_rows *rows, const vv_blocks *blocks, const vv_strips *strips,
                           int64_t *tally) {
    *rows = (vv_rows){.blocks = blocks, .strips = strips};
    rows->tally = tally;
    rows->bounds = strips ? strips->bounds : vv_blocks_bounds(blocks);
    if (!strips)
        return sort_blocks(rows);
    rows->strip = vv_blocks_empty(blocks->directory.context, 1U << blocks->planes);
    rows->blocks = &rows->strip;
    rows->strip_end = rows->bounds.top & -VV_ZONE;
    rows->strip_height = VV_ZONE;
    return VIVACE_OK;
}

void vv_rows_close(vv_rows *rows) {
    vv_release(rows->blocks->directory.context, rows->order);
    vv_release(rows->blocks->directory.context, rows->words);
    rows->order = NULL;
    rows->words = NULL;
    if (rows->strips)
        vv_blocks_release(&rows->strip);
}

/* Strips grow while they fit, so that empty stretches are crossed quickly. */
static vivace_status read_strip(vv_rows *rows) {
    for (;; rows->strip_height /= 2) {
        vv_rows_close(rows);
        rows->band_end = 0;
        vv_rect rect = rows->bounds;
        rect.top = rows->strip_end;
        rect.bottom = VV_MIN(rect.top + rows->strip_height, rect.bottom);
        vivace_status status = rows->strips->read(rows->strips->keeper, rect, &rows->strip);
        if (status == VIVACE_OK)
            status = sort_blocks(rows);
        if (status == VIVACE_OK) {
            rows->strip_end = rect.bottom;
            rows->strip_height = VV_MIN(rows->strip_height * 2, rows->strips->tallest);
        }
        if (status != VIVACE_NO_MEMORY || rows->strip_height == VV_ZONE)
            return status;
    }
}

static void enter_band(vv_rows *rows) {
    rows->band_start = rows->band_end;
    rows->band_end = end_of_band(rows, rows->band_start);
    uint64_t merged[VV_ZONE] = {0};
    for (size_t i = rows->band_start; i < rows->band_end; i++) {
        const uint64_t *block = vv_block(rows->blocks, rows->order[i]);
        uint64_t any = 0;
        for (size_t plane = 0; plane < rows->blocks->planes; plane++)
            for (size_t row = 0; row < VV_ZONE; row++) {
                merged[row] |= block[plane * VV_ZONE + row];
                any |= block[plane * VV_ZONE + row];
            }
        *rows->tally += any != 0;
    }
    for (size_t row = 0; row < VV_ZONE; row++)
        rows->rows_left |= (uint64_t)(merged[row] != 0) << row;
}

bool vv_rows_next(vv_rows *rows) {
    const vv_directory *directory = &rows->blocks->directory;
    while (rows->rows_left == 0) {
        if (rows->band_end < directory->count)
            enter_band(rows);
        else if (!rows->strips || rows->strip_end >= rows->bounds.bottom ||
                 (rows->status = read_strip(rows)) != VIVACE_OK)
            return false;
    }
    int row = __builtin_ctzll(rows->rows_left);
    rows->rows_left &= rows->rows_left - 1;
    rows->y = (vv_wide)directory->keys[rows->order[rows->band_start]].y * VV_ZONE + row;
    size_t count = 0;
    for (size_t i = rows->band_start, end = rows->band_end; i < end; i++) {
        uint32_t id = rows->order[i];
        const uint64_t *planes = vv_block(rows->blocks, id) + row;
        uint64_t cells = planes[0];
        for (size_t plane = 1; plane < rows->blocks->planes; plane++)
            cells |= planes[plane * VV_ZONE];
        rows->words[count] = (vv_row_word){directory->keys[id].x, cells, planes};
        count += cells != 0;
    }
    rows->word_count = count;
    return true;
}
