#include "io/canvas.h"

#include <inttypes.h>

#include "io/caps.h"
#include "pattern/bytes.h"

vivace_status vv_refuse_reach(vv_context *context) {
    return VV_FAIL(context, VIVACE_TOO_LARGE, "the pattern is past the limit of 2^65 cells across");
}

/* Refuses a live cell of the pen's row, which is not where cells are allowed. */
static vivace_status refuse_cell(const vv_canvas *canvas, vv_wide x) {
    if (!vv_rect_holds(VV_WITHIN_REACH, vv_rect_at(x, canvas->y, 1, 1)))
        return vv_refuse_reach(canvas->context);
    vv_rect grid = canvas->allowed;
    bool beside = x < grid.left || x >= grid.right;
    return VV_FAIL(canvas->context, VIVACE_BAD_INPUT,
                   "the live cell at (%.0f, %.0f) is outside the grid, where %c runs from %d to %d",
                   (double)x, (double)canvas->y, beside ? 'x' : 'y',
                   (int)(beside ? grid.left : grid.top),
                   (int)(beside ? grid.right : grid.bottom) - 1);
}

static vivace_status check_strip(const vv_canvas *canvas) {
    vv_rect drawn = {canvas->left + canvas->start, canvas->y, canvas->left + canvas->pen,
                     canvas->y + 1};
    if (vv_rect_holds(canvas->allowed, drawn))
        return VIVACE_OK;
    for (size_t i = canvas->start; i < canvas->pen; i++)
        if (canvas->strip[i] &&
            !vv_rect_holds(canvas->allowed, vv_rect_at(canvas->left + i, canvas->y, 1, 1)))
            return refuse_cell(canvas, canvas->left + i);
    return VIVACE_OK;
}

static uint64_t max_blocks(const vv_canvas *canvas) {
    return VV_FREE_BLOCKS / canvas->blocks->planes + canvas->earned;
}

static vivace_status refuse_size(vv_canvas *canvas) {
    canvas->full = true;
    return VV_FAIL(canvas->context, VIVACE_TOO_LARGE,
                   "the pattern is too large: a file of this size has a limit of %" PRIu64
                   " occupied squares of 64x64 cells",
                   max_blocks(canvas));
}

static vivace_status drain_if_full(vv_canvas *canvas) {
    if (canvas->blocks->directory.count < VV_DRAINED_BLOCKS + canvas->rule->grid.width / VV_ZONE)
        return VIVACE_OK;
    VV_TRY(canvas->drain(canvas->rule, canvas->blocks));
    vv_directory_clear(&canvas->blocks->directory);
    memset(canvas->recent, 0, sizeof canvas->recent);
    return VIVACE_OK;
}

static bool is_zone(const vv_directory *directory, uint32_t id, vv_key zone) {
    return id != 0 && directory->keys[id].x == zone.x && directory->keys[id].y == zone.y;
}

VV_INLINE vivace_status find_block(vv_canvas *canvas, vv_key zone, uint64_t **block) {
    vv_directory *directory = &canvas->blocks->directory;
    uint32_t *id = &canvas->recent[(uint64_t)zone.x % VV_RECENT_BLOCKS];
    if (!is_zone(directory, *id, zone)) { /* in a long row, it follows its western neighbour */
        uint32_t next = canvas->recent[(uint64_t)(zone.x - 1) % VV_RECENT_BLOCKS] + 1;
        *id = next < directory->end ? next : 0;
    }
    if (!is_zone(directory, *id, zone)) {
        if (canvas->drain)
            VV_TRY(drain_if_full(canvas));
        *id = vv_directory_add(directory, zone);
        if (*id == 0)
            return VIVACE_NO_MEMORY;
        if (directory->count > max_blocks(canvas))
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

static void add_cells(vv_canvas *canvas, uint64_t *word, uint64_t cells) {
    canvas->drawn |= (cells & ~*word) != 0;
    *word |= cells;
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
        add_cells(canvas, &block[row], vv_pack_plane(cells, 0));
        for (unsigned plane = 1; plane < canvas->blocks->planes; plane++)
            add_cells(canvas, &block[plane * VV_ZONE + row], vv_pack_plane(cells, plane));
        memset(cells, 0, VV_ZONE);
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
    if (count / VV_ZONE > max_blocks(canvas))
        return refuse_size(canvas);
    if (vv_rect_holds(canvas->allowed, run))
        return fill(canvas, run, state);
    vv_wide outside = run.right > canvas->allowed.right ? run.right - 1 : run.left;
    return refuse_cell(canvas, outside);
}
