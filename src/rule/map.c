#include "rule/map.h"

bool vv_map_only_counts(const vv_map *map, uint16_t outcomes[2]) {
    uint16_t seen[2][2] = {{0}}; /* the counts met with each next state and centre */
    for (unsigned i = 0; i < VV_NEIGHBOURHOODS; i++)
        seen[vv_map_at(map, i)][(i & VV_CENTRE) != 0] |= 1U << __builtin_popcount(i & VV_MOORE);
    memcpy(outcomes, seen[1], sizeof seen[1]);
    return !(seen[0][0] & seen[1][0]) && !(seen[0][1] & seen[1][1]);
}

/* Whenever the true background is live, the dead cells are the ones stored. */
void vv_map_substitute(const vv_map *map, vv_map steps[2]) {
    enum { FULL = VV_NEIGHBOURHOODS - 1 };
    if (!vv_map_at(map, 0)) {
        steps[0] = steps[1] = *map;
        return;
    }
    bool stays_live = vv_map_at(map, FULL);
    steps[0] = steps[1] = (vv_map){0};
    for (unsigned i = 0; i < VV_NEIGHBOURHOODS; i++) {
        vv_map_put(&steps[0], i, !vv_map_at(map, stays_live ? i ^ FULL : i));
        vv_map_put(&steps[1], i, vv_map_at(map, i ^ FULL) != stays_live);
    }
}

vv_map vv_map_of_wolfram(unsigned number) {
    vv_map map = {0};
    for (unsigned i = 0; i < VV_NEIGHBOURHOODS; i++)
        vv_map_put(&map, i, (i & VV_CENTRE) || (number >> i / VV_AT_NE & 1));
    return map;
}

static const char BASE64[] = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/";

static size_t characters_for(unsigned neighbours) {
    return ((2U << __builtin_popcount(neighbours)) + 5) / 6;
}

/* What may follow the data, "/3" or "History", is base64 too, but shorter than the next size. */
vivace_status vv_map_take_data(const vv_parser *p, vv_text *text, const char **data,
                               unsigned *neighbours) {
    static const unsigned SIZES[] = {VV_MOORE, VV_HEXAGONAL, VV_VON_NEUMANN};
    size_t length = vv_text_size(vv_text_take_any(&(vv_text){text->at, text->end}, BASE64));
    for (size_t i = 0; i < VV_COUNT(SIZES); i++) {
        size_t wanted = characters_for(SIZES[i]);
        if (length == wanted ||
            (length > wanted && length <= wanted + strlen("/C256") && text->at[wanted] == '/')) {
            *data = text->at;
            *neighbours = SIZES[i];
            text->at += wanted;
            vv_text_take(text, "==");
            return VIVACE_OK;
        }
    }
    return VV_FAIL(p->context, VIVACE_BAD_INPUT,
                   "bad rule %s: MAP needs 86, 22 or 6 characters of base64, not %zu",
                   vv_quote(p->whole).text, length);
}

/* The number of a neighbourhood's bit in the data. */
static unsigned place_of(unsigned neighbourhood, unsigned neighbours, vv_family family) {
    static const uint16_t USUAL[] = {VV_AT_NW, VV_AT_N,  VV_AT_NE, VV_AT_W, VV_CENTRE,
                                     VV_AT_E,  VV_AT_SW, VV_AT_S,  VV_AT_SE};
    static const uint16_t UPENDED[] = {VV_AT_SW, VV_AT_S,  VV_AT_SE, VV_AT_W, VV_CENTRE,
                                       VV_AT_E,  VV_AT_NW, VV_AT_N,  VV_AT_NE};
    const uint16_t *order = neighbours == VV_HEXAGONAL && family == VV_BINARY ? UPENDED : USUAL;
    unsigned place = 0;
    for (size_t i = 0; i < VV_COUNT(USUAL); i++)
        if (order[i] & (neighbours | VV_CENTRE))
            place = 2 * place + ((neighbourhood & order[i]) != 0);
    return place;
}

vv_map vv_map_decode(const char *data, unsigned neighbours, vv_family family) {
    vv_map map = {0};
    for (unsigned i = 0; i < VV_NEIGHBOURHOODS; i++) {
        unsigned place = place_of(i, neighbours, family);
        vv_map_put(&map, i, (strchr(BASE64, data[place / 6]) - BASE64) >> (5 - place % 6) & 1);
    }
    return map;
}

char *vv_map_encode(char *to, const vv_map *map, unsigned neighbours, vv_family family) {
    uint8_t digits[VV_NEIGHBOURHOODS / 6 + 1] = {0};
    for (unsigned i = 0; i < VV_NEIGHBOURHOODS; i++) {
        unsigned place = place_of(i, neighbours, family);
        digits[place / 6] |= vv_map_at(map, i) << (5 - place % 6);
    }
    for (size_t i = 0; i < characters_for(neighbours); i++)
        *to++ = BASE64[digits[i]];
    *to = '\0';
    return to;
}
