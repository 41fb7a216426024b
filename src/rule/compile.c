#include "rule/compile.h"

#include <math.h>

#include "base/memory.h"
#include "rule/forest.h"
#include "rule/merge.h"
#include "rule/sift.h"

static const double STEPS_PER_SECOND = 1e9;

/* Each try gets this share of the time so far, and waits until that has grown by this factor. */
static const double SHARE = 0.125, GROWTH = 4;

/* What a tree gets at once: a little, and about as much as reading the table and sifting it take.
 */
static int64_t first_steps(const vv_rule_table *table) {
    enum { FREE_STEPS = 500000, STEPS_PER_LINE = 400, STEPS_PER_CHAIN = 20 };
    return FREE_STEPS + (int64_t)table->count * STEPS_PER_LINE +
           (int64_t)VV_MIN(table->chains, vv_most_sifted(table->states)) * STEPS_PER_CHAIN;
}

/* What it ever gets: a quarter of a second, and what the lines need if they hardly overlap. */
static int64_t most_steps(const vv_rule_table *table) {
    enum { FREE_STEPS = 1 << 28, NODES_PER_CHAIN = 48, STEPS_PER_NODE = 32 };
    int64_t chains = (int64_t)table->count * vv_symmetry_size(table->symmetry);
    return FREE_STEPS + chains * NODES_PER_CHAIN * (table->states + STEPS_PER_NODE);
}

/* Makes a tree within `tree_steps`, or else a forest within `steps`. Laying that out is given steps
 * of its own, as it seldom takes long. */
static vivace_status try_trees(vv_context *context, const vv_rule_table *table, int64_t tree_steps,
                               int64_t steps, vv_rule_tree *tree) {
    vv_diagrams diagrams = {.context = context, .table = table, .steps_left = steps};
    vivace_status status = vv_diagrams_make(&diagrams);
    if (status == VIVACE_OK) {
        diagrams.steps_left -= steps - tree_steps;
        if ((status = vv_merge_diagrams(&diagrams, tree)) == VIVACE_TOO_LARGE) {
            diagrams.status = VIVACE_OK;
            diagrams.steps_left = steps / 2;
            status = vv_plant_forest(&diagrams, tree);
        }
    }
    vv_diagrams_release(&diagrams);
    return status;
}

vivace_status vv_compile_table(vv_context *context, const vv_rule_table *table, bool merging,
                               vv_rule_tree *tree) {
    bool siftable = table->chains <= vv_most_sifted(table->states);
    int64_t steps = first_steps(table);
    vivace_status status = try_trees(context, table, merging ? steps : 0,
                                     siftable ? steps : VV_MAX(steps, most_steps(table)), tree);
    if (status == VIVACE_TOO_LARGE && !siftable)
        return VV_FAIL(context, VIVACE_TOO_LARGE,
                       "the table has too many wildcards for a tree and, with every order of the "
                       "neighbours written out, passes the limit of %u transitions",
                       vv_most_sifted(table->states));
    VV_TRY(status == VIVACE_TOO_LARGE ? vv_sift_table(context, table, tree) : status);
    if (tree->neighbours != VV_SIEVE)
        return VIVACE_OK;
    tree->next_try = GROWTH * (double)steps / STEPS_PER_SECOND / SHARE;
    tree->owner = context;
    tree->table = vv_rule_table_copy(context, table);
    return tree->table ? VIVACE_OK : VIVACE_NO_MEMORY;
}

static bool may_improve(const vv_context *context, const vv_rule_tree *tree) {
    return tree && tree->neighbours == VV_SIEVE && tree->table && tree->owner == context;
}

void vv_rule_tree_count(vv_context *context, vv_rule_tree *tree, double seconds) {
    if (may_improve(context, tree))
        tree->seconds += seconds;
}

vivace_status vv_rule_tree_improve(vv_context *context, vv_rule_tree *tree) {
    if (!may_improve(context, tree) || tree->seconds < tree->next_try)
        return VIVACE_OK;
    double most = (double)most_steps(tree->table);
    double steps = VV_MIN(SHARE * tree->seconds * STEPS_PER_SECOND, most);
    uint32_t *old = tree->entries;
    /* The engine has the better claim on the budget. */
    size_t spare = vv_memory_left(context) / 4;
    size_t limit = context->memory_limit;
    context->memory_limit = context->memory_used + spare;
    vivace_status status = try_trees(context, tree->table, (int64_t)steps, (int64_t)steps, tree);
    context->memory_limit = limit;
    if (status == VIVACE_CANCELLED)
        return status;
    if (status == VIVACE_OK)
        vv_release(context, old);
    tree->next_try = steps < most ? GROWTH * tree->seconds : INFINITY;
    return VIVACE_OK;
}

vivace_status vv_rule_tree_expect(vv_context *context, vv_rule_tree *tree, double cells) {
    vv_rule_tree_count(context, tree, tree ? cells * vv_sieve_seconds(tree->root) : 0);
    return vv_rule_tree_improve(context, tree);
}
