/* The dense kernel's data: a torus, cut so that no neighbour needs a shift.
 *
 * The torus is cut into strips across and layers down, and each bit of a vector looks after one
 * of the resulting patches. Vector x of row y holds cell (x, y) of every patch, so its neighbours
 * are simply the vectors beside, above and below it. Bits change places only at a patch's edge.
 *
 * Across, 64-bit lane l holds strips 64 * (l % lanes_across) onwards, one a bit. Down, it holds
 * layer l / lanes_across of a band. Bands are what threads share out.
 *
 * All patches are stored `columns` by `rows` large. So that any size fits, a strip or layer may be
 * one short; its last column or row then repeats the first of the next, and evolves with it.
 *
 * A row is stored with one more vector at each end, holding the neighbours across the strips'
 * edges, and its bit planes follow each other. A band's rows lie in a ring. A generation is
 * computed in place, each new row replacing the old row above it, so the band creeps up the ring
 * and needs no second copy. A pass of g generations first borrows g rows from above and below, and
 * loses one of each per generation. The generations follow each other down the band a few rows
 * apart, while those are in the cache.
 *
 * A bounded plane is a torus with walls: dead columns and rows that are cleared every generation.
 */
#pragma once

#include <stdalign.h>
#include <stdbool.h>
#include <stddef.h>

#include "kernel/program.h"

enum { VV_MAX_LANES = 8 };

/* One value for each 64-bit lane. */
typedef struct vv_lanes {
    alignas(64) uint64_t lane[VV_MAX_LANES];
} vv_lanes;

typedef struct vv_band {
    vv_lanes full;       /* all ones where the layer is not short */
    vv_lanes after_full; /* all ones where the layer above is not short */
    vv_lanes top;        /* the y of the layer's first row */
    uint64_t *ring;
    uint64_t *spare; /* a row, for rules whose kernel does not work in place */
    size_t first;    /* the place of row 0 in the ring */
    /* The `depth` rows lent upwards, then those lent downwards. One set is read by the
     * neighbouring bands while the other is written. */
    uint64_t *lent[2];
} vv_band;

typedef struct vv_sweep {
    vv_program program;
    vv_lanes full;                     /* a bit for each strip that is not short */
    vv_lanes after_full;               /* a bit for each strip whose west neighbour is not short */
    vv_lanes west, east, above, below; /* the lane in each direction, wrapping round */
    vv_lanes first_layer, last_layer;  /* all ones in those lanes of a band */
    vv_lanes wall_strips[2];           /* the strips that have a wall in `wall_columns` */
    size_t wall_columns[2];
    uint64_t wall_top; /* the y of the first dead row; 0 if there are no walls */
    size_t columns, rows;
    size_t row_size;  /* in vectors: columns + 2 for each plane */
    size_t depth;     /* the most generations in a pass */
    size_t ring_rows; /* rows + 2 * depth + 1 */
    size_t stage;     /* rows that a generation does before the next follows; even */
    bool streams;     /* a band is far larger than a core's caches */
    size_t band_count;
    vv_band *bands;
    unsigned lending; /* the set of lent rows that is current */
} vv_sweep;
