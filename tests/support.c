#include "support.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

uint64_t setting(const char *name, uint64_t otherwise) {
    const char *text = getenv(name);
    return text ? strtoull(text, NULL, 10) : otherwise;
}

int64_t random_between(uint64_t *seed, int64_t low, int64_t high) {
    *seed = *seed * 6364136223846793005U + 1442695040888963407U;
    uint64_t mixed = (*seed ^ (*seed >> 29)) * 0xBF58476D1CE4E5B9U;
    return low + (int64_t)((mixed >> 16) % (uint64_t)(high - low + 1));
}

vivace_rect random_part(uint64_t *seed, vivace_rect rect) {
    int64_t left = random_between(seed, 0, (int64_t)rect.width - 1);
    int64_t top = random_between(seed, 0, (int64_t)rect.height - 1);
    return (vivace_rect){rect.x + left, rect.y + top,
                         (uint64_t)random_between(seed, 1, (int64_t)rect.width - left),
                         (uint64_t)random_between(seed, 1, (int64_t)rect.height - top)};
}

vivace_universe *universe_with(const char *engine, vivace_simd simd, unsigned threads) {
    vivace_universe *universe = vivace_create();
    assert_non_null(universe);
    vivace_options options = vivace_defaults();
    options.engine = engine;
    options.simd = simd;
    options.threads = threads;
    assert_ok(universe, vivace_configure(universe, &options));
    return universe;
}

int set_up_universe(void **state) {
    *state = vivace_create();
    return *state == NULL;
}

int tear_down_universe(void **state) {
    vivace_destroy(*state);
    return 0;
}

static int64_t small(const vivace_int *number) {
    int64_t value = 0;
    assert_true(vivace_int_get(number, &value));
    return value;
}

int64_t population_of(vivace_universe *universe) {
    vivace_int population;
    assert_ok(universe, vivace_population(universe, &population));
    return small(&population);
}

int64_t generation_of(const vivace_universe *universe) {
    vivace_int generation;
    vivace_generation(universe, &generation);
    return small(&generation);
}

vivace_rect bounds_of(vivace_universe *universe) {
    vivace_box box;
    assert_ok(universe, vivace_bounds(universe, &box));
    return (vivace_rect){small(&box.x), small(&box.y), (uint64_t)small(&box.width),
                         (uint64_t)small(&box.height)};
}

void copy_reference(vivace_universe *universe, const reference *world) {
    char rule[REFERENCE_TEXT];
    reference_rule_text(world, rule);
    assert_ok(universe, vivace_set_rule(universe, rule));
    assert_ok(universe, vivace_set_cells(universe, world->area, world->cells, world->area.width));
}

static vivace_rect widen(vivace_rect box, int64_t x, int64_t y) {
    if (box.width == 0)
        return (vivace_rect){x, y, 1, 1};
    int64_t left = x < box.x ? x : box.x;
    int64_t right = box.x + (int64_t)box.width;
    right = x >= right ? x + 1 : right;
    return (vivace_rect){left, box.y, (uint64_t)(right - left), (uint64_t)(y + 1 - box.y)};
}

void assert_matches(vivace_universe *universe, const reference *world, const char *label) {
    vivace_rect area = world->area;
    uint8_t *cells = malloc(area.width * area.height);
    assert_ok(universe, vivace_get_cells(universe, area, cells, area.width));
    int64_t population = 0;
    vivace_rect expected = {0};
    const uint8_t *got = cells;
    const uint8_t *right = world->cells;
    for (int64_t y = area.y; y < area.y + (int64_t)area.height; y++)
        for (int64_t x = area.x; x < area.x + (int64_t)area.width; x++, got++, right++) {
            if (*got != *right)
                fail_msg("%s: %s on %s, generation %" PRId64 ": cell (%" PRId64 ", %" PRId64
                         ") is %d",
                         label, vivace_rule(universe), vivace_engine(universe),
                         generation_of(universe), x, y, *got);
            population += *got != 0;
            expected = *got ? widen(expected, x, y) : expected;
        }
    free(cells);
    vivace_rect bounds = bounds_of(universe);
    if (population_of(universe) != population || bounds.x != expected.x || bounds.y != expected.y ||
        bounds.width != expected.width || bounds.height != expected.height)
        fail_msg("%s: %s on %s: wrong population or bounds", label, vivace_rule(universe),
                 vivace_engine(universe));
}

void load_text(vivace_universe *universe, const char *text) {
    assert_ok(universe, vivace_load_memory(universe, text, strlen(text), NULL));
}

vivace_status advance_by(vivace_universe *universe, const char *generations) {
    vivace_int count;
    assert_int_equal(vivace_int_parse(&count, generations), VIVACE_OK);
    return vivace_advance_big(universe, &count);
}

void assert_number(const vivace_int *number, const char *expected) {
    vivace_int parsed;
    assert_int_equal(vivace_int_parse(&parsed, expected), VIVACE_OK);
    char texts[2][VIVACE_INT_TEXT];
    assert_string_equal(vivace_int_text(number, texts[0]), vivace_int_text(&parsed, texts[1]));
}

void assert_same_pattern(vivace_universe *a, vivace_universe *b) {
    char *texts[2];
    size_t size = 0;
    assert_ok(a, vivace_save_memory(a, "rle", &texts[0], &size));
    assert_ok(b, vivace_save_memory(b, "rle", &texts[1], &size));
    if (strcmp(texts[0], texts[1]) != 0)
        fail_msg("%s and %s differ:\n%.200s\n%.200s", vivace_engine(a), vivace_engine(b), texts[0],
                 texts[1]);
    free(texts[0]);
    free(texts[1]);
}

void reconfigure(vivace_universe *universe, const char *engine, unsigned threads, size_t memory) {
    vivace_options options = vivace_defaults();
    options.engine = engine;
    options.threads = threads;
    options.memory = memory;
    assert_ok(universe, vivace_configure(universe, &options));
}
