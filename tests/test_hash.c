/* What HashLife and trees add: huge numbers, cached futures, collections and sharing by threads.
 * The oracle for long runs is `tiles`, which test_engines.c ties to the reference. */
#include <pthread.h>
#include <string.h>
#include <unistd.h>

#include "support.h"
#include "universe/universe.h"

static const char GLIDER[] = "bo$2bo$3o!";
static const char GUN[] =
    "24bo$22bobo$12b2o6b2o12b2o$11bo3bo4b2o12b2o$2o8bo5bo3b2o$2o8bo3bob2o4bobo$"
    "10bo5bo7bo$11bo3bo$12b2o!";

static vivace_universe *soup_on(const char *engine, unsigned threads, size_t memory,
                                uint64_t side) {
    vivace_universe *universe = vivace_create();
    reconfigure(universe, engine, threads, memory);
    assert_ok(universe, vivace_randomize(universe, (vivace_rect){-70, 13, side, side}, 0.4, side));
    return universe;
}

/* Brings a second copy of the soup to the same generation by stepping, and compares. */
static void assert_soup_is_right(vivace_universe *universe, uint64_t side) {
    vivace_universe *oracle = soup_on("tiles", 1, 0, side);
    assert_ok(oracle, vivace_advance(oracle, (uint64_t)generation_of(universe)));
    reconfigure(universe, "hash", 1, 0);
    assert_same_pattern(universe, oracle);
    vivace_destroy(oracle);
}

static void a_glider_goes_any_distance(void **state) {
    (void)state;
    static const char *const cases[][2] = {
        {"2^70", "2^68"}, {"4e40", "1e40"}, {"2^15999", "2^15997"}};
    for (size_t i = 0; i < COUNT(cases); i++) {
        vivace_universe *universe = vivace_create();
        load_text(universe, GLIDER);
        assert_ok(universe, advance_by(universe, cases[i][0]));
        /* Stepping goes on from there, and an edit at home joins the two in a tree. */
        reconfigure(universe, "tiles", 1, 0);
        assert_ok(universe, vivace_advance(universe, 4));
        vivace_box box;
        vivace_int one;
        vivace_int_set(&one, 1);
        assert_ok(universe, vivace_bounds(universe, &box));
        assert_number(&box.width, "3");
        assert_true(vivace_int_subtract(&box.y, &box.y, &one));
        assert_number(&box.y, cases[i][1]);
        assert_ok(universe, vivace_set_cell(universe, 4, 4, 1));
        assert_ok(universe, vivace_bounds(universe, &box));
        assert_number(&box.x, "4");
        assert_number(&box.height, cases[i][1]);
        assert_int_equal(population_of(universe), 6);
        assert_int_equal(vivace_advance(universe, 1), VIVACE_TOO_LARGE);
        reconfigure(universe, "auto", 1, 0);
        assert_ok(universe, vivace_advance(universe, 1));
        assert_int_equal(population_of(universe), 5);
        vivace_destroy(universe);
    }
}

static void a_population_is_exact_at_any_size(void **state) {
    (void)state;
    vivace_universe *universe = vivace_create();
    load_text(universe, GUN);
    assert_ok(universe, advance_by(universe, "3e40"));
    vivace_int population;
    assert_ok(universe, vivace_population(universe, &population));
    assert_number(&population, "5000000000000000000000000000000000000036");
    uint8_t cells[2][2];
    assert_ok(universe, vivace_get_cells(universe, (vivace_rect){0, 4, 2, 2}, cells[0], 2));
    assert_memory_equal(cells, "\1\1\1\1", 4);
    vivace_destroy(universe);
}

static void futures_follow_steps_edits_and_rules(void **state) {
    (void)state;
    static const char *const rules[] = {"B3/S23", "B36/S23", "B38/S238"};
    uint64_t seed = 1;
    vivace_universe *both[] = {soup_on("hash", 1, 0, 60), soup_on("tiles", 1, 0, 60)};
    for (int round = 0; round < 60; round++) {
        uint64_t step = (uint64_t)random_between(&seed, 1, 3) << random_between(&seed, 0, 8);
        int64_t change = random_between(&seed, 0, 8);
        vivace_rect rect = {random_between(&seed, -90, 40), random_between(&seed, -40, 90), 30, 20};
        for (size_t i = 0; i < COUNT(both); i++) {
            if (change < 3)
                assert_ok(both[i], vivace_set_rule(both[i], rules[change]));
            else if (change < 6)
                assert_ok(both[i], vivace_randomize(both[i], rect, 0.3 * (double)(change - 3), 7));
            assert_ok(both[i], vivace_advance(both[i], step));
        }
        assert_same_pattern(both[0], both[1]);
    }
    vivace_destroy(both[0]);
    vivace_destroy(both[1]);
}

static void assert_collections_change_nothing(unsigned threads) {
    const size_t budget = 1500000;
    vivace_universe *universe = soup_on("hash", threads, budget, 500);
    assert_ok(universe, vivace_advance(universe, UNDER_TSAN ? 1024 : 4096));
    assert_in_range(vivace_memory_used(universe), budget / 2, budget);
    assert_true(!UNDER_TSAN || universe->context.pool);
    assert_soup_is_right(universe, 500);
    vivace_destroy(universe);
}

static void collections_in_mid_step_change_nothing(void **state) {
    (void)state;
    assert_collections_change_nothing(1);
}

static void collections_between_threads_change_nothing(void **state) {
    (void)state;
    assert_collections_change_nothing(3);
}

/* Threads join in after a time, so the soup grows until they do. */
static void threads_change_nothing(void **state) {
    (void)state;
    bool threaded = false;
    for (uint64_t side = 600; !threaded; side += side / 2) {
        assert_in_range(side, 0, 10000);
        vivace_universe *universe = soup_on("hash", 4, 0, side);
        assert_ok(universe, vivace_advance(universe, 3000));
        threaded = universe->context.pool;
        assert_soup_is_right(universe, side);
        vivace_destroy(universe);
    }
}

static void a_pattern_that_outgrows_the_budget_keeps_a_generation(void **state) {
    (void)state;
    vivace_universe *both[] = {soup_on("hash", 1, 600000, 40), soup_on("tiles", 1, 0, 40)};
    for (size_t i = 0; i < COUNT(both); i++)
        assert_ok(both[i], vivace_set_rule(both[i], "B2/S"));
    assert_int_equal(vivace_advance(both[0], 1000000), VIVACE_NO_MEMORY);
    assert_non_null(strstr(vivace_message(both[0]), "budget"));
    assert_in_range(generation_of(both[0]), 50, 2000);
    assert_ok(both[1], vivace_advance(both[1], (uint64_t)generation_of(both[0])));
    reconfigure(both[0], "hash", 1, 0);
    assert_same_pattern(both[0], both[1]);
    vivace_destroy(both[0]);
    vivace_destroy(both[1]);
}

static void *cancel_soon(void *universe) {
    usleep(5000);
    vivace_cancel(universe);
    return NULL;
}

static void a_step_that_another_thread_cancels_can_be_taken_up_again(void **state) {
    (void)state;
    vivace_universe *universe = soup_on("hash", 2, 0, 300);
    assert_ok(universe, vivace_set_rule(universe, "B34/S34")); /* which boils for ever */
    for (int i = 0; i < 10; i++) {
        pthread_t thread;
        assert_int_equal(pthread_create(&thread, NULL, cancel_soon, universe), 0);
        assert_int_equal(advance_by(universe, "2^40"), VIVACE_CANCELLED);
        pthread_join(thread, NULL);
    }
    assert_ok(universe, vivace_advance(universe, UNDER_TSAN ? 17 : 257));
    vivace_universe *oracle = soup_on("dense", 1, 0, 300);
    assert_ok(oracle, vivace_set_rule(oracle, "B34/S34"));
    assert_ok(oracle, vivace_advance(oracle, (uint64_t)generation_of(universe)));
    assert_same_pattern(universe, oracle);
    vivace_destroy(oracle);
    vivace_destroy(universe);
}

/* With and without a tight budget, in the engine and at rest. */
static void edits_leave_no_heap_of_garbage(void **state) {
    (void)state;
    for (int i = 0; i < 4; i++) {
        size_t memory = i % 2 ? 1 << 20 : 0;
        vivace_universe *both[] = {soup_on("hash", 1, memory, 100), soup_on("tiles", 1, 0, 100)};
        for (int j = 0; j < 2; j++) {
            assert_ok(both[j], vivace_advance(both[j], 4));
            if (i / 2)
                reconfigure(both[j], "auto", 1, memory);
            uint64_t seed = 1;
            for (int edit = 0; edit < 12000; edit++) {
                int64_t x = random_between(&seed, -70, 30);
                int64_t y = random_between(&seed, 13, 113);
                assert_ok(both[j], vivace_set_cell(both[j], x, y, edit % 2));
            }
            assert_true(vivace_memory_used(both[j]) < 2 << 20);
            assert_ok(both[j], vivace_advance(both[j], 4));
        }
        assert_same_pattern(both[0], both[1]);
        vivace_destroy(both[0]);
        vivace_destroy(both[1]);
    }
}

static void rebuilding_the_index_can_be_cancelled(void **state) {
    (void)state;
    vivace_universe *universe = soup_on("hash", 1, 0, 300);
    assert_ok(universe, vivace_advance(universe, 200));
    reconfigure(universe, "auto", 1, 0);
    vv_tree *tree = &universe->driver.pattern.cells.tree;
    assert_ok(universe, vv_nodes_grow(tree->store, 0));
    vv_nodes_collect(tree->store, &tree->root, 1);
    vivace_cancel(universe);
    assert_int_equal(vv_nodes_index(tree->store), VIVACE_CANCELLED);
    for (uint32_t id = 1, found = 0; id < tree->store->nodes.end; id++) {
        assert_ok(universe, vv_nodes_join(tree->store, vv_node_at(tree->store, id)->quad, &found));
        assert_int_equal(found, id);
    }
    assert_ok(universe, vivace_advance(universe, 200));
    assert_soup_is_right(universe, 300);
    vivace_destroy(universe);
}

/* Counting so often makes the store remember populations, and the budget makes it collect. */
static void populations_stay_right_across_collections(void **state) {
    (void)state;
    vivace_universe *both[] = {vivace_create(), universe_with("dense", VIVACE_SIMD_BEST, 1)};
    reconfigure(both[0], "hash", 1, 1 << 20);
    for (size_t i = 0; i < COUNT(both); i++)
        assert_ok(both[i], vivace_randomize(both[i], (vivace_rect){0, 0, 200, 200}, 0.4, 1));
    for (int step = 0; step < 200; step++) {
        for (size_t i = 0; i < COUNT(both); i++)
            assert_ok(both[i], vivace_advance(both[i], 1));
        for (int again = 0; again < 3; again++)
            assert_int_equal(population_of(both[0]), population_of(both[1]));
    }
    vivace_destroy(both[0]);
    vivace_destroy(both[1]);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(populations_stay_right_across_collections),
        cmocka_unit_test(a_glider_goes_any_distance),
        cmocka_unit_test(a_population_is_exact_at_any_size),
        cmocka_unit_test(futures_follow_steps_edits_and_rules),
        cmocka_unit_test(collections_in_mid_step_change_nothing),
        cmocka_unit_test(collections_between_threads_change_nothing),
        cmocka_unit_test(threads_change_nothing),
        cmocka_unit_test(a_pattern_that_outgrows_the_budget_keeps_a_generation),
        cmocka_unit_test(a_step_that_another_thread_cancels_can_be_taken_up_again),
        cmocka_unit_test(edits_leave_no_heap_of_garbage),
        cmocka_unit_test(rebuilding_the_index_can_be_cancelled),
    };
    only_threads_under_tsan();
    return cmocka_run_group_tests(tests, NULL, NULL);
}
