#include "kernel/small_tree.h"

enum { LEVEL_NODES = 256, MAX_NODES = 9 * LEVEL_NODES };

/* The nodes of one level, by where they start in the tree. */
typedef struct level {
    uint32_t nodes[LEVEL_NODES];
    unsigned count;
} level;

/* Fills a level's table and finds the next level. Returns false if that has too many nodes. */
static bool descend(const vv_rule_tree *tree, const level *from, uint8_t *table, level *to) {
    uint16_t numbers[MAX_NODES] = {0}; /* by node: one more than its place in `to` */
    unsigned states = tree->states;
    to->count = 0;
    for (unsigned i = 0; i < from->count; i++)
        for (unsigned state = 0; state < states; state++) {
            uint32_t child = tree->entries[from->nodes[i] + state];
            uint16_t *number = &numbers[child / states];
            if (*number == 0) {
                if (to->count == LEVEL_NODES)
                    return false;
                to->nodes[to->count++] = child;
                *number = (uint16_t)to->count;
            }
            table[i * states + state] = (uint8_t)(*number - 1);
        }
    for (unsigned i = 0; to->count * states <= VV_NARROW_LEVEL && i < from->count * states; i++)
        table[i] = (uint8_t)(table[i] * states);
    return true;
}

void vv_small_tree_init(vv_small_tree *small, const vv_rule_tree *tree) {
    *small = (vv_small_tree){0};
    unsigned states = tree->states;
    if (tree->neighbours == VV_SIEVE || tree->size > VV_MIN(MAX_NODES * states, VV_SMALL_TREE))
        return;
    level levels[2] = {{{tree->root}, 1}};
    for (unsigned depth = 0, start = 0; depth <= tree->neighbours; depth++) {
        const level *here = &levels[depth % 2];
        unsigned size = here->count * states;
        if (size > VV_MIN(VV_LARGEST_LEVEL, VV_SMALL_TREE - start))
            return;
        uint8_t *table = small->entries + start;
        small->starts[depth] = (uint16_t)start;
        small->sizes[depth] = (uint16_t)size;
        start += (size + 63) / 64 * 64;
        if (depth == tree->neighbours) {
            for (unsigned i = 0; i < here->count; i++)
                for (unsigned state = 0; state < states; state++)
                    *table++ = (uint8_t)tree->entries[here->nodes[i] + state];
        } else if (!descend(tree, here, table, &levels[(depth + 1) % 2])) {
            return;
        }
    }
    for (unsigned depth = 0; depth <= tree->neighbours; depth++) {
        small->pieces[0] += (small->sizes[depth] + 15U) / 16;
        small->pieces[1] += (small->sizes[depth] + 63U) / 64;
    }
}
