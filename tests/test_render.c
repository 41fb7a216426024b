/* Rendering against counted cells. */
#include <png.h>
#include <stdlib.h>
#include <string.h>

#include "support.h"

enum { SIDE = 300, CORNER = -140, WIDTH = 150, HEIGHT = 100, STRIDE = 160 };

static const vivace_rect FIELD = {CORNER, CORNER, SIDE, SIDE};

static vivace_universe *soup(const char *engine, const char *rule, uint64_t generations) {
    vivace_universe *universe = universe_with(engine, VIVACE_SIMD_BEST, 1);
    assert_ok(universe, vivace_set_rule(universe, rule));
    assert_ok(universe, vivace_randomize(universe, (vivace_rect){-99, -70, 190, 170}, 0.4, 5));
    assert_ok(universe, vivace_randomize(universe, (vivace_rect){-64, -63, 64, 64}, 1, 5));
    assert_ok(universe, vivace_advance(universe, generations));
    return universe;
}

static void assert_renders(vivace_universe *universe, uint8_t cells[SIDE][SIDE], unsigned shrink,
                           int64_t x, int64_t y) {
    static uint8_t pixels[HEIGHT][STRIDE];
    static uint64_t sums[HEIGHT][WIDTH];
    static uint8_t lowest[HEIGHT][WIDTH];
    memset(lowest, 255, sizeof lowest);
    memset(pixels, 77, sizeof pixels);
    memset(sums, 0, sizeof sums);
    vivace_viewport viewport = {.shrink = shrink, .width = WIDTH, .height = HEIGHT};
    vivace_int one;
    vivace_int_set(&one, 1);
    vivace_int_set(&viewport.x, x);
    vivace_int_set(&viewport.y, y);
    vivace_int_shift(&viewport.x, &viewport.x, (int)shrink);
    vivace_int_shift(&viewport.y, &viewport.y, (int)shrink);
    vivace_int_add(&viewport.y, &viewport.y, &one);
    assert_ok(universe, vivace_render(universe, &viewport, (uint8_t *)pixels, STRIDE));
    unsigned bits = shrink < 20 ? shrink : 20;
    for (int64_t i = 0; i < (int64_t)SIDE * SIDE; i++) {
        int64_t column = ((CORNER + i % SIDE) >> bits) - x;
        int64_t row = ((CORNER + i / SIDE - 1) >> bits) - y;
        uint8_t state = cells[i / SIDE][i % SIDE];
        if (!state || column < 0 || column >= WIDTH || row < 0 || row >= HEIGHT)
            continue;
        sums[row][column]++;
        lowest[row][column] = state < lowest[row][column] ? state : lowest[row][column];
    }
    int shades = 255 / ((int)vivace_states(universe) - 1);
    for (int i = 0; i < HEIGHT * STRIDE; i++) {
        uint64_t sum = i % STRIDE < WIDTH ? sums[i / STRIDE][i % STRIDE] : 0;
        int state = sum ? lowest[i / STRIDE][i % STRIDE] : 0;
        int shade = (int)((sum * 256 + (UINT64_C(1) << 2 * bits) - 1) >> 2 * bits);
        int tint = 1 + (state - 1) * shades + (shade > 255 ? 254 : shade - 1) * shades / 255;
        int expected = i % STRIDE >= WIDTH ? 77 : shrink && state ? tint : state;
        if (pixels[i / STRIDE][i % STRIDE] != expected)
            fail_msg("%s on %s, shrink %u: pixel (%d, %d) is %d, not %d", vivace_rule(universe),
                     vivace_engine(universe), shrink, i % STRIDE, i / STRIDE,
                     pixels[i / STRIDE][i % STRIDE], expected);
    }
}

static void every_engine_renders_its_cells_at_every_zoom(void **state) {
    (void)state;
    static const struct {
        const char *engine, *rule;
        uint64_t generations;
    } CASES[] = {{"auto", "Life", 0},
                 {"tiles", "Life", 3},
                 {"tiles", "Life", 8},
                 {"dense", "Life", 3},
                 {"hash", "Life", 3},
                 {"triplets", "Life", 3},
                 {"tiles", "345/2/6", 5},
                 {"hash", "345/2/6", 5},
                 {"dense", "345/2/6", 5},
                 {"tiles", "/2/256", 20},
                 {"tiles", "B3/S23:T200,202", 9},
                 {"dense", "B3/S23:T200,202", 9},
                 {"auto", "R2,C3,S5-9,B7-8", 3}};
    static const unsigned SHRINKS[] = {0, 1, 2, 3, 4, 5, 6, 7, 9, 40, 71, 72, 3000};
    static uint8_t cells[SIDE][SIDE];
    uint64_t seed = 1;
    for (size_t i = 0; i < COUNT(CASES); i++) {
        vivace_universe *universe = soup(CASES[i].engine, CASES[i].rule, CASES[i].generations);
        assert_ok(universe, vivace_get_cells(universe, FIELD, (uint8_t *)cells, SIDE));
        for (size_t j = 0; j < 3 * COUNT(SHRINKS); j++)
            assert_renders(universe, cells, SHRINKS[j / 3], random_between(&seed, -WIDTH, 1),
                           random_between(&seed, -HEIGHT, 1));
        vivace_destroy(universe);
    }
}

static void a_glider_is_drawn_far_from_the_origin(void **state) {
    vivace_universe *universe = *state;
    load_text(universe, "bo$2bo$3o!");
    assert_ok(universe, advance_by(universe, "2^300"));
    for (int flat = 0; flat < 2; flat++) {
        vivace_box box;
        uint8_t pixels[3][3];
        assert_ok(universe, vivace_bounds(universe, &box));
        vivace_viewport viewport = {box.x, box.y, 0, 3, 3};
        assert_ok(universe, vivace_render(universe, &viewport, (uint8_t *)pixels, 3));
        assert_memory_equal(pixels, "\0\1\0\0\0\1\1\1\1", 9);
        viewport.shrink = 200; /* at first, its top row lies in the pixel above the rest */
        assert_ok(universe, vivace_render(universe, &viewport, (uint8_t *)pixels, 3));
        assert_memory_equal(pixels, flat ? "\1\0\0\0\0\0\0\0\0" : "\1\0\0\1\0\0\0\0\0", 9);
        reconfigure(universe, "tiles", 1, 0);
        assert_ok(universe, vivace_advance(universe, 4));
        vivace_universe *copy = vivace_create();
        assert_ok(copy, vivace_copy(copy, universe, NULL));
        assert_same_pattern(copy, universe);
        vivace_destroy(copy);
    }
}

static void shifts_round_down(void **state) {
    (void)state;
    uint64_t seed = 2;
    for (int i = 0; i < 500; i++) {
        int64_t value = random_between(&seed, -100000, 100000);
        int up = (int)random_between(&seed, 0, 300);
        int down = (int)random_between(&seed, 0, 30);
        vivace_int number;
        int64_t result = 0;
        vivace_int_set(&number, value);
        assert_true(vivace_int_shift(&number, &number, up));
        assert_true(vivace_int_shift(&number, &number, -up - down));
        assert_true(vivace_int_get(&number, &result));
        assert_int_equal(result, value >> down);
        assert_int_equal(vivace_int_shift(&number, &number, 40000), result == 0);
    }
}

static void a_png_has_the_cells_in_their_colours(void **state) {
    vivace_universe *universe = *state;
    load_text(universe, "bo$2bo$3o!");
    vivace_picture_options options = {
        .cell_size = 3, .colours = (const uint32_t[]){0x102030, 0xFF0000}, .colour_count = 2};
    char *data = NULL;
    size_t size = 0;
    assert_ok(universe, vivace_picture(universe, "png", &options, &data, &size));
    png_image png = {.version = PNG_IMAGE_VERSION};
    assert_true(png_image_begin_read_from_memory(&png, data, size));
    assert_true(png.width == 21 && png.height == 21);
    uint8_t rgb[21][21][3];
    png.format = PNG_FORMAT_RGB;
    assert_true(png_image_finish_read(&png, NULL, rgb, 0, NULL));
    free(data);
    for (int y = 0; y < 21; y++)
        for (int x = 0; x < 21; x++) {
            uint8_t cell = 0;
            assert_ok(universe, vivace_get_cell(universe, x / 3 - 2, y / 3 - 2, &cell));
            assert_memory_equal(rgb[y][x], cell ? "\xFF\0\0" : "\x10\x20\x30", 3);
        }
    options.cell_size = 3000;
    assert_int_equal(vivace_picture(universe, "png", &options, &data, &size), VIVACE_TOO_LARGE);
}

#define TEST(name) cmocka_unit_test_setup_teardown(name, set_up_universe, tear_down_universe)

int main(void) {
    const struct CMUnitTest tests[] = {
        TEST(every_engine_renders_its_cells_at_every_zoom),
        TEST(a_glider_is_drawn_far_from_the_origin),
        TEST(shifts_round_down),
        TEST(a_png_has_the_cells_in_their_colours),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
