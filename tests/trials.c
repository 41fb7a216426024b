#include "trials.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "support.h"

static bool is(const char *engine, const char *name) {
    return strcmp(engine, name) == 0;
}

static bool runs_every_grid(const char *engine) {
    return is(engine, "auto") || is(engine, "tiles");
}

static bool takes_part(const char *engine, const trial *limits) {
    if (limits->make_rule == random_life_like && !limits->every_grid)
        return !is(engine, "cuda") && !is(engine, "range");
    return runs_every_grid(engine) ||
           (limits->make_rule != random_life_like && (is(engine, "dense") || is(engine, "hash")));
}

static int random_side(uint64_t *seed, const trial *limits) {
    int side = (int)random_between(seed, limits->least_side, limits->most_side);
    if (random_between(seed, 0, 3) == 0 && side > 64) /* the edge of a whole word */
        side = side / 64 * 64 + (int)random_between(seed, -1, 1);
    return side;
}

static reference random_world(uint64_t *seed, const trial *limits, const char *engine) {
    bool any = limits->every_grid && runs_every_grid(engine);
    char topology = "\0PTPTTTKKKCS"[is(engine, "hash") ? 0 : random_between(seed, 0, any ? 11 : 2)];
    int width = random_side(seed, limits);
    int height = topology == 'S' ? width : random_side(seed, limits);
    bool along_x = random_between(seed, 0, 1);
    int64_t variant = any && topology ? random_between(seed, 0, 2) : 0;
    bool strip = variant == 1 && strchr("PT", topology);
    bool infinite_x = !topology || (strip && along_x);
    bool infinite_y = !topology || (strip && !along_x);
    int margins = 2 * limits->most_generations + 2;
    reference world = reference_create(0, 0, topology, width + infinite_x * margins,
                                       height + infinite_y * margins);
    world.infinite_x = infinite_x;
    world.infinite_y = infinite_y;
    world.twisted_x = along_x;
    if (variant == 2 && strchr("KT", topology)) {
        int most = (along_x ? width : height) - 1;
        *(along_x ? &world.shift_x : &world.shift_y) = (int)random_between(seed, -most, most);
    }
    world.generation = (uint64_t)random_between(seed, 0, 3);
    limits->make_rule(seed, &world);
    return world;
}

/* A few states at a time, so that each meets cases that a crowd of others would hide. */
static void choose_states(uint64_t *seed, const reference *world, uint8_t palette[8]) {
    int64_t ones = random_between(seed, 0, 8);
    int64_t last = random_between(seed, 0, 2) ? world->states - 1 : (world->states - 1) / 4 + 1;
    for (int i = 0; i < 8; i++)
        palette[i] = (uint8_t)(i < ones ? 1 : random_between(seed, 1, last));
}

/* Fills a random rectangle at least `margin` from an infinite side's end, in the reference and
 * the universe. */
static void edit(uint64_t *seed, reference *world, vivace_universe *universe, int64_t margin,
                 bool everywhere) {
    vivace_rect rect = world->area;
    int64_t width = (int64_t)rect.width - 2 * margin * world->infinite_x;
    int64_t height = (int64_t)rect.height - 2 * margin * world->infinite_y;
    int64_t left = everywhere ? 0 : random_between(seed, 0, width - 1);
    int64_t top = everywhere ? 0 : random_between(seed, 0, height - 1);
    rect.x += margin * world->infinite_x + left;
    rect.y += margin * world->infinite_y + top;
    rect.width = (uint64_t)(everywhere ? width : random_between(seed, 1, width - left));
    rect.height = (uint64_t)(everywhere ? height : random_between(seed, 1, height - top));
    int64_t percent = random_between(seed, 0, 60);
    uint8_t palette[8];
    choose_states(seed, world, palette);
    for (int64_t y = rect.y; y < rect.y + (int64_t)rect.height; y++)
        for (int64_t x = rect.x; x < rect.x + (int64_t)rect.width; x++) {
            int64_t draw = random_between(seed, 0, 799);
            *reference_cell(world, x, y) = draw / 8 < percent ? palette[draw % 8] : 0;
        }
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

static void start(vivace_universe *universe, const reference *world) {
    char empty[64];
    (void)snprintf(empty, sizeof empty, "#CXRLE Gen=%d\nx = 0, y = 0\n!", (int)world->generation);
    load_text(universe, empty);
    copy_reference(universe, world);
}

static void save_and_resume(vivace_universe *universe, const char *format) {
    char *saved = NULL;
    size_t size = 0;
    assert_ok(universe, vivace_save_memory(universe, format, &saved, &size));
    assert_ok(universe, vivace_load_memory(universe, saved, size, NULL));
    free(saved);
}

static void run_case(const char *engine, const trial *limits, uint64_t number) {
    uint64_t seed = number;
    vivace_simd simd = (vivace_simd)(VIVACE_SIMD_BASELINE + number % 3);
    unsigned threads = (unsigned)random_between(&seed, 1, 5);
    char label[80];
    (void)snprintf(label, sizeof label, "case %d, level %d, %u threads", (int)number, simd,
                   threads);
    vivace_universe *universe = universe_with(engine, simd, threads);
    reference world = random_world(&seed, limits, engine);
    start(universe, &world);
    edit(&seed, &world, universe, limits->most_generations + 1,
         limits->least_side > 1 || number % 2);
    int64_t usual_step = random_between(&seed, 1, 9);
    for (int64_t left = limits->most_generations; left > 0;) {
        int64_t step = random_between(&seed, 0, 2) ? usual_step : random_between(&seed, 0, left);
        step = step < left ? step : left;
        left -= step;
        assert_ok(universe, vivace_advance(universe, (uint64_t)step));
        reference_advance(&world, (uint64_t)step);
        assert_matches(universe, &world, label);
        assert_part_matches(&seed, universe, &world);
        int64_t event = random_between(&seed, 0, 19);
        if (event < 5)
            edit(&seed, &world, universe, left + 1, false);
        else if (event == 5)
            save_and_resume(universe, random_between(&seed, 0, 1) ? "rle" : "mc");
    }
    assert_int_equal(generation_of(universe), world.generation);
    free(world.cells);
    vivace_destroy(universe);
}

void run_trial(void **state) {
    const trial *limits = *state;
    const char *factor = getenv("VIVACE_CASES");
    uint64_t cases = (uint64_t)limits->cases * (factor ? strtoul(factor, NULL, 10) : 1);
    uint64_t number = (uint64_t)limits->most_side * 1000000;
    const char *engine = "auto";
    for (size_t next = 0; engine; engine = vivace_engine_name(next++))
        for (uint64_t i = 0; i < cases && takes_part(engine, limits); i++)
            run_case(engine, limits, number++);
}
