/* The sliding window against a plain array that is shifted on every move. */
#include <stdlib.h>
#include <string.h>

#include "support.h"

enum { MAX_SIDE = 32, MAX_CELL = 5 };
typedef __int128 wide;

/* `versions` covers the view and its margin: 0 for a missing cell, else when it was loaded. */
typedef struct model {
    vivace_window *window;
    vivace_window_options options;
    int64_t corner[3], sides[3], margins[3];
    uint32_t versions[MAX_SIDE][MAX_SIDE][MAX_SIDE];
    uint32_t version;
    size_t filled;
    int fills_until_failure; /* negative for never */
    uint64_t seed;
} model;

static void world_cell(vivace_point at, uint32_t version, size_t size, uint8_t *cell) {
    uint64_t seed = (uint64_t)at.x * 1000003 + (uint64_t)at.y * 998244353 +
                    (uint64_t)at.z * 0x9E3779B97F4A7C15U + version * UINT64_C(0x10000000001);
    for (size_t i = 0; i < size; i++)
        cell[i] = (uint8_t)random_between(&seed, 0, 255);
}

static size_t volume(vivace_region region) {
    return region.width * region.height * region.depth;
}

static vivace_point point_in(vivace_region region, size_t i) {
    return (vivace_point){region.x + (int64_t)(i % region.width),
                          region.y + (int64_t)(i / region.width % region.height),
                          region.z + (int64_t)(i / region.width / region.height)};
}

static uint8_t *cell_in(const vivace_window_part *part, size_t i) {
    vivace_point at =
        point_in((vivace_region){0, 0, 0, part->region.width, part->region.height, 1}, i);
    return (uint8_t *)part->cells + (size_t)at.x * part->cell_size +
           (size_t)at.y * part->row_stride + (size_t)at.z * part->layer_stride;
}

/* The view and `extra` cells beyond its margin, as far as 64 bits reach. */
static vivace_region surroundings(const model *m, int extra) {
    int64_t low[3];
    size_t sides[3];
    for (int axis = 0; axis < 3; axis++) {
        wide from = (wide)m->corner[axis] - m->margins[axis] - extra;
        wide to = (wide)m->corner[axis] + m->sides[axis] + m->margins[axis] + extra - 1;
        low[axis] = from < INT64_MIN ? INT64_MIN : (int64_t)from;
        sides[axis] = (size_t)((to > INT64_MAX ? INT64_MAX : to) - low[axis] + 1);
    }
    return (vivace_region){low[0], low[1], low[2], sides[0], sides[1], sides[2]};
}

/* NULL beyond the margin. */
static uint32_t *version_at(model *m, vivace_point at) {
    wide index[3] = {at.x, at.y, at.z};
    for (int axis = 0; axis < 3; axis++) {
        index[axis] -= (wide)m->corner[axis] - m->margins[axis];
        if (index[axis] < 0 || index[axis] >= m->sides[axis] + 2 * m->margins[axis])
            return NULL;
    }
    return &m->versions[index[2]][index[1]][index[0]];
}

static size_t missing_in(model *m, vivace_region region) {
    size_t missing = 0;
    for (size_t i = 0; i < volume(region); i++)
        missing += *version_at(m, point_in(region, i)) == 0;
    return missing;
}

static vivace_status fill(const vivace_window_part *part, void *user) {
    model *m = user;
    bool fails = m->fills_until_failure-- == 0;
    assert_true(volume(part->region) > 0);
    for (size_t i = 0; i < volume(part->region); i++) {
        vivace_point at = point_in(part->region, i);
        uint32_t *version = version_at(m, at);
        assert_true(version && *version == 0); /* never a cell twice */
        *version = fails ? 0 : m->version;
        world_cell(at, *version, part->cell_size, cell_in(part, i));
        m->filled += !fails;
    }
    return fails ? VIVACE_IO_FAILED : VIVACE_OK;
}

static vivace_region view_of(const model *m) {
    return (vivace_region){m->corner[0],        m->corner[1],        m->corner[2],
                           (size_t)m->sides[0], (size_t)m->sides[1], (size_t)m->sides[2]};
}

static void check_parts(model *m) {
    vivace_window_part parts[VIVACE_WINDOW_PARTS];
    size_t count = vivace_window_parts(m->window, parts);
    assert_true(count <= 2U << (m->options.height > 0) << (m->options.depth > 0));
    size_t cells = 0;
    for (size_t p = 0; p < count; p++)
        for (size_t i = 0; i < volume(parts[p].region); i++, cells++)
            assert_ptr_equal(cell_in(&parts[p], i),
                             vivace_window_cell(m->window, point_in(parts[p].region, i)));
    assert_int_equal(cells, missing_in(m, view_of(m)) ? 0 : volume(view_of(m)));
}

static void check(model *m) {
    vivace_region expected_view = view_of(m);
    vivace_region view = vivace_window_view(m->window);
    assert_memory_equal(&view, &expected_view, sizeof view);
    vivace_region around = surroundings(m, 1);
    for (size_t i = 0; i < volume(around); i++) {
        vivace_point at = point_in(around, i);
        const uint32_t *version = version_at(m, at);
        const void *cell = vivace_window_cell(m->window, at);
        assert_int_equal(cell != NULL, version && *version);
        if (version && *version) {
            uint8_t expected[MAX_CELL];
            world_cell(at, *version, m->options.cell_size, expected);
            assert_memory_equal(cell, expected, m->options.cell_size);
        }
    }
    vivace_region next = {0};
    assert_int_equal(vivace_window_missing(m->window, &next), missing_in(m, surroundings(m, 0)));
    assert_int_equal(missing_in(m, next), volume(next));
    check_parts(m);
}

/* After a call that should fill the `exposed` cells of the view, and nothing else. */
static void check_view_filled(model *m, vivace_status status, size_t exposed) {
    if (status == VIVACE_IO_FAILED)
        return;
    assert_int_equal(status, VIVACE_OK);
    assert_int_equal(m->filled, m->options.fill ? exposed : 0);
    assert_int_equal(missing_in(m, view_of(m)), exposed - m->filled);
}

static void shift_model(model *m, const wide to[3]) {
    model *old = malloc(sizeof *old);
    *old = *m;
    for (int axis = 0; axis < 3; axis++)
        m->corner[axis] = (int64_t)to[axis];
    memset(m->versions, 0, sizeof m->versions);
    vivace_region area = surroundings(m, 0);
    for (size_t i = 0; i < volume(area); i++) {
        const uint32_t *kept = version_at(old, point_in(area, i));
        *version_at(m, point_in(area, i)) = kept ? *kept : 0;
    }
    free(old);
}

static void move_at_random(model *m) {
    static const int64_t REACHES[] = {1, 1, 1, 3, 3, 8, 40};
    static const int64_t FAR[] = {INT64_MIN, -4000000000, 0, INT64_MAX - MAX_SIDE};
    bool jumps = random_between(&m->seed, 0, 15) == 0;
    int64_t reach = REACHES[random_between(&m->seed, 0, COUNT(REACHES) - 1)];
    int64_t by[3];
    wide to[3];
    bool fits = true;
    for (int axis = 0; axis < 3; axis++) {
        by[axis] = m->sides[axis] > 1 ? random_between(&m->seed, -reach, reach) : 0;
        to[axis] = jumps ? FAR[random_between(&m->seed, 0, 3)] : (wide)m->corner[axis] + by[axis];
        fits &= to[axis] >= INT64_MIN && to[axis] + m->sides[axis] - 1 <= INT64_MAX;
    }
    if (fits)
        shift_model(m, to);
    size_t exposed = missing_in(m, view_of(m));
    vivace_point corner = {(int64_t)to[0], (int64_t)to[1], (int64_t)to[2]};
    vivace_status status =
        jumps ? vivace_window_move_to(m->window, corner)
              : vivace_window_move_by(m->window, (vivace_point){by[0], by[1], by[2]});
    if (fits)
        check_view_filled(m, status, exposed);
    else
        assert_int_equal(status, VIVACE_TOO_LARGE);
}

static vivace_region random_region(model *m) {
    vivace_region all = surroundings(m, 2);
    size_t skip[3] = {all.width, all.height, all.depth};
    size_t sides[3];
    for (int axis = 0; axis < 3; axis++) {
        sides[axis] = (size_t)random_between(&m->seed, 0, (int64_t)skip[axis]);
        int64_t room = (int64_t)(skip[axis] - sides[axis]) - (sides[axis] == 0);
        skip[axis] = (size_t)random_between(&m->seed, 0, room);
    }
    return (vivace_region){all.x + (int64_t)skip[0],
                           all.y + (int64_t)skip[1],
                           all.z + (int64_t)skip[2],
                           sides[0],
                           sides[1],
                           sides[2]};
}

static void set_versions(model *m, vivace_region region, uint32_t version) {
    for (size_t i = 0; i < volume(region); i++)
        if (version_at(m, point_in(region, i)))
            *version_at(m, point_in(region, i)) = version;
}

static void push_at_random(model *m) {
    vivace_region region = random_region(m);
    if (random_between(&m->seed, 0, 2))
        vivace_window_missing(m->window, &region);
    size_t row = region.width * m->options.cell_size + 3;
    size_t layer = row * region.height + 1;
    vivace_window_part strip = {region, malloc(layer * region.depth + 1), m->options.cell_size, row,
                                layer};
    for (size_t i = 0; i < volume(region); i++)
        world_cell(point_in(region, i), m->version, strip.cell_size, cell_in(&strip, i));
    assert_int_equal(vivace_window_push(m->window, region, strip.cells, row, layer), VIVACE_OK);
    set_versions(m, region, m->version);
    free(strip.cells);
}

static void refresh_at_random(model *m) {
    bool all = random_between(&m->seed, 0, 3) == 0;
    vivace_region region = all ? surroundings(m, 0) : random_region(m);
    set_versions(m, region, 0);
    size_t exposed = missing_in(m, view_of(m));
    check_view_filled(m, vivace_window_refresh(m->window, all ? NULL : &region), exposed);
}

static void preload_at_random(model *m) {
    size_t limit = (size_t)random_between(&m->seed, 0, 1 << random_between(&m->seed, 0, 10));
    size_t missing = m->options.fill ? missing_in(m, surroundings(m, 0)) : 0;
    size_t in_view = missing_in(m, view_of(m));
    if (vivace_window_preload(m->window, limit) == VIVACE_OK)
        assert_int_equal(m->filled, missing < limit ? missing : limit);
    assert_int_equal(missing_in(m, view_of(m)), in_view > m->filled ? in_view - m->filled : 0);
}

static void random_calls_match_a_plain_array(void **state) {
    (void)state;
    static void (*const CALLS[])(model *) = {move_at_random,   move_at_random, move_at_random,
                                             move_at_random,   push_at_random, preload_at_random,
                                             refresh_at_random};
    for (int trial = 0; trial < 120; trial++) {
        model *m = calloc(1, sizeof *m);
        m->seed = (uint64_t)trial;
        int dimensions = trial % 3 + 1;
        int64_t margin = random_between(&m->seed, 0, 4 - dimensions / 3 * 2);
        size_t sides[3] = {0};
        for (int axis = 0; axis < 3; axis++) {
            m->sides[axis] = axis < dimensions ? random_between(&m->seed, 1, 24 / dimensions) : 1;
            m->margins[axis] = axis < dimensions ? margin : 0;
            sides[axis] = axis < dimensions ? (size_t)m->sides[axis] : 0;
        }
        m->options = (vivace_window_options){(size_t)random_between(&m->seed, 1, MAX_CELL),
                                             sides[0],
                                             sides[1],
                                             sides[2],
                                             (size_t)margin,
                                             trial % 5 ? fill : NULL,
                                             m};
        assert_int_equal(vivace_window_create(&m->options, &m->window), VIVACE_OK);
        for (m->version = 1; m->version < 150; m->version++) {
            check(m);
            m->filled = 0;
            m->fills_until_failure = (int)random_between(&m->seed, -20, 3);
            CALLS[random_between(&m->seed, 0, COUNT(CALLS) - 1)](m);
        }
        vivace_window_destroy(m->window);
        free(m);
    }
}

static vivace_status fill_nothing(const vivace_window_part *part, void *user) {
    (void)part;
    (void)user;
    return VIVACE_OK;
}

static void preloading_starts_beside_the_view(void **state) {
    (void)state;
    vivace_window *window = NULL;
    vivace_window_options options = {.cell_size = 1, .width = 4, .margin = 9, .fill = fill_nothing};
    assert_int_equal(vivace_window_create(&options, &window), VIVACE_OK);
    for (int i = 0; i < 4 + 2 * 3; i++)
        assert_int_equal(vivace_window_preload(window, 1), VIVACE_OK);
    for (int x = -9; x < 13; x++)
        assert_int_equal(vivace_window_cell(window, (vivace_point){x, 0, 0}) != NULL,
                         x >= -3 && x < 7);
    vivace_window_destroy(window);
}

static void zones_have_the_rounded_size(void **state) {
    (void)state;
    vivace_window *window = NULL;
    vivace_window_options options = {.cell_size = 3, .width = 100, .height = 12, .margin = 2};
    assert_int_equal(vivace_window_create(&options, &window), VIVACE_OK);
    vivace_region cells;
    vivace_point zone = vivace_window_zone(window, (vivace_point){-129, INT64_MAX, 7}, &cells);
    vivace_point expected_zone = {-2, INT64_MAX / 16, 7};
    vivace_region expected_cells = {-256, INT64_MAX - 15, 7, 128, 16, 1};
    assert_memory_equal(&zone, &expected_zone, sizeof zone);
    assert_memory_equal(&cells, &expected_cells, sizeof cells);
    vivace_window_destroy(window);
}

static void impossible_sizes_are_refused(void **state) {
    (void)state;
    static const struct {
        vivace_window_options options;
        vivace_status status;
    } CASES[] = {
        {{.cell_size = 0, .width = 1}, VIVACE_BAD_ARGUMENT},
        {{.cell_size = 1, .height = 1}, VIVACE_BAD_ARGUMENT},
        {{.cell_size = 1, .width = SIZE_MAX}, VIVACE_TOO_LARGE},
        {{.cell_size = SIZE_MAX, .width = 1}, VIVACE_TOO_LARGE},
        {{.cell_size = 1, .width = 2, .margin = SIZE_MAX / 2}, VIVACE_TOO_LARGE},
        {{.cell_size = 2, .width = 1 << 21, .height = 1 << 21, .depth = 1 << 21}, VIVACE_TOO_LARGE},
        {{.cell_size = 1, .width = 1 << 25, .height = 1 << 25}, VIVACE_NO_MEMORY},
    };
    vivace_window *window = NULL;
    for (size_t i = 0; i < COUNT(CASES); i++) {
        assert_int_equal(vivace_window_create(&CASES[i].options, &window), CASES[i].status);
        assert_null(window);
    }
    vivace_window_options options = {.cell_size = 2, .width = 4, .height = 4};
    assert_int_equal(vivace_window_create(&options, &window), VIVACE_OK);
    uint8_t cells[32] = {0};
    vivace_region square = {0, 0, 0, 4, 4, 1};
    assert_int_equal(vivace_window_push(window, square, cells, 7, 0), VIVACE_BAD_ARGUMENT);
    assert_int_equal(vivace_window_push(window, square, cells, SIZE_MAX, 0), VIVACE_BAD_ARGUMENT);
    assert_int_equal(vivace_window_push(window, square, cells, 8, 0), VIVACE_OK);
    vivace_window_destroy(window);
}

static void a_window_shows_a_universe(void **state) {
    (void)state;
    vivace_universe *universe = vivace_create();
    assert_ok(universe, vivace_randomize(universe, (vivace_rect){-400, -50, 800, 100}, 0.4, 1));
    vivace_window_options options = {1, 600, 20, 0, 0, vivace_fill_from_universe, universe};
    vivace_window *window = NULL;
    assert_int_equal(vivace_window_create(&options, &window), VIVACE_OK);
    for (int step = 0; step < 6; step++) {
        assert_ok(universe, vivace_advance(universe, step % 2));
        if (step % 2)
            assert_ok(universe, vivace_window_refresh(window, NULL));
        assert_ok(universe, vivace_window_move_by(window, (vivace_point){-70, -9, 0}));
        vivace_region view = vivace_window_view(window);
        for (size_t i = 0; i < volume(view); i += 7) {
            vivace_point at = point_in(view, i);
            uint8_t expected = 0;
            assert_ok(universe, vivace_get_cell(universe, at.x, at.y, &expected));
            assert_memory_equal(vivace_window_cell(window, at), &expected, 1);
        }
    }
    vivace_window_destroy(window);
    options.cell_size = 2;
    assert_int_equal(vivace_window_create(&options, &window), VIVACE_OK);
    assert_int_equal(vivace_window_refresh(window, NULL), VIVACE_BAD_ARGUMENT);
    vivace_window_destroy(window);
    vivace_destroy(universe);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(random_calls_match_a_plain_array),
        cmocka_unit_test(preloading_starts_beside_the_view),
        cmocka_unit_test(zones_have_the_rounded_size),
        cmocka_unit_test(impossible_sizes_are_refused),
        cmocka_unit_test(a_window_shows_a_universe),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
