/* A rule tree whose levels have at most 256 nodes each, as one table of bytes a level. A vector of
 * cells then goes down a level with a little arithmetic and a byte shuffle for each piece of it.
 *
 * An entry names a node of the next level: by the index of its first entry if that level is narrow,
 * and otherwise by its number. In the last level it is the new state. The root is at 0. */
#pragma once

#include <math.h>
#include <stdalign.h>

#include "rule/tree.h"

enum {
    VV_NARROW_LEVEL = 256, /* entries, so that a byte holds any index */
    VV_LARGEST_LEVEL = 4096,
    VV_SMALL_TREE = 6656,
};

typedef struct vv_small_tree {
    alignas(64) uint8_t entries[VV_SMALL_TREE];
    uint16_t starts[9], sizes[9]; /* of the levels, which start at multiples of 64 */
    unsigned pieces[2]; /* of 16 and of 64 entries, in all levels; 0 if the tree is not small */
} vv_small_tree;

void vv_small_tree_init(vv_small_tree *small, const vv_rule_tree *tree);

/* Seconds for the cells of a vector of bits with this many 64-bit lanes, by walking from each. */
static inline double vv_walking_seconds(unsigned lanes) {
    return lanes * 64 * 1e-9;
}

/* The same by shuffles; no less if they do not pay. `wide` is for AVX-512 VBMI. */
static inline double vv_shuffling_seconds(const vv_small_tree *small, unsigned lanes, bool wide) {
#ifdef __aarch64__
    unsigned pieces = small->pieces[1];
    (void)lanes, (void)wide;
#else /* SSE2 has no byte shuffle */
    unsigned pieces = lanes == 2 ? 0 : small->pieces[lanes == 8 && wide];
#endif
    return pieces > 0 ? 15e-9 + pieces * 2e-9 : INFINITY;
}
