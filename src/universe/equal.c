/* Comparing two universes. Trees stay trees, so the time follows the stored size. */
#include <string.h>

#include "base/pool.h"
#include "rule/tree.h"
#include "universe/universe.h"

/* Two rule files may have one name. */
static bool same_rule(const vv_rule *a, const vv_rule *b) {
    if (strcmp(a->text, b->text) != 0 || !a->tree || !b->tree)
        return strcmp(a->text, b->text) == 0 && a->tree == b->tree;
    return a->tree->states == b->tree->states && a->tree->size == b->tree->size &&
           memcmp(a->tree->entries, b->tree->entries, a->tree->size * sizeof(uint32_t)) == 0;
}

typedef struct comparison {
    const vv_tree *a, *b;
    vv_directory seen; /* pairs of ids; the first that differs ends the walk */
    bool equal;
} comparison;

static vivace_status compare_nodes(comparison *job, uint32_t a, uint32_t b) {
    const vv_nodes *stores[] = {job->a->store, job->b->store};
    if (a == 0 || b == 0) {
        job->equal = a == b;
    } else if (a & VV_LEAF) {
        job->equal = memcmp(vv_leaf_at(stores[0], a)->rows, vv_leaf_at(stores[1], b)->rows,
                            sizeof(vv_leaf)) == 0;
    } else if (!vv_directory_find(&job->seen, (vv_key){a, b})) {
        if (!vv_directory_add(&job->seen, (vv_key){a, b}))
            return VIVACE_NO_MEMORY;
        for (int i = 0; i < 4 && job->equal; i++)
            VV_TRY(compare_nodes(job, vv_node_at(stores[0], a)->quad.child[i],
                                 vv_node_at(stores[1], b)->quad.child[i]));
    }
    return VIVACE_OK;
}

static vivace_status compare_roots(void *argument) {
    comparison *job = argument;
    return compare_nodes(job, job->a->root, job->b->root);
}

static vivace_status compare_cells(vv_context *context, vv_cells *a, vv_cells *b, bool *equal) {
    if (!a->tree.store && !b->tree.store && vivace_int_compare(&a->origin_x, &b->origin_x) == 0 &&
        vivace_int_compare(&a->origin_y, &b->origin_y) == 0) {
        *equal = vv_blocks_equal(&a->blocks, &b->blocks);
        return VIVACE_OK;
    }
    VV_TRY(vv_cells_to_tree(a));
    VV_TRY(vv_cells_to_tree(b));
    VV_TRY(vv_tree_expand(&a->tree, b->tree.level));
    VV_TRY(vv_tree_expand(&b->tree, a->tree.level));
    comparison job = {&a->tree, &b->tree, {.context = context, .item_size = 1}, true};
    vivace_status status = vv_call_deep(context, a->tree.level, compare_roots, &job);
    vv_directory_release(&job.seen);
    *equal = job.equal;
    return status;
}

vivace_status vivace_equal(vivace_universe *universe, vivace_universe *other, bool *equal) {
    *equal = universe == other;
    if (*equal || !same_rule(&universe->driver.pattern.rule, &other->driver.pattern.rule))
        return VIVACE_OK;
    vv_context *context = &universe->context;
    vv_pattern ours;
    vv_pattern theirs;
    vv_pattern_init(&ours, context);
    vv_pattern_init(&theirs, context);
    vivace_status status = vv_universe_copy(universe, NULL, &ours);
    if (status == VIVACE_OK)
        status = vv_universe_copy(other, NULL, &theirs);
    if (status == VIVACE_OK)
        status = compare_cells(context, &ours.cells, &theirs.cells, equal);
    vv_pattern_release(&ours);
    vv_pattern_release(&theirs);
    return status;
}
