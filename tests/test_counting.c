/* What is particular to the engines that store neighbour counts. */
#include <stdlib.h>

#include "support.h"

static const char *const ENGINES[] = {"counts", "pairs", "triplets"};
enum { LIFE_BIRTH = 1 << 3, LIFE_SURVIVAL = 1 << 2 | 1 << 3 };
static const uint8_t GLIDER[] = {0, 1, 0, 0, 0, 1, 1, 1, 1}; /* flies right and down */

static vivace_universe *universe_for(size_t trial) {
    return universe_with(ENGINES[trial % COUNT(ENGINES)], VIVACE_SIMD_BEST, 1);
}

static void set_budget(vivace_universe *universe, size_t bytes) {
    vivace_options options = vivace_defaults();
    options.engine = vivace_engine(universe);
    options.threads = 1;
    options.memory = bytes;
    assert_ok(universe, vivace_configure(universe, &options));
}

static void assert_bounds(vivace_universe *universe, vivace_rect expected) {
    vivace_rect bounds = bounds_of(universe);
    assert_memory_equal(&bounds, &expected, sizeof bounds);
}

/* Replaces a rectangle by random cells, in the reference too if the universe takes them. */
static vivace_status edit(vivace_universe *universe, reference *world, vivace_rect rect,
                          uint64_t *seed) {
    uint8_t *cells = malloc(rect.width * rect.height);
    int64_t percent = random_between(seed, 0, 5) * 20;
    for (size_t i = 0; i < rect.width * rect.height; i++)
        cells[i] = random_between(seed, 0, 99) < percent;
    vivace_status status = vivace_set_cells(universe, rect, cells, rect.width);
    for (size_t i = 0; status == VIVACE_OK && i < rect.width * rect.height; i++)
        *reference_cell(world, rect.x + (int64_t)(i % rect.width),
                        rect.y + (int64_t)(i / rect.width)) = cells[i];
    free(cells);
    return status;
}

static vivace_rect evenly_sized_part(vivace_rect area, uint64_t *seed) {
    int64_t width = random_between(seed, 1, (int64_t)area.width);
    int64_t height = random_between(seed, 1, (int64_t)area.height);
    return (vivace_rect){area.x + random_between(seed, 0, (int64_t)area.width - width),
                         area.y + random_between(seed, 0, (int64_t)area.height - height),
                         (uint64_t)width, (uint64_t)height};
}

static reference random_world(char topology, int width, int height, uint64_t *seed) {
    return reference_create((unsigned)random_between(seed, 0, 255) << 1,
                            (unsigned)random_between(seed, 0, 511), topology, width, height);
}

/* Every width up to beyond two tiles, so that each edge falls on every place in a unit and tile. */
static void grids_of_every_size_match_through_edits(void **state) {
    (void)state;
    uint64_t seed = 1;
    for (size_t trial = 0; trial < (size_t)6 * 2 * 135; trial++) {
        int sides[2] = {(int)(trial / 12 + 1), (int)random_between(&seed, 1, 5)};
        size_t turned = trial / 6 % 2;
        reference world =
            random_world(trial / 3 % 2 ? 'T' : 'P', sides[turned], sides[1 - turned], &seed);
        vivace_universe *universe = universe_for(trial);
        copy_reference(universe, &world);
        for (int round = 0; round < 4; round++) {
            vivace_rect rect = round ? evenly_sized_part(world.area, &seed) : world.area;
            assert_ok(universe, edit(universe, &world, rect, &seed));
            assert_matches(universe, &world, "edited");
            assert_ok(universe, vivace_advance(universe, 3));
            reference_advance(&world, 3);
            assert_matches(universe, &world, "advanced");
        }
        vivace_destroy(universe);
        free(world.cells);
    }
}

/* The budget leaves a random amount of room, so that any allocation may be the one that fails. */
static void running_out_of_memory_leaves_whole_generations(void **state) {
    (void)state;
    uint64_t seed = 2;
    int failed_edits = 0;
    int failed_advances = 0;
    for (size_t trial = 0; trial < 18; trial++) {
        reference world = reference_create(1 << 1 | 1 << 3, 1 << 2, "TP"[trial % 2], 131, 97);
        vivace_universe *universe = universe_for(trial);
        copy_reference(universe, &world);
        assert_ok(universe, vivace_advance(universe, 1));
        for (int64_t generation = 1; generation < 40;) {
            size_t room = (size_t)1 << random_between(&seed, 0, 16);
            set_budget(universe, vivace_memory_used(universe) + room);
            vivace_rect part = evenly_sized_part(world.area, &seed);
            part.width = part.width > 9 && trial % 4 < 2 ? 9 : part.width;
            part.height = part.height > 3 ? 3 : part.height;
            failed_edits += edit(universe, &world, part, &seed) == VIVACE_NO_MEMORY;
            failed_advances += vivace_advance(universe, 4) == VIVACE_NO_MEMORY;
            reference_advance(&world, (uint64_t)(generation_of(universe) - generation));
            generation = generation_of(universe);
            set_budget(universe, 0);
            assert_matches(universe, &world, "short of memory");
        }
        vivace_destroy(universe);
        free(world.cells);
    }
    assert_true(failed_edits > 50 && failed_advances > 50);
}

static void a_glider_flies_in_constant_memory(void **state) {
    (void)state;
    for (size_t trial = 0; trial < COUNT(ENGINES); trial++) {
        vivace_universe *universe = universe_for(trial);
        assert_ok(universe, vivace_set_cells(universe, (vivace_rect){0, 0, 3, 3}, GLIDER, 3));
        assert_ok(universe, vivace_advance(universe, 2000));
        size_t early = vivace_memory_used(universe);
        assert_ok(universe, vivace_advance(universe, 398000));
        assert_int_equal(vivace_memory_used(universe), early);
        assert_bounds(universe, (vivace_rect){100000, 100000, 3, 3});
        vivace_destroy(universe);
    }
}

static void a_glider_crosses_the_corner_of_the_largest_torus(void **state) {
    (void)state;
    for (size_t trial = 0; trial < COUNT(ENGINES); trial++) {
        vivace_universe *universe = universe_for(trial);
        assert_ok(universe, vivace_set_rule(universe, "B3/S23:T2000000000,1999999999"));
        vivace_rect start = {999999990, 999999990, 3, 3};
        assert_ok(universe, vivace_set_cells(universe, start, GLIDER, 3));
        assert_ok(universe, vivace_advance(universe, 400));
        assert_bounds(universe, (vivace_rect){-999999910, -999999909, 3, 3});
        assert_int_equal(population_of(universe), 5);
        vivace_destroy(universe);
    }
}

static void a_glider_flies_past_64_bits(void **state) {
    (void)state;
    for (size_t trial = 0; trial < COUNT(ENGINES); trial++) {
        vivace_universe *universe = universe_for(trial);
        vivace_rect start = {INT64_MAX - 2, INT64_MIN, 3, 3};
        assert_ok(universe, vivace_set_cells(universe, start, GLIDER, 3));
        assert_ok(universe, vivace_advance(universe, 4000));
        vivace_box box;
        char text[VIVACE_INT_TEXT];
        assert_ok(universe, vivace_bounds(universe, &box));
        assert_string_equal(vivace_int_text(&box.x, text), "9223372036854776805");
        assert_string_equal(vivace_int_text(&box.y, text), "-9223372036854774808");
        assert_int_equal(population_of(universe), 5);
        vivace_destroy(universe);
    }
}

/* The glider becomes a block in the corner. */
static void a_still_pattern_finishes_any_count(void **state) {
    (void)state;
    for (size_t trial = 0; trial < COUNT(ENGINES); trial++) {
        vivace_universe *universe = universe_for(trial);
        assert_ok(universe, vivace_set_rule(universe, "B3/S23:P20,20"));
        assert_ok(universe, vivace_set_cells(universe, (vivace_rect){0, 0, 3, 3}, GLIDER, 3));
        vivace_int count;
        vivace_int generation;
        assert_int_equal(vivace_int_parse(&count, "2^1000"), VIVACE_OK);
        assert_ok(universe, vivace_advance_big(universe, &count));
        vivace_generation(universe, &generation);
        assert_int_equal(vivace_int_compare(&generation, &count), 0);
        assert_bounds(universe, (vivace_rect){8, 8, 2, 2});
        vivace_destroy(universe);
    }
}

static void a_soup_matches_on_the_open_plane(void **state) {
    (void)state;
    for (size_t trial = 0; trial < COUNT(ENGINES); trial++) {
        uint64_t seed = trial;
        reference world = reference_create(LIFE_BIRTH, LIFE_SURVIVAL, 0, 300, 300);
        for (int i = 0; i < 2500; i++)
            *reference_cell(&world, random_between(&seed, -40, 40),
                            random_between(&seed, -40, 40)) = 1;
        vivace_universe *universe = universe_for(trial);
        copy_reference(universe, &world);
        assert_ok(universe, vivace_advance(universe, 100));
        reference_advance(&world, 100);
        assert_matches(universe, &world, "soup");
        vivace_destroy(universe);
        free(world.cells);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(grids_of_every_size_match_through_edits),
        cmocka_unit_test(running_out_of_memory_leaves_whole_generations),
        cmocka_unit_test(a_glider_flies_in_constant_memory),
        cmocka_unit_test(a_glider_crosses_the_corner_of_the_largest_torus),
        cmocka_unit_test(a_glider_flies_past_64_bits),
        cmocka_unit_test(a_still_pattern_finishes_any_count),
        cmocka_unit_test(a_soup_matches_on_the_open_plane),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
