/* The calls that tie a census, or one of its soups, to a universe. */
#include <string.h>

#include "analysis/census.h"
#include "universe/universe.h"

const char *vivace_symmetry_name(size_t index) {
    const vv_soup_symmetry *symmetry = vv_soup_symmetry_at(index);
    return symmetry ? symmetry->name : NULL;
}

static vivace_status draw_soup(const vv_soup_symmetry *symmetry, const char *name, vv_grid grid,
                               vv_cells *cells) {
    uint8_t bits[32];
    vv_cell list[VV_SOUP_CELLS];
    vv_soup_bits_of_name(name, strlen(name), bits);
    for (size_t i = vv_soup_cells(symmetry, bits, list); i-- > 0;)
        VV_TRY(vv_blocks_add_patch(&cells->blocks, vv_cell_x(list[i]), vv_cell_y(list[i]),
                                   &(uint64_t){1}, 1));
    return vv_cells_put_on(cells, grid);
}

vivace_status vivace_load_soup(vivace_universe *universe, const char *name, const char *symmetry) {
    vv_pattern *pattern = &universe->driver.pattern;
    const vv_soup_symmetry *found = NULL;
    VV_TRY(vv_find_soup_symmetry(&universe->context, symmetry, &found));
    vv_cells cells;
    vv_cells_init(&cells, &universe->context, pattern->rule.states);
    VV_TRY(vv_universe_adopt_cells(universe, &cells,
                                   draw_soup(found, name, pattern->rule.grid, &cells)));
    pattern->generation.size = 0;
    pattern->comments_size = 0;
    return VIVACE_OK;
}

vivace_status vivace_census_create(vivace_universe *universe, const char *seed,
                                   const char *symmetry, const vivace_limits *limits,
                                   vivace_census **census) {
    vivace_limits checked;
    VV_TRY(vv_universe_limits(universe, limits, &checked));
    return vv_census_create(&universe->driver, seed, symmetry, checked, census);
}

vivace_status vivace_census_restore(vivace_universe *universe, const void *data, size_t size,
                                    vivace_census **census) {
    const char *start = size > 0 ? data : "";
    return vv_census_restore(&universe->driver, (vv_text){start, start + size}, census);
}
