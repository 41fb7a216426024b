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
    vv_effect effect = {.west = (current ^ next) & 1, .east = (current ^ next) >> (cells - 1)};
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

void vv_counting_build_tables(vv_counting *engine) {
    vv_packing packing = engine->packing;
    for (unsigned unit = 0; unit < 1U << packing.cells * (packing.count_bits + 1); unit++)
        engine->transitions[unit] = decide_unit(packing, &engine->base.rule, unit);
    for (unsigned current = 0; current < 1U << packing.cells; current++)
        for (unsigned next = 0; next < 1U << packing.cells; next++)
            engine->effects[vv_transition_of(packing, current, next)] =
                effect_of(packing, current, next);
    for (size_t row = 1; row + 1 < packing.rows; row++)
        for (size_t column = 0; column < packing.columns; column++)
            engine->column_flags[row * packing.columns + column] =
                vv_dirty_flag(packing, column, row - 1) | vv_dirty_flag(packing, column, row + 1);
}
