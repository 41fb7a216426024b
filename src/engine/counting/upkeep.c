/* What surrounds the passes: adding, waking and freeing tiles, and making a list of changes take
 * effect as a whole or not at all. */
#include <string.h>

#include "base/memory.h"
#include "engine/counting/counting.h"

static void wake(vv_counting *engine, uint32_t id) {
    vv_count_tile *tile = vv_tile_at(engine, id);
    if (!tile->awake)
        engine->awake[engine->awake_count++] = id;
    tile->awake = true;
}

uint32_t vv_counting_touch(vv_counting *engine, vv_key key) {
    if (engine->awake_capacity <= engine->tiles.count) {
        size_t capacity = 2 * engine->awake_capacity + 16;
        uint32_t *awake = vv_enlarge(engine->base.context, engine->awake, capacity, sizeof *awake);
        if (!awake)
            return 0;
        engine->awake = awake;
        engine->awake_capacity = capacity;
    }
    uint32_t id = vv_directory_add(&engine->tiles, key);
    if (!id)
        return 0;
    vv_count_tile *tile = vv_tile_at(engine, id);
    if (!tile->links[VV_OWN_LINK]) {
        vv_rect interior = vv_rect_grow(vv_grid_rect(engine->base.rule.grid), -1);
        tile->links[VV_OWN_LINK] = id;
        tile->on_border = !vv_rect_holds(interior, vv_tile_rect(engine, id));
    }
    wake(engine, id);
    return id;
}

vivace_status vv_counting_reach(vv_counting *engine, uint32_t id, unsigned link) {
    uint32_t neighbour = vv_tile_at(engine, id)->links[link];
    if (neighbour) {
        wake(engine, neighbour);
        return VIVACE_OK;
    }
    vv_key key = engine->tiles.keys[id];
    neighbour = vv_counting_touch(engine, (vv_key){key.x + link % 3 - 1, key.y + link / 3 - 1});
    if (!neighbour)
        return VIVACE_NO_MEMORY;
    vv_tile_at(engine, id)->links[link] = neighbour;
    vv_tile_at(engine, neighbour)->links[8 - link] = id;
    return VIVACE_OK;
}

static bool is_empty(const vv_counting *engine, const vv_count_tile *tile) {
    /* Item 0 of a directory is all zero. */
    size_t size = engine->tiles.item_size - sizeof *tile;
    return memcmp(tile->units, vv_tile_at(engine, 0)->units, size) == 0;
}

void vv_counting_retire(vv_counting *engine, size_t index) {
    uint32_t id = engine->awake[index];
    engine->awake[index] = engine->awake[--engine->awake_count];
    vv_count_tile *tile = vv_tile_at(engine, id);
    tile->awake = false;
    if (!is_empty(engine, tile))
        return;
    for (unsigned link = 0; link < VV_COUNT(tile->links); link++)
        if (tile->links[link])
            vv_tile_at(engine, tile->links[link])->links[8 - link] = 0;
    vv_directory_remove(&engine->tiles, id);
}

vivace_status vv_counting_reserve(vv_counting *engine, size_t more) {
    if (more <= engine->change_capacity - engine->change_count)
        return VIVACE_OK;
    size_t capacity = engine->change_count + engine->change_count / 2 + more;
    vv_unit_change *changes =
        vv_enlarge(engine->base.context, engine->changes, capacity, sizeof *changes);
    if (!changes)
        return VIVACE_NO_MEMORY;
    engine->changes = changes;
    engine->change_capacity = capacity;
    return VIVACE_OK;
}

/* Takes back the changes made so far, by making their opposites. That reaches the same tiles, so it
 * needs no memory. Then it flags the listed units, for the next attempt to find them again. */
static void abandon(vv_counting *engine, size_t applied) {
    vv_packing packing = engine->packing;
    for (size_t i = 0; i < engine->change_count; i++) {
        vv_located_change change = vv_locate_change(engine, engine->changes[i]);
        uint32_t id = vv_change_tile(engine->changes[i]);
        size_t place = vv_change_place(engine->changes[i]);
        engine->changes[i] =
            vv_change_of(id, place, vv_transition_of(packing, change.next, change.current));
        vv_tile_at(engine, id)->dirty |= UINT64_C(1) << vv_sub_tile_of(packing, place);
    }
    engine->apply(engine, applied);
    engine->change_count = 0;
}

vivace_status vv_counting_commit(vv_counting *engine, vivace_status listed) {
    vv_topology topology = engine->base.rule.grid.topology;
    if (topology != VV_OPEN)
        vv_counting_confine(engine);
    size_t own = engine->change_count;
    if (listed == VIVACE_OK && topology == VV_TORUS)
        listed = vv_counting_mirror(engine);
    size_t applied = listed == VIVACE_OK ? engine->apply(engine, engine->change_count) : 0;
    if (listed != VIVACE_OK || applied < engine->change_count) {
        abandon(engine, applied);
        return VIVACE_NO_MEMORY;
    }
    /* Images count neither as cells nor as changes. */
    for (size_t i = own; i < applied; i++)
        engine->population -=
            (uint64_t)engine->effects[(vv_transition)engine->changes[i]].population;
    engine->change_count = own;
    return VIVACE_OK;
}

void vv_counting_release(vv_engine *base) {
    vv_counting *engine = (vv_counting *)base;
    vv_directory_release(&engine->tiles);
    vv_release(base->context, engine->awake);
    vv_release(base->context, engine->changes);
}
