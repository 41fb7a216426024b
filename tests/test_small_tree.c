/* Random rule trees with levels on both sides of each limit of kernel/small_tree.h. */
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "support.h"

enum { MOST_NODES = 300, MOST_STATES = 40, SOUP = 20, GENERATIONS = 3 };
enum { MARGIN = GENERATIONS + 1, SIDE = SOUP + 2 * MARGIN };

typedef struct shape {
    int states, levels;
    int nodes[9]; /* from the root down */
} shape;

typedef int tree[9][MOST_NODES][MOST_STATES];

/* The first entries of a level name the nodes below in turn, so that all are reached and empty
 * space stays empty. */
static char *make_tree(const shape *s, tree entries, uint64_t *seed) {
    char *text = NULL;
    size_t size = 0;
    FILE *to = open_memstream(&text, &size);
    int total = 0;
    for (int level = 0; level < s->levels; level++)
        total += s->nodes[level];
    (void)fprintf(to, "x = 0, y = 0, rule = Random\n!\n@RULE Random\n@TREE\n");
    (void)fprintf(to, "num_states=%d\nnum_neighbors=%d\nnum_nodes=%d\n", s->states, s->levels - 1,
                  total);
    for (int level = s->levels, first_below = 0, written = 0; level-- > 0;) {
        int choices = level == s->levels - 1 ? s->states : s->nodes[level + 1];
        for (int node = 0; node < s->nodes[level]; node++) {
            (void)fprintf(to, "%d", s->levels - level);
            for (int state = 0; state < s->states; state++) {
                int index = node * s->states + state;
                int entry = index < choices ? index : (int)random_between(seed, 0, choices - 1);
                entries[level][node][state] = entry;
                (void)fprintf(to, " %d", first_below + entry);
            }
            (void)fputc('\n', to);
        }
        first_below = written;
        written += s->nodes[level];
    }
    assert_int_equal(fclose(to), 0);
    return text;
}

static void step(const shape *s, tree entries, uint8_t cells[SIDE][SIDE]) {
    static const int DX[9] = {-1, 1, -1, 1, 0, -1, 1, 0, 0};
    static const int DY[9] = {-1, -1, 1, 1, -1, 0, 0, 1, 0};
    uint8_t next[SIDE][SIDE] = {{0}};
    for (int y = 1; y < SIDE - 1; y++)
        for (int x = 1; x < SIDE - 1; x++) {
            int at = 0;
            for (int level = 0, i = 9 - s->levels; i < 9; level++, i++)
                at = entries[level][at][cells[y + DY[i]][x + DX[i]]];
            next[y][x] = (uint8_t)at;
        }
    memcpy(cells, next, sizeof next);
}

static void every_engine_follows_the_tree(void **state) {
    (void)state;
    static const shape SHAPES[] = {
        {8, 5, {1, 8, 32, 33, 31}},
        {16, 5, {1, 16, 256, 20, 17}},
        {17, 5, {1, 17, 240, 16, 3}},
        {17, 5, {1, 17, 241, 16, 3}},
        {7, 5, {1, 7, 49, 257, 9}},
        {40, 5, {1, 7, 6, 13, 7}},
        {9, 9, {1, 6, 12, 32, 132, 49, 39, 41, 28}},
        {4, 9, {1, 4, 16, 64, 65, 200, 64, 20, 9}},
    };
    static const char *const ENGINES[] = {"hash", "tiles", "dense"};
    static tree entries;
    const vivace_rect all = {0, 0, SIDE, SIDE};
    uint64_t seed = 1;
    for (const shape *s = SHAPES; s < SHAPES + COUNT(SHAPES); s++) {
        char *text = make_tree(s, entries, &seed);
        uint8_t first[SIDE][SIDE] = {{0}};
        for (int i = 0; i < SOUP * SOUP; i++)
            first[MARGIN + i / SOUP][MARGIN + i % SOUP] =
                (uint8_t)random_between(&seed, 0, s->states - 1);
        uint8_t expected[SIDE][SIDE];
        memcpy(expected, first, sizeof first);
        for (int i = 0; i < GENERATIONS; i++)
            step(s, entries, expected);
        for (size_t i = 0; i < 3 * COUNT(ENGINES); i++) {
            vivace_universe *universe =
                universe_with(ENGINES[i / 3], (vivace_simd)(VIVACE_SIMD_BASELINE + i % 3), 1);
            load_text(universe, text);
            assert_ok(universe, vivace_set_cells(universe, all, first[0], SIDE));
            assert_ok(universe, vivace_advance(universe, GENERATIONS));
            uint8_t found[SIDE][SIDE];
            assert_ok(universe, vivace_get_cells(universe, all, found[0], SIDE));
            assert_memory_equal(found, expected, sizeof found);
            vivace_destroy(universe);
        }
        free(text);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {cmocka_unit_test(every_engine_follows_the_tree)};
    only_threads_under_tsan();
    return cmocka_run_group_tests(tests, NULL, NULL);
}
