#include <stdio.h>
#include <string.h>

#include "rule/rule.h"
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
        {"B3/S23:t0,6", "B3/S23:T0,6"},
        {"B3/S23:P6,0", "B3/S23:P6,0"},
        {"B3/S23:T8+11,6", "B3/S23:T8+3,6"},
        {"B3/S23:T8,6-7", "B3/S23:T8,6-1"},
        {"B3/S23:K8,6", "B3/S23:K8,6*"},
        {"B3/S23:K8*-3,6", "B3/S23:K8*+1,6"},
        {"B3/S23:K8,7*+1", "B3/S23:K8,7*"},
        {"B3/S23:C8", "B3/S23:C8,8"},
        {"B3/S23:s8", "B3/S23:S8"},
        {"B03/S23", "B03/S23"},
        {"tlife", "B3/S2-i34q"},
        {"b3_s4Q32ACEKN", "B3/S2-i34q"},
        {"B2aceikn3-aceijknqry/S1-c", "B2/S1e"},
        {"B4-aceijk/S4aceijknq", "B4nqrtwyz/S4-rtwyz"},
        {"b2s34h", "B2/S34H"},
        {"013/2v", "B2/S013V"},
        {"w090", "W90"},
        {"mapJDPykg==", "MAPJDPykg"},
        {"MAPJDPy/g/3", "MAPJDPy/g/3"},
        {"MAPJDPykghistory", "MAPJDPykgHistory"},
        {"B2/S345/4", "345/2/4"},
        {"B2/S345/C4", "345/2/4"},
        {"B2/S345/G4", "345/2/4"},
        {"g4b2s345", "345/2/4"},
        {"Star Wars:T9", "345/2/4:T9,9"},
        {"Brian's Brain", "/2/3"},
        {"g3b2s34h", "34/2/3H"},
        {"B2a/S3-i/256", "3-i/2a/256"},
        {"b3s23history", "LifeHistory"},
        {"HighLife Super", "B36/S23Super"},
        {"B2/S34HInvestigator:P9", "B2/S34HInvestigator:P9,9"},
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
                           .states = 2};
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
        {"B2z/S23", VIVACE_BAD_INPUT, "no 2z; 2 takes the letters aceikn"},
        {"B3-/S23", VIVACE_BAD_INPUT, "unexpected \"-/S23\""},
        {"B3/S23\x1b[2J", VIVACE_BAD_INPUT, "\"\\x1B[2J\""},
        {"23/3/1", VIVACE_BAD_INPUT, "states"},
        {"B3/S23:Q8,8", VIVACE_BAD_INPUT, "a grid is"},
        {"B3/S23:T8,", VIVACE_BAD_INPUT, "a width and a height"},
        {"B3/S23:P8+1,8", VIVACE_BAD_INPUT, "has a shift"},
        {"B03/S23:T8,8,8", VIVACE_BAD_INPUT, "unexpected"},
        {"B3/S23:T2000000001,8", VIVACE_TOO_LARGE, "at most"},
        {"B3/S23:T18446744073709551624,8", VIVACE_TOO_LARGE, "at most"},
        {"B3/S8c", VIVACE_BAD_INPUT, "no letters"},
        {"B5/S2V", VIVACE_BAD_INPUT, "5 of its 4"},
        {"B2/S7H", VIVACE_BAD_INPUT, "7 of its 6"},
        {"MAPJDPyk+g=", VIVACE_BAD_INPUT, "not 7"},
        {"MAPJDPykg=", VIVACE_BAD_INPUT, "unexpected"},
        {"23/3/257", VIVACE_BAD_INPUT, "states"},
        {"345/2/4History", VIVACE_BAD_INPUT, "two ways"},
        {"../Life2", VIVACE_BAD_INPUT, "unexpected"},
        {"Rules/Foo", VIVACE_BAD_INPUT, "unexpected"},
        {"B3/S23:T8*,6", VIVACE_BAD_INPUT, "only a Klein"},
        {"B3/S23:K8*,6*", VIVACE_BAD_INPUT, "one star"},
        {"B3/S23:K8+1,6*", VIVACE_BAD_INPUT, "follows its star"},
        {"B3/S23:T8+1,6+1", VIVACE_BAD_INPUT, "one shift"},
        {"B3/S23:T8+1,0", VIVACE_BAD_INPUT, "no shift"},
        {"B3/S23:C0,6", VIVACE_BAD_INPUT, "infinite side"},
        {"B3/S23:S8,6", VIVACE_BAD_INPUT, "square"},
        {"B2o/S2m34H", VIVACE_UNSUPPORTED, "hexagonal"},
        {"B2a/S3V", VIVACE_UNSUPPORTED, "von Neumann"},
        {"23/03/4", VIVACE_UNSUPPORTED, "B0"},
        {"B03/S23History", VIVACE_UNSUPPORTED, "flashes"},
    };
    assert_reads_as(*state, "B36/S23", "B36/S23");
    for (size_t i = 0; i < COUNT(rows); i++) {
        if (vivace_set_rule(*state, rows[i].text) != rows[i].status ||
            !strstr(vivace_message(*state), rows[i].cause))
            fail_msg("%s: %s", rows[i].text, vivace_message(*state));
        assert_string_equal(vivace_rule(*state), "B36/S23");
    }
}

static vv_rule parsed(vv_context *context, const char *text) {
    vv_rule rule;
    if (vv_rule_parse(context, text, strlen(text), &rule) != VIVACE_OK)
        fail_msg("%s", context->message);
    return rule;
}

static void rules_that_equal_a_life_like_one_are_life_like(void **state) {
    (void)state;
    static const char *const lives[] = {
        "MAPARYXfhZofugWaH7oaIDogBZofuhogOiAaIDogIAAgAAWaH7oaIDogGiA6ICAAIAAaIDogIAAgACAAIAAAAAAAA",
        "B3aceijknqry/S23",
        "B0123478/S01234678",
    };
    vv_context context = {0};
    for (size_t i = 0; i < COUNT(lives); i++) {
        vv_rule rule = parsed(&context, lives[i]);
        assert_true(rule.life_like);
        assert_int_equal(rule.birth, 1 << 3);
        assert_int_equal(rule.survival, 1 << 2 | 1 << 3);
    }
    static const char *const others[] = {"tlife", "B3/S23H", "B03/S23", "23/3/3", "LifeHistory"};
    for (size_t i = 0; i < COUNT(others); i++)
        assert_false(parsed(&context, others[i]).life_like);
}

static void other_text_may_name_a_file(void **state) {
    (void)state;
    static const char *const rows[][2] = {
        {"Banks-II:T8,6", NULL},    {"LifeHistory6", NULL},
        {"FooHistory", NULL},       {"Maple", NULL},
        {"B3_S23_foo", "\"_foo\""}, {"B3S23x", "unexpected \"x\""},
        {"b39s23", "9 neighbours"}, {"W91", "even number"},
        {"MAPJDPyk", "not 5"},
    };
    vv_context context = {0};
    for (size_t i = 0; i < COUNT(rows); i++) {
        vv_rule rule = parsed(&context, rows[i][0]);
        assert_int_equal(rule.family, VV_TREE);
        assert_string_equal(rule.text, rows[i][0]);
        bool near_miss = vv_rule_check_near_miss(&context, &rule) != VIVACE_OK;
        if (rows[i][1] ? !near_miss || !strstr(context.message, rows[i][1]) : near_miss)
            fail_msg("%s: %s", rows[i][0], context.message);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(spellings_have_one_canonical_form),
        cmocka_unit_test(random_rules_read_back),
        cmocka_unit_test(refusals_name_the_cause_and_change_nothing),
        cmocka_unit_test(rules_that_equal_a_life_like_one_are_life_like),
        cmocka_unit_test(other_text_may_name_a_file),
    };
    return cmocka_run_group_tests(tests, set_up_universe, tear_down_universe);
}
