/* A netlist is a short circuit of three-input gates for one B/S rule.
 *
 * Its inputs are those that device/rows.h gives vv_tailored(): three bits of the neighbourhood's
 * sum with weights 2, 2 and 4, the cell, and the sum's bit of weight 1. Each later signal is a gate
 * on earlier ones, and the last is the cell's next state. */
#pragma once

#include "rule/rule.h"

enum { VV_NET_INPUTS = 5, VV_NET_SIGNALS = 12 };

typedef struct vv_netlist {
    unsigned count;
    struct vv_signal {
        uint32_t truth; /* bit i is its value when the inputs are the bits of i */
        unsigned table, x, y, z;
    } signals[VV_NET_SIGNALS];
} vv_netlist;

/* Takes some milliseconds. Returns false if it finds none. */
bool vv_netlist_find(const vv_rule *rule, vv_netlist *net);
