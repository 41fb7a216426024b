/* Reading, editing and measuring the cells on the GPU. */
#include <string.h>

#include "base/pool.h"
#include "engine/cuda/engine.h"

enum {
    BLOCK_BYTES = VV_ZONE * sizeof(uint64_t),
    BLOCKS_PER_TASK = 1024, /* fewer do not repay a thread */
    TALLY_THREADS_PER_PROCESSOR = 512,
    TALLY_ROWS = 7, /* more for each thread, as all of them queue to add up their results */
};

static vv_rect grid_of(const vv_cuda *self) {
    return vv_grid_rect(self->engine.rule.grid);
}

static vv_area area_of(const vv_cuda *self, vv_rect rect) {
    vv_rect grid = grid_of(self);
    return (vv_area){(uint32_t)(rect.left - grid.left), (uint32_t)(rect.top - grid.top),
                     (uint32_t)(rect.right - grid.left), (uint32_t)(rect.bottom - grid.top)};
}

static vv_corner corner_of(const vv_cuda *self, vv_wide x, vv_wide y) {
    vv_rect grid = grid_of(self);
    return (vv_corner){(int32_t)(x - grid.left), (int32_t)(y - grid.top)};
}

/* Fills in `tallied`. */
static vivace_status take_tally(vv_cuda *self) {
    if (self->tally_holds)
        return VIVACE_OK;
    vv_context *context = self->engine.context;
    vv_sheet sheet = self->sheet;
    uint64_t threads = (uint64_t)context->gpu->processors * TALLY_THREADS_PER_PROCESSOR;
    uint64_t rows = vv_divide_up((uint64_t)sheet.height * sheet.chunks, threads) + TALLY_ROWS;
    vv_tally_job job = {sheet, (uint32_t)VV_MIN(rows, sheet.height), self->tally};
    VV_TRY(vv_gpu_zero(context, self->tally, sizeof(vv_tally)));
    VV_TRY(vv_gpu_launch(context, VV_GPU_take_tally, &job, vv_band_threads(&sheet, job.band_rows)));
    VV_TRY(vv_gpu_download(context, &self->tallied, self->tally, sizeof(vv_tally)));
    self->tally_holds = true;
    return VIVACE_OK;
}

static vv_rect tallied_bounds(const vv_cuda *self) {
    vv_tally tally = self->tallied;
    vv_rect grid = grid_of(self);
    return (vv_rect){grid.left + ~tally.not_left, grid.top + ~tally.not_top,
                     grid.left + tally.right, grid.top + tally.bottom};
}

/* Runs a kernel on the blocks whose corners are in the host's ferry. */
static vivace_status convert(vv_cuda *self, vv_gpu_kernel kernel, vv_rect rect, size_t count,
                             size_t threads_per_row) {
    vv_context *context = self->engine.context;
    vv_ferry ferry = self->on_device;
    VV_TRY(vv_gpu_upload(context, ferry.corners, self->on_host.corners, count * sizeof(vv_corner)));
    vv_blocks_job job = {self->sheet, area_of(self, rect), ferry.rows, ferry.corners};
    return vv_gpu_launch(context, kernel, &job, count * VV_ZONE * threads_per_row);
}

/* One core copies blocks more slowly than the bus carries them. */
typedef struct copy_job {
    const vv_cuda *self;
    const vv_blocks *blocks;
    size_t count;
    bool outward; /* from the blocks to the host's ferry */
} copy_job;

static void copy_some(void *argument, size_t task, unsigned worker) {
    (void)worker;
    const copy_job *job = argument;
    for (size_t i = task * BLOCKS_PER_TASK; i < VV_MIN((task + 1) * BLOCKS_PER_TASK, job->count);
         i++) {
        if (job->self->ids[i] == 0)
            continue;
        uint64_t *restrict ferried = job->self->on_host.rows + i * VV_ZONE;
        uint64_t *restrict block = vv_block(job->blocks, job->self->ids[i]);
        if (job->outward)
            memcpy(ferried, block, BLOCK_BYTES);
        else
            for (int y = 0; y < VV_ZONE; y++)
                block[y] |= ferried[y];
    }
}

static void copy_blocks(copy_job job) {
    vv_context *context = job.self->engine.context;
    vv_parallel(context, context->threads, vv_divide_up(job.count, BLOCKS_PER_TASK), copy_some,
                &job);
}

static vivace_status receive(vv_cuda *self, vv_rect rect, size_t count, vv_blocks *blocks) {
    vv_ferry ferry = self->on_host;
    VV_TRY(convert(self, VV_GPU_read_blocks, rect, count, 1));
    VV_TRY(vv_gpu_download(self->engine.context, ferry.rows, self->on_device.rows,
                           count * BLOCK_BYTES));
    vv_rect grid = grid_of(self);
    for (size_t i = 0; i < count; i++) {
        static const uint64_t EMPTY[VV_ZONE];
        bool empty = memcmp(ferry.rows + i * VV_ZONE, EMPTY, BLOCK_BYTES) == 0;
        vv_key zone = vv_zone_of(grid.left + ferry.corners[i].x, grid.top + ferry.corners[i].y);
        self->ids[i] = empty ? 0 : vv_directory_add(&blocks->directory, zone);
        if (!empty && self->ids[i] == 0)
            return VIVACE_NO_MEMORY;
    }
    copy_blocks((copy_job){self, blocks, count, false});
    return VIVACE_OK;
}

static vivace_status read_device(vv_cuda *self, vv_rect rect, vv_blocks *blocks) {
    /* Finding the bounds is many times faster than copying empty blocks. */
    if (vv_rect_area(rect) > vv_rect_area(grid_of(self)) / 8 + (1 << 18)) {
        VV_TRY(take_tally(self));
        rect = vv_rect_meet(rect, tallied_bounds(self));
    }
    if (vv_rect_is_empty(rect))
        return VIVACE_OK;
    size_t count = 0;
    for (vv_wide y = rect.top & -VV_ZONE; y < rect.bottom; y += VV_ZONE)
        for (vv_wide x = rect.left & -VV_ZONE; x < rect.right; x += VV_ZONE) {
            self->on_host.corners[count++] = corner_of(self, x, y);
            if (count < self->ferry_blocks)
                continue;
            VV_TRY(receive(self, rect, count, blocks));
            count = 0;
        }
    return count ? receive(self, rect, count, blocks) : VIVACE_OK;
}

static vivace_status send(vv_cuda *self, vv_rect rect, size_t count, const vv_blocks *blocks) {
    copy_blocks((copy_job){self, blocks, count, true});
    VV_TRY(vv_gpu_upload(self->engine.context, self->on_device.rows, self->on_host.rows,
                         count * BLOCK_BYTES));
    return convert(self, VV_GPU_write_blocks, rect, count, VV_CHUNK_WORDS);
}

static vivace_status clear(vv_cuda *self, vv_area area) {
    vv_sheet sheet = self->sheet;
    uint32_t first = (area.left + sheet.margin) / VV_CHUNK(sheet.halo);
    uint32_t last = (area.right - 1 + sheet.margin) / VV_CHUNK(sheet.halo);
    vv_words_job job = {sheet, area, first, last - first + 1};
    return vv_gpu_launch(self->engine.context, VV_GPU_clear_area, &job,
                         (uint64_t)(area.bottom - area.top) * job.chunk_count * VV_CHUNK_WORDS);
}

static vivace_status write_device(vv_cuda *self, vv_rect rect, const vv_blocks *blocks) {
    self->fresh = 0;
    self->tally_holds = false;
    VV_TRY(clear(self, area_of(self, rect)));
    size_t count = 0;
    vv_search search = vv_blocks_search(blocks, rect);
    for (uint32_t id; (id = vv_search_next(&search));) {
        vv_rect zone = vv_block_rect(blocks, id);
        self->ids[count] = id;
        self->on_host.corners[count++] = corner_of(self, zone.left, zone.top);
        if (count < self->ferry_blocks)
            continue;
        VV_TRY(send(self, rect, count, blocks));
        count = 0;
    }
    if (count)
        VV_TRY(send(self, rect, count, blocks));
    return vv_gpu_finish(self->engine.context);
}

void vv_cuda_refresh_backup(vv_cuda *self) {
    if (self->backup.staleness < 1)
        return;
    self->backup.staleness = 0;
    vv_blocks blocks = vv_blocks_empty(self->engine.context, self->engine.rule.states);
    if (read_device(self, grid_of(self), &blocks) == VIVACE_OK)
        vv_backup_keep(&self->backup, &self->engine, &blocks);
    vv_blocks_release(&blocks);
}

static bool needs_backup(const vv_cuda *self) {
    return self->engine.context->gpu->error && self->backup.kept;
}

vivace_status vv_cuda_read(vv_engine *engine, vv_rect rect, vv_blocks *blocks) {
    vv_cuda *self = (vv_cuda *)engine;
    vivace_status status = read_device(self, rect, blocks);
    if (!needs_backup(self))
        return status;
    VV_TRY(vv_backup_replay(&self->backup));
    /* The caller's blocks may hold cells already, which the copy's own read does not allow. */
    vv_blocks found = vv_blocks_empty(engine->context, engine->rule.states);
    status = vv_driver_read(&self->backup.copy, rect, &found);
    if (status == VIVACE_OK)
        status = vv_blocks_paste(blocks, rect, &found);
    vv_blocks_release(&found);
    return status;
}

vivace_status vv_cuda_write(vv_engine *engine, vv_rect rect, const vv_blocks *blocks) {
    vv_cuda *self = (vv_cuda *)engine;
    vv_cuda_refresh_backup(self);
    VV_TRY(vv_backup_edit(&self->backup, rect, blocks));
    vivace_status status = write_device(self, rect, blocks);
    return needs_backup(self) ? VIVACE_OK : status;
}

vivace_status vv_cuda_population(vv_engine *engine, vivace_int *population) {
    vv_cuda *self = (vv_cuda *)engine;
    vivace_status status = take_tally(self);
    if (status == VIVACE_OK)
        vv_int_set_wide(population, self->tallied.population);
    if (status == VIVACE_OK || !needs_backup(self))
        return status;
    VV_TRY(vv_backup_replay(&self->backup));
    return vv_driver_population(&self->backup.copy, population);
}

vivace_status vv_cuda_bounds(vv_engine *engine, vivace_box *bounds) {
    vv_cuda *self = (vv_cuda *)engine;
    vivace_status status = take_tally(self);
    if (status == VIVACE_OK)
        vv_rect_to_box(tallied_bounds(self), bounds);
    if (status == VIVACE_OK || !needs_backup(self))
        return status;
    VV_TRY(vv_backup_replay(&self->backup));
    return vv_driver_bounds(&self->backup.copy, bounds);
}
