/* Sharing a sheet out among threads. The costs are clock cycles, measured on an H100. */
#include <math.h>

#include "engine/cuda/engine.h"

enum {
    LEAST_MARGIN = 32, /* so that several launches share the cost of renewing it */
    WARP = 32,
    SCHEDULERS = 4, /* of a processor; each runs one warp at a time */
    MOST_PANEL_CHUNKS = 8,
    MOST_LAYERS = 32,
};

/* For a warp to take one row through one generation in a pass, by circuit. */
static const double ROW_CYCLES[VV_CIRCUITS] = {156, 305, 355};
static const double LAUNCH_CYCLES = 3500;
static const double LONE_WARP = 1.12; /* nothing fills its pauses */

/* What a guess assumes until the driver is loaded: a small GPU. */
static const double MODEST_CLOCK = 1.5e9, MODEST_PROCESSORS = 40;

vv_sheet vv_cuda_sheet(vv_grid grid) {
    uint32_t width = (uint32_t)grid.width;
    uint32_t margins = grid.topology == VV_TORUS ? 2 * LEAST_MARGIN : 0;
    uint32_t chunks = (uint32_t)vv_divide_up(width + margins, VV_CHUNK);
    return (vv_sheet){NULL, width, (uint32_t)grid.height, (chunks * VV_CHUNK - width) / 2, chunks};
}

/* A layer is a warp for every scheduler. Each band repeats some rows of its neighbours, so there
 * should be just enough bands to fill a few whole layers. Two layers fit at once. Returns a
 * generation's cost in rows. */
static double plan_pass(const vv_gpu *gpu, const vv_sheet *sheet, uint32_t depth, vv_plan *plan) {
    uint64_t layer = (uint64_t)gpu->processors * SCHEDULERS * WARP;
    double least = INFINITY;
    for (uint64_t wanted = 1; wanted <= MOST_LAYERS; wanted += wanted == 1 ? 1 : 2) {
        uint64_t bands = VV_MAX(wanted * layer / sheet->chunks, 1);
        uint32_t rows = 2 * (uint32_t)vv_divide_up(sheet->height, 2 * bands);
        uint64_t layers = vv_divide_up(vv_band_threads(sheet, rows), layer);
        double cost = (double)layers * (rows + depth + 3) * (layers == 1 ? LONE_WARP : 1);
        if (cost < least) {
            least = cost;
            plan->pass_rows = rows;
        }
    }
    return least;
}

/* Tall panels waste least on their halo, and wide ones on parts of cache lines. */
static double plan_panels(const vv_gpu *gpu, const vv_sheet *sheet, vv_plan *plan) {
    double least = INFINITY;
    for (uint32_t chunks = 1; chunks <= VV_MIN(sheet->chunks, MOST_PANEL_CHUNKS); chunks++)
        for (uint32_t pairs = 1; chunks * (pairs + VV_HALO_CELLS) <= VV_PANEL_THREADS; pairs++) {
            uint64_t panels = vv_divide_up(sheet->chunks, chunks) *
                              vv_divide_up(sheet->height, 2 * (uint64_t)pairs);
            uint64_t warps = vv_divide_up(panels, (uint64_t)gpu->processors) *
                             vv_divide_up((uint64_t)chunks * (pairs + VV_HALO_CELLS), WARP);
            double turns = (double)vv_divide_up(warps, SCHEDULERS) + (double)warps / 32;
            double cost = 2 * turns * (1.05 + 0.6 / chunks);
            if (cost < least) {
                least = cost;
                plan->panel_chunks = chunks;
                plan->panel_rows = 2 * pairs;
            }
        }
    return least;
}

vv_plan vv_cuda_plan(const vv_gpu *gpu, const vv_sheet *sheet, vv_circuit circuit) {
    vv_plan plan = {0};
    uint32_t depth = VV_PASS_DEPTH(circuit);
    double launch = LAUNCH_CYCLES / ROW_CYCLES[circuit];
    plan.streams = plan_pass(gpu, sheet, depth, &plan) + launch / depth <
                   plan_panels(gpu, sheet, &plan) + launch / VV_HALO_CELLS;
    return plan;
}

double vv_cuda_seconds(const vv_gpu *gpu, const vv_rule *rule) {
    vv_sheet sheet = vv_cuda_sheet(rule->grid);
    double layer = (gpu ? gpu->processors : MODEST_PROCESSORS) * SCHEDULERS * WARP;
    double rows = 1.2 * sheet.chunks * ((double)sheet.height + VV_HALO_CELLS) / layer + 3;
    double cycles = rows * ROW_CYCLES[vv_logic_of(rule).circuit] + LAUNCH_CYCLES / VV_HALO_CELLS;
    return cycles / (gpu ? 1e3 * gpu->clock_khz : MODEST_CLOCK);
}
