/* Batches against the reference, for every instruction set and both ways of running them. */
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
        cmocka_unit_test(test_refusals),
        cmocka_unit_test(test_large_grids_take_little_memory),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
