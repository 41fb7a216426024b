/* Laying a grid out on the GPU, and advancing it. */
#include "engine/cuda/engine.h"

#include <math.h>

#include "base/memory.h"

enum {
    FERRY_BLOCKS = 8192,
    ALIGNMENT = 256, /* of the parts of the device's memory, and the least zeros between them */
};

/* The most work to queue before waiting for it, which is when a request to cancel is seen. */
static const double QUEUE_SECONDS = 0.01;

static const double BACKUP_SHARE = 0.01; /* of the time, at most, for copying the cells back */

static const double START_SECONDS = 0.3; /* for the driver, the trial and the exit */

/* A job of this length repays a circuit of its own. */
static const double TAILOR_SECONDS = 0.25;

vv_gpu_kernel vv_cuda_kernel(const vv_rule *rule, vv_circuit circuit, unsigned method) {
    unsigned first = circuit == VV_CIRCUIT_LIFE  ? VV_GPU_pass_torus_life
                     : circuit == VV_CIRCUIT_SUM ? VV_GPU_pass_torus_sum
                                                 : VV_GPU_pass_torus_tailored;
    return (vv_gpu_kernel)(first + (rule->grid.topology == VV_PLANE ? VV_METHODS : 0) + method);
}

vv_circuit vv_cuda_circuit(const vv_gpu *gpu, const vv_rule *rule, unsigned method) {
    vv_logic logic = vv_logic_of(rule);
    if (logic.circuit == VV_CIRCUIT_LIFE)
        return VV_CIRCUIT_LIFE;
    bool tailored = gpu->tailored_terms == logic.terms &&
                    gpu->kernels[vv_cuda_kernel(rule, VV_CIRCUIT_TAILORED, method)];
    return tailored ? VV_CIRCUIT_TAILORED : VV_CIRCUIT_SUM;
}

static vivace_status accepts(vv_context *context, const vv_rule *rule) {
    if (rule->grid.topology == VV_OPEN)
        return VV_FAIL(context, VIVACE_UNSUPPORTED,
                       "the cuda engine needs a torus or a bounded plane, such as the rule "
                       "B3/S23:T4096,4096");
    VV_TRY(vv_gpu_open(context));
    vv_gpu *gpu = context->gpu;
    vv_plan plan = vv_cuda_plan(gpu, rule);
    unsigned method = vv_plan_method(&plan);
    bool *trusted = &gpu->trusted[vv_cuda_kernel(rule, vv_cuda_circuit(gpu, rule, method), method)];
    if (*trusted || gpu->on_trial)
        return VIVACE_OK;
    vivace_status status = vv_cuda_trial(context, rule, method);
    *trusted = status == VIVACE_OK;
    context->gpu_unfit |= status == VIVACE_IO_FAILED;
    return status;
}

static size_t padded(size_t bytes) {
    return (vv_divide_up(bytes, ALIGNMENT) + 1) * ALIGNMENT;
}

static vivace_status allocate(vv_cuda *self) {
    vv_context *context = self->engine.context;
    vv_sheet *sheet = &self->sheet;
    uint64_t zones = (uint64_t)(sheet->width / VV_ZONE + 2) * (sheet->height / VV_ZONE + 2);
    self->ferry_blocks = VV_MIN(zones, FERRY_BLOCKS);
    size_t row_words = self->ferry_blocks * VV_ZONE;
    size_t ferry = row_words * sizeof(uint64_t) + self->ferry_blocks * sizeof(vv_corner);
    size_t head = padded(sizeof(vv_tally));
    size_t cells = padded(sizeof(uint32_t) * VV_CHUNK_WORDS * sheet->chunks * sheet->height);
    VV_TRY(vv_gpu_allocate(context, head + 2 * cells + ferry, &self->memory));
    char *memory = self->memory;
    self->tally = self->memory;
    sheet->words = (uint32_t *)(memory + head);
    self->spare = (uint32_t *)(memory + head + cells);
    uint64_t *rows = (uint64_t *)(memory + head + 2 * cells);
    self->on_device = (vv_ferry){rows, (vv_corner *)(rows + row_words)};
    rows = vv_allocate(context, 1, ferry + self->ferry_blocks * sizeof *self->ids);
    if (!rows)
        return VIVACE_NO_MEMORY;
    self->on_host = (vv_ferry){rows, (vv_corner *)(rows + row_words)};
    self->ids = (uint32_t *)(self->on_host.corners + self->ferry_blocks);
    self->pinned = zones > FERRY_BLOCKS && vv_gpu_pin(context, rows, ferry);
    return VIVACE_OK;
}

static vivace_status load(vv_engine *engine, const vv_cells *cells) {
    vv_cuda *self = (vv_cuda *)engine;
    const vv_rule *rule = &engine->rule;
    self->plan = vv_cuda_plan(engine->context->gpu, rule);
    self->sheet = self->plan.sheet;
    VV_TRY(allocate(self));
    return vv_cuda_write(engine, vv_grid_rect(rule->grid), &cells->blocks);
}

static void inherit(vv_engine *engine, vv_blocks *blocks) {
    vv_backup_keep(&((vv_cuda *)engine)->backup, engine, blocks);
}

static void release(vv_engine *engine) {
    vv_cuda *self = (vv_cuda *)engine;
    vv_backup_release(&self->backup);
    vv_gpu_release(engine->context, self->memory);
    if (self->pinned)
        vv_gpu_unpin(engine->context, self->on_host.rows);
    vv_release(engine->context, self->on_host.rows);
}

static vivace_status renew_margins(vv_cuda *self) {
    vv_sheet sheet = self->sheet;
    uint32_t first = (sheet.margin + sheet.width) / VV_CHUNK(sheet.halo);
    uint32_t left = (uint32_t)vv_divide_up(sheet.margin, VV_CHUNK(sheet.halo));
    uint32_t count = VV_MIN(sheet.chunks - first + left, sheet.chunks);
    vv_words_job job = {sheet, {0, 0, 0, sheet.height}, first, count};
    self->fresh = sheet.margin;
    return vv_gpu_launch(self->engine.context, VV_GPU_renew_margins, &job,
                         (uint64_t)sheet.height * count * VV_CHUNK_WORDS);
}

static vivace_status launch(vv_cuda *self, vv_pass_job *job, unsigned method) {
    vv_context *context = self->engine.context;
    const vv_rule *rule = &self->engine.rule;
    vv_gpu_kernel kernel =
        vv_cuda_kernel(rule, vv_cuda_circuit(context->gpu, rule, method), method);
    if (method == VV_PASS) {
        job->band_rows = self->plan.pass_rows;
        return vv_gpu_launch(context, kernel, job, vv_band_threads(&self->sheet, job->band_rows));
    }
    vv_panels panels = self->plan.panels;
    job->band_rows = panels.band_rows;
    job->panel_chunks = panels.chunks;
    unsigned block = vv_panel_threads(&self->sheet, panels);
    return vv_gpu_launch_in(context, kernel, job, vv_panel_count(&self->sheet, panels) * block,
                            block);
}

static vivace_status queue(vv_cuda *self, uint64_t generations) {
    const vv_rule *rule = &self->engine.rule;
    uint32_t depth = VV_PASS_DEPTH(vv_cuda_circuit(self->engine.context->gpu, rule, VV_PASS));
    vv_pass_job job = {0};
    vv_gpu_terms(vv_logic_of(rule), job.terms);
    for (; generations > 0; generations -= job.generations) {
        bool streams = self->plan.streams && generations >= depth;
        job.generations =
            streams ? depth : (uint32_t)VV_MIN(generations, VV_HALO_CELLS(self->sheet.halo));
        job.sheet = self->sheet;
        job.next = self->spare;
        if (rule->grid.topology == VV_TORUS) {
            if (self->fresh < job.generations)
                VV_TRY(renew_margins(self));
            self->fresh -= job.generations;
        }
        VV_TRY(launch(self, &job, streams ? VV_PASS : self->plan.panels.thread_rows));
        self->spare = self->sheet.words;
        self->sheet.words = job.next;
    }
    return VIVACE_OK;
}

static double seconds_to_move(const vv_rule *rule) {
    return 1e-3 + vv_backup_bytes(rule->grid) * 320e-12;
}

/* Generations count only once the device has finished them. */
static vivace_status advance(vv_engine *engine, vv_run *run) {
    vv_cuda *self = (vv_cuda *)engine;
    const vv_gpu *gpu = engine->context->gpu;
    double ahead = (double)run->near * vv_cuda_seconds(gpu, &engine->rule);
    if (self->seconds + ahead > TAILOR_SECONDS && !self->tailor_asked && !gpu->on_trial)
        VV_TRY(vv_cuda_tailor(self));
    double each = vv_cuda_seconds(gpu, &engine->rule);
    uint32_t unit = VV_HALO_CELLS(self->sheet.halo);
    uint64_t most = unit * (1 + (uint64_t)(QUEUE_SECONDS / each / unit));
    while (vv_run_continues(run)) {
        uint64_t generations = VV_MIN(vv_run_limit(run), most);
        vv_cuda_refresh_backup(self);
        self->tally_holds = false;
        VV_TRY(queue(self, generations));
        VV_TRY(vv_gpu_finish(engine->context));
        vv_run_count(run, generations, QUEUE_SECONDS);
        self->seconds += (double)generations * each;
        vv_backup_age(&self->backup, generations,
                      (double)generations * each * BACKUP_SHARE / seconds_to_move(&engine->rule));
    }
    return VIVACE_OK;
}

static vv_forecast forecast(const vv_context *context, const vv_rule *rule,
                            const vv_survey *survey) {
    if (rule->grid.topology == VV_OPEN || vv_gpu_image_size == 0 || context->gpu_unfit)
        return (vv_forecast){.per_generation = INFINITY};
    /* A call ends with a wait, and a short one still moves the whole sheet through memory. */
    double each = vv_cuda_seconds(context->gpu, rule);
    return (vv_forecast){
        .per_generation = each + (10e-6 + 4 * each) / survey->stride,
        .to_move = seconds_to_move(rule),
        .to_start = context->gpu ? 0 : START_SECONDS,
        .per_question = 25e-6,
        .bytes = 4 * vv_backup_bytes(rule->grid), /* two copies, and edits */
        .off_cpu = true,
    };
}

const vv_engine_type vv_cuda_engine = {
    .name = "cuda",
    .size = sizeof(vv_cuda),
    .accepts = accepts,
    .load = load,
    .release = release,
    .inherit = inherit,
    .advance = advance,
    .read = vv_cuda_read,
    .write = vv_cuda_write,
    .population = vv_cuda_population,
    .bounds = vv_cuda_bounds,
    .forecast = forecast,
};
