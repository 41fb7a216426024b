/* A stripe is one rank's rows of a bounded grid: a dense field, which knows nothing of the others.
 *
 * A round of up to `depth` generations spoils the `depth` rows at each cut, which are then mended
 * from a seam. That is a second, small field of the rows around the cut:
 *
 *     halo   depth rows of the neighbour's     received
 *     edge   depth rows of the stripe's        sent; right in the seam after the round
 *     inner  the next depth rows               right in the stripe after the round
 *
 * The edges are sent first, the stripe is computed while they travel, and the seams last.
 */
#pragma once

#include "engine/dense/dense.h"

/* How a grid's rows are dealt out. Ranks from `stripes` on get none. */
typedef struct vv_split {
    vv_rect grid;
    unsigned stripes;
} vv_split;

vv_split vv_split_grid(vv_grid grid, unsigned ranks);

/* Empty for a rank without a stripe. */
vv_rect vv_split_rows(vv_split split, unsigned rank);

typedef struct vv_seam {
    unsigned neighbour;
    vv_rect halo, edge, own; /* `own` is the edge and the inner rows */
    vv_field field;
    vv_blocks cells;           /* with room for the whole seam */
    uint64_t *sent, *received; /* patches from left to right, plane after plane; NULL at a wall */
} vv_seam;

typedef struct vv_stripe {
    const vivace_link *link;
    vv_field field;
    vv_seam seams[2]; /* above and below */
    size_t depth, halo_bytes;
} vv_stripe;

/* An empty stripe, in a zeroed struct. vv_stripe_release() follows even a failure. */
vivace_status vv_stripe_init(vv_stripe *stripe, vv_context *context, const vivace_link *link,
                             const vv_rule *rule);

/* Leaves the struct zeroed. */
void vv_stripe_release(vv_stripe *stripe);

/* Every rank that has a stripe must do the same. It allocates nothing, so none can drop out. */
void vv_stripe_advance(vv_stripe *stripe, uint64_t generations, bool odd);
