#include "random_rules.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "range_rules.h"
#include "support.h"
#include "tables.h"

enum { CENTRE = 16, FULL = 511 };

static bool chance(uint64_t *seed, int percent) {
    return random_between(seed, 0, 99) < percent;
}

void random_life_like(uint64_t *seed, reference *world) {
    world->birth = (unsigned)random_between(seed, 0, 255) << 1;
    world->survival = (unsigned)random_between(seed, 0, 511);
    int64_t kind = random_between(seed, 0, 3);
    if (kind < 2) {
        world->birth = 1U << 3 | (kind ? world->birth & 0x1C0 : 0);
        world->survival = 1U << 2 | 1U << 3 | (kind ? world->survival & 0x181 : 0);
    }
}

/* ---- Counts and Hensel's letters ---- */

/* A letter, and a picture of one of its arrangements, row by row. */
static const char *const LETTERS[] = {
    "c..o......", "e.o.......", "a.oo......", "c..o.....o", "e.o...o...", "i.o.....o.",
    "k.o......o", "n..o...o..", "a.oo..o...", "c..o...o.o", "e.o...o.o.", "i..o..o..o",
    "j.o...o..o", "k.o...oo..", "n.oo.....o", "q.oo...o..", "r.oo....o.", "y.o....o.o",
    "a.oo..o..o", "co.o...o.o", "e.o.o.o.o.", "i.oo....oo", "j.o...ooo.", "k.o...oo.o",
    "n..o..oo.o", "q.oo..oo..", "r.oo..o.o.", "t.o....ooo", "w..o..ooo.", "y.oo...o.o",
    "z.oo...oo.",
};

/* The picture, flipped in x, in y and along its diagonal as the bits of `flips` say. */
static unsigned flipped(const char *picture, int flips) {
    unsigned square = 0;
    for (int place = 0; place < 9; place++) {
        int x = flips & 1 ? 2 - place % 3 : place % 3;
        int y = flips & 2 ? 2 - place / 3 : place / 3;
        square = 2 * square + (picture[flips & 4 ? 3 * x + y : 3 * y + x] == 'o');
    }
    return square;
}

static unsigned neighbours_in(const reference *world) {
    unsigned square = 0;
    for (int place = 0; place < 9; place++)
        square = 2 * square + reference_is_neighbour(world, place);
    return square;
}

/* The whole count is set if the letters are to be taken away from it, and clear if not. */
static char *add_letters(uint64_t *seed, reference *world, unsigned centre, int count, bool minus,
                         char *text) {
    text = stpcpy(text, minus ? "-" : "");
    for (char *start = text; text == start;)
        for (size_t i = 0; i < COUNT(LETTERS); i++) {
            if (__builtin_popcount(flipped(LETTERS[i] + 1, 0)) != (count > 4 ? 8 - count : count) ||
                chance(seed, 65))
                continue;
            *text++ = LETTERS[i][0];
            for (int flips = 0; flips < 8; flips++)
                world->map[(flipped(LETTERS[i] + 1, flips) ^ (count > 4 ? FULL - CENTRE : 0)) |
                           centre] = !minus;
        }
    return text;
}

static void make_half(uint64_t *seed, reference *world, unsigned centre, unsigned counts,
                      bool letters, char *text) {
    unsigned neighbours = neighbours_in(world);
    for (int count = 0; count <= __builtin_popcount(neighbours); count++) {
        bool split = letters && count % 8 && (counts >> count & 1) && chance(seed, 70);
        bool whole = split ? chance(seed, 50) : counts >> count & 1;
        for (unsigned i = 0; i <= FULL; i++)
            if ((i & CENTRE) == centre && __builtin_popcount(i & neighbours) == count)
                world->map[i] = whole;
        if (split || whole)
            *text++ = (char)('0' + count);
        if (split)
            text = add_letters(seed, world, centre, count, whole, text);
    }
    *text = '\0';
}

/* B0 needs two states, or else survival with every neighbour in a History rule or its kin. */
static bool wants_b0(uint64_t *seed, const reference *world) {
    return world->family != 'G' && chance(seed, world->family ? 10 : 35);
}

static void make_counts(uint64_t *seed, reference *world) {
    random_life_like(seed, world);
    bool b0 = wants_b0(seed, world);
    unsigned survival = world->survival;
    if (b0 && world->family)
        survival |= 1U << __builtin_popcount(neighbours_in(world));
    bool letters = !world->shape && chance(seed, 60);
    char halves[2][64];
    make_half(seed, world, 0, world->birth | b0, letters, halves[0]);
    make_half(seed, world, CENTRE, survival, letters, halves[1]);
    char shape[] = {world->shape, '\0'};
    if (world->family == 'G')
        (void)sprintf(world->notation, "%s/%s/%u%s", halves[1], halves[0], world->states, shape);
    else
        (void)sprintf(world->notation, "B%s/S%s%s", halves[0], halves[1], shape);
}

/* ---- MAP and Wolfram ---- */

static void make_map(uint64_t *seed, reference *world) {
    static const char base64[] = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/";
    /* The places in the 3x3 square, from the high bit of a bit's number to the low one. */
    const char *order = !world->shape         ? "012345678"
                        : world->shape == 'V' ? "13457"
                        : world->family       ? "0134578"
                                              : "7834501";
    int size = 1 << strlen(order);
    int percent = (int)random_between(seed, 10, 60);
    bool bits[FULL + 6] = {wants_b0(seed, world)};
    for (int i = 1; i < size; i++)
        bits[i] = chance(seed, percent) || (i == size - 1 && bits[0] && world->family);
    for (unsigned square = 0; square <= FULL; square++) {
        unsigned number = 0;
        for (const char *place = order; *place; place++)
            number = 2 * number + (square >> ('8' - *place) & 1);
        world->map[square] = bits[number];
    }
    char *text = stpcpy(world->notation, "MAP");
    for (const bool *bit = bits; bit < bits + size; bit += 6)
        *text++ = base64[32 * bit[0] + 16 * bit[1] + 8 * bit[2] + 4 * bit[3] + 2 * bit[4] + bit[5]];
    *text = '\0';
    if (world->family == 'G')
        (void)sprintf(text, "/%u", world->states);
}

static void make_wolfram(uint64_t *seed, reference *world) {
    int number = 2 * (int)random_between(seed, 0, 127);
    for (unsigned square = 0; square <= FULL; square++)
        world->map[square] = square & CENTRE || number >> (square >> 6) & 1;
    (void)sprintf(world->notation, "W%d", number);
}

/* ---- Families ---- */

static void make(uint64_t *seed, reference *world, char family, unsigned states, const char *word) {
    world->family = family;
    world->states = states;
    world->shape = "HV\0\0\0"[random_between(seed, 0, 5)];
    if (chance(seed, 25))
        make_map(seed, world);
    else
        make_counts(seed, world);
    stpcpy(world->notation + strlen(world->notation), word);
}

void random_two_state(uint64_t *seed, reference *world) {
    if (chance(seed, 6))
        make_wolfram(seed, world);
    else
        make(seed, world, 0, 2, "");
}

void random_generations(uint64_t *seed, reference *world) {
    unsigned most = 1U << random_between(seed, 2, 8);
    make(seed, world, 'G', chance(seed, 25) ? most : (unsigned)random_between(seed, 3, most), "");
}

void random_history(uint64_t *seed, reference *world) {
    make(seed, world, 'H', 7, "History");
}

void random_super(uint64_t *seed, reference *world) {
    make(seed, world, 'S', 26, "Super");
}

void random_investigator(uint64_t *seed, reference *world) {
    make(seed, world, 'I', 21, "Investigator");
}

void random_table(uint64_t *seed, reference *world) {
    table_shape shape = TABLE_SHAPES[random_between(seed, 0, COUNT(TABLE_SHAPES) - 1)];
    /* More states would mostly time the building of the tree. */
    int most = shape.ring == 4 ? 17 : shape.ring > 4 ? 4 : shape.turns == 1 ? 140 : 40;
    world->states = (unsigned)random_between(seed, 2, most);
    world->table = malloc(sizeof *world->table);
    table_make(world->table, "Random", shape, (int)world->states, seed);
    stpcpy(world->notation, "Random");
}

void random_range(uint64_t *seed, reference *world) {
    char shape = RANGE_SHAPES[random_between(seed, 0, COUNT(RANGE_SHAPES) - 2)];
    range_draw_neighbourhood(seed, world, shape,
                             (int)random_between(seed, 1, chance(seed, 85) ? 2 : 9));
}

/* ---- Cells ---- */

/* With a few states at a time, each meets cases that a crowd of others would hide. */
void random_cells(uint64_t *seed, reference *world, vivace_rect rect) {
    int64_t percent = random_between(seed, 0, chance(seed, 85) ? 60 : 100);
    int64_t ones = random_between(seed, 0, 8);
    int64_t last = chance(seed, 66) ? world->states - 1 : (world->states - 1) / 4 + 1;
    uint8_t palette[8];
    for (int i = 0; i < 8; i++)
        palette[i] = (uint8_t)(i < ones ? 1 : random_between(seed, 1, last));
    for (int64_t y = 0; y < (int64_t)rect.height; y++)
        for (int64_t x = 0; x < (int64_t)rect.width; x++) {
            int64_t draw = random_between(seed, 0, 799);
            *reference_cell(world, rect.x + x, rect.y + y) =
                draw / 8 < percent ? palette[draw % 8] : 0;
        }
}
