/* What most test programs share: cmocka, seeded randomness and comparison with the reference. */
#pragma once

#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>

#include <cmocka.h>

#include "reference.h"
#include "vivace.h"

#define COUNT(array) (sizeof(array) / sizeof((array)[0]))

/* Fails the test, with the universe's message, unless the call succeeds. */
#define assert_ok(universe, call)                                                                  \
    do {                                                                                           \
        if ((call) != VIVACE_OK)                                                                   \
            fail_msg("%s: %s", #call, vivace_message(universe));                                   \
    } while (0)

#ifdef __SANITIZE_THREAD__
enum { UNDER_TSAN = 1 };
#else
enum { UNDER_TSAN = 0 };
#endif

/* ThreadSanitizer is some twenty times slower, and finds nothing in one thread. Call this in a slow
 * program, and under it only the tests with "thread" in their names run. */
static inline void only_threads_under_tsan(void) {
    if (UNDER_TSAN)
        cmocka_set_test_filter("*thread*");
}

/* The number in an environment variable, or `otherwise`. */
uint64_t setting(const char *name, uint64_t otherwise);

/* VIVACE_CASES multiplies the number of random cases, for a longer run. */
static inline uint64_t scaled_cases(int cases) {
    return (uint64_t)cases * setting("VIVACE_CASES", 1);
}

/* A number from `low` to `high`, both included. */
int64_t random_between(uint64_t *seed, int64_t low, int64_t high);

/* A rectangle of at least one cell within `rect`. */
vivace_rect random_part(uint64_t *seed, vivace_rect rect);

vivace_universe *universe_with(const char *engine, vivace_simd simd, unsigned threads);

/* A cmocka fixture whose state is a universe with the default options. */
int set_up_universe(void **state);
int tear_down_universe(void **state);

int64_t population_of(vivace_universe *universe);
int64_t generation_of(const vivace_universe *universe);
vivace_rect bounds_of(vivace_universe *universe);

/* Gives the universe the reference's rule and cells. */
void copy_reference(vivace_universe *universe, const reference *world);

/* Compares cells, population and bounds. `label` names the case in a failure. */
void assert_matches(vivace_universe *universe, const reference *world, const char *label);

/* Loads a pattern from text. */
void load_text(vivace_universe *universe, const char *text);

/* Advances by a number in any form that vivace_int_parse() takes. */
vivace_status advance_by(vivace_universe *universe, const char *generations);

/* Compares a number with one in such a form. */
void assert_number(const vivace_int *number, const char *expected);

/* Compares the cells with their position, the rule and the generation. */
void assert_same_pattern(vivace_universe *a, vivace_universe *b);

/* Sets the engine, threads and memory budget, and the defaults otherwise. */
void reconfigure(vivace_universe *universe, const char *engine, unsigned threads, size_t memory);
