/* Reading and writing the cells in tiles. */
#include <string.h>

#include "base/bits.h"
#include "engine/tiles/tiles.h"
#include "pattern/zone_node.h"

static unsigned planes_of(const vv_tiles *tiles) {
    return tiles->tiling.program.planes;
}

static vv_rect core_of(const vv_tiles *tiles, uint32_t id) {
    return vv_tile_core(tiles->directory.keys[id], tiles->tiling.phase);
}

/* Cell coordinates as seen by the current tiling, in which tile 0 starts at 0. */
static vv_rect unstaggered(const vv_tiles *tiles, vv_rect rect) {
    vv_wide offset = (vv_wide)tiles->tiling.phase * VV_HALO;
    return vv_rect_move(rect, -offset, -offset);
}

static vv_search search_tiles(const vv_tiles *tiles, vv_rect rect) {
    return vv_search_cells(&tiles->directory, unstaggered(tiles, rect), VV_CORE, VV_CORE);
}

vv_rect vv_tiles_keys_over(const vv_tiles *tiles, vv_rect rect) {
    rect = unstaggered(tiles, rect);
    return (vv_rect){vv_floor_divide(rect.left, VV_CORE), vv_floor_divide(rect.top, VV_CORE),
                     vv_floor_divide(rect.right - 1, VV_CORE) + 1,
                     vv_floor_divide(rect.bottom - 1, VV_CORE) + 1};
}

void vv_tiles_get_core(const vv_tiles *tiles, unsigned phase, uint32_t id, vv_core *core) {
    const vv_tile_buffer *buffers = vv_tile_buffers(&tiles->tiling, phase, id);
    for (unsigned plane = 0; plane < planes_of(tiles); plane++)
        for (int y = 0; y < VV_CORE; y++)
            core->rows[plane][y] = buffers[plane].words[tiles->word_of_row[y]] >> VV_HALO;
}

void vv_tiles_get_patch(const vv_tiles *tiles, unsigned phase, vv_rect rect, uint64_t *rows) {
    int height = (int)(rect.bottom - rect.top);
    memset(rows, 0, (size_t)height * sizeof *rows);
    vv_wide offset = ((vv_wide)tiles->tiling.phase - phase) * VV_HALO;
    vv_search search = search_tiles(tiles, vv_rect_move(rect, offset, offset));
    for (uint32_t id; (id = vv_search_next(&search));) {
        vv_core cells;
        vv_tiles_get_core(tiles, phase, id, &cells);
        vv_rect core = vv_tile_core(tiles->directory.keys[id], phase);
        int dx = (int)(core.left - rect.left);
        int dy = (int)(core.top - rect.top);
        for (int y = VV_MAX(dy, 0); y < VV_MIN(dy + VV_CORE, height); y++)
            rows[y] |= cells.rows[0][y - dy] << VV_MAX(dx, 0) >> VV_MAX(-dx, 0);
    }
    vv_patch_clip(rect.left, rect.top, rows, height, rect);
}

/* The cells of a tile whose state is not 0. */
static void get_occupied(const vv_tiles *tiles, uint32_t id, uint64_t rows[VV_CORE]) {
    const vv_tile_buffer *buffers = vv_tile_buffers(&tiles->tiling, tiles->tiling.phase, id);
    memset(rows, 0, VV_CORE * sizeof *rows);
    for (unsigned plane = 0; plane < planes_of(tiles); plane++)
        for (int y = 0; y < VV_CORE; y++)
            rows[y] |= buffers[plane].words[tiles->word_of_row[y]] >> VV_HALO;
}

static void clip(vv_rect core, uint64_t rows[VV_CORE], vv_rect rect) {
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

/* Replaces a tile's cells within `rect`, notes those that changed, and returns whether any did. */
static bool put_core(vv_tiles *tiles, uint32_t id, vv_rect rect, const vv_core *cells,
                     uint64_t changed[VV_CORE]) {
    vv_tile_buffer *buffers = vv_tile_buffers(&tiles->tiling, tiles->tiling.phase, id);
    vv_rect core = core_of(tiles, id);
    rect = vv_rect_meet(rect, core);
    uint64_t columns = vv_bit_range(rect.left - core.left, rect.right - core.left);
    memset(changed, 0, VV_CORE * sizeof *changed);
    for (unsigned plane = 0; plane < planes_of(tiles); plane++)
        for (int y = (int)(rect.top - core.top); y < (int)(rect.bottom - core.top); y++) {
            uint32_t *word = &buffers[plane].words[tiles->word_of_row[y]];
            uint64_t difference = (cells->rows[plane][y] ^ *word >> VV_HALO) & columns;
            *word ^= (uint32_t)difference << VV_HALO;
            changed[y] |= difference;
        }
    tiles->counts[tiles->tiling.phase][id / VV_GROUP] = 0;
    return any_cell(changed, VV_CORE) != 0;
}

vivace_status vv_tiles_put_ghosts(vv_tiles *tiles, vv_key key, vv_rect rect, const vv_core *cells) {
    uint32_t id = vv_directory_find(&tiles->directory, key);
    for (unsigned plane = 0; !id && plane < planes_of(tiles); plane++)
        if (any_cell(cells->rows[plane], VV_CORE) && !(id = vv_tiles_add(tiles, key)))
            return VIVACE_NO_MEMORY;
    uint64_t changed[VV_CORE];
    if (id && put_core(tiles, id, rect, cells, changed))
        return wake_around(tiles, id, changed);
    return VIVACE_OK;
}

vivace_status vv_tiles_wake_all(vv_tiles *tiles) {
    bool stale = tiles->strides[tiles->tiling.phase] == 0;
    vv_search search = search_tiles(tiles, VV_EVERYWHERE);
    for (uint32_t id; (id = vv_search_next(&search));) {
        VV_TRY(vv_poll(tiles->engine.context));
        uint64_t rows[VV_CORE];
        get_occupied(tiles, id, rows);
        VV_TRY(wake_around(tiles, id, rows));
        if (stale)
            VV_TRY(vv_tiles_mirror(tiles, id));
    }
    return VIVACE_OK;
}

vivace_status vv_tiles_scan(vv_engine *engine, vv_rect rect, vv_patch_fn *show, void *user) {
    vv_tiles *tiles = (vv_tiles *)engine;
    vv_search search = search_tiles(tiles, rect);
    for (uint32_t id; (id = vv_search_next(&search));) {
        vv_core cells;
        vv_tiles_get_core(tiles, tiles->tiling.phase, id, &cells);
        vv_rect core = core_of(tiles, id);
        for (unsigned plane = 0; plane < planes_of(tiles); plane++)
            clip(core, cells.rows[plane], rect);
        VV_TRY(show(user, core.left, core.top, (const uint64_t *)&cells, VV_CORE));
    }
    for (size_t i = 0; i < tiles->fleet.count; i++) {
        vv_rect box = vv_ship_box(&tiles->fleet, &tiles->fleet.ships[i]);
        if (vv_rect_is_empty(vv_rect_meet(box, rect)))
            continue;
        vv_ship ship = tiles->fleet.ships[i];
        clip(box, ship.rows, rect);
        VV_TRY(show(user, box.left, box.top, ship.rows, (int)(box.bottom - box.top)));
    }
    return VIVACE_OK;
}

static vivace_status add_core(void *user, vv_wide x, vv_wide y, const uint64_t *rows, int height) {
    vv_blocks *blocks = user;
    for (unsigned plane = 0; plane < blocks->planes; plane++, rows += height)
        VV_TRY(vv_blocks_add_plane(blocks, plane, x, y, rows, height));
    return VIVACE_OK;
}

vivace_status vv_tiles_read(vv_engine *engine, vv_rect rect, vv_blocks *blocks) {
    return vv_tiles_scan(engine, rect, add_core, blocks);
}

enum { RANK = 176, CORE_BYTES = VV_CORE / 8 }; /* so many tiles side by side stay in the cache */

/* Writes the array's cells in a rank of tiles that starts at `key`. */
static void rank_to_bytes(const vv_tiles *tiles, vv_key key, size_t count, const vv_array *array) {
    const vv_tiling *tiling = &tiles->tiling;
    const vv_tile_buffer *buffers[RANK + 1];
    vv_rect cells = vv_tile_core(key, tiling->phase);
    vv_rect first = cells;
    cells.right = cells.left + (vv_wide)count * VV_CORE;
    vv_array part = vv_array_part(array, vv_rect_meet(cells, array->rect));
    uint32_t id = 0;
    for (size_t i = 0; i < count; i++, key.x++) {
        id = id ? tiling->tiles[id].links[0][VV_BESIDE] : vv_directory_find(&tiles->directory, key);
        buffers[i] = vv_tile_buffers(tiling, tiling->phase, id);
        __builtin_prefetch(buffers[i]);
        __builtin_prefetch(&buffers[i]->words[VV_WINDOW - 1]);
    }
    buffers[count] = vv_tile_buffers(tiling, tiling->phase, 0);
    uint64_t lines[VV_CORE][RANK * CORE_BYTES / 8 + 1];
    size_t top = (size_t)(part.rect.top - first.top);
    size_t height = (size_t)(part.rect.bottom - part.rect.top);
    for (unsigned plane = 0; plane < planes_of(tiles); plane++) {
        for (size_t y = 0; y < height; y++) {
            size_t word = tiles->word_of_row[top + y];
            /* Two rows are six bytes. The spare ones are written over by the next pair. */
            for (size_t i = 0; i < count; i += 2) {
                uint64_t pair = buffers[i][plane].words[word] >> VV_HALO |
                                (uint64_t)buffers[i + 1][plane].words[word] << (VV_CORE - VV_HALO);
                memcpy((char *)lines[y] + i * CORE_BYTES, &pair, sizeof pair);
            }
        }
        vv_bit_rows rows = {lines[0], (size_t)(part.rect.left - first.left), 1, VV_COUNT(lines[0])};
        vv_bits_to_bytes(rows, plane, &part);
    }
}

void vv_tiles_read_bytes(vv_engine *engine, const vv_array *array) {
    const vv_tiles *tiles = (vv_tiles *)engine;
    vv_rect keys = vv_tiles_keys_over(tiles, array->rect);
    for (vv_wide y = keys.top; y < keys.bottom; y++)
        for (vv_wide x = keys.left; x < keys.right; x += RANK)
            rank_to_bytes(tiles, (vv_key){(int64_t)x, (int64_t)y},
                          (size_t)VV_MIN(keys.right - x, RANK), array);
    for (size_t i = 0; i < tiles->fleet.count; i++) { /* a ship's box holds nothing else */
        const vv_ship *ship = &tiles->fleet.ships[i];
        vv_rect box = vv_ship_box(&tiles->fleet, ship);
        vv_rect seen = vv_rect_meet(box, array->rect);
        if (vv_rect_is_empty(seen))
            continue;
        vv_array part = vv_array_part(array, seen);
        vv_bit_rows rows = {ship->rows + (size_t)(seen.top - box.top),
                            (size_t)(seen.left - box.left), 0, 1};
        vv_bits_to_bytes(rows, 0, &part);
    }
}

/* Makes a tile for every cell of the blocks. Empty tiles are harmless, so this may fail. */
static vivace_status add_tiles_for(vv_tiles *tiles, const vv_blocks *blocks, bool loading) {
    for (uint32_t block = 1; block < blocks->directory.end; block++) {
        VV_TRY(loading ? vv_poll(tiles->engine.context) : VIVACE_OK);
        vv_rect zone = vv_block_rect(blocks, block);
        uint64_t merged[VV_ZONE];
        const uint64_t *rows = vv_block_occupied(blocks, block, merged);
        vv_rect keys = vv_tiles_keys_over(tiles, zone);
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

/* A load can be cancelled half way, as an edit must not be. */
static vivace_status put_blocks(vv_tiles *tiles, vv_rect rect, const vv_blocks *blocks,
                                bool loading) {
    VV_TRY(add_tiles_for(tiles, blocks, loading));
    unsigned phase = tiles->tiling.phase;
    vv_search search = search_tiles(tiles, rect);
    for (uint32_t id; (id = vv_search_next(&search));) {
        VV_TRY(loading ? vv_poll(tiles->engine.context) : VIVACE_OK);
        vv_core cells;
        vv_rect core = core_of(tiles, id);
        for (unsigned plane = 0; plane < planes_of(tiles); plane++)
            vv_blocks_get_plane(blocks, plane, core.left, core.top, cells.rows[plane], VV_CORE);
        uint64_t changed[VV_CORE];
        if (!put_core(tiles, id, rect, &cells, changed))
            continue;
        vv_tiles_flag(tiles, !phase, id); /* no visit would have made these cells */
        if (tiles->strides[phase] != 0 && (wake_around(tiles, id, changed) != VIVACE_OK ||
                                           vv_tiles_mirror(tiles, id) != VIVACE_OK))
            tiles->strides[phase] = 0; /* the edit stands, and the next step catches up */
    }
    return VIVACE_OK;
}

vivace_status vv_tiles_fill(vv_tiles *tiles, const vv_blocks *blocks) {
    return put_blocks(tiles, tiles->grid, blocks, true);
}

vivace_status vv_tiles_put(vv_tiles *tiles, vv_rect rect, const vv_blocks *blocks) {
    return put_blocks(tiles, rect, blocks, false);
}

vivace_status vv_tiles_write(vv_engine *engine, vv_rect rect, const vv_blocks *blocks) {
    VV_TRY(vv_fleet_land((vv_tiles *)engine));
    return vv_tiles_put((vv_tiles *)engine, rect, blocks);
}

/* A tile's margin is empty, so only on a grid's edge does the order of its rows matter. */
static void pick_cells(const vv_tiles *tiles, uint32_t id, vv_counted which,
                       vv_tile_buffer *picked) {
    const vv_tile_buffer *buffers = vv_tile_buffers(&tiles->tiling, tiles->tiling.phase, id);
    vv_tile_buffer others = {0};
    for (unsigned plane = 1; plane < planes_of(tiles); plane++)
        for (int i = 0; i < VV_WINDOW; i++)
            others.words[i] |= buffers[plane].words[i];
    for (int i = 0; i < VV_WINDOW; i++)
        picked->words[i] = VV_COUNTED(which, buffers->words[i], others.words[i]);
    if (!vv_tiles_on_edge(tiles, id))
        return;
    vv_zone_part inside = vv_zone_part_of(core_of(tiles, id), tiles->grid);
    for (int y = 0; y < VV_CORE; y++)
        picked->words[tiles->word_of_row[y]] &=
            inside.rows >> y & 1 ? inside.columns << VV_HALO : 0;
}

static uint64_t count_group(const vv_tiles *tiles, uint32_t group, vv_counted which) {
    const vv_tiling *tiling = &tiles->tiling;
    uint32_t first = group * VV_GROUP;
    uint32_t size = VV_MIN(VV_GROUP, tiles->directory.end - first);
    vv_tile_buffer picked[VV_GROUP];
    const vv_tile_buffer *cells = vv_tile_buffers(tiling, tiling->phase, first);
    if (planes_of(tiles) > 1 || tiling->edges[group]) {
        for (uint32_t i = 0; i < size; i++)
            pick_cells(tiles, first + i, which, &picked[i]);
        cells = picked;
    }
    return vv_tiles_count(tiles, cells, size);
}

/* Their cells are all in state 1. */
static uint64_t count_ships(const vv_tiles *tiles) {
    uint64_t total = 0;
    for (size_t i = 0; i < tiles->fleet.count; i++)
        total += tiles->kernels->count(tiles->fleet.ships[i].rows, VV_CORE);
    return total;
}

uint64_t vv_tiles_count_states(vv_engine *engine, vv_counted which) {
    const vv_tiles *tiles = (vv_tiles *)engine;
    uint64_t total = count_ships(tiles);
    for (uint32_t group = 0; group * VV_GROUP < tiles->directory.end; group++)
        total += count_group(tiles, group, which);
    return total;
}

vivace_status vv_tiles_population(vv_engine *engine, vivace_int *population) {
    vv_tiles *tiles = (vv_tiles *)engine;
    uint32_t *counts = tiles->counts[tiles->tiling.phase];
    uint64_t total = count_ships(tiles);
    for (uint32_t group = 0; group * VV_GROUP < tiles->directory.end; group++) {
        if (counts[group] == 0)
            counts[group] = (uint32_t)count_group(tiles, group, VV_ANY_STATE) + 1;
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
            vv_tile_is_empty(&tiles->tiling, tiles->tiling.phase, id))
            continue;
        uint64_t rows[VV_CORE];
        get_occupied(tiles, id, rows);
        vv_rect core = core_of(tiles, id);
        clip(core, rows, tiles->grid);
        vv_rect own = vv_patch_bounds(core.left, core.top, rows, VV_CORE);
        if (vv_rect_is_empty(own))
            continue;
        found = vv_rect_join(found, own);
        least = (vv_key){VV_MIN(least.x, key.x), VV_MIN(least.y, key.y)};
        most = (vv_key){VV_MAX(most.x, key.x), VV_MAX(most.y, key.y)};
    }
    for (size_t i = 0; i < tiles->fleet.count; i++)
        found = vv_rect_join(found, vv_ship_box(&tiles->fleet, &tiles->fleet.ships[i]));
    vv_rect_to_box(found, bounds);
    return VIVACE_OK;
}
