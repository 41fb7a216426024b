#include "kernel/small_tree.h"

enum { MAX_NODES = 9 * VV_SMALL_LEVEL / 2 };

/* The nodes of one level, by where they start in the tree. */
typedef struct level {
    uint32_t nodes[VV_SMALL_LEVEL / 2];
    unsigned count;
} level;

/* Fills a level's table and finds the next level. Returns false if that is too large. */
static bool descend(const vv_rule_tree *tree, const level *from, uint8_t *table, level *to) {
    uint8_t numbers[MAX_NODES] = {0}; /* by node: one more than its place in `to` */
    to->count = 0;
    for (unsigned i = 0; i < from->count; i++)
        for (unsigned state = 0; state < tree->states; state++) {
            uint32_t child = tree->entries[from->nodes[i] + state];
            uint8_t *number = &numbers[child / tree->states];
            if (*number == 0) {
                if ((to->count + 1) * tree->states > VV_SMALL_LEVEL)
                    return false;
                to->nodes[to->count++] = child;
                *number = (uint8_t)to->count;
            }
            *table++ = (uint8_t)((*number - 1U) * tree->states);
        }
    return true;
}

void vv_small_tree_init(vv_small_tree *small, const vv_rule_tree *tree) {
    *small = (vv_small_tree){0};
    if (tree->neighbours == VV_SIEVE || tree->size > MAX_NODES * 2)
        return;
    level levels[2] = {{{tree->root}, 1}};
    for (unsigned depth = 0; depth <= tree->neighbours; depth++) {
        const level *here = &levels[depth % 2];
        small->sizes[depth] = (uint16_t)(here->count * tree->states);
        if (depth == tree->neighbours) {
            for (unsigned i = 0; i < small->sizes[depth]; i++)
                small->levels[depth][i] =
                    (uint8_t)tree->entries[here->nodes[i / tree->states] + i % tree->states];
        } else if (!descend(tree, here, small->levels[depth], &levels[(depth + 1) % 2])) {
            return;
        }
    }
    for (unsigned depth = 0; depth <= tree->neighbours; depth++) {
        small->pieces[0] += (small->sizes[depth] + 15U) / 16;
        small->pieces[1] += (small->sizes[depth] + 63U) / 64;
    }
}
