/* Batches against the reference, for every instruction set and both ways of running them. */
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "batches.h"

static void test_random_batches(void **state) {
    (void)state;
    for (uint64_t number = 0; number < 150; number++) {
        vivace_simd simd = (vivace_simd)(VIVACE_SIMD_BASELINE + number % 3);
        const char *engine = number % 25 == 0 ? "tiles" : "auto";
        vivace_universe *universe = universe_with(engine, simd, 1 + (unsigned)number % 4);
        check_random_batch(universe, number);
        assert_int_equal(vivace_memory_used(universe), 0);
        vivace_destroy(universe);
    }
}

/* `tiles` takes the grids one by one, and other tests compare it with the reference. */
static void test_every_family_in_groups(void **state) {
    (void)state;
    static const char *const rules[] = {"B2n3/S23-q",  "B013/S2",   "W110",
                                        "B2/S34H",     "345/2/6",   "/2/256",
                                        "LifeHistory", "LifeSuper", "WireWorld"};
    enum { GRIDS = 19, MOST_CELLS = 70 * 2, FRAMES = 4 };
    static uint8_t grids[GRIDS * MOST_CELLS];
    static uint8_t results[2][sizeof grids * FRAMES];
    for (uint64_t seed = 0, i = 0; i < 4 * COUNT(rules); i++) {
        int width = i % 4 == 3 ? 70 : (int)random_between(&seed, 1, 11);
        int height = (int)random_between(&seed, 1, i % 4 == 3 ? 2 : 11);
        size_t cells = (size_t)GRIDS * width * height;
        char rule[64];
        (void)snprintf(rule, sizeof rule, "%s:%c%d,%d", rules[i / 4], "TP"[i / 2 % 2 ^ i / 4 % 2],
                       width, height);
        for (int way = 0; way < 2; way++) {
            vivace_universe *universe = universe_with(way ? "tiles" : "auto", 1 + i % 3, 1);
            assert_ok(universe, vivace_set_rule(universe, rule));
            int64_t last = vivace_states(universe) - 1;
            for (size_t j = 0; j < cells && !way; j++)
                grids[j] = (uint8_t)random_between(&seed, 0, j % 3 ? 1 : last);
            assert_ok(universe,
                      vivace_evolve(universe, grids, GRIDS, FRAMES - 1, true, results[way]));
            if (way && last < 255) {
                grids[cells - 1] = (uint8_t)(last + 1);
                reconfigure(universe, "auto", 1, 0);
                assert_int_equal(vivace_evolve(universe, grids, GRIDS, 1, false, grids),
                                 VIVACE_BAD_ARGUMENT);
            }
            vivace_destroy(universe);
        }
        if (memcmp(results[0], results[1], cells * FRAMES) != 0)
            fail_msg("%s differs", rule);
    }
}

static void test_refusals(void **state) {
    (void)state;
    uint8_t cells[64] = {0};
    vivace_universe *universe = vivace_create();
    assert_int_equal(vivace_evolve(universe, cells, 1, 1, false, cells), VIVACE_BAD_ARGUMENT);
    assert_ok(universe, vivace_set_rule(universe, "B3/S23:T4,4"));
    assert_int_equal(vivace_evolve(universe, cells, 2, 1, true, cells), VIVACE_BAD_ARGUMENT);
    assert_int_equal(vivace_evolve(universe, cells, 2, 1, false, cells + 31), VIVACE_BAD_ARGUMENT);
    assert_ok(universe, vivace_evolve(universe, cells, 2, 1, false, cells + 32));
    assert_int_equal(vivace_evolve(universe, cells, 1, UINT64_MAX, true, cells), VIVACE_TOO_LARGE);
    assert_int_equal(vivace_evolve(universe, cells, SIZE_MAX / 8, 1, false, cells),
                     VIVACE_TOO_LARGE);
    assert_ok(universe, vivace_evolve(universe, NULL, 0, 5, true, NULL));
    vivace_cancel(universe);
    assert_int_equal(vivace_evolve(universe, cells, 4, UINT64_MAX, false, cells), VIVACE_CANCELLED);
    assert_ok(universe, vivace_evolve(universe, cells, 4, 1, false, cells));
    vivace_destroy(universe);
}

/* In a group, one grid of 3000x3000 would take a gigabyte. */
static void test_large_grids_take_little_memory(void **state) {
    (void)state;
    enum { SIDE = 3000 };
    vivace_universe *universe = vivace_create();
    vivace_options options = vivace_defaults();
    options.memory = 16 << 20;
    assert_ok(universe, vivace_configure(universe, &options));
    assert_ok(universe, vivace_set_rule(universe, "B3/S23:T3000,3000"));
    uint8_t *cells = calloc(SIDE, SIDE);
    memset(cells, 1, 3);
    assert_ok(universe, vivace_evolve(universe, cells, 1, 1, false, cells));
    assert_true(!cells[0] && cells[1] && cells[SIDE + 1] && cells[(SIDE - 1) * SIDE + 1]);
    assert_int_equal(population_of(universe) + generation_of(universe), 0);
    free(cells);
    vivace_destroy(universe);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(test_random_batches),
        cmocka_unit_test(test_every_family_in_groups),
        cmocka_unit_test(test_refusals),
        cmocka_unit_test(test_large_grids_take_little_memory),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
