/* What rules with a range add: long ranges, sleeping, costs and texts. test_engines.c compares
 * every cell at short ranges. */
#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "engine/range/plan.h"
#include "random_rules.h"
#include "range_rules.h"
#include "support.h"

static const char BOSCO[] = "R5,C0,M1,S34..58,B34..45,NM";

/* ---- Random runs ---- */

typedef struct trial {
    int cases, least_range, most_range, most_side, generations;
} trial;

static int pick(uint64_t *seed, int low, int high) {
    return (int)random_between(seed, low, high);
}

static reference random_world(uint64_t *seed, const trial *limits, char shape) {
    int range = pick(seed, limits->least_range, limits->most_range);
    int longest = shape == 'L'   ? 250
                  : shape == 'G' ? 50
                  : shape == '@' ? 30
                  : shape == 'W' ? 11
                                 : 500;
    range = range > longest ? pick(seed, 1, longest) : range;
    char topology = "TP"[pick(seed, 0, 2)];
    int least = topology ? 2 * range : 1;
    int width = pick(seed, 0, 5) ? least + pick(seed, 0, limits->most_side) : least;
    int height = pick(seed, 0, 5) ? least + pick(seed, 0, limits->most_side) : least;
    int growth = topology ? 0 : 2 * limits->generations * range;
    reference world =
        reference_create(0, 0, topology, width + growth * (1 + (shape == 'L')), height + growth);
    range_draw_neighbourhood(seed, &world, shape, range);
    vivace_rect soup = {-(width / 2), -(height / 2), (uint64_t)width, (uint64_t)height};
    random_cells(seed, &world, soup);
    range_draw_counts(seed, &world, soup);
    return world;
}

/* The reference is too slow for every cell of these, so it checks some from each generation. */
static void samples_match_the_reference(void **state) {
    const trial *limits = *state;
    for (uint64_t number = 0; number < scaled_cases(limits->cases); number++) {
        uint64_t seed = number * 1000 + (uint64_t)limits->most_side;
        reference world =
            random_world(&seed, limits, RANGE_SHAPES[number % (COUNT(RANGE_SHAPES) - 1)]);
        vivace_universe *universe =
            universe_with(number % 2 ? "range" : "auto",
                          (vivace_simd)(VIVACE_SIMD_BASELINE + number % 3), pick(&seed, 1, 4));
        copy_reference(universe, &world);
        vivace_rect area = world.area;
        for (; (int)world.generation < limits->generations; world.generation++) {
            uint8_t *next = malloc(area.width * area.height);
            assert_ok(universe, vivace_advance(universe, 1));
            assert_ok(universe, vivace_get_cells(universe, area, next, area.width));
            for (int i = 0; i < 16 + 400000 / (world.range->range * world.range->reach + 100);
                 i++) {
                int x = pick(&seed, 0, (int)area.width - 1);
                int y = pick(&seed, 0, (int)area.height - 1);
                if (next[y * (int)area.width + x] !=
                    range_next_state(&world, area.x + x, area.y + y))
                    fail_msg("case %d: %.200s", (int)number, vivace_rule(universe));
            }
            free(world.cells);
            world.cells = next;
        }
        reference_release(&world);
        vivace_destroy(universe);
    }
}

/* ---- Long runs ---- */

static vivace_universe *soup_under(const char *engine, const char *rule, vivace_rect rect) {
    vivace_universe *universe = universe_with(engine, VIVACE_SIMD_BEST, 3);
    assert_ok(universe, vivace_set_rule(universe, rule));
    assert_ok(universe, vivace_randomize(universe, rect, 0.4, 7));
    return universe;
}

static void assert_same_cells(vivace_universe *a, vivace_universe *b) {
    assert_ok(a, vivace_set_rule(a, vivace_rule(b)));
    assert_same_pattern(a, b);
}

/* Life has everything that sleeping and waking could get wrong: debris, ships and collisions. */
static void life_as_a_range_rule_is_life(void **state) {
    (void)state;
    static const char *const PAIRS[][2] = {
        {"1,3,3,3,4", "B3/S23"},
        {"R1,C2,S2-3,B3:T1100,131", "B3/S23:T1100,131"},
        {"R1,C2,S2-3,B3:P601,200", "B3/S23:P601,200"},
        {"R1,C2,S0-1,B0-1,7", "B017/S01"},
        {"R1,C2,S0-4,6-8,B0-4,7-8:T601,200", "B0123478/S01234678:T601,200"},
    };
    for (size_t i = 0; i < COUNT(PAIRS); i++) {
        vivace_universe *both[2];
        for (int j = 0; j < 2; j++) {
            both[j] = soup_under("auto", PAIRS[i][j], (vivace_rect){-300, -60, 600, 120});
            assert_ok(both[j], vivace_advance(both[j], i == 3 ? 101 : 1501));
        }
        assert_string_equal(vivace_engine(both[0]), "range");
        assert_same_cells(both[0], both[1]);
        vivace_destroy(both[0]);
        vivace_destroy(both[1]);
    }
}

static const uint8_t GLIDER[] = {0, 1, 0, 0, 0, 1, 1, 1, 1};

/* Most of the field sleeps, so a step that overlooked an edit would leave it as it is. */
static void small_edits_wake_a_quiet_field(void **state) {
    (void)state;
    static const char *const rules[2][2] = {{"R1,C2,S2-3,B3", "B3/S23"},
                                            {"R1,C2,S2-3,B3:T500,400", "B3/S23:T500,400"}};
    const vivace_rect field = {-250, -200, 500, 400};
    uint64_t seed = 1;
    for (size_t grid = 0; grid < COUNT(rules); grid++) {
        vivace_universe *both[] = {vivace_create(), universe_with("tiles", VIVACE_SIMD_BEST, 1)};
        for (size_t i = 0; i < COUNT(both); i++) {
            assert_ok(both[i], vivace_set_rule(both[i], rules[grid][i]));
            assert_ok(both[i], vivace_randomize(both[i], field, 0.03, 1));
        }
        for (int round = 0; round < 150; round++) {
            vivace_rect rect = random_part(&seed, field);
            rect.width = (rect.width - 1) % 3 + 1;
            rect.height = (rect.height - 1) % 3 + 1;
            uint64_t generations = (uint64_t)random_between(&seed, 0, 5);
            for (size_t i = 0; i < COUNT(both); i++) {
                assert_ok(both[i], vivace_randomize(both[i], rect, 1, 0));
                assert_ok(both[i], vivace_advance(both[i], generations));
            }
            assert_int_equal(population_of(both[0]), population_of(both[1]));
        }
        assert_string_equal(vivace_engine(both[0]), "range");
        vivace_destroy(both[0]);
        vivace_destroy(both[1]);
    }
}

static void far_ships_fly_and_leave_nothing_behind(void **state) {
    vivace_universe *universe = *state;
    assert_ok(universe, vivace_set_rule(universe, "1,3,3,3,4"));
    const int64_t far = INT64_MAX - 100;
    assert_ok(universe, vivace_set_cells(universe, (vivace_rect){far, far, 3, 3}, GLIDER, 3));
    assert_ok(universe, vivace_set_cells(universe, (vivace_rect){-far, -far, 3, 3}, GLIDER, 3));
    assert_ok(universe, vivace_advance(universe, 200000));
    assert_int_equal(population_of(universe), 10);
    uint8_t cells[9];
    assert_ok(universe,
              vivace_get_cells(universe, (vivace_rect){50000 - far, 50000 - far, 3, 3}, cells, 3));
    assert_memory_equal(cells, GLIDER, sizeof cells);
    vivace_box box;
    assert_ok(universe, vivace_bounds(universe, &box));
    assert_number(&box.width, "18446744073709551417");
    assert_in_range(vivace_memory_used(universe), 1, 300000);
}

static void a_settled_pattern_runs_for_ever(void **state) {
    load_text(*state, "x = 3, y = 1, rule = R1,C2,S2-3,B3\n3o!");
    assert_ok(*state, advance_by(*state, "1e30"));
    assert_int_equal(bounds_of(*state).width, 3);
    assert_ok(*state, advance_by(*state, "1000000000000000000000001"));
    assert_int_equal(bounds_of(*state).height, 3);
}

static void assert_recovers(vivace_universe *stopped, const char *rule, vivace_rect rect) {
    vivace_universe *plain = soup_under("range", rule, rect);
    assert_ok(stopped, vivace_advance(stopped, 3));
    assert_ok(plain, vivace_advance(plain, (uint64_t)generation_of(stopped)));
    assert_same_pattern(stopped, plain);
    vivace_destroy(plain);
    vivace_destroy(stopped);
}

static void running_out_of_memory_leaves_a_whole_generation(void **state) {
    (void)state;
    const char *rule = "R3,C2,S2-4,6,B3-4,N2";
    const vivace_rect rect = {0, 0, 30, 30};
    for (size_t budget = 10000; budget < 400000; budget += budget / 8) {
        vivace_universe *universe = soup_under("range", rule, rect);
        reconfigure(universe, "range", 3, budget);
        assert_int_equal(vivace_advance(universe, 100000), VIVACE_NO_MEMORY);
        reconfigure(universe, "range", 3, 0);
        assert_recovers(universe, rule, rect);
    }
}

static void auto_without_memory_for_a_forecast_says_so(void **state) {
    (void)state;
    vivace_universe *universe = soup_under("auto", BOSCO, (vivace_rect){0, 0, 30, 30});
    reconfigure(universe, "auto", 1, vivace_memory_used(universe));
    assert_int_equal(vivace_advance(universe, 1), VIVACE_NO_MEMORY);
    vivace_destroy(universe);
}

static void *cancel_soon(void *universe) {
    nanosleep(&(struct timespec){.tv_nsec = 20000000}, NULL);
    vivace_cancel(universe);
    return NULL;
}

static void another_thread_can_cancel_a_step_half_way(void **state) {
    (void)state;
    const char *rule = "R60,C2,S3000-4600,B3000-4550,NC:T600,600";
    const vivace_rect rect = {-300, -300, 600, 600};
    vivace_universe *universe = soup_under("range", rule, rect);
    pthread_t thread;
    assert_int_equal(pthread_create(&thread, NULL, cancel_soon, universe), 0);
    vivace_status status = VIVACE_OK;
    while (status == VIVACE_OK)
        status = vivace_advance(universe, 5);
    pthread_join(thread, NULL);
    assert_int_equal(status, VIVACE_CANCELLED);
    assert_recovers(universe, rule, rect);
}

/* ---- Costs ---- */

static double cost_of(char shape, int range) {
    char text[40];
    vv_context context;
    vv_context_init(&context);
    vv_rule rule;
    vv_range_plan plan = {0};
    int length = snprintf(text, sizeof text, "R%d,C2,S1,B1,N%c", range, shape);
    assert_int_equal(vv_rule_parse(&context, text, (size_t)length, &rule), VIVACE_OK);
    assert_int_equal(vv_range_plan_make(&context, &rule, &plan), VIVACE_OK);
    double cost = plan.summing_cost + plan.counting_cost;
    vv_range_plan_release(&context, &plan);
    return cost;
}

static void only_curves_cost_more_at_a_longer_range(void **state) {
    (void)state;
    for (const char *shape = "MNBD+X*#HA3L"; *shape; shape++)
        assert_in_range(cost_of(*shape, 250), 1, cost_of(*shape, 20));
    assert_in_range(cost_of('G', 50), 1, cost_of('G', 20));
    assert_in_range(cost_of('C', 500), 1, 5 * 500);
}

/* ---- Texts ---- */

static void rules_print_in_canonical_form(void **state) {
    static const char *const ROWS[][2] = {
        {BOSCO, BOSCO},
        {"5,34,45,34,58", BOSCO},
        {"r5, c2, m1, s34..58, b34..45, nm", BOSCO},
        {"R5,C1,M1,S34-58,B34-45", BOSCO},
        {"R10,C255,M0,S0..3,B3..3,Nn:p7,0", "R10,C255,M0,S0..3,B3..3,NN:P20,20"},
        {"2,3,3,3,4:T0,0", "R2,C0,M1,S3..4,B3..3,NM:T4,4"},
        {"R2,C0,S12,7,6,8-9,9,B11,7-8,NM", "R2,C2,S6-9,12,B7-8,11"},
        {"R2,C3,S,B,Nx:T50", "R2,C3,S,B,NX:T50,50"},
        {"R2,C2,S3-6,B4-5,N@AB5AD5h", "R2,C2,S3-6,B4-5,N@ab5ad5H"},
        {"R1,C3,S3,B4,nw12A202121,01fl", "R1,C3,S3,B4,NW12a202121,01fL"},
    };
    for (size_t i = 0; i < COUNT(ROWS); i++)
        for (int column = 0; column < 2; column++) {
            assert_ok(*state, vivace_set_rule(*state, ROWS[i][column]));
            assert_string_equal(vivace_rule(*state), ROWS[i][1]);
        }
}

static void state_weights_that_look_like_runs_are_read_back(void **state) {
    static const char *const RULES[] = {"R1,C3,S3,B,NW111011119,01b", "R1,C3,S3,B,NW111011119,00b",
                                        "R1,C2,S3,B3,NW111011111,0b:T9,9"};
    static const char *const FORMATS[] = {"rle", "mc"};
    for (size_t i = 0; i < 2 * COUNT(RULES); i++) {
        char *saved = NULL;
        size_t size = 0;
        assert_ok(*state, vivace_set_rule(*state, RULES[i / 2]));
        assert_ok(*state, vivace_save_memory(*state, FORMATS[i % 2], &saved, &size));
        assert_ok(*state, vivace_load_memory(*state, saved, size, NULL));
        assert_string_equal(vivace_rule(*state), RULES[i / 2]);
        free(saved);
    }
}

static void mistakes_are_named(void **state) {
    static const char *const ROWS[][2] = {
        {"R0,C2,S1,B1", "from 1 to 500"},
        {"R99999999999999999999999,C2,S1,B1", "from 1 to 500"},
        {"R251,C2,S1,B1,NL", "at most 250"},
        {"R51,C2,S1,B1,NG", "at most 50"},
        {"R2,C257,S1,B1", "at most 256"},
        {"R2,S1,B1", "expected \",C\""},
        {"R2,C2,S1", "expected \",B\" at the end"},
        {"R2,C2,M2,S1..2,B1..2,NM", "M must be"},
        {"R2,C2,M1,S1..,B1..2,NM", "expected a number"},
        {"R2,C2,S5-3,B1", "backwards"},
        {"R2,C2,S3,B26", "B goes past 25"},
        {"R2,C2,S3,B2,NQ", "must be one of"},
        {"R2,C2,S3,B2,NMM", "expected nothing more"},
        {"R2,C2,S3,B2,N@ab5", "needs 6"},
        {"R1,C2,S3,B2,NW1111", "needs 9 or 18"},
        {"R1,C3,S3,B2,NW111101111,01", "each of the 3 states"},
        {"5,34,45,34", "five numbers"},
        {"R2,C3,S3,B0", "bounded grid"},
        {"R2,C2,S3,B2:K40*,40", "a torus without a shift"},
        {"R2,C2,S3,B2:T40+1,40", "a torus without a shift"},
    };
    for (size_t i = 0; i < COUNT(ROWS); i++) {
        assert_int_equal(vivace_set_rule(*state, ROWS[i][0]), VIVACE_BAD_INPUT);
        const char *message = vivace_message(*state);
        if (!strstr(message, ROWS[i][0]) || !strstr(message, ROWS[i][1]))
            fail_msg("%s: %s", ROWS[i][0], message);
    }
}

#define WITH_UNIVERSE(test)                                                                        \
    cmocka_unit_test_setup_teardown(test, set_up_universe, tear_down_universe)

/* HashLife gives the answers for the same rule in its usual spelling. */
static void ships_and_oscillators_reach_any_generation(void **state) {
    (void)state;
    static const char *const CELLS[] = {"bo$2bo$3o!", "3o$o$bo!", "bo2bo$o$o3bo$4o!", "10o!"};
    for (size_t i = 0; i < COUNT(CELLS); i++) {
        vivace_universe *both[] = {vivace_create(), vivace_create()};
        for (int j = 0; j < 2; j++) {
            load_text(both[j], CELLS[i]);
            assert_ok(both[j], vivace_set_rule(both[j], j ? "B3/S23" : "R1,C2,S2-3,B3"));
            assert_ok(both[j], vivace_advance(both[j], 1000000007));
            assert_ok(both[j], vivace_set_cell(both[j], 50, -7, 1));
            assert_ok(both[j], advance_by(both[j], "3^70"));
        }
        assert_string_equal(vivace_engine(both[0]), "range");
        assert_ok(both[0], vivace_set_rule(both[0], "B3/S23"));
        assert_same_pattern(both[0], both[1]);
        for (int j = 0; j < 2; j++) /* on HashLife, whose tree is built from the cells' origin */
            assert_ok(both[j], advance_by(both[j], "2^40"));
        assert_same_pattern(both[0], both[1]);
        vivace_destroy(both[0]);
        vivace_destroy(both[1]);
    }
}

/* Each call is too short for a ship to cross whole zones, so its cells are moved instead. */
static void ships_skip_periods_in_short_calls(void **state) {
    (void)state;
    static const char *const CELLS[] = {"bo$2bo$3o!", "3o$o$bo!", "bo2bo$o$o3bo$4o!"};
    for (size_t i = 0; i < COUNT(CELLS); i++) {
        vivace_universe *both[] = {vivace_create(), vivace_create()};
        for (int j = 0; j < 2; j++) {
            load_text(both[j], CELLS[i]);
            assert_ok(both[j], vivace_set_rule(both[j], j ? "B3/S23" : "R1,C2,S2-3,B3"));
            vivace_expect(both[j], 1e6);
        }
        for (uint64_t call = 0; call < 60; call++) {
            for (int j = 0; j < 2; j++)
                assert_ok(both[j], vivace_advance(both[j], 700 + 13 * call));
            vivace_rect bounds[] = {bounds_of(both[0]), bounds_of(both[1])};
            assert_memory_equal(&bounds[0], &bounds[1], sizeof bounds[0]);
        }
        assert_ok(both[0], vivace_set_rule(both[0], "B3/S23"));
        assert_same_pattern(both[0], both[1]);
        vivace_destroy(both[0]);
        vivace_destroy(both[1]);
    }
}

int main(void) {
    static trial wide = {UNDER_TSAN ? 17 : 51, 1, 40, 900, UNDER_TSAN ? 2 : 4};
    static trial long_range = {17, 100, 500, 100, 1};
    const struct CMUnitTest tests[] = {
        {"grids that threads share", samples_match_the_reference, NULL, NULL, &wide},
        {"the longest ranges", samples_match_the_reference, NULL, NULL, &long_range},
        cmocka_unit_test(life_as_a_range_rule_is_life),
        WITH_UNIVERSE(small_edits_wake_a_quiet_field),
        WITH_UNIVERSE(far_ships_fly_and_leave_nothing_behind),
        WITH_UNIVERSE(a_settled_pattern_runs_for_ever),
        cmocka_unit_test(running_out_of_memory_leaves_a_whole_generation),
        cmocka_unit_test(another_thread_can_cancel_a_step_half_way),
        cmocka_unit_test(auto_without_memory_for_a_forecast_says_so),
        cmocka_unit_test(ships_and_oscillators_reach_any_generation),
        cmocka_unit_test(ships_skip_periods_in_short_calls),
        cmocka_unit_test(only_curves_cost_more_at_a_longer_range),
        WITH_UNIVERSE(rules_print_in_canonical_form),
        WITH_UNIVERSE(state_weights_that_look_like_runs_are_read_back),
        WITH_UNIVERSE(mistakes_are_named),
    };
    only_threads_under_tsan();
    return cmocka_run_group_tests(tests, NULL, NULL);
}
