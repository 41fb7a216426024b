/* Each edit is a walk down to nodes of zone size that remembers its results. The key need not say
 * where a node lies: all nodes of one level are moved alike, and cut alike by a given edge. */
#include "pattern/tree_edit.h"

#include "base/pool.h"
#include "pattern/turn.h"
#include "pattern/zone_node.h"

enum {
    WORK_LEVEL = 69,        /* a root of this level holds VV_EVERYWHERE, and fits a vv_wide */
    UNINTERRUPTED = 1 << 14 /* results; small edits do not answer a cancellation */
};

typedef struct editing {
    vv_tree *tree;
    vv_directory known;  /* ids of results */
    vv_zone_cells *zone; /* room for four */
    vv_rect rect;        /* of a crop */
    const vv_nodes *source;
    vv_tree piece; /* in the source at first, and then in the tree's store */
    vv_placement placement;
    vv_wide left, top; /* of a moved node, within the four that it is taken from */
} editing;

static bool recall(const editing *job, vv_key key, uint32_t *id) {
    uint32_t entry = vv_directory_find(&job->known, key);
    if (entry)
        *id = *(const uint32_t *)vv_directory_item(&job->known, entry);
    return entry != 0;
}

/* Makes the result from `quad` or, at zone level, from the first zone. */
static vivace_status conclude(editing *job, vv_key key, unsigned level, vv_quad quad,
                              uint32_t *id) {
    vv_nodes *store = job->tree->store;
    VV_TRY(job->known.count > UNINTERRUPTED ? vv_poll(store->context) : VIVACE_OK);
    VV_TRY(level == VV_ZONE_SHIFT ? vv_node_of_zone(store, job->zone, id)
                                  : vv_nodes_join(store, quad, id));
    uint32_t entry = vv_directory_add(&job->known, key);
    if (!entry)
        return VIVACE_NO_MEMORY;
    *(uint32_t *)vv_directory_item(&job->known, entry) = *id;
    return VIVACE_OK;
}

static vivace_status perform(editing job, unsigned planes, vivace_status (*edit)(void *)) {
    vv_context *context = job.tree->store->context;
    vv_zone_cells zones[4];
    for (int i = 0; i < 4; i++)
        zones[i].planes = planes;
    job.zone = zones;
    job.known = (vv_directory){.context = context, .item_size = sizeof(uint32_t)};
    vivace_status status =
        vv_call_deep(context, VV_MAX(job.tree->level, job.piece.level), edit, &job);
    vv_directory_release(&job.known);
    return status == VIVACE_OK ? vv_tree_trim(job.tree) : status;
}

/* ---- Cropping ---- */

static vivace_status crop(editing *job, uint32_t *id, unsigned level, vv_wide x, vv_wide y) {
    vv_wide side = (vv_wide)1 << level;
    vv_rect rect = job->rect;
    if (vv_rect_is_empty(vv_rect_meet(rect, vv_rect_at(x, y, side, side))))
        *id = 0;
    int edges = (rect.left > x) | (rect.top > y) << 1 | (rect.right < x + side) << 2 |
                (rect.bottom < y + side) << 3;
    vv_key key = {*id, edges};
    if (*id == 0 || edges == 0 || recall(job, key, id))
        return VIVACE_OK;
    vv_quad quad = vv_node_at(job->tree->store, *id)->quad;
    if (level == VV_ZONE_SHIFT) {
        vv_zone_of_node(job->tree->store, *id, job->zone);
        for (unsigned plane = 0; plane < job->zone->planes; plane++)
            vv_patch_clip(x, y, job->zone->rows[plane], VV_ZONE, rect);
    }
    for (int i = 0; i < 4 && level > VV_ZONE_SHIFT; i++)
        VV_TRY(crop(job, &quad.child[i], level - 1, x + i % 2 * side / 2, y + i / 2 * side / 2));
    return conclude(job, key, level, quad, id);
}

static vivace_status crop_root(void *argument) {
    editing *job = argument;
    vv_tree *tree = job->tree;
    vv_quad root = vv_node_at(tree->store, tree->root)->quad;
    for (; tree->level > WORK_LEVEL; tree->level--)
        root = vv_tree_descend(tree->store, root, 1, 1);
    VV_TRY(vv_nodes_join(tree->store, root, &tree->root));
    vv_wide half = (vv_wide)1 << (tree->level - 1);
    return crop(job, &tree->root, tree->level, -half, VV_TREE_TOP - half);
}

vivace_status vv_tree_crop(vv_tree *tree, unsigned planes, vv_rect rect) {
    return perform((editing){tree, .rect = rect}, planes, crop_root);
}

/* ---- Pasting ---- */

/* Turns a node of the source about its centre, into the tree's store. */
static vivace_status turn(editing *job, uint32_t *id, unsigned level) {
    vv_key key = {*id, 0};
    if (*id == 0 || recall(job, key, id))
        return VIVACE_OK;
    unsigned bits = job->placement.turn;
    vv_quad quad = {0};
    if (level == VV_ZONE_SHIFT) {
        vv_zone_of_node(job->source, *id, job->zone);
        for (unsigned plane = 0; plane < job->zone->planes; plane++)
            vv_turn_rows(job->zone->rows[plane], job->placement.turn);
    }
    for (unsigned i = 0; i < 4 && level > VV_ZONE_SHIFT; i++) {
        unsigned swapped = bits & VV_SWAPS ? i % 2 * 2 + i / 2 : i;
        uint32_t *child = &quad.child[swapped ^ (bits & (VV_NEGATES_X | VV_NEGATES_Y))];
        *child = vv_node_at(job->source, *id)->quad.child[i];
        VV_TRY(turn(job, child, level - 1));
    }
    return conclude(job, key, level, quad, id);
}

/* Leaves in the first of two by two zones the cells that start so far into it. */
static void slide_zones(vv_zone_cells zones[4], int left, int top) {
    for (unsigned plane = 0; plane < zones->planes; plane++)
        for (int y = top; y < top + VV_ZONE; y++) {
            const vv_zone_cells *west = y < VV_ZONE ? zones : zones + 2;
            zones->rows[plane][y - top] = west[0].rows[plane][y % VV_ZONE] >> left |
                                          west[1].rows[plane][y % VV_ZONE] << 1 << (63 - left);
        }
}

/* Takes one node out of two by two of the same level. */
static vivace_status slide(editing *job, vv_quad window, unsigned level, uint32_t *id) {
    const vv_nodes *store = job->tree->store;
    const uint32_t *ids = window.child;
    vv_key key = {(int64_t)ids[0] << 32 | ids[1], (int64_t)ids[2] << 32 | ids[3]};
    bool aligned = ((job->left | job->top) & (((vv_wide)1 << level) - 1)) == 0;
    *id = ids[0];
    if (aligned || (key.x | key.y) == 0 || recall(job, key, id))
        return VIVACE_OK;
    vv_quad quad = {0};
    if (level == VV_ZONE_SHIFT) {
        for (int i = 0; i < 4; i++)
            vv_zone_of_node(store, ids[i], &job->zone[i]);
        slide_zones(job->zone, (int)(job->left % VV_ZONE), (int)(job->top % VV_ZONE));
    }
    int right = (int)(job->left >> (level - 1) & 1);
    int down = (int)(job->top >> (level - 1) & 1);
    for (int i = 0; i < 4 && level > VV_ZONE_SHIFT; i++)
        VV_TRY(slide(job, vv_tree_descend(store, window, right + i % 2, down + i / 2), level - 1,
                     &quad.child[i]));
    return conclude(job, key, level, quad, id);
}

static vivace_status cover(editing *job, uint32_t *id, uint32_t above, unsigned level) {
    const vv_nodes *store = job->tree->store;
    vivace_paste_mode mode = job->placement.mode;
    vv_key key = {*id, above};
    if (above == 0 || recall(job, key, id))
        return VIVACE_OK;
    if (*id == 0 || *id == above) {
        bool lands = mode == VIVACE_PASTE_OVER || (mode == VIVACE_PASTE_TOGGLE && *id == 0);
        *id = lands ? above : 0;
        return VIVACE_OK;
    }
    vv_quad quad = vv_node_at(store, *id)->quad;
    if (level == VV_ZONE_SHIFT) {
        vv_zone_of_node(store, *id, &job->zone[0]);
        vv_zone_of_node(store, above, &job->zone[1]);
        vv_paste_rows((uint64_t *)job->zone[0].rows, (const uint64_t *)job->zone[1].rows,
                      job->zone->planes, mode);
    }
    for (int i = 0; i < 4 && level > VV_ZONE_SHIFT; i++)
        VV_TRY(cover(job, &quad.child[i], vv_node_at(store, above)->quad.child[i], level - 1));
    return conclude(job, key, level, quad, id);
}

/* A tree's centre is not at (0, 0), so a turn about it needs a slightly different move. */
static void choose_slide(editing *job) {
    vv_placement place = job->placement;
    vv_rect around_centre =
        vv_turn_rect((vv_rect){-1, VV_TREE_TOP - 1, 1, VV_TREE_TOP + 1}, place.turn);
    vv_wide half = (vv_wide)1 << (WORK_LEVEL - 1);
    job->left = half - (around_centre.left + 1 + place.dx);
    job->top = half - (around_centre.top + 1 - VV_TREE_TOP + place.dy);
}

static vivace_status turn_root(void *argument) {
    editing *job = argument;
    job->piece.store = job->tree->store;
    return turn(job, &job->piece.root, job->piece.level);
}

static vivace_status paste_root(void *argument) {
    editing *job = argument;
    vv_tree *tree = job->tree;
    vv_tree *piece = &job->piece;
    VV_TRY(turn_root(job));
    VV_TRY(vv_tree_trim(piece));
    vv_directory_clear(&job->known);

    choose_slide(job);
    VV_TRY(vv_tree_expand(piece, WORK_LEVEL + 1));
    VV_TRY(slide(job, vv_node_at(tree->store, piece->root)->quad, --piece->level, &piece->root));
    vv_directory_clear(&job->known);

    VV_TRY(vv_tree_expand(tree, piece->level));
    VV_TRY(vv_tree_expand(piece, tree->level));
    return cover(job, &tree->root, piece->root, tree->level);
}

vivace_status vv_tree_paste(vv_tree *tree, unsigned planes, const vv_tree *piece,
                            vv_placement placement) {
    editing job = {tree, .source = piece->store, .piece = *piece, .placement = placement};
    return perform(job, planes, paste_root);
}

static vivace_status take_root(void *argument) {
    editing *job = argument;
    VV_TRY(turn_root(job));
    *job->tree = job->piece;
    return VIVACE_OK;
}

vivace_status vv_tree_restate(vv_tree *tree, unsigned planes, unsigned states) {
    vv_tree moved;
    VV_TRY(vv_tree_create(&moved, tree->store->context, states));
    editing job = {&moved, .source = tree->store, .piece = *tree};
    vivace_status status = perform(job, planes, take_root);
    vv_tree_release(status == VIVACE_OK ? tree : &moved);
    if (status == VIVACE_OK)
        *tree = moved;
    return status;
}
