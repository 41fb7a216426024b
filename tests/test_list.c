/* The list engine on long walks, which the differential test is too short for. */
#include <stdio.h>
#include <string.h>

#include "support.h"

/* Langton's ant. 2 to 5 face north, east, south and west on a 0; 6 to 9 do so on a 1. */
static const char ANT[] = "@RULE Ant\n@TABLE\nn_states:10\nneighborhood:vonNeumann\n"
                          "symmetries:none\nvar a={0,1,2,3,4,5,6,7,8,9}\nvar b={a}\nvar c={a}\n"
                          "var d={a}\nvar up={5,7}\nvar right={2,8}\nvar down={3,9}\n"
                          "var left={4,6}\nvar white={2,3,4,5}\nvar black={6,7,8,9}\n"
                          "0,a,b,up,c,2\n0,a,b,c,right,3\n0,down,a,b,c,4\n0,a,left,b,c,5\n"
                          "1,a,b,up,c,6\n1,a,b,c,right,7\n1,down,a,b,c,8\n1,a,left,b,c,9\n"
                          "white,a,b,c,d,1\nblack,a,b,c,d,0\n";

static vivace_universe *ants(const char *engine, const char *grid, const char *cells) {
    vivace_universe *universe = universe_with(engine, VIVACE_SIMD_BEST, 1);
    char text[sizeof ANT + 100];
    (void)snprintf(text, sizeof text, "x = 0, y = 0, rule = Ant%s\n%s\n%s", grid, cells, ANT);
    load_text(universe, text);
    return universe;
}

static void an_ant_builds_its_highway(void **state) {
    (void)state;
    vivace_universe *universe = ants("list", "", "B!");
    assert_ok(universe, vivace_advance(universe, 12000));
    int64_t population = population_of(universe);
    vivace_rect before = bounds_of(universe);
    /* Each period of 104 adds 12 cells, and moves two along each axis. */
    assert_ok(universe, vivace_advance(universe, 104 * UINT64_C(200)));
    assert_int_equal(population_of(universe), population + 12 * INT64_C(200));
    assert_int_equal(bounds_of(universe).width, before.width + 400);
    vivace_destroy(universe);
}

static void long_walks_agree_with_tiles(void **state) {
    (void)state;
    static const char *const GRIDS[] = {"", ":P61,45", ":P0,90", ":P300,0"};
    static const char *const ENGINES[] = {"list", "auto"};
    for (size_t i = 0; i < COUNT(GRIDS) * COUNT(ENGINES); i++) {
        const char *cells = "B7.D9$3.C11.E!";
        vivace_universe *both[] = {ants(ENGINES[i % 2], GRIDS[i / 2], cells),
                                   ants("tiles", GRIDS[i / 2], cells)};
        for (int leg = 0; leg < 6; leg++) {
            for (int j = 0; j < 2; j++) {
                assert_ok(both[j], vivace_advance(both[j], 700));
                assert_ok(both[j], vivace_set_cell(both[j], 4 * leg, -3 * leg, 2));
            }
            assert_same_pattern(both[0], both[1]);
        }
        vivace_destroy(both[0]);
        vivace_destroy(both[1]);
    }
}

static void far_ants_are_refused_or_handed_on(void **state) {
    (void)state;
    vivace_universe *forced = ants("list", "", "B900000$900000.B!");
    assert_int_equal(vivace_advance(forced, 1), VIVACE_TOO_LARGE);
    reconfigure(forced, "auto", 1, 0);
    assert_ok(forced, vivace_advance(forced, 3000));
    vivace_universe *one = ants("list", "", "B!");
    assert_ok(one, vivace_advance(one, 3000));
    assert_int_equal(population_of(forced), 2 * population_of(one));
    vivace_destroy(forced);
    vivace_destroy(one);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(an_ant_builds_its_highway),
        cmocka_unit_test(long_walks_agree_with_tiles),
        cmocka_unit_test(far_ants_are_refused_or_handed_on),
    };
    only_threads_under_tsan();
    return cmocka_run_group_tests(tests, NULL, NULL);
}
