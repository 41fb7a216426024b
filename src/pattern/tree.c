#include "pattern/tree.h"

#include "base/pool.h"

vivace_status vv_tree_create(vv_tree *tree, vv_context *context, unsigned states) {
    *tree = (vv_tree){vv_nodes_create(context, states), 0, VV_LEAST_TREE_LEVEL};
    return tree->store ? VIVACE_OK : VIVACE_NO_MEMORY;
}

vv_tree vv_tree_share(const vv_tree *tree) {
    tree->store->users++;
    return *tree;
}

typedef struct copying {
    const vv_tree *from;
    vv_tree *to;
    vv_directory twins; /* new ids, under the key (old id, 0) */
} copying;

static vivace_status copy_node(copying *job, uint32_t id, uint32_t *twin) {
    uint32_t entry = vv_directory_find(&job->twins, (vv_key){id, 0});
    *twin = entry ? *(const uint32_t *)vv_directory_item(&job->twins, entry) : 0;
    if (id == 0 || entry)
        return VIVACE_OK;
    if (id & VV_LEAF) {
        VV_TRY(vv_nodes_leaf(job->to->store, vv_leaf_at(job->from->store, id), twin));
    } else {
        vv_quad quad = vv_node_at(job->from->store, id)->quad;
        for (int i = 0; i < 4; i++)
            VV_TRY(copy_node(job, quad.child[i], &quad.child[i]));
        VV_TRY(vv_nodes_join(job->to->store, quad, twin));
    }
    if (!(entry = vv_directory_add(&job->twins, (vv_key){id, 0})))
        return VIVACE_NO_MEMORY;
    *(uint32_t *)vv_directory_item(&job->twins, entry) = *twin;
    return VIVACE_OK;
}

static vivace_status copy_root(void *argument) {
    copying *job = argument;
    return copy_node(job, job->from->root, &job->to->root);
}

vivace_status vv_tree_copy(vv_tree *copy, vv_context *context, const vv_tree *tree) {
    VV_TRY(vv_tree_create(copy, context, vv_nodes_hold_bytes(tree->store) ? 256 : 2));
    copy->level = tree->level;
    copying job = {tree, copy, {.context = context, .item_size = sizeof(uint32_t)}};
    vivace_status status = vv_call_deep(context, tree->level, copy_root, &job);
    vv_directory_release(&job.twins);
    return status;
}

void vv_tree_release(vv_tree *tree) {
    vv_nodes_drop(tree->store);
    tree->store = NULL;
}

/* Quadrant i touches the centre with its own quadrant VV_QUAD_SE - i. */

vivace_status vv_tree_expand(vv_tree *tree, unsigned level) {
    if (tree->level >= level)
        return VIVACE_OK;
    vv_quad root = vv_node_at(tree->store, tree->root)->quad;
    for (unsigned reached = tree->level; reached < level; reached++)
        for (int i = 0; i < 4; i++) {
            vv_quad bordered = {0};
            bordered.child[VV_QUAD_SE - i] = root.child[i];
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
        middle.child[i] = quadrant.child[VV_QUAD_SE - i];
        quadrant.child[VV_QUAD_SE - i] = 0;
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
