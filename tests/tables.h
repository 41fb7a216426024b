/* Seeded random rule tables: their text, and a plain interpreter that tries every line, every
 * value of its variables and every symmetry in turn. */
#pragma once

#include "support.h"

enum { TABLE_VARIABLES = 10, TABLE_LINES = 24, TABLE_STATES = 256 };

typedef struct table_shape {
    const char *neighbourhood, *symmetry;
    int ring, turns; /* 0 turns for any order */
    bool mirrored;
} table_shape;

extern const table_shape TABLE_SHAPES[21];

typedef struct table {
    table_shape shape;
    int states;
    int sizes[TABLE_VARIABLES];
    uint8_t values[TABLE_VARIABLES][TABLE_STATES];
    int lines[TABLE_LINES][10]; /* a state, or -1 - n for variable n */
    char text[1 << 14];
} table;

/* Its first line keeps empty space empty. */
void table_make(table *t, const char *name, table_shape shape, int states, uint64_t *seed);

/* `cells` is the top left of a 3x3 square. */
int table_next(const table *t, const uint8_t *cells, size_t stride);
