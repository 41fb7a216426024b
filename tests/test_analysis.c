/* Identifying and settling, against known objects and the reference. */
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "support.h"

static const char R_PENTOMINO[] = "b2o$2o$bo!";
static const char GUN[] = "24bo$22bobo$12b2o6b2o12b2o$11bo3bo4b2o12b2o$2o8bo5bo3b2o$"
                          "2o8bo3bob2o4bobo$10bo5bo7bo$11bo3bo$12b2o!";

static void load(vivace_universe *universe, const char *text, const char *rule) {
    assert_ok(universe, vivace_load_memory(universe, text, strlen(text), rule));
}

static vivace_identity identity_of(vivace_universe *universe, const char *text, const char *rule) {
    vivace_identity identity;
    load(universe, text, rule);
    assert_ok(universe, vivace_identify(universe, NULL, NULL, &identity));
    return identity;
}

static vivace_settlement settlement_of(vivace_universe *universe, const char *text,
                                       const char *rule) {
    vivace_settlement settlement;
    load(universe, text, rule);
    assert_ok(universe, vivace_settle(universe, NULL, &(vivace_limits){4000, 0}, &settlement));
    return settlement;
}

static void turn(vivace_universe *universe, unsigned orientation) {
    vivace_rect box = bounds_of(universe);
    box.width = box.height = box.width > box.height ? box.width : box.height;
    size_t side = box.width;
    uint8_t *cells = calloc(2, side * side);
    assert_ok(universe, vivace_get_cells(universe, box, cells, side));
    for (size_t i = 0; i < side * side; i++) {
        size_t x = orientation & 1 ? side - 1 - i % side : i % side;
        size_t y = orientation & 2 ? side - 1 - i / side : i / side;
        cells[side * side + (orientation & 4 ? x * side + y : y * side + x)] = cells[i];
    }
    assert_ok(universe, vivace_set_cells(universe, box, cells + side * side, side));
    free(cells);
}

static void test_codes_survive_any_phase_and_orientation(void **state) {
    vivace_universe *universe = *state;
    FILE *table = fopen("files/objects.tsv", "r");
    assert_non_null(table);
    uint64_t seed = 1;
    size_t rows = 0;
    for (char line[400]; fgets(line, sizeof line, table); rows++) {
        char *tab = strchr(line, '\t');
        *tab = '\0';
        int64_t period = strtol(tab + 1, NULL, 10);
        assert_ok(universe, vivace_load(universe, line, NULL));
        assert_ok(universe, vivace_advance(universe, (uint64_t)random_between(&seed, 0, period)));
        turn(universe, (unsigned)random_between(&seed, 0, 7));
        vivace_identity identity;
        assert_ok(universe, vivace_identify(universe, NULL, NULL, &identity));
        assert_string_equal(identity.apgcode, line);
        assert_int_equal(identity.period, period);
        assert_int_equal(identity.onset, 0);
    }
    assert_int_equal(rows, 183);
    (void)fclose(table);
}

static void test_identities(void **state) {
    vivace_identity it = identity_of(*state, "xq4_153", NULL);
    assert_string_equal(it.speed, "c/4 diagonal");
    assert_string_equal(it.max_rule, "B3678/S0235678");
    assert_true(it.heat == 4 && it.min_population == 5 && generation_of(*state) == 0);
    assert_string_equal(identity_of(*state, "xq4_6frc", NULL).speed, "c/2 orthogonal");
    it = identity_of(*state, "4o!", NULL);
    assert_true(it.kind == VIVACE_STILL_LIFE && it.onset == 2);
    it = identity_of(*state, "6bob$2o6b$bo3b3o!", NULL);
    assert_true(it.kind == VIVACE_DIES_OUT && it.onset == 130);
    it = identity_of(*state, GUN, NULL);
    assert_true(it.kind == VIVACE_GUN && it.period == 30 && it.growth == 5);
    it = identity_of(*state, "6bo$4bob2o$4bobo$4bo$2bo$obo!", NULL);
    assert_int_equal(it.kind, VIVACE_LINEAR_GROWTH);
    assert_string_equal(it.apgcode, "yl144_1_16_afb5f3db909e60548f086e22ee3353ac");
    assert_int_equal(identity_of(*state, "2o$o!", "B1/S012345678").kind, VIVACE_UNKNOWN);
    assert_int_equal(identity_of(*state, "o!", "W4").kind, VIVACE_LINEAR_GROWTH);
    load(*state, "bo$2bo$3o!", "B3/S23:T8,8");
    assert_ok(*state, vivace_identify(*state, NULL, &(vivace_limits){32, 0}, &it));
    assert_int_equal(it.period, 32);
}

static void test_other_rules_and_grids(void **state) {
    vivace_identity it = identity_of(*state, "2A$2B!", "/2/3");
    assert_string_equal(it.speed, "c orthogonal");
    assert_string_equal(it.apgcode, "xq1_03_3");
    assert_string_equal(identity_of(*state, "xq1_03_3", "/2/3").apgcode, "xq1_03_3");
    assert_string_equal(identity_of(*state, "bo$2bo$3o!", "LifeHistory").apgcode, "xq4_153");
    assert_string_equal(identity_of(*state, "bo$2bo$3o!", "LifeInvestigator").apgcode, "xq4_153");
    it = identity_of(*state, "bo$2bo$3o!", "B3/S23:T8,8");
    assert_true(it.kind == VIVACE_OSCILLATOR && it.period == 32 && !it.apgcode);
    assert_string_equal(identity_of(*state, "3o!", "B3/S23:T8,8").apgcode, "xp2_7");
    vivace_settlement settlement;
    assert_int_equal(vivace_settle(*state, NULL, NULL, &settlement), VIVACE_UNSUPPORTED);
    assert_int_equal(vivace_load(*state, "xq1_03_3", NULL), VIVACE_BAD_INPUT);
    assert_int_equal(vivace_load(*state, "xs4_3y", NULL), VIVACE_BAD_INPUT);
}

static void test_selection_and_cancelling(void **state) {
    vivace_identity it;
    load(*state, "#CXRLE Pos=0,0\n2o5b3o$2o!", NULL);
    assert_ok(*state, vivace_identify(*state, &(vivace_rect){0, 0, 4, 4}, NULL, &it));
    assert_string_equal(it.name, "block");
    vivace_cancel(*state);
    assert_int_equal(vivace_identify(*state, NULL, NULL, &it), VIVACE_CANCELLED);
}

static void test_a_tree_with_too_many_cells(void **state) {
    char text[500] = "[M2]\n**$**$\n";
    for (int level = 4, node = 1; level <= 20; level++, node++)
        (void)snprintf(text + strlen(text), 64, "%d %d %d %d %d\n", level, node, node, node, node);
    load(*state, text, NULL);
    vivace_identity it;
    assert_int_equal(vivace_identify(*state, NULL, NULL, &it), VIVACE_TOO_LARGE);
}

static void test_settlements(void **state) {
    vivace_settlement end = settlement_of(*state, R_PENTOMINO, NULL);
    assert_true(end.lifespan == 1103 && end.population == 116 && end.object_count == 7);
    assert_true(end.objects[0].count == 8 && end.objects[1].count == 6);
    end = settlement_of(*state, "2ob2o$2ob2o!", NULL);
    assert_true(end.lifespan == 0 && end.object_count == 1 && end.objects[0].count == 2);
    assert_string_equal(settlement_of(*state, "2o$o2bo$2b2o!", NULL).objects->apgcode, "xs6_39c");
    end = settlement_of(*state, GUN, NULL);
    assert_true(!end.settled && end.object_count == 1);
    assert_memory_equal(end.objects->apgcode, "yl30_1_5_", 9);
    /* The population is steady for 2,000 generations, until the glider reaches the block. */
    end = settlement_of(*state, "bo$2bo$3o500$501b2o$501b2o!", NULL);
    assert_true(end.lifespan > 1990);
}

/* Such a rule has no table of births, so objects are split by running them. */
static void test_life_as_a_range_rule(void **state) {
    static const char RULE[] = "R1,C0,M0,S2..3,B3..3,NM";
    vivace_settlement end = settlement_of(*state, R_PENTOMINO, RULE);
    assert_true(end.lifespan == 1103 && end.population == 116 && end.object_count == 7);
    end = settlement_of(*state, "2ob2o$2obo2bo$5b2o!", RULE);
    assert_int_equal(end.object_count, 2);
    assert_string_equal(end.objects[0].apgcode, "xs4_33");
    assert_string_equal(end.objects[1].apgcode, "xs6_39c");
}

/* The lifespan's population is the reference's, and from then on is that of the objects. */
static void test_soups_against_the_reference(void **state) {
    uint64_t seed = 5;
    size_t compared = 0;
    for (int i = 0; i < 40; i++) {
        reference world = reference_create(1 << 3 | i % 2 << 6, 1 << 2 | 1 << 3, 0, 140, 140);
        for (int cell = 0; cell < 36; cell++)
            *reference_cell(&world, cell % 6, cell / 6) = (uint8_t)random_between(&seed, 0, 1);
        load(*state, "x = 0, y = 0\n!", NULL);
        copy_reference(*state, &world);
        vivace_settlement end;
        assert_ok(*state, vivace_settle(*state, NULL, &(vivace_limits){200, 0}, &end));
        if (end.settled && end.lifespan < 120) {
            reference_advance(&world, end.lifespan);
            uint64_t population = 0;
            for (size_t cell = 0; cell < 140 * 140; cell++)
                population += world.cells[cell];
            assert_int_equal(population, end.population);
            uint64_t lifespan = end.lifespan;
            assert_ok(*state, vivace_advance(*state, lifespan - (lifespan > 0)));
            assert_ok(*state, vivace_settle(*state, NULL, NULL, &end));
            assert_int_equal(end.lifespan, lifespan > 0);
            compared++;
        }
        free(world.cells);
    }
    assert_true(compared > 20);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(test_codes_survive_any_phase_and_orientation),
        cmocka_unit_test(test_identities),
        cmocka_unit_test(test_other_rules_and_grids),
        cmocka_unit_test(test_selection_and_cancelling),
        cmocka_unit_test(test_a_tree_with_too_many_cells),
        cmocka_unit_test(test_settlements),
        cmocka_unit_test(test_life_as_a_range_rule),
        cmocka_unit_test(test_soups_against_the_reference),
    };
    return cmocka_run_group_tests(tests, set_up_universe, tear_down_universe);
}
