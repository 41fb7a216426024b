/* The two passes of a generation. They are inlined with a constant packing, once per engine. */
#pragma once

#include "engine/counting/counting.h"

/* ---- First pass: decide ------------------------------------------------------------------ */

/* Every unit is written to the list, and the end moves past it only if it changes. A branch here
 * would be mispredicted about once per change. */
VV_INLINE vv_unit_change *decide_sub_tile(vv_packing packing, const vv_counting *engine,
                                          const vv_count_tile *tile, uint32_t id, size_t sub_tile,
                                          vv_unit_change *end) {
    size_t across = packing.columns / packing.sub_columns;
    size_t corner = sub_tile / across * packing.sub_rows * packing.columns +
                    sub_tile % across * packing.sub_columns;
    vv_unit_change first = vv_change_of(id, corner, 0);
    for (size_t row = 0; row < packing.sub_rows; row++)
        for (size_t column = 0; column < packing.sub_columns; column++) {
            size_t step = row * packing.columns + column;
            size_t unit = vv_unit_at(packing, tile, corner + step);
            *end = first + vv_change_of(0, step, engine->transitions[unit]);
            end += engine->changing[unit];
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
            end = decide_sub_tile(packing, engine, tile, id, (size_t)__builtin_ctzll(dirty), end);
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

/* Faster than vv_tile_at(), whose loads the compiler must repeat after every store of a byte. */
VV_INLINE vv_count_tile *tile_in(vv_packing packing, char *tiles, uint32_t id) {
    return (vv_count_tile *)(tiles + id * vv_tile_size(packing));
}

VV_INLINE bool stays_inside(vv_packing packing, size_t place, const vv_effect *effect) {
    size_t column = place % packing.columns;
    return (((column - effect->west) | (column + effect->east)) < packing.columns) &
           (place - packing.columns < (size_t)(packing.rows - 2) * packing.columns);
}

/* Adding zero on a side that the change does not reach is cheaper than asking whether it does. */
VV_INLINE void apply_inside(vv_packing packing, const vv_counting *engine, vv_count_tile *tile,
                            size_t place, const vv_effect *effect) {
    const size_t places[3] = {place - effect->west, place, place + effect->east};
    tile->dirty |= engine->column_flags[places[0]] | engine->column_flags[places[2]];
#pragma GCC unroll 3
    for (size_t i = 0; i < 3; i++) {
        int adjacent = effect->adjacent_row[i];
        size_t at = places[i];
        add_to_unit(packing, tile, at - packing.columns, adjacent);
        add_to_unit(packing, tile, at, effect->own_row[i]);
        add_to_unit(packing, tile, at + packing.columns, adjacent);
    }
}

/* The same for a change that reaches other tiles. If one of them is missing or asleep, it changes
 * no unit and returns that link; otherwise it returns VV_OWN_LINK. */
VV_INLINE unsigned apply_on_rim(vv_packing packing, const vv_counting *engine, char *tiles,
                                const uint32_t *links, size_t place, const vv_effect *effect) {
    size_t stride = packing.columns + 2;
    const vv_site *above = engine->sites + place + place / packing.columns * 2 + 1;
    const vv_site *columns[3] = {above - effect->west, above, above + effect->east};
#pragma GCC unroll 4
    for (size_t i = 0; i < 4; i++) {
        vv_site corner = columns[i % 2 * 2][i / 2 * 2 * stride];
        vv_count_tile *tile = tile_in(packing, tiles, links[corner.link]);
        if (__builtin_expect(!tile->awake, 0))
            return corner.link;
        tile->dirty |= UINT64_C(1) << corner.sub_tile;
    }
#pragma GCC unroll 9
    for (size_t i = 0; i < 9; i++) {
        const vv_site *site = &columns[i / 3][i % 3 * stride];
        add_to_unit(packing, tile_in(packing, tiles, links[site->link]), site->place,
                    i % 3 == 1 ? effect->own_row[i / 3] : effect->adjacent_row[i / 3]);
    }
    return VV_OWN_LINK;
}

VV_INLINE size_t apply(vv_packing packing, vv_counting *engine, size_t count) {
    const vv_unit_change *changes = engine->changes;
    char *tiles = engine->tiles.items;
    uint64_t population = engine->population;
    size_t done = 0;
    while (done < count) {
        uint32_t id = vv_change_tile(changes[done]);
        size_t place = vv_change_place(changes[done]);
        const vv_effect *effect = &engine->effects[(vv_transition)changes[done]];
        vv_count_tile *tile = tile_in(packing, tiles, id);
        if (__builtin_expect(stays_inside(packing, place, effect), 1)) {
            apply_inside(packing, engine, tile, place, effect);
        } else {
            unsigned missing = apply_on_rim(packing, engine, tiles, tile->links, place, effect);
            if (missing != VV_OWN_LINK) {
                if (vv_counting_reach(engine, id, missing) != VIVACE_OK)
                    break;
                tiles = engine->tiles.items;
                continue;
            }
        }
        population += (uint64_t)effect->population;
        done++;
    }
    engine->population = population;
    return done;
}
