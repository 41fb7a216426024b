/* The tables that turn a packing and a rule into look-ups. */
#include "engine/counting/counting.h"

static vv_transition decide_unit(vv_packing packing, const vv_rule *rule, unsigned unit) {
    unsigned current = vv_unit_states(packing, unit);
    unsigned next = 0;
    for (unsigned cell = 0; cell < packing.cells; cell++) {
        unsigned stored = unit >> cell * packing.count_bits & ((1U << packing.count_bits) - 1);
        unsigned siblings = (current << 1 >> cell & 1) + (current >> 1 >> cell & 1);
        unsigned outcomes = current >> cell & 1 ? rule->survival : rule->birth;
        next |= (outcomes >> (stored + siblings) & 1) << cell;
    }
    return vv_transition_of(packing, current, next);
}

static vv_effect effect_of(vv_packing packing, unsigned current, unsigned next) {
    int cells = (int)packing.cells;
    int adjacent_row[3] = {0};
    int own_row[3] = {0, ((int)next - (int)current) * (1 << packing.cells * packing.count_bits), 0};
    vv_effect effect = {.west = (current ^ next) & 1, .east = (current ^ next) << 1 >> cells};
    for (int cell = 0; cell < cells; cell++) {
        int step = (int)(next >> cell & 1) - (int)(current >> cell & 1);
        effect.population = (int8_t)(effect.population + step);
        /* x counts cells from the start of the unit to the west. */
        for (int x = cells + cell - 1; x <= cells + cell + 1; x++) {
            int addend = step * (1 << x % cells * packing.count_bits);
            adjacent_row[x / cells] += addend;
            own_row[x / cells] += x / cells == 1 ? 0 : addend;
        }
    }
    for (int i = 0; i < 3; i++) {
        effect.adjacent_row[i] = (int16_t)adjacent_row[i];
        effect.own_row[i] = (int16_t)own_row[i];
    }
    return effect;
}

static void map_tile(vv_counting *engine) {
    vv_packing packing = engine->packing;
    size_t columns = packing.columns;
    size_t rows = packing.rows;
    for (size_t place = columns; place < (rows - 1) * columns; place++)
        engine->column_flags[place] = UINT64_C(1) << vv_sub_tile_of(packing, place - columns) |
                                      UINT64_C(1) << vv_sub_tile_of(packing, place + columns);
    /* x and y count from the tile to the north-west. */
    vv_site *site = engine->sites;
    for (size_t y = rows - 1; y <= 2 * rows; y++)
        for (size_t x = columns - 1; x <= 2 * columns; x++) {
            size_t place = y % rows * columns + x % columns;
            *site++ = (vv_site){(uint16_t)place, (uint8_t)(y / rows * 3 + x / columns),
                                (uint8_t)vv_sub_tile_of(packing, place)};
        }
}

void vv_counting_build_tables(vv_counting *engine) {
    vv_packing packing = engine->packing;
    for (unsigned unit = 0; unit < 1U << packing.cells * (packing.count_bits + 1); unit++) {
        engine->transitions[unit] = decide_unit(packing, &engine->base.rule, unit);
        engine->changing[unit] = engine->transitions[unit] != 0;
    }
    for (unsigned current = 0; current < 1U << packing.cells; current++)
        for (unsigned next = 0; next < 1U << packing.cells; next++)
            engine->effects[vv_transition_of(packing, current, next)] =
                effect_of(packing, current, next);
    map_tile(engine);
}
