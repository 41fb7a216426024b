#include "rule/forest.h"

#include <string.h>

/* The index of the node for a diagram on this level. */
static uint32_t place(vv_diagrams *diagrams, vv_words *entries, unsigned level, uint32_t diagram) {
    if (level == VV_C)
        return diagram;
    uint32_t *key = vv_diagrams_draft(diagrams, &diagrams->known, 2);
    if (!key)
        return 0;
    key[0] = level;
    key[1] = diagram;
    uint32_t at = 0;
    if (!vv_diagrams_place(diagrams, entries, 2, &at))
        return at;
    bool forks = diagram >= VV_FIRST_NODE && vv_node_of(diagrams, diagram)[0] == level;
    uint32_t others =
        place(diagrams, entries, level - 1, forks ? vv_other_states(diagrams, diagram) : diagram);
    for (uint32_t *to = entries->at + at, *end = to + diagrams->table->states; to < end; to++)
        *to = others;
    if (!forks)
        return at;
    for (const uint32_t *branch = vv_node_of(diagrams, diagram) + 1;
         vv_branch_state(*branch) != VV_OTHER_STATES; branch++) {
        uint32_t child = place(diagrams, entries, level - 1, vv_branch_diagram(*branch));
        entries->at[at + vv_branch_state(*branch)] = child;
    }
    return at;
}

vivace_status vv_plant_forest(vv_diagrams *diagrams, vv_rule_tree *tree) {
    const vv_rule_table *table = diagrams->table;
    vv_words entries = {0};
    if (!vv_words_room(diagrams->context, &entries, VV_MAX_STATES + 1))
        return VIVACE_NO_MEMORY;
    memset(entries.at, 0, VV_MAX_STATES * sizeof *entries.at);
    unsigned neighbours = entries.at[VV_MAX_STATES] = table->neighbourhood->neighbours;
    entries.size = VV_MAX_STATES + 1;
    vv_lists_clear(&diagrams->known);
    for (unsigned state = 0; state < table->states; state++) {
        uint32_t root =
            place(diagrams, &entries, neighbours + 1, diagrams->roots[diagrams->eldest[state]]);
        entries.at[state] = root;
    }
    return vv_diagrams_hand_over(diagrams, &entries, VV_SIEVE, tree);
}
