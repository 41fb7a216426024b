#include "render/render.h"

#include <string.h>

#include "render/painter.h"

enum {
    WIDEST_SHRINK = 71, /* such a pixel is wider than VV_EVERYWHERE */
    BAND = 256,         /* rows that are read at once, so that their blocks stay in the cache */
    MOST_BANDS = 64,
};

void vv_raster_add(const vv_raster *raster, int64_t x, int64_t y, const uint8_t *bytes,
                   int64_t side, int64_t height) {
    int64_t left = VV_MAX(x, 0);
    int64_t width = VV_MIN(x + side, raster->width) - left;
    int64_t bottom = VV_MIN(y + height, raster->height);
    for (int64_t row = VV_MAX(y, 0); row < bottom && width > 0; row++) {
        uint8_t *restrict to = raster->pixels + (size_t)row * raster->stride + left;
        const uint8_t *from = bytes + (row - y) * side + (left - x);
        for (int64_t i = 0; i < width; i++)
            to[i] += from[i];
    }
}

/* Finds the first cell of pixel number `pixel` along an axis, as seen from the cells' origin.
 * Pixels wider than WIDEST_SHRINK stand in for narrower ones that part the cells at the same place.
 * `offset` is where pixel 0 starts. Returns false if it is too far away for any cell to be seen. */
static bool find_start(const vivace_int *pixel, unsigned shrink, int offset,
                       const vivace_int *origin, vv_wide *start) {
    vivace_int first;
    vivace_int_shift(&first, pixel, (int)shrink);
    vv_int_add_wide(&first, offset);
    vivace_int_subtract(&first, &first, origin);
    if (shrink <= WIDEST_SHRINK)
        return vv_int_get_wide(&first, start);
    /* The last border between pixels that has cells to its east or south. */
    const vv_wide reach = 4 * VV_REACH;
    vivace_int count;
    vivace_int border;
    int64_t pixels = 0;
    vv_int_set_wide(&count, reach);
    vivace_int_subtract(&count, &count, &first);
    vivace_int_shift(&count, &count, -(int)shrink);
    if (!vivace_int_get(&count, &pixels) || pixels < 0 || pixels > VIVACE_MAX_PICTURE_SIDE)
        return false;
    vivace_int_shift(&border, &count, (int)shrink);
    vivace_int_add(&border, &border, &first);
    if (!vv_int_get_wide(&border, start) || *start < -reach)
        *start = -reach;
    *start -= (vv_wide)pixels << WIDEST_SHRINK;
    return true;
}

static vivace_status paint_blocks(vv_painter *painter, const vv_blocks *blocks, vv_rect rect) {
    vv_search search = vv_blocks_search(blocks, rect);
    for (uint32_t id; (id = vv_search_next(&search));) {
        vv_rect zone = vv_block_rect(blocks, id);
        VV_TRY(vv_paint(painter, zone.left, zone.top, vv_block(blocks, id), VV_ZONE));
    }
    return VIVACE_OK;
}

static vivace_status paint_in_bands(vv_painter *painter, vv_engine *engine, vv_rect rect) {
    if (rect.bottom - rect.top > VIVACE_MAX_PICTURE_SIDE) {
        vivace_box box;
        vv_rect bounds;
        VV_TRY(engine->type->bounds(engine, &box));
        vv_rect_of_box(&box, &bounds);
        rect = vv_rect_meet(rect, bounds);
    }
    vv_wide height = ((rect.bottom - rect.top) / BAND / MOST_BANDS + 1) * BAND;
    vv_blocks blocks = vv_blocks_empty(engine->context, engine->rule.states);
    vivace_status status = VIVACE_OK;
    for (vv_rect band = rect; band.top < rect.bottom && status == VIVACE_OK;
         band.top = band.bottom) {
        band.bottom = VV_MIN((band.top + height) & -VV_ZONE, rect.bottom);
        status = vv_rect_is_empty(band) ? VIVACE_OK : engine->type->read(engine, band, &blocks);
        if (status == VIVACE_OK)
            status = paint_blocks(painter, &blocks, band);
        vv_directory_wipe(&blocks.directory);
    }
    vv_blocks_release(&blocks);
    return status;
}

static vivace_status render_flat(vv_driver *driver, const vivace_int *x, const vivace_int *y,
                                 vv_raster raster) {
    const vv_cells *cells = &driver->pattern.cells;
    vv_wide left = 0;
    vv_wide top = 0;
    if (!find_start(x, raster.shrink, 0, &cells->origin_x, &left) ||
        !find_start(y, raster.shrink, VV_TREE_TOP, &cells->origin_y, &top))
        return VIVACE_OK;
    raster.shrink = VV_MIN(raster.shrink, WIDEST_SHRINK);
    vv_rect rect = vv_rect_at(left, top, (vv_wide)raster.width << raster.shrink,
                              (vv_wide)raster.height << raster.shrink);
    rect = vv_rect_meet(rect, vv_grid_rect(driver->pattern.rule.grid));
    if (vv_rect_is_empty(rect))
        return VIVACE_OK;
    vv_painter painter;
    VV_TRY(vv_painter_init(&painter, driver->context, &raster, driver->pattern.rule.states));
    painter.left = left;
    painter.top = top;
    vv_engine *engine = driver->engine;
    vivace_status status = !engine ? paint_blocks(&painter, &cells->blocks, rect)
                           : engine->type->scan
                               ? engine->type->scan(engine, rect, vv_paint, &painter)
                               : paint_in_bands(&painter, engine, rect);
    vv_painter_finish(&painter);
    vv_painter_release(&painter);
    return status;
}

vivace_status vv_render(vv_driver *driver, const vivace_viewport *viewport, uint8_t *pixels,
                        size_t stride) {
    vv_raster raster = {pixels, stride, (int64_t)viewport->width, (int64_t)viewport->height,
                        viewport->shrink};
    for (size_t row = 0; row < viewport->height; row++)
        memset(pixels + row * stride, 0, viewport->width);
    vivace_int x;
    vivace_int y;
    vv_int_copy(&y, &viewport->y);
    vv_int_add_wide(&y, -VV_TREE_TOP);
    vivace_int_shift(&x, &viewport->x, -(int)viewport->shrink);
    vivace_int_shift(&y, &y, -(int)viewport->shrink);

    vv_cells *cells = &driver->pattern.cells;
    bool lent = driver->engine && driver->engine->type->takes_tree;
    VV_TRY(lent ? vv_engine_export(driver->engine, cells) : VIVACE_OK);
    vivace_status status = cells->tree.store ? vv_render_tree(&cells->tree, &x, &y, &raster,
                                                              driver->pattern.rule.states)
                                             : render_flat(driver, &x, &y, raster);
    if (lent)
        vv_cells_release(cells);
    return status;
}
