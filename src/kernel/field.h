/* The census kernel's data: a field of plots, each a small open plane with a soup of its own.
 *
 * A plot is 64x64 tiles with fixed addresses, so nothing is allocated or looked up. A tile is the
 * 24x24 core of a 32x32 window, and a round advances the awake tiles of every plot by four
 * generations. A tile sleeps while its window is as it was a round before. Having several plots
 * keeps the vectors full and the loops long, though one soup has few tiles awake.
 *
 * A plot is stored as vertical strips, with a word for each row: bit b of strip s is the cell at
 * x = 24 s + b, and only the core's bits, 4 to 27, are ever set. The rows of a strip are dealt out
 * to `ways` arrays in turn, so that each vector of a window (simd/window.h) is one load. The
 * window of tile (s, t) has its top left at (24 s, 24 t). There are two buffers: a round reads one
 * and writes the other, and a sleeping tile is the same in both.
 *
 * A tile that is neither awake nor used has an empty window. No tile on a plot's edge may wake.
 */
#pragma once

#include "kernel/program.h"
#include "kernel/visit.h"

enum {
    VV_PLOTS = 8,
    VV_PLOT_TILES = 64,
    VV_PLOT_SIDE = VV_PLOT_TILES * VV_CORE,
    VV_STRIP_WORDS = VV_PLOT_SIDE + 16,
    VV_FIELD_STRIPS = VV_PLOTS * VV_PLOT_TILES,
    VV_FIELD_TILES = VV_FIELD_STRIPS * VV_PLOT_TILES
};

/* A tile's number is 64 (64 plot + s) + t. */
typedef struct vv_soup_field {
    vv_program program;
    vv_logic crowding; /* live, or with enough neighbours that some of them might give birth */
    unsigned ways;
    uint32_t *cells, *spare;                                /* the buffers */
    uint64_t awake[VV_FIELD_STRIPS], used[VV_FIELD_STRIPS]; /* bit t for each tile */
    uint64_t awake_strips[VV_PLOTS], used_strips[VV_PLOTS]; /* bit s, at least for those above */
    /* The tiles of a round, and which bytes of each it changed. */
    uint32_t tiles[VV_FIELD_TILES + VV_PLOT_TILES];
    alignas(64) uint64_t changes[VV_FIELD_TILES + VV_PLOT_TILES];
} vv_soup_field;

/* Where a row of a strip, counted across all plots, lies in a buffer. */
static inline size_t vv_field_index(unsigned ways, size_t strip, unsigned y) {
    int shift = __builtin_ctz(ways);
    return strip * VV_STRIP_WORDS + (y & (ways - 1)) * (VV_STRIP_WORDS >> shift) + (y >> shift);
}

/* 24 cells from (x, y) on, and those of them that hold objects together: cells that are crowded in
 * any of the next four generations. */
typedef struct vv_glued_row {
    uint16_t x, y;
    uint32_t cells, glue;
} vv_glued_row;

/* A bit for each row of a window, in an order that depends on `ways`. */
typedef struct vv_glance {
    uint32_t filled, changed; /* in the last round */
    uint64_t texture;         /* a weak hash of the cells */
} vv_glance;

typedef struct vv_field_kernels {
    void (*round)(vv_soup_field *field);

    /* Of the cells in a tile's window. */
    vv_glance (*glance)(const vv_soup_field *field, uint32_t tile);
    unsigned (*count)(const uint32_t *buffer, uint32_t tile);
    bool (*is_empty)(const uint32_t *buffer, uint32_t tile);
    void (*read)(const uint32_t *buffer, uint32_t tile, uint32_t rows[VV_WINDOW]);

    /* Clears a tile's core. */
    void (*clear)(uint32_t *buffer, uint32_t tile);

    /* Lists the rows of these tiles' cores that have any glue, and returns their number. */
    size_t (*outline)(const vv_soup_field *field, const uint32_t *tiles, size_t count,
                      vv_glued_row *rows);
} vv_field_kernels;
