/* Blocks are the form in which cells move in bulk between files and engines.
 *
 * The plane is cut into zones of 64x64 cells; cell (x, y) is in zone (x >> 6, y >> 6). A zone that
 * has been written has a block: `planes` bit planes of 64 words each. Bit x & 63 of word y & 63
 * in plane p is bit p of the cell's state. A block may be empty.
 */
#pragma once

#include "base/directory.h"
#include "pattern/turn.h"

enum { VV_ZONE_SHIFT = 6, VV_ZONE = 1 << VV_ZONE_SHIFT };

typedef struct vv_blocks {
    vv_directory directory;
    unsigned planes;
} vv_blocks;

/* No cells, with enough planes for this many states. Allocates nothing. */
vv_blocks vv_blocks_empty(vv_context *context, unsigned states);

/* Frees the memory and leaves the blocks empty. */
void vv_blocks_release(vv_blocks *blocks);

static inline uint64_t *vv_block(const vv_blocks *blocks, uint32_t id) {
    return vv_directory_item(&blocks->directory, id);
}

static inline vv_key vv_zone_of(vv_wide x, vv_wide y) {
    return (vv_key){(int64_t)(x >> VV_ZONE_SHIFT), (int64_t)(y >> VV_ZONE_SHIFT)};
}

static inline vv_rect vv_block_rect(const vv_blocks *blocks, uint32_t id) {
    vv_key zone = blocks->directory.keys[id];
    return vv_rect_at((vv_wide)zone.x * VV_ZONE, (vv_wide)zone.y * VV_ZONE, VV_ZONE, VV_ZONE);
}

/* Finds the ids of the blocks that overlap a rectangle. */
static inline vv_search vv_blocks_search(const vv_blocks *blocks, vv_rect rect) {
    return vv_search_cells(&blocks->directory, rect, VV_ZONE, VV_ZONE);
}

/* The zone's block, added if need be; NULL without memory. Valid until the next one is added. */
uint64_t *vv_blocks_touch(vv_blocks *blocks, vv_key zone);

/* A patch is up to 64 rows of 64 cells at any position, with the cell at x in bit 0. These read
 * one from a plane, and OR one into it; the short forms take the first plane. */
void vv_blocks_get_plane(const vv_blocks *blocks, unsigned plane, vv_wide x, vv_wide y,
                         uint64_t *rows, int height);
vivace_status vv_blocks_add_plane(vv_blocks *blocks, unsigned plane, vv_wide x, vv_wide y,
                                  const uint64_t *rows, int height);

static inline void vv_blocks_get_patch(const vv_blocks *blocks, vv_wide x, vv_wide y,
                                       uint64_t *rows, int height) {
    vv_blocks_get_plane(blocks, 0, x, y, rows, height);
}

static inline vivace_status vv_blocks_add_patch(vv_blocks *blocks, vv_wide x, vv_wide y,
                                                const uint64_t *rows, int height) {
    return vv_blocks_add_plane(blocks, 0, x, y, rows, height);
}

/* Makes the cells of `rect` equal to those that `from`, with as many planes, has there. Changes
 * nothing on failure. */
vivace_status vv_blocks_paste(vv_blocks *blocks, vv_rect rect, const vv_blocks *from);

/* Gives empty blocks the cells of others, with as many planes, after a motion. */
vivace_status vv_blocks_move(vv_blocks *blocks, const vv_blocks *from, vv_motion motion);

/* Where a pasted cell keeps its state, given where there is one beneath it. Elsewhere it is 0. */
static inline uint64_t vv_paste_lands(vivace_paste_mode mode, uint64_t beneath) {
    return mode == VIVACE_PASTE_OVER ? UINT64_MAX : mode == VIVACE_PASTE_TOGGLE ? ~beneath : 0;
}

/* Pastes those blocks of `above`, with as many planes, that overlap `rect`. A failure may leave
 * some of them pasted. */
vivace_status vv_blocks_overlay(vv_blocks *blocks, const vv_blocks *above, vv_rect rect,
                                vivace_paste_mode mode);

/* The cells of a block whose state is not 0. `merged` is room for them. */
const uint64_t *vv_block_occupied(const vv_blocks *blocks, uint32_t id, uint64_t merged[VV_ZONE]);

uint64_t vv_blocks_population(const vv_blocks *blocks);

/* A set of states. */
typedef struct vv_states {
    bool has[256];
} vv_states;

/* The cells whose state is in a set that lacks 0. */
uint64_t vv_blocks_count_states(const vv_blocks *blocks, const vv_states *states);

/* Gives the blocks the planes for this many states, which must include all that they use. */
vivace_status vv_blocks_restate(vv_blocks *blocks, unsigned states);

/* VV_NOWHERE if there are no cells. */
vv_rect vv_blocks_bounds(const vv_blocks *blocks);

/* The bounds of the cells in a patch. */
vv_rect vv_patch_bounds(vv_wide x, vv_wide y, const uint64_t *rows, int height);

/* Clears the cells of a patch that lie outside `keep`. */
void vv_patch_clip(vv_wide x, vv_wide y, uint64_t *rows, int height, vv_rect keep);

bool vv_blocks_equal(const vv_blocks *a, const vv_blocks *b);
