/* The `range` engine runs Larger than Life and HROT rules.
 *
 * It keeps two generations as blocks, and a step overwrites the older one. Invariant: around any
 * cell that is not on the agenda, `now` is as it was two generations ago, so `before` already holds
 * that cell's next state. Still lifes, period 2 and the flashing of B0 rules thus cost nothing.
 * After a load or a failure, two steps that compute everything restore the invariant; after an
 * edit, two that compute its zones.
 */
#pragma once

#include "engine/engine.h"
#include "engine/range/agenda.h"
#include "kernel/kernels.h"

typedef struct vv_ranged {
    vv_engine engine;
    const vv_kernels *kernels;
    vv_range_plan plan;
    vv_blocks now, before;
    vv_agenda agenda;
    vv_directory edited; /* by zone, a byte: the steps that must still compute it */
    unsigned full_steps; /* still to be taken before the invariant holds */
    bool odd;            /* the generation in `now` */
    uint32_t tidy_at;    /* empty blocks are freed when there are this many blocks */

    vv_difference *differences; /* what the last step changed in each column of each piece */
    size_t difference_capacity;
    uint8_t *spaces; /* a work space for each worker */
    size_t space_size, spaces_capacity;
    atomic_bool abandoned;
} vv_ranged;

extern const vv_engine_type vv_range_engine;

/* The bytes of work space that a piece needs. */
size_t vv_piece_space(const vv_range_plan *plan, const vv_piece *piece);

/* Computes a piece's next generation into blocks that `before` already has. A vv_task_fn. */
void vv_piece_step(void *ranged, size_t index, unsigned worker);
