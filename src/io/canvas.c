#include "io/canvas.h"

#include <inttypes.h>

#include "io/caps.h"
#include "pattern/bytes.h"

vivace_status vv_refuse_cell(vv_context *context, vv_rect allowed, vv_wide x, vv_wide y) {
    if (allowed.right == VV_REACH)
        return VV_FAIL(context, VIVACE_TOO_LARGE,
                       "the pattern is past the limit of 2^65 cells across");
    return VV_FAIL(context, VIVACE_BAD_INPUT,
                   "the live cell at (%.0f, %.0f) is outside the grid, which runs from "
                   "(%d, %d) to (%d, %d)",
                   (double)x, (double)y, (int)allowed.left, (int)allowed.top,
                   (int)allowed.right - 1, (int)allowed.bottom - 1);
}

static vivace_status check_strip(const vv_canvas *canvas) {
    vv_rect drawn = {canvas->left + canvas->start, canvas->y, canvas->left + canvas->pen,
                     canvas->y + 1};
    if (vv_rect_holds(canvas->allowed, drawn))
        return VIVACE_OK;
    for (size_t i = canvas->start; i < canvas->pen; i++)
        if (canvas->strip[i] &&
            !vv_rect_holds(canvas->allowed, vv_rect_at(canvas->left + i, canvas->y, 1, 1)))
            return vv_refuse_cell(canvas->context, canvas->allowed, canvas->left + i, canvas->y);
    return VIVACE_OK;
}

static vivace_status refuse_size(const vv_canvas *canvas) {
    return VV_FAIL(canvas->context, VIVACE_TOO_LARGE,
                   "the pattern is too large: a file of this size has a limit of %" PRIu64
                   " occupied squares of 64x64 cells",
                   canvas->max_blocks);
}

static vivace_status drain_if_full(vv_canvas *canvas) {
    if (canvas->blocks->directory.count < VV_DRAINED_BLOCKS + canvas->rule->grid.width / VV_ZONE)
        return VIVACE_OK;
    VV_TRY(canvas->drain(canvas->rule, canvas->blocks));
    vv_directory_clear(&canvas->blocks->directory);
    memset(canvas->recent, 0, sizeof canvas->recent);
    return VIVACE_OK;
}

VV_INLINE vivace_status find_block(vv_canvas *canvas, vv_key zone, uint64_t **block) {
    vv_directory *directory = &canvas->blocks->directory;
    uint32_t *id = &canvas->recent[(uint64_t)zone.x % VV_RECENT_BLOCKS];
    if (*id == 0 || directory->keys[*id].x != zone.x || directory->keys[*id].y != zone.y) {
        if (canvas->drain)
            VV_TRY(drain_if_full(canvas));
        *id = vv_directory_add(directory, zone);
        if (*id == 0)
            return VIVACE_NO_MEMORY;
        if (directory->count > canvas->max_blocks)
            return refuse_size(canvas);
    }
    *block = vv_block(canvas->blocks, *id);
    return VIVACE_OK;
}

static bool has_cells(const uint8_t cells[VV_ZONE]) {
    uint64_t words[VV_ZONE / 8];
    memcpy(words, cells, sizeof words);
    uint64_t any = 0;
    for (size_t i = 0; i < VV_COUNT(words); i++)
        any |= words[i];
    return any != 0;
}

static vivace_status pack_strip(vv_canvas *canvas) {
    VV_TRY(check_strip(canvas));
    vv_key first = vv_zone_of(canvas->left, canvas->y);
    size_t row = (size_t)(canvas->y & (VV_ZONE - 1));
    for (size_t at = 0; at < canvas->pen; at += VV_ZONE) {
        uint8_t *cells = canvas->strip + at;
        if (!has_cells(cells))
            continue;
        uint64_t *block = NULL;
        VV_TRY(find_block(canvas, (vv_key){first.x + (int64_t)(at / VV_ZONE), first.y}, &block));
        block[row] |= vv_pack_plane(cells, 0);
        for (size_t plane = 1; plane < canvas->blocks->planes; plane++)
            block[plane * VV_ZONE + row] |= vv_pack_plane(cells, (unsigned)plane);
        memset(cells, 0, VV_ZONE);
        canvas->drawn = true;
    }
    return VIVACE_OK;
}

vivace_status vv_canvas_move(vv_canvas *canvas, vv_wide x, vv_wide y) {
    if (canvas->pen > canvas->start)
        VV_TRY(pack_strip(canvas));
    canvas->left = x & -VV_ZONE;
    canvas->y = y;
    canvas->start = canvas->pen = (size_t)(x & (VV_ZONE - 1));
    return VIVACE_OK;
}

/* Gives the cells of a rectangle one row high a state, a word at a time. */
static vivace_status fill(vv_canvas *canvas, vv_rect run, uint8_t state) {
    size_t row = (size_t)(run.top & (VV_ZONE - 1));
    for (vv_wide x = run.left & -VV_ZONE; x < run.right; x += VV_ZONE) {
        uint64_t *block = NULL;
        VV_TRY(find_block(canvas, vv_zone_of(x, run.top), &block));
        for (size_t plane = 0; plane < canvas->blocks->planes; plane++)
            if (state >> plane & 1)
                block[plane * VV_ZONE + row] |= vv_bit_range(run.left - x, run.right - x);
    }
    canvas->drawn = true;
    return vv_poll(canvas->context);
}

vivace_status vv_canvas_long_run(vv_canvas *canvas, vv_wide count, uint8_t state) {
    vv_rect run = vv_rect_at(canvas->left + canvas->pen, canvas->y, count, 1);
    VV_TRY(vv_canvas_move(canvas, run.right, run.top));
    if (state == 0)
        return VIVACE_OK;
    if (count / VV_ZONE > canvas->max_blocks)
        return refuse_size(canvas);
    if (vv_rect_holds(canvas->allowed, run))
        return fill(canvas, run, state);
    vv_wide outside = run.right > canvas->allowed.right ? run.right - 1 : run.left;
    return vv_refuse_cell(canvas->context, canvas->allowed, outside, run.top);
}
