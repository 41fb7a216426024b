/* Advancing many small grids of one size and rule at once. */
#pragma once

#include "engine/engine.h"

/* Grids are a byte a cell, one after the other. Each has `frames` results in a row: its last
 * generation alone, or every one from the first. */
typedef struct vv_batch {
    const vv_rule *rule;
    const uint8_t *grids;
    uint8_t *results;
    size_t count, cells, frames;
    uint64_t generations;
} vv_batch;

/* `type` is the engine that the user chose, or NULL. */
vivace_status vv_batch_run(vv_context *context, const vv_engine_type *type, const vv_batch *batch);

static inline uint8_t *vv_batch_result(const vv_batch *batch, size_t grid, size_t frame) {
    return batch->results + (grid * batch->frames + frame) * batch->cells;
}

/* The generations that lead up to a frame from the one before. */
static inline uint64_t vv_batch_steps(const vv_batch *batch, size_t frame) {
    return batch->frames == 1 ? batch->generations : frame > 0;
}

static inline vivace_status vv_batch_refuse_state(vv_context *context, unsigned states) {
    return VV_FAIL(context, VIVACE_BAD_ARGUMENT,
                   "a grid has an impossible state: the rule has states 0 to %u", states - 1);
}
