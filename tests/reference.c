#include "reference.h"

#undef NDEBUG
#include <assert.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "range_rules.h"
#include "tables.h"

reference reference_create(unsigned birth, unsigned survival, char topology, int width,
                           int height) {
    vivace_rect area = {-(width / 2), -(height / 2), (uint64_t)width, (uint64_t)height};
    return (reference){birth,      survival, topology, area, calloc(area.width, area.height),
                       .states = 2};
}

void reference_release(reference *world) {
    free(world->cells);
    free(world->range);
    free(world->table);
}

uint8_t *reference_cell(const reference *world, int64_t x, int64_t y) {
    return &world->cells[(y - world->area.y) * (int64_t)world->area.width + (x - world->area.x)];
}

/* ---- Grids ---- */

static uint8_t wrapped(const reference *world, int64_t i, int64_t j) {
    int64_t w = (int64_t)world->area.width;
    int64_t h = (int64_t)world->area.height;
    assert(w > 0 && h > 0);
    return world->cells[(j % h + h) % h * w + (i % w + w) % w];
}

/* The cell at a column and row that are one step outside the array. */
static uint8_t outside(const reference *world, int64_t i, int64_t j) {
    int64_t w = (int64_t)world->area.width;
    int64_t h = (int64_t)world->area.height;
    int64_t past_x = (i >= w) - (i < 0);
    int64_t past_y = (j >= h) - (j < 0);
    if (!world->topology || world->topology == 'P' || (past_x && world->infinite_x) ||
        (past_y && world->infinite_y))
        return 0;
    if (world->topology == 'T')
        return wrapped(world, i + past_y * world->shift_x, j + past_x * world->shift_y);
    if (world->topology == 'K' && world->twisted_x)
        return wrapped(world, past_y ? w - 1 - (world->shift_x && w % 2 == 0) - i : i, j);
    if (world->topology == 'K')
        return wrapped(world, i, past_x ? h - 1 - (world->shift_y && h % 2 == 0) - j : j);
    if (past_x && past_y)
        return wrapped(world, i - past_x, j - past_y);
    if (world->topology == 'C')
        return past_y ? wrapped(world, w - 1 - i, j) : wrapped(world, i, h - 1 - j);
    return past_y ? wrapped(world, j - past_y, i) : wrapped(world, j, i - past_x);
}

/* The cells with a border of one, in rows that are two longer. */
static uint8_t *with_border(const reference *world) {
    int64_t w = (int64_t)world->area.width;
    int64_t h = (int64_t)world->area.height;
    uint8_t *copy = calloc((size_t)w + 2, (size_t)h + 2);
    for (int64_t j = -1; j <= h; j++) {
        uint8_t *row = &copy[(j + 1) * (w + 2) + 1];
        bool inside = j >= 0 && j < h;
        if (inside)
            memcpy(row, &world->cells[j * w], (size_t)w);
        for (int64_t i = -1; i <= w; i += inside ? w + 1 : 1)
            row[i] = outside(world, i, j);
    }
    return copy;
}

/* ---- Rules ---- */

enum { CENTRE = 4 };

/* Sets of states. */
#define ONE(state) (UINT32_C(1) << (state))
#define FROM(state) (UINT32_MAX << (state))
#define ODD UINT32_C(0xAAAAAAAA)

bool reference_is_neighbour(const reference *world, int place) {
    const char *picture = world->shape == 'H' ? "oo.o.o.oo"
                          : world->shape      ? ".o.o.o.o."
                                              : "oooo.oooo";
    return picture[place] == 'o';
}

static uint32_t neighbouring_states(const reference *world, const uint8_t square[9]) {
    uint32_t states = 0;
    for (int place = 0; place < 9; place++)
        states |= reference_is_neighbour(world, place) ? ONE(square[place]) : 0;
    return states;
}

/* Whether the true background is live. The stored cells are then the truly dead ones. */
static bool inverted(const reference *world, uint64_t generation) {
    return world->map[0] && (world->map[511] || generation % 2);
}

/* What the two-state rule makes of the centre, if these states are the live ones. */
static bool lives(const reference *world, const uint8_t square[9], uint32_t live) {
    unsigned index = 0;
    for (int place = 0; place < 9; place++)
        index = 2 * index + (square[place] < 32 && live >> square[place] & 1);
    if (inverted(world, world->generation))
        index = 511 - index;
    return world->map[index] != inverted(world, world->generation + 1);
}

static unsigned generations_next(const reference *world, const uint8_t square[9]) {
    unsigned cell = square[CENTRE];
    if (cell <= 1 && lives(world, square, ONE(1)))
        return 1;
    return cell ? (cell + 1) % world->states : 0;
}

static unsigned after_death(unsigned cell) {
    return cell >= 13 ? 0 : cell == 5 ? 4 : cell + 1;
}

static unsigned after_birth(unsigned cell, uint32_t live) {
    if (cell == 4 || cell == 8)
        return cell - 1;
    for (unsigned s = 9; s <= 25; s += 2)
        if (live == ONE(s) || live == (ONE(s) | ONE(s >= 13 ? 3 : 7)))
            return s;
    return live && !(live & ~(ONE(7) | FROM(13))) ? 13 : 1;
}

static unsigned staying_dead(unsigned cell, uint32_t beside) {
    switch (cell) {
    case 14:
        return 0;
    case 16:
        return beside & (ODD | ONE(14)) ? 14 : cell;
    case 18:
        return beside & ONE(22) ? 22 : cell;
    case 20:
        return beside & ONE(18) ? 18 : cell;
    case 22:
        return beside & ONE(20) ? 20 : cell;
    case 24:
        return beside & (ODD | ONE(14) | ONE(18)) ? 18 : cell;
    default:
        return cell;
    }
}

/* History is Super without the states from 7 up. */
static unsigned super_next(const reference *world, const uint8_t square[9]) {
    unsigned cell = square[CENTRE];
    uint32_t beside = neighbouring_states(world, square);
    if (cell == 6)
        return 6;
    if (beside & ONE(6) && (cell == 7 || cell == 8 || cell >= 13))
        return 0;
    if (cell % 2)
        return beside & ONE(6) || !lives(world, square, ODD) ? after_death(cell) : cell;
    return lives(world, square, ODD) ? after_birth(cell, beside & ODD) : staying_dead(cell, beside);
}

static unsigned investigator_next(const reference *world, const uint8_t square[9]) {
    static const uint8_t swapped[21] = {
        [6] = 7, [7] = 6, [10] = 11, [11] = 10, [12] = 13, [13] = 12, [19] = 20, [20] = 19};
    unsigned cell = square[CENTRE];
    if (cell > 1)
        return swapped[cell] ? swapped[cell] : cell;
    uint32_t beside = neighbouring_states(world, square);
    if (cell == 1 && beside & (ONE(2) | ONE(3) | ONE(6) | ONE(7) | ONE(14) | ONE(16)))
        return 0;
    if (cell == 0 && beside & (ONE(8) | ONE(9) | ONE(12) | ONE(13) | ONE(14)))
        return 1;
    if (cell == 0 && beside & (ONE(15) | ONE(16)) && !(beside & ONE(1)))
        return 0;
    uint32_t live =
        ONE(1) | ONE(2) | ONE(4) | ONE(6) | ONE(8) | ONE(10) | ONE(12) | ONE(15) | ONE(16);
    return lives(world, square, live | (cell ? ONE(18) | ONE(20) : ONE(17) | ONE(19)));
}

/* `corner` is the top left of a 3x3 square. */
static unsigned next_state(const reference *world, const uint8_t *corner, size_t stride) {
    uint8_t square[9];
    unsigned sum = 0;
    for (size_t place = 0; place < 9; place++)
        sum += square[place] = corner[place / 3 * stride + place % 3];
    if (!*world->notation)
        return (square[CENTRE] ? world->survival >> (sum - 1) : world->birth >> sum) & 1;
    if (sum == 0) /* the background is stored as 0, even under B0 */
        return 0;
    if (world->table)
        return (unsigned)table_next(world->table, corner, stride);
    switch (world->family) {
    case 'G':
        return generations_next(world, square);
    case 'H':
    case 'S':
        return super_next(world, square);
    case 'I':
        return investigator_next(world, square);
    default:
        return lives(world, square, ONE(1));
    }
}

static void step_nearest(reference *world) {
    size_t width = world->area.width;
    size_t height = world->area.height;
    uint8_t *before = with_border(world);
    uint8_t *restrict after = world->cells;
    for (size_t y = 0; y < height; y++)
        for (size_t x = 0; x < width; x++)
            after[y * width + x] =
                (uint8_t)next_state(world, &before[y * (width + 2) + x], width + 2);
    free(before);
}

static void step_in_range(reference *world) {
    vivace_rect area = world->area;
    uint8_t *after = malloc(area.width * area.height);
    for (uint64_t i = 0; i < area.width * area.height; i++)
        after[i] = range_next_state(world, area.x + (int64_t)(i % area.width),
                                    area.y + (int64_t)(i / area.width));
    free(world->cells);
    world->cells = after;
}

void reference_advance(reference *world, uint64_t generations) {
    for (; generations > 0; generations--, world->generation++)
        (world->range ? step_in_range : step_nearest)(world);
}

/* ---- Text ---- */

static char *append_counts(char *text, unsigned counts) {
    for (int count = 0; count <= 8; count++)
        if (counts >> count & 1)
            *text++ = (char)('0' + count);
    *text = '\0';
    return text;
}

static char *append_side(char *text, char mark, uint64_t cells, bool star, int shift) {
    text += sprintf(text, "%c%d%s", mark, (int)cells, star ? "*" : "");
    return shift ? text + sprintf(text, "%+d", shift) : text;
}

void reference_rule_text(const reference *world, char *text) {
    if (*world->notation) {
        text = stpcpy(text, world->notation);
    } else {
        text = append_counts(stpcpy(text, "B"), world->birth);
        text = append_counts(stpcpy(text, "/S"), world->survival);
    }
    if (!world->topology)
        return;
    bool klein = world->topology == 'K';
    text =
        append_side(stpcpy(text, ":"), world->topology, world->infinite_x ? 0 : world->area.width,
                    klein && world->twisted_x, world->shift_x);
    if (world->topology != 'S')
        append_side(text, ',', world->infinite_y ? 0 : world->area.height,
                    klein && !world->twisted_x, world->shift_y);
}
