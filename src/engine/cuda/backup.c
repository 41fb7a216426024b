#include "engine/cuda/backup.h"

#include "base/memory.h"

/* Edits may take as much memory as a full grid's blocks, and this much more. */
static const double SPARE_BYTES = 1 << 18;

typedef struct vv_edit {
    struct vv_edit *next;
    uint64_t age;
    vv_rect rect;
    vv_blocks blocks;
} vv_edit;

static void free_edit(vv_context *context, vv_edit *edit) {
    vv_blocks_release(&edit->blocks);
    vv_release(context, edit);
}

static void drop_first_edit(vv_backup *backup) {
    vv_edit *edit = backup->first;
    backup->first = edit->next;
    free_edit(backup->copy.context, edit);
}

void vv_backup_release(vv_backup *backup) {
    while (backup->first)
        drop_first_edit(backup);
    vv_driver_drop(&backup->copy);
    vv_cells_release(&backup->copy.pattern.cells);
}

void vv_backup_keep(vv_backup *backup, const vv_engine *engine, vv_blocks *blocks) {
    vv_backup_release(backup);
    *backup = (vv_backup){.kept = true, .copy.context = engine->context};
    vv_auto_reset(&backup->copy.chooser);
    vv_pattern *pattern = &backup->copy.pattern;
    pattern->rule = engine->rule;
    pattern->cells.blocks = *blocks;
    *blocks = vv_blocks_empty(engine->context, engine->rule.states);
}

void vv_backup_age(vv_backup *backup, uint64_t generations, double share) {
    backup->age += generations;
    backup->staleness += backup->kept ? share : 0;
}

vivace_status vv_backup_edit(vv_backup *backup, vv_rect rect, const vv_blocks *blocks) {
    if (!backup->kept)
        return VIVACE_OK;
    vv_context *context = backup->copy.context;
    const vv_rule *rule = &backup->copy.pattern.rule;
    size_t used = context->memory_used;
    vv_edit *edit = vv_allocate(context, 1, sizeof *edit);
    if (!edit)
        return VIVACE_NO_MEMORY;
    *edit = (vv_edit){NULL, backup->age, rect, vv_blocks_empty(context, rule->states)};
    vivace_status status = vv_blocks_paste(&edit->blocks, rect, blocks);
    if (status != VIVACE_OK) {
        free_edit(context, edit);
        return status;
    }
    *(backup->first ? &backup->last->next : &backup->first) = edit;
    backup->last = edit;
    backup->staleness +=
        (double)(context->memory_used - used) / (vv_backup_bytes(rule->grid) + SPARE_BYTES);
    return VIVACE_OK;
}

static vivace_status catch_up(vv_driver *copy, uint64_t age) {
    vivace_int generations;
    vv_int_set_wide(&generations, age);
    vivace_int_subtract(&generations, &generations, &copy->pattern.generation);
    return vv_driver_advance(copy, &generations);
}

vivace_status vv_backup_replay(vv_backup *backup) {
    for (vv_edit *edit; (edit = backup->first); drop_first_edit(backup)) {
        VV_TRY(catch_up(&backup->copy, edit->age));
        VV_TRY(vv_driver_write(&backup->copy, edit->rect, &edit->blocks));
    }
    return catch_up(&backup->copy, backup->age);
}
