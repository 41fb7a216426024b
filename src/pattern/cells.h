/* Cells at any distance, in one of two forms: a tree if `tree.store` is set, and otherwise blocks.
 *
 * The cell at (x, y) in `blocks` is at (origin_x + x, origin_y + y) in the world. The origin is a
 * multiple of the zone size. It is (0, 0) for a tree and on a bounded grid; otherwise it may be
 * anywhere, as `auto` moves it to skip a ship's periods. Engines load and export this type, and
 * work in its coordinates.
 */
#pragma once

#include "pattern/tree.h"
#include "rule/grid.h"

typedef struct vv_cells {
    vivace_int origin_x, origin_y;
    vv_blocks blocks;
    vv_tree tree;
} vv_cells;

/* No cells. Allocates nothing. */
void vv_cells_init(vv_cells *cells, vv_context *context, unsigned states);

/* Leaves no cells, and the same origin. */
void vv_cells_release(vv_cells *cells);

/* These change the form, and with it the origin, or fail and change nothing. Blocks hold a
 * pattern that fits the memory budget and is at most 2^66 cells across. */
vivace_status vv_cells_to_tree(vv_cells *cells);
vivace_status vv_cells_to_blocks(vv_cells *cells);

/* Gives empty cells, for as many states, those of `from` after a motion. A tree stays a tree. */
vivace_status vv_cells_move(vv_cells *cells, const vv_cells *from, vv_motion motion);

/* The two are for as many states. Only cells in different forms need memory, which is `a`'s. */
vivace_status vv_cells_equal(const vv_cells *a, const vv_cells *b, bool *equal);

/* Whether they are blocks in the world's own coordinates. */
static inline bool vv_cells_are_plain(const vv_cells *cells) {
    return !cells->tree.store && cells->origin_x.size == 0 && cells->origin_y.size == 0;
}

/* Adds the cells within `rect` to empty blocks. */
vivace_status vv_cells_read(const vv_cells *cells, vv_rect rect, vv_blocks *blocks);

/* Replaces the cells within `rect` by `blocks`, which has none outside it and may be emptied. */
vivace_status vv_cells_write(vv_cells *cells, vv_rect rect, vv_blocks *blocks);

vivace_status vv_cells_population(const vv_cells *cells, vivace_int *population);

/* The cells whose state is in a set that lacks 0. */
vivace_status vv_cells_count_states(const vv_cells *cells, const vv_states *states,
                                    vivace_int *count);

/* These ready the cells for another rule: its number of states, and its grid. They refuse cells
 * that it lacks, and may change the form. */
vivace_status vv_cells_restate(vv_cells *cells, unsigned states);
vivace_status vv_cells_put_on(vv_cells *cells, vv_grid grid);

/* In the cells' own coordinates, as an engine reports them. */
vivace_status vv_cells_bounds(const vv_cells *cells, vivace_box *bounds);

/* Moves a box that is not empty from the cells' own coordinates to the world's. */
void vv_cells_to_world(const vv_cells *cells, vivace_box *box);
