/* Two-state rules as tables, and the MAP notation that spells a table out. */
#pragma once

#include "rule/parser.h"
#include "rule/rule.h"

/* The bits of a neighbourhood, and the sets of them that rules look at. */
enum {
    VV_AT_SE = 1,
    VV_AT_S = 2,
    VV_AT_SW = 4,
    VV_AT_E = 8,
    VV_CENTRE = 16,
    VV_AT_W = 32,
    VV_AT_NE = 64,
    VV_AT_N = 128,
    VV_AT_NW = 256,
    VV_NEIGHBOURHOODS = 512,
    VV_VON_NEUMANN = VV_AT_N | VV_AT_W | VV_AT_E | VV_AT_S,
    VV_HEXAGONAL = VV_VON_NEUMANN | VV_AT_NW | VV_AT_SE,
    VV_MOORE = VV_HEXAGONAL | VV_AT_NE | VV_AT_SW
};

/* Can set a bit, but never clears one. */
static inline void vv_map_put(vv_map *map, unsigned neighbourhood, bool live) {
    map->bits[neighbourhood / 64] |= (uint64_t)live << neighbourhood % 64;
}

/* Whether only the number of the eight neighbours matters. If so, bit n of the outcomes is the
 * next state with n of them, of a dead cell and of a live one. */
bool vv_map_only_counts(const vv_map *map, uint16_t outcomes[2]);

/* The steps from an even and an odd generation that keep the background dead. Without B0 both are
 * the map itself. */
void vv_map_substitute(const vv_map *map, vv_map steps[2]);

vv_map vv_map_of_wolfram(unsigned number);

/* Takes the base64 that follows "MAP", whose length tells the neighbours, with any padding. */
vivace_status vv_map_take_data(const vv_parser *p, vv_text *text, const char **data,
                               unsigned *neighbours);

/* The family matters because Golly orders hexagonal neighbours in two ways. */
vv_map vv_map_decode(const char *data, unsigned neighbours, vv_family family);

/* Writes the base64 without padding, and returns its terminated end. */
char *vv_map_encode(char *to, const vv_map *map, unsigned neighbours, vv_family family);
