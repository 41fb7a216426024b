/* The rules are written as transitions for the table compiler: the first that matches decides, and
 * without a match the cell stays as it is. Hutton's was worked out from what bgolly does, so it
 * also has the odd results for inputs that no machine produces. */
#include "rule/von_neumann.h"

#include "base/memory.h"
#include "rule/compile.h"
#include "rule/transitions.h"

enum { EAST, NORTH, WEST, SOUTH, HEADINGS };

enum {
    GROUND,
    /* Sensitised cells, by the bits that they have received since the first pulse. */
    S,
    S0,
    S1,
    S00,
    S01,
    S10,
    S11,
    S000,
    /* Arrows (transmission states), to which a heading is added. */
    ORDINARY,
    ORDINARY_FIRING = ORDINARY + HEADINGS,
    SPECIAL = ORDINARY_FIRING + HEADINGS,
    SPECIAL_FIRING = SPECIAL + HEADINGS,
    /* Confluent cells, by whether they fire now, and next. */
    C00 = SPECIAL_FIRING + HEADINGS,
    C01,
    C10,
    C11,
    /* Confluent cells in which two signals cross. */
    FIRING_ACROSS,
    FIRING_UPRIGHT,
    FIRING_BOTH_WAYS,
};

typedef enum variant { VON_NEUMANN, NOBILI, HUTTON } variant;

static const struct {
    const char *name, *former_name;
    unsigned states;
} VARIANTS[] = {{"JvN29", "JvN-29", 29}, {"Nobili32", "JvN-32", 32}, {"Hutton32", "modJvN-32", 32}};

/* ---- Sets of states, as bits ---- */

#define ONLY(state) (1U << (state))
#define FROM_TO(first, last) ((2U << (last)) - ONLY(first))

/* A set for each neighbour, by the heading of a signal that comes from there. */
typedef struct sides {
    uint32_t from[HEADINGS];
} sides;

static const sides ANYTHING = {{UINT32_MAX, UINT32_MAX, UINT32_MAX, UINT32_MAX}};

static unsigned turned(unsigned heading, unsigned quarters) {
    return (heading + quarters) % HEADINGS;
}

/* Arrows that point at the cell. `arrows` has those of their kinds that head east. */
static sides incoming(uint32_t arrows) {
    return (sides){{arrows << EAST, arrows << NORTH, arrows << WEST, arrows << SOUTH}};
}

static sides except(sides s) {
    return (sides){{~s.from[0], ~s.from[1], ~s.from[2], ~s.from[3]}};
}

static sides with(sides s, unsigned heading, uint32_t set) {
    s.from[heading] = set;
    return s;
}

/* Replaces the set for the neighbour that an arrow points at. */
static sides with_ahead(sides s, unsigned heading, uint32_t set) {
    return with(s, turned(heading, 2), set);
}

/* What makes an arrow fire: arrows of its own kind and confluent cells, from any side but ahead. */
static sides feeding(unsigned firing, unsigned heading) {
    sides s = incoming(ONLY(firing));
    for (unsigned from = 0; from < HEADINGS; from++)
        s.from[from] |= ONLY(C10) | ONLY(C11) | ONLY(FIRING_BOTH_WAYS) |
                        ONLY(from == EAST || from == WEST ? FIRING_ACROSS : FIRING_UPRIGHT);
    return with_ahead(s, heading, 0);
}

/* ---- Writing transitions ---- */

typedef struct writer {
    vv_transitions transitions;
    vivace_status status; /* the first failure */
} writer;

/* One of these cells takes the state `next` if all its neighbours fit. */
static void when(writer *w, uint32_t cells, sides all, unsigned next) {
    uint32_t sets[] = {cells, all.from[SOUTH], all.from[WEST], all.from[NORTH], all.from[EAST]};
    for (size_t i = 0; i < VV_COUNT(sets); i++) {
        vv_state_set set = {{sets[i] & vv_set_word_in_use(w->transitions.table.states, 0)}};
        if (w->status != VIVACE_OK || set.bits[0] == 0)
            return;
        if (!(sets[i] = vv_transitions_set(&w->transitions, &set)))
            w->status = VIVACE_NO_MEMORY;
    }
    if (w->status == VIVACE_OK)
        w->status = vv_transitions_add(&w->transitions, sets, next);
}

/* The same if, besides, at least one neighbour fits `some`. */
static void when_some(writer *w, uint32_t cells, sides all, sides some, unsigned next) {
    for (unsigned from = 0; from < HEADINGS; from++)
        when(w, cells, with(all, from, all.from[from] & some.from[from]), next);
}

/* ---- Von Neumann ---- */

/* A cell is built from a string of bits, each a pulse or none. */
static void write_construction(writer *w) {
    static const uint8_t BY_BIT[][2] = {
        [GROUND] = {GROUND, S},
        [S] = {S0, S1},
        [S0] = {S00, S01},
        [S1] = {S10, S11},
        [S00] = {S000, ORDINARY + WEST},
        [S01] = {ORDINARY + SOUTH, SPECIAL + EAST},
        [S10] = {SPECIAL + NORTH, SPECIAL + WEST},
        [S11] = {SPECIAL + SOUTH, C00},
        [S000] = {ORDINARY + EAST, ORDINARY + NORTH},
    };
    sides silence = except(incoming(ONLY(ORDINARY_FIRING) | ONLY(SPECIAL_FIRING)));
    for (unsigned cell = GROUND; cell <= S000; cell++) {
        when(w, ONLY(cell), silence, BY_BIT[cell][0]);
        when(w, ONLY(cell), ANYTHING, BY_BIT[cell][1]);
    }
}

/* A pulse of the other kind destroys an arrow. */
static void write_arrow(writer *w, unsigned idle, unsigned hostile, unsigned heading) {
    unsigned firing = idle + HEADINGS;
    uint32_t cells = ONLY(idle + heading) | ONLY(firing + heading);
    when_some(w, cells, ANYTHING, incoming(ONLY(hostile)), GROUND);
    when(w, cells, except(feeding(firing, heading)), idle + heading);
    when(w, cells, ANYTHING, firing + heading);
}

/* A confluent cell takes in a pulse if it has ordinary inputs and all of them fire. */
static void write_intake(writer *w) {
    sides none_idle = except(incoming(ONLY(ORDINARY)));
    sides firing = incoming(ONLY(ORDINARY_FIRING));
    uint32_t loaded = ONLY(C01) | ONLY(C11);
    when_some(w, loaded, none_idle, firing, C11);
    when_some(w, FROM_TO(C00, FIRING_BOTH_WAYS) & ~loaded, none_idle, firing, C01);
}

static void write_discharge(writer *w) {
    when(w, ONLY(C01) | ONLY(C11), ANYTHING, C10);
    when(w, FROM_TO(C00, FIRING_BOTH_WAYS), ANYTHING, C00);
}

/* ---- Nobili ---- */

static const uint32_t EASTWARD_ARROWS =
    ONLY(ORDINARY) | ONLY(ORDINARY_FIRING) | ONLY(SPECIAL) | ONLY(SPECIAL_FIRING);

/* Arrows that a confluent cell can feed. */
static sides outputs(void) {
    sides s = except(incoming(EASTWARD_ARROWS));
    for (unsigned from = 0; from < HEADINGS; from++)
        s.from[from] &= FROM_TO(ORDINARY, C00 - 1);
    return s;
}

static unsigned crossing_state(unsigned firing_sides) {
    bool across = firing_sides & (ONLY(EAST) | ONLY(WEST));
    bool upright = firing_sides & (ONLY(NORTH) | ONLY(SOUTH));
    return across && upright ? FIRING_BOTH_WAYS
           : across          ? FIRING_ACROSS
           : upright         ? FIRING_UPRIGHT
                             : C00;
}

/* With inputs on these two sides and outputs on the others, a confluent cell is a crossing. */
static void write_crossing(writer *w, uint32_t cells, uint32_t idle, unsigned a, unsigned b) {
    const uint32_t kinds[] = {idle, ONLY(ORDINARY_FIRING)};
    for (unsigned a_fires = 0; a_fires < 2; a_fires++)
        for (unsigned b_fires = 0; b_fires < 2; b_fires++)
            when(w, cells, with(with(outputs(), a, kinds[a_fires] << a), b, kinds[b_fires] << b),
                 crossing_state(a_fires << a | b_fires << b));
}

/* A confluent cell without an output holds its pulse. */
static void write_nobili_confluence(writer *w) {
    for (unsigned from = 0; from < HEADINGS; from++)
        write_crossing(w, FROM_TO(C00, FIRING_BOTH_WAYS), ONLY(ORDINARY), from, turned(from, 1));
    write_intake(w);
    for (unsigned cell = C01; cell <= C11; cell++)
        when(w, ONLY(cell), except(outputs()), cell);
}

/* ---- Hutton ---- */

/* Only an empty cell becomes a crossing, and it stays one while pulses keep coming. */
static void write_hutton_confluence(writer *w) {
    for (unsigned a = 0; a < HEADINGS; a++)
        for (unsigned b = 0; b < a; b++)
            write_crossing(w, ONLY(C00), ONLY(ORDINARY) | ONLY(SPECIAL), a, b);
    uint32_t crossings = FROM_TO(FIRING_ACROSS, FIRING_BOTH_WAYS);
    sides silence = except(incoming(ONLY(ORDINARY_FIRING)));
    when(w, crossings, silence, C00);
    when(w, crossings, with(with(silence, EAST, UINT32_MAX), WEST, UINT32_MAX), FIRING_ACROSS);
    when(w, crossings, with(with(silence, NORTH, UINT32_MAX), SOUTH, UINT32_MAX), FIRING_UPRIGHT);
    when(w, crossings, ANYTHING, FIRING_BOTH_WAYS);
    write_intake(w);
}

/* An ordinary pulse is a 1 and a special one a 0, which tells the cell where the arm is. Arrows
 * are built relative to the heading of the first pulse in the order of the headings. */
static void write_hutton_construction(writer *w) {
    static const struct {
        uint8_t cell, bit, arrow, quarters;
    } ARROWS[] = {
        {S00, 1, ORDINARY, 2},  {S01, 1, SPECIAL, 0},     {S10, 1, SPECIAL, 2},
        {S000, 1, ORDINARY, 1}, {GROUND, 0, ORDINARY, 0}, {S01, 0, ORDINARY, 3},
        {S10, 0, SPECIAL, 1},   {S11, 0, SPECIAL, 3},     {S000, 0, ORDINARY, 0},
    };
    static const uint8_t IN_SILENCE[] = {
        GROUND, S0, S00, S10, S000, S11, SPECIAL + EAST, ORDINARY_FIRING + WEST, S000};
    sides ones = incoming(ONLY(ORDINARY_FIRING));
    sides pulses = incoming(ONLY(ORDINARY_FIRING) | ONLY(SPECIAL_FIRING));
    when_some(w, ONLY(GROUND), ANYTHING, ones, S);
    for (unsigned cell = S; cell <= S1; cell++)
        when_some(w, ONLY(cell), ANYTHING, ones, 2 * cell + 1);
    when_some(w, ONLY(S11), ANYTHING, ones, C00);
    /* Here a special pulse that comes before an ordinary one gives a confluent cell. */
    sides first = ANYTHING;
    for (unsigned from = EAST; from < SOUTH; from++) {
        when_some(w, ONLY(S01), with(first, from, ONLY(SPECIAL_FIRING + from)), ones, C00 + from);
        first.from[from] = ~pulses.from[from];
    }
    for (size_t i = 0; i < VV_COUNT(ARROWS); i++) {
        sides all = ARROWS[i].bit ? ANYTHING : except(ones);
        for (unsigned from = 0; from < HEADINGS; from++) {
            sides here = with(all, from, pulses.from[from]);
            unsigned next = ARROWS[i].arrow + turned(from, ARROWS[i].quarters);
            if (ARROWS[i].bit)
                when_some(w, ONLY(ARROWS[i].cell), here, ones, next);
            else
                when(w, ONLY(ARROWS[i].cell), here, next);
            all.from[from] = ~pulses.from[from];
        }
    }
    for (unsigned cell = S; cell <= S000; cell++)
        when(w, ONLY(cell), ANYTHING, IN_SILENCE[cell]);
}

/* The tip of an ordinary wire is a constructing arm. It turns special to send a 0, and vanishes
 * when the cell ahead is finished, or is told to retract. */
static void write_hutton_ordinary_tip(writer *w, unsigned heading) {
    uint32_t idle = ONLY(ORDINARY + heading);
    uint32_t firing = ONLY(ORDINARY_FIRING + heading);
    uint32_t ending = ONLY(S000) | FROM_TO(SPECIAL, SPECIAL_FIRING - 1);
    sides safe = except(incoming(ONLY(SPECIAL_FIRING)));
    sides fed = feeding(ORDINARY_FIRING, heading);
    sides unfed = except(fed);
    for (unsigned from = 0; from < HEADINGS; from++)
        unfed.from[from] &= safe.from[from];
    when_some(w, idle, with_ahead(ANYTHING, heading, ending | ONLY(S01)), fed, GROUND);
    when_some(w, firing, with_ahead(ANYTHING, heading, ending | ONLY(S00)), fed, GROUND);
    when_some(w, firing, with_ahead(safe, heading, ONLY(S11)), fed, S);
    when(w, firing, with_ahead(ANYTHING, heading, ONLY(S11)), GROUND);
    when(w, firing, with_ahead(unfed, heading, FROM_TO(GROUND, S1)), SPECIAL_FIRING + heading);
}

/* A tip that has sent a 0 turns ordinary again, to pass on the next bit. */
static void write_hutton_special_tip(writer *w, unsigned heading) {
    uint32_t cell = ONLY(SPECIAL_FIRING + heading);
    uint32_t early = FROM_TO(S, S00);
    uint32_t late = FROM_TO(S01, S000);
    sides ones = incoming(ONLY(ORDINARY_FIRING));
    sides zeros = incoming(ONLY(ORDINARY));
    sides unfed = except(incoming(ONLY(SPECIAL_FIRING)));
    when(w, cell, with_ahead(unfed, heading, ONLY(GROUND)), SPECIAL + heading);
    when(w, cell, with_ahead(ANYTHING, heading, ONLY(GROUND)), SPECIAL_FIRING + heading);
    when_some(w, cell, with_ahead(ANYTHING, heading, early), ones, ORDINARY_FIRING + heading);
    when_some(w, cell, with_ahead(ANYTHING, heading, early), zeros, SPECIAL_FIRING + heading);
    when_some(w, cell, with_ahead(except(ones), heading, late), zeros, ORDINARY + heading);
}

/* ---- Whole rules ---- */

static void write_rule(writer *w, variant which) {
    if (which == HUTTON)
        write_hutton_construction(w);
    else
        write_construction(w);
    for (unsigned heading = 0; heading < HEADINGS; heading++) {
        if (which == HUTTON) {
            write_hutton_ordinary_tip(w, heading);
            write_hutton_special_tip(w, heading);
        }
        write_arrow(w, ORDINARY, SPECIAL_FIRING, heading);
        write_arrow(w, SPECIAL, ORDINARY_FIRING, heading);
    }
    when_some(w, FROM_TO(C00, FIRING_BOTH_WAYS), ANYTHING, incoming(ONLY(SPECIAL_FIRING)), GROUND);
    if (which == HUTTON)
        write_hutton_confluence(w);
    else if (which == NOBILI)
        write_nobili_confluence(w);
    else
        write_intake(w);
    write_discharge(w);
}

/* Each kind has a hue, and grows lighter from state to state. */
static void paint(vv_rule_tree *tree) {
    static const struct {
        uint8_t first, rgb[3];
    } KINDS[] = {{GROUND, {0, 0, 0}},
                 {S, {170, 90, 0}},
                 {ORDINARY, {50, 80, 210}},
                 {ORDINARY_FIRING, {40, 210, 70}},
                 {SPECIAL, {200, 40, 40}},
                 {SPECIAL_FIRING, {200, 60, 210}},
                 {C00, {150, 150, 150}},
                 {C01, {225, 205, 30}},
                 {FIRING_ACROSS, {40, 210, 220}}};
    for (unsigned state = 0, kind = 0; state < tree->states; state++) {
        kind += kind + 1 < VV_COUNT(KINDS) && KINDS[kind + 1].first == state;
        tree->colours[state].given = true;
        for (int i = 0; i < 3; i++)
            tree->colours[state].rgb[i] =
                (uint8_t)(KINDS[kind].rgb[i] + 12 * (state - KINDS[kind].first));
    }
}

static size_t find_variant(vv_text name) {
    size_t i = 0;
    while (i < VV_COUNT(VARIANTS) && !vv_text_is(name, VARIANTS[i].name) &&
           !vv_text_is(name, VARIANTS[i].former_name))
        i++;
    return i;
}

const char *vv_von_neumann_name(vv_text name) {
    size_t i = find_variant(name);
    return i < VV_COUNT(VARIANTS) ? VARIANTS[i].name : NULL;
}

vivace_status vv_von_neumann_compile(vv_context *context, vv_text name, vv_rule_tree **tree) {
    variant which = (variant)VV_MIN(find_variant(name), HUTTON);
    writer w = {{.context = context, .table.states = VARIANTS[which].states}, VIVACE_OK};
    vv_rule_table *table = &w.transitions.table;
    VV_TRY(vv_neighbourhood_named(context, vv_text_of("vonNeumann"), &table->neighbourhood));
    VV_TRY(vv_symmetry_named(context, table->neighbourhood, vv_text_of("none"), &table->symmetry));
    vv_rule_tree *made = vv_allocate(context, 1, sizeof *made);
    if (!made)
        return VIVACE_NO_MEMORY;
    write_rule(&w, which);
    /* Hutton's tree has thousands of nodes, which only a long run repays. */
    if (w.status == VIVACE_OK)
        w.status =
            vv_compile_table(context, vv_transitions_table(&w.transitions), which != HUTTON, made);
    vv_transitions_release(&w.transitions);
    if (w.status != VIVACE_OK) {
        vv_rule_tree_release(context, made);
        return w.status;
    }
    paint(made);
    *tree = made;
    return VIVACE_OK;
}
