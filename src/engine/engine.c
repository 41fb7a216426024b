#include "engine/engine.h"

#include <math.h>

#include "base/memory.h"
#include "engine/counting/counting.h"
#include "engine/cuda/engine.h"
#include "engine/list/list.h"
#include "engine/range/range.h"

const vv_engine_type *vv_engine_type_at(size_t index) {
    static const vv_engine_type *const types[] = {
        &vv_tiles_engine,  &vv_dense_engine, &vv_hash_engine,
        &vv_counts_engine, &vv_pairs_engine, &vv_triplets_engine,
        &vv_cuda_engine,   &vv_range_engine, &vv_list_engine,
    };
    return index < VV_COUNT(types) ? types[index] : NULL;
}

bool vv_engine_runs(const vv_engine_type *type, const vv_rule *rule) {
    return type->runs ? type->runs(rule) : rule->life_like && vv_grid_is_plain(rule->grid);
}

static vivace_status refuse_rule(vv_context *context, const vv_engine_type *type,
                                 const vv_rule *rule) {
    vv_explain(context, "the %s engine cannot run %.200s; use auto", type->name, rule->text);
    const vv_engine_type *other = NULL;
    for (size_t i = 0; (other = vv_engine_type_at(i)); i++)
        if (vv_engine_runs(other, rule) && !other->accepts)
            vv_explain(context, "%s or %s", context->message, other->name);
    return VIVACE_UNSUPPORTED;
}

vivace_status vv_engine_create(vv_context *context, const vv_engine_type *type, const vv_rule *rule,
                               vv_cells *cells, vv_engine **engine) {
    if (!vv_engine_runs(type, rule))
        return refuse_rule(context, type, rule);
    if (type->accepts)
        VV_TRY(type->accepts(context, rule));
    VV_TRY(type->takes_tree ? vv_cells_to_tree(cells) : vv_cells_to_blocks(cells));
    vv_engine *created = vv_allocate(context, 1, type->size);
    if (!created)
        return VIVACE_NO_MEMORY;
    *created = (vv_engine){type, context, *rule};
    vivace_status status = type->load(created, cells);
    if (status == VIVACE_OK)
        *engine = created;
    else
        vv_engine_destroy(created);
    return status;
}

void vv_engine_destroy(vv_engine *engine) {
    if (!engine)
        return;
    engine->type->release(engine);
    vv_release(engine->context, engine);
}

vivace_status vv_engine_advance(vv_engine *engine, uint64_t generations, bool odd) {
    vivace_int big;
    vv_int_set_wide(&big, generations);
    vv_run run;
    vv_run_init(&run, engine->context, &big, odd);
    while (run.near > 0) {
        VV_TRY(vv_poll(engine->context));
        vv_run_allow(&run, VV_UNLIMITED, INFINITY);
        VV_TRY(engine->type->advance(engine, &run));
    }
    return VIVACE_OK;
}

vivace_status vv_engine_read_bytes(vv_engine *engine, const vv_array *array, vv_blocks *spare) {
    if (engine->type->read_bytes) {
        engine->type->read_bytes(engine, array);
        return VIVACE_OK;
    }
    vivace_status status = engine->type->read(engine, array->rect, spare);
    if (status == VIVACE_OK)
        vv_blocks_to_bytes(spare, array);
    vv_directory_clear(&spare->directory);
    return status;
}

vivace_status vv_engine_export(vv_engine *engine, vv_cells *cells) {
    const vv_engine_type *type = engine->type;
    vivace_status status =
        type->export_cells ? type->export_cells(engine, cells)
                           : type->read(engine, vv_grid_rect(engine->rule.grid), &cells->blocks);
    if (status != VIVACE_OK)
        vv_blocks_release(&cells->blocks);
    return status;
}
