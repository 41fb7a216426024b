#include "pattern/zone_node.h"

#include <string.h>

static vv_leaf leaf_at(const vv_nodes *store, const vv_zone_cells *cells, int left, int top) {
    vv_leaf leaf = {0};
    if (!vv_nodes_hold_bytes(store)) {
        for (int y = 0; y < VV_LEAF_SIDE; y++)
            leaf.rows[y] = (uint16_t)(cells->rows[0][top + y] >> left);
        return leaf;
    }
    for (unsigned plane = 0; plane < cells->planes; plane++)
        for (int y = 0; y < VV_BYTE_LEAF_SIDE; y++)
            for (int x = 0; x < VV_BYTE_LEAF_SIDE; x++)
                leaf.states[y][x] |= (cells->rows[plane][top + y] >> (left + x) & 1) << plane;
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

static void draw_leaf(const vv_nodes *store, const vv_leaf *leaf, int left, int top,
                      vv_zone_cells *cells) {
    if (!vv_nodes_hold_bytes(store)) {
        for (int y = 0; y < VV_LEAF_SIDE; y++) /* words are little-endian */
            memcpy((char *)&cells->rows[0][top + y] + left / 8, &leaf->rows[y], sizeof *leaf->rows);
        return;
    }
    for (unsigned plane = 0; plane < cells->planes; plane++)
        for (int y = 0; y < VV_BYTE_LEAF_SIDE; y++)
            for (int x = 0; x < VV_BYTE_LEAF_SIDE; x++)
                cells->rows[plane][top + y] |= (uint64_t)(leaf->states[y][x] >> plane & 1)
                                               << (left + x);
}

static void draw(const vv_nodes *store, uint32_t id, int side, int left, int top,
                 vv_zone_cells *cells) {
    if (id & VV_LEAF)
        draw_leaf(store, vv_leaf_at(store, id), left, top, cells);
    else
        for (int i = 0; i < 4 && id; i++)
            draw(store, vv_node_at(store, id)->quad.child[i], side / 2, left + i % 2 * side / 2,
                 top + i / 2 * side / 2, cells);
}

void vv_zone_of_node(const vv_nodes *store, uint32_t id, vv_zone_cells *cells) {
    memset(cells->rows, 0, cells->planes * sizeof cells->rows[0]);
    draw(store, id, VV_ZONE, 0, 0, cells);
}
