/* What the host and the GPU share: the layout of a grid, and the argument of each kernel. All
 * pointers here are the device's. This file is both C and CUDA C++.
 *
 * A sheet holds a grid between two margins: cell x of a row is at position x + margin. A row is cut
 * into chunks of 240 positions, each kept in eight words. Position p is in word p % 8 of its chunk,
 * at bit 1 + p / 8 % 30, so its neighbours are the same bit of the words beside it. Bits 0 and 31
 * are zero in memory. A thread fills them from the chunks on either side, which gives it a halo of
 * eight cells, and can then run eight generations without hearing from those chunks.
 *
 * On a torus the margins repeat the cells from the far side. They go stale from the outside in, a
 * cell each generation, and are renewed before that reaches the grid. On a plane they are dead.
 *
 * A row has words 0 to 3 of every chunk and then words 4 to 7, so that a warp moves whole cache
 * lines. The outermost chunks take whatever lies beside them in memory as neighbours, so a buffer
 * has four zero words before and after it.
 */
#pragma once

#include <stdint.h>

#include "kernel/logic.h"

enum {
    VV_CHUNK_WORDS = 8,
    VV_CHUNK_BITS = 30,
    VV_CHUNK = VV_CHUNK_WORDS * VV_CHUNK_BITS,
    VV_HALF = 4,       /* words that move together */
    VV_HALO_CELLS = 8, /* and so the most generations in one launch */
    VV_GPU_BLOCK = 128,
    VV_PANEL_THREADS = 384, /* at most; they fill the 48 KiB of shared memory that any GPU gives */
    VV_STACK_RUN = 8,       /* rows that a thread computes in a stack */
};

/* Generations in a pass. The code for more would overflow the instruction cache. */
#define VV_PASS_DEPTH(circuit) ((circuit) == VV_CIRCUIT_LIFE ? 8U : 4U)

typedef struct vv_sheet {
    uint32_t *words;
    uint32_t width, height, margin, chunks;
} vv_sheet;

/* Holds left <= x < right and top <= y < bottom, counted from the grid's top left cell. */
typedef struct vv_area {
    uint32_t left, top, right, bottom;
} vv_area;

/* A pass has a thread for each chunk of each band. A panel is `panel_chunks` of a band, with a
 * thread for each chunk of each pair of rows, its halo's included. */
typedef struct vv_pass_job {
    vv_sheet sheet;
    uint32_t *next;
    uint32_t band_rows; /* even */
    uint32_t panel_chunks, generations;
    uint32_t terms[VV_TERMS]; /* each all zeros or all ones */
} vv_pass_job;

/* Renewing or clearing: a thread for each word of these chunks in each row of the area. The chunks
 * wrap round from the last to the first. */
typedef struct vv_words_job {
    vv_sheet sheet;
    vv_area area;
    uint32_t first_chunk, chunk_count;
} vv_words_job;

/* The top left cell of a block of 64x64, which may lie before the grid's. */
typedef struct vv_corner {
    int32_t x, y;
} vv_corner;

/* Reading or writing the area's cells: a thread for each row of each block, or eight to write. */
typedef struct vv_blocks_job {
    vv_sheet sheet;
    vv_area area;
    uint64_t *rows;
    const vv_corner *corners;
} vv_blocks_job;

/* All zero for no cells: it only grows, so the bounds' left and top are complemented. */
typedef struct vv_tally {
    unsigned long long population;
    uint32_t not_left, not_top, right, bottom;
} vv_tally;

/* A thread for each chunk of each band. */
typedef struct vv_tally_job {
    vv_sheet sheet;
    uint32_t band_rows;
    vv_tally *tally;
} vv_tally_job;

/* A stack is small grids in groups of 32, with a word for each cell and a bit for each grid.
 * Packing and unpacking take a thread for each word, and a step one for each run of rows. */
typedef struct vv_stack_job {
    uint32_t *words, *next;
    uint8_t *bytes;
    uint64_t stride;   /* bytes from one grid to the next */
    uint32_t *highest; /* raised to any state above 1 */
    uint32_t count, width, height, walled;
    uint32_t terms[VV_TERMS];
} vv_stack_job;

/* X(name, most threads in a block, type of the job, what thread number `id` does) */
#define VV_GPU_KERNELS(X)                                                                          \
    X(pass_torus_life, VV_GPU_BLOCK, vv_pass_job, vv_pass(job, id, VV_CIRCUIT_LIFE, false))        \
    X(pass_torus_sum_mod_8, VV_GPU_BLOCK, vv_pass_job,                                             \
      vv_pass(job, id, VV_CIRCUIT_SUM_MOD_8, false))                                               \
    X(pass_torus_sum, VV_GPU_BLOCK, vv_pass_job, vv_pass(job, id, VV_CIRCUIT_SUM, false))          \
    X(pass_plane_life, VV_GPU_BLOCK, vv_pass_job, vv_pass(job, id, VV_CIRCUIT_LIFE, true))         \
    X(pass_plane_sum_mod_8, VV_GPU_BLOCK, vv_pass_job,                                             \
      vv_pass(job, id, VV_CIRCUIT_SUM_MOD_8, true))                                                \
    X(pass_plane_sum, VV_GPU_BLOCK, vv_pass_job, vv_pass(job, id, VV_CIRCUIT_SUM, true))           \
    X(panel_torus_life, VV_PANEL_THREADS, vv_pass_job, vv_panel(job, id, VV_CIRCUIT_LIFE, false))  \
    X(panel_torus_sum_mod_8, VV_PANEL_THREADS, vv_pass_job,                                        \
      vv_panel(job, id, VV_CIRCUIT_SUM_MOD_8, false))                                              \
    X(panel_torus_sum, VV_PANEL_THREADS, vv_pass_job, vv_panel(job, id, VV_CIRCUIT_SUM, false))    \
    X(panel_plane_life, VV_PANEL_THREADS, vv_pass_job, vv_panel(job, id, VV_CIRCUIT_LIFE, true))   \
    X(panel_plane_sum_mod_8, VV_PANEL_THREADS, vv_pass_job,                                        \
      vv_panel(job, id, VV_CIRCUIT_SUM_MOD_8, true))                                               \
    X(panel_plane_sum, VV_PANEL_THREADS, vv_pass_job, vv_panel(job, id, VV_CIRCUIT_SUM, true))     \
    X(renew_margins, VV_GPU_BLOCK, vv_words_job, vv_renew_margins(job, id))                        \
    X(clear_area, VV_GPU_BLOCK, vv_words_job, vv_clear_area(job, id))                              \
    X(read_blocks, VV_GPU_BLOCK, vv_blocks_job, vv_read_blocks(job, id))                           \
    X(write_blocks, VV_GPU_BLOCK, vv_blocks_job, vv_write_blocks(job, id))                         \
    X(take_tally, VV_GPU_BLOCK, vv_tally_job, vv_take_tally(job, id))                              \
    X(pack_stack, VV_GPU_BLOCK, vv_stack_job, vv_pack_stack(job, id))                              \
    X(unpack_stack, VV_GPU_BLOCK, vv_stack_job, vv_unpack_stack(job, id))                          \
    X(step_stack_life, VV_GPU_BLOCK, vv_stack_job, vv_step_stack(job, id, VV_CIRCUIT_LIFE))        \
    X(step_stack_sum, VV_GPU_BLOCK, vv_stack_job, vv_step_stack(job, id, VV_CIRCUIT_SUM))

#define VV_KERNEL_NUMBER(name, ...) VV_GPU_##name,
typedef enum vv_gpu_kernel { VV_GPU_KERNELS(VV_KERNEL_NUMBER) VV_GPU_KERNEL_COUNT } vv_gpu_kernel;
