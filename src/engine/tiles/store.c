/* Making, linking and freeing tiles. */
#include "base/bits.h"
#include "base/memory.h"
#include "engine/tiles/tiles.h"

/* Towards the links of phase 0; those of phase 1 lie opposite. */
static const vv_key DIRECTIONS[VV_LINKS] = {
    [VV_BESIDE] = {1, 0}, [VV_STACKED] = {0, 1}, [VV_DIAGONAL] = {1, 1}};

static vv_key linked_key(vv_key key, unsigned phase, unsigned link) {
    int64_t sign = phase == 0 ? 1 : -1;
    return (vv_key){key.x + sign * DIRECTIONS[link].x, key.y + sign * DIRECTIONS[link].y};
}

#define ENLARGE(array, count)                                                                      \
    do {                                                                                           \
        void *larger = vv_enlarge(context, array, count, sizeof *(array));                         \
        if (!larger)                                                                               \
            return VIVACE_NO_MEMORY;                                                               \
        (array) = larger;                                                                          \
    } while (0)

vivace_status vv_tiles_make_room(vv_tiles *tiles) {
    vv_context *context = tiles->engine.context;
    vv_tiling *tiling = &tiles->tiling;
    vivace_status status = vv_directory_reserve(&tiles->directory, 1);
    tiling->tiles = (vv_tile *)tiles->directory.items;
    VV_TRY(status);
    size_t capacity = tiles->directory.capacity;
    if (capacity == tiles->capacity)
        return VIVACE_OK;
    /* Each visitor's `nobody` has a group, and so a cache line, to itself. */
    size_t groups = (capacity + VV_GROUP - 1) / VV_GROUP;
    size_t all_groups = groups + context->threads;
    ENLARGE(tiling->edges, groups);
    ENLARGE(tiles->groups, groups + VV_GROUP);
    for (unsigned phase = 0; phase < 2; phase++) {
        ENLARGE(tiling->buffers[phase], capacity * tiling->program.planes);
        ENLARGE(tiles->counts[phase], groups);
        ENLARGE(tiling->flags[phase], all_groups * VV_GROUP);
        for (unsigned i = 0; i < context->threads; i++)
            ENLARGE(tiles->visitors[i].group_flags[phase], all_groups + VV_GROUP);
    }
    for (unsigned i = 0; i < context->threads; i++) {
        vv_visitor *visitor = &tiles->visitors[i];
        tiling->flags[0][visitor->nobody] = tiling->flags[1][visitor->nobody] = 0;
        visitor->nobody = (uint32_t)((groups + i) * VV_GROUP);
    }
    tiles->capacity = (uint32_t)capacity;
    return VIVACE_OK;
}

static void link_tile(vv_tiles *tiles, uint32_t id, vv_key key) {
    vv_tile *all = tiles->tiling.tiles;
    for (unsigned phase = 0; phase < 2; phase++)
        for (unsigned link = 0; link < VV_LINKS; link++) {
            uint32_t other = vv_directory_find(&tiles->directory, linked_key(key, phase, link));
            all[id].links[phase][link] = other;
            all[other].links[!phase][link] = other ? id : 0;
        }
    if (tiles->engine.rule.grid.topology == VV_OPEN)
        return;
    if (!vv_rect_holds(tiles->grid, vv_rect_grow(vv_tile_extent(key), VV_HALO)))
        tiles->tiling.edges[id / VV_GROUP] |= UINT64_C(1) << id % VV_GROUP;
}

uint32_t vv_tiles_add(vv_tiles *tiles, vv_key key) {
    uint32_t count = tiles->directory.count;
    if (count + 1 >= tiles->capacity && vv_tiles_make_room(tiles) != VIVACE_OK)
        return 0;
    uint32_t id = vv_directory_add(&tiles->directory, key);
    if (tiles->directory.count == count)
        return id;
    link_tile(tiles, id, key);
    tiles->fleet.made[tiles->fleet.made_count++ % VV_COUNT(tiles->fleet.made)] = key;
    return id;
}

void vv_tiles_tidy(vv_tiles *tiles) {
    vv_directory *directory = &tiles->directory;
    vv_tiling *tiling = &tiles->tiling;
    /* Downwards, so that the lowest ids are used again first and flags stay close together. */
    for (uint32_t id = directory->end; id-- > 1;) {
        if (tiling->flags[0][id] || tiling->flags[1][id] || !vv_directory_holds(directory, id) ||
            !vv_tile_is_empty(tiling, 0, id) || !vv_tile_is_empty(tiling, 1, id))
            continue;
        for (unsigned phase = 0; phase < 2; phase++)
            for (unsigned link = 0; link < VV_LINKS; link++)
                tiling->tiles[tiling->tiles[id].links[phase][link]].links[!phase][link] = 0;
        tiling->edges[id / VV_GROUP] &= ~(UINT64_C(1) << id % VV_GROUP);
        vv_directory_remove(directory, id);
    }
    /* Far enough off that a scan costs a constant for each tile made. */
    tiles->tidy_at = directory->count + VV_MAX(directory->count / 2, directory->end / 8) + 24;
}

vivace_status vv_tiles_wake_readers(vv_tiles *tiles, uint32_t id, unsigned wanted) {
    unsigned phase = tiles->tiling.phase;
    for (; wanted; wanted &= wanted - 1) {
        unsigned link = (unsigned)__builtin_ctz(wanted);
        uint32_t reader = tiles->tiling.tiles[id].links[!phase][link];
        if (!reader)
            reader = vv_tiles_add(tiles, linked_key(tiles->directory.keys[id], !phase, link));
        if (!reader)
            return VIVACE_NO_MEMORY;
        vv_tiles_flag(tiles, phase, reader);
    }
    return VIVACE_OK;
}

void vv_tiles_release(vv_engine *engine) {
    vv_tiles *tiles = (vv_tiles *)engine;
    vv_context *context = engine->context;
    for (unsigned phase = 0; phase < 2; phase++) {
        vv_release(context, tiles->tiling.buffers[phase]);
        vv_release(context, tiles->tiling.flags[phase]);
        vv_release(context, tiles->counts[phase]);
        for (unsigned i = 0; tiles->visitors && i < context->threads; i++)
            vv_release(context, tiles->visitors[i].group_flags[phase]);
    }
    vv_release(context, tiles->visitors);
    vv_release(context, tiles->tiling.edges);
    vv_release(context, tiles->groups);
    vv_release(context, tiles->fleet.ships);
    vv_directory_release(&tiles->directory);
}
