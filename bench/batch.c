/* Batches of small grids against the dense engine on one large grid, on one thread. With the
 * argument "cuda", the batches run on the GPU. */
#include "stopwatch.h"
#include "vivace.h"

enum { GRIDS = 10000, GENERATIONS = 100, DENSE_SIDE = 4096 };

/* A random Life torus. */
static vivace_universe *torus(const char *engine, int side, int height) {
    vivace_universe *universe = vivace_create();
    vivace_options options = vivace_defaults();
    options.engine = engine;
    options.threads = 1;
    char rule[64];
    (void)snprintf(rule, sizeof rule, "B3/S23:T%d,%d", side, height);
    vivace_rect grid;
    require(universe && !vivace_configure(universe, &options) && !vivace_set_rule(universe, rule) &&
                vivace_grid(universe, &grid) && !vivace_randomize(universe, grid, 0.4, 1),
            "no universe");
    return universe;
}

static double dense_rate(void) {
    vivace_universe *universe = torus("dense", DENSE_SIDE, DENSE_SIDE);
    double best = 0;
    for (int run = 0; run <= RUNS; run++) {
        double start = now();
        require(!vivace_advance(universe, GENERATIONS), vivace_message(universe));
        keep_best(&best, start);
    }
    vivace_destroy(universe);
    return (double)DENSE_SIDE * DENSE_SIDE * GENERATIONS / best;
}

static double batch_seconds(const char *engine, int side) {
    size_t size = (size_t)GRIDS * (size_t)side * (size_t)side;
    uint8_t *cells = malloc(2 * size);
    vivace_universe *source = torus("dense", side, side * GRIDS);
    vivace_rect all;
    require(cells && vivace_grid(source, &all) && !vivace_get_cells(source, all, cells, all.width),
            "no cells");
    vivace_universe *universe = torus(engine, side, side);
    double best = 0;
    for (int run = 0; run <= RUNS; run++) {
        double start = now();
        vivace_status status =
            vivace_evolve(universe, cells, GRIDS, GENERATIONS, false, cells + size);
        require(!status, vivace_message(universe));
        keep_best(&best, start);
    }
    vivace_destroy(universe);
    vivace_destroy(source);
    free(cells);
    return best;
}

int main(int argc, char **argv) {
    double dense = dense_rate();
    printf("dense on %dx%d: %.0f billion cells a second\n\n", DENSE_SIDE, DENSE_SIDE, dense / 1e9);
    printf(
        "| Grids | Milliseconds | Billion cells a second | Share of dense |\n|---|--:|--:|--:|\n");
    for (int side = 16; side <= 128; side *= 2) {
        double seconds = batch_seconds(argc > 1 ? argv[1] : "auto", side);
        double rate = (double)GRIDS * side * side * GENERATIONS / seconds;
        printf("| %dx%d | %.1f | %.0f | %.0f%% |\n", side, side, seconds * 1e3, rate / 1e9,
               100 * rate / dense);
    }
    return 0;
}
