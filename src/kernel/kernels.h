/* The kernels of one instruction set. An engine picks its table once. */
#pragma once

#include "base/bits.h"
#include "kernel/batch.h"
#include "kernel/field.h"
#include "kernel/range.h"
#include "kernel/sweep.h"
#include "kernel/visit.h"
#include "pattern/nodes.h"

typedef struct vv_sweep_kernels {
    /* Advances a band by up to `depth` generations, and writes its next set of lent rows. */
    void (*pass)(const vv_sweep *sweep, size_t band, size_t generations, bool odd);

    /* After an edit: rewrites the ends of one row, and a band's current lent rows. */
    void (*close_row)(const vv_sweep *sweep, uint64_t *row);
    void (*lend)(const vv_sweep *sweep, size_t band);

    /* Counts cells of a band, without the repeats in short strips and layers. */
    uint64_t (*count)(const vv_sweep *sweep, size_t band, vv_counted which);

    /* ORs a band's rows into `columns`, and finds each lane's first live row and the one after its
     * last, which is 0 for an empty lane. */
    void (*project)(const vv_sweep *sweep, size_t band, uint64_t *columns, vv_lanes *first,
                    vv_lanes *end);

    /* Transposes the 64x64 bits in each lane of 64 vectors. */
    void (*transpose)(uint64_t *vectors);
} vv_sweep_kernels;

typedef struct vv_visit_kernels {
    /* Lists the groups that these visitors flagged for the current phase, in order, and clears
     * their flags. Returns how many there are. */
    size_t (*collect)(const vv_tiling *tiling, const vv_visitor *visitors, unsigned visitor_count,
                      size_t group_count, uint32_t *groups);

    /* Visits the flagged tiles of these groups, except those on an edge. */
    void (*visit)(const vv_tiling *tiling, vv_visitor *visitor, const uint32_t *groups,
                  size_t count);

    /* Visits a tile in which only `habitable` cells can live and only `owned` cells are written.
     * Returns whether it changed. */
    bool (*visit_edge)(const vv_tiling *tiling, vv_visitor *visitor, uint32_t id,
                       vv_window_part habitable, vv_window_part owned);
} vv_visit_kernels;

/* For each square of four leaves, computes its middle leaf after up to half as many generations as
 * a leaf is wide. */
typedef void vv_leaves_fn(const vv_program *program, bool odd, const vv_nodes *store,
                          const vv_quad *squares, size_t count, unsigned generations,
                          vv_leaf *middles);

typedef struct vv_kernels {
    unsigned lanes; /* of 64 bits in a vector */
    /* By circuit, the measured seconds for a vector's generation in the dense kernel. */
    double vector_seconds[VV_CIRCUITS];
    double table_seconds;     /* the same for a rule that is looked up */
    unsigned most_exceptions; /* with more than these, a rule is looked up */
    const vv_sweep_kernels *sweep;
    const vv_visit_kernels *visit;
    const vv_batch_kernels *batch;
    const vv_field_kernels *field;
    const vv_range_kernels *range;
    vv_leaves_fn *leaves;

    /* The set bits in some words. */
    uint64_t (*count)(const uint64_t *words, size_t word_count);
} vv_kernels;

const vv_kernels *vv_kernels_for(vivace_simd level);

/* About how long a vector's generation takes under a rule. */
double vv_vector_seconds(const vv_kernels *kernels, const vv_rule *rule);
