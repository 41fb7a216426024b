#include "pattern/tree.h"

#include <string.h>

#include "base/pool.h"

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

vv_quad vv_tree_descend(const vv_nodes *store, vv_quad window, int right, int down) {
    vv_quad lower;
    for (int i = 0; i < 4; i++) {
        int x = right + i % 2;
        int y = down + i / 2;
        lower.child[i] =
            vv_node_at(store, window.child[y / 2 * 2 + x / 2])->quad.child[y % 2 * 2 + x % 2];
    }
    return lower;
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

typedef struct comparison {
    const vv_nodes *stores[2];
    vv_quad roots[2];
    vv_directory seen; /* pairs of ids; the first that differs ends the walk */
    bool equal;
} comparison;

static vivace_status compare_quads(comparison *job, vv_quad ours, vv_quad theirs) {
    for (int i = 0; i < 4 && job->equal; i++) {
        uint32_t a = ours.child[i];
        uint32_t b = theirs.child[i];
        if (a == 0 || b == 0) {
            job->equal = a == b;
        } else if (a & VV_LEAF) {
            job->equal = memcmp(vv_leaf_at(job->stores[0], a)->rows,
                                vv_leaf_at(job->stores[1], b)->rows, sizeof(vv_leaf)) == 0;
        } else if (!vv_directory_find(&job->seen, (vv_key){a, b})) {
            if (!vv_directory_add(&job->seen, (vv_key){a, b}))
                return VIVACE_NO_MEMORY;
            VV_TRY(compare_quads(job, vv_node_at(job->stores[0], a)->quad,
                                 vv_node_at(job->stores[1], b)->quad));
        }
    }
    return VIVACE_OK;
}

static vivace_status compare_roots(void *argument) {
    comparison *job = argument;
    return compare_quads(job, job->roots[0], job->roots[1]);
}

vivace_status vv_tree_equal(vv_context *context, const vv_tree *a, const vv_tree *b, bool *equal) {
    unsigned levels[2];
    comparison job = {{a->store, b->store},
                      {vv_tree_core(a, &levels[0]), vv_tree_core(b, &levels[1])},
                      .seen = {.context = context}};
    job.equal = levels[0] == levels[1];
    vivace_status status = vv_call_deep(context, levels[0], compare_roots, &job);
    vv_directory_release(&job.seen);
    *equal = job.equal;
    return status;
}
