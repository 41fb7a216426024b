/* A canvas is where readers draw, row by row, with a pen that moves to the right.
 *
 * Cells go first into `strip`, one byte each, where a run is a plain store at any position. Moving
 * the pen elsewhere packs the strip into blocks. Only the bits that the rule has planes for count.
 * `strip[0]` is the cell (left, y), and `left` is a multiple of the zone size. Bytes outside
 * `start` to `pen` are 0.
 */
#pragma once

#include <string.h>

#include "io/source.h"
#include "pattern/pattern.h"

enum {
    VV_STRIP = 4096,       /* the pen stays below this between calls */
    VV_STRIP_SLACK = 1024, /* and may draw this much further before vv_canvas_flush() */
    VV_SHORT_RUN = 192,
    VV_RECENT_BLOCKS = 1024,
    VV_DRAINED_BLOCKS = 2048, /* beyond those that one row needs */
};

typedef struct vv_canvas {
    vv_context *context;
    vv_blocks *blocks;
    vv_rect allowed;
    uint64_t earned;    /* blocks beyond the free ones, by the file's size so far */
    bool full;          /* of blocks, which has been refused */
    vv_drain_fn *drain; /* NULL, or empties the blocks whenever they are many */
    const vv_rule *rule;
    bool drawn; /* set whenever a new live cell reaches the blocks */
    vv_wide left, y;
    size_t start, pen;
    uint32_t recent[VV_RECENT_BLOCKS]; /* ids by zone column, which save look-ups on later rows */
    uint8_t strip[VV_STRIP + VV_STRIP_SLACK + VV_ZONE];
} vv_canvas;

/* Packs what was drawn, and puts the pen at (x, y). */
vivace_status vv_canvas_move(vv_canvas *canvas, vv_wide x, vv_wide y);

static inline vivace_status vv_canvas_flush(vv_canvas *canvas) {
    return vv_canvas_move(canvas, canvas->left + canvas->pen, canvas->y);
}

vivace_status vv_canvas_long_run(vv_canvas *canvas, vv_wide count, uint8_t state);

static inline vivace_status vv_canvas_run(vv_canvas *canvas, vv_wide count, uint8_t state) {
    if (count > VV_SHORT_RUN)
        return vv_canvas_long_run(canvas, count, state);
    if (state)
        memset(canvas->strip + canvas->pen, state, (size_t)count);
    canvas->pen += (size_t)count;
    return canvas->pen < VV_STRIP ? VIVACE_OK : vv_canvas_flush(canvas);
}

/* Refuses a cell that is not in VV_WITHIN_REACH. */
vivace_status vv_refuse_reach(vv_context *context);
