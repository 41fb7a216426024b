#include "rule/tree.h"

#include "base/memory.h"

void vv_rule_tree_release(vv_context *context, vv_rule_tree *tree) {
    if (!tree)
        return;
    vv_release(context, tree->entries);
    vv_release(context, tree->file);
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
