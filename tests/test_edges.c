/* The edge of 64 bits. In every engine a glider flies out of each corner, while its generation
 * passes 2^63 or 2^64. Every call must show what it does for a twin near (0, 0), or refuse. */
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "support.h"

enum { INSIDE = 12, SIDE = 40 }; /* a glider starts this far inside, and is watched in a square */

typedef struct twins {
    vivace_universe *far, *near;
    int64_t dx, dy;   /* from the near one to the far one */
    vivace_rect home; /* around the near one; at the far one, as much of that as can be named */
    bool crossed;
} twins;

static vivace_rect away(const twins *t, vivace_rect rect) {
    return (vivace_rect){rect.x + t->dx, rect.y + t->dy, rect.width, rect.height};
}

static void assert_moved(const vivace_int *far, const vivace_int *near, int64_t by) {
    vivace_int expected;
    vivace_int_set(&expected, by);
    vivace_int_add(&expected, &expected, near);
    assert_int_equal(vivace_int_compare(far, &expected), 0);
}

static void assert_alike(const twins *t, vivace_universe *far) {
    vivace_box boxes[2];
    assert_ok(far, vivace_bounds(far, &boxes[0]));
    assert_ok(t->near, vivace_bounds(t->near, &boxes[1]));
    assert_moved(&boxes[0].x, &boxes[1].x, t->dx);
    assert_moved(&boxes[0].y, &boxes[1].y, t->dy);
    assert_moved(&boxes[0].width, &boxes[1].width, 0);
    assert_int_equal(population_of(far), population_of(t->near));

    uint8_t cells[2][SIDE][SIDE];
    assert_ok(far, vivace_get_cells(far, away(t, t->home), cells[0][0], SIDE));
    assert_ok(t->near, vivace_get_cells(t->near, t->home, cells[1][0], SIDE));
    assert_memory_equal(cells[0], cells[1], sizeof cells[0]);
    vivace_viewport views[] = {{boxes[0].x, boxes[0].y, 0, SIDE, SIDE},
                               {boxes[1].x, boxes[1].y, 0, SIDE, SIDE}};
    assert_ok(far, vivace_render(far, &views[0], cells[0][0], SIDE));
    assert_ok(t->near, vivace_render(t->near, &views[1], cells[1][0], SIDE));
    assert_memory_equal(cells[0], cells[1], sizeof cells[0]);
}

static void try_files(const twins *t) {
    static const char *const FORMATS[] = {"rle", "mc", "cells", "lif", "png", "gif"};
    vivace_universe *copy = vivace_create();
    for (size_t i = 0; i < COUNT(FORMATS); i++) {
        char *data[2] = {0};
        size_t sizes[2] = {0};
        if (i < 4) {
            assert_ok(t->far, vivace_save_memory(t->far, FORMATS[i], &data[0], &sizes[0]));
            assert_ok(copy, vivace_load_memory(copy, data[0], sizes[0], NULL));
            assert_alike(t, copy);
            assert_same_pattern(copy, t->far);
        } else {
            vivace_picture_options small = {.cell_size = 1};
            assert_ok(t->far, vivace_picture(t->far, FORMATS[i], &small, &data[0], &sizes[0]));
            assert_ok(t->near, vivace_picture(t->near, FORMATS[i], &small, &data[1], &sizes[1]));
            assert_int_equal(sizes[0], sizes[1]);
            assert_memory_equal(data[0], data[1], sizes[0]);
        }
        free(data[0]);
        free(data[1]);
    }
    vivace_destroy(copy);
}

static void try_analysis(const twins *t) {
    vivace_identity identity;
    assert_ok(t->far, vivace_identify(t->far, NULL, NULL, &identity));
    assert_string_equal(identity.apgcode, "xq4_153");
    assert_true(identity.dx * t->dx > 0 && identity.dy * t->dy > 0);
    vivace_settlement end;
    vivace_rect selection = away(t, t->home);
    assert_ok(t->far, vivace_settle(t->far, t->crossed ? NULL : &selection, NULL, &end));
    assert_true(end.settled && end.object_count == 1 && end.population == 5);
}

static void try_moves(const twins *t) {
    vivace_universe *copy = vivace_create();
    bool equal = false;
    assert_ok(copy, vivace_copy(copy, t->far, NULL));
    assert_ok(copy, vivace_equal(copy, t->far, &equal));
    assert_true(equal);
    assert_ok(copy, vivace_transform(copy, VIVACE_NO_TURN, -t->dx, -t->dy));
    assert_ok(copy, vivace_equal(copy, t->near, &equal));
    assert_true(equal);
    assert_ok(copy, vivace_clear(copy, NULL));
    assert_ok(copy, vivace_paste(copy, t->near, t->dx, t->dy, VIVACE_PASTE_OVER));
    assert_alike(t, copy);
    vivace_rect square = away(t, t->home);
    assert_ok(copy, vivace_copy(copy, t->far, &square));
    if (!t->crossed)
        assert_alike(t, copy);
    assert_ok(copy, vivace_clear(copy, &square));
    assert_int_equal(population_of(copy), 0);
    vivace_destroy(copy);
}

/* Once the glider is outside its changes cannot be listed, and must not wrap. */
static void step_with_changes(const twins *t) {
    vivace_universe *both[] = {t->far, t->near};
    uint64_t sums[2] = {0};
    for (int i = 0; i < 2; i++) {
        const vivace_change *changes = NULL;
        size_t count = 0;
        vivace_int before;
        vivace_int after;
        vivace_generation(both[i], &before);
        vivace_status status = vivace_advance_with_changes(both[i], 1, NULL, &changes, &count);
        if (status != VIVACE_OK) {
            assert_true(t->crossed && status == VIVACE_TOO_LARGE);
            vivace_generation(both[i], &after);
            assert_ok(t->near, vivace_advance(t->near, vivace_int_compare(&before, &after) != 0));
            return;
        }
        for (size_t j = 0; j < count; j++)
            sums[i] += (uint64_t)((changes[j].x - !i * t->dx) * 99 + (changes[j].y - !i * t->dy));
    }
    assert_int_equal(sums[0], sums[1]);
}

static void fly_out(const char *engine, int corner) {
    static const uint8_t GLIDER[3][3] = {{0, 1, 0}, {0, 0, 1}, {1, 1, 1}};
    bool left = corner & 1;
    bool up = corner & 2;
    twins t = {universe_with(engine, VIVACE_SIMD_BEST, 1), vivace_create(),
               left ? INT64_MIN + INSIDE : INT64_MAX - INSIDE,
               up ? INT64_MIN + INSIDE : INT64_MAX - INSIDE,
               .home = {-INSIDE, -INSIDE, SIDE, SIDE}};
    char empty[100];
    (void)snprintf(empty, sizeof empty, "#CXRLE Gen=%s\nx = 0, y = 0, rule = %s\n!",
                   up ? "9223372036854775800" : "18446744073709551600",
                   strcmp(engine, "range") == 0 ? "R1,C2,S2-3,B3" : "B3/S23");
    load_text(t.far, empty);
    load_text(t.near, empty);
    for (int i = 0; i < 9; i++) {
        int64_t x = left ? -(i % 3) : i % 3;
        int64_t y = up ? -(i / 3) : i / 3;
        assert_ok(t.far, vivace_set_cell(t.far, x + t.dx, y + t.dy, GLIDER[i / 3][i % 3]));
        assert_ok(t.near, vivace_set_cell(t.near, x, y, GLIDER[i / 3][i % 3]));
    }
    /* Inside, on the last cells that can be named, astride the edge, and beyond. */
    static const uint64_t LEGS[] = {1, 37, 6, 30};
    for (size_t leg = 0; leg < COUNT(LEGS); leg++) {
        t.crossed = leg > 1;
        assert_ok(t.far, vivace_advance(t.far, LEGS[leg]));
        assert_ok(t.near, vivace_advance(t.near, LEGS[leg]));
        step_with_changes(&t);
        assert_alike(&t, t.far);
        try_files(&t);
        try_analysis(&t);
        try_moves(&t);
    }
    vivace_destroy(t.far);
    vivace_destroy(t.near);
}

static void gliders_fly_out_of_every_corner(void **state) {
    (void)state;
    const char *engine = "auto";
    for (size_t next = 0; engine; engine = vivace_engine_name(next++))
        for (int corner = 0; corner < 4 && !strstr("cuda list", engine); corner++)
            fly_out(engine, corner);
}

/* Its width is 2^64, and a flip takes its left column to 2^63. */
static void a_pattern_may_span_all_64_bits(void **state) {
    static const char *const ENGINES[] = {"auto", "tiles", "hash", "counts", "pairs", "triplets"};
    static const char *const FORMATS[] = {"rle", "mc", "lif", "cells"};
    for (size_t i = 0; i < COUNT(ENGINES); i++) {
        vivace_universe *universe = universe_with(ENGINES[i], VIVACE_SIMD_BEST, 1);
        for (int corner = 0; corner < 4; corner++) {
            vivace_rect block = {corner & 1 ? INT64_MIN : INT64_MAX - 1,
                                 corner & 2 ? INT64_MIN : INT64_MAX - 1, 2, 2};
            assert_ok(universe, vivace_randomize(universe, block, 1, 0));
        }
        assert_ok(universe, vivace_advance(universe, 9));
        vivace_box box;
        assert_ok(universe, vivace_transform(universe, VIVACE_FLIP_X, 0, 0));
        assert_ok(universe, vivace_bounds(universe, &box));
        assert_number(&box.x, "-9223372036854775807");
        assert_ok(universe, vivace_transform(universe, VIVACE_FLIP_X, 0, 0));
        assert_ok(universe, vivace_transform(universe, VIVACE_HALF_TURN, -1, -1));
        assert_ok(*state, vivace_copy(*state, universe, NULL));
        assert_ok(universe, vivace_clear(universe, NULL));
        assert_ok(universe, vivace_paste(universe, *state, 0, 0, VIVACE_PASTE_OVER));
        assert_ok(universe, vivace_bounds(universe, &box));
        assert_number(&box.x, "-2^63");
        assert_number(&box.height, "2^64");
        assert_int_equal(population_of(universe), 16);
        for (size_t format = 0; format < COUNT(FORMATS); format++) {
            char *data = NULL;
            size_t size = 0;
            bool equal = false;
            vivace_status status = vivace_save_memory(universe, FORMATS[format], &data, &size);
            if (status == VIVACE_TOO_LARGE && format != 1)
                continue;
            assert_ok(universe, status);
            assert_ok(*state, vivace_load_memory(*state, data, size, NULL));
            assert_ok(*state, vivace_equal(*state, universe, &equal));
            assert_true(equal);
            free(data);
        }
        vivace_destroy(universe);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(gliders_fly_out_of_every_corner),
        cmocka_unit_test(a_pattern_may_span_all_64_bits),
    };
    return cmocka_run_group_tests(tests, set_up_universe, tear_down_universe);
}
