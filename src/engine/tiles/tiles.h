/* The `tiles` engine keeps the tiles of kernel/visit.h in a directory, makes them when something
 * is about to enter, and frees them once they are empty.
 *
 * On a bounded grid, tiles near the edge are visited one by one. Where edges are joined, the grid
 * is surrounded by ghosts: copies of the cells across the seam, written when their originals
 * change.
 *
 * On the open plane, a tile whose cells and surroundings a step has only moved is part of a ship.
 * Its cells are taken out, and carried as a position and a velocity. A ship looks ahead for tiles,
 * hears of new ones, and lands before it is near enough to a live cell for either to matter. Ships
 * that would ever come near each other at different velocities do not both fly.
 */
#pragma once

#include "engine/engine.h"
#include "kernel/kernels.h"

/* Its course counts in steps of VV_HALO generations. */
typedef struct vv_ship {
    int64_t due;        /* until this step, no tile is in its way... */
    vv_key first, last; /* ...unless one is made among these */
    bool lands;         /* before the next step */
    int dx, dy;
    vv_rect start; /* its box when the clock was 0 */
    uint64_t rows[VV_CORE];
} vv_ship;

typedef struct vv_fleet {
    vv_ship *ships;
    size_t count;
    int64_t clock;
    int64_t tidy_due; /* when the tiles that the latest ships left are asleep */
    double wait;      /* visits until the last search for ships is paid for */
    size_t made_count;
    vv_key made[64]; /* the tiles made since the last step began, unless there are more */
} vv_fleet;

typedef struct vv_tiles {
    vv_engine engine;
    const vv_kernels *kernels;
    vv_rect grid;
    vv_directory directory; /* of vv_tile */
    vv_tiling tiling;
    vv_fleet fleet;
    vv_visitor *visitors;   /* one for each thread */
    unsigned visitor_count; /* those that the last step used */
    uint32_t *counts[2];    /* by phase and group: one more than the cells, or 0 if not counted */
    uint32_t *groups;       /* the current step's */
    uint32_t capacity;      /* ids that the arrays beside the directory have room for */
    uint32_t tidy_at;       /* empty tiles are freed when there are this many tiles */
    uint32_t to_mirror;     /* chain of edge tiles that the current step changed */
    size_t awake;           /* visits in the last step */
    size_t calm;            /* visits in the last step that did not wake everything */
    /* By phase, the kind of step for which the kernel's invariant holds. 0 if it holds
     * for none, after a load, a cancellation or a failed allocation; then the ghosts may be out of
     * date too. */
    unsigned strides[2];
    double wasted; /* visits, by keeping a shorter stride than the latest calls needed */
    double visit_seconds;
    uint8_t word_of_row[VV_CORE]; /* where a core's rows are in a buffer */
} vv_tiles;

/* ---- store.c ---- */

/* Ensures room for one more tile. */
vivace_status vv_tiles_make_room(vv_tiles *tiles);

/* The tile's id, after making and linking it if need be; 0 without memory. */
uint32_t vv_tiles_add(vv_tiles *tiles, vv_key key);

/* Frees the tiles that are empty and asleep. */
void vv_tiles_tidy(vv_tiles *tiles);

/* Flags the `wanted` links of a tile, as bits, for the current phase, making any that are
 * missing. */
vivace_status vv_tiles_wake_readers(vv_tiles *tiles, uint32_t id, unsigned wanted);

void vv_tiles_release(vv_engine *engine);

static inline void vv_tiles_flag(vv_tiles *tiles, unsigned phase, uint32_t id) {
    tiles->tiling.flags[phase][id] = VV_FLAGGED;
    tiles->visitors[0].group_flags[phase][id / VV_GROUP] = VV_FLAGGED;
}

static inline bool vv_tiles_on_edge(const vv_tiles *tiles, uint32_t id) {
    return tiles->tiling.edges[id / VV_GROUP] >> id % VV_GROUP & 1;
}

/* The set bits in some buffers. */
static inline uint64_t vv_tiles_count(const vv_tiles *tiles, const vv_tile_buffer *buffers,
                                      size_t count) {
    return tiles->kernels->count((const uint64_t *)buffers,
                                 count * sizeof *buffers / sizeof(uint64_t));
}

static inline vv_rect vv_tile_core(vv_key key, unsigned phase) {
    return vv_rect_at((vv_wide)key.x * VV_CORE + (vv_wide)phase * VV_HALO,
                      (vv_wide)key.y * VV_CORE + (vv_wide)phase * VV_HALO, VV_CORE, VV_CORE);
}

/* The cells that a tile holds in one phase or the other. */
static inline vv_rect vv_tile_extent(vv_key key) {
    return vv_rect_join(vv_tile_core(key, 0), vv_tile_core(key, 1));
}

static inline bool vv_has_ghosts(vv_grid grid) {
    return grid.topology != VV_OPEN && grid.topology != VV_PLANE;
}

/* ---- ghosts.c ---- */

/* Brings the ghosts of a tile's cells up to date. */
vivace_status vv_tiles_mirror(vv_tiles *tiles, uint32_t id);

/* ---- ships.c ---- */

static inline vv_rect vv_ship_box(const vv_fleet *fleet, const vv_ship *ship) {
    return vv_rect_move(ship->start, (vv_wide)fleet->clock * ship->dx,
                        (vv_wide)fleet->clock * ship->dy);
}

/* Lands the ships that cannot fly through a step of this many generations. */
vivace_status vv_fleet_before_step(vv_tiles *tiles, unsigned generations);

/* Moves the ships, and now and then searches for more. */
void vv_fleet_after_step(vv_tiles *tiles, const vv_run *run);

/* Lands every ship. */
vivace_status vv_fleet_land(vv_tiles *tiles);

/* ---- cells.c ---- */

/* A tile's cells, as a patch for each plane. */
typedef struct vv_core {
    uint64_t rows[VV_MAX_PLANES][VV_CORE];
} vv_core;

void vv_tiles_get_core(const vv_tiles *tiles, unsigned phase, uint32_t id, vv_core *core);

/* The first plane of the tiles' cells within a rectangle at most 64 wide, in either phase. */
void vv_tiles_get_patch(const vv_tiles *tiles, unsigned phase, vv_rect rect, uint64_t *rows);

/* As vv_tiles_write(), but leaves ships alone. It cannot fail if it adds no cell. */
vivace_status vv_tiles_put(vv_tiles *tiles, vv_rect rect, const vv_blocks *blocks);

/* The keys of the tiles that overlap a rectangle, as a rectangle. */
vv_rect vv_tiles_keys_over(const vv_tiles *tiles, vv_rect rect);

/* Replaces the cells of a tile within `rect`, and wakes those who read any that change. */
vivace_status vv_tiles_put_ghosts(vv_tiles *tiles, vv_key key, vv_rect rect, const vv_core *cells);

/* Flags every tile that the next step could change. It can be cancelled. */
vivace_status vv_tiles_wake_all(vv_tiles *tiles);

/* Gives new tiles their first cells. It can be cancelled. */
vivace_status vv_tiles_fill(vv_tiles *tiles, const vv_blocks *blocks);

vivace_status vv_tiles_read(vv_engine *engine, vv_rect rect, vv_blocks *blocks);
void vv_tiles_read_bytes(vv_engine *engine, const vv_array *array);
vivace_status vv_tiles_scan(vv_engine *engine, vv_rect rect, vv_patch_fn *show, void *user);
vivace_status vv_tiles_write(vv_engine *engine, vv_rect rect, const vv_blocks *blocks);
vivace_status vv_tiles_population(vv_engine *engine, vivace_int *population);
uint64_t vv_tiles_count_states(vv_engine *engine, vv_counted which);
vivace_status vv_tiles_bounds(vv_engine *engine, vivace_box *bounds);
