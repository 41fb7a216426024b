/* The kernel that advances a large sheet, whose halo is one bit.
 *
 * A thread streams down one chunk of a band, two rows at a time, through a pipeline with a stage
 * for each generation. A stage keeps a pair of rows in registers. Given the pair below them, it
 * passes on the next generation of the middle two. So memory is read and written once a pass.
 */
#pragma once

#include "engine/cuda/device/rows.h"

typedef struct vv_pair {
    vv_row upper, lower;
} vv_pair;

/* Runs the stages from `first` on one pair, which has rows y and y + 1 as it enters the pipeline.
 */
VV_GATE vv_pair vv_run_stages(const vv_walker *walker, vv_pair *stages, uint32_t first,
                              uint32_t count, vv_pair pair, uint32_t y) {
    VV_UNROLLED for (uint32_t i = first; i < first + count; i++) {
        vv_pair held = stages[i];
        stages[i] = pair;
        vv_pair next = {vv_next_row(walker, held.upper, held.lower, pair.upper, y - i - 1),
                        vv_next_row(walker, held.lower, pair.upper, pair.lower, y - i)};
        pair = next;
    }
    return pair;
}

VV_KERNEL void vv_pass(const vv_pass_job *job, uint64_t id, vv_circuit circuit, bool walled) {
    const uint32_t depth = VV_PASS_DEPTH(circuit);
    const uint32_t group = circuit == VV_CIRCUIT_SUM ? 2 : 3;
    uint32_t chunk = (uint32_t)id % job->sheet.chunks;
    uint32_t top = (uint32_t)id / job->sheet.chunks * job->band_rows;
    vv_walker walker = vv_walker_at(job, circuit, walled, 1, chunk, top, depth);
    vv_pair stages[VV_HALO_CELLS(1)] = {0};
    /* A pair ahead, so that the wait for memory is spent computing. */
    vv_fetched upper = vv_fetch(&walker);
    vv_fetched lower = vv_fetch(&walker);
    VV_ROLLED for (uint32_t step = 0; step < job->band_rows / 2 + depth; step++) {
        uint32_t y = top - depth + 2 * step;
        vv_pair pair = {vv_with_halo(&walker, &upper, y), vv_with_halo(&walker, &lower, y + 1)};
        upper = vv_fetch(&walker);
        lower = vv_fetch(&walker);
        /* The tests skip stages that no row has reached. They also keep the compiler from putting
         * off the loads, and from mixing so many stages that it runs out of registers. */
        uint32_t reached = vv_least(step + 1, job->generations);
        VV_UNROLLED for (uint32_t i = 0; i < depth; i += group) {
            if (i < reached)
                pair = vv_run_stages(&walker, stages, i, vv_least(group, depth - i), pair, y);
        }
        if (step >= depth) {
            vv_store(&walker, pair.upper, y - depth);
            vv_store(&walker, pair.lower, y + 1 - depth);
        }
    }
}
