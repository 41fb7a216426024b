#include "render/palette.h"

#include <math.h>

#include "rule/tree.h"

typedef struct scheme {
    uint32_t dead, live;
    uint32_t fading[3]; /* the dying states of a Generations rule run through these */
    uint32_t marks[7];  /* the states of a History rule */
} scheme;

static const scheme SCHEMES[] = {
    [VIVACE_DARK] = {0x0F1218,
                     0xFFD98A,
                     {0xF9844A, 0xB93A7E, 0x3A2A6E},
                     {0, 0, 0x1F3563, 0xFFFFFF, 0xE5484D, 0x6EE7B7, 0x6B7280}},
    [VIVACE_LIGHT] = {0xFDFCF9,
                      0x1D2433,
                      {0xC2410C, 0xF0975A, 0xFBE3C0},
                      {0, 0, 0xCFE0FA, 0x7C3AED, 0xF28B8B, 0x059669, 0x9CA3AF}},
};

static uint32_t mix(uint32_t from, uint32_t to, double share) {
    uint32_t mixed = 0;
    for (int at = 0; at < 24; at += 8)
        mixed |= (uint32_t)lround((from >> at & 255) * (1 - share) + (to >> at & 255) * share)
                 << at;
    return mixed;
}

static uint32_t fade(const scheme *colours, unsigned state, unsigned states) {
    double place = states == 3 ? 0.9 : 2.0 * (state - 2) / (states - 3);
    int leg = place > 1;
    return mix(colours->fading[leg], colours->fading[leg + 1], place - leg);
}

/* Turns by the golden angle, which keeps any few states apart. */
static uint32_t hue_of(unsigned state, vivace_theme theme) {
    double middle = theme == VIVACE_DARK ? 165 : 130;
    uint32_t colour = 0;
    for (int channel = 0; channel < 3; channel++)
        colour =
            colour << 8 | (uint32_t)(middle + 88 * cos(2.39996 * state - 2.0944 * channel - 1));
    return colour;
}

static uint32_t default_colour(const vv_rule *rule, vivace_theme theme, unsigned state) {
    const scheme *colours = &SCHEMES[theme];
    if (state < 2)
        return state ? colours->live : colours->dead;
    if (rule->family == VV_GENERATIONS || rule->family == VV_RANGE)
        return state < rule->states ? fade(colours, state, rule->states) : colours->dead;
    if ((rule->family == VV_HISTORY || rule->family == VV_SUPER) &&
        state < VV_COUNT(colours->marks))
        return colours->marks[state];
    return hue_of(state, theme);
}

void vv_palette_for(const vv_rule *rule, vivace_theme theme, const uint32_t *colours, size_t count,
                    vivace_palette *palette) {
    theme = theme == VIVACE_LIGHT ? VIVACE_LIGHT : VIVACE_DARK;
    for (unsigned state = 0; rule->tree && state < rule->states; state++)
        if (rule->tree->colours[state].given)
            theme = VIVACE_DARK; /* the ground that rule files choose their colours for */
    for (unsigned state = 0; state < VV_MAX_STATES; state++) {
        const vv_rule_colour *own = rule->tree ? &rule->tree->colours[state] : NULL;
        palette->states[state] = state < count ? colours[state] & 0xFFFFFF
                                 : own && own->given
                                     ? (uint32_t)own->rgb[0] << 16 | own->rgb[1] << 8 | own->rgb[2]
                                     : default_colour(rule, theme, state);
    }
    uint32_t dead = palette->states[0];
    uint32_t contrast = (dead >> 8 & 255) < 128 ? 0xFFFFFF : 0;
    palette->lines = mix(dead, contrast, 0.075);
    palette->outside = mix(dead, contrast, 0.13);
    /* A lone cell must show, and most patterns are nearly empty. */
    for (unsigned value = 0; value < 256; value++)
        palette->shades[value] = dead;
    unsigned shades = vv_shades_per_state(rule->states);
    for (unsigned state = 1; state < rule->states; state++)
        for (unsigned i = 0; i < shades; i++) {
            double density = ((i + 1.0) * 255 / shades - 1) / 180;
            palette->shades[1 + (state - 1) * shades + i] =
                mix(dead, palette->states[state], VV_MIN(1, 0.5 + 0.5 * pow(density, 0.4)));
        }
}
