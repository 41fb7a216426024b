/* Clusters whose ranks are threads. tests/mpi has the same over MPI. */
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "random_rules.h"
#include "support.h"
#include "team.h"

static void random_cases_match_the_reference(void **state) {
    (void)state;
    static rule_maker *const MAKERS[] = {random_life_like, random_two_state, random_generations,
                                         random_history,   random_super,     random_investigator};
    uint64_t seed = 9;
    for (unsigned i = 0; i < 120; i++) {
        team t;
        vivace_universe *universe = team_form(&t, 1 + i % MOST_RANKS, 0);
        int height = (int)random_between(&seed, 1, i % 7 ? 100 : 9);
        reference world = reference_create(0, 0, "TP"[random_between(&seed, 0, 1)],
                                           (int)random_between(&seed, 1, 140), height);
        MAKERS[i % COUNT(MAKERS)](&seed, &world);
        random_cells(&seed, &world, world.area);
        copy_reference(universe, &world);
        for (int leg = 0; leg < 3; leg++) {
            uint64_t generations = (uint64_t)random_between(&seed, 1, 20);
            assert_ok(universe, vivace_advance(universe, generations));
            reference_advance(&world, generations);
            assert_matches(universe, &world, vivace_rule(universe));
        }
        free(world.cells);
        team_disband(&t);
    }
}

static void fill(vivace_universe *universe, const char *rule, vivace_rect soup) {
    assert_ok(universe, vivace_set_rule(universe, rule));
    assert_ok(universe, vivace_randomize(universe, soup, 0.3, 5));
}

static void soups_and_the_deepest_halos_match_one_universe(void **state) {
    team t;
    vivace_universe *universes[] = {*state, team_form(&t, 3, 0)};
    vivace_int live[2];
    for (int i = 0; i < 2; i++) {
        fill(universes[i], "345/2/4:T70,12301", (vivace_rect){-33, -6150, 67, 9001});
        assert_ok(universes[i], vivace_advance(universes[i], 101));
        assert_ok(universes[i], vivace_live_population(universes[i], &live[i]));
    }
    assert_same_pattern(universes[0], universes[1]);
    assert_int_equal(vivace_int_compare(&live[0], &live[1]), 0);
    team_disband(&t);
}

/* 16 MiB as bits, with a cell or two in every block. */
static char *sparse_file(vivace_universe *universe, size_t *size) {
    assert_ok(universe, vivace_set_rule(universe, "B3/S23:P8000,16000"));
    for (int64_t y = -8000; y < 8000; y += 61)
        for (int64_t x = -4000; x < 3999; x += 61)
            assert_ok(universe, vivace_set_cell(universe, x + (y & 1), y, 1));
    char *text = NULL;
    assert_ok(universe, vivace_save_memory(universe, "rle", &text, size));
    return text;
}

static void files_pass_through_a_rank_too_small_for_them(void **state) {
    size_t size = 0;
    char *text = sparse_file(*state, &size);
    team t;
    vivace_universe *universe = team_form(&t, 5, 0);
    reconfigure(universe, "auto", 1, 12 << 20);
    /* A load that fails after dealing out most of its cells must leave none behind. */
    assert_int_equal(vivace_load_memory(universe, text, size, "B3/S23:P8000,15000"),
                     VIVACE_BAD_INPUT);
    char last = text[size - 3];
    text[size - 3] = '?';
    assert_int_equal(vivace_load_memory(universe, text, size, NULL), VIVACE_BAD_INPUT);
    text[size - 3] = last;
    assert_ok(universe, vivace_set_rule(universe, "B3/S23:P8000,16000"));
    assert_ok(universe, vivace_randomize(universe, (vivace_rect){0, 0, 1, 1}, 1, 1));
    assert_int_equal(population_of(universe), 1);

    assert_ok(universe, vivace_load_memory(universe, text, size, NULL));
    char *saved = NULL;
    assert_int_equal(vivace_save_memory(universe, "mc", &saved, &size), VIVACE_UNSUPPORTED);
    assert_ok(universe, vivace_save_memory(universe, "rle", &saved, &size));
    assert_string_equal(saved, text);
    free(saved);
    free(text);
    team_disband(&t);
}

static void a_rank_without_memory_is_named_and_the_cluster_goes_on(void **state) {
    (void)state;
    team t;
    vivace_universe *universe = team_form(&t, 3, 1 << 20);
    load_text(universe, "x = 3, y = 1, rule = B3/S23:T6000,6000\n3o!");
    assert_int_equal(vivace_advance(universe, 1), VIVACE_NO_MEMORY);
    assert_non_null(strstr(vivace_message(universe), "rank 2: out of memory"));
    assert_ok(universe, vivace_set_rule(universe, "B3/S23:T60,60"));
    assert_ok(universe, vivace_advance(universe, 1));
    assert_int_equal(bounds_of(universe).height, 3);
    team_disband(&t);
}

static void other_grids_and_rules_are_refused(void **state) {
    (void)state;
    static const char *const RULES[] = {"B3/S23", "B3/S23:T0,20", "B3/S23:T20+1,20",
                                        "B3/S23:K20*,20", "R2,C2,S6-11,B7-9:T20,20"};
    team t;
    vivace_universe *universe = team_form(&t, 2, 0);
    for (size_t i = 0; i < COUNT(RULES); i++) {
        assert_ok(universe, vivace_set_rule(universe, RULES[i]));
        assert_int_equal(vivace_advance(universe, 1), VIVACE_UNSUPPORTED);
    }
    team_disband(&t);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(random_cases_match_the_reference),
        cmocka_unit_test_setup_teardown(soups_and_the_deepest_halos_match_one_universe,
                                        set_up_universe, tear_down_universe),
        cmocka_unit_test_setup_teardown(files_pass_through_a_rank_too_small_for_them,
                                        set_up_universe, tear_down_universe),
        cmocka_unit_test(a_rank_without_memory_is_named_and_the_cluster_goes_on),
        cmocka_unit_test(other_grids_and_rules_are_refused),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
