#include "rule/tree.h"

#include <string.h>

#include "base/memory.h"
#include "rule/transitions.h"

void vv_rule_tree_adopt(vv_rule_tree *tree, unsigned states, unsigned neighbours, uint32_t *entries,
                        uint32_t size) {
    memset(entries + size, 0, VV_MAX_STATES * sizeof *entries);
    tree->states = states;
    tree->neighbours = neighbours;
    tree->root = 0;
    tree->size = size;
    tree->entries = entries;
}

bool vv_rule_tree_equal(const vv_rule_tree *a, const vv_rule_tree *b) {
    if (a->table || b->table)
        return a->table && b->table && vv_rule_table_equal(a->table, b->table);
    return a->states == b->states && a->size == b->size &&
           memcmp(a->entries, b->entries, a->size * sizeof *a->entries) == 0;
}

void vv_rule_tree_release(vv_context *context, vv_rule_tree *tree) {
    if (!tree)
        return;
    vv_release(context, tree->entries);
    vv_release(context, tree->file);
    vv_release(context, tree->table);
    vv_release(context, tree);
}

vv_map vv_rule_tree_map(const vv_rule_tree *tree) {
    vv_map map = {0};
    for (unsigned i = 0; i < 512; i++) {
        uint8_t cells[9];
        for (unsigned cell = 0; cell < 9; cell++)
            cells[cell] = i >> (8 - cell) & 1;
        uint64_t next = vv_rule_tree_next(tree->entries, tree->root, tree->neighbours, cells, 3);
        map.bits[i / 64] |= next << i % 64;
    }
    return map;
}

vv_rule_tree *vv_rule_tree_copy(vv_context *context, const vv_rule_tree *tree) {
    vv_rule_tree *copy = vv_allocate(context, 1, sizeof *copy);
    if (!copy)
        return NULL;
    *copy = *tree;
    copy->owner = context;
    copy->entries = vv_allocate(context, (size_t)tree->size + VV_MAX_STATES, sizeof *copy->entries);
    copy->file = tree->file ? vv_allocate(context, tree->file_size, 1) : NULL;
    copy->table = tree->table ? vv_rule_table_copy(context, tree->table) : NULL;
    if (!copy->entries || (tree->file && !copy->file) || (tree->table && !copy->table)) {
        vv_rule_tree_release(context, copy);
        return NULL;
    }
    memcpy(copy->entries, tree->entries, tree->size * sizeof *copy->entries);
    if (tree->file)
        memcpy(copy->file, tree->file, tree->file_size);
    return copy;
}
