#pragma once

#include "rule/rule.h"

/* `colours` replace those of the first states. */
void vv_palette_for(const vv_rule *rule, vivace_theme theme, const uint32_t *colours, size_t count,
                    vivace_palette *palette);

/* How many of a zoomed-out pixel's values each state has. */
static inline unsigned vv_shades_per_state(unsigned states) {
    return 255 / (states - 1);
}

/* A pixel's value, from its lowest state and a shade of 1 to 255. */
static inline uint8_t vv_tint(unsigned shades, unsigned state, unsigned shade) {
    return (uint8_t)(1 + (state - 1) * shades + (uint16_t)((shade - 1) * shades) / 255);
}
