/* Moving cells between trees and blocks. A node of zone size lies VV_TREE_TOP rows below a zone. */
#include <stdlib.h>

#include "pattern/memo.h"
#include "pattern/zone_node.h"

/* ---- Building ---- */

/* Fills a directory of ids with the zone-sized nodes. */
static vivace_status add_zone_nodes(vv_nodes *store, const vv_blocks *blocks, vv_directory *nodes) {
    for (uint32_t block = 1; block < blocks->directory.end; block++) {
        VV_TRY(block > VV_UNINTERRUPTED ? vv_poll(store->context) : VIVACE_OK);
        vv_key key = blocks->directory.keys[block];
        /* A block's top row belongs to the node above. */
        uint64_t merged[VV_ZONE];
        for (int above = vv_block_occupied(blocks, block, merged)[0] != 0; above >= 0; above--) {
            uint32_t known = nodes->count;
            uint32_t entry = vv_directory_add(nodes, (vv_key){key.x, key.y - above});
            if (!entry)
                return VIVACE_NO_MEMORY;
            if (nodes->count == known)
                continue;
            vv_zone_cells cells;
            cells.planes = blocks->planes;
            for (unsigned plane = 0; plane < blocks->planes; plane++)
                vv_blocks_get_plane(blocks, plane, (vv_wide)key.x * VV_ZONE,
                                    (vv_wide)(key.y - above) * VV_ZONE + VV_TREE_TOP,
                                    cells.rows[plane], VV_ZONE);
            VV_TRY(vv_node_of_zone(store, &cells, vv_directory_item(nodes, entry)));
        }
    }
    return VIVACE_OK;
}

/* Joins nodes into their parents, after adding `shift` to their keys. An item holds a quad until
 * it is complete, and then its id. */
static vivace_status add_parents(vv_nodes *store, const vv_directory *nodes, vv_key shift,
                                 vv_directory *parents) {
    for (uint32_t entry = 1; entry < nodes->end; entry++) {
        int64_t x = nodes->keys[entry].x + shift.x;
        int64_t y = nodes->keys[entry].y + shift.y;
        uint32_t id = *(const uint32_t *)vv_directory_item(nodes, entry);
        if (id == 0)
            continue;
        uint32_t parent = vv_directory_add(parents, (vv_key){x >> 1, y >> 1});
        if (!parent)
            return VIVACE_NO_MEMORY;
        ((vv_quad *)vv_directory_item(parents, parent))->child[(y & 1) * 2 + (x & 1)] = id;
    }
    for (uint32_t entry = 1; entry < parents->end; entry++) {
        vv_quad *item = vv_directory_item(parents, entry);
        VV_TRY(vv_nodes_join(store, *item, &item->child[0]));
    }
    return VIVACE_OK;
}

/* How far a point of a tree with this level is from the root's corner, VV_TREE_TOP aside. */
static void from_corner(const vivace_int *coordinate, unsigned level, vivace_int *distance) {
    vv_int_set_power(distance, level - 1);
    vivace_int_add(distance, distance, coordinate);
}

/* A level at which the root holds all that is within reach of these squares and this origin. */
static unsigned level_around(const vv_directory *squares, unsigned level, const vivace_int *x,
                             const vivace_int *y) {
    uint64_t farthest = 1;
    for (uint32_t id = 1; id < squares->end; id++)
        farthest |= (uint64_t)llabs(squares->keys[id].x) | (uint64_t)llabs(squares->keys[id].y);
    unsigned bits = 64 - (unsigned)__builtin_clzll(farthest) + level;
    return VV_MAX(bits, VV_MAX(vv_int_bit_length(x), vv_int_bit_length(y))) + 3;
}

vivace_status vv_tree_assemble(vv_tree *tree, vv_directory *squares, unsigned level,
                               const vivace_int *x, const vivace_int *y) {
    unsigned top = level_around(squares, level, x, y);
    vivace_int left_gap;
    vivace_int top_gap;
    from_corner(x, top, &left_gap);
    from_corner(y, top, &top_gap);
    /* Keys count from the origin, whose own bits are added in as they come up. */
    vv_directory parents = vv_tree_squares(tree->store->context);
    vivace_status status = VIVACE_OK;
    for (; level < top && status == VIVACE_OK; level++) {
        vv_key shift = {vv_int_bit(&left_gap, level), vv_int_bit(&top_gap, level)};
        status = add_parents(tree->store, squares, shift, &parents);
        vv_directory used = *squares;
        *squares = parents;
        parents = used;
        vv_directory_clear(&parents);
    }
    vv_directory_release(&parents);
    if (status != VIVACE_OK || squares->count == 0)
        return status;
    tree->root = *(const uint32_t *)vv_directory_item(squares, 1);
    tree->level = top;
    return vv_tree_trim(tree);
}

vivace_status vv_tree_build(vv_tree *tree, const vv_blocks *blocks, const vivace_int *x,
                            const vivace_int *y) {
    vv_directory zones = vv_tree_squares(tree->store->context);
    vivace_status status = add_zone_nodes(tree->store, blocks, &zones);
    if (status == VIVACE_OK)
        status = vv_tree_assemble(tree, &zones, VV_ZONE_SHIFT, x, y);
    vv_directory_release(&zones);
    return status;
}

/* ---- Reading ---- */

typedef struct visit {
    const vv_nodes *store;
    vv_rect rect;
    vv_zone_fn *act;
    void *user;
} visit;

/* The square, at (x, y), overlaps the rectangle. */
static vivace_status visit_quad(const visit *job, vv_quad quad, vv_wide x, vv_wide y,
                                vv_wide half) {
    const vv_rect *rect = &job->rect;
    for (int down = rect->top >= y + half; down <= (rect->bottom > y + half); down++)
        for (int right = rect->left >= x + half; right <= (rect->right > x + half); right++) {
            uint32_t id = quad.child[2 * down + right];
            vv_wide left = right ? x + half : x;
            vv_wide top = down ? y + half : y;
            if (id != 0 && half == VV_ZONE)
                VV_TRY(job->act(job->user, job->store, id, vv_rect_at(left, top, half, half)));
            else if (id != 0)
                VV_TRY(visit_quad(job, vv_node_at(job->store, id)->quad, left, top, half >> 1));
        }
    return VIVACE_OK;
}

static vivace_status visit_square(const visit *job, vv_quad quad, vv_wide x, vv_wide y,
                                  vv_wide half) {
    if (vv_rect_is_empty(vv_rect_meet(job->rect, vv_rect_at(x, y, 2 * half, 2 * half))))
        return VIVACE_OK;
    return visit_quad(job, quad, x, y, half);
}

/* The low VV_WIDE_LEVEL bits of a number that is not negative. */
static vv_wide low_bits(const vivace_int *number) {
    vv_wide bits = 0;
    for (unsigned i = 0; i < VV_WIDE_LEVEL; i++)
        bits |= (vv_wide)vv_int_bit(number, i) << i;
    return bits;
}

vivace_status vv_tree_visit_zones(const vv_tree *tree, const vivace_int *x, const vivace_int *y,
                                  vv_rect rect, vv_zone_fn *act, void *user) {
    const vv_nodes *store = tree->store;
    visit job = {store, rect, act, user};
    vv_wide near_x = 0;
    vv_wide near_y = 0;
    if (tree->level <= VV_WIDE_LEVEL + 2) {
        vv_wide half = (vv_wide)1 << (tree->level - 1);
        if (!vv_int_get_wide(x, &near_x) || !vv_int_get_wide(y, &near_y))
            return VIVACE_OK;
        return visit_square(&job, vv_node_at(store, tree->root)->quad, -half - near_x,
                            VV_TREE_TOP - half - near_y, half);
    }
    /* Follows a point just north-west of all that can be read, keeping it in the window's
     * north-west node. To start with that is the root, or the empty square beyond it. */
    const vv_wide reach = 4 * VV_REACH;
    vivace_int gaps[2];
    const vivace_int *origin[2] = {x, y};
    for (int axis = 0; axis < 2; axis++) {
        from_corner(origin[axis], tree->level, &gaps[axis]);
        vivace_int side;
        vv_int_set_power(&side, tree->level);
        vivace_int_add(&gaps[axis], &gaps[axis], &side);
        vv_int_add_wide(&gaps[axis], -reach);
    }
    vv_quad window = {0};
    window.child[!vv_int_bit(&gaps[1], tree->level) * 2 + !vv_int_bit(&gaps[0], tree->level)] =
        tree->root;
    for (unsigned level = tree->level; level-- > VV_WIDE_LEVEL;)
        window = vv_tree_descend(store, window, vv_int_bit(&gaps[0], level),
                                 vv_int_bit(&gaps[1], level));
    return visit_square(&job, window, -reach - low_bits(&gaps[0]),
                        VV_TREE_TOP - reach - low_bits(&gaps[1]), (vv_wide)1 << VV_WIDE_LEVEL);
}

typedef struct reading {
    vv_rect rect;
    vv_blocks *blocks;
} reading;

static vivace_status read_zone(void *user, const vv_nodes *store, uint32_t id, vv_rect square) {
    const reading *job = user;
    vv_blocks *blocks = job->blocks;
    VV_TRY(blocks->directory.count > VV_UNINTERRUPTED ? vv_poll(store->context) : VIVACE_OK);
    for (unsigned plane = 0; plane < blocks->planes; plane++) {
        uint64_t rows[VV_ZONE] = {0};
        vv_draw_plane(store, id, plane, vv_zone_part_of(square, job->rect), rows);
        if (!vv_rect_holds(job->rect, square))
            vv_patch_clip(square.left, square.top, rows, VV_ZONE, job->rect);
        VV_TRY(vv_blocks_add_plane(blocks, plane, square.left, square.top, rows, VV_ZONE));
    }
    return VIVACE_OK;
}

vivace_status vv_tree_read(const vv_tree *tree, const vivace_int *x, const vivace_int *y,
                           vv_rect rect, vv_blocks *blocks) {
    return vv_tree_visit_zones(tree, x, y, rect, read_zone, &(reading){rect, blocks});
}
