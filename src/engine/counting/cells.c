/* Reading and editing the cells of a counting engine. */
#include <string.h>

#include "base/memory.h"
#include "engine/counting/counting.h"

/* A longer list is given back after an edit: a large pattern may have few changes. */
enum { KEPT_CHANGES = 1 << 15 };

static vv_search search_tiles(const vv_counting *engine, vv_rect rect) {
    vv_packing packing = engine->packing;
    return vv_search_cells(&engine->tiles, rect, (int)(packing.columns * packing.cells),
                           (int)packing.rows);
}

/* The rows of a tile that a rectangle overlaps, as a patch that starts at the tile's left edge. */
typedef struct tile_patch {
    vv_wide x, y;
    size_t first_place;
    int height;
    uint64_t rows[VV_ZONE];
} tile_patch;

/* Most rows are dead, and this tells so eight bytes at a time. */
static bool row_has_life(vv_packing packing, const vv_count_tile *tile, size_t start) {
    uint64_t states = ((UINT64_C(1) << packing.cells) - 1) << packing.cells * packing.count_bits;
    states *= packing.unit_size == 1 ? 0x0101010101010101U : 0x0001000100010001U;
    uint64_t any = 0;
    for (size_t at = 0; at < (size_t)packing.columns * packing.unit_size; at += sizeof any) {
        uint64_t units = 0;
        memcpy(&units, tile->units + start * packing.unit_size + at, sizeof units);
        any |= units;
    }
    return any & states;
}

/* Cells outside `rect` read as dead. */
static void read_tile(const vv_counting *engine, uint32_t id, vv_rect rect, tile_patch *patch) {
    vv_packing packing = engine->packing;
    const vv_count_tile *tile = vv_tile_at(engine, id);
    vv_rect whole = vv_tile_rect(engine, id);
    vv_rect part = vv_rect_meet(whole, rect);
    patch->x = whole.left;
    patch->y = part.top;
    patch->first_place = (size_t)(part.top - whole.top) * packing.columns;
    patch->height = (int)(part.bottom - part.top);
    size_t first = (unsigned)(part.left - whole.left) / packing.cells;
    size_t last = (unsigned)(part.right - 1 - whole.left) / packing.cells;
    for (int row = 0; row < patch->height; row++) {
        size_t start = patch->first_place + (size_t)row * packing.columns;
        uint64_t cells = patch->rows[row] = 0;
        if (!row_has_life(packing, tile, start))
            continue;
        for (size_t column = first; column <= last; column++) {
            uint64_t states = vv_unit_states(packing, vv_unit_at(packing, tile, start + column));
            cells |= states << column * packing.cells;
        }
        patch->rows[row] = cells;
    }
    vv_patch_clip(patch->x, patch->y, patch->rows, patch->height, rect);
}

vivace_status vv_counting_read(vv_engine *base, vv_rect rect, vv_blocks *blocks) {
    const vv_counting *engine = (vv_counting *)base;
    vv_search search = search_tiles(engine, rect);
    for (uint32_t id; (id = vv_search_next(&search));) {
        tile_patch patch;
        read_tile(engine, id, rect, &patch);
        VV_TRY(vv_blocks_add_patch(blocks, patch.x, patch.y, patch.rows, patch.height));
    }
    return VIVACE_OK;
}

/* Adds the tiles that the live cells of a block may fall in. */
static vivace_status cover_block(vv_counting *engine, const vv_blocks *blocks, uint32_t id) {
    vv_rect zone = vv_block_rect(blocks, id);
    vv_rect live = vv_patch_bounds(zone.left, zone.top, vv_block(blocks, id), VV_ZONE);
    if (vv_rect_is_empty(live))
        return VIVACE_OK;
    vv_search keys = search_tiles(engine, live);
    for (int64_t y = keys.first.y; y <= keys.last.y; y++)
        for (int64_t x = keys.first.x; x <= keys.last.x; x++)
            if (!vv_counting_touch(engine, (vv_key){x, y}))
                return VIVACE_NO_MEMORY;
    return VIVACE_OK;
}

/* Lists what it takes to make a tile's cells within `rect` those of `blocks`. */
static vivace_status list_differences(vv_counting *engine, uint32_t id, vv_rect rect,
                                      const vv_blocks *blocks) {
    vv_packing packing = engine->packing;
    VV_TRY(vv_counting_reserve(engine, vv_tile_units(packing)));
    VV_TRY(vv_counting_reach(engine, id, VV_OWN_LINK));
    tile_patch patch;
    uint64_t wanted[VV_ZONE];
    read_tile(engine, id, rect, &patch);
    vv_blocks_get_patch(blocks, patch.x, patch.y, wanted, patch.height);
    uint64_t in_tile = vv_bit_range(0, (vv_wide)packing.columns * packing.cells);
    uint64_t in_unit = vv_bit_range(0, packing.cells);
    for (int row = 0; row < patch.height; row++)
        for (uint64_t flips = (patch.rows[row] ^ wanted[row]) & in_tile; flips;) {
            unsigned column = (unsigned)__builtin_ctzll(flips) / packing.cells;
            unsigned shift = column * packing.cells;
            vv_transition transition = vv_transition_of(packing, patch.rows[row] >> shift & in_unit,
                                                        wanted[row] >> shift & in_unit);
            size_t place = patch.first_place + (size_t)row * packing.columns + column;
            engine->changes[engine->change_count++] = vv_change_of(id, place, transition);
            flips &= ~(in_unit << shift);
        }
    return VIVACE_OK;
}

static vivace_status list_edit(vv_counting *engine, vv_rect rect, const vv_blocks *blocks) {
    engine->change_count = 0;
    vv_search sources = vv_blocks_search(blocks, rect);
    for (uint32_t id; (id = vv_search_next(&sources));)
        VV_TRY(cover_block(engine, blocks, id));
    vv_search targets = search_tiles(engine, rect);
    for (uint32_t id; (id = vv_search_next(&targets));)
        VV_TRY(list_differences(engine, id, rect, blocks));
    return VIVACE_OK;
}

vivace_status vv_counting_write(vv_engine *base, vv_rect rect, const vv_blocks *blocks) {
    vv_counting *engine = (vv_counting *)base;
    vivace_status status = vv_counting_commit(engine, list_edit(engine, rect, blocks));
    engine->change_count = 0;
    if (engine->change_capacity > KEPT_CHANGES) {
        vv_release(base->context, engine->changes);
        engine->changes = NULL;
        engine->change_capacity = 0;
    }
    return status;
}

vivace_status vv_counting_population(vv_engine *base, vivace_int *population) {
    vv_int_set_wide(population, ((vv_counting *)base)->population);
    return VIVACE_OK;
}

vivace_status vv_counting_bounds(vv_engine *base, vivace_box *bounds) {
    const vv_counting *engine = (vv_counting *)base;
    vv_rect grid = vv_grid_rect(base->rule.grid);
    vv_rect live = VV_NOWHERE;
    vv_search search = search_tiles(engine, grid);
    for (uint32_t id; (id = vv_search_next(&search));) {
        if (vv_rect_holds(live, vv_tile_rect(engine, id)))
            continue;
        tile_patch patch;
        read_tile(engine, id, grid, &patch);
        live = vv_rect_join(live, vv_patch_bounds(patch.x, patch.y, patch.rows, patch.height));
    }
    vv_rect_to_box(live, bounds);
    return VIVACE_OK;
}

/* As in the first pass, every cell is written and only those that changed are kept. */
static size_t list_cells(vv_packing packing, vv_unit_change change, struct vv_cell_change *cells) {
    size_t place = vv_change_place(change);
    size_t column = (place & (packing.columns - 1)) * packing.cells;
    uint8_t row = (uint8_t)(place >> __builtin_ctz(packing.columns));
    unsigned current = change & ((1U << packing.cells) - 1);
    unsigned flips = current ^ (vv_transition)change >> packing.cells;
    size_t count = 0;
    for (unsigned cell = 0; cell < VV_MAX_UNIT_CELLS; cell++) {
        uint8_t before = current >> cell & 1;
        cells[count] = (struct vv_cell_change){(uint8_t)(column + cell), row, before, before ^ 1};
        count += flips >> cell & 1;
    }
    return count;
}

vivace_status vv_counting_changes(vv_engine *base, vv_change_fn *report, void *user) {
    const vv_counting *engine = (vv_counting *)base;
    const vv_packing packing = engine->packing;
    const vv_unit_change *changes = engine->changes;
    for (size_t i = 0, end = engine->change_count; i < end;) {
        uint32_t id = vv_change_tile(changes[i]);
        vv_rect tile = vv_tile_rect(engine, id);
        vv_patch_changes patch;
        size_t count = 0;
        for (; i < end && vv_change_tile(changes[i]) == id; i++)
            count += list_cells(packing, changes[i], patch.cells + count);
        patch.x = tile.left;
        patch.y = tile.top;
        patch.count = count;
        VV_TRY(report(user, &patch));
    }
    return VIVACE_OK;
}
