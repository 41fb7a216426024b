#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "support.h"

static vivace_status load(vivace_universe *universe, const char *text, const char *rule) {
    return vivace_load_memory(universe, text, strlen(text), rule);
}

/* Compares the pattern as RLE, with or without its comments. */
static void assert_saves_as(vivace_universe *universe, const char *source, const char *expected) {
    char *saved = NULL;
    size_t size = 0;
    assert_ok(universe, vivace_save_memory(universe, "rle", &saved, &size));
    size_t comments = 0;
    const char *text = vivace_comments(universe, &comments);
    char *start = comments ? strstr(saved, text) : saved;
    memmove(start, start + comments, strlen(start + comments) + 1);
    if (strcmp(saved, expected) != 0)
        fail_msg("%s\nreads as\n%s", source, saved);
    free(saved);
}

static void assert_all_read_as(vivace_universe *universe, const char *const *texts, size_t count,
                               const char *expected) {
    for (size_t i = 0; i < count; i++) {
        if (load(universe, texts[i], NULL) != VIVACE_OK)
            fail_msg("%s\n%s", texts[i], vivace_message(universe));
        assert_saves_as(universe, texts[i], expected);
    }
}

static void every_dialect_gives_the_same_cells(void **state) {
    static const char *const texts[] = {
        "x = 3, y = 3, rule = B3/S23\nb2o$2o$bo!\n",
        "x = 3, y = 3, rule = B3/S23 b2o$2o$bo!",
        "x = 3, y = 3, rule = Conway's Life b 2o $ 2o $ bo !",
        "x = 3, y = 3, rule = B3/S23 (Life)\nb2o$2o$bo!",
        "x = 3, y = 3, rule = \nb2o$2o$bo!",
        "X=3;Y=3 b2o$2o$bo",
        "x = 1,000, y = 1,000\nb2o$2o$bo!",
        ("x\xC2\xA0=\xC2\xA0"
         "3, y = 3, rule = B3/S23\xC2\xA0\n\xC2\xA0"
         "b2o$2o$bo\x1A"),
        "#r B36/S23\nx = 3, y = 3, rule = Life\n#r B2/S\nb2o$2o$bo!",
        "#N a\n#CXRLE Pos=9,9\n#R 5 5\nx = 0, y = 0\r.2A$\r#C b\r2A.$.A2$!",
        "#Life is fun\n#Pretty\n#rotated\nx = 3, y = 3\nb2o$2o$bo!",
        "Code: Select all\n\nx = 3, y = 3\nb2o$2o$bo!\n[[ ZOOM 8 ]]",
        "[code]x = 3, y = 3\nb2o$2o$bo![/code]",
        "```\n#C a comment that was\n...\nwrapped\nx = 3, y = 3\nb2o$2o$bo!\n```",
        "b02o$2 o$\nbo!",
        "boo$oo$bo",
        "!Name: r\nb2o$2o$bo!",
        "!Name: r\n.OO\nOO.\n.O.\n",
        "  !Name: r\r\r\n  .oo \r\r\n  oo\r\r\n! between\r\r\n  .o\r\r\n",
        "\n\n.**\n**\n.*",
        "\xEF\xBB\xBF XX\nXX\n X\n",
        "! dblife\n.2O\n2O\n1.O!",
        "#Life 1.05\n#N\n#P\n.**\n\n**\n#P 1 2\n*\n",
        "#P 0 0\n.**\n**.\n.*.\n",
        "#Life 1.06\n1 2\n+2\t0\n1,0\n\n0 1 # west\n1 1\n1 1",
        "#C Xlife\n#R\n1 0\n2 0\n0 1\n1 1\n1 2\n",
        "#Life 1.05\n1 2\n#P 0 0\n.**\n**\n",
        "#Life 1.05\n#R 23/36\n#N\n#P\n.**\n**\n.*\n",
        "!Rule: unknown\n!Rule: n/a\n!Rule: see above\n.OO\nOO.\n.O.\n",
        "#R a c/4 ship\nx = 3, y = 3\nb2o$2o$bo!",
        "xs5_271",
        "\xEF\xBB\xBF#N r\r\n  XS5_271 \r\n#C b\r\n",
    };
    assert_all_read_as(*state, texts, COUNT(texts), "x = 3, y = 3, rule = B3/S23\nb2o$2o$bo!\n");
}

static void every_dialect_gives_the_same_rule_and_place(void **state) {
    static const char *const texts[] = {
        "#CXRLE Pos=-2,1 Gen=1000\nx = 2, y = 1, rule = B36/S23:T8,6\n2o!",
        "#CXRLE Gen=1,000\n#CXRLE Other=1 Pos = -2, 1\nRule = B36 / S23:T8, 6, x = 2 2o!",
        "#CXRLE Pos=-2,1 Gen=1000\nx = 2, y = 1,\nrule = \"HighLife:T8,6\"\n2o!",
        "#CXRLE Pos=-3,0 Gen=1000\n#R 23/36:T8,6\n$b2o!",
        "!Rule: B36/S23:T8,6\n!CXRLE Pos=-2,-1 Gen=1000\n\n11k@!\nOO\n",
        "!Rule: HighLife:T8,6 (a torus)\n!CXRLE Pos=-2,1 Gen=1000\nOO\n",
        "#Life 1.06\n#CXRLE Gen=1000\n-2 1\n-1 1\n#R 23/36:T8,6\n",
    };
    assert_all_read_as(*state, texts, COUNT(texts),
                       "#CXRLE Pos=-2,1 Gen=1000\nx = 2, y = 1, rule = B36/S23:T8,6\n2o!\n");
}

static void patterns_without_a_position_are_centred_on_a_grid(void **state) {
    static const char *const texts[] = {"x = 3, y = 2, rule = Unknown\n3o$o!", "OOO\nO\n",
                                        "xs4_311"};
    for (size_t i = 0; i < COUNT(texts); i++) {
        assert_ok(*state, load(*state, texts[i], "B3/S23:P3,2"));
        assert_saves_as(*state, texts[i],
                        "#CXRLE Pos=-1,-1\nx = 3, y = 2, rule = B3/S23:P3,2\n3o$o!\n");
    }
    assert_ok(*state, load(*state, "x = 0, y = 0, rule = B3/S23:T9,4\no99b9$!", NULL));
    assert_saves_as(*state, "", "#CXRLE Pos=-4,-2\nx = 1, y = 1, rule = B3/S23:T9,4\no!\n");
}

static void comments_are_kept_as_bytes(void **state) {
    static const char *const rows[][2] = {
        {"#N a\n#O Ren\xE9\n#C\n#c b \n# c\no! d\n\n#CXRLE Gen=1",
         "#N a\n#O Ren\xE9\n#C\n#c b \n#C c\n#C d\n#C #CXRLE Gen=1\n"},
        {"!Name: a\n!Author: b\n!\n!c\n!Rule: see above\nO",
         "#N a\n#O b\n#C\n#C c\n#C Rule: see above\n"},
        {"#N\no!", "#N\n"},
        {"#Life 1.05\n#D a\n#N\n#P\n*", "#C a\n"},
    };
    for (size_t i = 0; i < COUNT(rows); i++) {
        size_t size = 0;
        assert_ok(*state, load(*state, rows[i][0], NULL));
        assert_string_equal(vivace_comments(*state, &size), rows[i][1]);
        assert_int_equal(size, strlen(rows[i][1]));
    }
}

static void refusals_name_the_line_and_change_nothing(void **state) {
    static const struct {
        const char *text;
        vivace_status status;
        const char *message;
    } rows[] = {
        {"", VIVACE_BAD_INPUT, ":1: unrecognised format: the file is empty"},
        {"#C a\n#C b\n", VIVACE_BAD_INPUT, ":2: unrecognised format"},
        {"\nHello, world!\n", VIVACE_BAD_INPUT, ":2: unrecognised format: \"Hello, world!\""},
        {"1 2\n3 4\n", VIVACE_BAD_INPUT, ":1: unrecognised format"},
        {"x = 3, y = 3\r\n2o$\r\n2o\x1B[2J!", VIVACE_BAD_INPUT, ":3: unexpected \"\\x1B[2J!\""},
        {"x = 3, y = 3\r\r0o!", VIVACE_BAD_INPUT, ":3: unexpected \"o!\": the repeat count"},
        {"x = 3, y = 3\n2o$12", VIVACE_BAD_INPUT, ":2: the file ends in the middle"},
        {"x = 3, y = 3\n3o\nsent from my phone\n", VIVACE_BAD_INPUT, ":3: there is no \"!\""},
        {"x = 3, y = 3\nBO$2BO$3O!", VIVACE_BAD_INPUT, ":2: unexpected \"O$2BO$3O!\""},
        {"x = 3, y = 3 HighLife\n3o!", VIVACE_BAD_INPUT, ":1: unexpected \"HighLife\""},
        {"x = 3, y = 32o!", VIVACE_BAD_INPUT, ":1: bad size"},
        {"#C\nx = 1, y = 1, rule = B9/S\no!", VIVACE_BAD_INPUT, ":2: bad rule \"B9/S\""},
        {"x = 1, y = 1, rule = B3/S23 torus 8\no!", VIVACE_BAD_INPUT, ":1: bad rule"},
        {"#CXRLE Pos=1\no!", VIVACE_BAD_INPUT, ":1: bad position"},
        {"#CXRLE Gen=-1\no!", VIVACE_BAD_INPUT, ":1: the generation \"-1\""},
        {"#CXRLE Gen=1e9999\no!", VIVACE_TOO_LARGE, ":1: \"1e9999\" is past the limit"},
        {"x = 2, y = 2, rule = Life:T2\n2o$\n3o!", VIVACE_BAD_INPUT,
         ":3: the live cell at (1, 0) is outside"},
        {"#CXRLE Pos=1180591620717411303424,0\n#r Life:T8\no!", VIVACE_BAD_INPUT, "outside"},
        {"#r Life:T300\n301o!", VIVACE_BAD_INPUT, ":2: the live cell at (150, -150) is outside"},
        {"#r Life:T0,4\n9$o!", VIVACE_BAD_INPUT, "where y runs from -2 to 1"},
        {"#r Life:T0,4\n73786976294838206464bo!", VIVACE_TOO_LARGE, "2^65"},
        {"!Rule: HighLife (B36/S23)\nO\n", VIVACE_BAD_INPUT, ":1: bad rule"},
        {"!Rule: Lost\nO\n", VIVACE_BAD_INPUT, "another rule with -r"},
        {"xs4_33\nxp2_7\n", VIVACE_BAD_INPUT, ":2: unexpected \"xp2_7\""},
        {"xs4_3y\n", VIVACE_BAD_INPUT, ":1: the apgcode lacks a count"},
        {"ov_s99", VIVACE_BAD_INPUT, "holds no cells"},
        {"#Life 1.06\n9 9\n#R 23/3:T8\n", VIVACE_BAD_INPUT, "outside"},
        {"!Rule: B3/S23:T2\nOOO\n", VIVACE_BAD_INPUT, "outside"},
        {"!a\n.O\n.O?\n", VIVACE_BAD_INPUT, ":3: unexpected \"?\""},
        {". O .\n", VIVACE_BAD_INPUT, ":1: unexpected \"O .\": the blank"},
        {"#Life 1.06\n1 2\n3\n", VIVACE_BAD_INPUT, ":3: unexpected \"3\""},
        {"#Life 1.06\n1 2.5\n", VIVACE_BAD_INPUT, ":2: unexpected \"1 2.5\""},
        {"#Life 1.05\n#P 1\n*\n", VIVACE_BAD_INPUT, ":2: bad position"},
        {"#I gun 0 0\n#P\n*\n", VIVACE_UNSUPPORTED, "#I"},
        {"9999999999999o!", VIVACE_TOO_LARGE, ":1: the pattern is too large"},
        {"!\n1000000000O", VIVACE_TOO_LARGE, ":2: the pattern is too large"},
        {"o99999999999999999999999999999999999999999bo!", VIVACE_TOO_LARGE, "2^65"},
        {"o73786976294838206464$o!", VIVACE_TOO_LARGE, "2^65"},
        {"\x1F\x8B\x08", VIVACE_BAD_INPUT, "truncated"},
        {"\xFF\xFEo", VIVACE_BAD_INPUT, "UTF-16"},
    };
    static const char kept[] = "x = 3, y = 1, rule = B36/S23\n3o!\n";
    assert_ok(*state, load(*state, kept, NULL));
    for (size_t i = 0; i < COUNT(rows); i++) {
        if (load(*state, rows[i].text, NULL) != rows[i].status ||
            !strstr(vivace_message(*state), rows[i].message))
            fail_msg("%s\n%s", rows[i].text, vivace_message(*state));
        assert_saves_as(*state, rows[i].text, kept);
    }
    assert_int_equal(load(*state, "x = 2, y = 1, rule = LifeHistory\nAB!", "Life"),
                     VIVACE_BAD_INPUT);
}

/* Writes a run, perhaps with blanks and line ends anywhere in it, and counts those lines. */
static void put_untidy_run(FILE *file, uint64_t *seed, int64_t count, int tag, int *lines) {
    static const char *const gaps[] = {"\n", "\r\n", "\r ", "\n#C 3o\n", " ", "\t"};
    char text[32];
    (void)snprintf(text, sizeof text, "%" PRId64 "%c", count, tag);
    for (const char *at = text + (count == 1 && random_between(seed, 0, 9)); *at; at++) {
        size_t gap = (size_t)random_between(seed, 0, 199);
        if (gap < COUNT(gaps)) {
            (void)fputs(gaps[gap], file);
            *lines += (gap < 4) + (gap == 3);
        }
        (void)fputc(*at, file);
    }
}

static int put_random_rows(FILE *file, uint64_t *seed, const reference *world, int64_t longest) {
    int lines = 0;
    for (uint64_t y = 0; y < world->area.height; y++) {
        for (int64_t x = 0, count; x < (int64_t)world->area.width; x += count) {
            count = random_between(seed, 1, random_between(seed, 0, 30) ? longest : 300);
            count = count < (int64_t)world->area.width - x ? count : (int64_t)world->area.width - x;
            int live = (int)random_between(seed, 0, 1);
            memset(world->cells + y * world->area.width + x, live, (size_t)count);
            put_untidy_run(file, seed, count, (random_between(seed, 0, 99) ? "bo" : ".x")[live],
                           &lines);
        }
        put_untidy_run(file, seed, 1, '$', &lines);
    }
    return lines;
}

/* These are several buffers long, so that every kind of token meets the end of one. */
static void long_untidy_files_give_their_cells_and_lines(void **state) {
    uint64_t seed = 1;
    for (int round = 0; round < 24; round++) {
        int width = (int)random_between(&seed, 1, round % 2 ? 20000 : 200);
        reference world = reference_create(1 << 3, 3 << 2, 0, width, 600000 / width);
        char *text = NULL;
        size_t size = 0;
        FILE *file = open_memstream(&text, &size);
        (void)fprintf(file, "#CXRLE Pos=%" PRId64 ",%" PRId64 "\nx = 0, y = 0\n", world.area.x,
                      world.area.y);
        int last_line = 3 + put_random_rows(file, &seed, &world, 1 + round % 12);
        (void)fputs("?", file);
        (void)fclose(file);
        assert_ok(*state, vivace_load_memory(*state, text, size - 1, NULL));
        assert_matches(*state, &world, "untidy RLE");
        char place[40];
        (void)snprintf(place, sizeof place, "<memory>:%d: ", last_line);
        assert_int_equal(vivace_load_memory(*state, text, size, NULL), VIVACE_BAD_INPUT);
        assert_non_null(strstr(vivace_message(*state), place));
        free(text);
        free(world.cells);
    }
}

/* Blanks push each byte of a file, in turn, to the end of the first buffer. */
static void the_end_of_a_buffer_may_fall_anywhere(void **state) {
    enum { BUFFER = 1 << 16 };
    static const char *const rows[][2] = {
        {"x = 3, y = 3\r\nb2o$", "\xC2\xA0"
                                 "2o\r\n#C 9o\r\n$bo\r\n! 9o"},
        {"", "x = 3, y = 3, rule = B3/S23\r\nb2o$2o$bo!"},
        {"!a\r\n.OO", "\r\n2O\r\n!b\r\n.O\r\n"},
        {"", "xs5_271\r\n"},
        {"!a\r\n.OO\r\n", "OO\r\n.O\r\n"},
        {"#Life 1.06\r\n1 0\r\n", "2 0\r\n#P 0 1\r\n**\r\n.*\r\n"},
    };
    char *text = malloc(2 * (size_t)BUFFER);
    for (size_t i = 0; i < COUNT(rows); i++)
        for (size_t before = 0; before <= strlen(rows[i][1]); before++) {
            (void)snprintf(text, 2 * (size_t)BUFFER, "%-*s%s", (int)(BUFFER - before), rows[i][0],
                           rows[i][1]);
            assert_ok(*state, load(*state, text, NULL));
            assert_saves_as(*state, rows[i][1], "x = 3, y = 3, rule = B3/S23\nb2o$2o$bo!\n");
        }
    free(text);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_dialect_gives_the_same_cells),
        cmocka_unit_test(every_dialect_gives_the_same_rule_and_place),
        cmocka_unit_test(patterns_without_a_position_are_centred_on_a_grid),
        cmocka_unit_test(comments_are_kept_as_bytes),
        cmocka_unit_test(refusals_name_the_line_and_change_nothing),
        cmocka_unit_test(long_untidy_files_give_their_cells_and_lines),
        cmocka_unit_test(the_end_of_a_buffer_may_fall_anywhere),
    };
    return cmocka_run_group_tests(tests, set_up_universe, tear_down_universe);
}
