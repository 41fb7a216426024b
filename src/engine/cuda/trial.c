/* A kernel runs on whatever GPU and driver a user has, so it is compared with `dense` first. */
#include "engine/cuda/engine.h"
#include "pattern/soup.h"

/* Several chunks and bands, passes and then panels, and more than the margins last. */
enum { WIDTH = 651, HEIGHT = 45, GENERATIONS = 43 };

static vivace_status run_soup(vv_context *context, const vv_engine_type *type, const vv_rule *rule,
                              vv_cells *soup, vv_blocks *result) {
    vv_engine *engine = NULL;
    VV_TRY(vv_engine_create(context, type, rule, soup, &engine));
    vivace_status status = vv_engine_advance(engine, GENERATIONS, false);
    if (status == VIVACE_OK)
        status = type->read(engine, vv_grid_rect(rule->grid), result);
    vv_engine_destroy(engine);
    return status;
}

vivace_status vv_cuda_trial(vv_context *context, const vv_rule *rule, unsigned method) {
    vv_rule small = *rule;
    small.grid.width = WIDTH;
    small.grid.height = HEIGHT;
    vv_cells soup;
    vv_cells_init(&soup, context, rule->states);
    vv_blocks expected = soup.blocks;
    vv_blocks found = soup.blocks;
    vivace_status status = vv_blocks_add_soup(&soup.blocks, vv_grid_rect(small.grid), 0.5, 1);
    if (status == VIVACE_OK)
        status = run_soup(context, &vv_dense_engine, &small, &soup, &expected);
    vv_gpu *gpu = context->gpu;
    unsigned methods = gpu->methods;
    gpu->methods = 1U << method;
    gpu->on_trial = true;
    if (status == VIVACE_OK)
        status = run_soup(context, &vv_cuda_engine, &small, &soup, &found);
    gpu->methods = methods;
    gpu->on_trial = false;
    if (status == VIVACE_OK && !vv_blocks_equal(&expected, &found))
        status = VV_FAIL(context, VIVACE_IO_FAILED,
                         "the GPU gave a wrong result in a trial run, so it is not used");
    vv_cells_release(&soup);
    vv_blocks_release(&expected);
    vv_blocks_release(&found);
    return status;
}
