#include "checks.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <zlib.h>

enum { BUDGET = 4 << 20, MANY_CELLS = 5000, SOURCE_BUFFER = 1 << 16 };

void give_up(const char *condition, const char *detail) {
    (void)fprintf(stderr, "check failed: %s\n%s\n", condition, detail);
    abort();
}

uint32_t lot_of(const uint8_t *data, size_t size) {
    return (uint32_t)crc32_z(0, data, size);
}

/* Takes a choice among `count` from the lot. */
static uint32_t draw(uint32_t *lot, uint32_t count) {
    uint32_t choice = *lot % count;
    *lot /= count;
    return choice;
}

vivace_universe *small_universe(const char *engine) {
    vivace_universe *universe = vivace_create();
    vivace_options options = {
        .engine = engine, .threads = 1, .memory = BUDGET, .simd = VIVACE_SIMD_BASELINE};
    REQUIRE(universe && vivace_configure(universe, &options) == VIVACE_OK, engine);
    return universe;
}

bool accepted(const vivace_universe *universe, vivace_status status) {
    if (status == VIVACE_OK)
        return true;
    const char *message = vivace_message(universe);
    REQUIRE(message[0] && message[strlen(message) - 1] != ' ', message);
    for (const char *at = message; *at; at++)
        REQUIRE(*at >= ' ' && *at <= '~', message);
    return false;
}

bool afforded(const vivace_universe *universe, vivace_status status) {
    REQUIRE(status == VIVACE_OK || status == VIVACE_NO_MEMORY, vivace_message(universe));
    return accepted(universe, status);
}

void check_same(vivace_universe *a, vivace_universe *b) {
    vivace_int generations[2];
    vivace_generation(a, &generations[0]);
    vivace_generation(b, &generations[1]);
    REQUIRE(vivace_int_compare(&generations[0], &generations[1]) == 0, vivace_rule(a));
    REQUIRE(strcmp(vivace_rule(a), vivace_rule(b)) == 0, vivace_rule(b));
    bool equal = false;
    if (accepted(a, vivace_equal(a, b, &equal)))
        REQUIRE(equal, vivace_rule(a));
}

static bool is_small(vivace_universe *universe) {
    vivace_int population;
    int64_t cells = 0;
    return afforded(universe, vivace_population(universe, &population)) &&
           vivace_int_get(&population, &cells) && cells < MANY_CELLS;
}

/* Plaintext spends a line on every empty row. */
static bool is_tall(vivace_universe *universe) {
    vivace_box box;
    int64_t height = 0;
    return afforded(universe, vivace_bounds(universe, &box)) &&
           vivace_int_get(&box.height, &height) && height > MANY_CELLS;
}

static size_t count_lines(const char *text, size_t size) {
    size_t lines = 0;
    for (size_t i = 0; i < size; i++)
        lines += text[i] == '\n';
    return lines;
}

/* RLE keeps every byte. Macrocell may split a line once, and the others may respell its mark. */
static void check_comments(vivace_universe *universe, vivace_universe *twin, const char *format,
                           const char *saved, size_t saved_size) {
    size_t sizes[2];
    const char *ours = vivace_comments(universe, &sizes[0]);
    const char *theirs = vivace_comments(twin, &sizes[1]);
    char *again = NULL;
    size_t size = 0;
    if (strstr(format, "rle"))
        REQUIRE(sizes[0] == sizes[1] && memcmp(ours, theirs, sizes[0]) == 0, saved);
    else if (!strstr(format, "mc"))
        REQUIRE(count_lines(ours, sizes[0]) == count_lines(theirs, sizes[1]), saved);
    else if (afforded(twin, vivace_save_memory(twin, format, &again, &size)))
        REQUIRE(size == saved_size && memcmp(again, saved, size) == 0, saved);
    free(again);
    afforded(twin, vivace_set_comments(twin, ours, sizes[0]));
}

void check_pattern(vivace_universe *universe, uint32_t lot) {
    static const char *const FORMATS[] = {"mc", "rle", "cells", "lif"};
    static const char *const PACKED[] = {"mc.gz", "rle.gz", "cells.gz", "lif.gz"};
    bool small = is_small(universe);
    uint32_t kind = draw(&lot, !small ? 1 : vivace_states(universe) > 2 ? 2 : 4);
    kind += strcmp(FORMATS[kind], "cells") == 0 && is_tall(universe);
    const char *format = (draw(&lot, 16) == 0 ? PACKED : FORMATS)[kind];
    char *saved = NULL;
    size_t size = 0;
    if (!accepted(universe, vivace_save_memory(universe, format, &saved, &size)))
        return;
    vivace_universe *twin = small_universe("auto");
    if (afforded(twin, vivace_load_memory(twin, saved, size, NULL))) {
        check_same(universe, twin);
        check_comments(universe, twin, format, saved, size);
        if (small && draw(&lot, 4) == 0 && accepted(universe, vivace_advance(universe, 3)) &&
            accepted(twin, vivace_advance(twin, 1)) && accepted(twin, vivace_advance(twin, 2)))
            check_same(universe, twin);
    }
    vivace_destroy(twin);
    free(saved);
}

static void check_load(const uint8_t *data, size_t size, uint32_t lot) {
    static const char *const RULES[32] = {"Life", "B36/S23:T8,6", "LifeHistory", "WireWorld"};
    vivace_universe *universe = small_universe("auto");
    size_t used = vivace_memory_used(universe);
    if (accepted(universe, vivace_load_memory(universe, data, size, RULES[draw(&lot, 32)])))
        check_pattern(universe, lot);
    else
        REQUIRE(vivace_memory_used(universe) == used, vivace_message(universe));
    vivace_destroy(universe);
}

/* Inputs are far smaller than a reader's buffer, so blanks push a part of one over its end. */
static void check_stretched(const uint8_t *data, size_t size, uint32_t lot) {
    size_t cut = draw(&lot, (uint32_t)size);
    size_t gap = SOURCE_BUFFER - cut - draw(&lot, (uint32_t)(size - cut));
    uint8_t *stretched = malloc(size + gap);
    REQUIRE(stretched, "out of memory");
    memcpy(stretched, data, cut);
    memset(stretched + cut, ' ', gap);
    memcpy(stretched + cut + gap, data + cut, size - cut);
    check_load(stretched, size + gap, lot);
    free(stretched);
}

void check_file(const uint8_t *data, size_t size) {
    uint32_t lot = lot_of(data, size);
    if (draw(&lot, 64) == 0 && size > 0 && size < SOURCE_BUFFER)
        check_stretched(data, size, lot);
    check_load(data, size, lot);
}

bool mentions(const uint8_t *data, size_t size, const char *word) {
    return memmem(data, size, word, strlen(word)) != NULL;
}

void sprinkle(vivace_universe *universe, uint32_t lot) {
    for (int i = 0; i < 12; i++) {
        lot = lot * 1664525 + 1013904223;
        unsigned state = i % 2 ? 1 : (lot >> 16) % vivace_states(universe);
        accepted(universe, vivace_set_cell(universe, i % 4 - 2, i / 4 - 1, (uint8_t)state));
    }
}
