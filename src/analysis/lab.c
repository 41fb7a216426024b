#include "analysis/lab.h"

#include <stdarg.h>
#include <stdio.h>
#include <string.h>

#include "base/machine.h"
#include "base/memory.h"
#include "rule/map.h"
#include "rule/range.h"

enum { FIRST_CHUNK = 1 << 16, KEPT_CHUNKS = 3, ALIGNMENT = 16 };

static const double PROGRESS_INTERVAL = 0.1;

/* A transposition and a flip make all eight orientations. */
static bool is_isotropic(const vv_map *map) {
    for (unsigned cells = 0; cells < 512; cells++) {
        unsigned transposed = 0;
        for (unsigned i = 0; i < 9; i++)
            transposed |= (cells >> i & 1) << (i % 3 * 3 + i / 3);
        unsigned flipped = cells >> 6 | (cells & 070) | (cells & 7) << 6;
        if (vv_map_at(map, cells) != vv_map_at(map, transposed) ||
            vv_map_at(map, cells) != vv_map_at(map, flipped))
            return false;
    }
    return true;
}

vivace_status vv_lab_init(vv_lab *lab, vv_context *context, const vv_rule *rule) {
    *lab = (vv_lab){.context = context, .rule = *rule, .range = 1};
    lab->isotropic = rule->family != VV_RANGE && rule->family != VV_TREE &&
                     is_isotropic(&rule->maps[0]) && is_isotropic(&rule->maps[1]);
    lab->blocks = vv_blocks_empty(context, rule->states);
    lab->marks = vv_blocks_empty(context, 2);
    lab->started = lab->reported = vv_now();
    if (rule->family != VV_RANGE)
        return VIVACE_OK;
    vv_range range;
    VV_TRY(vv_range_of(context, rule, &range));
    lab->range = range.range;
    if (vv_range_is_triangular(&range))
        return VV_FAIL(context, VIVACE_UNSUPPORTED, "triangular rules cannot be analysed");
    return VIVACE_OK;
}

void vv_lab_drop_states(vv_lab *lab) {
    vv_rule *rule = &lab->rule;
    uint16_t outcomes[2];
    rule->family = VV_BINARY;
    rule->states = 2;
    rule->life_like = !rule->alternates && vv_map_only_counts(&rule->maps[0], outcomes);
    rule->birth = rule->life_like ? outcomes[0] : 0;
    rule->survival = rule->life_like ? outcomes[1] : 0;
    vv_blocks_release(&lab->blocks);
    lab->blocks = vv_blocks_empty(lab->context, 2);
}

static void release_from(vv_lab *lab, size_t first_chunk) {
    for (size_t i = first_chunk; i < VV_LAB_CHUNKS; i++) {
        vv_release(lab->context, lab->chunks[i]);
        lab->chunks[i] = NULL;
    }
    vv_blocks_release(&lab->blocks);
    vv_blocks_release(&lab->marks);
}

void vv_lab_release(vv_lab *lab) {
    release_from(lab, 0);
    for (size_t i = 0; i < VV_LAB_TRIALS; i++)
        vv_release(lab->context, lab->drivers[i]);
}

void vv_lab_sweep(vv_lab *lab) {
    lab->top = (vv_level){0};
    release_from(lab, KEPT_CHUNKS);
}

vivace_status vv_lab_run(vv_lab *lab, void (*work)(vv_lab *lab, void *job), void *job) {
    lab->failure = VIVACE_OK;
    lab->top = (vv_level){0};
    if (setjmp(lab->escape) == 0)
        work(lab, job);
    while (lab->open_trials > 0)
        vv_lab_close_driver(lab);
    return lab->failure;
}

void vv_lab_fail(vv_lab *lab, vivace_status status) {
    lab->failure = status;
    longjmp(lab->escape, 1);
}

void vv_lab_report(vv_lab *lab, uint64_t generation, uint64_t limit, const char *engine) {
    vv_lab_check(lab, vv_poll(lab->context));
    if (!lab->progress || vv_now() < lab->reported + PROGRESS_INTERVAL)
        return;
    lab->reported = vv_now();
    vivace_int reached;
    vv_int_set_wide(&reached, generation);
    vivace_progress progress = {&reached, (double)VV_MIN(generation, limit) / (double)limit,
                                lab->reported - lab->started, lab->context->memory_used, engine};
    if (!lab->progress(&progress, lab->user))
        vv_lab_check(lab, VV_FAIL(lab->context, VIVACE_CANCELLED, "interrupted"));
}

void *vv_lab_take(vv_lab *lab, size_t count, size_t size) {
    size_t bytes = (count * size + ALIGNMENT - 1) / ALIGNMENT * ALIGNMENT;
    vv_level *top = &lab->top;
    while (top->used + bytes > (size_t)FIRST_CHUNK << top->chunk && top->chunk + 1 < VV_LAB_CHUNKS)
        *top = (vv_level){top->chunk + 1, 0};
    char **chunk = &lab->chunks[top->chunk];
    if (!*chunk && !(*chunk = vv_allocate(lab->context, (size_t)1 << top->chunk, FIRST_CHUNK)))
        vv_lab_check(lab, VIVACE_NO_MEMORY);
    top->used += bytes;
    return *chunk + top->used - bytes;
}

void *vv_lab_extend(vv_lab *lab, void *items, size_t count, size_t size) {
    if (count & (count - 1))
        return items;
    void *larger = vv_lab_take(lab, VV_MAX(2 * count, 1), size);
    return count ? memcpy(larger, items, count * size) : larger;
}

char *vv_lab_print(vv_lab *lab, const char *format, ...) {
    va_list values;
    va_start(values, format);
    size_t size = (size_t)vsnprintf(NULL, 0, format, values) + 1;
    va_end(values);
    char *text = VV_TAKE(lab, char, size);
    va_start(values, format);
    (void)vsnprintf(text, size, format, values);
    va_end(values);
    return text;
}

vv_driver *vv_lab_open_driver(vv_lab *lab) {
    vv_driver **slot = &lab->drivers[lab->open_trials];
    if (!*slot && !(*slot = vv_allocate(lab->context, 1, sizeof **slot)))
        vv_lab_check(lab, VIVACE_NO_MEMORY);
    vv_driver *driver = *slot;
    lab->open_trials++;
    driver->context = lab->context;
    driver->forced = lab->engine;
    vv_auto_reset(&driver->chooser);
    driver->pattern.rule = lab->rule;
    driver->pattern.generation.size = 0;
    vv_cells_init(&driver->pattern.cells, lab->context, lab->rule.states);
    return driver;
}

void vv_lab_close_driver(vv_lab *lab) {
    vv_driver *driver = lab->drivers[--lab->open_trials];
    vv_driver_drop(driver);
    vv_cells_release(&driver->pattern.cells);
}
