#include "analysis/soups.h"

#include <inttypes.h>
#include <nettle/sha2.h>
#include <stdio.h>
#include <string.h>

#include "base/text.h"

/* The offsets are 0 for a centre on a cell, and -1 for one between two. */
// clang-format off
#define HALF_TURN(x0, y0) {-1, 0, x0, 0, -1, y0}
#define QUARTER_TURN(y0) {0, 1, 0, -1, 0, y0}
#define MIRROR_X(x0) {-1, 0, x0, 0, 1, 0}
#define MIRROR_Y(y0) {1, 0, 0, 0, -1, y0}
#define ANTIDIAGONAL(offset) {0, -1, offset, -1, 0, offset}
// clang-format on

static const vv_soup_symmetry SYMMETRIES[] = {
    {"C1", .width = 16},
    {"C2_1", 16, .maps = {HALF_TURN(0, 0)}},
    {"C2_2", 16, .maps = {HALF_TURN(-1, 0)}},
    {"C2_4", 16, .maps = {HALF_TURN(-1, -1)}},
    {"C4_1", 16, .maps = {QUARTER_TURN(0), HALF_TURN(0, 0)}},
    {"C4_4", 16, .maps = {QUARTER_TURN(-1), HALF_TURN(-1, -1)}},
    {"D2_+1", 16, .maps = {MIRROR_Y(0)}},
    {"D2_+2", 16, .maps = {MIRROR_Y(-1)}},
    {"D2_x", 16, .diagonal = true},
    {"D4_+1", 16, .maps = {MIRROR_Y(0), MIRROR_X(0)}},
    {"D4_+2", 16, .maps = {MIRROR_Y(0), MIRROR_X(-1)}},
    {"D4_+4", 16, .maps = {MIRROR_Y(-1), MIRROR_X(-1)}},
    {"D4_x1", 16, true, QUARTER_TURN(0), .maps = {ANTIDIAGONAL(0)}},
    {"D4_x4", 16, true, QUARTER_TURN(-1), .maps = {ANTIDIAGONAL(-1)}},
    {"D8_1", 16, true, .maps = {QUARTER_TURN(0), HALF_TURN(0, 0)}},
    {"D8_4", 16, true, .maps = {QUARTER_TURN(-1), HALF_TURN(-1, -1)}},
    {"8x32", .width = 32},
    {"4x64", .width = 64},
    {"2x128", .width = 128},
    {"1x256", .width = 256},
};

const vv_soup_symmetry *vv_soup_symmetry_at(size_t index) {
    return index < VV_COUNT(SYMMETRIES) ? &SYMMETRIES[index] : NULL;
}

vivace_status vv_find_soup_symmetry(vv_context *context, const char *name,
                                    const vv_soup_symmetry **found) {
    vv_text text = vv_text_of(name ? name : SYMMETRIES[0].name);
    for (size_t i = 0; (*found = vv_soup_symmetry_at(i)); i++)
        if (vv_text_is(text, (*found)->name))
            return VIVACE_OK;
    vv_explain(context, "unknown symmetry %s; choose from C1", vv_quote(text).text);
    for (size_t i = 1; i < VV_COUNT(SYMMETRIES); i++)
        vv_explain(context, "%s, %s", context->message, SYMMETRIES[i].name);
    return VIVACE_BAD_ARGUMENT;
}

void vv_soup_bits_of_name(const char *name, size_t length, uint8_t bits[32]) {
    struct sha256_ctx hash;
    sha256_init(&hash);
    sha256_update(&hash, length, (const uint8_t *)name);
    sha256_digest(&hash, SHA256_DIGEST_SIZE, bits);
}

void vv_soup_bits(const char *seed, uint64_t index, uint8_t bits[32]) {
    char name[VV_MAX_SEED + 21];
    vv_soup_bits_of_name(name, (size_t)snprintf(name, sizeof name, "%s%" PRIu64, seed, index),
                         bits);
}

static bool is_given(vv_mapping map) {
    return map.xx || map.xy;
}

static vv_cell mapped(vv_mapping map, vv_cell cell) {
    int x = vv_cell_x(cell);
    int y = vv_cell_y(cell);
    return vv_cell_at(map.xx * x + map.xy * y + map.x0, map.yx * x + map.yy * y + map.y0, 1);
}

static size_t add_images(vv_mapping map, vv_cell *cells, size_t count) {
    for (size_t i = 0; i < count; i++)
        cells[count + i] = mapped(map, cells[i]);
    return 2 * count;
}

size_t vv_soup_cells(const vv_soup_symmetry *symmetry, const uint8_t bits[32],
                     vv_cell cells[VV_SOUP_CELLS]) {
    size_t count = 0;
    int shift = __builtin_ctz((unsigned)symmetry->width);
    for (int i = 0; i < 256; i++) {
        int x = i & (symmetry->width - 1);
        int y = i >> shift;
        size_t live = bits[i / 8] >> (7 - i % 8) & 1;
        cells[count] = vv_cell_at(x, y, 1);
        count += live & (!symmetry->diagonal || x >= y);
        if (is_given(symmetry->others) && x <= y) {
            cells[count] = mapped(symmetry->others, vv_cell_at(x, y, 1));
            count += live;
        }
    }
    if (symmetry->diagonal)
        count = add_images((vv_mapping){.xy = 1, .yx = 1}, cells, count);
    for (int i = 0; i < 2 && is_given(symmetry->maps[i]); i++)
        count = add_images(symmetry->maps[i], cells, count);
    return count;
}

vv_shape vv_soup_shape(vv_lab *lab, const vv_soup_symmetry *symmetry, const uint8_t bits[32]) {
    vv_shape soup = vv_shape_with_room(lab, VV_SOUP_CELLS, false);
    soup.count = vv_soup_cells(symmetry, bits, soup.cells);
    return vv_shape_tidy(lab, soup);
}
