/* Reading and writing the cells in tiles, ghosts included. Here a core is a patch of 24 rows. */
#include <string.h>

#include "base/bits.h"
#include "engine/tiles/tiles.h"

static vv_rect core_of(const vv_tiles *tiles, uint32_t id) {
    return vv_tile_core(tiles->directory.keys[id], tiles->tiling.phase);
}

/* Cell coordinates as seen by the current tiling, in which tile 0 starts at 0. */
static vv_rect unstaggered(const vv_tiles *tiles, vv_rect rect) {
    vv_wide offset = (vv_wide)tiles->tiling.phase * VV_HALO;
    return (vv_rect){rect.left - offset, rect.top - offset, rect.right - offset,
                     rect.bottom - offset};
}

static vv_search search_tiles(const vv_tiles *tiles, vv_rect rect) {
    return vv_search_cells(&tiles->directory, unstaggered(tiles, rect), VV_CORE, VV_CORE);
}

/* The keys of the tiles that overlap a rectangle, as a rectangle. */
static vv_rect keys_over(const vv_tiles *tiles, vv_rect rect) {
    rect = unstaggered(tiles, rect);
    return (vv_rect){vv_floor_divide(rect.left, VV_CORE), vv_floor_divide(rect.top, VV_CORE),
                     vv_floor_divide(rect.right - 1, VV_CORE) + 1,
                     vv_floor_divide(rect.bottom - 1, VV_CORE) + 1};
}

static void get_core(const vv_tiles *tiles, uint32_t id, uint64_t rows[VV_CORE]) {
    const uint32_t *words = tiles->tiling.buffers[tiles->tiling.phase][id].words;
    for (int y = 0; y < VV_CORE; y++)
        rows[y] = words[tiles->word_of_row[y]] >> VV_HALO;
}

static void get_core_within(const vv_tiles *tiles, uint32_t id, vv_rect rect,
                            uint64_t rows[VV_CORE]) {
    get_core(tiles, id, rows);
    vv_rect core = core_of(tiles, id);
    if (!vv_rect_holds(rect, core))
        vv_patch_clip(core.left, core.top, rows, VV_CORE, rect);
}

static uint64_t any_cell(const uint64_t *rows, int count) {
    uint64_t columns = 0;
    for (int y = 0; y < count; y++)
        columns |= rows[y];
    return columns;
}

/* Flags the tiles whose next window has any of these cells of a core. */
static vivace_status wake_around(vv_tiles *tiles, uint32_t id, const uint64_t cells[VV_CORE]) {
    unsigned phase = tiles->tiling.phase;
    int shared = phase == 0 ? 0 : VV_CORE - 2 * VV_HALO;
    uint64_t side = vv_bit_range(shared, shared + 2 * VV_HALO);
    uint64_t end = any_cell(cells + shared, 2 * VV_HALO);
    vv_tiles_flag(tiles, phase, id);
    return vv_tiles_wake_readers(tiles, id,
                                 ((any_cell(cells, VV_CORE) & side) != 0) << VV_BESIDE |
                                     (end != 0) << VV_STACKED | ((end & side) != 0) << VV_DIAGONAL);
}

/* Replaces a tile's cells within `rect`, and turns `rows` into the cells that changed. Returns
 * whether any did. */
static bool put_core(vv_tiles *tiles, uint32_t id, vv_rect rect, uint64_t rows[VV_CORE]) {
    uint32_t *words = tiles->tiling.buffers[tiles->tiling.phase][id].words;
    for (int y = 0; y < VV_CORE; y++)
        rows[y] ^= words[tiles->word_of_row[y]] >> VV_HALO;
    vv_rect core = core_of(tiles, id);
    vv_patch_clip(core.left, core.top, rows, VV_CORE, vv_rect_meet(rect, core));
    for (int y = 0; y < VV_CORE; y++)
        words[tiles->word_of_row[y]] ^= (uint32_t)rows[y] << VV_HALO;
    tiles->counts[tiles->tiling.phase][id / VV_GROUP] = 0;
    return any_cell(rows, VV_CORE) != 0;
}

/* Copies the cells of a core that has been moved to `image` into the tiles under `part` of it. */
static vivace_status put_ghosts(vv_tiles *tiles, const uint64_t source[VV_CORE], vv_rect image,
                                vv_rect part) {
    vv_rect keys = keys_over(tiles, part);
    for (vv_key key = {0, (int64_t)keys.top}; key.y < keys.bottom; key.y++)
        for (key.x = (int64_t)keys.left; key.x < keys.right; key.x++) {
            vv_rect core = vv_tile_core(key, tiles->tiling.phase);
            int dx = (int)(image.left - core.left);
            int dy = (int)(image.top - core.top);
            uint64_t rows[VV_CORE] = {0};
            for (int y = VV_MAX(dy, 0); y < VV_CORE + VV_MIN(dy, 0); y++)
                rows[y] = source[y - dy] << VV_CORE >> (VV_CORE - dx);
            vv_patch_clip(core.left, core.top, rows, VV_CORE, vv_rect_meet(part, core));
            uint32_t id = vv_directory_find(&tiles->directory, key);
            if (!id && any_cell(rows, VV_CORE) && !(id = vv_tiles_add(tiles, key)))
                return VIVACE_NO_MEMORY;
            if (id && put_core(tiles, id, part, rows))
                VV_TRY(wake_around(tiles, id, rows));
        }
    return VIVACE_OK;
}

static vv_rect moved(vv_rect rect, int64_t dx, int64_t dy) {
    return (vv_rect){rect.left + dx, rect.top + dy, rect.right + dx, rect.bottom + dy};
}

vivace_status vv_tiles_mirror(vv_tiles *tiles, uint32_t id) {
    vv_grid grid = tiles->engine.rule.grid;
    if (grid.topology != VV_TORUS || !vv_tiles_on_edge(tiles, id))
        return VIVACE_OK;
    uint64_t rows[VV_CORE];
    get_core(tiles, id, rows);
    vv_rect core = core_of(tiles, id);
    vv_rect real = vv_rect_meet(core, tiles->grid);
    vv_rect haunted = vv_rect_grow(tiles->grid, VV_HALO);
    /* A side shorter than the halo repeats several times within it. */
    int64_t reach_x = VV_HALO - 1 + grid.width - (VV_HALO - 1) % grid.width;
    int64_t reach_y = VV_HALO - 1 + grid.height - (VV_HALO - 1) % grid.height;
    for (int64_t dy = -reach_y; dy <= reach_y; dy += grid.height)
        for (int64_t dx = -reach_x; dx <= reach_x; dx += grid.width) {
            vv_rect part = vv_rect_meet(moved(real, dx, dy), haunted);
            if ((dx || dy) && !vv_rect_is_empty(part))
                VV_TRY(put_ghosts(tiles, rows, moved(core, dx, dy), part));
        }
    return VIVACE_OK;
}

vivace_status vv_tiles_wake_all(vv_tiles *tiles) {
    bool stale = tiles->strides[tiles->tiling.phase] == 0;
    vv_search search = search_tiles(tiles, VV_EVERYWHERE);
    for (uint32_t id; (id = vv_search_next(&search));) {
        uint64_t rows[VV_CORE];
        get_core(tiles, id, rows);
        VV_TRY(wake_around(tiles, id, rows));
        if (stale)
            VV_TRY(vv_tiles_mirror(tiles, id));
    }
    return VIVACE_OK;
}

vivace_status vv_tiles_read(vv_engine *engine, vv_rect rect, vv_blocks *blocks) {
    vv_tiles *tiles = (vv_tiles *)engine;
    vv_search search = search_tiles(tiles, rect);
    for (uint32_t id; (id = vv_search_next(&search));) {
        uint64_t rows[VV_CORE];
        get_core_within(tiles, id, rect, rows);
        vv_rect core = core_of(tiles, id);
        VV_TRY(vv_blocks_add_patch(blocks, core.left, core.top, rows, VV_CORE));
    }
    return VIVACE_OK;
}

/* Makes a tile for every cell of the blocks. Empty tiles are harmless, so this may fail. */
static vivace_status add_tiles_for(vv_tiles *tiles, const vv_blocks *blocks) {
    for (uint32_t block = 1; block < blocks->directory.end; block++) {
        vv_rect zone = vv_block_rect(blocks, block);
        const uint64_t *rows = vv_block(blocks, block);
        if (!any_cell(rows, VV_ZONE))
            continue;
        vv_rect keys = keys_over(tiles, zone);
        vv_rect first =
            vv_tile_core((vv_key){(int64_t)keys.left, (int64_t)keys.top}, tiles->tiling.phase);
        vv_key key = {0, (int64_t)keys.top};
        for (int y = (int)(first.top - zone.top); y < VV_ZONE; y += VV_CORE, key.y++) {
            int top = VV_MAX(y, 0);
            uint64_t columns = any_cell(rows + top, VV_MIN(y + VV_CORE, VV_ZONE) - top);
            key.x = (int64_t)keys.left;
            for (int x = (int)(first.left - zone.left); x < VV_ZONE; x += VV_CORE, key.x++)
                if (columns & vv_bit_range(x, x + VV_CORE) && !vv_tiles_add(tiles, key))
                    return VIVACE_NO_MEMORY;
        }
    }
    return VIVACE_OK;
}

vivace_status vv_tiles_write(vv_engine *engine, vv_rect rect, const vv_blocks *blocks) {
    vv_tiles *tiles = (vv_tiles *)engine;
    VV_TRY(add_tiles_for(tiles, blocks));
    unsigned phase = tiles->tiling.phase;
    vv_search search = search_tiles(tiles, rect);
    for (uint32_t id; (id = vv_search_next(&search));) {
        uint64_t rows[VV_CORE];
        vv_rect core = core_of(tiles, id);
        vv_blocks_get_patch(blocks, core.left, core.top, rows, VV_CORE);
        if (!put_core(tiles, id, rect, rows))
            continue;
        vv_tiles_flag(tiles, !phase, id); /* no visit would have made these cells */
        if (tiles->strides[phase] != 0 &&
            (wake_around(tiles, id, rows) != VIVACE_OK || vv_tiles_mirror(tiles, id) != VIVACE_OK))
            tiles->strides[phase] = 0; /* the edit stands, and the next step catches up */
    }
    return VIVACE_OK;
}

static uint64_t count_group(const vv_tiles *tiles, uint32_t group) {
    const vv_tiling *tiling = &tiles->tiling;
    uint32_t first = group * VV_GROUP;
    size_t size = VV_MIN(VV_GROUP, tiles->directory.end - first) * sizeof(vv_tile_buffer);
    uint64_t count = tiles->kernels->count((const uint64_t *)&tiling->buffers[tiling->phase][first],
                                           size / sizeof(uint64_t));
    uint64_t haunted = tiles->engine.rule.grid.topology == VV_TORUS ? tiling->edges[group] : 0;
    for (; haunted; haunted &= haunted - 1) {
        uint32_t id = first + (uint32_t)__builtin_ctzll(haunted);
        uint64_t rows[VV_CORE];
        get_core(tiles, id, rows);
        count -= vv_count_bits(rows, VV_CORE);
        get_core_within(tiles, id, tiles->grid, rows);
        count += vv_count_bits(rows, VV_CORE);
    }
    return count;
}

vivace_status vv_tiles_population(vv_engine *engine, vivace_int *population) {
    vv_tiles *tiles = (vv_tiles *)engine;
    uint32_t *counts = tiles->counts[tiles->tiling.phase];
    uint64_t total = 0;
    for (uint32_t group = 0; group * VV_GROUP < tiles->directory.end; group++) {
        if (counts[group] == 0)
            counts[group] = (uint32_t)count_group(tiles, group) + 1;
        total += counts[group] - 1;
    }
    vv_int_set_wide(population, total);
    return VIVACE_OK;
}

vivace_status vv_tiles_bounds(vv_engine *engine, vivace_box *bounds) {
    vv_tiles *tiles = (vv_tiles *)engine;
    const vv_directory *directory = &tiles->directory;
    vv_rect found = VV_NOWHERE;
    vv_key least = {INT64_MAX, INT64_MAX};
    vv_key most = {INT64_MIN, INT64_MIN};
    /* Tiles strictly between occupied ones cannot matter. Late ids tend to lie on the rim, so
     * starting with them rules out the most. */
    for (uint32_t id = directory->end; id-- > 1;) {
        vv_key key = directory->keys[id];
        if ((key.x > least.x && key.x < most.x && key.y > least.y && key.y < most.y) ||
            vv_tile_buffer_is_empty(&tiles->tiling.buffers[tiles->tiling.phase][id]))
            continue;
        uint64_t rows[VV_CORE];
        get_core_within(tiles, id, tiles->grid, rows);
        vv_rect core = core_of(tiles, id);
        vv_rect own = vv_patch_bounds(core.left, core.top, rows, VV_CORE);
        if (vv_rect_is_empty(own))
            continue;
        found = vv_rect_join(found, own);
        least = (vv_key){VV_MIN(least.x, key.x), VV_MIN(least.y, key.y)};
        most = (vv_key){VV_MAX(most.x, key.x), VV_MAX(most.y, key.y)};
    }
    vv_rect_to_box(found, bounds);
    return VIVACE_OK;
}
