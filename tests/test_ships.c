/* The ships that `tiles` carries in flight, against HashLife, which knows nothing of them. */
#include <stdio.h>
#include <stdlib.h>

#include "engine/tiles/tiles.h"
#include "support.h"
#include "universe/universe.h"

typedef struct craft {
    int width, height;
    const char *cells;
} craft;

static const craft CRAFT[] = {
    {3, 3, ".o...oooo"},                           /* glider */
    {5, 4, ".o..oo....o...ooooo."},                /* lightweight spaceship */
    {7, 5, "...oo...o....oo......o.....ooooooo."}, /* heavyweight spaceship */
    {2, 2, "oooo"},                                /* block */
    {3, 3, ".oooo..o."},                           /* R-pentomino */
    {2, 4, "o..o.oo."}, /* moon, which flies at the speed of light under B2ae */
};

/* Sets a craft down in both universes, turned and mirrored at random. */
static void place(vivace_universe *both[2], const craft *shape, uint64_t *seed, int64_t spread) {
    int64_t left = random_between(seed, -spread, spread);
    int64_t top = random_between(seed, -spread, spread);
    int64_t turn = random_between(seed, 0, 7);
    for (int i = 0; i < shape->width * shape->height; i++) {
        int64_t x = i % shape->width * (turn & 1 ? -1 : 1);
        int64_t y = i / shape->width * (turn & 2 ? -1 : 1);
        for (int u = 0; u < 2 && shape->cells[i] == 'o'; u++)
            assert_ok(both[u], vivace_set_cell(both[u], left + (turn & 4 ? y : x),
                                               top + (turn & 4 ? x : y), 1));
    }
}

static size_t ships_in_flight(const vivace_universe *universe) {
    return ((const vv_tiles *)universe->driver.engine)->fleet.count;
}

static void assert_agree(vivace_universe *both[2]) {
    assert_int_equal(population_of(both[0]), population_of(both[1]));
    vivace_rect bounds[2] = {bounds_of(both[0]), bounds_of(both[1])};
    assert_memory_equal(&bounds[0], &bounds[1], sizeof bounds[0]);
    assert_same_pattern(both[0], both[1]);
    /* This strip cuts through the topmost object, which is most often in flight. */
    enum { HEIGHT = 8, WIDEST = 1 << 13 };
    static uint8_t strips[2][HEIGHT * WIDEST];
    vivace_rect strip = {bounds[0].x + 1, bounds[0].y + 1, VV_MIN(bounds[0].width, WIDEST), HEIGHT};
    for (int u = 0; u < 2; u++)
        assert_ok(both[u], vivace_get_cells(both[u], strip, strips[u], (size_t)strip.width));
    assert_memory_equal(strips[0], strips[1], (size_t)strip.width * HEIGHT);
}

static void ships_meet_debris_edits_and_each_other(void **state) {
    (void)state;
    static const char *const RULES[] = {"B3/S23", "B36/S23", "B3/S2-i34q", "B2ae/S"};
    const char *scale = getenv("VIVACE_CASES");
    long cases = 12 * (scale ? strtol(scale, NULL, 10) : 1);
    long flights = 0;
    for (long i = 0; i < cases; i++) {
        uint64_t seed = (uint64_t)i + 1;
        vivace_universe *both[2] = {universe_with("tiles", vivace_defaults().simd, 1),
                                    universe_with("hash", vivace_defaults().simd, 1)};
        bool moons = i % 4 == 3;
        for (int u = 0; u < 2; u++)
            assert_ok(both[u], vivace_set_rule(both[u], RULES[i % 4]));
        int64_t spread = random_between(&seed, 60, 400);
        for (int round = 0; round < 3; round++) {
            for (int64_t count = (round ? 3 : 30) / (moons ? 6 : 1); count > 0; count--) {
                int64_t kind = moons ? 5 : random_between(&seed, -8, 4);
                place(both, &CRAFT[kind < 0 ? 0 : kind], &seed, spread);
            }
            for (int call = 0; call < 2; call++) {
                int64_t generations = 4 * random_between(&seed, 100, moons ? 120 : 250);
                generations += random_between(&seed, 0, 5) == 0;
                for (int u = 0; u < 2; u++)
                    assert_ok(both[u], vivace_advance(both[u], (uint64_t)generations));
                flights += ships_in_flight(both[0]) > 0;
                assert_agree(both);
            }
        }
        vivace_destroy(both[0]);
        vivace_destroy(both[1]);
    }
    assert_in_range(flights, cases, 6 * cases);
}

static void add_northwest_glider(vivace_universe *both[2], int64_t x, int64_t y) {
    static const uint8_t CELLS[] = {1, 1, 1, 1, 0, 0, 0, 1, 0};
    for (int u = 0; u < 2; u++)
        assert_ok(both[u], vivace_set_cells(both[u], (vivace_rect){x, y, 3, 3}, CELLS, 3));
}

/* Two gliders enter far corners of the tile that a third is flying over, and are searched at once.
 */
static void no_ship_takes_off_around_another(void **state) {
    (void)state;
    for (int64_t start = 0; start < VV_CORE; start++) {
        vivace_universe *both[2] = {universe_with("tiles", vivace_defaults().simd, 1),
                                    universe_with("hash", vivace_defaults().simd, 1)};
        add_northwest_glider(both, start, start);
        for (int u = 0; u < 2; u++)
            assert_ok(both[u], vivace_advance(both[u], 2000));
        vv_fleet *fleet = &((vv_tiles *)both[0]->driver.engine)->fleet;
        size_t flying = fleet->count;
        assert_int_not_equal(flying, 0);
        fleet->count = 0; /* as if the two had just landed, which an edit would make all do */
        add_northwest_glider(both, start - 500 + 16, start - 500 - 3);
        add_northwest_glider(both, start - 500 - 3, start - 500 + 16);
        fleet->count = flying;
        fleet->wait = -1e9;
        for (int u = 0; u < 2; u++)
            assert_ok(both[u], vivace_advance(both[u], 400));
        assert_agree(both);
        vivace_destroy(both[0]);
        vivace_destroy(both[1]);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {cmocka_unit_test(ships_meet_debris_edits_and_each_other),
                                       cmocka_unit_test(no_ship_takes_off_around_another)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
