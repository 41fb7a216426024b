/* The promises of vivace.h that hold whatever the engine: limits, failures and `auto`. */
#include <stdlib.h>
#include <string.h>

#include "support.h"
#include "universe/universe.h"

static const char GLIDER[] = "bo$2bo$3o!";
static const char *const ENGINES[] = {"auto", "tiles", "dense", "hash", "triplets"};

static void auto_takes_an_edit_far_from_a_dense_pattern(void **state) {
    (void)state;
    vivace_universe *universe = vivace_create();
    assert_ok(universe, vivace_randomize(universe, (vivace_rect){0, 0, 900, 900}, 0.4, 1));
    assert_ok(universe, vivace_advance(universe, 30));
    assert_string_equal(vivace_engine(universe), "dense");
    vivace_rect block = {INT64_MIN, INT64_MIN, 2, 2};
    assert_ok(universe, vivace_randomize(universe, block, 1, 0));
    assert_ok(universe, vivace_advance(universe, 30));
    uint8_t cells[4];
    assert_ok(universe, vivace_get_cells(universe, block, cells, 2));
    assert_memory_equal(cells, "\1\1\1\1", 4);
    vivace_destroy(universe);
}

static void a_glider_on_tiles_needs_constant_memory(void **state) {
    (void)state;
    vivace_universe *universe = universe_with("tiles", VIVACE_SIMD_BEST, 1);
    load_text(universe, GLIDER);
    assert_ok(universe, vivace_advance(universe, 10000));
    size_t early = vivace_memory_used(universe);
    assert_ok(universe, vivace_advance(universe, 990000));
    assert_int_equal(vivace_memory_used(universe), early);
    assert_int_equal(bounds_of(universe).x, 250000);
    vivace_destroy(universe);
}

static void a_glider_laps_any_torus(void **state) {
    (void)state;
    static const char *const grids[] = {"B3/S23:T2000000000,30", "B3/S23:T2000000000,2000000000"};
    for (size_t i = 0; i < COUNT(grids); i++) {
        vivace_universe *universe = vivace_create();
        load_text(universe, "#CXRLE Pos=999999990,0\nx = 3, y = 3\nbo$2bo$3o!");
        assert_ok(universe, vivace_set_rule(universe, grids[i]));
        assert_ok(universe, vivace_advance(universe, 240));
        assert_int_equal(bounds_of(universe).x, -999999950);
        assert_int_equal(bounds_of(universe).y, i == 0 ? 0 : 60);
        vivace_destroy(universe);
    }
}

/* 10^30 is 400 more than a multiple of 4 * 30 * 7 = 840, the glider's lap. */
static void a_repeating_grid_reaches_any_generation(void **state) {
    (void)state;
    vivace_universe *both[] = {vivace_create(), universe_with("dense", VIVACE_SIMD_BEST, 1)};
    for (size_t i = 0; i < COUNT(both); i++) {
        load_text(both[i], "x = 3, y = 3, rule = B3/S23:T30,7\nbo$2bo$3o!");
        assert_ok(both[i], advance_by(both[i], i == 0 ? "1e30" : "400"));
    }
    vivace_int generation;
    vivace_generation(both[0], &generation);
    assert_number(&generation, "1e30");
    uint8_t cells[2][7][30];
    for (size_t i = 0; i < COUNT(both); i++) {
        assert_ok(both[i],
                  vivace_get_cells(both[i], (vivace_rect){-15, -3, 30, 7}, cells[i][0], 30));
        vivace_destroy(both[i]);
    }
    assert_memory_equal(cells[0], cells[1], sizeof cells[0]);
}

static vivace_universe *soup_under(const char *engine, const char *rule, uint64_t side) {
    vivace_universe *universe = universe_with(engine, VIVACE_SIMD_BEST, 2);
    assert_ok(universe, vivace_set_rule(universe, rule));
    int64_t corner = -(int64_t)(side / 2);
    assert_ok(universe,
              vivace_randomize(universe, (vivace_rect){corner, corner, side, side}, 0.4, 5));
    return universe;
}

static void auto_takes_a_soup_and_its_threads_from_dense_to_hash(void **state) {
    (void)state;
    vivace_universe *universe = soup_under("auto", "B3/S23", 700);
    vivace_universe *oracle = soup_under("hash", "B3/S23", 700);
    assert_ok(universe, vivace_advance(universe, 30));
    assert_string_equal(vivace_engine(universe), "dense");
    assert_ok(universe, vivace_advance(universe, 1 << 30));
    assert_string_equal(vivace_engine(universe), "hash");
    assert_ok(oracle, vivace_advance(oracle, 30 + (1 << 30)));
    assert_same_pattern(universe, oracle);
    vivace_destroy(universe);
    vivace_destroy(oracle);
}

static void auto_leaves_a_tree_that_boils(void **state) {
    (void)state;
    vivace_universe *universe = soup_under("hash", "B34/S34", 300);
    vivace_universe *oracle = soup_under("tiles", "B34/S34", 300);
    assert_ok(universe, vivace_advance(universe, 1));
    reconfigure(universe, "auto", 1, 0);
    do
        assert_ok(universe, vivace_advance(universe, 100));
    while (strcmp(vivace_engine(universe), "hash") == 0 && generation_of(universe) < 5000);
    assert_string_not_equal(vivace_engine(universe), "hash");
    assert_ok(oracle, vivace_advance(oracle, (uint64_t)generation_of(universe)));
    assert_same_pattern(universe, oracle);
    vivace_destroy(universe);
    vivace_destroy(oracle);
}

/* Each budget makes another allocation the one that fails. */
static void any_budget_leaves_a_whole_generation(void **state) {
    (void)state;
    static const char *const rules[] = {"B2/S", "B2/S:T150,140"};
    for (size_t i = 0; i < 2 * COUNT(ENGINES); i++) {
        const char *engine = ENGINES[i / 2];
        if (i % 2 == 1 && strcmp(engine, "hash") == 0)
            continue;
        int failures = 0;
        for (size_t budget = 4000; budget < 400000; budget += budget / 6) {
            vivace_universe *universe = soup_under(engine, rules[i % 2], 20);
            reconfigure(universe, engine, 2, budget);
            vivace_status status = vivace_advance(universe, 150);
            assert_true(status == VIVACE_OK || status == VIVACE_NO_MEMORY);
            assert_in_range(vivace_memory_used(universe), 0, budget + 8000);
            failures += status != VIVACE_OK;
            reconfigure(universe, engine, 2, 0);
            assert_ok(universe, vivace_advance(universe, 157 - (uint64_t)generation_of(universe)));
            vivace_universe *oracle = soup_under("dense", rules[i % 2], 20);
            assert_ok(oracle, vivace_advance(oracle, 157));
            assert_same_pattern(universe, oracle);
            vivace_destroy(oracle);
            vivace_destroy(universe);
        }
        assert_int_not_equal(failures, 0);
    }
}

static bool stop_at_once(const vivace_progress *progress, void *generation) {
    assert_true(vivace_int_get(progress->generation, generation));
    return false;
}

static void progress_can_cancel_at_the_generation_it_shows(void **state) {
    (void)state;
    vivace_universe *universe = soup_under("dense", "B34/S34:T200,200", 200);
    int64_t shown = 0;
    vivace_options options = vivace_defaults();
    options.progress = stop_at_once;
    options.user = &shown;
    assert_ok(universe, vivace_configure(universe, &options));
    assert_int_equal(advance_by(universe, "2^100"), VIVACE_CANCELLED);
    assert_int_equal(generation_of(universe), shown);
    vivace_universe *oracle = soup_under("dense", "B34/S34:T200,200", 200);
    assert_ok(oracle, vivace_advance(oracle, (uint64_t)shown));
    assert_same_pattern(universe, oracle);
    vivace_destroy(oracle);
    vivace_destroy(universe);
}

static void wrong_calls_change_nothing(void **state) {
    (void)state;
    vivace_universe *universe = vivace_create();
    load_text(universe, "x = 3, y = 3, rule = B3/S23:P8,8\nbo$2bo$3o!");
    vivace_options options = vivace_defaults();
    options.engine = "quick";
    assert_int_equal(vivace_configure(universe, &options), VIVACE_BAD_ARGUMENT);
    assert_non_null(strstr(vivace_message(universe), "tiles"));
    assert_int_equal(vivace_set_cell(universe, 4, 0, 1), VIVACE_BAD_ARGUMENT);
    assert_int_equal(vivace_set_cell(universe, 0, 0, 2), VIVACE_BAD_ARGUMENT);
    assert_int_equal(vivace_set_rule(universe, "B3/S23:T2,2"), VIVACE_BAD_INPUT);
    assert_int_equal(vivace_randomize(universe, (vivace_rect){0, 0, 2, 2}, 1.5, 0),
                     VIVACE_BAD_ARGUMENT);
    assert_int_equal(advance_by(universe, "-1"), VIVACE_BAD_ARGUMENT);
    reconfigure(universe, "hash", 1, 0);
    assert_int_equal(vivace_advance(universe, 1), VIVACE_UNSUPPORTED);
    assert_non_null(strstr(vivace_message(universe), "dense"));
    assert_string_equal(vivace_rule(universe), "B3/S23:P8,8");
    assert_int_equal(population_of(universe), 5);
    assert_int_equal(generation_of(universe), 0);
    vivace_destroy(universe);
}

/* The laps have large prime factors, and 2^200 is taken modulo each by doubling. */
static void a_repeating_grid_may_have_any_period(void **state) {
    (void)state;
    static const struct {
        const char *rule;
        uint64_t lap;
    } grids[] = {{"B3/S23:T67,11", 2948}, {"B3/S23:T13+3,11", 572}};
    for (size_t i = 0; i < COUNT(grids); i++) {
        vivace_universe *both[] = {vivace_create(), universe_with("tiles", VIVACE_SIMD_BEST, 1)};
        for (size_t j = 0; j < COUNT(both); j++)
            assert_ok(both[j], vivace_load_memory(both[j], GLIDER, strlen(GLIDER), grids[i].rule));
        uint64_t rest = 1;
        for (int bit = 0; bit < 200; bit++)
            rest = 2 * rest % grids[i].lap;
        /* A period serves call after call, until an edit makes the glider something else. */
        for (int call = 0; call < 40; call++)
            assert_ok(both[0], advance_by(both[0], "2^200"));
        assert_ok(both[1], vivace_advance(both[1], 40 * rest % grids[i].lap));
        uint64_t period = both[0]->driver.chooser.cycle.period;
        assert_true(period > 0 && period % 2 == 0);
        vivace_rect grid;
        assert_true(vivace_grid(both[0], &grid));
        uint8_t cells[2][2][1000] = {0};
        for (size_t j = 0; j < COUNT(both); j++) {
            assert_ok(both[j], vivace_get_cells(both[j], grid, cells[j][0], grid.width));
            assert_ok(both[j], vivace_randomize(both[j], grid, 0.4, 1));
            assert_ok(both[j], vivace_advance(both[j], period));
            assert_ok(both[j], vivace_get_cells(both[j], grid, cells[j][1], grid.width));
            vivace_destroy(both[j]);
        }
        assert_memory_equal(cells[0], cells[1], sizeof cells[0]);
    }
}

/* HashLife gets no trial until then, so a vast run would never end. */
static void a_soup_stops_cooling_after_a_vast_run(void **state) {
    (void)state;
    vivace_universe *universe = vivace_create();
    vv_auto *chooser = &universe->driver.chooser;
    chooser->generations = 0x1p40; /* as if HashLife had run them */
    while (chooser->cooling_from.generations == 0) {
        assert_ok(universe, vivace_randomize(universe, (vivace_rect){0, 0, 400, 400}, 0.4, 1));
        assert_ok(universe, vivace_advance(universe, 8));
    }
    assert_true(chooser->cooling);
    for (int call = 0; call < 10000 && chooser->cooling; call++)
        assert_ok(universe, vivace_advance(universe, 100));
    assert_false(chooser->cooling);
    vivace_destroy(universe);
}

static void an_edit_after_a_cancelled_move_ends_the_period(void **state) {
    (void)state;
    vivace_universe *universe = vivace_create();
    vv_driver *driver = &universe->driver;
    assert_ok(universe, vivace_load_memory(universe, GLIDER, strlen(GLIDER), "B3/S23:T67,11"));
    assert_ok(universe, advance_by(universe, "2^200"));
    driver->next = &vv_dense_engine;
    assert_ok(universe, vv_driver_prepare(driver, 1));
    assert_int_not_equal(driver->chooser.cycle.period, 0);
    driver->next = &vv_tiles_engine; /* which looks for a cancel even in so short a load */
    vivace_cancel(universe);
    assert_int_equal(vv_driver_prepare(driver, 1), VIVACE_CANCELLED);
    assert_null(driver->engine);
    assert_ok(universe, vivace_randomize(universe, (vivace_rect){0, 0, 5, 5}, 0.4, 1));
    assert_int_equal(driver->chooser.cycle.period, 0);
    vivace_destroy(universe);
}

static void an_empty_soup_clears_any_area(void **state) {
    (void)state;
    for (size_t i = 0; i < COUNT(ENGINES); i++) {
        vivace_universe *universe = soup_under(ENGINES[i], "B3/S23", 100);
        assert_ok(universe, vivace_advance(universe, 4));
        vivace_rect everything = {INT64_MIN, INT64_MIN, UINT64_MAX, UINT64_MAX};
        assert_ok(universe, vivace_randomize(universe, everything, 0, 1));
        assert_int_equal(population_of(universe), 0);
        vivace_destroy(universe);
    }
}

/* Loading a large pattern takes seconds. */
static void loading_an_engine_can_be_cancelled(void **state) {
    (void)state;
    static const char *const engines[] = {"tiles", "dense"};
    for (size_t i = 0; i < COUNT(engines); i++) {
        vivace_universe *both[] = {soup_under(engines[i], "B3/S23", 100),
                                   soup_under("hash", "B3/S23", 100)};
        vivace_cancel(both[0]);
        assert_int_equal(vv_driver_prepare(&both[0]->driver, 1), VIVACE_CANCELLED);
        for (size_t j = 0; j < COUNT(both); j++)
            assert_ok(both[j], vivace_advance(both[j], 10));
        assert_same_pattern(both[0], both[1]);
        vivace_destroy(both[0]);
        vivace_destroy(both[1]);
    }
}

/* The budget holds the dense grid, but neither the tiles of a full one nor both engines at once. */
static void auto_moves_to_dense_with_little_to_spare(void **state) {
    (void)state;
    vivace_universe *universe = vivace_create();
    reconfigure(universe, "auto", 1, 1200 << 10);
    load_text(universe, "x = 2, y = 2, rule = B2/S:T1700,1700\n2o$o!");
    assert_ok(universe, vivace_advance(universe, 900));
    assert_string_equal(vivace_engine(universe), "dense");
    vivace_destroy(universe);
}

static void every_engine_counts_the_live_cells(void **state) {
    (void)state;
    static const char *const engines[] = {"tiles", "dense", "hash"};
    static const char *const rules[] = {"345/2/6", "LifeHistory", "345/2/6:T90,90",
                                        "LifeSuper:T90,90"};
    for (size_t i = 0; i < COUNT(engines) * COUNT(rules); i++) {
        const char *rule = rules[i % COUNT(rules)];
        if (i / COUNT(rules) == 2 && strchr(rule, ':'))
            continue;
        vivace_universe *universe = soup_under(engines[i / COUNT(rules)], rule, 90);
        assert_ok(universe, vivace_advance(universe, 5));
        assert_ok(universe, vivace_set_cell(universe, -45, 44, 3));
        uint8_t cells[100 * 100];
        assert_ok(universe,
                  vivace_get_cells(universe, (vivace_rect){-50, -50, 100, 100}, cells, 100));
        int64_t expected = 0;
        for (size_t j = 0; j < COUNT(cells); j++)
            expected += rule[0] == 'L' ? cells[j] % 2 : cells[j] == 1;
        vivace_int live;
        assert_ok(universe, vivace_live_population(universe, &live));
        assert_int_equal(live.limbs[0], expected);
        vivace_destroy(universe);
    }
}

static void auto_steps_a_table_where_no_tree_fits(void **state) {
    (void)state;
    for (size_t budget = 60 << 10; budget < 300 << 10; budget += 10 << 10) {
        vivace_universe *universe = soup_under("auto", "WireWorld", 80);
        reconfigure(universe, "auto", 1, budget);
        assert_ok(universe, vivace_advance(universe, 50));
        vivace_destroy(universe);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_engine_counts_the_live_cells),
        cmocka_unit_test(auto_takes_an_edit_far_from_a_dense_pattern),
        cmocka_unit_test(a_glider_on_tiles_needs_constant_memory),
        cmocka_unit_test(a_glider_laps_any_torus),
        cmocka_unit_test(a_repeating_grid_reaches_any_generation),
        cmocka_unit_test(auto_takes_a_soup_and_its_threads_from_dense_to_hash),
        cmocka_unit_test(auto_leaves_a_tree_that_boils),
        cmocka_unit_test(any_budget_leaves_a_whole_generation),
        cmocka_unit_test(progress_can_cancel_at_the_generation_it_shows),
        cmocka_unit_test(wrong_calls_change_nothing),
        cmocka_unit_test(a_repeating_grid_may_have_any_period),
        cmocka_unit_test(a_soup_stops_cooling_after_a_vast_run),
        cmocka_unit_test(an_edit_after_a_cancelled_move_ends_the_period),
        cmocka_unit_test(an_empty_soup_clears_any_area),
        cmocka_unit_test(loading_an_engine_can_be_cancelled),
        cmocka_unit_test(auto_moves_to_dense_with_little_to_spare),
        cmocka_unit_test(auto_steps_a_table_where_no_tree_fits),
    };
    only_threads_under_tsan();
    return cmocka_run_group_tests(tests, NULL, NULL);
}
