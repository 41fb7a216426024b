/* The oracle: a plain array of cells, advanced one cell at a time. It shares no code with the
 * library. An infinite side is a bounded one with more margin than the test can cross. */
#pragma once

#include "vivace.h"

enum { REFERENCE_TEXT = 2000 };

/* The members after `cells` may stay zero, which gives a B/S rule on a plain grid. */
typedef struct reference {
    unsigned birth, survival; /* bit n: with n live neighbours */
    char topology;            /* 'P', 'T', 'K', 'C' or 'S' as in a rule; 0 for the open plane */
    vivace_rect area;
    uint8_t *cells; /* row by row */

    bool infinite_x, infinite_y; /* of a plane or torus */
    int shift_x, shift_y;
    bool twisted_x; /* a Klein bottle's star is on its width */

    /* With a notation, `map` takes the place of birth and survival. It has the next state for each
     * 3x3 square of live cells, read row by row as a binary number. */
    char notation[REFERENCE_TEXT - 60];
    bool map[512];
    char shape;  /* 'H' hexagonal, 'V' von Neumann, 0 all eight neighbours */
    char family; /* 'G' Generations, 'H' History, 'S' Super, 'I' Investigator, 0 two states */
    unsigned states;
    uint64_t generation;

    /* Either takes the place of the map, and belongs to the reference. */
    struct range_rule *range;
    struct table *table;
} reference;

/* All dead, and centred as a bounded grid is. */
reference reference_create(unsigned birth, unsigned survival, char topology, int width, int height);

void reference_release(reference *world);

uint8_t *reference_cell(const reference *world, int64_t x, int64_t y);

/* Whether a place in the 3x3 square, counted row by row from 0, is next to its centre. */
bool reference_is_neighbour(const reference *world, int place);

void reference_advance(reference *world, uint64_t generations);

/* Needs 64 bytes without a notation, and REFERENCE_TEXT with one. */
void reference_rule_text(const reference *world, char *text);
