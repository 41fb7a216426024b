/* The two passes of a generation. They are inlined with a constant packing, once per engine. */
#pragma once

#include "engine/counting/counting.h"

/* ---- First pass: decide ------------------------------------------------------------------ */

/* Every unit is written to the list, and the end moves past it only if it changes. A branch here
 * would be mispredicted about once per change. */
VV_INLINE vv_unit_change *decide_sub_tile(vv_packing packing, const vv_transition *transitions,
                                          const vv_count_tile *tile, uint32_t id, size_t sub_tile,
                                          vv_unit_change *end) {
    size_t across = packing.columns / packing.sub_columns;
    size_t corner = sub_tile / across * packing.sub_rows * packing.columns +
                    sub_tile % across * packing.sub_columns;
    vv_unit_change first = vv_change_of(id, corner, 0);
#pragma GCC unroll 32
    for (size_t i = 0; i < (size_t)packing.sub_columns * packing.sub_rows; i++) {
        size_t step = i / packing.sub_columns * packing.columns + i % packing.sub_columns;
        vv_transition transition = transitions[vv_unit_at(packing, tile, corner + step)];
        *end = first + vv_change_of(0, step, transition);
        end += transition != 0;
    }
    return end;
}

/* Lists the units that change, each once, and clears the dirty flags. No cell changes yet. */
VV_INLINE vivace_status decide(vv_packing packing, vv_counting *engine) {
    engine->change_count = 0;
    for (size_t i = 0; i < engine->awake_count;) {
        uint32_t id = engine->awake[i];
        vv_count_tile *tile = vv_tile_at(engine, id);
        if (!tile->dirty) {
            vv_counting_retire(engine, i);
            continue;
        }
        if (engine->change_capacity - engine->change_count < vv_tile_units(packing))
            VV_TRY(vv_counting_reserve(engine, vv_tile_units(packing)));
        vv_unit_change *end = engine->changes + engine->change_count;
        for (uint64_t dirty = tile->dirty; dirty; dirty &= dirty - 1)
            end = decide_sub_tile(packing, engine->transitions, tile, id,
                                  (size_t)__builtin_ctzll(dirty), end);
        engine->change_count = (size_t)(end - engine->changes);
        tile->dirty = 0;
        i++;
    }
    return VIVACE_OK;
}

/* ---- Second pass: apply ------------------------------------------------------------------ */

VV_INLINE void add_to_unit(vv_packing packing, vv_count_tile *tile, size_t place, int addend) {
    if (packing.unit_size == 1)
        tile->units[place] += (uint8_t)addend;
    else
        ((uint16_t *)tile->units)[place] += (uint16_t)addend;
}

VV_INLINE int addend_at(const vv_effect *effect, size_t column, size_t row) {
    return row == 1 ? effect->own_row[column] : effect->adjacent_row[column];
}

/* Adding zero on a side that the change does not reach is cheaper than asking whether it does. */
VV_INLINE void apply_inside(vv_packing packing, const vv_counting *engine, vv_count_tile *tile,
                            size_t place, vv_effect effect) {
    size_t corner = place - packing.columns - 1;
#pragma GCC unroll 9
    for (size_t i = 0; i < 9; i++)
        add_to_unit(packing, tile, corner + i / 3 * packing.columns + i % 3,
                    addend_at(&effect, i % 3, i / 3));
    tile->dirty |=
        engine->column_flags[place - effect.west] | engine->column_flags[place + effect.east];
}

/* For a unit on the rim of its tile. Changes nothing if a neighbouring tile cannot be added. */
VV_INLINE vivace_status apply_on_rim(vv_packing packing, vv_counting *engine, uint32_t id,
                                     size_t place, vv_effect effect) {
    /* Coordinates count from the tile to the north-west, so a division gives the link. */
    size_t x = packing.columns + place % packing.columns;
    size_t y = packing.rows + place / packing.columns;
    const size_t xs[3] = {x - effect.west, x, x + effect.east};
    const size_t ys[3] = {y - 1, y, y + 1};
#pragma GCC unroll 4
    for (size_t i = 0; i < 4; i++) {
        unsigned link = ys[i / 2 * 2] / packing.rows * 3 + xs[i % 2 * 2] / packing.columns;
        if (!vv_tile_at(engine, vv_tile_at(engine, id)->links[link])->awake)
            VV_TRY(vv_counting_reach(engine, id, link));
    }
    char *tiles = engine->tiles.items;
    const uint32_t *links = vv_tile_at(engine, id)->links;
#pragma GCC unroll 9
    for (size_t i = 0; i < 9; i++) {
        size_t column = xs[i % 3] % packing.columns;
        size_t row = ys[i / 3] % packing.rows;
        uint32_t target = links[ys[i / 3] / packing.rows * 3 + xs[i % 3] / packing.columns];
        vv_count_tile *tile = (vv_count_tile *)(tiles + target * vv_tile_size(packing));
        add_to_unit(packing, tile, row * packing.columns + column,
                    addend_at(&effect, i % 3, i / 3));
        if (i % 3 != 1 && i / 3 != 1)
            tile->dirty |= vv_dirty_flag(packing, column, row);
    }
    return VIVACE_OK;
}

VV_INLINE size_t apply(vv_packing packing, vv_counting *engine, size_t count) {
    const vv_unit_change *changes = engine->changes;
    char *tiles = engine->tiles.items;
    uint64_t population = engine->population;
    size_t done = 0;
    for (; done < count; done++) {
        uint32_t id = vv_change_tile(changes[done]);
        size_t place = vv_change_place(changes[done]);
        vv_effect effect = engine->effects[(vv_transition)changes[done]];
        if (__builtin_expect((place % packing.columns - 1 < packing.columns - 2) &
                                 (place / packing.columns - 1 < packing.rows - 2),
                             1)) {
            apply_inside(packing, engine, (vv_count_tile *)(tiles + id * vv_tile_size(packing)),
                         place, effect);
        } else {
            if (apply_on_rim(packing, engine, id, place, effect) != VIVACE_OK)
                break;
            tiles = engine->tiles.items;
        }
        population += (uint64_t)effect.population;
    }
    engine->population = population;
    return done;
}
