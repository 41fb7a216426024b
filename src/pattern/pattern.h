/* A pattern is everything that a file holds, apart from any engine. */
#pragma once

#include "pattern/cells.h"
#include "rule/rule.h"

typedef struct vv_pattern {
    vv_rule rule;
    vivace_int generation;
    vv_cells cells;
    char *comments; /* whole lines in RLE form ("#C text\n"), from vv_allocate(); may be NULL */
    size_t comments_size;
} vv_pattern;

/* An empty Life pattern at generation 0. Allocates nothing. */
void vv_pattern_init(vv_pattern *pattern, vv_context *context);

/* The same without a rule, which takes longer to make than a small pattern does to copy. */
void vv_pattern_init_blank(vv_pattern *pattern, vv_context *context);

/* Leaves it blank. */
void vv_pattern_release(vv_pattern *pattern);
