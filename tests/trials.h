/* Engines against the reference on seeded random cases, which vary the rule, grid, instruction set,
 * thread count, starting generation, step splits and edits, and save and resume on the way.
 * VIVACE_CASES multiplies the number of cases for a longer run. */
#pragma once

#include "random_rules.h"

typedef struct trial {
    rule_maker *make_rule;
    bool every_grid;           /* or only the open plane, and the plain torus and bounded plane */
    int cases;                 /* for each engine */
    int least_side, most_side; /* of a grid, or of the soup where a side is infinite */
    int most_generations;
} trial;

/* A cmocka test whose state is a trial. It takes every engine that promises to run the rules. */
void run_trial(void **state);
