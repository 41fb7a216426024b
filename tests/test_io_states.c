/* Files with more than two states, and rule files on their way through the library. */
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "tables.h"

static vivace_status load(vivace_universe *universe, const char *text, const char *rule) {
    return vivace_load_memory(universe, text, strlen(text), rule);
}

static void assert_saves_as(vivace_universe *universe, const char *format, const char *expected) {
    char *saved = NULL;
    size_t size = 0;
    assert_ok(universe, vivace_set_comments(universe, "", 0));
    assert_ok(universe, vivace_save_memory(universe, format, &saved, &size));
    assert_string_equal(saved, expected);
    free(saved);
}

#define THREE_STATES "@RULE R\n@TABLE\nn_states:3\nneighborhood:oneDimensional\nsymmetries:none\n"

static void dialects_give_the_same_states(void **state) {
    static const char *const TEXTS[] = {
        "x = 5, y = 3, rule = /2/256\n2A.XpA2$.2yOB!",
        "x = 5, y = 3, rule = /2/256 2A.XpA2$.2yOB!",
        "x = 5, y = 3, rule = /2/256\r\nox\r\n.Xp\r\nA $$ b2\nyO B",
        "#r /2/256\n2A.XpA2$.2yOB!",
        "#MCell 4.20\n#GAME Generations\n#RULE /2/256\n#D x\n#L AA.XaA$\n#L $.2\n#L jOB\n",
        "\xEF\xBB\xBF#MCell\r\n#GOLLY /2/256\r\n#RULE 23/3\r\n#SPEED 0\r\n #L 2A. XaA2$.2jOB",
    };
    for (size_t i = 0; i < COUNT(TEXTS); i++) {
        load_text(*state, TEXTS[i]);
        assert_saves_as(*state, "rle", "x = 5, y = 3, rule = /2/256\n2A.XpA2$.2yOB!\n");
    }
    uint8_t cells[3][5];
    assert_ok(*state, vivace_get_cells(*state, (vivace_rect){0, 0, 5, 3}, cells[0], 5));
    assert_memory_equal(cells, ((const uint8_t[3][5]){{1, 1, 0, 24, 25}, {0}, {0, 255, 255, 2}}),
                        15);
}

static void conventions_are_those_of_golly(void **state) {
    static const char *const CASES[][2] = {
        {"#MCell\n#BOARD 9x8\n#WRAP 1\n#L .AC$.A",
         "#CXRLE Pos=1,-1\nx = 2, y = 2, rule = B3/S23:T9,8\n2o$o!\n"},
        {"#MCell\n#RULE 1,0,1,0,0,0,1,0,0,0,0,0,0,2,2,1,1,2,2,2,2,2,0,2,2,2,1,2,2,2,2,2\n#L ABCE",
         "x = 4, y = 1, rule = LifeHistory\nABCE!\n"},
        {"#MCell\n#RULE 1,0,1,0,0,0,1,0,0,0,0,0,0,2,2,1,1,2,2,2,2,2,0,2,2,2,1,2,2,2,2,2,\n"
         "#RULE 0,4\n#L ABCEH",
         "x = 5, y = 1, rule = LifeHistory\nABECD!\n"},
        {"[M2]\n#R /2/4\n1 1 2 0 3\n", "#CXRLE Pos=-1,0\nx = 2, y = 2, rule = /2/4\nAB$.C!\n"},
        {"[M2]\n#R /2/4\n1 1 2 0 3\n2 0 0 0 1\n",
         "#CXRLE Pos=0,1\nx = 2, y = 2, rule = /2/4\nAB$.C!\n"},
        {"[M2]\n#R /2/4\n*....*$$$$$.*$\n4 0 0 0 1\n",
         "#CXRLE Pos=0,1\nx = 6, y = 6, rule = /2/4\nA4.A5$.A!\n"},
    };
    for (size_t i = 0; i < COUNT(CASES); i++) {
        load_text(*state, CASES[i][0]);
        assert_saves_as(*state, "rle", CASES[i][1]);
    }
}

static void a_given_rule_takes_the_states_of_a_file_without_one(void **state) {
    static const char *const TEXTS[] = {"#MCell\n#L AB$.C", "AB$.C!", "x = 2, y = 2\nAB$.C!"};
    for (size_t i = 0; i < COUNT(TEXTS); i++) {
        assert_ok(*state, load(*state, TEXTS[i], "WireWorld"));
        assert_saves_as(*state, "rle", "x = 2, y = 2, rule = WireWorld\nAB$.C!\n");
    }
}

static void mistakes_are_refused_with_their_line(void **state) {
    static const char *const CASES[][3] = {
        {"x = 0, y = 0, rule = /2/3\nAB$\nC!", NULL, ":3: a cell has state 3"},
        {"x = 0, y = 0, rule = /2/256\nyP!", NULL, ":2: a cell has state 256"},
        {"x = 0, y = 0, rule = /2/3\nAz!", NULL, ":2: unexpected \"z!\""},
        {"x = 0, y = 0, rule = LifeHistory\n3A$\nB!", "Life", ":3: a cell has state 2"},
        {"x = 0, y = 0, rule = Lost\n3A$\nB!", "Life", ":3: a cell has state 2"},
        {"x = 0, y = 0, rule = /2/9\nD!", "WireWorld", ":2: a cell has state 4"},
        {"#C\nx = 0, y = 0, rule = Lost\nA$\nA!", NULL, ":2: unknown rule \"Lost\""},
        {"x = 0, y = 0, rule = Lost\nA!\n" THREE_STATES, NULL, ":1: unknown rule \"Lost\""},
        {"x = 0, y = 0, rule = ../R\nA!", NULL, ":1: "},
        {"x = 0, y = 0, rule = R\nA$\nC$\nB!\n" THREE_STATES, NULL, ":3: a cell has state 3"},
        {"x = 0, y = 0, rule = R\nA!\n" THREE_STATES "0,1,3,1\n#\n", NULL, ":8: state \"3\""},
        {"[M2]\n#R /2/3\n1 0 0 0 1\n1 0 3 0 0\n", NULL, ":4: a cell has state 3"},
        {"[M2]\n1 0 0 0 1\n#R /2/3\n", NULL, ":3: the rule \"/2/3\" must come before"},
        {"#MCell\n#RULE /2/3\n#L AB", "Life", ":3: a cell has state 2"},
        {"#MCell\n#GAME Vote for Life\n#RULE 56789\n#L A", NULL, ":3: the rule \"56789\""},
        {"xs3_3_2", "/2/3", ":1: the apgcode has more states"},
        {"xs3_3_0_1", "/2/3", ":1: the apgcode has more states"},
        {"#MCell\n#BOARD 9\n", NULL, ":2: bad board"},
        {"#MCell\n#L A\n#BOARD 9x9\n", NULL, ":3: \"#BOARD 9x9\" must come before"},
        {"#MCell\n#L A?\n", NULL, ":2: unexpected \"?\""},
        {"#MCell\n#L A3\n", NULL, "cut short"},
        {"#MCell\n#BOARD 2x2\n#L 3A\n", NULL, "outside the grid"},
    };
    size_t used = vivace_memory_used(*state);
    for (size_t i = 0; i < COUNT(CASES); i++) {
        if (load(*state, CASES[i][0], CASES[i][1]) == VIVACE_OK ||
            !strstr(vivace_message(*state), CASES[i][2]))
            fail_msg("case %zu: %s", i, vivace_message(*state));
        assert_int_equal(vivace_memory_used(*state), used);
    }
}

static void formats_of_two_states_refuse_more(void **state) {
    char *saved = NULL;
    size_t size = 0;
    load_text(*state, "x = 0, y = 0, rule = /2/3\nAB!");
    assert_int_equal(vivace_save_memory(*state, "cells", &saved, &size), VIVACE_UNSUPPORTED);
    assert_int_equal(vivace_check_save(*state, "/tmp/any.lif.gz"), VIVACE_UNSUPPORTED);
}

enum { SIDE = 150 };

/* Runs of any length, so that every path of the reader and writer is taken. */
static void fill_randomly(uint8_t cells[SIDE][SIDE], int states, uint64_t *seed) {
    uint8_t *at = cells[0];
    for (int64_t left = SIDE * SIDE, run; left > 0; left -= run, at += run) {
        run = random_between(seed, 1, random_between(seed, 0, 20) ? 3 : 2 * SIDE);
        run = run < left ? run : left;
        memset(at, (int)random_between(seed, 0, random_between(seed, 0, 2) ? states - 1 : 0),
               (size_t)run);
    }
}

static void load_table(vivace_universe *universe, const table *t) {
    static char text[sizeof t->text + 100];
    (void)snprintf(text, sizeof text, "x = 0, y = 0, rule = Random\n!\n%s", t->text);
    load_text(universe, text);
}

static void saved_patterns_resume(void **state) {
    static const char *const FORMATS[] = {"rle", "mc", "rle.gz", "cells", "lif"};
    static const int STATES[] = {2, 2, 3, 4, 7, 25, 26, 100, 256};
    static uint8_t cells[2][SIDE][SIDE];
    static table t;
    uint64_t seed = 2;
    for (size_t round = 0; round < 2 * COUNT(STATES); round++) {
        int states = STATES[round / 2];
        char rule[16];
        (void)snprintf(rule, sizeof rule, "34/23/%d", states);
        table_make(&t, "Random", TABLE_SHAPES[COUNT(TABLE_SHAPES) - 2], states, &seed);
        load_table(*state, &t);
        if (round % 2)
            assert_ok(*state, vivace_set_rule(*state, rule));
        vivace_rect rect = {random_between(&seed, -999, 999), -70, SIDE, SIDE};
        fill_randomly(cells[0], states, &seed);
        assert_ok(*state, vivace_set_cells(*state, rect, cells[0][0], SIDE));
        for (size_t i = 0; i < (states == 2 ? COUNT(FORMATS) : 3); i++) {
            vivace_universe *copy = vivace_create();
            char *saved = NULL;
            size_t size = 0;
            reconfigure(*state, i % 2 == round / 2 % 2 ? "hash" : "tiles", 1, 0);
            assert_ok(*state, vivace_advance(*state, i));
            assert_ok(*state, vivace_get_cells(*state, rect, cells[0][0], SIDE));
            assert_ok(*state, vivace_save_memory(*state, FORMATS[i], &saved, &size));
            assert_ok(copy, vivace_load_memory(copy, saved, size, NULL));
            assert_ok(copy, vivace_get_cells(copy, rect, cells[1][0], SIDE));
            assert_memory_equal(cells[0], cells[1], sizeof cells[0]);
            assert_ok(copy, vivace_advance(copy, 2));
            assert_ok(*state, vivace_advance(*state, 2));
            assert_same_pattern(*state, copy);
            vivace_destroy(copy);
            free(saved);
        }
    }
}

static void engines_run_a_table_that_is_too_wild_for_a_tree(void **state) {
    enum { START = 14, STEPS = 5, ALL = START + 2 * STEPS + 2 };
    static const char *const ENGINES[] = {"tiles", "hash", "dense"};
    static table t;
    uint64_t seed = 4;
    table_make(&t, "Random", (table_shape){"Moore", "rotate8reflect", 8, 8, true}, 200, &seed);
    uint8_t cells[STEPS + 2][ALL][ALL] = {0};
    for (int i = 0; i < START * START; i++)
        cells[0][STEPS + 1 + i / START][STEPS + 1 + i % START] =
            (uint8_t)random_between(&seed, 0, t.states - 1);
    for (int step = 0; step < STEPS; step++)
        for (int y = 1; y < ALL - 1; y++)
            for (int x = 1; x < ALL - 1; x++)
                cells[step + 1][y][x] = (uint8_t)table_next(&t, &cells[step][y - 1][x - 1], ALL);
    load_table(*state, &t);
    vivace_rect rect = {-13, -9, ALL, ALL};
    for (size_t i = 0; i < 3 * COUNT(ENGINES); i++) {
        vivace_universe *universe = universe_with(ENGINES[i / 3], 1 + i % 3, 1);
        assert_ok(universe, vivace_copy(universe, *state, NULL));
        assert_ok(universe, vivace_set_cells(universe, rect, cells[0][0], ALL));
        assert_ok(universe, vivace_advance(universe, STEPS));
        assert_ok(universe, vivace_get_cells(universe, rect, cells[STEPS + 1][0], ALL));
        if (memcmp(cells[STEPS], cells[STEPS + 1], sizeof cells[0]) != 0)
            fail_msg("%s, level %zu:\n%s", ENGINES[i / 3], 1 + i % 3, t.text);
        vivace_destroy(universe);
    }
}

static void a_rule_file_stays_with_its_pattern(void **state) {
    uint8_t rgb[3] = {0};
    load_text(*state, "x = 0, y = 0, rule = R\nB!\n" THREE_STATES "@COLORS\n0 0 0 8 6 4\n");
    assert_ok(*state, vivace_set_rule(*state, "R:T9,9"));
    assert_int_equal(vivace_set_rule(*state, "Lost"), VIVACE_BAD_INPUT);
    assert_true(vivace_state_colour(*state, 2, rgb));
    assert_memory_equal(rgb, ((const uint8_t[]){8, 6, 4}), 3);
    assert_false(vivace_state_colour(*state, 0, rgb));
    assert_ok(*state, vivace_set_rule(*state, "WireWorld"));
    assert_saves_as(*state, "rle", "x = 1, y = 1, rule = WireWorld\nB!\n");
}

static void every_budget_loads_or_fails_cleanly(void **state) {
    static const char *const TEXTS[] = {
        "x = 0, y = 0, rule = R\nA99.B!\n" THREE_STATES "0,1,0,2\n",
        "[M2]\n#R WireWorld\n1 0 1 2 0\n2 1 0 0 0\n3 0 0 0 2\n",
        "#MCell\n#GOLLY WireWorld\n#BOARD 300x9\n#D x\n#L A99.B",
    };
    for (size_t i = 0; i < COUNT(TEXTS); i++) {
        load_text(*state, "!\n.");
        size_t used = vivace_memory_used(*state);
        vivace_status status = VIVACE_NO_MEMORY;
        for (size_t budget = 1024; status == VIVACE_NO_MEMORY; budget += 256) {
            assert_int_equal(vivace_memory_used(*state), used);
            reconfigure(*state, "auto", 1, budget);
            status = load(*state, TEXTS[i], NULL);
        }
        reconfigure(*state, "auto", 1, 0);
        assert_int_equal(status, VIVACE_OK);
        assert_int_equal(population_of(*state), 2);
    }
}

#define TEST(name) cmocka_unit_test_setup_teardown(name, set_up_universe, tear_down_universe)

int main(void) {
    const struct CMUnitTest tests[] = {
        TEST(dialects_give_the_same_states),
        TEST(conventions_are_those_of_golly),
        TEST(a_given_rule_takes_the_states_of_a_file_without_one),
        TEST(mistakes_are_refused_with_their_line),
        TEST(formats_of_two_states_refuse_more),
        TEST(saved_patterns_resume),
        TEST(engines_run_a_table_that_is_too_wild_for_a_tree),
        TEST(a_rule_file_stays_with_its_pattern),
        TEST(every_budget_loads_or_fails_cleanly),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
