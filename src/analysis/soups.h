/* Catagolue's soups: the SHA-256 of a name as 256 cells, made symmetric. */
#pragma once

#include "analysis/shape.h"

enum { VV_MAX_SEED = 200, VV_SOUP_CELLS = 8 * 256 };

/* x' = xx x + xy y + x0 and y' = yx x + yy y + y0 */
typedef struct vv_mapping {
    int8_t xx, xy, x0, yx, yy, y0;
} vv_mapping;

typedef struct vv_soup_symmetry {
    const char *name;
    int width;
    bool diagonal;      /* keeps the cells with x >= y, and mirrors them in that diagonal */
    vv_mapping others;  /* where a diagonal kind puts the cells with x <= y; zero to drop them */
    vv_mapping maps[2]; /* each in turn doubles the cells; zero for none */
} vv_soup_symmetry;

/* NULL past the last. */
const vv_soup_symmetry *vv_soup_symmetry_at(size_t index);

/* In either case; NULL is C1. */
vivace_status vv_find_soup_symmetry(vv_context *context, const char *name,
                                    const vv_soup_symmetry **found);

/* The 256 bits of the soup that a seed and an index name. */
void vv_soup_bits(const char *seed, uint64_t index, uint8_t bits[32]);
void vv_soup_bits_of_name(const char *name, size_t length, uint8_t bits[32]);

/* Lists a soup's cells in no order, some of them twice, and returns their number. */
size_t vv_soup_cells(const vv_soup_symmetry *symmetry, const uint8_t bits[32],
                     vv_cell cells[VV_SOUP_CELLS]);

vv_shape vv_soup_shape(vv_lab *lab, const vv_soup_symmetry *symmetry, const uint8_t bits[32]);
