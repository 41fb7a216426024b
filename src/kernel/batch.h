/* The batch kernel's data: a group of small grids, one in each bit of a vector.
 *
 * Vector x of row y holds cell (x, y) of every grid, so no bit ever changes places. A row has one
 * more vector at each end, for the neighbours across the grid's edge. A generation is computed in
 * place, with each new row on the old row before it. The grid would creep by a row each time, so
 * the sweeps go down and up in turn; each then starts on rows that are still in the cache. Each
 * bit plane has rows of its own, after those of the plane before.
 */
#pragma once

#include <stdbool.h>
#include <stddef.h>

#include "kernel/program.h"

enum { VV_SPARE_ROWS = 5 }; /* two beyond each edge, and one to creep into */

typedef struct vv_group {
    const vv_program *program;
    bool walled; /* a bounded plane, not a torus */
    bool raised; /* after an odd number of generations: the rows lie one place earlier */
    size_t width, height;
    size_t count;      /* of grids; at most the bits of a vector */
    uint64_t *rows;    /* vv_group_plane_size() vectors for each plane */
    uint64_t *scratch; /* width * max(height, planes) vectors, rounded up to a multiple of 64 */
} vv_group;

static inline size_t vv_group_plane_size(size_t width, size_t height) {
    return (width + 2) * (height + VV_SPARE_ROWS);
}

/* Each grid is a byte a cell, row by row, and `stride` bytes after the last. */
typedef struct vv_batch_kernels {
    /* Returns the OR of all bytes. */
    uint8_t (*pack)(vv_group *group, const uint8_t *grids, size_t stride);
    void (*unpack)(const vv_group *group, uint8_t *grids, size_t stride);
    void (*step)(vv_group *group);
} vv_batch_kernels;
