/* Drawing a tree. The walk stops at nodes of a pixel's size, whose densities the store remembers
 * from one frame to the next. Within a frame, a node of a stamp's size is drawn once and copied. */
#include <float.h>
#include <string.h>

#include "base/bits.h"
#include "base/memory.h"
#include "base/pool.h"
#include "pattern/zone_node.h"
#include "render/painter.h"
#include "render/palette.h"

enum {
    STAMP_LEVEL = 5, /* in pixels; a stamp is also at least a zone */
    VIEW_LEVEL = 20, /* in pixels; a node that is wider than any raster */
};

typedef struct drawing {
    const vv_tree *tree;
    const vivace_int *x, *y;
    const vv_raster *raster;
    vv_nodes *store;
    unsigned shades; /* for each state */
    int stamp_level;
    vv_directory stamps; /* of pixels, under the key (id, 0) */
    vv_painter painter;  /* for pixels that are smaller than leaves */
} drawing;

/* What the store remembers of a node; the second only with more than two states. */
enum { DENSITY, LOWEST_STATE };

static const float *look_of(const vv_nodes *store, uint32_t id);

static void measure_leaf(const vv_nodes *store, const vv_leaf *leaf, float *look) {
    uint64_t words[sizeof *leaf / sizeof(uint64_t)];
    memcpy(words, leaf, sizeof words);
    unsigned count = 0;
    if (vv_nodes_hold_bytes(store)) {
        uint8_t below = UINT8_MAX; /* to which state 0 wraps round */
        for (size_t i = 0; i < sizeof leaf->states; i++) {
            uint8_t state = ((const uint8_t *)words)[i];
            count += state != 0;
            below = VV_MIN(below, (uint8_t)(state - 1));
        }
        look[LOWEST_STATE] = (float)(below + 1);
    } else {
        count = (unsigned)vv_count_bits(words, VV_COUNT(words));
    }
    look[DENSITY] = (float)count / (float)(1 << 2 * store->leaf_level);
}

static void measure_node(const vv_nodes *store, vv_quad quad, float *look) {
    float sum = 0;
    float lowest = UINT8_MAX;
    for (int i = 0; i < 4; i++) {
        const float *part = look_of(store, quad.child[i]);
        sum += part[DENSITY];
        if (vv_nodes_hold_bytes(store) && quad.child[i])
            look[LOWEST_STATE] = lowest = VV_MIN(lowest, part[LOWEST_STATE]);
    }
    look[DENSITY] = VV_MAX(sum / 4, FLT_MIN * 4); /* however sparse, it must show */
}

static inline const float *look_of(const vv_nodes *store, uint32_t id) {
    float *look =
        &store->densities[id >> 31][(size_t)(id & ~VV_LEAF) << vv_nodes_hold_bytes(store)];
    if (look[DENSITY] != 0 || id == 0)
        return look;
    if (id & VV_LEAF)
        measure_leaf(store, vv_leaf_at(store, id), look);
    else
        measure_node(store, vv_node_at(store, id)->quad, look);
    return look;
}

/* The value of a pixel that a node takes this share of. */
VV_INLINE uint8_t pixel_of(const drawing *job, uint32_t id, double share) {
    const float *look = look_of(job->store, id);
    uint8_t shade = vv_shade_of(look[DENSITY] * share);
    return vv_nodes_hold_bytes(job->store)
               ? vv_tint(job->shades, (unsigned)look[LOWEST_STATE], shade)
               : shade;
}

/* Levels count in pixels from here on. */
static void shade_node(const drawing *job, uint32_t id, int level, uint8_t *to, size_t stride) {
    size_t half = (size_t)1 << (level - 1);
    for (size_t i = 0; i < 4; i++) {
        uint32_t child = vv_node_at(job->store, id)->quad.child[i];
        uint8_t *part = to + i / 2 * half * stride + i % 2 * half;
        if (child && level == 1)
            *part = pixel_of(job, child, 1);
        else if (child)
            shade_node(job, child, level - 1, part, stride);
    }
}

static void paint_zones(drawing *job, uint32_t id, int side, int x, int y) {
    if (id != 0 && side == VV_ZONE) {
        vv_zone_cells cells;
        cells.planes = job->painter.planes;
        vv_zone_of_node(job->store, id, &cells);
        (void)vv_paint(&job->painter, x, y, (const uint64_t *)cells.rows,
                       VV_ZONE); /* cannot fail */
        return;
    }
    for (int i = 0; i < 4 && id != 0; i++)
        paint_zones(job, vv_node_at(job->store, id)->quad.child[i], side / 2, x + i % 2 * side / 2,
                    y + i / 2 * side / 2);
}

static bool uses_densities(const drawing *job) {
    return job->raster->shrink >= job->store->leaf_level;
}

/* The node's pixels, in rows of its own width; NULL without memory. */
static const uint8_t *stamp_of(drawing *job, uint32_t id, int level) {
    uint32_t known = job->stamps.count;
    uint32_t entry = vv_directory_add(&job->stamps, (vv_key){id, 0});
    if (!entry)
        return NULL;
    uint8_t *stamp = vv_directory_item(&job->stamps, entry);
    int side = 1 << level;
    if (job->stamps.count == known)
        return stamp;
    if (uses_densities(job)) {
        shade_node(job, id, level, stamp, (size_t)side);
        return stamp;
    }
    job->painter.raster = (vv_raster){stamp, (size_t)side, side, side, job->raster->shrink};
    paint_zones(job, id, side << job->raster->shrink, 0, 0);
    vv_painter_finish(&job->painter);
    return stamp;
}

/* A node below a pixel's size is alone in its pixel. */
static vivace_status draw(drawing *job, uint32_t id, int level, int64_t x, int64_t y) {
    const vv_raster *raster = job->raster;
    int64_t side = INT64_C(1) << VV_MAX(level, 0);
    if (id == 0 || x >= raster->width || y >= raster->height || x + side <= 0 || y + side <= 0)
        return VIVACE_OK;
    if (level <= 0) {
        uint8_t shade = pixel_of(job, id, 1.0 / (double)(1 << 2 * VV_MIN(-level, 15)));
        vv_raster_add(raster, x, y, &shade, 1, 1);
    } else if (level <= job->stamp_level) {
        const uint8_t *stamp = stamp_of(job, id, level);
        if (!stamp)
            return VIVACE_NO_MEMORY;
        vv_raster_add(raster, x, y, stamp, side, side);
    } else {
        for (int i = 0; i < 4; i++)
            VV_TRY(draw(job, vv_node_at(job->store, id)->quad.child[i], level - 1,
                        x + i % 2 * side / 2, y + i / 2 * side / 2));
    }
    return VIVACE_OK;
}

/* Draws two by two nodes that meet at a pixel's corner. */
static vivace_status draw_around(drawing *job, vv_quad quad, int level, int64_t x, int64_t y) {
    int64_t side = INT64_C(1) << VV_MAX(level, 0);
    for (int i = 0; i < 4; i++)
        VV_TRY(draw(job, quad.child[i], level, x + (i % 2 - 1) * side, y + (i / 2 - 1) * side));
    return VIVACE_OK;
}

/* Follows the first pixel down, keeping it in the north-west one of two by two nodes. To start with
 * that is the root, or the empty square beyond it. */
static vivace_status draw_deep(drawing *job, unsigned level) {
    vivace_int gaps[2];
    int64_t centre[2] = {1 << VIEW_LEVEL, 1 << VIEW_LEVEL};
    for (int axis = 0; axis < 2; axis++) {
        vivace_int_set(&gaps[axis], 3);
        vivace_int_shift(&gaps[axis], &gaps[axis], (int)level - 1);
        vivace_int_add(&gaps[axis], &gaps[axis], axis ? job->y : job->x);
        if (gaps[axis].size < 0 || vv_int_bit_length(&gaps[axis]) > level + 1)
            return VIVACE_OK;
        centre[axis] -= (int64_t)vv_int_remainder(&gaps[axis], 1 << VIEW_LEVEL);
    }
    vv_quad window = {0};
    window.child[!vv_int_bit(&gaps[1], level) * 2 + !vv_int_bit(&gaps[0], level)] = job->tree->root;
    while (level-- > VIEW_LEVEL)
        window = vv_tree_descend(job->store, window, vv_int_bit(&gaps[0], level),
                                 vv_int_bit(&gaps[1], level));
    return draw_around(job, window, VIEW_LEVEL, centre[0], centre[1]);
}

static vivace_status draw_root(void *argument) {
    drawing *job = argument;
    int level = (int)job->tree->level - (int)job->raster->shrink;
    if (level > VIEW_LEVEL)
        return draw_deep(job, (unsigned)level);
    int64_t x = 0;
    int64_t y = 0;
    if (vv_int_bit_length(job->x) > 2 * VIEW_LEVEL || vv_int_bit_length(job->y) > 2 * VIEW_LEVEL)
        return VIVACE_OK;
    vivace_int_get(job->x, &x);
    vivace_int_get(job->y, &y);
    return draw_around(job, vv_node_at(job->store, job->tree->root)->quad, level - 1, -x, -y);
}

static vivace_status reserve_densities(vv_nodes *store) {
    for (int leaves = 0; leaves < 2; leaves++) {
        size_t count = leaves ? store->leaves.capacity : store->nodes.capacity;
        float *room = vv_enlarge(store->context, store->densities[leaves], count,
                                 sizeof *room << vv_nodes_hold_bytes(store));
        if (!room)
            return VIVACE_NO_MEMORY;
        store->densities[leaves] = room;
    }
    return VIVACE_OK;
}

vivace_status vv_render_tree(const vv_tree *tree, const vivace_int *x, const vivace_int *y,
                             const vv_raster *raster, unsigned states) {
    vv_context *context = tree->store->context;
    drawing job = {tree, x, y, raster, tree->store, .shades = vv_shades_per_state(states)};
    job.stamp_level = raster->shrink == 0 ? VV_ZONE_SHIFT : STAMP_LEVEL;
    job.stamps = (vv_directory){.context = context, .item_size = (size_t)1 << 2 * job.stamp_level};
    int side = 1 << job.stamp_level;
    vv_raster stamp = {NULL, 0, side, side, raster->shrink};
    VV_TRY(uses_densities(&job) ? reserve_densities(tree->store)
                                : vv_painter_init(&job.painter, context, &stamp, states));
    vivace_status status = vv_call_deep(context, tree->level, draw_root, &job);
    vv_painter_release(&job.painter);
    vv_directory_release(&job.stamps);
    return status;
}
