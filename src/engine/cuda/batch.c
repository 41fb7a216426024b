/* A batch on the GPU, as stacks (see jobs.h) of as many grids as a buffer holds. */
#include "engine/cuda/engine.h"

enum {
    STACK_BYTES = 256 << 20,
    STEPS_PER_WAIT = 256, /* a request to cancel is seen after each wait */
};

static uint64_t groups_of(uint64_t grids) {
    return vv_divide_up(grids, 32);
}

static vivace_status load_stack(vv_context *context, const vv_batch *batch, vv_stack_job *job,
                                size_t first) {
    VV_TRY(vv_gpu_upload(context, job->bytes, batch->grids + first * batch->cells,
                         job->count * batch->cells));
    job->stride = batch->cells;
    VV_TRY(vv_gpu_launch(context, VV_GPU_pack_stack, job, groups_of(job->count) * batch->cells));
    uint32_t highest = 0;
    VV_TRY(vv_gpu_download(context, &highest, job->highest, sizeof highest));
    return highest > 1 ? vv_batch_refuse_state(context, 2) : VIVACE_OK;
}

static vivace_status step_stack(vv_context *context, const vv_batch *batch, vv_stack_job *job,
                                uint64_t steps, uint64_t *queued) {
    bool life = vv_logic_of(batch->rule).circuit == VV_CIRCUIT_LIFE;
    uint64_t threads = groups_of(job->count) * job->width * vv_divide_up(job->height, VV_STACK_RUN);
    for (; steps > 0; steps--) {
        VV_TRY(vv_gpu_launch(context, life ? VV_GPU_step_stack_life : VV_GPU_step_stack_sum, job,
                             threads));
        uint32_t *written = job->next;
        job->next = job->words;
        job->words = written;
        if (++*queued % STEPS_PER_WAIT == 0)
            VV_TRY(vv_gpu_finish(context));
        VV_TRY(vv_poll(context));
    }
    return VIVACE_OK;
}

static vivace_status run_stack(vv_context *context, const vv_batch *batch, vv_stack_job job,
                               size_t first) {
    VV_TRY(vv_poll(context));
    VV_TRY(load_stack(context, batch, &job, first));
    uint8_t *bytes = job.bytes;
    job.stride = batch->frames * batch->cells;
    uint64_t queued = 0;
    for (size_t frame = 0; frame < batch->frames; frame++, job.bytes += batch->cells) {
        VV_TRY(step_stack(context, batch, &job, vv_batch_steps(batch, frame), &queued));
        VV_TRY(
            vv_gpu_launch(context, VV_GPU_unpack_stack, &job, groups_of(job.count) * batch->cells));
    }
    return vv_gpu_download(context, vv_batch_result(batch, first, 0), bytes,
                           job.count * job.stride);
}

vivace_status vv_cuda_run_batch(vv_context *context, const vv_batch *batch) {
    VV_TRY(vv_gpu_open(context));
    size_t grid_bytes = batch->frames * batch->cells;
    size_t most = VV_MAX(VV_MIN(STACK_BYTES / grid_bytes, batch->count), 1);
    size_t words = groups_of(most) * batch->cells;
    void *memory = NULL;
    vivace_status status =
        vv_gpu_allocate(context, (2 * words + 1) * sizeof(uint32_t) + most * grid_bytes, &memory);
    vv_grid grid = batch->rule->grid;
    vv_stack_job job = {.width = (uint32_t)grid.width,
                        .height = (uint32_t)grid.height,
                        .walled = grid.topology == VV_PLANE};
    vv_gpu_terms(vv_logic_of(batch->rule), job.terms);
    for (size_t first = 0; first < batch->count && status == VIVACE_OK; first += most) {
        job.words = memory;
        job.next = job.words + words;
        job.highest = job.next + words;
        job.bytes = (uint8_t *)(job.highest + 1);
        job.count = (uint32_t)VV_MIN(most, batch->count - first);
        status = run_stack(context, batch, job, first);
    }
    vv_gpu_release(context, memory);
    return status;
}
