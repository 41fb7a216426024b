/* Copying a tree into a store, turned and shifted on the way.
 *
 * A square of the result is cut from a window of two by two nodes of its own size, and at one
 * level every square lies at the same place in its window. So each distinct window is cut once.
 * The turn comes last: about the tree's middle it only reorders children. */
#include <string.h>

#include "base/pool.h"
#include "pattern/memo.h"
#include "pattern/zone_node.h"

typedef struct moving {
    const vv_tree *from;
    vv_tree *to;
    vivace_turn turn;
    vv_wide x, y;      /* the old place of the corner that lands on the tree's middle */
    vv_directory cuts; /* a memo by window */
} moving;

static vv_wide shifted_down(vv_wide value, unsigned bits) {
    return value >> VV_MIN(bits, 126);
}

/* Whether squares of this level are cut from one column, or one row, of their windows. */
static bool is_aligned(vv_wide place, unsigned level) {
    return level < 126 ? (place & (((vv_wide)1 << level) - 1)) == 0 : place == 0;
}

static vv_leaf cut_bits(const moving *job, const vv_leaf *const parts[4]) {
    int left = (int)(job->x & (VV_LEAF_SIDE - 1));
    int top = (int)(job->y & (VV_LEAF_SIDE - 1));
    uint64_t rows[VV_LEAF_SIDE];
    for (int y = 0; y < VV_LEAF_SIDE; y++) {
        int west = (top + y) / VV_LEAF_SIDE * 2;
        int row = (top + y) % VV_LEAF_SIDE;
        uint64_t both = parts[west]->rows[row] | (uint64_t)parts[west + 1]->rows[row] << 16;
        rows[y] = (uint16_t)(both >> left);
    }
    vv_turn_rows(rows, VV_LEAF_SIDE, job->turn);
    vv_leaf leaf;
    for (int y = 0; y < VV_LEAF_SIDE; y++)
        leaf.rows[y] = (uint16_t)rows[y];
    return leaf;
}

static vv_leaf cut_bytes(const moving *job, const vv_leaf *const parts[4]) {
    enum { SIDE = VV_BYTE_LEAF_SIDE };
    vv_leaf leaf = {0};
    for (int i = 0; i < SIDE * SIDE; i++) {
        int x = (int)(job->x & (SIDE - 1)) + i % SIDE;
        int y = (int)(job->y & (SIDE - 1)) + i / SIDE;
        int place = vv_turn_place(i, SIDE, job->turn);
        leaf.states[place / SIDE][place % SIDE] =
            parts[y / SIDE * 2 + x / SIDE]->states[y % SIDE][x % SIDE];
    }
    return leaf;
}

/* These two are kept out of the recursion's frames. */
__attribute__((noinline)) static vivace_status cut_leaf(const moving *job, vv_quad window,
                                                        uint32_t *id) {
    const vv_leaf *parts[4];
    for (int i = 0; i < 4; i++)
        parts[i] = vv_leaf_at(job->from->store, window.child[i]);
    vv_leaf leaf = (vv_nodes_hold_bytes(job->from->store) ? cut_bytes : cut_bits)(job, parts);
    return vv_nodes_leaf(job->to->store, &leaf, id);
}

/* Between the two kinds of leaf, where all states are 0 or 1. */
__attribute__((noinline)) static vivace_status convert_zone(const moving *job, uint32_t node,
                                                            uint32_t *id) {
    vv_zone_cells cells;
    cells.planes = 1;
    vv_zone_of_node(job->from->store, node, &cells);
    return vv_node_of_zone(job->to->store, &cells, id);
}

static vivace_status cut(moving *job, vv_quad window, unsigned level, uint32_t *id) {
    const vv_nodes *from = job->from->store;
    uint32_t *nodes = window.child;
    if (is_aligned(job->x, level))
        nodes[VV_QUAD_NE] = nodes[VV_QUAD_SE] = 0;
    if (is_aligned(job->y, level))
        nodes[VV_QUAD_SW] = nodes[VV_QUAD_SE] = 0;
    vv_key key;
    memcpy(&key, &window, sizeof key);
    *id = 0;
    if ((key.x == 0 && key.y == 0) || vv_memo_recall(&job->cuts, key, id))
        return VIVACE_OK;
    if (level == from->leaf_level) {
        VV_TRY(cut_leaf(job, window, id));
    } else if (level == VV_ZONE_SHIFT && from->leaf_level != job->to->store->leaf_level) {
        VV_TRY(convert_zone(job, nodes[VV_QUAD_NW], id));
    } else {
        int right = (int)(shifted_down(job->x, level - 1) & 1);
        int down = (int)(shifted_down(job->y, level - 1) & 1);
        vv_quad quad;
        for (int i = 0; i < 4; i++)
            VV_TRY(cut(job, vv_tree_descend(from, window, right + i % 2, down + i / 2), level - 1,
                       &quad.child[vv_turn_place(i, 2, job->turn)]));
        VV_TRY(vv_nodes_join(job->to->store, quad, id));
    }
    return vv_memo_note(&job->cuts, key, *id);
}

/* The root's quadrants have the keys -1 and 0 each way, and so lie in three by three windows. */
static vivace_status cut_squares(moving *job, vv_directory *squares) {
    unsigned level = job->from->level - 1;
    vv_quad root = vv_node_at(job->from->store, job->from->root)->quad;
    for (int i = 0; i < 9; i++) {
        vv_quad window = {0};
        for (int part = 0; part < 4; part++) {
            int x = i % 3 + part % 2 - 1;
            int y = i / 3 + part / 2 - 1;
            if (x >= 0 && x < 2 && y >= 0 && y < 2)
                window.child[part] = root.child[y * 2 + x];
        }
        uint32_t id = 0;
        VV_TRY(cut(job, window, level, &id));
        /* As rectangles, keys turn about the cell (0, 0), which is one off the middle. */
        vv_rect key = vv_rect_at(i % 3 - 2 - shifted_down(job->x, level),
                                 i / 3 - 2 - shifted_down(job->y, level), 1, 1);
        key = vv_rect_after(key, (vv_motion){job->turn, -((job->turn & VV_NEGATES_X) != 0),
                                             -((job->turn & VV_NEGATES_Y) != 0)});
        VV_TRY(vv_memo_note(squares, (vv_key){(int64_t)key.left, (int64_t)key.top}, id));
    }
    return VIVACE_OK;
}

static vivace_status move_root(void *argument) {
    moving *job = argument;
    vv_directory squares = vv_tree_squares(job->to->store->context);
    vivace_status status = cut_squares(job, &squares);
    vivace_int zero;
    zero.size = 0;
    if (status == VIVACE_OK)
        status = vv_tree_assemble(job->to, &squares, job->from->level - 1, &zero, &zero);
    vv_directory_release(&squares);
    return status;
}

vivace_status vv_tree_move(vv_tree *to, const vv_tree *from, vv_motion motion) {
    /* Undoes the motion, for the corner that is the new tree's middle. */
    vv_wide x = motion.turn & VV_NEGATES_X ? (vv_wide)motion.dx + 1 : -(vv_wide)motion.dx;
    vv_wide y = (vv_wide)motion.dy - VV_TREE_TOP;
    y = motion.turn & VV_NEGATES_Y ? y + 1 : -y;
    bool swaps = motion.turn & VV_SWAPS;
    vv_context *context = to->store->context;
    moving job = {from,
                  to,
                  motion.turn,
                  swaps ? y : x,
                  (swaps ? x : y) - VV_TREE_TOP,
                  vv_memo_empty(context)};
    vivace_status status = vv_call_deep(context, from->level, move_root, &job);
    vv_directory_release(&job.cuts);
    return status;
}
