/* A universe's life cycle, options, rule and time. */
#include "universe/universe.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "base/machine.h"
#include "base/memory.h"
#include "base/pool.h"
#include "engine/cuda/gpu.h"
#include "io/rule_files.h"

vivace_options vivace_defaults(void) {
    return (vivace_options){.engine = "auto"};
}

static void note_rule(vivace_universe *universe) {
    const vv_rule *rule = &universe->driver.pattern.rule;
    vv_blocks_release(&universe->transit);
    universe->transit = vv_blocks_empty(&universe->context, rule->states);
}

vivace_universe *vivace_create(void) {
    vivace_universe *universe = calloc(1, sizeof *universe);
    if (!universe)
        return NULL;
    vv_context_init(&universe->context);
    universe->driver.context = &universe->context;
    vv_auto_reset(&universe->driver.chooser);
    vv_pattern_init(&universe->driver.pattern, &universe->context);
    note_rule(universe);
    return universe;
}

void vivace_destroy(vivace_universe *universe) {
    if (!universe)
        return;
    vivace_dismiss(universe);
    vv_driver_drop(&universe->driver);
    vv_pattern_release(&universe->driver.pattern);
    vv_blocks_release(&universe->transit);
    vv_release(&universe->context, universe->changes);
    vv_universe_close_lab(universe);
    vv_pool_stop(&universe->context);
    vv_gpu_close(&universe->context);
    free(universe->rules_dir);
    free(universe);
}

vivace_status vv_universe_adopt(vivace_universe *universe, vv_pattern *pattern,
                                vivace_status made) {
    if (made != VIVACE_OK) {
        vv_pattern_release(pattern);
        return made;
    }
    vv_driver_drop(&universe->driver);
    vv_pattern_release(&universe->driver.pattern);
    universe->driver.pattern = *pattern;
    universe->driver.expected = 0;
    note_rule(universe);
    return VIVACE_OK;
}

vivace_status vv_universe_adopt_cells(vivace_universe *universe, vv_cells *cells,
                                      vivace_status made) {
    if (made != VIVACE_OK) {
        vv_cells_release(cells);
        return made;
    }
    vv_driver_drop(&universe->driver);
    vv_cells_release(&universe->driver.pattern.cells);
    universe->driver.pattern.cells = *cells;
    return VIVACE_OK;
}

vivace_status vv_universe_lend(vivace_universe *universe) {
    vv_driver *driver = &universe->driver;
    return driver->engine ? vv_engine_export(driver->engine, &driver->pattern.cells) : VIVACE_OK;
}

void vv_universe_end_loan(vivace_universe *universe) {
    if (universe->driver.engine)
        vv_cells_release(&universe->driver.pattern.cells);
}

bool vv_universe_has_tree(const vivace_universe *universe) {
    const vv_driver *driver = &universe->driver;
    return driver->engine ? driver->engine->type->takes_tree
                          : driver->pattern.cells.tree.store != NULL;
}

vivace_status vv_relay(vv_context *context, const vivace_universe *from, vivace_status status) {
    if (status != VIVACE_OK)
        vv_explain(context, "%s", from->context.message);
    return status;
}

static vivace_status find_engine(vv_context *context, const char *name,
                                 const vv_engine_type **found) {
    *found = NULL;
    if (!name || strcmp(name, "auto") == 0)
        return VIVACE_OK;
    vv_explain(context, "unknown engine \"%.40s\"; choose from auto", name);
    for (size_t i = 0; (*found = vv_engine_type_at(i)); i++) {
        if (strcmp(name, (*found)->name) == 0)
            return VIVACE_OK;
        vv_explain(context, "%s, %s", context->message, (*found)->name);
    }
    return VIVACE_BAD_ARGUMENT;
}

vivace_status vivace_configure(vivace_universe *universe, const vivace_options *options) {
    vv_context *context = &universe->context;
    vv_driver *driver = &universe->driver;
    const vv_engine_type *forced = NULL;
    VV_TRY(find_engine(context, options->engine, &forced));
    if (context->member)
        forced = driver->forced;
    if ((unsigned)options->simd > VIVACE_SIMD_AVX512)
        return VV_FAIL(context, VIVACE_BAD_ARGUMENT, "unknown instruction set %d", options->simd);
    vivace_simd simd = vv_best_simd();
    if (options->simd != VIVACE_SIMD_BEST)
        simd = VV_MIN(simd, options->simd);
    unsigned threads = options->threads ? options->threads : vv_available_cores();
    threads = VV_MIN(threads, VV_MAX_THREADS);

    /* Engines lay out their cells for one instruction set and thread count. */
    if (forced != driver->forced || simd != context->simd || threads != context->threads) {
        size_t limit = context->memory_limit;
        context->memory_limit = options->memory;
        vivace_status status = vv_driver_rest(driver);
        context->memory_limit = limit;
        VV_TRY(status);
    }
    char *rules_dir = options->rules_dir ? strdup(options->rules_dir) : NULL;
    if (options->rules_dir && !rules_dir)
        return VV_FAIL(context, VIVACE_NO_MEMORY, "out of memory");
    free(universe->rules_dir);
    universe->rules_dir = rules_dir;
    context->memory_limit = options->memory;
    context->simd = simd;
    context->threads = threads;
    driver->forced = forced;
    driver->chooser.failed = 0; /* the budget may have grown */
    driver->progress = options->progress;
    driver->user = options->user;
    driver->progress_seconds = options->progress_seconds;
    return VIVACE_OK;
}

const char *vivace_message(const vivace_universe *universe) {
    return universe->context.message;
}

const char *vivace_engine_name(size_t index) {
    const vv_engine_type *type = vv_engine_type_at(index);
    return type ? type->name : NULL;
}

const char *vivace_engine(const vivace_universe *universe) {
    const vv_driver *driver = &universe->driver;
    const vv_engine_type *type = driver->engine ? driver->engine->type : driver->forced;
    return type ? type->name : driver->pattern.cells.tree.store ? vv_hash_engine.name : "auto";
}

vivace_simd vivace_simd_level(const vivace_universe *universe) {
    return universe->context.simd;
}

size_t vivace_memory_used(const vivace_universe *universe) {
    return universe->context.memory_used;
}

size_t vivace_memory_left(vivace_universe *universe) {
    return vv_memory_left(&universe->context);
}

const char *vivace_comments(const vivace_universe *universe, size_t *size) {
    const vv_pattern *pattern = &universe->driver.pattern;
    *size = pattern->comments_size;
    return pattern->comments ? pattern->comments : "";
}

static vivace_status ready_cells(vv_driver *driver, const vv_rule *rule) {
    vv_cells *cells = &driver->pattern.cells;
    VV_TRY(vv_driver_rest(driver));
    VV_TRY(vv_cells_put_on(cells, rule->grid));
    VV_TRY(vv_cells_restate(cells, rule->states));
    if (cells->tree.store)
        vv_nodes_forget(cells->tree.store);
    return VIVACE_OK;
}

vivace_status vivace_set_rule(vivace_universe *universe, const char *rule) {
    vv_context *context = &universe->context;
    vv_rule *current = &universe->driver.pattern.rule;
    vv_rule parsed;
    VV_TRY(vv_rule_parse(context, rule, strlen(rule), &parsed));
    vv_rule_file carried = {vv_text_of(""), NULL, 1};
    if (current->tree && current->tree->file)
        carried.text =
            (vv_text){current->tree->file, current->tree->file + current->tree->file_size};
    VV_TRY(vv_rule_load(context, (vv_rule_places){&carried, universe->rules_dir, NULL}, &parsed));
    vivace_status status = ready_cells(&universe->driver, &parsed);
    vv_rule_tree_release(context, status == VIVACE_OK ? current->tree : parsed.tree);
    VV_TRY(status);
    *current = parsed;
    note_rule(universe);
    return VIVACE_OK;
}

unsigned vivace_states(const vivace_universe *universe) {
    return universe->driver.pattern.rule.states;
}

bool vivace_state_colour(const vivace_universe *universe, uint8_t state, uint8_t rgb[3]) {
    const vv_rule_tree *tree = universe->driver.pattern.rule.tree;
    if (!tree || !tree->colours[state].given)
        return false;
    memcpy(rgb, tree->colours[state].rgb, sizeof tree->colours[state].rgb);
    return true;
}

const char *vivace_rule(const vivace_universe *universe) {
    return universe->driver.pattern.rule.text;
}

bool vivace_grid(const vivace_universe *universe, vivace_rect *grid) {
    vv_grid own = universe->driver.pattern.rule.grid;
    if (own.topology == VV_OPEN)
        return false;
    vv_rect cells = vv_grid_rect(own);
    *grid = (vivace_rect){(int64_t)cells.left, (int64_t)cells.top, (uint64_t)own.width,
                          (uint64_t)own.height};
    return true;
}

void vivace_generation(const vivace_universe *universe, vivace_int *generation) {
    vv_int_copy(generation, &universe->driver.pattern.generation);
}

vivace_status vivace_advance_big(vivace_universe *universe, const vivace_int *generations) {
    vv_context *context = &universe->context;
    if (generations->size < 0)
        return VV_FAIL(context, VIVACE_BAD_ARGUMENT, "a pattern cannot run backwards");
    vivace_int target;
    if (!vivace_int_add(&target, &universe->driver.pattern.generation, generations) ||
        !vv_int_within_limit(&target))
        return VV_FAIL(context, VIVACE_TOO_LARGE, "the generation must stay below 2^%d",
                       VIVACE_INT_BITS);
    return vv_driver_advance(&universe->driver, generations);
}

void vivace_expect(vivace_universe *universe, double generations) {
    universe->driver.expected = generations > 0 ? VV_MIN(generations, 1e100) : 0;
}

vivace_status vivace_advance(vivace_universe *universe, uint64_t generations) {
    vivace_int big;
    vv_int_set_wide(&big, generations);
    return vivace_advance_big(universe, &big);
}

void vivace_cancel(vivace_universe *universe) {
    atomic_store(&universe->context.cancelled, true);
}

void vivace_uncancel(vivace_universe *universe) {
    atomic_store(&universe->context.cancelled, false);
}
