/* The tile kernel's data.
 *
 * A visit advances a window of 32x32 cells by up to four generations, after which its middle 24x24
 * cells, the core, are right. As in Rokicki's QuickLife, the tiling is staggered: in phase p the
 * core of tile (x, y) starts at cell (24x + 4p, 24y + 4p). A window is then the tile's own core
 * and a margin of 8 from only three others: those to the east, south and south-east in phase 0,
 * and to the west, north and north-west in phase 1. The same three are the ones that read the
 * result.
 *
 * A tile has a buffer for each phase and bit plane, 32 words of 32 bits with the core in rows and
 * bits 4 to 27 and zeros around it. With V vectors to a buffer, row r is lane r / V of vector
 * r % V, so that most rows find the row above in the same lane of another vector.
 *
 * Invariant: unless a tile is flagged for a phase, its other buffer already holds what a visit
 * would put there. So a visit that changes nothing wakes nobody, and whatever repeats every two
 * steps costs nothing. A missing tile has id 0, whose buffers are empty.
 *
 * Flags are bytes, which threads can set without reading. A second level, with one byte for each
 * group of 64 ids, keeps a step's cost independent of the tiles that sleep.
 */
#pragma once

#include <stdalign.h>
#include <stdbool.h>
#include <stddef.h>

#include "kernel/program.h"

enum {
    VV_WINDOW = 32,
    VV_HALO = 4, /* also the most generations in a step */
    VV_CORE = VV_WINDOW - 2 * VV_HALO,
    VV_GROUP = 64,
    VV_FLAGGED = 0xFF,
};

/* The three other tiles of a phase. As bits, also the parts of a core that they read. */
enum { VV_BESIDE, VV_STACKED, VV_DIAGONAL, VV_LINKS };

typedef struct vv_tile_buffer {
    alignas(64) uint32_t words[VV_WINDOW];
} vv_tile_buffer;

typedef struct vv_tile {
    uint32_t links[2][VV_LINKS]; /* by phase */
    uint32_t next;               /* in a visitor's chain */
    uint32_t wanted;             /* in its `incomplete` chain: a bit for each link to wake */
    uint32_t next_to_mirror;     /* in the engine's chain */
} vv_tile;

/* What one thread writes during a step, apart from the others. */
typedef struct vv_visitor {
    alignas(64) uint8_t *group_flags[2]; /* by phase */
    uint32_t nobody;                     /* an id past the last, flagged in place of a branch */
    uint32_t incomplete;                 /* chain of tiles that must wake a missing one */
    uint32_t on_edge;                    /* chain of flagged tiles that were not visited */
    size_t visits;
} vv_visitor;

typedef struct vv_tiling {
    vv_program program;
    vv_tile *tiles;
    vv_tile_buffer *buffers[2];
    uint8_t *flags[2];
    uint64_t *edges;      /* a bit for each tile whose window may leave a bounded grid */
    bool odd;             /* the current generation is */
    unsigned phase;       /* of the current cells */
    unsigned generations; /* in the next step */
} vv_tiling;

/* A rectangle in a window, as a bit for each of its columns and rows. */
typedef struct vv_window_part {
    uint32_t columns, rows;
} vv_window_part;

/* A tile's buffers of one phase, by plane. */
static inline vv_tile_buffer *vv_tile_buffers(const vv_tiling *tiling, unsigned phase,
                                              uint32_t id) {
    return tiling->buffers[phase] + (size_t)id * tiling->program.planes;
}

static inline bool vv_tile_is_empty(const vv_tiling *tiling, unsigned phase, uint32_t id) {
    uint32_t any = 0;
    for (unsigned plane = 0; plane < tiling->program.planes; plane++)
        for (int i = 0; i < VV_WINDOW; i++)
            any |= vv_tile_buffers(tiling, phase, id)[plane].words[i];
    return any == 0;
}
