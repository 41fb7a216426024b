/* Every engine, instruction set and thread count against the reference, on seeded random rules,
 * grids, step splits and edits. VIVACE_CASES multiplies the number of cases for a longer run. */
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "support.h"

typedef struct trial {
    int cases;
    int least_side, most_side; /* of a grid, or of the soup on the open plane */
    int most_generations;
} trial;

static reference random_world(uint64_t *seed, const trial *limits, bool may_be_bounded) {
    unsigned birth = (unsigned)random_between(seed, 0, 255) << 1;
    unsigned survival = (unsigned)random_between(seed, 0, 511);
    int64_t kind = random_between(seed, 0, 3);
    if (kind < 2) { /* Life, or a near relative, in which much goes to sleep */
        birth = 1U << 3 | (kind ? birth & 0x1C0 : 0);
        survival = 1U << 2 | 1U << 3 | (kind ? survival & 0x181 : 0);
    }
    char topology = "TP"[may_be_bounded ? random_between(seed, 0, 2) : 2];
    int sides[2];
    for (int i = 0; i < 2; i++) {
        sides[i] = (int)random_between(seed, limits->least_side, limits->most_side);
        if (random_between(seed, 0, 3) == 0 && sides[i] > 64) /* the edge of a whole word */
            sides[i] = sides[i] / 64 * 64 + (int)random_between(seed, -1, 1);
        sides[i] += topology ? 0 : 2 * limits->most_generations + 2;
    }
    return reference_create(birth, survival, topology, sides[0], sides[1]);
}

/* Fills a random rectangle at least `margin` from the edge, in the reference and the universe. */
static void edit(uint64_t *seed, reference *world, vivace_universe *universe, int64_t margin,
                 bool everywhere) {
    vivace_rect rect = world->area;
    int64_t width = (int64_t)rect.width - 2 * margin;
    int64_t height = (int64_t)rect.height - 2 * margin;
    int64_t left = everywhere ? 0 : random_between(seed, 0, width - 1);
    int64_t top = everywhere ? 0 : random_between(seed, 0, height - 1);
    rect.x += margin + left;
    rect.y += margin + top;
    rect.width = (uint64_t)(everywhere ? width : random_between(seed, 1, width - left));
    rect.height = (uint64_t)(everywhere ? height : random_between(seed, 1, height - top));
    int64_t percent = random_between(seed, 0, 60);
    for (int64_t y = rect.y; y < rect.y + (int64_t)rect.height; y++)
        for (int64_t x = rect.x; x < rect.x + (int64_t)rect.width; x++)
            *reference_cell(world, x, y) = random_between(seed, 0, 99) < percent;
    assert_ok(universe, vivace_set_cells(universe, rect, reference_cell(world, rect.x, rect.y),
                                         world->area.width));
}

static void assert_part_matches(uint64_t *seed, vivace_universe *universe, const reference *world) {
    vivace_rect area = world->area;
    int64_t x = area.x + random_between(seed, 0, (int64_t)area.width - 1);
    int64_t y = area.y + random_between(seed, 0, (int64_t)area.height - 1);
    uint8_t cells[9][70];
    assert_ok(universe, vivace_get_cells(universe, (vivace_rect){x, y, 70, 9}, cells[0], 70));
    for (int64_t row = 0; row < 9; row++)
        for (int64_t column = 0; column < 70; column++) {
            bool inside = x + column < area.x + (int64_t)area.width &&
                          y + row < area.y + (int64_t)area.height;
            assert_int_equal(cells[row][column],
                             inside ? *reference_cell(world, x + column, y + row) : 0);
        }
}

static void run_case(const char *engine, const trial *limits, uint64_t number) {
    uint64_t seed = number;
    vivace_simd simd = (vivace_simd)(VIVACE_SIMD_BASELINE + number % 3);
    unsigned threads = (unsigned)random_between(&seed, 1, 5);
    char label[80];
    (void)snprintf(label, sizeof label, "case %d, level %d, %u threads", (int)number, simd,
                   threads);
    vivace_universe *universe = universe_with(engine, simd, threads);
    reference world = random_world(&seed, limits, strcmp(engine, "hash") != 0);
    copy_reference(universe, &world);
    int64_t margin = world.topology ? 0 : limits->most_generations + 1;
    edit(&seed, &world, universe, margin, limits->least_side > 1 || number % 2);
    int64_t usual_step = random_between(&seed, 1, 9);
    for (int64_t left = limits->most_generations; left > 0;) {
        int64_t step = random_between(&seed, 0, 2) ? usual_step : random_between(&seed, 0, left);
        step = step < left ? step : left;
        left -= step;
        assert_ok(universe, vivace_advance(universe, (uint64_t)step));
        reference_advance(&world, (uint64_t)step);
        assert_matches(universe, &world, label);
        assert_part_matches(&seed, universe, &world);
        if (random_between(&seed, 0, 3) == 0)
            edit(&seed, &world, universe, world.topology ? 0 : left + 1, false);
    }
    assert_int_equal(generation_of(universe), limits->most_generations);
    free(world.cells);
    vivace_destroy(universe);
}

static void run_trial(void **state) {
    const trial *limits = *state;
    const char *factor = getenv("VIVACE_CASES");
    uint64_t cases = (uint64_t)limits->cases * (factor ? strtoul(factor, NULL, 10) : 1);
    uint64_t number = 0;
    for (uint64_t i = 0; i < cases; i++)
        run_case("auto", limits, number++);
    for (size_t engine = 0; vivace_engine_name(engine); engine++)
        for (uint64_t i = 0; i < cases && strcmp(vivace_engine_name(engine), "cuda") != 0; i++)
            run_case(vivace_engine_name(engine), limits, number++);
}

int main(void) {
    static trial tiny = {300, 1, 12, 20};
    static trial small = {90, 1, 140, 50};
    static trial long_lived = {24, 1, 50, 120};
    static trial large = {6, 600, 1400, 11};
    const struct CMUnitTest tests[] = {
        {"grids smaller than a tile", run_trial, NULL, NULL, &tiny},
        {"grids of a few tiles", run_trial, NULL, NULL, &small},
        {"runs in which tiles fall asleep", run_trial, NULL, NULL, &long_lived},
        {"grids that threads share", run_trial, NULL, NULL, &large},
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
