/* Trying every circuit would take too long. This tries those that have a few helpers, each a
 * function of half the sum, and then a chain in which each gate takes the one before. */
#include "engine/cuda/netlist.h"

#include "engine/cuda/jobs.h"

/* The inputs for which a signal must be 1, and 0. */
typedef struct goal {
    uint32_t on, off;
} goal;

static bool is_mixed(goal wanted, uint32_t cases) {
    return (wanted.on & cases) && (wanted.off & cases);
}

static void add_gate(vv_netlist *net, unsigned table, unsigned x, unsigned y, unsigned z) {
    struct vv_signal *all = net->signals;
    uint32_t truth = vv_gate(table, all[x].truth, all[y].truth, all[z].truth);
    all[net->count++] = (struct vv_signal){truth, table, x, y, z};
}

/* Adds a gate on these signals, if there is one that meets the goal. */
static bool try_gate(vv_netlist *net, goal wanted, unsigned x, unsigned y, unsigned z) {
    const struct vv_signal *all = net->signals;
    unsigned table = 0;
#pragma GCC unroll 8
    for (unsigned i = 0; i < 8; i++) {
        uint32_t cases = vv_gate(1U << i, all[x].truth, all[y].truth, all[z].truth);
        if (is_mixed(wanted, cases))
            return false;
        table |= (unsigned)((wanted.on & cases) != 0) << i;
    }
    add_gate(net, table, x, y, z);
    return true;
}

static bool try_chain(vv_netlist *net, goal wanted, unsigned first, unsigned length);

/* Where x and y leave the result open, the rest of the chain must give it or its opposite. */
static bool try_link(vv_netlist *net, goal wanted, unsigned first, unsigned length, unsigned x,
                     unsigned y) {
    uint32_t open[4];
    unsigned count = 0;
    for (unsigned i = 0; i < 4; i++) {
        open[count] = vv_gate(1U << i, 0, net->signals[x].truth, net->signals[y].truth);
        count += is_mixed(wanted, open[count]);
    }
    for (unsigned flips = 0; flips < 1U << count; flips += 2) {
        goal rest = {0, 0};
        for (unsigned i = 0; i < count; i++) {
            rest.on |= open[i] & (flips >> i & 1 ? wanted.off : wanted.on);
            rest.off |= open[i] & (flips >> i & 1 ? wanted.on : wanted.off);
        }
        if (try_chain(net, rest, first, length - 1))
            return try_gate(net, wanted, x, y, net->count - 1);
    }
    return false;
}

/* On the signals from `first` on. */
static bool try_chain(vv_netlist *net, goal wanted, unsigned first, unsigned length) {
    for (unsigned x = first; x < net->count; x++)
        for (unsigned y = first; y < x; y++) {
            if (length > 1 && try_link(net, wanted, first, length, x, y))
                return true;
            for (unsigned z = first; length == 1 && z < y; z++)
                if (try_gate(net, wanted, x, y, z))
                    return true;
        }
    return false;
}

/* A set of halves of the sum, as a table on the first three inputs. */
static unsigned table_of(unsigned halves) {
    unsigned table = 0;
    for (unsigned i = 0; i < 8; i++)
        table |= (halves >> ((i & 1) + (i >> 1 & 1) + (i >> 2) * 2) & 1) << i;
    return table;
}

/* Sets that hold 0 are left out, as their opposites serve as well. Two helpers or more stand in for
 * the first inputs. */
static bool try_helpers(vv_netlist *net, goal wanted, unsigned helpers, unsigned length,
                        unsigned halves) {
    if (helpers == 0)
        return try_chain(net, wanted, net->count < VV_NET_INPUTS + 2 ? 0 : net->count - 5, length);
    for (; halves < 32; halves += 2, net->count--) {
        add_gate(net, table_of(halves), 2, 1, 0);
        if (try_helpers(net, wanted, helpers - 1, length, halves + 2))
            return true;
    }
    return false;
}

bool vv_netlist_find(const vv_rule *rule, vv_netlist *net) {
    static const unsigned shapes[][2] = {{0, 2}, {0, 3}, {1, 2}, {1, 3}, {2, 3}, {3, 3}};
    *net = (vv_netlist){.count = VV_NET_INPUTS};
    goal wanted = {0, 0};
    for (unsigned i = 0; i < 32; i++) {
        for (unsigned input = 0; input < VV_NET_INPUTS; input++)
            net->signals[input].truth |= (i >> input & 1) << i;
        unsigned cell = i >> 3 & 1;
        unsigned neighbours = 2 * (i & 1) + (i & 6) + (i >> 4) - cell;
        if (neighbours <= 8)
            *((cell ? rule->survival : rule->birth) >> neighbours & 1 ? &wanted.on : &wanted.off) |=
                1U << i;
    }
    for (size_t i = 0; i < VV_COUNT(shapes); i++)
        if (try_helpers(net, wanted, shapes[i][0], shapes[i][1], 2))
            return true;
    return false;
}
