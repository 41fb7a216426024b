#include "rule/tree.h"

#include "base/memory.h"

void vv_rule_tree_release(vv_context *context, vv_rule_tree *tree) {
    if (!tree)
        return;
    vv_release(context, tree->entries);
    vv_release(context, tree->file);
    vv_release(context, tree);
}
