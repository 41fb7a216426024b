/* JvN29, Nobili32 and Hutton32. */
#include <stdlib.h>
#include <string.h>

#include "rule/compile.h"
#include "rule/von_neumann.h"
#include "support.h"
#include "universe/universe.h"

/* Of what bgolly 3.3 gives for the neighbourhoods of digest_of(). */
static const struct {
    const char *name;
    uint32_t digest;
} RULES[] = {{"JvN29", 0x878808FD}, {"Nobili32", 0x11C5F9ED}, {"Hutton32", 0xC01CDCC7}};

static uint32_t digest_of(const vv_rule_tree *tree) {
    static const int PLACES[] = {3, 7, 5, 1, 4}; /* W S E N C, from the lowest digit up */
    int64_t states = tree->states;
    uint64_t seed = 1;
    uint32_t digest = 0;
    for (int trial = 0; trial < 300000; trial++) {
        int64_t digits = random_between(&seed, 0, states * states * states * states * states - 1);
        uint8_t cells[9] = {0};
        for (size_t i = 0; i < COUNT(PLACES); i++, digits /= states)
            cells[PLACES[i]] = (uint8_t)(digits % states);
        digest = digest * 1000003 +
                 vv_rule_tree_next(tree->entries, tree->root, tree->neighbours, cells, 3);
    }
    return digest;
}

static void neighbourhoods_give_what_golly_gives(void **state) {
    (void)state;
    vv_context context;
    vv_context_init(&context);
    for (size_t i = 0; i < COUNT(RULES); i++) {
        vv_rule_tree *tree = NULL;
        assert_int_equal(vv_von_neumann_compile(&context, vv_text_of(RULES[i].name), &tree),
                         VIVACE_OK);
        assert_int_equal(digest_of(tree), RULES[i].digest);
        vv_rule_tree_count(&context, tree, 1);
        assert_int_equal(vv_rule_tree_improve(&context, tree), VIVACE_OK);
        assert_int_equal(tree->neighbours, 4);
        assert_int_equal(digest_of(tree), RULES[i].digest);
        vv_rule_tree_release(&context, tree);
    }
    assert_int_equal(context.memory_used, 0);
}

/* An eastward wire carries the bits, the first at its tip, into the empty cell ahead. */
static void a_wire_builds_each_of_von_neumanns_cells(void **state) {
    static const char *const CODES[] = {"10000", "10001", "1001", "1010", "1011",
                                        "1100",  "1101",  "1110", "1111"};
    static const uint8_t BUILT[] = {9, 10, 11, 12, 17, 18, 19, 20, 25};
    assert_ok(*state, vivace_set_rule(*state, "JvN29"));
    for (size_t i = 0; i < COUNT(CODES); i++) {
        size_t length = strlen(CODES[i]);
        uint8_t row[6] = {0};
        for (size_t bit = 0; bit < length; bit++)
            row[4 - bit] = CODES[i][bit] == '1' ? 13 : 9;
        vivace_rect rect = {0, 0, sizeof row, 1};
        assert_ok(*state, vivace_set_cells(*state, rect, row, sizeof row));
        assert_ok(*state, vivace_advance(*state, length));
        assert_ok(*state, vivace_get_cells(*state, rect, row, sizeof row));
        assert_int_equal(row[5], BUILT[i]);
    }
}

static void names_are_canonical_and_states_have_colours(void **state) {
    static const char *const NAMES[][2] = {
        {"jvn29", "JvN29"},     {"JvN-29:P9,9", "JvN29:P9,9"}, {"NOBILI32:T9", "Nobili32:T9,9"},
        {"JvN-32", "Nobili32"}, {"hutton32", "Hutton32"},      {"modJvN-32", "Hutton32"}};
    for (size_t i = 0; i < COUNT(NAMES); i++) {
        assert_ok(*state, vivace_set_rule(*state, NAMES[i][0]));
        assert_string_equal(vivace_rule(*state), NAMES[i][1]);
        assert_int_equal(vivace_states(*state), i < 2 ? 29 : 32);
    }
    uint8_t colours[32][3];
    for (uint8_t i = 0; i < 32; i++) {
        assert_true(vivace_state_colour(*state, i, colours[i]));
        for (int j = 0; j < i; j++)
            assert_memory_not_equal(colours[i], colours[j], 3);
    }
}

static void sow(vivace_universe *universe, const char *rule) {
    uint8_t cells[24][24];
    uint64_t seed = 3;
    for (size_t i = 0; i < sizeof cells; i++)
        cells[i / 24][i % 24] = (uint8_t)random_between(&seed, 0, 31);
    assert_ok(universe, vivace_set_rule(universe, rule));
    assert_ok(universe, vivace_set_cells(universe, (vivace_rect){-12, -12, 24, 24}, cells[0], 24));
}

/* Hutton32 starts as a forest. Its tree takes over here while an engine holds the cells. */
static void engines_on_threads_go_on_under_a_new_tree(void **state) {
    static const char *const CASES[][2] = {{"tiles", "Hutton32"},
                                           {"dense", "Hutton32:T24,24"},
                                           {"hash", "Hutton32"},
                                           {"list", "Hutton32:P24,24"}};
    for (size_t i = 0; i < COUNT(CASES); i++) {
        vivace_universe *universe = universe_with(CASES[i][0], VIVACE_SIMD_BEST, 2);
        sow(universe, CASES[i][1]);
        vv_rule_tree *tree = universe->driver.pattern.rule.tree;
        assert_int_equal(tree->neighbours, VV_SIEVE);
        char *saved = NULL;
        size_t size = 0;
        assert_ok(universe, vivace_save_memory(universe, i % 2 ? "rle" : "mc", &saved, &size));
        assert_ok(*state, vivace_load_memory(*state, saved, size, NULL));
        free(saved);
        assert_ok(universe, vivace_advance(universe, 2));
        vv_rule_tree_count(&universe->context, tree, 1);
        assert_ok(universe, vivace_advance(universe, 8));
        assert_int_equal(tree->neighbours, 4);
        assert_ok(*state, vivace_advance(*state, 10));
        bool equal = false;
        assert_ok(universe, vivace_equal(universe, *state, &equal));
        assert_true(equal);
        vivace_destroy(universe);
    }
}

#define TEST(name) cmocka_unit_test_setup_teardown(name, set_up_universe, tear_down_universe)

int main(void) {
    only_threads_under_tsan();
    const struct CMUnitTest tests[] = {
        TEST(neighbourhoods_give_what_golly_gives),
        TEST(a_wire_builds_each_of_von_neumanns_cells),
        TEST(names_are_canonical_and_states_have_colours),
        TEST(engines_on_threads_go_on_under_a_new_tree),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
