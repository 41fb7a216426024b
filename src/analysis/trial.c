#include "analysis/trial.h"

enum { FEW_CELLS = 80 };

vv_trial vv_trial_open(vv_lab *lab, vv_shape shape) {
    vv_trial trial = {lab, vv_lab_open_driver(lab), 0, shape.odd};
    vv_pattern *pattern = &trial.driver->pattern;
    vivace_int_set(&pattern->generation, shape.odd);
    vv_shape_to_blocks(lab, shape, 0, 0, &pattern->cells.blocks);
    return trial;
}

void vv_trial_close(vv_trial *trial) {
    vv_lab_close_driver(trial->lab);
}

void vv_trial_advance(vv_trial *trial, uint64_t generations) {
    vivace_int big;
    vv_int_set_wide(&big, generations);
    vv_lab_check(trial->lab, vv_driver_advance(trial->driver, &big));
    trial->generation += generations;
    trial->odd ^= trial->lab->rule.alternates && generations % 2;
}

uint64_t vv_trial_population(vv_trial *trial) {
    vivace_int population;
    vv_lab_check(trial->lab, vv_driver_population(trial->driver, &population));
    return population.size ? population.limbs[0] : 0;
}

static const vv_blocks *blocks_of(vv_trial *trial) {
    vv_lab *lab = trial->lab;
    vv_directory_clear(&lab->blocks.directory);
    vv_lab_check(lab, vv_driver_read(trial->driver, VV_WITHIN_REACH, &lab->blocks));
    return &lab->blocks;
}

static vv_shape shape_of(vv_lab *lab, const vv_blocks *blocks) {
    if (!vv_rect_holds(vv_rect_grow((vv_rect){0}, VV_SHAPE_REACH), vv_blocks_bounds(blocks)))
        vv_lab_check(lab, VV_FAIL(lab->context, VIVACE_TOO_LARGE,
                                  "the pattern has spread too far to analyse: over %d cells",
                                  VV_SHAPE_REACH));
    return vv_shape_of_blocks(lab, blocks, 0, 0);
}

vv_shape vv_trial_shape(vv_trial *trial) {
    vv_shape shape = shape_of(trial->lab, blocks_of(trial));
    shape.odd = trial->odd;
    return shape;
}

/* Debris with escaping ships has a steady population, so its bounds are asked before its cells. */
bool vv_trial_recurs(vv_trial *trial, const vv_snapshot *snapshot, uint64_t population, int32_t *dx,
                     int32_t *dy) {
    if (population != snapshot->shape.count || trial->odd != snapshot->shape.odd)
        return false;
    vivace_box box;
    vv_rect bounds;
    vv_extent extent = snapshot->extent;
    vv_lab_check(trial->lab, vv_driver_bounds(trial->driver, &box));
    if (!vv_rect_of_box(&box, &bounds) ||
        bounds.right - bounds.left != extent.right - extent.left + 1 ||
        bounds.bottom - bounds.top != extent.bottom - extent.top + 1)
        return false;
    vv_level level = trial->lab->top;
    bool recurs = vv_shape_recurs(snapshot->shape, vv_trial_shape(trial), dx, dy);
    trial->lab->top = level;
    return recurs;
}

void vv_trial_report(vv_trial *trial, uint64_t limit) {
    const vv_engine *engine = trial->driver->engine;
    vv_lab_report(trial->lab, trial->generation, limit, engine ? engine->type->name : "auto");
}

vv_shape vv_shape_after(vv_lab *lab, vv_shape shape, uint64_t generations) {
    if (generations == 0)
        return shape;
    vv_trial trial = vv_trial_open(lab, shape);
    vv_trial_advance(&trial, generations);
    shape = vv_trial_shape(&trial);
    vv_trial_close(&trial);
    return shape;
}

static bool steps_lists(const vv_lab *lab) {
    return lab->rule.family == VV_BINARY && lab->rule.grid.topology == VV_OPEN;
}

static void mark(vv_lab *lab, const vv_blocks *blocks) {
    vv_search search = vv_blocks_search(blocks, VV_EVERYWHERE);
    for (uint32_t id; (id = vv_search_next(&search));) {
        uint64_t merged[VV_ZONE];
        const uint64_t *occupied = vv_block_occupied(blocks, id, merged);
        uint64_t *marks = vv_blocks_touch(&lab->marks, blocks->directory.keys[id]);
        vv_lab_check(lab, marks ? VIVACE_OK : VIVACE_NO_MEMORY);
        for (int row = 0; row < VV_ZONE; row++)
            marks[row] |= occupied[row];
    }
}

/* A few cells take less time to step on their list than to read out of an engine. */
vv_shape vv_shape_trace(vv_lab *lab, vv_shape shape, uint64_t generations) {
    vv_level level = lab->top;
    vv_directory_clear(&lab->marks.directory);
    vv_walk walk = {.lab = lab, .shape = shape};
    for (; generations > 0 && steps_lists(lab) && walk.shape.count < FEW_CELLS; generations--) {
        vv_shape_to_blocks(lab, walk.shape, 0, 0, &lab->marks);
        walk.shape = vv_shape_keep(lab, level, vv_walk_step(&walk));
    }
    vv_trial trial = vv_trial_open(lab, walk.shape);
    mark(lab, blocks_of(&trial));
    while (trial.generation < generations) {
        vv_trial_advance(&trial, 1);
        mark(lab, blocks_of(&trial));
    }
    vv_trial_close(&trial);
    lab->top = level;
    return shape_of(lab, &lab->marks);
}

vv_walk vv_walk_start(vv_lab *lab, vv_shape shape) {
    vv_walk walk = {.lab = lab, .shape = shape};
    if (!steps_lists(lab))
        walk.trial = vv_trial_open(lab, shape);
    return walk;
}

vv_shape vv_walk_step(vv_walk *walk) {
    vv_lab *lab = walk->lab;
    if (walk->trial.driver) {
        vv_trial_advance(&walk->trial, 1);
        return walk->shape = vv_trial_shape(&walk->trial);
    }
    vv_lab_check(lab, vv_poll(lab->context));
    bool odd = walk->shape.odd;
    vv_level mark = lab->top;
    vv_shape next = vv_shape_with_room(lab, 9 * walk->shape.count, lab->rule.alternates && !odd);
    for (vv_scan scan = {.shape = walk->shape}; vv_scan_next(&scan);) {
        next.cells[next.count] = scan.place + 1;
        next.count += vv_map_at(&lab->rule.maps[odd], scan.neighbourhood);
    }
    return walk->shape = vv_shape_keep(lab, mark, next);
}

void vv_walk_end(vv_walk *walk) {
    if (walk->trial.driver)
        vv_trial_close(&walk->trial);
}
