#include "range_rules.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "support.h"

static const char SHAPES[] = RANGE_SHAPES;

/* ---- The reference ---- */

static bool is_in_shape(char shape, int r, int x, int y) {
    bool axis = x == 0 || y == 0;
    bool diagonal = x == y || x == -y;
    const bool in_each[] = {
        true,
        abs(x) + abs(y) <= r,
        4 * (x * x + y * y) < (2 * r + 1) * (2 * r + 1),
        x * x + y * y <= r * r,
        (x + y) % 2 != 0,
        (x + y) % 2 == 0,
        axis,
        diagonal,
        axis || diagonal,
        x * x == 1 || y * y == 1,
        abs(x - y) <= r,
        axis || x == y,
        (axis && x + y < 0) || (x == y && x > 0),
        abs(x) + abs(y) <= 2 * r + (y < 0),
    };
    return in_each[strchr(SHAPES, shape) - SHAPES];
}

static bool among(const spans *counts, int count) {
    for (int i = 0; i < counts->count; i++)
        if (count >= counts->first[i] && count <= counts->last[i])
            return true;
    return false;
}

static int stored_at(const reference *world, int64_t column, int64_t row) {
    int64_t width = (int64_t)world->area.width;
    int64_t height = (int64_t)world->area.height;
    if (column >= 0 && column < width && row >= 0 && row < height)
        return world->cells[row * width + column];
    if (world->topology != 'T')
        return 0;
    return world->cells[(row + height) % height * width + (column + width) % width];
}

/* `background` is the true state of the cells that are stored as 0. */
static int count_at(const reference *world, int64_t x, int64_t y, int background) {
    const range_rule *m = world->range;
    int down = m->triangular && (x ^ y) & 1 ? -1 : 1;
    int count = m->middle && (*reference_cell(world, x, y) ^ background) == 1;
    const int *weight = m->weights;
    x -= world->area.x;
    y -= world->area.y;
    for (int dy = -m->range; dy <= m->range; dy++)
        for (int dx = -m->reach; dx <= m->reach; dx++, weight++)
            if (*weight)
                count +=
                    *weight * m->multipliers[stored_at(world, x + dx, y + dy * down) ^ background];
    return count;
}

static int uniform_count(const range_rule *m, int state) {
    int count = m->middle && state == 1;
    for (int i = 0; i < (2 * m->range + 1) * (2 * m->reach + 1); i++)
        count += m->weights[i] * m->multipliers[state];
    return count;
}

static int background_at(const range_rule *m, uint64_t generation) {
    return m->inverts && (generation % 2 || m->stays_inverted);
}

uint8_t range_next_state(const reference *world, int64_t x, int64_t y) {
    const range_rule *m = world->range;
    int before = background_at(m, world->generation);
    int state = *reference_cell(world, x, y) ^ before;
    if (state == 0)
        state = among(&m->birth, count_at(world, x, y, before));
    else if (state > 1 || !among(&m->survival, count_at(world, x, y, before)))
        state = (state + 1) % (int)world->states;
    return (uint8_t)(state ^ background_at(m, world->generation + 1));
}

/* ---- Random rules ---- */

static int pick(uint64_t *seed, int low, int high) {
    return (int)random_between(seed, low, high);
}

static char *draw_mask(uint64_t *seed, range_rule *m, char *text) {
    int size = (2 * m->range + 1) * (2 * m->range + 1);
    for (int bit = 0, digit = 0; bit < size - 1; bit++) {
        digit = (digit * 2 + (m->weights[bit + (bit >= size / 2)] = pick(seed, 0, 1))) % 16;
        if (bit % 4 == 3)
            text += sprintf(text, "%x", digit);
    }
    return text;
}

static char *draw_weights(uint64_t *seed, range_rule *m, unsigned states, char *text) {
    int digits = pick(seed, 1, 2);
    int sign = digits == 1 ? 8 : 128;
    int largest = pick(seed, 0, 1) ? sign - 1 : 2;
    for (int i = 0; i < (2 * m->range + 1) * (2 * m->range + 1); i++) {
        int size = pick(seed, 0, largest);
        bool negative = pick(seed, 0, 4) == 0;
        m->weights[i] = negative ? -size : size;
        text += sprintf(text, "%0*X", digits, size + negative * sign);
    }
    if (pick(seed, 0, 1)) {
        *text++ = ',';
        for (unsigned state = 0; state < states; state++) {
            m->multipliers[state] = state || pick(seed, 0, 2) == 0 ? pick(seed, 0, 15) : 0;
            text += sprintf(text, "%x", m->multipliers[state]);
        }
    }
    return text;
}

void range_draw_neighbourhood(uint64_t *seed, reference *world, char shape, int range) {
    static const unsigned STATES[] = {2, 2, 2, 2, 3, 4, 5, 8, 17, 255, 256};
    int reach = shape == 'L' ? 2 * range : range;
    size_t weights = (size_t)(2 * range + 1) * (size_t)(2 * reach + 1);
    range_rule *m = world->range = calloc(1, sizeof *m + weights * sizeof *m->weights);
    *m = (range_rule){.range = range, .reach = reach, .multipliers = {0, 1}};
    world->states = STATES[pick(seed, 0, COUNT(STATES) - 1)];
    m->triangular = shape == 'L';
    m->middle = shape != 'G' && shape != 'W' && pick(seed, 0, 2) == 0;
    m->neighbourhood[0] = shape;
    if (shape == '@' || shape == 'W') {
        char *end = shape == '@' ? draw_mask(seed, m, m->neighbourhood + 1)
                                 : draw_weights(seed, m, world->states, m->neighbourhood + 1);
        *end = "HL"[pick(seed, 0, 2)];
        m->triangular = *end == 'L';
        return;
    }
    int *weight = m->weights;
    for (int y = -range; y <= range; y++)
        for (int x = -m->reach; x <= m->reach; x++)
            *weight++ = shape == 'G' ? (range + 1 - abs(x)) * (range + 1 - abs(y))
                                     : (x || y) && is_in_shape(shape, range, x, y);
}

static void draw_spans(uint64_t *seed, const reference *world, vivace_rect soup, spans *counts) {
    const range_rule *m = world->range;
    counts->count = m->middle ? 1 : pick(seed, pick(seed, 0, 9) > 0, MOST_SPANS);
    for (int i = 0; i < counts->count; i++) {
        int ends[2];
        for (int end = 0; end < 2; end++) {
            int64_t x = soup.x + pick(seed, 0, (int)soup.width - 1);
            int64_t y = soup.y + pick(seed, 0, (int)soup.height - 1);
            int count = pick(seed, 0, 11) ? count_at(world, x, y, 0) : uniform_count(m, end);
            ends[end] = count > 0 ? count : 0;
        }
        counts->first[i] = ends[ends[0] > ends[1]];
        counts->last[i] = ends[ends[0] <= ends[1]];
    }
}

static char *write_spans(char *text, const char *label, const spans *counts, const char *to) {
    text += sprintf(text, "%s", label);
    for (int i = 0; i < counts->count; i++)
        text += sprintf(text, "%s%d%s%d", i ? "," : "", counts->first[i], to, counts->last[i]);
    return text;
}

void range_draw_counts(uint64_t *seed, reference *world, vivace_rect soup) {
    range_rule *m = world->range;
    draw_spans(seed, world, soup, &m->survival);
    draw_spans(seed, world, soup, &m->birth);
    bool b0 = among(&m->birth, uniform_count(m, 0));
    if (b0 && world->states > 2 && !world->topology) { /* which the open plane refuses */
        m->middle = false;
        m->birth.count = m->survival.count = 0;
    }
    m->inverts = b0 && world->states == 2;
    m->stays_inverted = among(&m->survival, uniform_count(m, 1));
    char *end = world->notation;
    end += sprintf(end, "R%d,C%u%s", m->range, world->states, m->middle ? ",M1" : "");
    end = write_spans(end, ",S", &m->survival, m->middle ? ".." : "-");
    end = write_spans(end, ",B", &m->birth, m->middle ? ".." : "-");
    (void)sprintf(end, ",N%s", m->neighbourhood);
}
