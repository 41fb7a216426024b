/* The check of a batch that the tests for the CPU and the GPU share. */
#pragma once

#include <stdlib.h>
#include <string.h>

#include "support.h"

/* Life, a rule without sums of 8 and 9, or any rule: one kind for each circuit. No cells. */
static inline reference random_bounded_world(uint64_t *seed, int width, int height) {
    reference world = {.birth = 1U << 3, .survival = 1U << 2 | 1U << 3};
    int64_t kind = random_between(seed, 0, 2);
    if (kind > 0) {
        world.birth = (unsigned)random_between(seed, 0, kind == 1 ? 63 : 255) << (3 - kind);
        world.survival = (unsigned)random_between(seed, 0, kind == 1 ? 63 : 511) << (2 - kind);
    }
    world.topology = "TP"[random_between(seed, 0, 1)];
    world.area = (vivace_rect){-(width / 2), -(height / 2), (uint64_t)width, (uint64_t)height};
    return world;
}

static inline void check_random_batch(vivace_universe *universe, uint64_t seed) {
    static const int shapes[][2] = {{3, 90}, {70, 34}, {1100, 11}}; /* most grids, longest side */
    const int *most = shapes[random_between(&seed, 0, 2)];
    size_t count = (size_t)random_between(&seed, 1, most[0]);
    int width = (int)random_between(&seed, 1, most[1]);
    reference world = random_bounded_world(&seed, width, (int)random_between(&seed, 1, most[1]));
    char rule[64];
    reference_rule_text(&world, rule);
    assert_ok(universe, vivace_load_memory(universe, "x = 0, y = 0\n!", 14, rule));

    uint64_t generations = (uint64_t)random_between(&seed, 0, 9);
    bool every = random_between(&seed, 0, 1);
    size_t frames = every ? generations + 1 : 1;
    size_t cells = world.area.width * world.area.height;
    uint8_t *grids = malloc(count * cells);
    uint8_t *results = malloc(count * cells * frames);
    for (size_t i = 0; i < count * cells; i++)
        grids[i] = random_between(&seed, 0, 2) == 0;
    memset(results, 0xEE, count * cells * frames);
    bool in_place = !every && random_between(&seed, 0, 1);
    const uint8_t *input = in_place ? memcpy(results, grids, count * cells) : grids;
    assert_ok(universe, vivace_evolve(universe, input, count, generations, every, results));

    world.cells = malloc(cells);
    for (size_t i = 0; i < count * frames; i++) {
        if (i % frames == 0)
            memcpy(world.cells, grids + i / frames * cells, cells);
        reference_advance(&world, every ? i % frames > 0 : generations);
        if (memcmp(world.cells, results + i * cells, cells) != 0)
            fail_msg("%s: grid %zu of %zu differs", rule, i / frames, count);
    }
    grids[random_between(&seed, 0, (int64_t)(count * cells) - 1)] = 2
                                                                    << random_between(&seed, 0, 6);
    assert_int_equal(vivace_evolve(universe, grids, count, generations, every, results),
                     VIVACE_BAD_ARGUMENT);
    free(world.cells);
    free(results);
    free(grids);
}
