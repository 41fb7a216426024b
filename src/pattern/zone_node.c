#include "pattern/zone_node.h"

#include <string.h>

#include "base/bits.h"

static vv_leaf leaf_at(const vv_nodes *store, const vv_zone_cells *cells, int left, int top) {
    vv_leaf leaf = {0};
    if (!vv_nodes_hold_bytes(store)) {
        for (int y = 0; y < VV_LEAF_SIDE; y++)
            leaf.rows[y] = (uint16_t)(cells->rows[0][top + y] >> left);
        return leaf;
    }
    for (int y = 0; y < VV_BYTE_LEAF_SIDE; y++) {
        uint32_t states = 0;
        for (unsigned plane = 0; plane < cells->planes; plane++)
            states |= (uint32_t)VV_SPREAD_BITS(cells->rows[plane][top + y] >> left & 15) << plane;
        memcpy(leaf.states[y], &states, sizeof states);
    }
    return leaf;
}

static vivace_status node_at(vv_nodes *store, const vv_zone_cells *cells, const uint64_t *occupied,
                             unsigned level, int left, int top, uint32_t *id) {
    int side = 1 << level;
    uint64_t columns = 0;
    for (int y = top; y < top + side; y++)
        columns |= occupied[y];
    *id = 0;
    if (columns >> left << (VV_ZONE - side) == 0)
        return VIVACE_OK;
    if (level == store->leaf_level) {
        vv_leaf leaf = leaf_at(store, cells, left, top);
        return vv_nodes_leaf(store, &leaf, id);
    }
    vv_quad quad;
    for (int i = 0; i < 4; i++)
        VV_TRY(node_at(store, cells, occupied, level - 1, left + i % 2 * side / 2,
                       top + i / 2 * side / 2, &quad.child[i]));
    return vv_nodes_join(store, quad, id);
}

vivace_status vv_node_of_zone(vv_nodes *store, const vv_zone_cells *cells, uint32_t *id) {
    uint64_t occupied[VV_ZONE] = {0};
    for (unsigned plane = 0; plane < cells->planes; plane++)
        for (int y = 0; y < VV_ZONE; y++)
            occupied[y] |= cells->rows[plane][y];
    return node_at(store, cells, occupied, VV_ZONE_SHIFT, 0, 0, id);
}

VV_INLINE bool has_quadrant(vv_zone_part part, int i, int side) {
    uint64_t half = (UINT64_C(1) << side / 2) - 1;
    return (part.columns >> i % 2 * side / 2 & half) && (part.rows >> i / 2 * side / 2 & half);
}

VV_INLINE vv_zone_part quadrant_part(vv_zone_part part, int i, int side) {
    return (vv_zone_part){part.columns >> i % 2 * side / 2, part.rows >> i / 2 * side / 2};
}

static void draw_bytes(const vv_nodes *store, uint32_t id, unsigned plane, vv_zone_part part,
                       int side, int left, uint64_t *rows) {
    vv_quad quad = vv_node_at(store, id)->quad;
    for (int i = 0; i < 4; i++) {
        if (quad.child[i] == 0 || !has_quadrant(part, i, side))
            continue;
        int x = left + i % 2 * side / 2;
        uint64_t *top = rows + i / 2 * side / 2;
        if (side > 2 * VV_BYTE_LEAF_SIDE) {
            draw_bytes(store, quad.child[i], plane, quadrant_part(part, i, side), side / 2, x, top);
            continue;
        }
        for (int y = 0; y < VV_BYTE_LEAF_SIDE; y += 2) {
            uint64_t states = 0;
            memcpy(&states, (const char *)vv_leaf_at(store, quad.child[i]) + 4 * y, sizeof states);
            uint64_t two_rows = VV_PACK_LOW_BITS(states >> plane);
            top[y] |= (two_rows & 15) << x;
            top[y + 1] |= two_rows >> 4 << x;
        }
    }
}

/* A row of four leaves at a time, which the compiler does with vectors. */
static void draw_bits(const vv_nodes *store, uint32_t id, vv_zone_part part,
                      uint64_t *restrict rows) {
    for (int band = 0; band < 4; band++, rows += VV_LEAF_SIDE, part.rows >>= VV_LEAF_SIDE) {
        if ((uint16_t)part.rows == 0)
            continue;
        const uint16_t *leaves[4];
        for (int i = 0; i < 4; i++) {
            uint32_t node = vv_node_at(store, id)->quad.child[band / 2 * 2 + i / 2];
            uint32_t leaf = vv_node_at(store, node)->quad.child[band % 2 * 2 + i % 2];
            leaves[i] = vv_leaf_at(store, leaf)->rows;
        }
        uint16_t parts[VV_LEAF_SIDE][4]; /* words are little-endian */
        for (int y = 0; y < VV_LEAF_SIDE; y++)
            for (int i = 0; i < 4; i++)
                parts[y][i] = leaves[i][y];
        memcpy(rows, parts, sizeof parts);
    }
}

void vv_draw_plane(const vv_nodes *store, uint32_t id, unsigned plane, vv_zone_part part,
                   uint64_t rows[VV_ZONE]) {
    if (vv_nodes_hold_bytes(store))
        draw_bytes(store, id, plane, part, VV_ZONE, 0, rows);
    else if (plane == 0)
        draw_bits(store, id, part, rows);
}

void vv_zone_of_node(const vv_nodes *store, uint32_t id, vv_zone_cells *cells) {
    memset(cells->rows, 0, cells->planes * sizeof cells->rows[0]);
    for (unsigned plane = 0; plane < cells->planes; plane++)
        vv_draw_plane(store, id, plane, (vv_zone_part){UINT64_MAX, UINT64_MAX}, cells->rows[plane]);
}
