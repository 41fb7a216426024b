#include "tables.h"

#include <stdio.h>
#include <string.h>

const table_shape TABLE_SHAPES[] = {
    {"vonNeumann", "none", 4, 1, false},
    {"vonNeumann", "rotate4", 4, 4, false},
    {"vonNeumann", "rotate4reflect", 4, 4, true},
    {"vonNeumann", "reflect_horizontal", 4, 1, true},
    {"vonNeumann", "permute", 4, 0, false},
    {"Moore", "none", 8, 1, false},
    {"Moore", "rotate4", 8, 4, false},
    {"Moore", "rotate8", 8, 8, false},
    {"Moore", "rotate4reflect", 8, 4, true},
    {"Moore", "rotate8reflect", 8, 8, true},
    {"Moore", "reflect_horizontal", 8, 1, true},
    {"Moore", "permute", 8, 0, false},
    {"hexagonal", "none", 6, 1, false},
    {"hexagonal", "rotate2", 6, 2, false},
    {"hexagonal", "rotate3", 6, 3, false},
    {"hexagonal", "rotate6", 6, 6, false},
    {"hexagonal", "rotate6reflect", 6, 6, true},
    {"hexagonal", "permute", 6, 0, false},
    {"oneDimensional", "none", 2, 1, false},
    {"oneDimensional", "reflect", 2, 2, false},
    {"oneDimensional", "permute", 2, 0, false},
};

/* By the size of the ring: its cells, as places in a 3x3 square. */
static const int TABLE_RINGS[9][8] = {
    [2] = {3, 5}, [4] = {1, 5, 7, 3}, [6] = {1, 5, 8, 7, 3, 0}, [8] = {1, 2, 5, 8, 7, 6, 3, 0}};

static int table_uses(const table *t, const int *line, int variable) {
    int uses = 0;
    for (int i = 0; i < t->shape.ring + 2; i++)
        uses += line[i] == -1 - variable;
    return uses;
}

static void table_add_line(table *t, int *line, uint64_t *seed) {
    int inputs = t->shape.ring + 1;
    int unused = (int)random_between(seed, 0, TABLE_VARIABLES - 1);
    int repeats = t->states > 8 ? 0 : 2;
    for (int i = 0; i < inputs; i++) {
        int64_t kind = random_between(seed, 0, 9);
        if (kind < 2)
            line[i] = (int)random_between(seed, 0, kind ? 0 : t->states - 1);
        else if (kind == 2 && i > 0 && repeats-- > 0)
            line[i] = line[random_between(seed, 0, i - 1)];
        else
            line[i] = -1 - unused++ % TABLE_VARIABLES;
    }
    line[inputs] = random_between(seed, 0, 1) ? line[random_between(seed, 0, inputs - 1)]
                                              : (int)random_between(seed, 0, t->states - 1);
}

static void table_write(table *t, const char *name) {
    FILE *to = fmemopen(t->text, sizeof t->text, "w");
    (void)fprintf(to, "@RULE %s\n@TABLE\nn_states:%d\nneighborhood:%s\nsymmetries:%s\n", name,
                  t->states, t->shape.neighbourhood, t->shape.symmetry);
    for (int v = TABLE_VARIABLES - 1; v >= 0; v--) {
        (void)fprintf(to, "var %c=", 'a' + v);
        for (int i = 0; i < t->sizes[v]; i++)
            (void)fprintf(to, "%c%d", i ? ',' : '{', t->values[v][i]);
        (void)fputs("}\n", to);
    }
    for (int n = 0; n < TABLE_LINES; n++)
        for (int i = 0; i < t->shape.ring + 2; i++) {
            int entry = t->lines[n][i];
            (void)fprintf(to, entry < 0 ? "%c" : "%d", entry < 0 ? 'a' - 1 - entry : entry);
            (void)fputc(i <= t->shape.ring ? ',' : '\n', to);
        }
    (void)fclose(to);
}

void table_make(table *t, const char *name, table_shape shape, int states, uint64_t *seed) {
    *t = (table){.shape = shape, .states = states};
    for (int v = 0; v < TABLE_VARIABLES; v++) {
        for (int i = 0; i < states; i++) {
            int64_t other = random_between(seed, 0, i);
            t->values[v][i] = t->values[v][other];
            t->values[v][other] = (uint8_t)i;
        }
        t->sizes[v] = (int)random_between(seed, (states + 1) / 2, states);
    }
    for (int n = 1; n < TABLE_LINES; n++)
        table_add_line(t, t->lines[n], seed);
    table_write(t, name);
}

/* `bound` has each variable's value, or -1 if it is free. */
static bool table_fits(const table *t, int entry, const int *bound, int state) {
    if (entry >= 0 || bound[-1 - entry] >= 0)
        return (entry >= 0 ? entry : bound[-1 - entry]) == state;
    return memchr(t->values[-1 - entry], state, (size_t)t->sizes[-1 - entry]) != NULL;
}

/* Finds an entry for each cell in turn, and keeps every set of entries that can be used up so. */
static bool table_fits_any_order(const table *t, const int *entries, const int *bound,
                                 const int *ring) {
    bool reached[256] = {true};
    unsigned all = (1U << t->shape.ring) - 1;
    for (unsigned used = 0; used < all; used++)
        for (int i = 0; i < t->shape.ring && reached[used]; i++)
            if (!(used >> i & 1) &&
                table_fits(t, entries[i], bound, ring[__builtin_popcount(used)]))
                reached[used | 1U << i] = true;
    return reached[all];
}

static bool table_fits_ring(const table *t, const int *entries, const int *bound, const int *ring) {
    int size = t->shape.ring;
    for (int turn = 0; turn < t->shape.turns; turn++)
        for (int way = 1; way >= (t->shape.mirrored ? -1 : 1); way -= 2) {
            int i = 0;
            while (i < size &&
                   table_fits(t, entries[i], bound,
                              ring[(size + turn * size / t->shape.turns + way * i) % size]))
                i++;
            if (i == size)
                return true;
        }
    return t->shape.turns == 0 && table_fits_any_order(t, entries, bound, ring);
}

/* Binds the variables from `variable` down, and returns the new state or -1. */
static int table_try(const table *t, const int *line, int *bound, int variable, int centre,
                     const int *ring) {
    if (variable < 0) {
        int output = line[t->shape.ring + 1];
        if (!table_fits(t, line[0], bound, centre) || !table_fits_ring(t, line + 1, bound, ring))
            return -1;
        return output >= 0 ? output : bound[-1 - output];
    }
    bool is_bound = table_uses(t, line, variable) > 1;
    int next = -1;
    for (int i = 0; next < 0 && i < (is_bound ? t->sizes[variable] : 1); i++) {
        bound[variable] = is_bound ? t->values[variable][i] : -1;
        next = table_try(t, line, bound, variable - 1, centre, ring);
    }
    return next;
}

int table_next(const table *t, const uint8_t *cells, size_t stride) {
    int ring[8] = {0};
    int bound[TABLE_VARIABLES];
    for (int i = 0; i < t->shape.ring; i++) {
        int place = TABLE_RINGS[t->shape.ring][i];
        ring[i] = cells[place / 3 * stride + place % 3];
    }
    for (int n = 0; n < TABLE_LINES; n++) {
        int next = table_try(t, t->lines[n], bound, TABLE_VARIABLES - 1, cells[stride + 1], ring);
        if (next >= 0)
            return next;
    }
    return cells[stride + 1];
}
