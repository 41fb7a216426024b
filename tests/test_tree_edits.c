/* Cropping, clearing, turning and pasting trees: against blocks, and where blocks could not go. */
#include <stdio.h>
#include <string.h>

#include "support.h"

static const vivace_rect FIELD = {-150, -150, 300, 300};

static vivace_universe *copy_of(vivace_universe *from, const vivace_rect *within) {
    vivace_universe *copy = vivace_create();
    assert_ok(copy, vivace_copy(copy, from, within));
    return copy;
}

/* A soup, and far from it a block that makes the pattern wide. Both twins have the same cells. */
static void make_twins(uint64_t *seed, const char *rule, vivace_universe *twins[2]) {
    vivace_rect soup = random_part(seed, FIELD);
    int64_t far = INT64_C(1) << random_between(seed, 21, 60);
    for (int i = 0; i < 2; i++) {
        twins[i] = universe_with(i ? "hash" : "tiles", VIVACE_SIMD_BEST, 1);
        assert_ok(twins[i], vivace_set_rule(twins[i], rule));
        assert_ok(twins[i], vivace_randomize(twins[i], soup, 0.4, *seed));
        assert_ok(twins[i], vivace_randomize(twins[i], (vivace_rect){far, -far / 3, 2, 2}, 1, 0));
        assert_ok(twins[i], vivace_advance(twins[i], 2));
    }
}

static void assert_twins(vivace_universe *twins[2]) {
    bool equal = false;
    assert_ok(twins[0], vivace_equal(twins[0], twins[1], &equal));
    assert_true(equal);
}

static void trees_end_up_as_blocks_do(void **state) {
    (void)state;
    uint64_t seed = 3;
    for (int round = 0; round < 48; round++) {
        const char *rule = round / 24 ? "345/2/6" : "Life";
        vivace_universe *wholes[2];
        vivace_universe *pieces[2];
        make_twins(&seed, rule, wholes);
        make_twins(&seed, rule, pieces);
        int64_t unit = round % 5 ? 1 : 64;
        int64_t dx = random_between(&seed, -99, 99) * unit;
        int64_t dy = random_between(&seed, -99, 99) * unit;
        vivace_rect rect = random_part(&seed, FIELD);
        rect.width += UINT64_C(1) << 40;
        rect.x -= round % 2 ? INT64_C(1) << 40 : 0;
        for (int i = 0; i < 2; i++)
            assert_ok(pieces[i], vivace_transform(pieces[i], round % 8, dy, dx));
        assert_twins(pieces);
        for (int i = 0; i < 2; i++)
            assert_ok(wholes[i], vivace_paste(wholes[i], pieces[i], dx, dy, round % 3));
        assert_twins(wholes);
        for (int i = 0; i < 2; i++) {
            assert_ok(pieces[i], vivace_copy(pieces[i], wholes[i], &rect));
            assert_ok(wholes[i], vivace_clear(wholes[i], &rect));
        }
        assert_twins(pieces);
        assert_twins(wholes);
        for (int i = 0; i < 2; i++) {
            vivace_destroy(wholes[i]);
            vivace_destroy(pieces[i]);
        }
    }
}

/* A block in every square of 8x8, around (0, 0). */
static void load_carpet(vivace_universe *universe, int level) {
    char text[4000] = "[M2]\n$.**$.**$\n";
    for (int i = 4, id = 1; i <= level; i++, id++)
        (void)snprintf(text + strlen(text), sizeof text - strlen(text), "%d %d %d %d %d\n", i, id,
                       id, id, id);
    load_text(universe, text);
}

static void assert_population(vivace_universe *universe, const char *expected) {
    vivace_int population;
    assert_ok(universe, vivace_population(universe, &population));
    assert_number(&population, expected);
}

static void a_vast_tree_is_never_unpacked(void **state) {
    vivace_universe *universe = *state;
    reconfigure(universe, "auto", 1, 16 << 20);
    load_carpet(universe, 60);
    vivace_universe *piece = copy_of(universe, NULL);
    assert_ok(piece, vivace_transform(piece, VIVACE_CLOCKWISE, 0, 4));
    assert_ok(universe, vivace_paste(universe, piece, 0, 0, VIVACE_PASTE_OVER));
    assert_population(universe, "2^117");
    assert_ok(universe, vivace_paste(universe, piece, 0, 0, VIVACE_PASTE_TOGGLE));
    assert_population(universe, "2^116");

    load_carpet(universe, 100);
    const vivace_rect rect = {3, 5, UINT64_C(1) << 50, UINT64_C(1) << 40};
    assert_ok(piece, vivace_copy(piece, universe, &rect));
    assert_population(piece, "2^86");
    assert_ok(universe, vivace_clear(universe, &rect));
    assert_ok(universe, vivace_paste(universe, piece, 0, 0, VIVACE_PASTE_TOGGLE));
    assert_population(universe, "2^196");
    assert_ok(universe, vivace_set_rule(universe, "LifeHistory"));
    assert_ok(universe, vivace_paste(universe, piece, 0, 0, VIVACE_PASTE_ERASE));
    assert_ok(universe, vivace_set_rule(universe, "Life"));
    assert_ok(universe, vivace_paste(universe, piece, 0, 0, VIVACE_PASTE_TOGGLE));
    assert_population(universe, "2^196");

    assert_ok(universe, vivace_clear(universe, NULL));
    assert_ok(universe, vivace_set_rule(universe, "B3/S23:T100,100"));
    assert_int_equal(vivace_paste(universe, piece, 0, 0, VIVACE_PASTE_OVER), VIVACE_BAD_ARGUMENT);
    vivace_destroy(piece);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(trees_end_up_as_blocks_do),
        cmocka_unit_test_setup_teardown(a_vast_tree_is_never_unpacked, set_up_universe,
                                        tear_down_universe),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
