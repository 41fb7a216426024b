#include "pattern/pattern.h"

#include "base/memory.h"
#include "rule/tree.h"

void vv_pattern_init(vv_pattern *pattern, vv_context *context) {
    vv_pattern_init_blank(pattern, context);
    vv_rule_set_life(&pattern->rule);
}

void vv_pattern_init_blank(vv_pattern *pattern, vv_context *context) {
    pattern->rule.tree = NULL;
    pattern->generation.size = 0;
    vv_cells_init(&pattern->cells, context, 2);
    pattern->comments = NULL;
    pattern->comments_size = 0;
}

void vv_pattern_release(vv_pattern *pattern) {
    vv_context *context = pattern->cells.blocks.directory.context;
    vv_cells_release(&pattern->cells);
    vv_release(context, pattern->comments);
    vv_rule_tree_release(context, pattern->rule.tree);
    vv_pattern_init_blank(pattern, context);
}
