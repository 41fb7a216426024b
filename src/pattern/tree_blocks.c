/* Moving cells between trees and blocks. A node of zone size lies VV_TREE_TOP rows below a zone. */
#include <stdlib.h>
#include <string.h>

#include "base/memory.h"
#include "base/pool.h"
#include "pattern/zone_node.h"

enum {
    UNINTERRUPTED = 1 << 16, /* blocks; small reads and edits do not answer a cancellation */
    LEAST_GARBAGE = 1 << 12, /* items, for a collection after edits */
    WIDE_LEVEL = 70, /* a node of this level is wider than VV_EVERYWHERE, and fits a vv_wide */
};

/* ---- Building ---- */

/* Fills a directory of ids with the zone-sized nodes. */
static vivace_status add_zone_nodes(vv_nodes *store, const vv_blocks *blocks, vv_directory *nodes) {
    for (uint32_t block = 1; block < blocks->directory.end; block++) {
        VV_TRY(block > UNINTERRUPTED ? vv_poll(store->context) : VIVACE_OK);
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

/* A level at which the root holds all that is within reach of these blocks and this origin. */
static unsigned level_around(const vv_blocks *blocks, const vivace_int *x, const vivace_int *y) {
    uint64_t farthest = 1;
    for (uint32_t id = 1; id < blocks->directory.end; id++)
        farthest |= (uint64_t)llabs(blocks->directory.keys[id].x) |
                    (uint64_t)llabs(blocks->directory.keys[id].y);
    unsigned bits = 64 - (unsigned)__builtin_clzll(farthest) + VV_ZONE_SHIFT;
    return VV_MAX(bits, VV_MAX(vv_int_bit_length(x), vv_int_bit_length(y))) + 3;
}

vivace_status vv_tree_build(vv_tree *tree, const vv_blocks *blocks, const vivace_int *x,
                            const vivace_int *y) {
    vv_nodes *store = tree->store;
    unsigned top = level_around(blocks, x, y);
    vivace_int left_gap;
    vivace_int top_gap;
    from_corner(x, top, &left_gap);
    from_corner(y, top, &top_gap);
    /* Keys count from the origin, whose own bits are added in as they come up. */
    vv_directory levels[2] = {{.context = store->context, .item_size = sizeof(vv_quad)}};
    levels[1] = levels[0];
    vivace_status status = add_zone_nodes(store, blocks, &levels[VV_ZONE_SHIFT % 2]);
    for (unsigned level = VV_ZONE_SHIFT; level < top && status == VIVACE_OK; level++) {
        vv_key shift = {vv_int_bit(&left_gap, level), vv_int_bit(&top_gap, level)};
        status = add_parents(store, &levels[level % 2], shift, &levels[(level + 1) % 2]);
        vv_directory_clear(&levels[level % 2]);
    }
    if (status == VIVACE_OK && levels[top % 2].count > 0) {
        tree->root = *(const uint32_t *)vv_directory_item(&levels[top % 2], 1);
        tree->level = top;
        status = vv_tree_trim(tree);
    }
    vv_directory_release(&levels[0]);
    vv_directory_release(&levels[1]);
    return status;
}

/* ---- Reading ---- */

static vv_rect quadrant_of(vv_rect square, int i) {
    vv_wide half = (square.right - square.left) / 2;
    return vv_rect_at(square.left + i % 2 * half, square.top + i / 2 * half, half, half);
}

static vivace_status read_node(const vv_nodes *store, uint32_t id, vv_rect square, vv_rect rect,
                               vv_blocks *blocks) {
    if (id == 0 || vv_rect_is_empty(vv_rect_meet(square, rect)))
        return VIVACE_OK;
    if (square.right - square.left > VV_ZONE) {
        for (int i = 0; i < 4; i++)
            VV_TRY(read_node(store, vv_node_at(store, id)->quad.child[i], quadrant_of(square, i),
                             rect, blocks));
        return VIVACE_OK;
    }
    VV_TRY(blocks->directory.count > UNINTERRUPTED ? vv_poll(store->context) : VIVACE_OK);
    vv_zone_cells cells;
    cells.planes = blocks->planes;
    vv_zone_of_node(store, id, &cells);
    for (unsigned plane = 0; plane < blocks->planes; plane++) {
        if (!vv_rect_holds(rect, square))
            vv_patch_clip(square.left, square.top, cells.rows[plane], VV_ZONE, rect);
        VV_TRY(vv_blocks_add_plane(blocks, plane, square.left, square.top, cells.rows[plane],
                                   VV_ZONE));
    }
    return VIVACE_OK;
}

vv_quad vv_tree_descend(const vv_nodes *store, vv_quad window, int right, int down) {
    vv_quad lower;
    for (int i = 0; i < 4; i++) {
        int x = right + i % 2;
        int y = down + i / 2;
        lower.child[i] =
            vv_node_at(store, window.child[y / 2 * 2 + x / 2])->quad.child[y % 2 * 2 + x % 2];
    }
    return lower;
}

/* The low WIDE_LEVEL bits of a number that is not negative. */
static vv_wide low_bits(const vivace_int *number) {
    vv_wide bits = 0;
    for (unsigned i = 0; i < WIDE_LEVEL; i++)
        bits |= (vv_wide)vv_int_bit(number, i) << i;
    return bits;
}

vivace_status vv_tree_read(const vv_tree *tree, const vivace_int *x, const vivace_int *y,
                           vv_rect rect, vv_blocks *blocks) {
    const vv_nodes *store = tree->store;
    vv_wide near_x = 0;
    vv_wide near_y = 0;
    if (tree->level <= WIDE_LEVEL + 2) {
        vv_wide half = (vv_wide)1 << (tree->level - 1);
        if (!vv_int_get_wide(x, &near_x) || !vv_int_get_wide(y, &near_y))
            return VIVACE_OK;
        vv_rect root = vv_rect_at(-half - near_x, VV_TREE_TOP - half - near_y, 2 * half, 2 * half);
        return read_node(store, tree->root, root, rect, blocks);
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
    for (unsigned level = tree->level; level-- > WIDE_LEVEL;)
        window = vv_tree_descend(store, window, vv_int_bit(&gaps[0], level),
                                 vv_int_bit(&gaps[1], level));
    vv_wide side = (vv_wide)2 << WIDE_LEVEL;
    vv_rect square = vv_rect_at(-reach - low_bits(&gaps[0]),
                                VV_TREE_TOP - reach - low_bits(&gaps[1]), side, side);
    for (int i = 0; i < 4; i++)
        VV_TRY(read_node(store, window.child[i], quadrant_of(square, i), rect, blocks));
    return VIVACE_OK;
}

/* ---- Writing ---- */

/* `part` counts from the leaves' corner. */
static vivace_status merge_leaves(vv_nodes *store, uint32_t *id, uint32_t patch, vv_rect part) {
    vv_leaf leaf = *vv_leaf_at(store, *id);
    const vv_leaf *other = vv_leaf_at(store, patch);
    for (int y = (int)part.top; y < part.bottom; y++)
        if (vv_nodes_hold_bytes(store))
            memcpy(&leaf.states[y][part.left], &other->states[y][part.left],
                   (size_t)(part.right - part.left));
        else
            leaf.rows[y] = (leaf.rows[y] & ~vv_bit_range(part.left, part.right)) | other->rows[y];
    return vv_nodes_leaf(store, &leaf, id);
}

/* Replaces the part of `*id` that is within `rect` by that of `patch`. */
static vivace_status merge(vv_nodes *store, uint32_t *id, uint32_t patch, vv_rect square,
                           vv_rect rect) {
    if (*id == patch || vv_rect_is_empty(vv_rect_meet(square, rect)))
        return VIVACE_OK;
    if (*id == 0 || vv_rect_holds(rect, square)) {
        *id = patch;
        return VIVACE_OK;
    }
    if (*id & VV_LEAF)
        return merge_leaves(store, id, patch,
                            vv_rect_move(vv_rect_meet(rect, square), -square.left, -square.top));
    vv_quad quad = vv_node_at(store, *id)->quad;
    for (int i = 0; i < 4; i++)
        VV_TRY(merge(store, &quad.child[i], vv_node_at(store, patch)->quad.child[i],
                     quadrant_of(square, i), rect));
    return vv_nodes_join(store, quad, id);
}

/* Merges in the part of the root's quadrant i that is within reach, which touches the centre.
 * `path` has room for a node of each level above that part. */
static vivace_status merge_quadrant(vv_nodes *store, uint32_t *id, uint32_t patch, unsigned level,
                                    int i, vv_rect rect, uint32_t *path) {
    size_t depth = 0;
    for (; level > WIDE_LEVEL; level--) {
        path[depth++] = *id;
        *id = vv_node_at(store, *id)->quad.child[VV_QUAD_SE - i];
        patch = vv_node_at(store, patch)->quad.child[VV_QUAD_SE - i];
    }
    vv_wide side = (vv_wide)1 << level;
    vv_rect around = {-side, VV_TREE_TOP - side, side, VV_TREE_TOP + side};
    VV_TRY(merge(store, id, patch, quadrant_of(around, i), rect));
    while (depth > 0) {
        vv_quad quad = vv_node_at(store, path[--depth])->quad;
        quad.child[VV_QUAD_SE - i] = *id;
        VV_TRY(vv_nodes_join(store, quad, id));
    }
    return VIVACE_OK;
}

static vivace_status write_cells(vv_tree *tree, vv_rect rect, const vv_blocks *blocks) {
    vv_nodes *store = tree->store;
    vv_tree patch = {store, 0, VV_LEAST_TREE_LEVEL};
    vivace_int zero;
    zero.size = 0;
    VV_TRY(vv_tree_build(&patch, blocks, &zero, &zero));
    VV_TRY(vv_tree_expand(&patch, tree->level));
    VV_TRY(vv_tree_expand(tree, patch.level));
    vv_quad root = vv_node_at(store, tree->root)->quad;
    uint32_t *path = vv_allocate(store->context, tree->level, sizeof *path);
    vivace_status status = path ? VIVACE_OK : VIVACE_NO_MEMORY;
    for (int i = 0; i < 4 && status == VIVACE_OK; i++)
        status = merge_quadrant(store, &root.child[i], vv_node_at(store, patch.root)->quad.child[i],
                                tree->level - 1, i, rect, path);
    vv_release(store->context, path);
    VV_TRY(status);
    return vv_nodes_join(store, root, &tree->root);
}

static vivace_status collect(void *argument) {
    vv_tree *tree = argument;
    vv_nodes_collect(tree->store, &tree->root, VV_KEPT_SHARE);
    return VIVACE_OK;
}

static size_t items_in(const vv_nodes *store) {
    return (size_t)store->nodes.end + store->leaves.end;
}

/* Every edit leaves a path of dead nodes behind. */
vivace_status vv_tree_write(vv_tree *tree, vv_rect rect, const vv_blocks *blocks) {
    vv_nodes *store = tree->store;
    bool may_collect = store->users == 1;
    size_t room = (size_t)store->nodes.capacity + store->leaves.capacity;
    if (may_collect && store->edited > VV_MAX(room / 4, LEAST_GARBAGE))
        VV_TRY(vv_call_deep(store->context, tree->level, collect, tree));
    size_t before = items_in(store);
    vivace_status status = write_cells(tree, rect, blocks);
    store->edited += items_in(store) - before;
    if (status != VIVACE_NO_MEMORY || !may_collect)
        return status;
    VV_TRY(vv_call_deep(store->context, tree->level, collect, tree));
    return write_cells(tree, rect, blocks);
}
