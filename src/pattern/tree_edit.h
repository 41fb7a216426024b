/* Cropping, turning, moving and pasting trees, in time that follows their distinct nodes.
 * `planes` is how many bits a state has. After a failure the tree is fit only to be released. */
#pragma once

#include "pattern/tree.h"

/* A turn about (0, 0) and then a move, as for vivace_transform(). */
typedef struct vv_placement {
    vivace_turn turn;
    int64_t dx, dy;
    vivace_paste_mode mode;
} vv_placement;

/* Keeps only the cells within `rect`, which lies within VV_EVERYWHERE. */
vivace_status vv_tree_crop(vv_tree *tree, unsigned planes, vv_rect rect);

/* The piece has another store with the same kind of leaf. It lies within 2^65 of (0, 0), before and
 * after. */
vivace_status vv_tree_paste(vv_tree *tree, unsigned planes, const vv_tree *piece,
                            vv_placement placement);

/* Moves the cells to a store whose leaves suit this many states, or fails and changes nothing. */
vivace_status vv_tree_restate(vv_tree *tree, unsigned planes, unsigned states);
