/* Seeded random rules with a range, and a reference that adds up a cell's neighbours one by one. */
#pragma once

#include "reference.h"

#define RANGE_SHAPES "MNC2BD+X*#HA3LG@W"

enum { MOST_SPANS = 4 };

typedef struct spans {
    int count, first[MOST_SPANS], last[MOST_SPANS];
} spans;

typedef struct range_rule {
    int range, reach; /* in rows, and in columns */
    bool triangular, middle;
    bool inverts, stays_inverted; /* whether the true background is born, and then survives */
    int multipliers[256];
    spans birth, survival;
    char neighbourhood[1500]; /* the text after the N */
    int weights[];            /* row by row, around a cell with an even x + y */
} range_rule;

/* Gives the world a neighbourhood of this shape, and a number of states. */
void range_draw_neighbourhood(uint64_t *seed, reference *world, char shape, int range);

/* Completes the rule from counts that the cells in `soup` really have, so that it does something.
 */
void range_draw_counts(uint64_t *seed, reference *world, vivace_rect soup);

uint8_t range_next_state(const reference *world, int64_t x, int64_t y);
