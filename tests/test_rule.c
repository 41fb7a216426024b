#include <stdio.h>
#include <string.h>

#include "support.h"

static void assert_reads_as(vivace_universe *universe, const char *text, const char *canonical) {
    assert_ok(universe, vivace_set_rule(universe, text));
    assert_string_equal(vivace_rule(universe), canonical);
}

static void spellings_have_one_canonical_form(void **state) {
    static const char *const rows[][2] = {
        {"b36s23", "B36/S23"},
        {"S32/B63", "B36/S23"},
        {"s23b3", "B3/S23"},
        {"23/36", "B36/S23"},
        {"3/S23", "B3/S23"},
        {"23/B3", "B3/S23"},
        {"B36/23", "B36/S23"},
        {"B3_S23", "B3/S23"},
        {" B36 / S23\t", "B36/S23"},
        {"B36 S23", "B36/S23"},
        {"B2", "B2/S"},
        {"/2", "B2/S"},
        {"S23", "B/S23"},
        {"23/", "B/S23"},
        {"B/S", "B/S"},
        {"23/3/2", "B3/S23"},
        {"LIFE", "B3/S23"},
        {"Conway's Life", "B3/S23"},
        {"Day & Night", "B3678/S34678"},
        {"Seeds", "B2/S"},
        {"2x2", "B36/S125"},
        {"HighLife:t80,50", "B36/S23:T80,50"},
        {"B3/S23:P7", "B3/S23:P7,7"},
        {"B3/S23 : T8, 6", "B3/S23:T8,6"},
        {"B3/S23:T8x6", "B3/S23:T8,6"},
        {"B3/S23:T8+0,6", "B3/S23:T8,6"},
        {"B3/S23:T2000000000,1", "B3/S23:T2000000000,1"},
        {"B3/S23:", "B3/S23"},
        {"B3/S23:T", "B3/S23"},
        {"B3/S23:T0,0", "B3/S23"},
    };
    for (size_t i = 0; i < COUNT(rows); i++)
        assert_reads_as(*state, rows[i][0], rows[i][1]);
}

static void random_rules_read_back(void **state) {
    uint64_t seed = 1;
    for (int i = 0; i < 5000; i++) {
        reference world = {(unsigned)random_between(&seed, 0, 255) << 1,
                           (unsigned)random_between(&seed, 0, 511),
                           "TP" [random_between(&seed, 0, 2)],
                           { 0, 0, (uint64_t)random_between(&seed, 1, 2000000000), 3 },
                           NULL};
        char text[64];
        reference_rule_text(&world, text);
        assert_reads_as(*state, text, text);
    }
}

static void refusals_name_the_cause_and_change_nothing(void **state) {
    static const struct {
        const char *text;
        vivace_status status;
        const char *cause;
    } rows[] = {
        {"B39/S23", VIVACE_BAD_INPUT, "\"B39/S23\": a cell cannot have 9"},
        {"", VIVACE_BAD_INPUT, "empty"},
        {"23", VIVACE_BAD_INPUT, "one birth part"},
        {"B3/B23", VIVACE_BAD_INPUT, "one birth part"},
        {"B3 6/S23", VIVACE_BAD_INPUT, "unexpected \"6/S23\""},
        {"B3/S2,3", VIVACE_BAD_INPUT, "unexpected \",3\""},
        {"B3S23x", VIVACE_BAD_INPUT, "unexpected \"x\""},
        {"B2z/S23", VIVACE_BAD_INPUT, "unexpected \"z/S23\""},
        {"B3-/S23", VIVACE_BAD_INPUT, "unexpected \"-/S23\""},
        {"B3/S23\x1b[2J", VIVACE_BAD_INPUT, "\"\\x1B[2J\""},
        {"23/3/1", VIVACE_BAD_INPUT, "states"},
        {"B3/S23:Q8,8", VIVACE_BAD_INPUT, "a grid is"},
        {"B3/S23:T8,", VIVACE_BAD_INPUT, "a width and a height"},
        {"B3/S23:P8+1,8", VIVACE_BAD_INPUT, "unexpected"},
        {"B03/S23:T8,8,8", VIVACE_BAD_INPUT, "unexpected"},
        {"B3/S23:T2000000001,8", VIVACE_TOO_LARGE, "at most"},
        {"B3/S23:T18446744073709551624,8", VIVACE_TOO_LARGE, "at most"},
        {"B03/S23", VIVACE_UNSUPPORTED, "B0"},
        {"B3/S2-i34q", VIVACE_UNSUPPORTED, "non-totalistic"},
        {"tlife", VIVACE_UNSUPPORTED, "non-totalistic"},
        {"345/2/4", VIVACE_UNSUPPORTED, "Generations"},
        {"B2/S345/C4", VIVACE_UNSUPPORTED, "Generations"},
        {"g4b2s345", VIVACE_UNSUPPORTED, "Generations"},
        {"B2/S34H", VIVACE_UNSUPPORTED, "hexagonal"},
        {"MAPJDPykg", VIVACE_UNSUPPORTED, "MAP"},
        {"W90", VIVACE_UNSUPPORTED, "Wolfram"},
        {"LifeHistory", VIVACE_UNSUPPORTED, "History"},
        {"R5,C0,M1,S34..58,B34..45,NM", VIVACE_UNSUPPORTED, "Larger than Life"},
        {"WireWorld", VIVACE_UNSUPPORTED, "rule files"},
        {"Banks-II", VIVACE_UNSUPPORTED, "rule files"},
        {"B3/S23:K8*+1,6", VIVACE_UNSUPPORTED, "Klein"},
        {"B3/S23:S8", VIVACE_UNSUPPORTED, "spheres"},
        {"B3/S23:T8,6-1", VIVACE_UNSUPPORTED, "shifted"},
        {"B3/S23:T0,6", VIVACE_UNSUPPORTED, "infinite side"},
    };
    assert_reads_as(*state, "B36/S23", "B36/S23");
    for (size_t i = 0; i < COUNT(rows); i++) {
        if (vivace_set_rule(*state, rows[i].text) != rows[i].status ||
            !strstr(vivace_message(*state), rows[i].cause))
            fail_msg("%s: %s", rows[i].text, vivace_message(*state));
        assert_string_equal(vivace_rule(*state), "B36/S23");
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(spellings_have_one_canonical_form),
        cmocka_unit_test(random_rules_read_back),
        cmocka_unit_test(refusals_name_the_cause_and_change_nothing),
    };
    return cmocka_run_group_tests(tests, set_up_universe, tear_down_universe);
}
