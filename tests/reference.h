/* The oracle: a plain array of cells, advanced one cell at a time. It shares no code with the
 * library. The open plane is a bounded one with more margin than the test can cross. */
#pragma once

#include "vivace.h"

typedef struct reference {
    unsigned birth, survival; /* bit n: with n live neighbours */
    char topology;            /* 'T' torus, 'P' bounded plane, 0 open plane */
    vivace_rect area;
    uint8_t *cells; /* row by row */
} reference;

/* All dead, and centred as a bounded grid is. Free `cells` afterwards. */
reference reference_create(unsigned birth, unsigned survival, char topology, int width, int height);

uint8_t *reference_cell(const reference *world, int64_t x, int64_t y);

void reference_advance(reference *world, uint64_t generations);

void reference_rule_text(const reference *world, char text[64]);
