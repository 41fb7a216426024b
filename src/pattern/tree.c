#include "pattern/tree.h"

vivace_status vv_tree_create(vv_tree *tree, vv_context *context, unsigned states) {
    *tree = (vv_tree){vv_nodes_create(context, states), 0, VV_LEAST_TREE_LEVEL};
    return tree->store ? VIVACE_OK : VIVACE_NO_MEMORY;
}

vv_tree vv_tree_share(const vv_tree *tree) {
    tree->store->users++;
    return *tree;
}

void vv_tree_release(vv_tree *tree) {
    vv_nodes_drop(tree->store);
    tree->store = NULL;
}

/* Quadrant i touches the centre with its own quadrant VV_SE - i. */

vivace_status vv_tree_expand(vv_tree *tree, unsigned level) {
    if (tree->level >= level)
        return VIVACE_OK;
    vv_quad root = vv_node_at(tree->store, tree->root)->quad;
    for (unsigned reached = tree->level; reached < level; reached++)
        for (int i = 0; i < 4; i++) {
            vv_quad bordered = {0};
            bordered.child[VV_SE - i] = root.child[i];
            VV_TRY(vv_nodes_join(tree->store, bordered, &root.child[i]));
        }
    VV_TRY(vv_nodes_join(tree->store, root, &tree->root));
    tree->level = level;
    return VIVACE_OK;
}

/* Replaces a root by its middle, if nothing lies outside that. */
static bool take_middle(const vv_nodes *store, vv_quad *root) {
    vv_quad middle;
    for (int i = 0; i < 4; i++) {
        vv_quad quadrant = vv_node_at(store, root->child[i])->quad;
        middle.child[i] = quadrant.child[VV_SE - i];
        quadrant.child[VV_SE - i] = 0;
        if (quadrant.child[0] | quadrant.child[1] | quadrant.child[2] | quadrant.child[3])
            return false;
    }
    *root = middle;
    return true;
}

vv_quad vv_tree_core(const vv_tree *tree, unsigned *level) {
    vv_quad root = vv_node_at(tree->store, tree->root)->quad;
    for (*level = tree->level; *level > VV_LEAST_TREE_LEVEL && take_middle(tree->store, &root);)
        --*level;
    return root;
}

vivace_status vv_tree_trim(vv_tree *tree) {
    unsigned level = 0;
    VV_TRY(vv_nodes_join(tree->store, vv_tree_core(tree, &level), &tree->root));
    tree->level = level;
    return VIVACE_OK;
}
