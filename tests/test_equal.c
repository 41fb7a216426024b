/* Equality across the forms that cells take, and requests to cancel that are withdrawn. */
#include <string.h>

#include "support.h"

static vivace_universe *glider_after(const char *engine, const char *generations) {
    vivace_universe *universe = vivace_create();
    vivace_options options = vivace_defaults();
    options.engine = engine;
    vivace_int count;
    assert_int_equal(vivace_int_parse(&count, generations), VIVACE_OK);
    assert_int_equal(vivace_configure(universe, &options), VIVACE_OK);
    assert_int_equal(vivace_load_memory(universe, "xq4_153", strlen("xq4_153"), NULL), VIVACE_OK);
    assert_int_equal(vivace_advance_big(universe, &count), VIVACE_OK);
    return universe;
}

static void expect(vivace_universe *a, vivace_universe *b, bool expected) {
    for (int turn = 0; turn < 2; turn++) {
        bool equal = !expected;
        assert_int_equal(vivace_equal(turn ? a : b, turn ? b : a, &equal), VIVACE_OK);
        assert_int_equal(equal, expected);
    }
}

static void equality_follows_cells_and_rule(void **state) {
    (void)state;
    const char *cases[][2] = {
        {"tiles", "0"}, {"tiles", "1000"}, {"dense", "9"}, {"hash", "2^100"}, {"hash", "2^1000"}};
    for (size_t i = 0; i < sizeof cases / sizeof *cases; i++) {
        vivace_universe *a = glider_after(cases[i][0], cases[i][1]);
        vivace_universe *b = glider_after("hash", cases[i][1]);
        expect(a, b, true);
        assert_int_equal(vivace_advance(a, 4), VIVACE_OK);
        expect(a, b, false);
        assert_int_equal(vivace_advance(b, 4), VIVACE_OK);
        expect(a, b, true);
        assert_int_equal(vivace_set_rule(b, "B36/S23"), VIVACE_OK);
        expect(a, b, false);
        vivace_destroy(a);
        vivace_destroy(b);
    }
}

static void a_withdrawn_request_cancels_nothing(void **state) {
    (void)state;
    vivace_universe *universe = glider_after("auto", "0");
    vivace_cancel(universe);
    vivace_uncancel(universe);
    assert_int_equal(vivace_advance(universe, 1), VIVACE_OK);
    vivace_destroy(universe);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(equality_follows_cells_and_rule),
        cmocka_unit_test(a_withdrawn_request_cancels_nothing),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
