/* The kernels for a stack of small grids. A step is one generation through the cache: copying the
 * bytes to and from the GPU takes longer than a hundred of them. */
#pragma once

#include "engine/cuda/device/thread.h"

/* The cell of a thread's word in the first of its grids, and how many grids the word has. */
VV_GATE uint8_t *vv_stack_bytes(const vv_stack_job *job, uint64_t id, uint32_t *grids) {
    uint32_t cells = job->width * job->height;
    uint32_t first = (uint32_t)id / cells * 32;
    *grids = vv_least(job->count - first, 32);
    return job->bytes + first * job->stride + (uint32_t)id % cells;
}

VV_GATE void vv_pack_stack(const vv_stack_job *job, uint64_t id) {
    uint32_t grids = 0;
    const uint8_t *bytes = vv_stack_bytes(job, id, &grids);
    vv_word word = 0;
    uint32_t highest = 0;
    for (uint32_t i = 0; i < grids; i++) {
        uint32_t state = bytes[i * job->stride];
        word |= state << i;
        highest = vv_most(highest, state);
    }
    job->words[id] = word;
    if (highest > 1)
        VV_ATOMIC_MAX(job->highest, highest);
}

VV_GATE void vv_unpack_stack(const vv_stack_job *job, uint64_t id) {
    uint32_t grids = 0;
    uint8_t *bytes = vv_stack_bytes(job, id, &grids);
    vv_word word = job->words[id];
    for (uint32_t i = 0; i < grids; i++)
        bytes[i * job->stride] = word >> i & 1;
}

/* Cell x and those beside it in row y, which may be one row outside the grid. */
VV_GATE vv_line vv_stack_line(const vv_stack_job *job, const vv_word *grid, uint32_t x, int32_t y) {
    int32_t height = (int32_t)job->height;
    vv_word across_edge = job->walled ? 0 : UINT32_MAX;
    vv_word keep = y < 0 || y == height ? across_edge : UINT32_MAX;
    const vv_word *row = grid + (size_t)(y < 0 ? height - 1 : y == height ? 0 : y) * job->width;
    vv_word west = x > 0 ? row[x - 1] : row[job->width - 1] & across_edge;
    vv_word east = x + 1 < job->width ? row[x + 1] : row[0] & across_edge;
    return vv_line_of(west & keep, row[x] & keep, east & keep);
}

VV_GATE void vv_step_stack(const vv_stack_job *job, uint64_t id, vv_circuit circuit) {
    uint32_t runs = (job->height + VV_STACK_RUN - 1) / VV_STACK_RUN;
    uint32_t x = (uint32_t)id % job->width;
    uint32_t top = (uint32_t)id / job->width % runs * VV_STACK_RUN;
    size_t group = (size_t)((uint32_t)id / job->width / runs) * job->width * job->height;
    vv_terms terms = vv_terms_from(job->terms);
    vv_line above = vv_stack_line(job, job->words + group, x, (int32_t)top - 1);
    vv_line own = vv_stack_line(job, job->words + group, x, (int32_t)top);
    for (uint32_t y = top; y < vv_least(top + VV_STACK_RUN, job->height); y++) {
        vv_line below = vv_stack_line(job, job->words + group, x, (int32_t)y + 1);
        job->next[group + (size_t)y * job->width + x] =
            vv_next(circuit, &terms, above.sum, own, below.sum);
        above = own;
        own = below;
    }
}
