/* Comparing two universes. Trees stay trees, so the time follows the stored size. */
#include <string.h>

#include "rule/tree.h"
#include "universe/universe.h"

/* Two rule files may have one name. */
static bool same_rule(const vv_rule *a, const vv_rule *b) {
    if (strcmp(a->text, b->text) != 0)
        return false;
    if (!a->tree || !b->tree)
        return a->tree == b->tree;
    return vv_rule_tree_equal(a->tree, b->tree);
}

static bool same_box(const vivace_box *a, const vivace_box *b) {
    return vivace_int_compare(&a->x, &b->x) == 0 && vivace_int_compare(&a->y, &b->y) == 0 &&
           vivace_int_compare(&a->width, &b->width) == 0 &&
           vivace_int_compare(&a->height, &b->height) == 0;
}

vivace_status vivace_equal(vivace_universe *universe, vivace_universe *other, bool *equal) {
    const vv_pattern *ours = &universe->driver.pattern;
    const vv_pattern *theirs = &other->driver.pattern;
    *equal = universe == other;
    if (*equal || !same_rule(&ours->rule, &theirs->rule))
        return VIVACE_OK;
    /* Bounds take far less time than getting the cells out of an engine. */
    vivace_box boxes[2];
    VV_TRY(vivace_bounds(universe, &boxes[0]));
    VV_TRY(vv_relay(&universe->context, other, vivace_bounds(other, &boxes[1])));
    if (!same_box(&boxes[0], &boxes[1]))
        return VIVACE_OK;
    VV_TRY(vv_universe_lend(universe));
    vivace_status status = vv_relay(&universe->context, other, vv_universe_lend(other));
    if (status == VIVACE_OK)
        status = vv_cells_equal(&ours->cells, &theirs->cells, equal);
    vv_universe_end_loan(other);
    vv_universe_end_loan(universe);
    return status;
}
