/* Measuring a tree. Each walk goes down a level at a time, and keeps that level's distinct nodes
 * in a directory under the key (id, 0). */
#include <gmp.h>
#include <string.h>

#include "base/bits.h"
#include "base/memory.h"
#include "pattern/tree.h"

enum {
    REMEMBERED_LEVEL = 15, /* the highest whose populations fit 32 bits */
    SMALL_STORE = 1 << 17, /* nodes */
};

static uint32_t node_of(const vv_directory *nodes, uint32_t entry) {
    return (uint32_t)nodes->keys[entry].x;
}

/* Counts, in numbers of `limbs` limbs, how often each node occurs one level below `nodes`. */
static vivace_status count_children(const vv_nodes *store, const vv_directory *nodes,
                                    vv_directory *children) {
    mp_size_t limbs = (mp_size_t)(children->item_size / sizeof(mp_limb_t));
    mp_size_t parent_limbs = (mp_size_t)(nodes->item_size / sizeof(mp_limb_t));
    for (uint32_t entry = 1; entry < nodes->end; entry++) {
        vv_quad quad = vv_node_at(store, node_of(nodes, entry))->quad;
        for (int i = 0; i < 4; i++) {
            if (quad.child[i] == 0)
                continue;
            uint32_t child = vv_directory_add(children, (vv_key){quad.child[i], 0});
            if (!child)
                return VIVACE_NO_MEMORY;
            mp_limb_t *count = vv_directory_item(children, child);
            const mp_limb_t *addend = vv_directory_item(nodes, entry);
            if (limbs == 1)
                *count += *addend;
            else
                mpn_add(count, count, limbs, addend, parent_limbs);
        }
    }
    return VIVACE_OK;
}

/* The limbs that any count in `nodes`, times a factor below 2^32, fits in when all are summed. */
static size_t limbs_for_sums(const vv_directory *nodes) {
    size_t limbs = nodes->item_size / sizeof(mp_limb_t);
    mp_limb_t top = 0;
    for (uint32_t entry = 1; entry < nodes->end; entry++)
        top |= ((const mp_limb_t *)vv_directory_item(nodes, entry))[limbs - 1];
    unsigned __int128 most = (unsigned __int128)(top + (top < UINT64_MAX)) * nodes->count * 4;
    return limbs + (most >> 63 != 0);
}

/* Fills `nodes` with those of a level and how often each occurs. The caller releases it. */
static vivace_status count_level(const vv_tree *tree, unsigned wanted, vv_directory *nodes) {
    vv_context *context = tree->store->context;
    *nodes = (vv_directory){.context = context, .item_size = sizeof(mp_limb_t)};
    if (tree->root == 0)
        return VIVACE_OK;
    uint32_t root = vv_directory_add(nodes, (vv_key){tree->root, 0});
    if (!root)
        return VIVACE_NO_MEMORY;
    *(mp_limb_t *)vv_directory_item(nodes, root) = 1;
    for (unsigned level = tree->level; level > wanted; level--) {
        vv_directory children = {.context = context,
                                 .item_size = limbs_for_sums(nodes) * sizeof(mp_limb_t)};
        vivace_status status = vv_directory_reserve(&children, nodes->count);
        if (status == VIVACE_OK)
            status = count_children(tree->store, nodes, &children);
        tree->store->counted += children.count;
        vv_directory_release(nodes);
        *nodes = children;
        VV_TRY(status);
    }
    return VIVACE_OK;
}

/* `states` is NULL for all but 0. */
static unsigned count_in_leaf(const vv_nodes *store, uint32_t id, const vv_states *states) {
    const vv_leaf *leaf = vv_leaf_at(store, id);
    if (!vv_nodes_hold_bytes(store)) {
        uint64_t words[sizeof *leaf / sizeof(uint64_t)];
        memcpy(words, leaf, sizeof words);
        return !states || states->has[1] ? (unsigned)vv_count_bits(words, VV_COUNT(words)) : 0;
    }
    unsigned count = 0;
    for (int y = 0; y < VV_BYTE_LEAF_SIDE; y++)
        for (int x = 0; x < VV_BYTE_LEAF_SIDE; x++)
            count += states ? states->has[leaf->states[y][x]] : leaf->states[y][x] != 0;
    return count;
}

/* What a square counts for, below 2^32. */
typedef unsigned weight_fn(const vv_nodes *store, uint32_t id, const vv_states *states);

static unsigned remembered_population(const vv_nodes *store, uint32_t id, const vv_states *states) {
    if (id & VV_LEAF)
        return count_in_leaf(store, id, states);
    if (id != 0 && store->populations[id] == 0)
        for (int i = 0; i < 4; i++)
            store->populations[id] +=
                remembered_population(store, vv_node_at(store, id)->quad.child[i], states);
    return store->populations[id];
}

/* Sums over the squares of a level. Without `weigh`, each counts for one. */
static vivace_status count_at(const vv_tree *tree, unsigned level, weight_fn *weigh,
                              const vv_states *states, vivace_int *total) {
    vv_directory nodes;
    vivace_status status = count_level(tree, level, &nodes);
    if (status == VIVACE_OK) {
        int32_t limbs = (int32_t)(nodes.item_size / sizeof(mp_limb_t));
        memset(total->limbs, 0, nodes.item_size + sizeof(mp_limb_t));
        for (uint32_t entry = 1; entry < nodes.end; entry++) {
            uint32_t id = node_of(&nodes, entry);
            mp_limb_t each = weigh ? weigh(tree->store, id, states) : 1;
            total->limbs[limbs] += mpn_addmul_1((mp_limb_t *)total->limbs,
                                                vv_directory_item(&nodes, entry), limbs, each);
        }
        vv_int_normalise(total, limbs + 1, false);
    }
    vv_directory_release(&nodes);
    return status;
}

/* One count at the end of a run should not cost memory for the whole of a large store. */
static bool remembers_populations(vv_nodes *store) {
    if (!store->populations && store->counted + SMALL_STORE < store->nodes.end)
        return false;
    uint32_t *room =
        vv_enlarge(store->context, store->populations, store->nodes.capacity, sizeof *room);
    store->populations = room ? room : store->populations;
    return room != NULL;
}

vivace_status vv_tree_population(const vv_tree *tree, vivace_int *population) {
    if (remembers_populations(tree->store))
        return count_at(tree, REMEMBERED_LEVEL, remembered_population, NULL, population);
    return vv_tree_count_states(tree, NULL, population);
}

vivace_status vv_tree_count_states(const vv_tree *tree, const vv_states *states,
                                   vivace_int *count) {
    return count_at(tree, tree->store->leaf_level, count_in_leaf, states, count);
}

vivace_status vv_tree_count_zones(const vv_tree *tree, double *zones) {
    vivace_int count;
    VV_TRY(count_at(tree, VV_ZONE_SHIFT, NULL, NULL, &count));
    *zones = vv_int_to_double(&count);
    return VIVACE_OK;
}

typedef enum side { WEST, NORTH, EAST, SOUTH } side;

static const int QUADRANTS_ON[4][2] = {[WEST] = {VV_QUAD_NW, VV_QUAD_SW},
                                       [NORTH] = {VV_QUAD_NW, VV_QUAD_NE},
                                       [EAST] = {VV_QUAD_NE, VV_QUAD_SE},
                                       [SOUTH] = {VV_QUAD_SW, VV_QUAD_SE}};

static vivace_status add_quadrants(const vv_nodes *store, const vv_directory *nodes, side which,
                                   vv_directory *quadrants) {
    for (uint32_t entry = 1; entry < nodes->end; entry++)
        for (int i = 0; i < 2; i++) {
            uint32_t id =
                vv_node_at(store, node_of(nodes, entry))->quad.child[QUADRANTS_ON[which][i]];
            if (id && !vv_directory_add(quadrants, (vv_key){id, 0}))
                return VIVACE_NO_MEMORY;
        }
    return VIVACE_OK;
}

/* A bit for each cell in a leaf's row that is not 0. */
static unsigned occupied_row(const vv_nodes *store, uint32_t id, unsigned y) {
    const vv_leaf *leaf = vv_leaf_at(store, id);
    if (!vv_nodes_hold_bytes(store))
        return leaf->rows[y];
    unsigned row = 0;
    for (unsigned x = 0; x < VV_BYTE_LEAF_SIDE; x++)
        row |= (unsigned)(leaf->states[y][x] != 0) << x;
    return row;
}

static unsigned empty_lines_in_leaves(const vv_nodes *store, const vv_directory *leaves,
                                      side from) {
    unsigned lines = 0;
    unsigned size = 1U << store->leaf_level;
    for (uint32_t entry = 1; entry < leaves->end; entry++)
        for (unsigned y = 0; y < size; y++) {
            unsigned row = occupied_row(store, node_of(leaves, entry), y);
            lines |= from == WEST || from == EAST ? row : (unsigned)(row != 0) << y;
        }
    return (unsigned)(from < EAST ? __builtin_ctz(lines) : __builtin_clz(lines) - (32 - (int)size));
}

/* The empty lines between a side of the root and the nearest cell. Going down, `rim` holds the
 * nodes nearest that side; each level at which their near halves are empty sets a bit. */
static vivace_status measure_gap(const vv_tree *tree, side from, vv_directory rims[2],
                                 vivace_int *gap) {
    int32_t limbs = (int32_t)(tree->level / 64 + 1);
    memset(gap->limbs, 0, (size_t)limbs * sizeof gap->limbs[0]);
    vv_directory *rim = &rims[tree->level % 2];
    vv_directory_clear(rim);
    if (!vv_directory_add(rim, (vv_key){tree->root, 0}))
        return VIVACE_NO_MEMORY;
    for (unsigned level = tree->level; level-- > tree->store->leaf_level; rim = &rims[level % 2]) {
        vv_directory *halves = &rims[level % 2];
        vv_directory_clear(halves);
        VV_TRY(add_quadrants(tree->store, rim, from, halves));
        if (halves->count > 0)
            continue;
        gap->limbs[level / 64] |= UINT64_C(1) << level % 64;
        VV_TRY(add_quadrants(tree->store, rim, (from + 2) % 4, halves));
    }
    gap->limbs[0] |= empty_lines_in_leaves(tree->store, rim, from);
    vv_int_normalise(gap, limbs, false);
    return VIVACE_OK;
}

static vivace_status measure_axis(const vv_tree *tree, side from, vv_directory rims[2],
                                  vivace_int *start, vivace_int *length) {
    vivace_int half;
    vv_int_set_power(&half, tree->level - 1);
    VV_TRY(measure_gap(tree, from, rims, start));
    vivace_int_subtract(start, start, &half);
    VV_TRY(measure_gap(tree, from + 2, rims, length));
    vivace_int_subtract(length, &half, length);
    vivace_int_subtract(length, length, start);
    return VIVACE_OK;
}

vivace_status vv_tree_bounds(const vv_tree *tree, vivace_box *bounds) {
    if (tree->root == 0) {
        vv_rect_to_box(VV_NOWHERE, bounds);
        return VIVACE_OK;
    }
    vv_directory rims[2] = {{.context = tree->store->context}, {.context = tree->store->context}};
    vivace_status status = measure_axis(tree, WEST, rims, &bounds->x, &bounds->width);
    if (status == VIVACE_OK)
        status = measure_axis(tree, NORTH, rims, &bounds->y, &bounds->height);
    if (status == VIVACE_OK)
        vv_int_add_wide(&bounds->y, VV_TREE_TOP);
    vv_directory_release(&rims[0]);
    vv_directory_release(&rims[1]);
    return status;
}
