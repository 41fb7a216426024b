/* A rule and the grid that it runs on, parsed once from any spelling. */
#pragma once

#include "base/rect.h"

typedef enum vv_topology { VV_OPEN, VV_PLANE, VV_TORUS } vv_topology;

enum { VV_MAX_GRID_SIDE = 2000000000, VV_MAX_RULE_TEXT = 2000 };

typedef struct vv_grid {
    vv_topology topology;
    int64_t width, height; /* at least 1 unless the grid is open */
} vv_grid;

typedef struct vv_rule {
    uint16_t birth, survival; /* bit n: with n live neighbours; birth never has bit 0 */
    unsigned states;          /* 2 to 256 */
    vv_grid grid;
} vv_rule;

#define VV_LIFE ((vv_rule){.birth = 1 << 3, .survival = 1 << 2 | 1 << 3, .states = 2})

/* Leaves `rule` alone on failure. The message quotes the text and says what is wrong. */
vivace_status vv_rule_parse(vv_context *context, const char *text, size_t length, vv_rule *rule);

/* Writes the canonical form. */
void vv_rule_text(const vv_rule *rule, char text[VV_MAX_RULE_TEXT + 1]);

/* The cells of a grid, centred as in Golly. */
static inline vv_rect vv_grid_rect(vv_grid grid) {
    if (grid.topology == VV_OPEN)
        return VV_EVERYWHERE;
    return vv_rect_at(-(grid.width / 2), -(grid.height / 2), grid.width, grid.height);
}
