/* A pattern as a quadtree, which may be far too large to list cell by cell.
 *
 * The root has side 2^level and lies as in a macrocell file: its south-east quadrant starts at
 * (0, 1). So a tree passes between a file and HashLife without being shifted.
 */
#pragma once

#include "pattern/blocks.h"
#include "pattern/nodes.h"
#include "pattern/turn.h"

enum {
    VV_TREE_TOP = 1,                     /* the y at which the southern quadrants start */
    VV_LEAST_TREE_LEVEL = 7,             /* so that a root's quadrants are at least zones */
    VV_MAX_TREE_LEVEL = VIVACE_INT_BITS, /* of a file; running may add a few */
    VV_WIDE_LEVEL = 70, /* a node of this level is wider than VV_EVERYWHERE, and fits a vv_wide */
};

typedef struct vv_tree {
    vv_nodes *store; /* counts this tree among its users */
    uint32_t root;
    unsigned level; /* above VV_LEAF_LEVEL; at least VV_LEAST_TREE_LEVEL but for vv_tree_expand() */
} vv_tree;

/* An empty tree in a new store. */
vivace_status vv_tree_create(vv_tree *tree, vv_context *context, unsigned states);

vv_tree vv_tree_share(const vv_tree *tree);

/* Leaves `store` NULL, and accepts that. */
void vv_tree_release(vv_tree *tree);

/* Adds empty borders until the root has at least this level. */
vivace_status vv_tree_expand(vv_tree *tree, unsigned level);

/* The quadrants and level of the root without its empty borders. Adds nothing to the store. */
vv_quad vv_tree_core(const vv_tree *tree, unsigned *level);

/* Takes off empty borders. */
vivace_status vv_tree_trim(vv_tree *tree);

/* From two by two nodes to two by two of their children, which start 0 to 2 right and down. */
vv_quad vv_tree_descend(const vv_nodes *store, vv_quad window, int right, int down);

/* The two have the same kind of leaves. */
vivace_status vv_tree_equal(vv_context *context, const vv_tree *a, const vv_tree *b, bool *equal);

/* ---- tree_move.c ---- */

/* Gives an empty tree the cells of another, without futures. The stores may be the same. If their
 * kinds of leaves differ, the motion must be none and the states only 0 and 1. */
vivace_status vv_tree_move(vv_tree *to, const vv_tree *from, vv_motion motion);

/* ---- tree_measure.c: in time that follows the distinct nodes ---- */

vivace_status vv_tree_population(const vv_tree *tree, vivace_int *population);

/* The cells whose state is in the set, or is not 0 if that is NULL. */
vivace_status vv_tree_count_states(const vv_tree *tree, const vv_states *states, vivace_int *count);

vivace_status vv_tree_bounds(const vv_tree *tree, vivace_box *bounds);

/* How many squares of zone size have cells. */
vivace_status vv_tree_count_zones(const vv_tree *tree, double *zones);

/* ---- tree_blocks.c: the blocks' cell (0, 0) is at (x, y), whose parts are multiples of 64 ---- */

/* An empty directory for the ids of nodes, each under its place in units of its own side. */
static inline vv_directory vv_tree_squares(vv_context *context) {
    return (vv_directory){.context = context, .item_size = sizeof(vv_quad)};
}

/* Gives an empty tree such nodes of one level, and leaves anything in the directory. */
vivace_status vv_tree_assemble(vv_tree *tree, vv_directory *squares, unsigned level,
                               const vivace_int *x, const vivace_int *y);

/* Gives an empty tree these cells. */
vivace_status vv_tree_build(vv_tree *tree, const vv_blocks *blocks, const vivace_int *x,
                            const vivace_int *y);

typedef vivace_status vv_zone_fn(void *user, const vv_nodes *store, uint32_t id, vv_rect square);

/* Acts on each node of zone size that has cells and overlaps `rect`, in the blocks' coordinates. */
vivace_status vv_tree_visit_zones(const vv_tree *tree, const vivace_int *x, const vivace_int *y,
                                  vv_rect rect, vv_zone_fn *act, void *user);

/* Adds the cells within `rect`. */
vivace_status vv_tree_read(const vv_tree *tree, const vivace_int *x, const vivace_int *y,
                           vv_rect rect, vv_blocks *blocks);

/* ---- tree_edit.c: these fail and change no cell, and may collect a store with no other user ----
 */

/* Replaces the cells within `rect` by those of blocks at (0, 0). */
vivace_status vv_tree_write(vv_tree *tree, vv_rect rect, const vv_blocks *blocks);

/* Pastes the cells of a tree with the same kind of leaves, in another store. */
vivace_status vv_tree_paste(vv_tree *tree, const vv_tree *above, vivace_paste_mode mode);

/* Clears all cells outside `rect`. */
vivace_status vv_tree_crop(vv_tree *tree, vv_rect rect);
