/* The engines that store neighbour counts: `counts`, `pairs` and `triplets`.
 *
 * Each cell keeps its state and its number of live neighbours, so a cell whose surroundings did not
 * change costs nothing. One to three cells of a row make a *unit*, of one or two bytes:
 *
 *     | states, a bit per cell | counts, `count_bits` per cell |
 *
 * The leftmost cell is lowest in both. A count leaves out the neighbours in its own unit, which the
 * unit's states already show.
 *
 * Units lie row by row in the tiles of a directory. A tile is cut into at most 64 sub-tiles with a
 * dirty flag each. A generation has two passes (passes.h): the first looks up the units of the
 * dirty sub-tiles in a table and lists those that change; the second adds each change to the units
 * around it and flags their sub-tiles. Loading and editing list changes too, and use the same
 * second pass.
 *
 * Between generations:
 * - every count is right, so a missing tile has no live cell in it or beside it;
 * - every cell that the rule would change is in a dirty sub-tile;
 * - every dirty or empty tile is awake;
 * - links come in pairs: if A names B as its neighbour, B names A.
 */
#pragma once

#include "engine/engine.h"

extern const vv_engine_type vv_counts_engine, vv_pairs_engine, vv_triplets_engine;

/* All that tells the three engines apart. Sides are in units, and powers of two from 2 up. A tile
 * is 16 to 64 cells each way, and has at most VV_MAX_TILE_UNITS units and 64 sub-tiles. */
typedef struct vv_packing {
    unsigned cells, count_bits, unit_size;
    unsigned columns, rows;
    unsigned sub_columns, sub_rows;
} vv_packing;

enum {
    VV_MAX_UNIT_CELLS = 3,
    VV_MAX_UNIT_BITS = 12,
    VV_MAX_TILE_UNITS = 1024,
    VV_OWN_LINK = 4,
};

typedef struct vv_count_tile {
    uint64_t dirty;    /* a flag per sub-tile, row by row */
    uint32_t links[9]; /* the ids of the 3x3 tiles around and including this; 0 if not looked up */
    bool awake;        /* on the engine's list */
    bool on_border;    /* holds cells on or beyond the edge of the grid */
    _Alignas(16) uint8_t units[];
} vv_count_tile;

/* A transition is a unit's next states above its current ones, which differ. */
typedef uint8_t vv_transition;

/* What a transition adds to the 3x3 units around it. */
typedef struct vv_effect {
    int16_t adjacent_row[3], own_row[3];
    uint8_t west, east; /* 1 if it reaches the units on that side, else 0 */
    int8_t population;
} vv_effect;

/* Where a unit in or just outside a tile is stored. */
typedef struct vv_site {
    uint16_t place;
    uint8_t link, sub_tile;
} vv_site;

/* Bits 0-7 hold a transition, 8-31 the unit's place in its tile, and 32-63 the tile's id. One
 * integer, so that the first pass lists a unit with one addition and one store. */
typedef uint64_t vv_unit_change;

typedef struct vv_counting {
    vv_engine base;
    vv_packing packing;
    vv_directory tiles;
    uint64_t population;

    uint32_t *awake; /* has room for every tile, so waking one cannot fail */
    size_t awake_count, awake_capacity;

    vv_unit_change *changes; /* after an advance, those of its last generation */
    size_t change_count, change_capacity;

    vv_transition transitions[1 << VV_MAX_UNIT_BITS]; /* by unit; 0 if it stays as it is */
    bool changing[1 << VV_MAX_UNIT_BITS]; /* the same as 0 or 1, which saves a test per unit */
    vv_effect effects[1 << 2 * VV_MAX_UNIT_CELLS]; /* by transition */
    uint64_t column_flags[VV_MAX_TILE_UNITS]; /* by place: a unit's and those above and below */
    vv_site sites[VV_MAX_TILE_UNITS * 2];     /* row by row, for a tile and a frame one unit wide */

    /* The second pass, compiled for the packing. Returns how many changes it applied, which is
     * fewer than `count` if memory ran out. */
    size_t (*apply)(struct vv_counting *engine, size_t count);
} vv_counting;

/* ---- Units, tiles and changes ------------------------------------------------------------ */

VV_INLINE unsigned vv_tile_units(vv_packing packing) {
    return packing.columns * packing.rows;
}

VV_INLINE size_t vv_tile_size(vv_packing packing) {
    return sizeof(vv_count_tile) + (size_t)vv_tile_units(packing) * packing.unit_size;
}

VV_INLINE vv_count_tile *vv_tile_at(const vv_counting *engine, uint32_t id) {
    return vv_directory_item(&engine->tiles, id);
}

VV_INLINE vv_rect vv_tile_rect(const vv_counting *engine, uint32_t id) {
    vv_key key = engine->tiles.keys[id];
    int64_t width = (int64_t)engine->packing.columns * engine->packing.cells;
    int64_t height = engine->packing.rows;
    return vv_rect_at((vv_wide)key.x * width, (vv_wide)key.y * height, width, height);
}

VV_INLINE unsigned vv_unit_at(vv_packing packing, const vv_count_tile *tile, size_t place) {
    return packing.unit_size == 1 ? tile->units[place] : ((const uint16_t *)tile->units)[place];
}

VV_INLINE unsigned vv_unit_states(vv_packing packing, unsigned unit) {
    return unit >> packing.cells * packing.count_bits;
}

VV_INLINE size_t vv_sub_tile_of(vv_packing packing, size_t place) {
    size_t across = packing.columns / packing.sub_columns;
    return place / packing.columns / packing.sub_rows * across +
           place % packing.columns / packing.sub_columns;
}

VV_INLINE vv_transition vv_transition_of(vv_packing packing, unsigned current, unsigned next) {
    return (vv_transition)(current == next ? 0 : next << packing.cells | current);
}

VV_INLINE vv_unit_change vv_change_of(uint32_t tile, size_t place, vv_transition transition) {
    return ((uint64_t)tile << 32) + (place << 8) + transition;
}

VV_INLINE uint32_t vv_change_tile(vv_unit_change change) {
    return (uint32_t)(change >> 32);
}

VV_INLINE size_t vv_change_place(vv_unit_change change) {
    return (uint32_t)change >> 8;
}

/* A change taken apart, for the code that runs less often than the passes. */
typedef struct vv_located_change {
    vv_wide x, y; /* of the unit's leftmost cell */
    unsigned current, next;
} vv_located_change;

VV_INLINE vv_located_change vv_locate_change(const vv_counting *engine, vv_unit_change change) {
    const vv_packing *packing = &engine->packing;
    vv_rect tile = vv_tile_rect(engine, vv_change_tile(change));
    size_t place = vv_change_place(change);
    vv_transition transition = (vv_transition)change;
    return (vv_located_change){tile.left + (place & (packing->columns - 1)) * packing->cells,
                               tile.top + (place >> __builtin_ctz(packing->columns)),
                               transition & ((1U << packing->cells) - 1),
                               transition >> packing->cells};
}

/* ---- tables.c ---------------------------------------------------------------------------- */

void vv_counting_build_tables(vv_counting *engine);

/* ---- upkeep.c ---------------------------------------------------------------------------- */

/* The id of the key's tile, added if need be, and awake; 0 without memory. Tiles may move. */
uint32_t vv_counting_touch(vv_counting *engine, vv_key key);

/* Makes sure that a tile's neighbour exists, is linked and is awake. Tiles may move. */
vivace_status vv_counting_reach(vv_counting *engine, uint32_t id, unsigned link);

/* Takes a clean tile off the awake list, whose last tile takes its place. Frees it if empty. */
void vv_counting_retire(vv_counting *engine, size_t index);

/* Makes room for this many more changes. */
vivace_status vv_counting_reserve(vv_counting *engine, size_t more);

/* Makes the listed changes, unless `listed`, the outcome of listing them, is a failure. After any
 * failure the cells are as before. */
vivace_status vv_counting_commit(vv_counting *engine, vivace_status listed);

void vv_counting_release(vv_engine *base);

/* ---- border.c ---------------------------------------------------------------------------- */

/* Drops the listed changes of cells outside the grid. */
void vv_counting_confine(vv_counting *engine);

/* Lists, after the changes on the edge of a torus, those of their images beyond the other edge. */
vivace_status vv_counting_mirror(vv_counting *engine);

/* ---- cells.c: members of vv_engine_type -------------------------------------------------- */

vivace_status vv_counting_read(vv_engine *base, vv_rect rect, vv_blocks *blocks);
vivace_status vv_counting_write(vv_engine *base, vv_rect rect, const vv_blocks *blocks);
vivace_status vv_counting_population(vv_engine *base, vivace_int *population);
vivace_status vv_counting_bounds(vv_engine *base, vivace_box *bounds);
vivace_status vv_counting_changes(vv_engine *base, vv_change_fn *report, void *user);
