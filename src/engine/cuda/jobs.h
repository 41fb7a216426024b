/* What the host and the GPU share: the layout of a grid, and the argument of each kernel. All
 * pointers here are the device's. This file is both C and CUDA C++.
 *
 * A sheet holds a grid between two margins: cell x of a row is at position x + margin. A row is cut
 * into chunks, each kept in eight words. Position p of a chunk is in word p % 8, at bit
 * halo + p / 8, so its neighbours are the same bit of the words beside it. The `halo` bits at each
 * end of a word are zero in memory. A thread fills them from the chunks on either side, and can
 * then run eight generations for each without hearing from those chunks. A large grid has a halo
 * of one bit, and so chunks of 240 cells. A small one gives up more bits to save launches.
 *
 * On a torus the margins repeat the cells from the far side. They go stale from the outside in, a
 * cell each generation, and are renewed before that reaches the grid. On a plane the column just
 * outside each side is a wall that is kept dead, and what lies beyond it does not matter.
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
    VV_HALF = 4, /* words that move together */
    /* A bit for each word of a chunk that can hold a wall. Two of them lie any distance apart. */
    VV_WALL_WORDS = 0x17,
    VV_GPU_BLOCK = 128,
    VV_PANEL_THREADS = 256, /* at most */
    VV_STACK_RUN = 8,       /* rows that a thread computes in a stack */
};

/* Beside the circuits of kernel/logic.h, one that is made for the rule at run time: see tailor.c.
 */
#define VV_CIRCUIT_TAILORED VV_CIRCUITS

/* Generations in a pass. The code for more would overflow the instruction cache. */
#define VV_PASS_DEPTH(circuit) ((circuit) == VV_CIRCUIT_SUM ? 4U : 8U)

/* For a halo of this many bits: the positions in a chunk, and the most generations in a launch. */
#define VV_CHUNK(halo) (VV_CHUNK_WORDS * (32 - 2 * (halo)))
#define VV_HALO_CELLS(halo) (VV_CHUNK_WORDS * (halo))

typedef struct vv_sheet {
    uint32_t *words;
    uint32_t width, height, margin, chunks, halo;
} vv_sheet;

/* Holds left <= x < right and top <= y < bottom, counted from the grid's top left cell. */
typedef struct vv_area {
    uint32_t left, top, right, bottom;
} vv_area;

/* A pass has a thread for each chunk of each band. A panel is `panel_chunks` of a band, with a
 * thread for each chunk of each few rows, its halo's included. */
typedef struct vv_pass_job {
    vv_sheet sheet;
    uint32_t *next;
    uint32_t band_rows; /* even in a pass */
    uint32_t panel_chunks, generations;
    uint32_t terms[VV_TERMS]; /* each all zeros or all ones */
} vv_pass_job;

#define VV_PANEL_SIZE(halo, chunks, band_rows, thread_rows)                                        \
    ((chunks) * (((band_rows) + 2 * VV_HALO_CELLS(halo)) / (thread_rows)))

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

/* A method of advancing a sheet is the pass, or a panel with this many rows for each thread. */
enum { VV_PASS, VV_METHODS = 5 };

#define VV_PANEL_KERNEL(X, rows, name, ...)                                                        \
    X(panel_##rows##_##name, VV_PANEL_THREADS, vv_pass_job, vv_panel(job, id, rows, __VA_ARGS__))

#define VV_METHOD_KERNELS(X, name, ...)                                                            \
    X(pass_##name, VV_GPU_BLOCK, vv_pass_job, vv_pass(job, id, __VA_ARGS__))                       \
    VV_PANEL_KERNEL(X, 1, name, __VA_ARGS__)                                                       \
    VV_PANEL_KERNEL(X, 2, name, __VA_ARGS__)                                                       \
    VV_PANEL_KERNEL(X, 3, name, __VA_ARGS__)                                                       \
    VV_PANEL_KERNEL(X, 4, name, __VA_ARGS__)

#define VV_CIRCUIT_KERNELS(X, name, circuit)                                                       \
    VV_METHOD_KERNELS(X, torus_##name, circuit, false)                                             \
    VV_METHOD_KERNELS(X, plane_##name, circuit, true)

/* These lack their circuit, and are embedded as PTX. */
#define VV_TAILORED_KERNELS(X) VV_CIRCUIT_KERNELS(X, tailored, VV_CIRCUIT_TAILORED)

/* X(name, most threads in a block, type of the job, what thread number `id` does) */
#define VV_READY_KERNELS(X)                                                                        \
    VV_CIRCUIT_KERNELS(X, life, VV_CIRCUIT_LIFE)                                                   \
    VV_CIRCUIT_KERNELS(X, sum, VV_CIRCUIT_SUM)                                                     \
    X(renew_margins, VV_GPU_BLOCK, vv_words_job, vv_renew_margins(job, id))                        \
    X(clear_area, VV_GPU_BLOCK, vv_words_job, vv_clear_area(job, id))                              \
    X(read_blocks, VV_GPU_BLOCK, vv_blocks_job, vv_read_blocks(job, id))                           \
    X(write_blocks, VV_GPU_BLOCK, vv_blocks_job, vv_write_blocks(job, id))                         \
    X(take_tally, VV_GPU_BLOCK, vv_tally_job, vv_take_tally(job, id))                              \
    X(pack_stack, VV_GPU_BLOCK, vv_stack_job, vv_pack_stack(job, id))                              \
    X(unpack_stack, VV_GPU_BLOCK, vv_stack_job, vv_unpack_stack(job, id))                          \
    X(step_stack_life, VV_GPU_BLOCK, vv_stack_job, vv_step_stack(job, id, VV_CIRCUIT_LIFE))        \
    X(step_stack_sum, VV_GPU_BLOCK, vv_stack_job, vv_step_stack(job, id, VV_CIRCUIT_SUM))

#define VV_GPU_KERNELS(X) VV_TAILORED_KERNELS(X) VV_READY_KERNELS(X)

/* What a three-input gate does, for the host: bit 4x + 2y + z of the table. */
static inline __attribute__((always_inline)) uint32_t vv_gate(unsigned table, uint32_t x,
                                                              uint32_t y, uint32_t z) {
#define VV_MINTERM(i, product) ((table >> (i)&1) ? (product) : 0)
    return VV_MINTERM(0, ~x & ~y & ~z) | VV_MINTERM(1, ~x & ~y & z) | VV_MINTERM(2, ~x & y & ~z) |
           VV_MINTERM(3, ~x & y & z) | VV_MINTERM(4, x & ~y & ~z) | VV_MINTERM(5, x & ~y & z) |
           VV_MINTERM(6, x & y & ~z) | VV_MINTERM(7, x & y & z);
}

#define VV_KERNEL_NUMBER(name, ...) VV_GPU_##name,
typedef enum vv_gpu_kernel { VV_GPU_KERNELS(VV_KERNEL_NUMBER) VV_GPU_KERNEL_COUNT } vv_gpu_kernel;
