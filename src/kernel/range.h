/* Counting over a large neighbourhood, at a cost that follows its corners and not its area.
 *
 * The cells around a piece of the pattern are spread into a table, one to a lane, and summed up
 * along a few directions. A count is then a handful of table entries added and subtracted: the
 * taps, which are the weights differenced along the same directions. For the box this is Crow's
 * summed-area table, with four taps; Heckbert's repeated integration is the general idea.
 *
 * Sums wrap around. Every difference undoes its sum exactly, so a lane needs to hold only the count
 * itself, and the sums may start from anything and run on from one row of the table to the next.
 *
 * The box, the usual shape, takes its vertical difference before the sums. Its table is then a
 * single band, which stays in the cache at any range, and it has two taps in the cell's own row.
 */
#pragma once

#include "base/context.h"

enum {
    VV_BAND = 8,       /* rows that are counted at once */
    VV_MAX_INPUTS = 4, /* bits in a state's multiplier */
    VV_MAX_SLOPES = 3,
    VV_MAX_RISE = 4, /* rows that the slopes climb together */
};

typedef struct vv_offset {
    int16_t dx, dy;
} vv_offset;

/* The taps of one binary digit of the weights. Rounds go from the highest digit to the lowest. */
typedef struct vv_round {
    uint32_t added, subtracted;
} vv_round;

typedef struct vv_stencil {
    unsigned lane_bytes; /* 1, 2 or 4 */
    unsigned inputs;     /* bit planes that the cells come in */
    int32_t input_values[VV_MAX_INPUTS];
    bool box;        /* then the sums below do not apply */
    unsigned stride; /* of the sum along the rows: 1, 2, or 0 for none */
    bool twice;      /* that sum is summed again */
    unsigned slope_count;
    vv_offset slopes[VV_MAX_SLOPES]; /* the directions of the other sums, all downwards */

    /* The second is for cells with an odd x + y, where they have a neighbourhood of their own. */
    unsigned shape_count;
    struct vv_range_shape {
        vv_offset *taps;
        unsigned round_count;
        vv_round rounds[16];
    } shapes[2];
} vv_stencil;

/* Sums from `first` to `first` + `more`, modulo the lane, repeated to fill 32 bits. */
typedef struct vv_sum_span {
    uint32_t first, more;
} vv_sum_span;

/* A cell is live next if its sum is in one of the spans or, with `opposite`, in none. */
typedef struct vv_condition {
    vv_sum_span *spans;
    size_t count;
    bool opposite;
} vv_condition;

/* The work space for a piece of `columns` words by `rows` rows, a multiple of VV_BAND. Its window
 * is the piece with margins for the taps. Bits are kept word column by word column. */
typedef struct vv_window_sums {
    size_t columns, rows;
    size_t left, above; /* margins, in cells */
    size_t window_columns, window_rows;
    uint64_t *inputs;                 /* the window's top left word; the row above may be read */
    size_t column_words, input_words; /* from one column to the next, and one input to the next */
    uint8_t *table;                   /* VV_MAX_RISE + 1 rows before it may be read */
    uint64_t *verdicts[2];            /* for the piece's dead cells, and for its live ones */
} vv_window_sums;

/* The cells of a zone that differ: the rows, and all those rows ORed together. */
typedef struct vv_difference {
    uint64_t columns;
    int top, bottom;
} vv_difference;

typedef struct vv_range_kernels {
    /* ORs into `to` and `to + column_words` the cells of a zone that have `state`, moved `shift`
     * bits up. Takes the rows from `top` to `bottom`, widened to whole bands; `to` is for `top`. */
    void (*gather)(const uint64_t *zone, unsigned planes, unsigned state, int top, int bottom,
                   uint64_t *to, size_t column_words, unsigned shift);

    /* Turns inputs into verdicts. Returns false if it gave up because of `cancelled`. */
    bool (*judge)(const vv_stencil *stencil, const vv_condition conditions[2],
                  const vv_window_sums *sums, const atomic_bool *cancelled);

    /* Overwrites whole bands of `next` with what follows `zone`. The verdicts start at `top`. */
    vv_difference (*update)(const uint64_t *zone, uint64_t *next, unsigned states, int top,
                            int bottom, const uint64_t *born, const uint64_t *kept);
} vv_range_kernels;
