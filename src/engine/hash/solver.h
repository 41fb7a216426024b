/* Gosper's HashLife, taken a batch at a time.
 *
 * The future of a node of level L is its middle, one level down, after 2^(L-2) generations, or
 * after the whole step if that is shorter. It is put together from the futures of nine
 * overlapping nodes one level down, and then of four more that are made from those.
 *
 * The usual recursion does that for one node at a time, and waits for memory at every look-up.
 * Here each stage is done for a batch of nodes of one level, so hundreds of look-ups are in flight
 * together, and the leaf kernel gets several squares at once. The same nodes are computed.
 *
 * A solver never grows or collects the store. When that is needed, or the slice is over, it gives
 * up and is started again later; the futures that it had found take it straight back to where it
 * was. So no id ever has to be protected in mid-recursion.
 */
#pragma once

#include "engine/run.h"
#include "kernel/kernels.h"

typedef enum vv_outcome { VV_SOLVED, VV_STORE_FULL, VV_OUT_OF_TIME } vv_outcome;

typedef struct vv_solver {
    vv_context *context;
    vv_nodes *store;
    const vv_kernels *kernels;
    vv_program program;
    bool alternates;
    struct vv_hand *hands; /* what each thread works with */
    unsigned levels;       /* that the hands have room for */

    unsigned workers; /* threads to use */

    /* For the current call: */
    bool shared;
    bool odd; /* the step starts from such a generation, and the rule minds */
    const vv_run *run;
    unsigned exponent;
    _Atomic vv_outcome outcome;
} vv_solver;

/* Ensures room for solving a node of this level. */
vivace_status vv_solver_reserve(vv_solver *solver, unsigned level);

void vv_solver_release(vv_solver *solver);

/* Replaces a node by its future in a step of 2^exponent generations, unless it gives up. */
vv_outcome vv_solve(vv_solver *solver, const vv_run *run, uint32_t *node, unsigned level,
                    unsigned exponent);
