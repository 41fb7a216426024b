#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "support.h"

static const char *const FORMATS[] = {"rle",    "mc",    "cells",    "lif",
                                      "rle.gz", "mc.gz", "cells.gz", "lif.gz"};

typedef struct file {
    char *data;
    size_t size;
} file;

static file save(vivace_universe *universe, const char *format) {
    file saved;
    assert_ok(universe, vivace_save_memory(universe, format, &saved.data, &saved.size));
    return saved;
}

static void load(vivace_universe *universe, const char *text) {
    assert_ok(universe, vivace_load_memory(universe, text, strlen(text), NULL));
}

static void assert_saves_as(vivace_universe *universe, const char *format, const char *expected) {
    file saved = save(universe, format);
    assert_string_equal(saved.data, expected);
    free(saved.data);
}

static void save_and_reopen(vivace_universe *universe, const char *format) {
    file saved = save(universe, format);
    load(universe, "o!");
    assert_ok(universe, vivace_load_memory(universe, saved.data, saved.size, NULL));
    free(saved.data);
}

static void each_format_has_its_known_text(void **state) {
    load(*state, "#CXRLE Pos=-1,-2 Gen=5\n#N a\n#C Rule: B2/S\nx = 0, y = 0, rule = 23/36:T9,8\n"
                 "b2o2$o!");
    assert_saves_as(*state, "cells",
                    "!Name: a\n! Rule: B2/S\n!Rule: B36/S23:T9,8\n!CXRLE Pos=-1,-2 Gen=5\n"
                    ".OO\n.\nO\n");
    assert_saves_as(*state, "lif",
                    "#Life 1.06\n#D Name: a\n#D Rule: B2/S\n#R B36/S23:T9,8\n#CXRLE Gen=5\n"
                    "0 -2\n1 -2\n-1 0\n");
    load(*state, "#Oscillator\n3o!");
    assert_saves_as(*state, "cells", "!Oscillator\nOOO\n");
    load(*state, "2o!");
    assert_saves_as(*state, "rle", "x = 2, y = 1, rule = B3/S23\n2o!\n");
    assert_saves_as(*state, "cells", "OO\n");
    assert_saves_as(*state, "lif", "#Life 1.06\n0 0\n1 0\n");
}

static void fill_with_runs(const reference *world, uint64_t *seed, int64_t longest) {
    int64_t size = (int64_t)(world->area.width * world->area.height);
    for (int64_t at = 0, count; at < size; at += count) {
        count = random_between(seed, 1, longest);
        count = count < size - at ? count : size - at;
        memset(world->cells + at, (int)random_between(seed, 0, 1), (size_t)count);
    }
}

static void assert_lines_are_full(const char *rle) {
    const char *line = strchr(strstr(rle, "rule"), '\n') + 1;
    for (const char *end; (end = strchr(line, '\n'))[1]; line = end + 1) {
        size_t next_run = strspn(end + 1, "0123456789") + 1;
        assert_in_range(end - line, 71 - next_run, 70);
    }
}

static void random_patterns_survive_every_format(void **state) {
    uint64_t seed = 1;
    for (int round = 0; round < 120; round++) {
        int width = (int)random_between(&seed, 1, round % 5 ? 300 : 9000);
        reference world = reference_create(1 << 3 | (unsigned)random_between(&seed, 0, 1) << 6,
                                           3 << 2, "TP"[random_between(&seed, 0, 2)], width,
                                           (int)random_between(&seed, 1, 60000 / (width + 300)));
        fill_with_runs(&world, &seed, INT64_C(1) << random_between(&seed, 0, 11));
        load(*state, "!");
        copy_reference(*state, &world);
        file before = save(*state, "rle");
        assert_lines_are_full(before.data);
        save_and_reopen(*state, FORMATS[round % COUNT(FORMATS)]);
        assert_matches(*state, &world, FORMATS[round % COUNT(FORMATS)]);
        assert_saves_as(*state, "rle", before.data);
        free(before.data);
        free(world.cells);
    }
}

static void place_generation_and_comments_survive_every_format(void **state) {
    static const char *const texts[] = {
        "x = 0, y = 0, rule = B2/S:P5,5\n!\n",
        "#CXRLE Pos=0,0\nx = 1, y = 1, rule = B3/S23:T9,9\no!\n",
        "#CXRLE Pos=-9223372036854775808,9223372036854775807\nx = 2, y = 2, rule = B3/S23\nbo$o!\n",
        "#CXRLE Pos=-1000000000000000000000000000000000000000000001,36893488147419103233 "
        "Gen=1000000000000000000000000000000000000000000000\n"
        "#N a\n#O Ren\xE9\n#C\n#C CXRLE Gen=1\n#C Rule: B2/S\n#C   indented\n"
        "x = 72, y = 3, rule = B36/S23\n71bo2$o!\n",
    };
    for (size_t i = 0; i < COUNT(texts) * COUNT(FORMATS); i++) {
        load(*state, texts[i / COUNT(FORMATS)]);
        save_and_reopen(*state, FORMATS[i % COUNT(FORMATS)]);
        assert_saves_as(*state, "rle", texts[i / COUNT(FORMATS)]);
    }
}

/* Such a file must also save as the same bytes again. */
static void far_patterns_of_any_rule_survive_every_format(void **state) {
    static const struct {
        const char *rule;
        bool bounded;
    } RULES[] = {
        {"B017/S01", false},
        {"B2-a/S12", false},
        {"MAPJDPykg", false},
        {"R2,C2,S6-9,12,B7-8,NC", false},
        {"345/2/256", false},
        {"LifeSuper", false},
        {"WireWorld", false},
        {"B3/S23:T0,200", true},
        {"B2/S34H:T201-7,200", true},
        {"W110:K200*+1,2000000000", true},
        {"/2/3:C200,333", true},
        {"LifeHistory:S200", true},
        {"R3,C9,M1,S3..9,B4..7,NN:P200,200", true},
    };
    static char text[40000];
    uint64_t seed = 5;
    vivace_universe *original = vivace_create();
    for (size_t i = 0; i < COUNT(RULES) * COUNT(FORMATS); i++) {
        const char *format = FORMATS[i % COUNT(FORMATS)];
        char *at = stpcpy(text, "#CXRLE Pos=");
        for (int axis = 0; axis < 2; axis++) {
            int digits = RULES[i / COUNT(FORMATS)].bounded ? 1 : 1 << random_between(&seed, 0, 9);
            at += sprintf(at, "%c1%0*d", "+-"[random_between(&seed, 0, 1)], digits, 7);
            *at++ = ", "[axis];
        }
        char power[16];
        (void)sprintf(power, "3^%d", (int)random_between(&seed, 0, 10000));
        at += sprintf(at, "Gen=%s\n#C %0*d\n", power, (int)random_between(&seed, 1, 20000), 0);
        at += sprintf(at, "x = 0, y = 0, rule = %s\n", RULES[i / COUNT(FORMATS)].rule);
        assert_ok(original, vivace_set_rule(original, RULES[i / COUNT(FORMATS)].rule));
        bool has_states = vivace_states(original) > 2;
        for (int run = 0; run < 40; run++)
            at += sprintf(at, "%d%c%s", (int)random_between(&seed, 1, 14),
                          (has_states ? ".AB" : "boo")[random_between(&seed, 0, 2)],
                          run % 5 == 4 ? "3$" : "");
        load(original, text);
        if (!has_states || strchr("rm", format[0])) {
            file saved = save(original, format);
            assert_ok(*state, vivace_load_memory(*state, saved.data, saved.size, NULL));
            bool equal = false;
            vivace_int generation;
            assert_ok(*state, vivace_equal(*state, original, &equal));
            assert_true(equal);
            vivace_generation(*state, &generation);
            assert_number(&generation, power);
            file again = save(*state, format);
            assert_int_equal(again.size, saved.size);
            assert_memory_equal(again.data, saved.data, saved.size);
            free(again.data);
            free(saved.data);
        }
        load(original, "!");
    }
    vivace_destroy(original);
}

static void gaps_cost_nothing_and_plaintext_refuses_them(void **state) {
    static const char text[] = "x = 18446744073709551618, y = 1099511627777, rule = B3/S23\n"
                               "o18446744073709551616bo1099511627776$o!\n";
    load(*state, text);
    save_and_reopen(*state, "lif");
    assert_saves_as(*state, "rle", text);
    assert_in_range(vivace_memory_used(*state), 1, 10000);
    file saved;
    assert_int_equal(vivace_save_memory(*state, "cells", &saved.data, &saved.size),
                     VIVACE_TOO_LARGE);
}

static void gaps_earn_no_padding_in_an_engine(void **state) {
    load(*state, "3o100000$100000b3o!");
    assert_ok(*state, vivace_advance(*state, 2));
    file saved = save(*state, "rle.gz");
    assert_in_range(saved.size, 1, 200);
    free(saved.data);
}

static void a_rule_file_may_be_named_like_a_placeholder(void **state) {
    load(*state, "x = 0, y = 0, rule = Standard\n3o!\n@RULE Standard\n@TABLE\nn_states:2\n"
                 "neighborhood:vonNeumann\nsymmetries:none\n010001\n");
    for (size_t i = 0; i < sizeof FORMATS / sizeof *FORMATS; i++) {
        save_and_reopen(*state, FORMATS[i]);
        assert_string_equal(vivace_rule(*state), "Standard");
    }
}

static void a_pattern_too_wide_to_read_back_needs_macrocell(void **state) {
    load(*state, "#Life 1.06\n1108251960717414231403 0\n1100591621717340603425 0\n"
                 "1180195620717411303426 0\n");
    file saved;
    assert_int_equal(vivace_save_memory(*state, "rle", &saved.data, &saved.size), VIVACE_TOO_LARGE);
    assert_int_equal(vivace_save_memory(*state, "lif", &saved.data, &saved.size), VIVACE_TOO_LARGE);
    save_and_reopen(*state, "mc");
    assert_int_equal(population_of(*state), 3);
}

static void saving_does_not_disturb_a_run(void **state) {
    load(*state, "b2o$2o$bo!");
    assert_ok(*state, vivace_advance(*state, 500));
    file saved = save(*state, "rle");
    for (int resumed = 0; resumed < 2; resumed++) {
        assert_ok(*state, vivace_advance(*state, 603));
        assert_int_equal(generation_of(*state), 1103);
        assert_int_equal(population_of(*state), 116);
        load(*state, saved.data);
    }
    free(saved.data);
}

static void set_budget(vivace_universe *universe, size_t bytes) {
    vivace_options options = vivace_defaults();
    options.memory = bytes;
    assert_ok(universe, vivace_configure(universe, &options));
}

/* The budget grows by the smallest allocation, so that each one in turn is the one that fails. */
static void a_gzip_cut_at_any_length_is_refused(void **state) {
    (void)state;
    vivace_universe *both[] = {vivace_create(), vivace_create()};
    assert_ok(both[0], vivace_randomize(both[0], (vivace_rect){-9, -9, 40, 30}, 0.4, 1));
    load_text(both[1], "3o!");
    for (size_t i = COUNT(FORMATS) / 2; i < COUNT(FORMATS); i++) {
        char *data = NULL;
        size_t size = 0;
        assert_ok(both[0], vivace_save_memory(both[0], FORMATS[i], &data, &size));
        for (size_t length = 0; length < size; length++) {
            assert_int_equal(vivace_load_memory(both[1], data, length, NULL), VIVACE_BAD_INPUT);
            assert_true(length < 2 || strstr(vivace_message(both[1]), "gzip"));
            assert_int_equal(population_of(both[1]), 3);
        }
        print_message("%s: %zu lengths\n", FORMATS[i], size);
        free(data);
    }
    vivace_destroy(both[0]);
    vivace_destroy(both[1]);
}

static void running_out_of_memory_leaks_nothing(void **state) {
    for (size_t i = 0; i < COUNT(FORMATS); i++) {
        load(*state, "#C a\nx = 0, y = 0, rule = B3/S23:T999,999\n700o99$bo!");
        file good = save(*state, FORMATS[i]);
        size_t used = vivace_memory_used(*state);
        for (int loading = 0; loading < 2; loading++)
            for (size_t budget = used;; budget += 64) {
                set_budget(*state, budget);
                file saved = {NULL, 0};
                vivace_status status =
                    loading ? vivace_load_memory(*state, good.data, good.size, NULL)
                            : vivace_save_memory(*state, FORMATS[i], &saved.data, &saved.size);
                free(saved.data);
                assert_int_equal(population_of(*state), 701);
                if (status == VIVACE_OK)
                    break;
                assert_int_equal(status, VIVACE_NO_MEMORY);
                assert_non_null(strstr(vivace_message(*state), "out of memory"));
                assert_int_equal(vivace_memory_used(*state), used);
            }
        set_budget(*state, 0);
        free(good.data);
    }
}

static void a_cancelled_save_leaves_nothing_behind(void **state) {
    char folder[] = "/tmp/vivace-test-XXXXXX";
    assert_non_null(mkdtemp(folder));
    char path[64];
    (void)snprintf(path, sizeof path, "%s/a.rle", folder);
    vivace_cancel(*state);
    assert_int_equal(vivace_save(*state, path), VIVACE_CANCELLED);
    assert_int_equal(rmdir(folder), 0);
}

static void *cancel_soon(void *universe) {
    usleep(20000);
    vivace_cancel(universe);
    return NULL;
}

static void pipes_neither_hang_nor_kill(void **state) {
    int ends[2];
    assert_int_equal(pipe(ends), 0);
    pthread_t thread;
    assert_int_equal(pthread_create(&thread, NULL, cancel_soon, *state), 0);
    assert_int_equal(vivace_load_fd(*state, ends[0], "silent", NULL), VIVACE_CANCELLED);
    pthread_join(thread, NULL);
    close(ends[0]);
    assert_int_equal(vivace_save_fd(*state, ends[1], "rle"), VIVACE_IO_FAILED);
    close(ends[1]);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(each_format_has_its_known_text),
        cmocka_unit_test(random_patterns_survive_every_format),
        cmocka_unit_test(place_generation_and_comments_survive_every_format),
        cmocka_unit_test(far_patterns_of_any_rule_survive_every_format),
        cmocka_unit_test(gaps_cost_nothing_and_plaintext_refuses_them),
        cmocka_unit_test(gaps_earn_no_padding_in_an_engine),
        cmocka_unit_test(a_rule_file_may_be_named_like_a_placeholder),
        cmocka_unit_test(a_pattern_too_wide_to_read_back_needs_macrocell),
        cmocka_unit_test(saving_does_not_disturb_a_run),
        cmocka_unit_test(a_gzip_cut_at_any_length_is_refused),
        cmocka_unit_test(running_out_of_memory_leaks_nothing),
        cmocka_unit_test(a_cancelled_save_leaves_nothing_behind),
        cmocka_unit_test(pipes_neither_hang_nor_kill),
    };
    return cmocka_run_group_tests(tests, set_up_universe, tear_down_universe);
}
