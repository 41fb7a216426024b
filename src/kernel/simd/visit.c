/* The tile kernel. kernel/visit.h explains the layout. */
#include <string.h>

#include "kernel/kernels.h"
#include "kernel/simd/stack.h"

enum { LIST_SIZE = 512 };

/* Sets of a buffer's rows or columns: the core, and what others read of it after each phase. */
static const uint32_t CORE = ((1U << VV_CORE) - 1) << VV_HALO;
static const uint32_t SHARED[2] = {0xFFU << (VV_CORE - VV_HALO), 0xFFU << VV_HALO};

/* The step's arrays, copied out so that storing a flag does not force them to be read again. */
typedef struct step {
    vv_tile *tiles;
    const window *from;
    window *to;
    uint8_t *flags, *group_flags;
    uint32_t nobody;
    unsigned generations;
    vv_visitor *visitor;
} step;

VV_INLINE step step_of(const vv_tiling *tiling, vv_visitor *visitor, unsigned phase) {
    return (step){tiling->tiles,
                  (const window *)tiling->buffers[phase],
                  (window *)tiling->buffers[!phase],
                  tiling->flags[!phase],
                  visitor->group_flags[!phase],
                  visitor->nobody,
                  tiling->generations,
                  visitor};
}

VV_INLINE vv_word32 part_mask(vv_window_part part, int vector) {
    return -(part.rows >> row_numbers(vector) & 1) & part.columns;
}

/* Two cores side by side, as the columns of a window. */
VV_INLINE vv_word32 join_columns(unsigned phase, vv_word32 own, vv_word32 beside) {
    return phase == 0 ? own >> VV_HALO | beside << (VV_CORE - VV_HALO)
                      : own << VV_HALO | beside >> (VV_CORE - VV_HALO);
}

/* Where a core's margins are its first lane and its last, they can take the two lanes that it
 * borrows straight from memory. Columns are then joined, and rows moved, once instead of twice. */
VV_INLINE vv_word32 with_borrowed_rows(unsigned phase, const vv_word32 *own,
                                       const vv_word32 *other) {
    uint64_t borrowed = 0;
    memcpy(&borrowed, (const uint32_t *)other + __builtin_ctz(SHARED[!phase]) / VECTORS,
           sizeof borrowed);
    vv_word32 lanes = vv_lane_numbers();
    vv_word32 margins = (vv_word32)(lanes - 1 >= LANES_32 - 2);
    return vv_pick(*own, (vv_word32)vv_splat(borrowed), lanes + (margins & LANES_32));
}

VV_INLINE window gather(const step *s, unsigned phase, uint32_t id, size_t planes, size_t plane) {
    const uint32_t *links = s->tiles[id].links[phase];
    const window *own = &s->from[id * planes + plane];
    const window *beside = &s->from[links[VV_BESIDE] * planes + plane];
    const window *stacked = &s->from[links[VV_STACKED] * planes + plane];
    const window *diagonal = &s->from[links[VV_DIAGONAL] * planes + plane];
    window cells;
    VV_UNROLLED for (int v = 0; v < VECTORS; v++) {
        /* Cores are 24 rows apart, a multiple of VECTORS, so both parts come from one vector. */
        int source = (v + VV_HALO) % VECTORS;
        vv_word32 row = row_numbers(v) + (phase == 0 ? VV_HALO : VV_CORE - VV_HALO);
        vv_word32 lower = (vv_word32)(row >= VV_CORE + VV_HALO);
        vv_word32 lane = (row - (lower & VV_CORE)) / VECTORS;
        vv_word32 borrowed = lower ^ -phase;
        if (VECTORS == 4) {
            vv_word32 both = join_columns(
                phase, with_borrowed_rows(phase, &own->rows[source], &stacked->rows[source]),
                with_borrowed_rows(phase, &beside->rows[source], &diagonal->rows[source]));
            vv_word32 margin = (lane + 1) % 2 * (LANES_32 - 1);
            cells.rows[v] = vv_pick(both, both, (lane & ~borrowed) | (margin & borrowed));
        } else {
            vv_word32 level = join_columns(phase, own->rows[source], beside->rows[source]);
            vv_word32 other = join_columns(phase, stacked->rows[source], diagonal->rows[source]);
            cells.rows[v] = vv_pick(level, other, lane + (borrowed & LANES_32));
        }
    }
    return cells;
}

VV_INLINE void flag(const step *s, uint32_t id) {
    __atomic_store_n(&s->flags[id], VV_FLAGGED, __ATOMIC_RELAXED);
    s->group_flags[id / VV_GROUP] = VV_FLAGGED;
}

/* `id` if any bit is set and `otherwise` if not. No predictor could learn this as a branch. */
VV_INLINE uint32_t id_if(unsigned bits, uint32_t id, uint32_t otherwise) {
    return otherwise ^ ((id ^ otherwise) & -(uint32_t)(bits != 0));
}

/* Stores the core of a window, whose planes are `core_stride` apart, and wakes whoever reads a
 * part that changed. */
VV_INLINE bool store(const step *s, unsigned phase, uint32_t id, size_t planes, const window *core,
                     size_t core_stride) {
    /* A lane of up to four vectors is a run of rows that is wholly shared or not at all. */
    enum { RUN = VV_MIN(VECTORS, 4) };
    unsigned changed = 0;
    unsigned changed_beside = 0;
    unsigned shared_runs = 0;
    VV_UNROLLED for (int first = 0; first < VECTORS; first += RUN) {
        vv_word32 difference = {0};
        for (size_t plane = 0; plane < planes; plane++) {
            VV_UNROLLED for (int v = first; v < first + RUN; v++) {
                vv_word32 cells =
                    core[plane * core_stride].rows[v] & part_mask((vv_window_part){CORE, CORE}, v);
                difference |= cells ^ s->to[id * planes + plane].rows[v];
                s->to[id * planes + plane].rows[v] = cells;
            }
        }
        changed |= vv_test_lanes(difference, difference) << first;
        changed_beside |= vv_test_lanes(difference, (vv_word32){0} + SHARED[phase]) << first;
        VV_UNROLLED for (int lane = 0; lane < LANES_32; lane++) {
            shared_runs |= (SHARED[phase] >> (lane * VECTORS + first) & 1) << (lane + first);
        }
    }
    vv_tile *tile = &s->tiles[id];
    const uint32_t *links = tile->links[phase];
    uint32_t beside = id_if(changed_beside, links[VV_BESIDE], s->nobody);
    uint32_t stacked = id_if(changed & shared_runs, links[VV_STACKED], s->nobody);
    uint32_t diagonal = id_if(changed_beside & shared_runs, links[VV_DIAGONAL], s->nobody);
    flag(s, id_if(changed, id, s->nobody));
    flag(s, beside);
    flag(s, stacked);
    flag(s, diagonal);
    if (__builtin_expect(!beside || !stacked || !diagonal, 0)) {
        tile->wanted = !beside << VV_BESIDE | !stacked << VV_STACKED | !diagonal << VV_DIAGONAL;
        tile->next = s->visitor->incomplete;
        s->visitor->incomplete = id;
    }
    return changed != 0;
}

VV_INLINE void visit_batch(vv_circuit circuit, const vv_terms *terms, const step *s, unsigned phase,
                           const uint32_t *ids, int count) {
    window cells[BATCH];
    VV_UNROLLED for (int i = 0; i < count; i++) {
        cells[i] = gather(s, phase, ids[i], 1, 0);
    }
    unsigned left = s->generations;
    do {
        VV_UNROLLED for (int i = 0; i < count; i++) {
            evolve(circuit, terms, &cells[i]);
        }
    } while (--left > 0);
    VV_UNROLLED for (int i = 0; i < count; i++) {
        store(s, phase, ids[i], 1, &cells[i], 0);
    }
}

VV_INLINE void visit_list(vv_circuit circuit, unsigned phase, const vv_tiling *tiling,
                          vv_visitor *visitor, const uint32_t *ids, const uint32_t *end) {
    vv_terms terms = VV_TERMS_OF(tiling->program.steps[0].logic);
    step s = step_of(tiling, visitor, phase);
    for (; end - ids >= BATCH; ids += BATCH)
        visit_batch(circuit, &terms, &s, phase, ids, BATCH);
    for (; BATCH > 1 && ids < end; ids++)
        visit_batch(circuit, &terms, &s, phase, ids, 1);
}

/* ---- Rules that are not life-like: a tile to each lane of a stack ---- */

typedef struct windows {
    window of[VV_MAX_PLANES][LANES_32];
} windows;

/* Gathers and advances some tiles, in which only `habitable` cells can live. */
static void evolve_stacked(const vv_tiling *tiling, const step *s, const uint32_t *ids,
                           size_t count, vv_window_part habitable, windows *cells) {
    size_t planes = tiling->program.planes;
    vv_stack stack;
    for (size_t plane = 0; plane < planes; plane++) {
        for (size_t i = 0; i < count; i++)
            cells->of[plane][i] = tiling->phase == 0 ? gather(s, 0, ids[i], planes, plane)
                                                     : gather(s, 1, ids[i], planes, plane);
        for (size_t i = count; i < LANES_32; i++)
            cells->of[plane][i] = (window){0};
        VV_WIDTH(vv_stack_windows)(cells->of[plane], stack.rows[plane]);
    }
    bool confined = (habitable.columns & habitable.rows) != UINT32_MAX;
    for (unsigned done = 0; done < s->generations; done++) {
        int top = (int)(VV_HALO + 1 + done - s->generations);
        VV_WIDTH(vv_step_stack)
        (&tiling->program, tiling->odd ^ (done & 1), &stack, top, VV_WINDOW - top);
        for (size_t i = 0; confined && i < planes * VV_WINDOW; i++)
            stack.rows[i / VV_WINDOW][i % VV_WINDOW] &=
                (vv_word)((vv_word32){0} +
                          (habitable.columns & -(habitable.rows >> i % VV_WINDOW & 1)));
    }
    for (size_t plane = 0; plane < planes; plane++)
        VV_WIDTH(vv_unstack_windows)(stack.rows[plane], cells->of[plane]);
}

static bool store_planes(const vv_tiling *tiling, const step *s, uint32_t id, const window *core) {
    size_t planes = tiling->program.planes;
    return tiling->phase == 0 ? store(s, 0, id, planes, core, LANES_32)
                              : store(s, 1, id, planes, core, LANES_32);
}

static void visit_stacked(const vv_tiling *tiling, vv_visitor *visitor, const uint32_t *ids,
                          const uint32_t *end) {
    step s = step_of(tiling, visitor, tiling->phase);
    for (size_t count = 0; ids < end; ids += count) {
        count = VV_MIN((size_t)(end - ids), LANES_32);
        windows cells;
        evolve_stacked(tiling, &s, ids, count, (vv_window_part){UINT32_MAX, UINT32_MAX}, &cells);
        for (size_t i = 0; i < count; i++)
            store_planes(tiling, &s, ids[i], &cells.of[0][i]);
    }
}

/* ---- The kernels ---- */

typedef void list_fn(const vv_tiling *, vv_visitor *, const uint32_t *, const uint32_t *);

#define DEFINE_LIST_FN(name, circuit, phase)                                                       \
    static void name(const vv_tiling *tiling, vv_visitor *visitor, const uint32_t *ids,            \
                     const uint32_t *end) {                                                        \
        visit_list(circuit, phase, tiling, visitor, ids, end);                                     \
    }

DEFINE_LIST_FN(life_0, VV_CIRCUIT_LIFE, 0)
DEFINE_LIST_FN(life_1, VV_CIRCUIT_LIFE, 1)
DEFINE_LIST_FN(sum_mod_8_0, VV_CIRCUIT_SUM_MOD_8, 0)
DEFINE_LIST_FN(sum_mod_8_1, VV_CIRCUIT_SUM_MOD_8, 1)
DEFINE_LIST_FN(sum_0, VV_CIRCUIT_SUM, 0)
DEFINE_LIST_FN(sum_1, VV_CIRCUIT_SUM, 1)

static list_fn *const LIST_FNS[VV_CIRCUITS][2] = {
    [VV_CIRCUIT_LIFE] = {life_0, life_1},
    [VV_CIRCUIT_SUM_MOD_8] = {sum_mod_8_0, sum_mod_8_1},
    [VV_CIRCUIT_SUM] = {sum_0, sum_1},
};

static void visit(const vv_tiling *tiling, vv_visitor *visitor, const uint32_t *groups,
                  size_t count) {
    const vv_program *program = &tiling->program;
    list_fn *visit_ids = program->life_like
                             ? LIST_FNS[program->steps[0].logic.circuit][tiling->phase]
                             : visit_stacked;
    uint8_t *flags = tiling->flags[tiling->phase];
    uint32_t ids[LIST_SIZE + VV_GROUP + 16];
    uint32_t *end = ids;
    for (size_t i = 0; i < count; i++) {
        uint32_t first = groups[i] * VV_GROUP;
        uint64_t flagged = vv_take_flags(flags + first) &
                           (first ? UINT64_MAX : UINT64_MAX - 1); /* id 0 is no tile */
        uint64_t on_edge = flagged & tiling->edges[groups[i]];
        end = vv_list_bits(end, first, flagged ^ on_edge);
        for (; on_edge; on_edge &= on_edge - 1) {
            uint32_t id = first + (uint32_t)__builtin_ctzll(on_edge);
            tiling->tiles[id].next = visitor->on_edge;
            visitor->on_edge = id;
        }
        if (end - ids >= LIST_SIZE || i + 1 == count) {
            visit_ids(tiling, visitor, ids, end);
            visitor->visits += (size_t)(end - ids);
            end = ids;
        }
    }
}

static window evolve_confined(const vv_tiling *tiling, const step *s, uint32_t id,
                              vv_window_part habitable) {
    vv_logic logic = tiling->program.steps[0].logic;
    vv_terms terms = VV_TERMS_OF(logic);
    window cells = tiling->phase == 0 ? gather(s, 0, id, 1, 0) : gather(s, 1, id, 1, 0);
    for (unsigned i = 0; i < s->generations; i++) {
        if (logic.circuit == VV_CIRCUIT_LIFE)
            evolve(VV_CIRCUIT_LIFE, &terms, &cells);
        else
            evolve(VV_CIRCUIT_SUM, &terms, &cells);
        VV_UNROLLED for (int v = 0; v < VECTORS; v++) {
            cells.rows[v] &= part_mask(habitable, v);
        }
    }
    return cells;
}

static bool visit_edge(const vv_tiling *tiling, vv_visitor *visitor, uint32_t id,
                       vv_window_part habitable, vv_window_part owned) {
    if (!(owned.columns & CORE) || !(owned.rows & CORE))
        return false;
    step s = step_of(tiling, visitor, tiling->phase);
    size_t planes = tiling->program.planes;
    windows cells;
    if (tiling->program.life_like)
        cells.of[0][0] = evolve_confined(tiling, &s, id, habitable);
    else
        evolve_stacked(tiling, &s, &id, 1, habitable, &cells);
    for (size_t plane = 0; plane < planes; plane++) {
        vv_word32 *rows = cells.of[plane][0].rows;
        VV_UNROLLED for (int v = 0; v < VECTORS; v++) {
            rows[v] = (vv_word32)vv_select((vv_word)part_mask(owned, v), (vv_word)rows[v],
                                           (vv_word)s.to[id * planes + plane].rows[v]);
        }
    }
    visitor->visits++;
    return store_planes(tiling, &s, id, cells.of[0]);
}

static size_t collect(const vv_tiling *tiling, const vv_visitor *visitors, unsigned visitor_count,
                      size_t group_count, uint32_t *groups) {
    uint32_t *end = groups;
    for (size_t first = 0; first < group_count; first += VV_GROUP) {
        uint64_t flagged = 0;
        for (unsigned i = 0; i < visitor_count; i++)
            flagged |= vv_take_flags(visitors[i].group_flags[tiling->phase] + first);
        if (group_count - first < VV_GROUP) /* the groups of `nobody` */
            flagged &= (UINT64_C(1) << (group_count - first)) - 1;
        if (flagged)
            end = vv_list_bits(end, (uint32_t)first, flagged);
    }
    return (size_t)(end - groups);
}

const vv_visit_kernels VV_WIDTH(vv_visit_kernels) = {collect, visit, visit_edge};
