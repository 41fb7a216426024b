#include "kernel/logic.h"

#include "rule/rule.h"

static uint32_t next_state(unsigned birth, unsigned survival, unsigned cell, unsigned sum) {
    return (cell ? survival >> (sum - 1) : birth >> sum) & 1U;
}

vv_logic vv_logic_for(unsigned birth, unsigned survival) {
    /* A live cell's sum is never 0, so that entry is free to serve its sum of 8. */
    uint32_t terms = 0;
    for (unsigned i = 0; i < 16; i++)
        terms |= next_state(birth, survival, i & 1, i == 1 ? 8 : i >> 1) << i;
    /* The Moebius transform turns the truth table into coefficients. */
    terms ^= (terms & 0x5555) << 1;
    terms ^= (terms & 0x3333) << 2;
    terms ^= (terms & 0x0F0F) << 4;
    terms ^= (terms & 0x00FF) << 8;

    uint32_t dead_at_8 = next_state(birth, survival, 0, 8) ^ next_state(birth, survival, 0, 0);
    uint32_t live_at_9 = next_state(birth, survival, 1, 9) ^ next_state(birth, survival, 1, 1);
    terms |= dead_at_8 << 16 | dead_at_8 << 17 | live_at_9 << 18;

    if (birth == 1 << 3 && survival == (1 << 2 | 1 << 3))
        return (vv_logic){VV_CIRCUIT_LIFE, terms};
    return (vv_logic){terms >> 16 ? VV_CIRCUIT_SUM : VV_CIRCUIT_SUM_MOD_8, terms};
}

vv_logic vv_logic_of(const vv_rule *rule) {
    return vv_logic_for(rule->birth, rule->survival);
}
