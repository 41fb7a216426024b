/* Censuses, against settling each soup by itself and against each other. */
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <zlib.h>

#include "support.h"

static const vivace_limits LIMITS = {20000, 5000};

static vivace_census *census_of(vivace_universe *universe, const char *symmetry, uint64_t first,
                                uint64_t count) {
    vivace_census *census = NULL;
    assert_ok(universe, vivace_census_create(universe, "k_test", symmetry, &LIMITS, &census));
    assert_ok(universe, vivace_census_run(census, first, count));
    return census;
}

/* Destroys the census. */
static char *bytes_of(vivace_census *census) {
    char *data = NULL;
    size_t size = 0;
    assert_int_equal(vivace_census_save(census, &data, &size), VIVACE_OK);
    vivace_census_destroy(census);
    return data;
}

/* The counts are in the order of the census's objects, with one more for those that it lacks. */
static void add_counts(uint64_t *counts, const vivace_census_results *found,
                       const vivace_tally *objects, size_t count) {
    for (size_t i = 0; i < count; i++) {
        size_t at = 0;
        while (at < found->object_count &&
               strcmp(found->objects[at].apgcode, objects[i].apgcode) != 0)
            at++;
        counts[at] += objects[i].count;
    }
}

static void assert_agrees_with_settling(vivace_universe *universe, const char *rule,
                                        const char *symmetry, unsigned soups) {
    assert_ok(universe, vivace_set_rule(universe, rule));
    vivace_census *census = census_of(universe, symmetry, 0, soups);
    vivace_census_results found;
    assert_ok(universe, vivace_census_report(census, &found));
    uint64_t *counts = calloc(found.object_count + 1, sizeof *counts);
    uint64_t unsettled = 0;
    for (unsigned soup = 0; soup < soups; soup++) {
        char name[32];
        (void)snprintf(name, sizeof name, "k_test%u", soup);
        vivace_settlement end;
        assert_ok(universe, vivace_load_soup(universe, name, symmetry));
        assert_ok(universe, vivace_settle(universe, NULL, &LIMITS, &end));
        unsettled += !end.settled;
        if (end.settled) {
            add_counts(counts, &found, end.objects, end.object_count);
        } else { /* only a census tells its debris */
            vivace_census *alone = census_of(universe, symmetry, soup, 1);
            vivace_census_results own;
            assert_ok(universe, vivace_census_report(alone, &own));
            add_counts(counts, &found, own.objects, own.object_count);
            vivace_census_destroy(alone);
        }
        if (found.longest_count > 0 && soup == found.longest->soup)
            assert_int_equal(found.longest->lifespan, end.lifespan);
    }
    for (size_t i = 0; i < found.object_count; i++)
        if (counts[i] != found.objects[i].count)
            fail_msg("%s %s: %s is miscounted", rule, symmetry, found.objects[i].apgcode);
    assert_int_equal(counts[found.object_count], 0);
    assert_int_equal(found.unsettled, unsettled);
    free(counts);
    vivace_census_destroy(census);
}

static void test_every_symmetry(void **state) {
    for (size_t i = 0; vivace_symmetry_name(i); i++)
        assert_agrees_with_settling(*state, "Life", vivace_symmetry_name(i), i ? 5 : 100);
}

static void test_other_rules(void **state) {
    static const char *const RULES[] = {"B36/S23",      "B3/S2-i34q",     "B2/S",
                                        "B3678/S34678", "B36/S125",       "B2/S34H",
                                        "23/3/3",       "B2n3/S23-q",     "B0123478/S01234678",
                                        "B01245/S0125", "R2,C2,S6-9,B7-8"};
    for (size_t i = 0; i < COUNT(RULES); i++)
        assert_agrees_with_settling(*state, RULES[i], "C1", 10);
}

static void test_results_depend_only_on_the_soups(void **state) {
    assert_ok(*state, vivace_set_rule(*state, "Life"));
    char *expected = bytes_of(census_of(*state, "C2_4", 0, 300));
    for (vivace_simd simd = VIVACE_SIMD_BASELINE; simd <= VIVACE_SIMD_AVX512; simd++) {
        vivace_universe *universe = universe_with("auto", simd, simd);
        char *part = bytes_of(census_of(universe, "C2_4", 100, 50));
        vivace_census *restored = NULL;
        assert_ok(universe, vivace_census_restore(universe, part, strlen(part), &restored));
        vivace_census *census = census_of(universe, "C2_4", 200, 30);
        assert_ok(universe, vivace_census_merge(census, restored));
        assert_int_equal(vivace_census_merge(census, restored), VIVACE_BAD_ARGUMENT);
        vivace_cancel(universe);
        assert_int_equal(vivace_census_run(census, 0, 300), VIVACE_CANCELLED);
        assert_ok(universe, vivace_census_run(census, 0, 300));
        char *whole = bytes_of(census);
        assert_string_equal(whole, expected);
        vivace_census_destroy(restored);
        part[strlen(part) / 2] ^= 1;
        assert_int_equal(vivace_census_restore(universe, part, strlen(part), &restored),
                         VIVACE_BAD_INPUT);
        free(part);
        free(whole);
        vivace_destroy(universe);
    }
    free(expected);
}

static void test_a_saved_lifespan_past_the_limits_is_refused(void **state) {
    static const char TEXT[] =
        "vivace census 1\nrule B3/S23\nsymmetry C1\nseed k\nlimits 200 20000\n"
        "unsettled 0\nsoups 0 1\nlong 0 %d\ncheck ";
    assert_ok(*state, vivace_set_rule(*state, "Life"));
    for (int seen = 100; seen <= 100000; seen *= 1000) {
        char file[200];
        int size = sprintf(file, TEXT, seen);
        size += sprintf(file + size, "%lu\n", crc32_z(0, (Bytef *)file, size - strlen("check ")));
        vivace_census *census = NULL;
        assert_int_equal(vivace_census_restore(*state, file, size, &census),
                         seen == 100 ? VIVACE_OK : VIVACE_BAD_INPUT);
        vivace_census_destroy(census);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(test_every_symmetry),
        cmocka_unit_test(test_other_rules),
        cmocka_unit_test(test_results_depend_only_on_the_soups),
        cmocka_unit_test(test_a_saved_lifespan_past_the_limits_is_refused),
    };
    return cmocka_run_group_tests(tests, set_up_universe, tear_down_universe);
}
