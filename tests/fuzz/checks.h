/* What the fuzz targets share. A check that fails aborts, which is how libFuzzer hears of it. */
#pragma once

#include "vivace.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

#define REQUIRE(condition, detail) ((condition) ? (void)0 : give_up(#condition, detail))

_Noreturn void give_up(const char *condition, const char *detail);

/* A number that follows from the input, to choose among checks that are too slow to run them all.
 */
uint32_t lot_of(const uint8_t *data, size_t size);

/* One thread and a small budget, which keeps every input cheap. */
vivace_universe *small_universe(const char *engine);

/* Whether the call worked. If not, it must have left a message of one clean line. */
bool accepted(const vivace_universe *universe, vivace_status status);

/* The same for a call that only the budget may stop. */
bool afforded(const vivace_universe *universe, vivace_status status);

/* The same rule, generation and cells. */
void check_same(vivace_universe *a, vivace_universe *b);

/* It saves in a format that the lot picks and loads back the same, and at times the two run on. */
void check_pattern(vivace_universe *universe, uint32_t lot);

/* Loads a file in any format, and checks what comes of it. */
void check_file(const uint8_t *data, size_t size);

/* Whether the input holds the word. A reader's target skips what belongs to another. */
bool mentions(const uint8_t *data, size_t size, const char *word);

/* Gives the universe a few cells in the states of its rule, as far as they fit its grid. */
void sprinkle(vivace_universe *universe, uint32_t lot);
