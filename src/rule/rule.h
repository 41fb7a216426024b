/* A rule and the grid that it runs on, parsed once from any spelling. It is a plain value, but for
 * `tree`, which belongs to the pattern that has the rule. */
#pragma once

#include "rule/grid.h"

enum { VV_MAX_STATES = 256, VV_MAX_RULE_TEXT = 2000, VV_MAX_COMMON_NAME = 40 };

typedef enum vv_family {
    VV_BINARY, /* two states, and `maps` is all there is */
    /* These add states to a rule in `maps`, which says what the live cells do. */
    VV_GENERATIONS,
    VV_HISTORY,
    VV_SUPER,
    VV_INVESTIGATOR,
    VV_RANGE, /* Larger than Life and HROT, which `text` describes */
    VV_TREE,  /* from a rule file, or built in */
} vv_family;

/* Bit i % 64 of word i / 64 is the next state for neighbourhood i, whose bits from high to low are
 * NW N NE W C E SW S SE. Bit 0 is never set: for B0 the map is Golly's substitute, which works on
 * the stored cells and keeps the background dead. */
typedef struct vv_map {
    uint64_t bits[8];
} vv_map;

static inline bool vv_map_at(const vv_map *map, unsigned neighbourhood) {
    return map->bits[neighbourhood / 64] >> neighbourhood % 64 & 1;
}

typedef struct vv_rule {
    vv_family family;
    unsigned states; /* 2 to 256 */
    vv_grid grid;

    vv_map maps[2];      /* for the step from an even generation, and from an odd one */
    bool alternates;     /* they differ; for a range rule, its two steps do */
    unsigned neighbours; /* beside `maps`: the bits of a neighbourhood that lie next to a cell */

    /* Set for a binary rule that does not alternate and only counts all eight neighbours. Bit n of
     * the two masks is then the outcome for n of them. */
    bool life_like;
    uint16_t birth, survival;

    char common_name[VV_MAX_COMMON_NAME +
                     1];             /* as it was written, if a rule file could have it too */
    struct vv_rule_tree *tree;       /* NULL until the rule's file has been loaded */
    char text[VV_MAX_RULE_TEXT + 1]; /* canonical, with the grid */
} vv_rule;

/* Makes it B3/S23 on the open plane. */
void vv_rule_set_life(vv_rule *rule);

/* Allocates nothing, and leaves `rule` alone on failure. The message quotes the text and says what
 * is wrong. Text that is no notation but could name a rule file gives a VV_TREE rule without a
 * tree, with 256 states, whose text is that name and the grid. The name is never a path. */
vivace_status vv_rule_parse(vv_context *context, const char *text, size_t length, vv_rule *rule);

/* For such a rule whose file is nowhere: if the name is a near miss of a notation, as B3S23x is,
 * fails and says what is wrong with it. */
vivace_status vv_rule_check_near_miss(vv_context *context, const vv_rule *rule);
