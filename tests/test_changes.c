/* Births and deaths, from every engine. */
#include <stdlib.h>
#include <string.h>

#include "support.h"

static const uint8_t BLINKER[] = {1, 1, 1};

/* Every engine, with "auto" in place of those that need a GPU or another rule; NULL past the last.
 */
static const char *engine_at(size_t index) {
    const char *name = vivace_engine_name(index);
    return name && strstr("cuda range list", name) ? "auto" : name;
}

/* It runs only the open plane. */
static bool is_hash(size_t index) {
    return strcmp(engine_at(index), "hash") == 0;
}

static bool holds(vivace_rect rect, int64_t x, int64_t y) {
    return (uint64_t)(x - rect.x) < rect.width && (uint64_t)(y - rect.y) < rect.height;
}

/* Replays the list on the generation before, which must give the new one inside `within`. */
static void check_advance(vivace_universe *universe, reference *world, uint64_t generations,
                          const vivace_rect *within) {
    const vivace_change *changes = NULL;
    size_t count = 0;
    assert_ok(universe,
              vivace_advance_with_changes(universe, generations, within, &changes, &count));
    vivace_rect area = world->area;
    reference_advance(world, generations - 1);
    reference replayed = *world;
    replayed.cells =
        memcpy(malloc(area.width * area.height), world->cells, area.width * area.height);
    reference_advance(world, 1);
    vivace_rect listed = within ? *within : area;
    for (size_t i = 0; i < count; i++) {
        assert_true(holds(listed, changes[i].x, changes[i].y));
        assert_true(holds(area, changes[i].x, changes[i].y));
        uint8_t *cell = reference_cell(&replayed, changes[i].x, changes[i].y);
        assert_int_equal(changes[i].before, *cell);
        assert_int_not_equal(changes[i].after, *cell);
        *cell = changes[i].after;
    }
    for (int64_t y = area.y; y < area.y + (int64_t)area.height; y++)
        for (int64_t x = area.x; x < area.x + (int64_t)area.width; x++)
            if (holds(listed, x, y))
                assert_int_equal(*reference_cell(&replayed, x, y), *reference_cell(world, x, y));
    assert_matches(universe, world, "with changes");
    free(replayed.cells);
}

static void check_world(const char *engine, char topology, uint64_t *seed) {
    int side = topology ? (int)random_between(seed, 1, 70) : 120;
    int reach = topology ? side : 70;
    reference world =
        reference_create((unsigned)random_between(seed, 0, 255) << 1,
                         (unsigned)random_between(seed, 0, 511), topology, side, side);
    vivace_universe *universe = universe_with(engine, VIVACE_SIMD_BEST, 1);
    copy_reference(universe, &world);
    bool runs = vivace_advance(universe, 1) != VIVACE_UNSUPPORTED;
    for (int round = 0; runs && round < 6; round++) {
        /* Edits are not listed, but the generation after them starts from them. */
        for (int i = round % 3 ? 0 : -200; i < 3; i++) {
            int64_t x = random_between(seed, 0, reach - 1) - reach / 2;
            int64_t y = random_between(seed, 0, reach - 1) - reach / 2;
            assert_ok(universe,
                      vivace_set_cell(universe, x, y, *reference_cell(&world, x, y) ^= 1));
        }
        vivace_rect part = {random_between(seed, -40, 5), random_between(seed, -40, 5),
                            (uint64_t)random_between(seed, 0, 80), 50};
        check_advance(universe, &world, (uint64_t)random_between(seed, 1, 3),
                      round % 2 ? &part : NULL);
    }
    vivace_destroy(universe);
    free(world.cells);
}

static void changes_lead_from_one_generation_to_the_next(void **state) {
    (void)state;
    uint64_t seed = 1;
    for (size_t engine = 0; engine_at(engine); engine++)
        for (int trial = 0; trial < 12; trial++)
            check_world(engine_at(engine), "TP"[is_hash(engine) ? 2 : trial % 3], &seed);
}

static size_t count_changes(vivace_universe *universe, uint64_t generations, vivace_status status) {
    const vivace_change *changes = NULL;
    size_t count = 99;
    assert_int_equal(vivace_advance_with_changes(universe, generations, NULL, &changes, &count),
                     status);
    return count;
}

static void only_a_generation_of_this_call_is_listed(void **state) {
    (void)state;
    for (size_t engine = 0; engine_at(engine); engine++) {
        vivace_universe *universe = universe_with(engine_at(engine), VIVACE_SIMD_BEST, 1);
        assert_ok(universe,
                  vivace_set_rule(universe, is_hash(engine) ? "B3/S23" : "B3/S23:T64,64"));
        assert_ok(universe, vivace_set_cells(universe, (vivace_rect){0, 0, 3, 1}, BLINKER, 3));
        assert_int_equal(count_changes(universe, 0, VIVACE_OK), 0);
        assert_int_equal(count_changes(universe, 1, VIVACE_OK), 4);
        assert_int_equal(count_changes(universe, 0, VIVACE_OK), 0);
        vivace_cancel(universe);
        assert_int_equal(count_changes(universe, 1, VIVACE_CANCELLED), 0);
        assert_int_equal(generation_of(universe), 1);
        assert_ok(universe, vivace_set_cell(universe, 1, 0, 0));
        assert_int_equal(count_changes(universe, 1, VIVACE_OK), 2);
        assert_int_equal(count_changes(universe, 1000, VIVACE_OK), 0);
        assert_int_equal(generation_of(universe), 1002);
        vivace_destroy(universe);
    }
}

static void a_list_outlives_a_load(void **state) {
    (void)state;
    static const char BLOCK[] = "x = 2, y = 2\n2o$2o!";
    vivace_universe *universe = universe_with("pairs", VIVACE_SIMD_BEST, 1);
    assert_ok(universe, vivace_set_cell(universe, -7, 9, 1));
    const vivace_change *changes = NULL;
    size_t count = 0;
    assert_ok(universe, vivace_advance_with_changes(universe, 1, NULL, &changes, &count));
    assert_ok(universe, vivace_load_memory(universe, BLOCK, strlen(BLOCK), NULL));
    assert_true(count == 1 && changes->x == -7 && changes->y == 9 && changes->after == 0);
    assert_int_equal(count_changes(universe, 1, VIVACE_OK), 0);
    vivace_destroy(universe);
}

static void coordinates_never_wrap(void **state) {
    (void)state;
    static const char *const ENGINES[] = {"triplets", "auto"};
    static const char FAR[] = "#CXRLE Pos=1208925819614629174706176,0\nx = 3, y = 1\n3o!";
    for (size_t engine = 0; engine < COUNT(ENGINES); engine++) {
        vivace_universe *universe = universe_with(ENGINES[engine], VIVACE_SIMD_BEST, 1);
        vivace_rect row = {INT64_MIN, INT64_MAX, 3, 1};
        assert_ok(universe, vivace_set_cells(universe, row, BLINKER, 3));
        assert_int_equal(count_changes(universe, 1, VIVACE_TOO_LARGE), 0);
        assert_int_equal(generation_of(universe), 1);
        const vivace_change *changes = NULL;
        size_t count = 0;
        assert_ok(universe, vivace_advance_with_changes(universe, 1, &row, &changes, &count));
        assert_true(count == 2 && changes[0].y == INT64_MAX && changes[1].after == 1);
        assert_ok(universe, vivace_load_memory(universe, FAR, strlen(FAR), NULL));
        assert_int_equal(count_changes(universe, 1, VIVACE_TOO_LARGE), 0);
        vivace_destroy(universe);
    }
}

/* Such cells get another origin as they leave the tree. */
static void a_far_tree_is_not_listed_as_near(void **state) {
    (void)state;
    static const char *const ENGINES[] = {"hash", "tiles", "triplets"};
    for (size_t i = 0; i < 2 * COUNT(ENGINES); i++) {
        vivace_universe *universe = universe_with("hash", VIVACE_SIMD_BEST, 1);
        load_text(universe, "bo$2bo$3o!");
        assert_ok(universe, advance_by(universe, "2^100"));
        reconfigure(universe, ENGINES[i / 2], 1, 0);
        const vivace_change *changes = NULL;
        size_t count = 0;
        vivace_rect near = {0, 0, 64, 64};
        assert_int_equal(
            vivace_advance_with_changes(universe, 1, i % 2 ? &near : NULL, &changes, &count),
            i % 2 ? VIVACE_OK : VIVACE_TOO_LARGE);
        assert_int_equal(count, 0);
        vivace_destroy(universe);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(changes_lead_from_one_generation_to_the_next),
        cmocka_unit_test(only_a_generation_of_this_call_is_listed),
        cmocka_unit_test(a_list_outlives_a_load),
        cmocka_unit_test(coordinates_never_wrap),
        cmocka_unit_test(a_far_tree_is_not_listed_as_near),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
