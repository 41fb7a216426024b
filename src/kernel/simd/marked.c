/* History, Super and Investigator: two-state rules with further states that mark cells.
 *
 * Each takes the base rule's verdict from vv_step_binary and then works out the states, whose
 * binary digits are the planes. Most lines hold none of the states that act on their neighbours,
 * so each family looks for those first and takes a short way without them. */
#include "kernel/simd/lines.h"
#include "rule/map.h"

enum { HISTORY_PLANES = 3, PLANES = 5 };

/* ---- Cells and sets of states ---- */

typedef struct cells {
    vv_word bit[PLANES];
} cells;

#define STATE(state) (UINT32_C(1) << (state))
#define FROM(state) (UINT32_MAX << (state))
#define ODD UINT32_C(0xAAAAAAAA)

VV_INLINE cells cells_at(const vv_word *at, ptrdiff_t stride, int planes) {
    cells read = {0};
    VV_UNROLLED for (int p = 0; p < planes; p++) {
        read.bit[p] = at[p * stride];
    }
    return read;
}

VV_INLINE void store(const vv_lines *lines, ptrdiff_t i, cells next, int planes) {
    VV_UNROLLED for (int p = 0; p < planes; p++) {
        lines->next[i + p * lines->next_stride] = next.bit[p];
    }
}

/* The cells whose state is in a constant set. The compiler folds this tree of choices to a few
 * gates, which it could not do through vv_select's intrinsics. */
VV_INLINE vv_word among(cells c, uint32_t set) {
    vv_word choices[1 << PLANES];
    VV_UNROLLED for (int state = 0; state < 1 << PLANES; state++) {
        choices[state] = vv_splat(-(uint64_t)(set >> state & 1));
    }
    VV_UNROLLED for (int p = 0; p < PLANES; p++) {
        VV_UNROLLED for (int i = 0; i < 1 << (PLANES - 1); i++) {
            choices[i] = choices[2 * i] ^ (c.bit[p] & (choices[2 * i] ^ choices[2 * i + 1]));
        }
    }
    return choices[0];
}

VV_INLINE vv_word is(cells c, int state) {
    return among(c, STATE(state));
}

VV_INLINE void become(cells *c, vv_word where, int state) {
    VV_UNROLLED for (int p = 0; p < PLANES; p++) {
        c->bit[p] = state >> p & 1 ? c->bit[p] | where : c->bit[p] & ~where;
    }
}

/* Whether the three lines hold any state of a constant set. */
VV_INLINE bool holds_any(const vv_lines *lines, int planes, uint32_t set) {
    vv_word found = {0};
    for (ptrdiff_t i = -1; i <= lines->length; i++)
        found |= among(cells_at(lines->before + i, lines->stride, planes), set) |
                 among(cells_at(lines->own + i, lines->stride, planes), set) |
                 among(cells_at(lines->after + i, lines->stride, planes), set);
    return vv_test_lanes((vv_word32)found, (vv_word32)vv_splat(UINT64_MAX)) != 0;
}

/* Where each neighbour of a line's first cell is. */
typedef struct neighbours {
    const vv_word *at[8];
    int count;
} neighbours;

/* Rows and columns need no telling apart: each neighbourhood is its own transpose. */
static neighbours neighbours_of(const vv_program *program, const vv_lines *lines) {
    const vv_word *const three[] = {lines->before, lines->own, lines->after};
    neighbours found = {.count = 0};
    for (int place = 0; place < 9; place++)
        if (program->neighbours & VV_AT_NW >> place)
            found.at[found.count++] = three[place / 3] + place % 3 - 1;
    return found;
}

/* ---- History ---- */

/* State 7 does not occur here, and counting it as a boundary saves a gate. */
#define BOUNDARY (STATE(6) | STATE(7))

/* States 1 and 2 are a live and a once live cell, 3 and 4 the same with a mark, and 5 is a live
 * cell that leaves a mark when it dies. */
VV_INLINE cells history_next(cells c, vv_word verdict) {
    vv_word boundary = c.bit[1] & c.bit[2];
    vv_word five = c.bit[0] & c.bit[2];
    vv_word marked = c.bit[2] | (c.bit[0] & c.bit[1]);
    vv_word live = verdict & ~boundary;
    vv_word twos = vv_select(marked, live & ~five, ~live & (c.bit[0] | c.bit[1]));
    return (cells){{live, twos | boundary, vv_select(live, five, marked)}};
}

static void kill_beside_boundaries(const vv_program *program, const vv_lines *lines) {
    neighbours around = neighbours_of(program, lines);
    for (int n = 0; n < around.count; n++)
        for (ptrdiff_t i = 0; i < lines->length; i++)
            lines->next[i] &=
                ~(lines->own[i] &
                  among(cells_at(around.at[n] + i, lines->stride, HISTORY_PLANES), BOUNDARY));
}

/* Fills `planes` planes from the base rule's verdict in the first. */
VV_INLINE void finish_history(const vv_program *program, const vv_lines *lines, int planes) {
    if (holds_any(lines, HISTORY_PLANES, BOUNDARY))
        kill_beside_boundaries(program, lines);
    for (ptrdiff_t i = 0; i < lines->length; i++) {
        cells own = cells_at(lines->own + i, lines->stride, HISTORY_PLANES);
        store(lines, i, history_next(own, lines->next[i]), planes);
    }
}

/* ---- Super ---- */

/* What occurs among a cell's neighbours. */
typedef struct surroundings {
    vv_word live, boundary, has_14, has_18, has_20, has_22;
    vv_word has_1_or_5, has_3, has_7, has_9_or_11, has_13_up; /* of the live ones */
    cells ones, zeros; /* the digits of the live states from 9 up, which a birth can inherit */
} surroundings;

VV_INLINE void meet(surroundings *s, cells c) {
    s->live |= c.bit[0];
    s->boundary |= is(c, 6);
    s->has_14 |= is(c, 14);
    s->has_18 |= is(c, 18);
    s->has_20 |= is(c, 20);
    s->has_22 |= is(c, 22);
    s->has_1_or_5 |= among(c, STATE(1) | STATE(5));
    s->has_3 |= is(c, 3);
    s->has_7 |= is(c, 7);
    s->has_9_or_11 |= among(c, STATE(9) | STATE(11));
    s->has_13_up |= among(c, ODD & FROM(13));
    vv_word heritable = among(c, ODD & FROM(9));
    VV_UNROLLED for (int p = 0; p < PLANES; p++) {
        s->ones.bit[p] |= heritable & c.bit[p];
        s->zeros.bit[p] |= heritable & ~c.bit[p];
    }
}

VV_INLINE void be_born(cells *next, vv_word where, const surroundings *s) {
    vv_word mixed = s->has_1_or_5 | (s->has_3 & s->has_9_or_11) | (s->has_7 & s->has_13_up);
    VV_UNROLLED for (int p = 0; p < PLANES; p++) {
        mixed |= s->ones.bit[p] & s->zeros.bit[p];
    }
    become(next, where, 1);
    become(next, where & s->live & ~(s->has_1_or_5 | s->has_3 | s->has_9_or_11), 13);
    vv_word inherits = where & s->ones.bit[0] & ~mixed;
    VV_UNROLLED for (int p = 0; p < PLANES; p++) {
        next->bit[p] = vv_select(inherits, s->ones.bit[p], next->bit[p]);
    }
}

VV_INLINE cells super_next(cells c, vv_word verdict, const surroundings *s) {
    cells next = c;
    vv_word dies = c.bit[0] & (~verdict | s->boundary);
    become(&next, dies & is(c, 1), 2);
    become(&next, dies & among(c, STATE(3) | STATE(5)), 4);
    become(&next, dies & is(c, 7), 8);
    become(&next, dies & is(c, 9), 10);
    become(&next, dies & is(c, 11), 12);
    become(&next, (dies & among(c, FROM(13))) | is(c, 14), 0);

    become(&next, is(c, 16) & (s->live | s->has_14), 14);
    become(&next, is(c, 24) & (s->live | s->has_14 | s->has_18), 18);
    become(&next, is(c, 18) & s->has_22, 22);
    become(&next, is(c, 20) & s->has_18, 18);
    become(&next, is(c, 22) & s->has_20, 20);

    be_born(&next, verdict & ~among(c, ODD | STATE(6)), s);
    become(&next, verdict & is(c, 4), 3);
    become(&next, verdict & is(c, 8), 7);

    become(&next, s->boundary & among(c, STATE(7) | STATE(8) | FROM(13)), 0);
    return next;
}

static void finish_super(const vv_program *program, const vv_lines *lines) {
    if (!holds_any(lines, PLANES, FROM(7))) {
        finish_history(program, lines, PLANES);
        return;
    }
    neighbours around = neighbours_of(program, lines);
    for (ptrdiff_t i = 0; i < lines->length; i++) {
        surroundings s = {0};
        for (int n = 0; n < around.count; n++)
            meet(&s, cells_at(around.at[n] + i, lines->stride, PLANES));
        cells own = cells_at(lines->own + i, lines->stride, PLANES);
        store(lines, i, super_next(own, lines->next[i], &s), PLANES);
    }
}

/* ---- Investigator ---- */

#define ALWAYS_LIVE                                                                                \
    (STATE(1) | STATE(2) | STATE(4) | STATE(6) | STATE(8) | STATE(10) | STATE(12) | STATE(15) |    \
     STATE(16))
#define KILLS (STATE(2) | STATE(3) | STATE(6) | STATE(7) | STATE(14) | STATE(16))
#define BEGETS (STATE(8) | STATE(9) | STATE(12) | STATE(13) | STATE(14))
#define NEEDS_A_1 (STATE(15) | STATE(16))
#define TOGGLES (STATE(6) | STATE(7) | STATE(10) | STATE(11) | STATE(12) | STATE(13))

/* The base rule's verdicts if the states of a constant set are the live ones. */
VV_INLINE void judge(const vv_program *program, bool odd, const vv_lines *lines, uint32_t live,
                     vv_word *verdicts) {
    const vv_word *const three[] = {lines->before, lines->own, lines->after};
    vv_word derived[3][VV_MAX_LINE + 2];
    for (int line = 0; line < 3; line++)
        for (ptrdiff_t i = -1; i <= lines->length; i++)
            derived[line][i + 1] = among(cells_at(three[line] + i, lines->stride, PLANES), live);
    vv_lines binary = {derived[0] + 1, derived[1] + 1, derived[2] + 1, 0, verdicts, 0,
                       lines->length};
    VV_WIDTH(vv_step_binary)(program, odd, &binary);
}

static void step_investigator(const vv_program *program, bool odd, const vv_lines *lines) {
    if (!holds_any(lines, PLANES, FROM(2))) {
        VV_WIDTH(vv_step_binary)(program, odd, lines);
        for (ptrdiff_t i = 0; i < lines->length; i++)
            store(lines, i, (cells){{lines->next[i]}}, PLANES);
        return;
    }
    vv_word *births = lines->next;
    vv_word *survivals = lines->next + lines->next_stride;
    judge(program, odd, lines, ALWAYS_LIVE | STATE(17) | STATE(19), births);
    judge(program, odd, lines, ALWAYS_LIVE | STATE(18) | STATE(20), survivals);
    neighbours around = neighbours_of(program, lines);
    for (ptrdiff_t i = 0; i < lines->length; i++) {
        vv_word killed = {0};
        vv_word begotten = {0};
        vv_word needs_a_1 = {0};
        vv_word has_a_1 = {0};
        for (int n = 0; n < around.count; n++) {
            cells c = cells_at(around.at[n] + i, lines->stride, PLANES);
            killed |= among(c, KILLS);
            begotten |= among(c, BEGETS);
            needs_a_1 |= among(c, NEEDS_A_1);
            has_a_1 |= is(c, 1);
        }
        cells c = cells_at(lines->own + i, lines->stride, PLANES);
        cells next = c;
        next.bit[0] ^= among(c, TOGGLES);
        become(&next, is(c, 19), 20);
        become(&next, is(c, 20), 19);
        become(&next, is(c, 0) & (begotten | (births[i] & (has_a_1 | ~needs_a_1))), 1);
        become(&next, is(c, 1) & (killed | ~survivals[i]), 0);
        store(lines, i, next, PLANES);
    }
}

void VV_WIDTH(vv_step_marked)(const vv_program *program, bool odd, const vv_lines *lines) {
    const vv_lines own = *lines; /* a copy, which no store to a vector can be taken to change */
    if (program->family == VV_INVESTIGATOR) {
        step_investigator(program, odd, lines);
        return;
    }
    VV_WIDTH(vv_step_binary)(program, odd, lines); /* odd states are live, so plane 0 serves */
    if (program->family == VV_SUPER)
        finish_super(program, lines);
    else
        finish_history(program, &own, HISTORY_PLANES);
}
