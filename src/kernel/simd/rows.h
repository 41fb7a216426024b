/* Stepping rows in which a cell's neighbours are the vectors beside it, for the dense and batch
 * kernels. Row pointers point at column 0, and columns -1 and `columns` are read too. */
#pragma once

#include "kernel/simd/vector.h"

/* Two rows are computed together, which halves the loads. */
typedef struct column {
    vv_line upper, lower;
} column;

VV_INLINE column column_at(vv_word *const rows[4], ptrdiff_t x) {
    vv_word second = rows[1][x];
    vv_word third = rows[2][x];
    return (column){vv_line_of(rows[0][x], second, third), vv_line_of(rows[3][x], third, second)};
}

VV_INLINE void step_column(vv_circuit circuit, const vv_terms *terms, vv_word *const rows[4],
                           ptrdiff_t x, const column *west, const column *own, column *east) {
    *east = column_at(rows, x + 1);
    rows[0][x] = vv_next(circuit, terms, west->upper.sum, own->upper, east->upper.sum);
    rows[1][x] = vv_next(circuit, terms, west->lower.sum, own->lower, east->lower.sum);
}

/* Replaces rows 0 and 1 by the next generation of rows 1 and 2. The three columns take turns in
 * their roles, so nothing is copied between registers. */
VV_INLINE void step_pair(vv_circuit circuit, const vv_terms *terms, vv_word *const rows[4],
                         ptrdiff_t columns) {
    column a = column_at(rows, -1);
    column b = column_at(rows, 0);
    column c;
    for (ptrdiff_t x = 0;;) {
        step_column(circuit, terms, rows, x, &a, &b, &c);
        if (++x == columns)
            break;
        step_column(circuit, terms, rows, x, &b, &c, &a);
        if (++x == columns)
            break;
        step_column(circuit, terms, rows, x, &c, &a, &b);
        if (++x == columns)
            break;
    }
}
