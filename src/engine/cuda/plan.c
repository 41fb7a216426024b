/* Sharing a grid out among threads. The costs are clock cycles, measured on an H100. */
#include <math.h>

#include "engine/cuda/engine.h"

enum {
    WARP = 32,
    SCHEDULERS = 4, /* of a processor; each runs one warp at a time */
    MOST_HALO = 8,
    MOST_PANEL_CHUNKS = 8,
    MOST_LAYERS = 32,
};

/* For a warp to take one row through one generation in a pass. */
static const double LIFE_CYCLES = 156, TAILORED_CYCLES = 190, SUM_CYCLES = 355;
static const double LAUNCH_CYCLES = 3500;
static const double LONE_WARP = 1.12; /* nothing fills its pauses */

/* What a guess assumes until the driver is loaded: a middling GPU, and a job long enough for
 * a circuit of its own. */
static const double MODEST_CLOCK = 1.7e9, MODEST_PROCESSORS = 72;

static bool can_be_wall(uint32_t position) {
    return VV_WALL_WORDS >> position % VV_CHUNK_WORDS & 1;
}

/* A torus's margins last for at least this many launches. */
static vv_sheet sheet_for(vv_grid grid, uint32_t halo, uint32_t launches) {
    vv_sheet sheet = {NULL, (uint32_t)grid.width, (uint32_t)grid.height, .halo = halo};
    if (grid.topology == VV_TORUS) {
        sheet.chunks = (uint32_t)vv_divide_up(sheet.width + 2 * launches * VV_HALO_CELLS(halo),
                                              VV_CHUNK(halo));
        sheet.margin = (sheet.chunks * VV_CHUNK(halo) - sheet.width) / 2;
        return sheet;
    }
    while (!can_be_wall(sheet.margin - 1) || !can_be_wall(sheet.margin + sheet.width))
        sheet.margin++;
    sheet.chunks = (uint32_t)vv_divide_up(sheet.margin + sheet.width, VV_CHUNK(halo));
    return sheet;
}

/* A layer is a warp for every scheduler. Each band repeats some rows of its neighbours, so there
 * should be just enough bands to fill a few whole layers. Two layers fit at once. */
static double plan_pass(const vv_gpu *gpu, double row_cycles, vv_plan *plan) {
    const vv_sheet *sheet = &plan->sheet;
    uint64_t layer = (uint64_t)gpu->processors * SCHEDULERS * WARP;
    double least = INFINITY;
    for (uint64_t wanted = 1; wanted <= MOST_LAYERS; wanted += wanted == 1 ? 1 : 2) {
        uint64_t bands = VV_MAX(wanted * layer / sheet->chunks, 1);
        uint32_t rows = 2 * (uint32_t)vv_divide_up(sheet->height, 2 * bands);
        uint64_t layers = vv_divide_up(vv_band_threads(sheet, rows), layer);
        double cost =
            (double)layers * (rows + VV_HALO_CELLS(1) + 3) * (layers == 1 ? LONE_WARP : 1);
        if (cost < least) {
            least = cost;
            plan->pass_rows = rows;
        }
    }
    return least * row_cycles;
}

/* Tall panels waste least on their halo, and wide ones on parts of cache lines. */
static double panel_cycles(const vv_gpu *gpu, const vv_sheet *sheet, vv_panels panels,
                           double row_cycles) {
    uint64_t count = vv_divide_up(vv_panel_count(sheet, panels), (uint64_t)gpu->processors);
    double warps = (double)(count * vv_divide_up(vv_panel_threads(sheet, panels), WARP));
    double turns = ceil(warps / SCHEDULERS);
    double copying = warps * panels.thread_rows * (60 + 200.0 / panels.chunks);
    return turns * (panels.thread_rows * row_cycles * 0.9 + 60) + 60 +
           copying / VV_HALO_CELLS(sheet->halo);
}

static double plan_panels(const vv_gpu *gpu, double row_cycles, vv_plan *plan) {
    const vv_sheet *sheet = &plan->sheet;
    uint32_t halo_rows = 2 * VV_HALO_CELLS(sheet->halo);
    double least = INFINITY;
    for (uint32_t rows = 1; rows < VV_METHODS; rows++) {
        if (gpu->methods >> 1 && !(gpu->methods >> rows & 1))
            continue;
        for (uint32_t chunks = 1; chunks <= VV_MIN(sheet->chunks, MOST_PANEL_CHUNKS); chunks++)
            for (uint32_t threads = WARP; threads <= VV_PANEL_THREADS; threads += WARP) {
                uint32_t held = threads / chunks * rows;
                if (held <= halo_rows)
                    continue;
                vv_panels panels = {chunks, held - halo_rows, rows};
                double cost = panel_cycles(gpu, sheet, panels, row_cycles);
                if (cost < least) {
                    least = cost;
                    plan->panels = panels;
                }
            }
    }
    return least;
}

/* For each generation. */
static double launching_cycles(const vv_sheet *sheet, vv_grid grid) {
    uint32_t generations = VV_HALO_CELLS(sheet->halo);
    uint32_t per_renewal = sheet->margin / generations;
    double renewal = LAUNCH_CYCLES + sheet->height / 2.0;
    return (LAUNCH_CYCLES + (grid.topology == VV_TORUS ? renewal / per_renewal : 0)) / generations;
}

/* Only a long job is worth planning for, and that gets a circuit of its own. */
vv_plan vv_cuda_plan(const vv_gpu *gpu, const vv_rule *rule) {
    double row_cycles =
        vv_logic_of(rule).circuit == VV_CIRCUIT_LIFE ? LIFE_CYCLES : TAILORED_CYCLES;
    vv_plan best = {0};
    double least = INFINITY;
    for (uint32_t halo = 1; halo <= MOST_HALO; halo++)
        for (uint32_t launches = 1; launches <= 4; launches *= 2) {
            vv_plan plan = {.sheet = sheet_for(rule->grid, halo, launches)};
            double panels = plan_panels(gpu, row_cycles, &plan);
            double pass = halo == 1 ? plan_pass(gpu, row_cycles, &plan) : INFINITY;
            plan.streams = gpu->methods ? gpu->methods >> VV_PASS & 1 : pass < panels;
            double cost =
                (plan.streams ? pass : panels) + launching_cycles(&plan.sheet, rule->grid);
            if (cost < least) {
                least = cost;
                best = plan;
            }
        }
    return best;
}

double vv_cuda_seconds(const vv_gpu *gpu, const vv_rule *rule) {
    vv_logic logic = vv_logic_of(rule);
    bool tailored = !gpu || (gpu->tailored && gpu->tailored_terms == logic.terms);
    double row_cycles = logic.circuit == VV_CIRCUIT_LIFE ? LIFE_CYCLES
                        : tailored                       ? TAILORED_CYCLES
                                                         : SUM_CYCLES;
    vv_sheet sheet = sheet_for(rule->grid, 1, 1);
    double layer = (gpu ? gpu->processors : MODEST_PROCESSORS) * SCHEDULERS * WARP;
    double rows = 1.2 * sheet.chunks * ((double)sheet.height + VV_HALO_CELLS(1)) / layer + 2;
    double cycles = rows * row_cycles + LAUNCH_CYCLES / 32;
    return cycles / (gpu ? 1e3 * gpu->clock_khz : MODEST_CLOCK);
}
