/* The `cuda` engine keeps a bounded grid on the GPU, as a sheet (see jobs.h) and a spare that the
 * next pass writes. Cells come and go as blocks, which the GPU itself converts. */
#pragma once

#include "engine/batch.h"
#include "engine/cuda/backup.h"
#include "engine/cuda/gpu.h"

/* Room for some blocks on their way, and for the corner of each. */
typedef struct vv_ferry {
    uint64_t *rows;
    vv_corner *corners;
} vv_ferry;

/* The shape of each panel. */
typedef struct vv_panels {
    uint32_t chunks, band_rows, thread_rows;
} vv_panels;

/* How a grid is laid out, and how the two kernels that advance it share it among their threads. */
typedef struct vv_plan {
    vv_sheet sheet; /* its `words` are NULL */
    vv_panels panels;
    uint32_t pass_rows;
    bool streams; /* whole passes are faster than panels */
} vv_plan;

typedef struct vv_cuda {
    vv_engine engine;
    void *memory; /* all that is on the device */
    vv_sheet sheet;
    uint32_t *spare;
    vv_plan plan;
    uint32_t fresh;           /* generations that a torus's margins will last */
    vv_tally *tally, tallied; /* on the device, and the host's copy */
    bool tally_holds;         /* no cell has changed since */
    size_t ferry_blocks;
    vv_ferry on_host, on_device;
    uint32_t *ids; /* of the blocks in the host's ferry, or 0 for an empty one */
    bool pinned;
    vv_backup backup;
    double seconds; /* of advancing so far, by guess */
    bool tailor_asked;
} vv_cuda;

/* The threads of a kernel that takes a chunk of a band each. */
static inline uint64_t vv_band_threads(const vv_sheet *sheet, uint32_t band_rows) {
    return vv_divide_up(sheet->height, band_rows) * sheet->chunks;
}

static inline uint64_t vv_panel_count(const vv_sheet *sheet, vv_panels panels) {
    return vv_divide_up(sheet->chunks, panels.chunks) *
           vv_divide_up(sheet->height, panels.band_rows);
}

static inline uint32_t vv_panel_threads(const vv_sheet *sheet, vv_panels panels) {
    return VV_PANEL_SIZE(sheet->halo, panels.chunks, panels.band_rows, panels.thread_rows);
}

/* The one that does nearly all the work. */
static inline unsigned vv_plan_method(const vv_plan *plan) {
    return plan->streams ? VV_PASS : plan->panels.thread_rows;
}

/* ---- engine.c ---- */

extern const vv_engine_type vv_cuda_engine;

vv_gpu_kernel vv_cuda_kernel(const vv_rule *rule, vv_circuit circuit, unsigned method);

/* The fastest for which the GPU has a kernel. */
vv_circuit vv_cuda_circuit(const vv_gpu *gpu, const vv_rule *rule, unsigned method);

/* ---- plan.c ---- */

vv_plan vv_cuda_plan(const vv_gpu *gpu, const vv_rule *rule);

/* A quick guess at one generation's time. `gpu` is NULL before the driver is loaded. */
double vv_cuda_seconds(const vv_gpu *gpu, const vv_rule *rule);

/* ---- batch.c ---- */

vivace_status vv_cuda_run_batch(vv_context *context, const vv_batch *batch);

/* ---- trial.c ---- */

/* Fails unless the GPU and the CPU agree on a short run of a small soup by this method. */
vivace_status vv_cuda_trial(vv_context *context, const vv_rule *rule, unsigned method);

/* ---- tailor.c ---- */

/* Tries to make a kernel for the engine's own rule. It fails only if it is cancelled. */
vivace_status vv_cuda_tailor(vv_cuda *self);

/* ---- cells.c ---- */

/* Replaces the backup's copy if it is stale. Without memory, the old one must serve. */
void vv_cuda_refresh_backup(vv_cuda *self);

/* Once the device has failed, these answer from the backup. */
vivace_status vv_cuda_read(vv_engine *engine, vv_rect rect, vv_blocks *blocks);
vivace_status vv_cuda_write(vv_engine *engine, vv_rect rect, const vv_blocks *blocks);
vivace_status vv_cuda_population(vv_engine *engine, vivace_int *population);
vivace_status vv_cuda_bounds(vv_engine *engine, vivace_box *bounds);
