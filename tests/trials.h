/* Engines against the reference on seeded random cases. A case picks a rule of any family, a grid,
 * a place on it, an engine, an instruction set and a thread count. Between steps of random lengths
 * it edits, saves and resumes, copies, changes the options, moves `auto` and tightens the budget.
 *
 * VIVACE_CASES multiplies the number of cases. VIVACE_SEED picks another series of them, and
 * VIVACE_CASE=N runs only the one that a failure has named. */
#pragma once

#include "random_rules.h"

typedef struct trial {
    rule_maker *make_rule; /* NULL for each family of range one in turn */
    int cases;
    int least_side, most_side; /* of a grid, or of the soup where a side is infinite */
    int most_generations;
    bool finite;   /* only grids without an infinite side */
    bool threaded; /* only engines that have threads, and more than one */
} trial;

/* A cmocka test whose state is a trial. */
void run_trial(void **state);
