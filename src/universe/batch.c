#include "engine/batch.h"
#include "universe/universe.h"

static bool overlap(const uint8_t *a, size_t a_size, const uint8_t *b, size_t b_size) {
    return (uintptr_t)a < (uintptr_t)b + b_size && (uintptr_t)b < (uintptr_t)a + a_size;
}

vivace_status vivace_evolve(vivace_universe *universe, const uint8_t *grids, size_t count,
                            uint64_t generations, bool every_generation, uint8_t *results) {
    vv_context *context = &universe->context;
    const vv_rule *rule = &universe->driver.pattern.rule;
    if (rule->grid.topology == VV_OPEN || rule->grid.width == 0 || rule->grid.height == 0)
        return VV_FAIL(context, VIVACE_BAD_ARGUMENT,
                       "a batch needs a rule with the size of its grids, such as B3/S23:T32,32");
    vv_batch batch = {.rule = rule, .grids = grids, .count = count, .generations = generations};
    batch.results = results;
    size_t size = 0;
    if (__builtin_add_overflow(every_generation ? generations : 0, 1, &batch.frames) ||
        __builtin_mul_overflow(rule->grid.width, rule->grid.height, &batch.cells) ||
        __builtin_mul_overflow(batch.cells, batch.frames, &size) ||
        __builtin_mul_overflow(size, count, &size) || size > PTRDIFF_MAX)
        return VV_FAIL(context, VIVACE_TOO_LARGE, "no array can hold the results of that batch");
    if (overlap(grids, count * batch.cells, results, size) &&
        (grids != results || batch.frames > 1))
        return VV_FAIL(context, VIVACE_BAD_ARGUMENT, "the results would overwrite the grids");
    return count ? vv_batch_run(context, vv_universe_side_engine(universe), &batch) : VIVACE_OK;
}
