/* Editing a tree, in time that follows the distinct nodes that the edit meets. */
#include <string.h>

#include "base/memory.h"
#include "base/pool.h"
#include "pattern/memo.h"
#include "pattern/tree.h"

enum { LEAST_GARBAGE = 1 << 12 }; /* items, for a collection after edits */

typedef struct edit {
    vv_tree *tree;
    vivace_status (*make)(struct edit *job, vv_tree *tree);
    vv_rect rect;
    const vv_blocks *blocks;
    const vv_tree *above;
    vivace_paste_mode mode;
    vv_directory memo;
} edit;

/* ---- Replacing a rectangle ---- */

static vv_rect quadrant_of(vv_rect square, int i) {
    vv_wide half = (square.right - square.left) / 2;
    return vv_rect_at(square.left + i % 2 * half, square.top + i / 2 * half, half, half);
}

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

/* Replaces the part of `*id` that is within the rectangle by that of `patch`. */
static vivace_status merge(edit *job, uint32_t *id, uint32_t patch, vv_rect square) {
    vv_nodes *store = job->tree->store;
    vv_rect part = vv_rect_meet(square, job->rect);
    if (*id == patch || vv_rect_is_empty(part))
        return VIVACE_OK;
    if (*id == 0 || vv_rect_holds(part, square)) {
        *id = patch;
        return VIVACE_OK;
    }
    if (*id & VV_LEAF)
        return merge_leaves(store, id, patch, vv_rect_move(part, -square.left, -square.top));
    /* An edge cuts all squares of a size alike. Those at a corner occur only once. */
    int across = (part.left > square.left) + 2 * (part.right < square.right);
    int down = (part.top > square.top) + 2 * (part.bottom < square.bottom);
    bool may_recur = !across || !down;
    vv_key key = {*id, (int64_t)patch << 4 | across << 2 | down};
    if (may_recur && vv_memo_recall(&job->memo, key, id))
        return VIVACE_OK;
    vv_quad quad = vv_node_at(store, *id)->quad;
    for (int i = 0; i < 4; i++)
        VV_TRY(merge(job, &quad.child[i], vv_node_at(store, patch)->quad.child[i],
                     quadrant_of(square, i)));
    VV_TRY(vv_nodes_join(store, quad, id));
    return may_recur ? vv_memo_note(&job->memo, key, *id) : VIVACE_OK;
}

/* Merges in the part of a root's quadrant i that is within reach, which touches the centre. */
static vivace_status merge_quadrant(edit *job, uint32_t *id, uint32_t patch, unsigned level,
                                    int i) {
    vv_nodes *store = job->tree->store;
    if (level <= VV_WIDE_LEVEL) {
        vv_wide side = (vv_wide)1 << level;
        vv_rect around = {-side, VV_TREE_TOP - side, side, VV_TREE_TOP + side};
        return merge(job, id, patch, quadrant_of(around, i));
    }
    vv_quad quad = vv_node_at(store, *id)->quad;
    VV_TRY(merge_quadrant(job, &quad.child[VV_QUAD_SE - i],
                          vv_node_at(store, patch)->quad.child[VV_QUAD_SE - i], level - 1, i));
    return vv_nodes_join(store, quad, id);
}

static vivace_status match_levels(vv_tree *a, vv_tree *b) {
    VV_TRY(vv_tree_expand(a, b->level));
    return vv_tree_expand(b, a->level);
}

static vivace_status write_cells(edit *job, vv_tree *tree) {
    vv_nodes *store = tree->store;
    vv_tree patch = {store, 0, VV_LEAST_TREE_LEVEL};
    vivace_int zero;
    zero.size = 0;
    VV_TRY(job->blocks ? vv_tree_build(&patch, job->blocks, &zero, &zero) : VIVACE_OK);
    VV_TRY(match_levels(tree, &patch));
    vv_quad root = vv_node_at(store, tree->root)->quad;
    for (int i = 0; i < 4; i++)
        VV_TRY(merge_quadrant(job, &root.child[i], vv_node_at(store, patch.root)->quad.child[i],
                              tree->level - 1, i));
    return vv_nodes_join(store, root, &tree->root);
}

/* ---- Pasting ---- */

static vivace_status paste_leaf(const edit *job, uint32_t *id, uint32_t above) {
    vv_nodes *store = job->tree->store;
    vv_leaf leaf = *vv_leaf_at(store, *id);
    const vv_leaf *other = vv_leaf_at(store, above);
    for (int y = 0; y < 1 << store->leaf_level; y++) {
        if (!vv_nodes_hold_bytes(store)) {
            uint64_t lands = vv_paste_lands(job->mode, leaf.rows[y]);
            leaf.rows[y] = (uint16_t)((leaf.rows[y] & ~other->rows[y]) | (other->rows[y] & lands));
            continue;
        }
        for (int x = 0; x < VV_BYTE_LEAF_SIDE; x++)
            if (other->states[y][x])
                leaf.states[y][x] =
                    other->states[y][x] & vv_paste_lands(job->mode, leaf.states[y][x] ? 0xFF : 0);
    }
    return vv_nodes_leaf(store, &leaf, id);
}

static vivace_status paste_node(edit *job, uint32_t *id, uint32_t above) {
    vv_nodes *store = job->tree->store;
    if (above == 0)
        return VIVACE_OK;
    if (*id == 0 || *id == above) {
        *id = vv_paste_lands(job->mode, *id ? UINT64_MAX : 0) ? above : 0;
        return VIVACE_OK;
    }
    if (above & VV_LEAF)
        return paste_leaf(job, id, above);
    vv_key key = {*id, above};
    if (vv_memo_recall(&job->memo, key, id))
        return VIVACE_OK;
    vv_quad quad = vv_node_at(store, *id)->quad;
    for (int i = 0; i < 4; i++)
        VV_TRY(paste_node(job, &quad.child[i], vv_node_at(store, above)->quad.child[i]));
    VV_TRY(vv_nodes_join(store, quad, id));
    return vv_memo_note(&job->memo, key, *id);
}

static vivace_status paste_tree(edit *job, vv_tree *tree) {
    vv_tree above = {tree->store, 0, VV_LEAST_TREE_LEVEL};
    VV_TRY(vv_tree_move(&above, job->above, (vv_motion){0}));
    VV_TRY(match_levels(tree, &above));
    return paste_node(job, &tree->root, above.root);
}

/* Erases what clearing the rectangle would leave. */
static vivace_status crop(edit *job, vv_tree *tree) {
    vv_tree outside = *tree;
    VV_TRY(write_cells(job, &outside));
    vv_directory_clear(&job->memo);
    VV_TRY(paste_node(job, &tree->root, outside.root));
    return vv_tree_trim(tree);
}

/* ---- Any edit ---- */

static size_t items_in(const vv_nodes *store) {
    return (size_t)store->nodes.end + store->leaves.end;
}

static vivace_status attempt(edit *job) {
    vv_tree edited = *job->tree;
    size_t before = items_in(edited.store);
    job->memo = vv_memo_empty(edited.store->context);
    vivace_status status = job->make(job, &edited);
    vv_directory_release(&job->memo);
    edited.store->edited += items_in(edited.store) - before;
    if (status == VIVACE_OK)
        *job->tree = edited;
    return status;
}

/* Every edit leaves dead nodes behind. */
static vivace_status attempt_and_collect(void *argument) {
    edit *job = argument;
    vv_nodes *store = job->tree->store;
    bool may_collect = store->users == 1;
    size_t room = (size_t)store->nodes.capacity + store->leaves.capacity;
    if (may_collect && store->edited > VV_MAX(room / 4, LEAST_GARBAGE))
        vv_nodes_collect(store, &job->tree->root, VV_KEPT_SHARE);
    vivace_status status = attempt(job);
    if (status != VIVACE_NO_MEMORY || !may_collect)
        return status;
    vv_nodes_collect(store, &job->tree->root, VV_KEPT_SHARE);
    return attempt(job);
}

static vivace_status make_edit(edit *job) {
    unsigned depth = VV_MAX(job->tree->level, job->above ? job->above->level : 0);
    return vv_call_deep(job->tree->store->context, depth, attempt_and_collect, job);
}

vivace_status vv_tree_write(vv_tree *tree, vv_rect rect, const vv_blocks *blocks) {
    return make_edit(&(edit){tree, write_cells, .rect = rect, .blocks = blocks});
}

vivace_status vv_tree_paste(vv_tree *tree, const vv_tree *above, vivace_paste_mode mode) {
    return make_edit(&(edit){tree, paste_tree, .above = above, .mode = mode});
}

vivace_status vv_tree_crop(vv_tree *tree, vv_rect rect) {
    return make_edit(&(edit){tree, crop, .rect = rect, .mode = VIVACE_PASTE_ERASE});
}
