/* Copies, turns, pastes and equality, across the forms that cells take. */
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "support.h"

enum { SIDE = 400, CORNER = -200, REACH = 110 };

static const vivace_rect FIELD = {CORNER, CORNER, SIDE, SIDE};

typedef uint8_t picture[SIDE][SIDE];

static vivace_universe *glider_after(const char *engine, const char *generations) {
    vivace_universe *universe = universe_with(engine, VIVACE_SIMD_BEST, 1);
    load_text(universe, "xq4_153");
    assert_ok(universe, advance_by(universe, generations));
    return universe;
}

/* Within REACH of (0, 0), in some engine. */
static vivace_universe *random_soup(uint64_t *seed, const char *rule, picture cells) {
    static const char *const engines[] = {"hash", "hash", "tiles", "dense"};
    vivace_universe *universe =
        universe_with(engines[random_between(seed, 0, 3)], VIVACE_SIMD_BEST, 1);
    assert_ok(universe, vivace_set_rule(universe, rule));
    vivace_rect area = random_part(seed, (vivace_rect){-100, -100, 200, 200});
    assert_ok(universe, vivace_randomize(universe, area, 0.4, *seed));
    assert_ok(universe, vivace_advance(universe, (uint64_t)random_between(seed, 0, 5)));
    assert_ok(universe, vivace_get_cells(universe, FIELD, cells[0], SIDE));
    return universe;
}

/* The picture is all that the universe has, moved by (x, y). */
static void assert_shows(vivace_universe *universe, int64_t x, int64_t y, picture expected) {
    static picture found;
    vivace_rect field = {CORNER + x, CORNER + y, SIDE, SIDE};
    assert_ok(universe, vivace_get_cells(universe, field, found[0], SIDE));
    assert_true(memcmp(found, expected, sizeof found) == 0);
    assert_ok(universe, vivace_clear(universe, &field));
    assert_int_equal(population_of(universe), 0);
}

/* Often a multiple of a power of two, or one off, as the tree's middle is. */
static int64_t random_shift(uint64_t *seed) {
    int64_t unit = INT64_C(1) << random_between(seed, 0, random_between(seed, 0, 1) ? 9 : 58);
    return random_between(seed, -15, 15) * unit + random_between(seed, -1, 1);
}

static void every_turn_moves_each_cell(void **state) {
    (void)state;
    static picture before;
    static picture after;
    for (uint64_t seed = 0, i = 0; i < 160; i++) {
        vivace_turn turn = i % 8;
        vivace_universe *universe = random_soup(&seed, i / 8 % 2 ? "345/2/6" : "Life", before);
        int64_t dx = random_shift(&seed);
        int64_t dy = random_shift(&seed);
        assert_ok(universe, vivace_transform(universe, turn, dx, dy));
        for (int y = -REACH; y <= REACH; y++)
            for (int x = -REACH; x <= REACH; x++) {
                const int to[8][2] = {{x, y}, {-x, y}, {x, -y}, {-x, -y},
                                      {y, x}, {-y, x}, {y, -x}, {-y, -x}};
                after[to[turn][1] - CORNER][to[turn][0] - CORNER] = before[y - CORNER][x - CORNER];
            }
        assert_shows(universe, dx, dy, after);
        vivace_destroy(universe);
    }
}

/* A far cell, which is taken away again, makes the paste one of trees where either is a tree. */
static void a_paste_changes_the_cells_beneath(void **state) {
    (void)state;
    static picture above;
    static picture beneath;
    const vivace_rect far = {-(INT64_C(1) << 41), -SIDE, INT64_C(1) << 40, 2 * (uint64_t)SIDE};
    for (uint64_t seed = 0, i = 0; i < 72; i++) {
        vivace_paste_mode mode = i % 3;
        vivace_universe *from = random_soup(&seed, i / 3 % 3 > 1 ? "345/2/6" : "Life", above);
        vivace_universe *to = random_soup(&seed, i / 3 % 3 > 0 ? "345/2/6" : "Life", beneath);
        int dx = (int)random_between(&seed, -60, 60);
        int dy = (int)random_between(&seed, -60, 60);
        if (i % 2)
            assert_ok(from, vivace_set_cell(from, far.x + SIDE, 0, 1));
        assert_ok(to, vivace_paste(to, from, dx, dy, mode));
        assert_ok(to, vivace_clear(to, &far));
        for (int y = -REACH - CORNER; y <= REACH - CORNER; y++)
            for (int x = -REACH - CORNER; x <= REACH - CORNER; x++) {
                uint8_t *cell = &beneath[y + dy][x + dx];
                const uint8_t results[] = {above[y][x], *cell ? 0 : above[y][x], 0};
                *cell = above[y][x] ? results[mode] : *cell;
            }
        assert_shows(to, 0, 0, beneath);
        vivace_destroy(from);
        vivace_destroy(to);
    }
}

/* Every other rectangle is so wide that a tree is cropped as a tree. */
static void a_copy_takes_a_rectangle(void **state) {
    (void)state;
    static picture cells;
    for (uint64_t seed = 0, i = 0; i < 40; i++) {
        vivace_universe *universe = random_soup(&seed, i / 2 % 2 ? "345/2/6" : "Life", cells);
        vivace_rect rect = random_part(&seed, (vivace_rect){-REACH, -REACH, 200, 200});
        rect.width = i % 2 ? UINT64_MAX : rect.width;
        assert_ok(universe, vivace_copy(universe, universe, &rect));
        for (int64_t y = CORNER; y < CORNER + SIDE; y++)
            for (int64_t x = CORNER; x < CORNER + SIDE; x++)
                if (x < rect.x || (uint64_t)(x - rect.x) >= rect.width ||
                    (uint64_t)(y - rect.y) >= rect.height)
                    cells[y - CORNER][x - CORNER] = 0;
        assert_shows(universe, 0, 0, cells);
        vivace_destroy(universe);
    }
}

/* A square of side 2^level about (0, 0), with a block in each 8x8. It has 4^(level - 2) cells. */
static vivace_universe *field_of_blocks(int level) {
    char *text = malloc(64 * (size_t)level);
    char *end = stpcpy(text, "[M2]\n$.**$.**$\n");
    for (int line = 1; line <= level - 3; line++)
        end += sprintf(end, "%d %d %d %d %d\n", line + 3, line, line, line, line);
    vivace_universe *universe = vivace_create();
    reconfigure(universe, "auto", 1, 16 << 20);
    load_text(universe, text);
    free(text);
    return universe;
}

static void assert_population(vivace_universe *universe, const char *expected) {
    vivace_int population;
    assert_ok(universe, vivace_population(universe, &population));
    assert_number(&population, expected);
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

static void a_huge_tree_is_never_unpacked(void **state) {
    (void)state;
    static const struct {
        int level;
        const char *cells, *twice;
    } fields[] = {{60, "2^116", "2^117"}, {400, "2^796", "2^797"}};
    for (size_t i = 0; i < COUNT(fields); i++) {
        vivace_universe *field = field_of_blocks(fields[i].level);
        vivace_universe *twin = field_of_blocks(fields[i].level);
        for (int turns = 1; turns <= 4; turns++) {
            assert_ok(field, vivace_transform(field, VIVACE_CLOCKWISE, INT64_MAX, 12345));
            expect(field, twin, turns == 4);
        }
        assert_ok(field, vivace_paste(field, field, 4, 3, VIVACE_PASTE_OVER));
        assert_ok(field, vivace_advance(field, 1000));
        assert_population(field, fields[i].twice);
        assert_ok(field, vivace_set_rule(field, "LifeHistory"));
        assert_ok(field, vivace_paste(field, twin, 4, 3, VIVACE_PASTE_TOGGLE));
        assert_ok(field, vivace_set_rule(field, "Life"));
        expect(field, twin, true);
        const vivace_rect part = {-4321, 1 - (INT64_C(1) << 50), INT64_C(1) << 40,
                                  INT64_C(1) << 52};
        assert_ok(twin, vivace_copy(twin, field, &part));
        assert_population(twin, "2^88");
        assert_ok(field, vivace_clear(field, &part));
        assert_ok(field, vivace_paste(field, twin, 0, 0, VIVACE_PASTE_TOGGLE));
        assert_population(field, fields[i].cells);
        vivace_destroy(field);
        vivace_destroy(twin);
    }
}

static void shifts_go_past_64_bits_and_back(void **state) {
    (void)state;
    vivace_universe *moved = glider_after("tiles", "0");
    vivace_universe *flown = glider_after("hash", "2^70");
    for (int i = 0; i < 64; i++)
        assert_ok(moved, vivace_transform(moved, VIVACE_NO_TURN, 1LL << 62, -(1LL << 62)));
    expect(moved, flown, true);
    assert_ok(moved, vivace_advance(moved, 4)); /* as blocks, about another origin */
    assert_ok(moved, vivace_paste(moved, flown, 1, -1, VIVACE_PASTE_TOGGLE));
    assert_int_equal(population_of(moved), 0);
    vivace_destroy(moved);
    vivace_destroy(flown);
}

static void what_the_rule_lacks_is_refused(void **state) {
    (void)state;
    vivace_universe *torus = glider_after("auto", "0");
    vivace_universe *twin = glider_after("auto", "0");
    vivace_universe *field = field_of_blocks(60);
    assert_ok(torus, vivace_set_rule(torus, "B3/S23:T20,20"));
    assert_int_equal(vivace_transform(torus, VIVACE_NO_TURN, 8, 0), VIVACE_BAD_ARGUMENT);
    assert_int_equal(vivace_paste(torus, field, 0, 0, VIVACE_PASTE_OVER), VIVACE_BAD_ARGUMENT);
    assert_ok(field, vivace_set_rule(field, "345/2/6"));
    assert_ok(field, vivace_set_cell(field, 0, 0, 2));
    assert_int_equal(vivace_paste(twin, field, 0, 0, VIVACE_PASTE_OVER), VIVACE_BAD_INPUT);
    assert_ok(torus, vivace_set_rule(torus, "Life"));
    expect(torus, twin, true);
    assert_ok(torus, vivace_set_rule(torus, "B3/S23:T20,20"));
    assert_ok(twin, vivace_set_cell(twin, 99, 0, 1));
    assert_ok(torus, vivace_paste(torus, twin, 0, 0, VIVACE_PASTE_ERASE));
    assert_int_equal(population_of(torus), 0);
    vivace_destroy(torus);
    vivace_destroy(twin);
    vivace_destroy(field);
}

/* Each budget stops the paste at another zone. */
static void a_sparse_paste_is_whole_or_not_at_all(void **state) {
    (void)state;
    vivace_universe *piece = vivace_create();
    for (int64_t i = 0; i < 200; i++)
        assert_ok(piece, vivace_set_cell(piece, 1000 * i, 500 * i, 1));
    static const char *const engines[] = {"tiles", "dense", "triplets"};
    for (size_t i = 0; i < COUNT(engines); i++) {
        vivace_universe *universe = glider_after(engines[i], "1");
        vivace_universe *twin = glider_after("tiles", "1");
        size_t budget = vivace_memory_used(universe);
        for (;; budget += budget / 16) {
            reconfigure(universe, engines[i], 1, budget);
            if (vivace_paste(universe, piece, 9, 9, VIVACE_PASTE_OVER) == VIVACE_OK)
                break;
            reconfigure(universe, engines[i], 1, 0);
            expect(universe, twin, true);
        }
        assert_int_equal(population_of(universe), 205);
        vivace_destroy(universe);
        vivace_destroy(twin);
    }
    vivace_destroy(piece);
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
        cmocka_unit_test(every_turn_moves_each_cell),
        cmocka_unit_test(a_paste_changes_the_cells_beneath),
        cmocka_unit_test(a_copy_takes_a_rectangle),
        cmocka_unit_test(equality_follows_cells_and_rule),
        cmocka_unit_test(a_huge_tree_is_never_unpacked),
        cmocka_unit_test(shifts_go_past_64_bits_and_back),
        cmocka_unit_test(what_the_rule_lacks_is_refused),
        cmocka_unit_test(a_sparse_paste_is_whole_or_not_at_all),
        cmocka_unit_test(a_withdrawn_request_cancels_nothing),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
