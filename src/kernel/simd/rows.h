/* Stepping rows in which a cell's neighbours are the vectors beside it. Row pointers point at
 * column 0, and columns -1 and `columns` are read too. */
#pragma once

#include "kernel/simd/vector.h"

/* One or two rows to compute, from themselves and one more on each side. Row i of `next` may be
 * row i of `cells`. */
typedef struct row_set {
    int count; /* a constant */
    const vv_word *cells[4];
    vv_word *next[2];
} row_set;

typedef struct column {
    vv_line of_row[2];
} column;

/* The second line is upside down, so that both sums begin with the cells that they share. */
VV_INLINE column column_at(const row_set *rows, ptrdiff_t x) {
    vv_word second = rows->cells[1][x];
    vv_word third = rows->cells[2][x];
    return (column){{vv_line_of(rows->cells[0][x], second, third),
                     vv_line_of(rows->cells[rows->count + 1][x], third, second)}};
}

/* Steps column x, and the next if `both`. Leaves `west` and `own` as column x + 2 needs them. */
VV_INLINE void step_columns(vv_circuit circuit, const vv_terms *terms, const row_set *rows,
                            ptrdiff_t x, bool both, column *west, column *own) {
    column twin = column_at(rows, x + 1);
    column east = both ? column_at(rows, x + 2) : twin;
    VV_UNROLLED for (int i = 0; i < rows->count; i++) {
        vv_twins next = vv_next_twins(circuit, terms, west->of_row[i].sum, own->of_row[i],
                                      twin.of_row[i], east.of_row[i].sum);
        rows->next[i][x] = next.first;
        if (both)
            rows->next[i][x + 1] = next.second;
    }
    *west = twin;
    *own = east;
}

VV_INLINE void step_row_set(vv_circuit circuit, const vv_terms *terms, row_set rows,
                            ptrdiff_t columns) {
    column west = column_at(&rows, -1);
    column own = column_at(&rows, 0);
    ptrdiff_t x = 0;
    for (; x + 2 <= columns; x += 2)
        step_columns(circuit, terms, &rows, x, true, &west, &own);
    if (x < columns)
        step_columns(circuit, terms, &rows, x, false, &west, &own);
}

/* Replaces rows 0 and 1 by the next generation of rows 1 and 2. Together they take fewer loads, but
 * more than the sixteen registers of SSE2 and AVX2. */
VV_INLINE void step_pair(vv_circuit circuit, const vv_terms *terms, vv_word *const rows[4],
                         ptrdiff_t columns) {
    enum { TOGETHER = VV_X86_BYTES == 16 || VV_X86_BYTES == 32 ? 1 : 2 };
    VV_UNROLLED for (int i = 0; i < 2; i += TOGETHER) {
        row_set set = {TOGETHER, {rows[i], rows[i + 1], rows[i + 2], rows[3]}, {rows[i], rows[1]}};
        step_row_set(circuit, terms, set, columns);
    }
}
