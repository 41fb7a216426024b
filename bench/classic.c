/* The classic benchmark of Life programs, and the small jobs that neighbour counts are meant for.
 * Prints Markdown tables. Everything runs on one thread. */
#include <string.h>

#include "stopwatch.h"
#include "vivace.h"

enum { SIDE = 256, GENERATIONS = 5000, MAX_ENGINES = 32 };

static const uint8_t ACORN[3][7] = {{0, 1}, {0, 0, 0, 1}, {1, 1, 0, 0, 1, 1, 1}};
static const uint8_t GLIDER[3][3] = {{0, 1, 0}, {0, 0, 1}, {1, 1, 1}};
static const uint8_t BLINKER[3] = {1, 1, 1};

static void check(vivace_universe *universe, vivace_status status) {
    if (status != VIVACE_OK)
        require(false, vivace_message(universe));
}

static int64_t population_of(vivace_universe *universe) {
    vivace_int population;
    int64_t value = 0;
    check(universe, vivace_population(universe, &population));
    vivace_int_get(&population, &value);
    return value;
}

/* NULL if the engine cannot run the rule here. */
static vivace_universe *start(const char *engine, const char *rule) {
    vivace_universe *universe = vivace_create();
    require(universe != NULL, "out of memory");
    vivace_options options = vivace_defaults();
    options.engine = engine;
    options.threads = 1;
    check(universe, vivace_configure(universe, &options));
    check(universe, vivace_set_rule(universe, rule));
    if (vivace_advance(universe, 1) == VIVACE_OK)
        return universe;
    vivace_destroy(universe);
    return NULL;
}

/* ---- Patterns and ways to run them ------------------------------------------------------- */

static void place_acorn(vivace_universe *universe) {
    check(universe, vivace_set_cells(universe, (vivace_rect){0, 0, 7, 3}, *ACORN, 7));
}

static void place_glider(vivace_universe *universe) {
    check(universe, vivace_set_cells(universe, (vivace_rect){0, 0, 3, 3}, *GLIDER, 3));
}

static void place_blinkers(vivace_universe *universe) {
    for (int64_t i = 0; i < 1000; i++) {
        vivace_rect row = {i % 40 * 1009 + i % 7, i / 40 * 1013 + i % 11, 3, 1};
        check(universe, vivace_set_cells(universe, row, BLINKER, 3));
    }
}

static void place_glider_and_blocks(vivace_universe *universe) {
    static const uint8_t BLOCK[] = {1, 1, 1, 1};
    for (int64_t i = 0; i < 1000; i++) {
        vivace_rect square = {-10 - i % 40 * 40, i / 40 * 40, 2, 2};
        check(universe, vivace_set_cells(universe, square, BLOCK, 2));
    }
    place_glider(universe);
}

static void place_soup(vivace_universe *universe) {
    check(universe, vivace_randomize(universe, (vivace_rect){-128, -128, 256, 256}, 0.5, 1));
}

/* A million blocks, where none of the acorn's gliders goes. */
static void place_acorn_and_blocks(vivace_universe *universe) {
    enum { PITCH = 5, WIDTH = 1000 * PITCH };
    uint8_t rows[2][WIDTH] = {0};
    for (int x = 0; x < WIDTH; x++)
        rows[0][x] = rows[1][x] = x % PITCH < 2;
    for (int y = 0; y < WIDTH; y += PITCH)
        check(universe,
              vivace_set_cells(universe, (vivace_rect){1000000, y, WIDTH, 2}, *rows, WIDTH));
    check(universe,
          vivace_advance(universe, 64)); /* until every engine has seen them stand still */
    place_acorn(universe);
}

static void run_at_once(vivace_universe *universe) {
    check(universe, vivace_advance(universe, GENERATIONS));
}

static void run_singly(vivace_universe *universe) {
    for (int i = 0; i < GENERATIONS; i++)
        check(universe, vivace_advance(universe, 1));
}

static void run_counting(vivace_universe *universe) {
    for (int i = 0; i < GENERATIONS; i++) {
        check(universe, vivace_advance(universe, 1));
        population_of(universe);
    }
}

static void run_editing(vivace_universe *universe) {
    for (int i = 0; i < GENERATIONS; i++) {
        check(universe, vivace_set_cell(universe, i * 37 % 200 - 100, i * 91 % 199 - 100, 1));
        check(universe, vivace_advance(universe, 1));
    }
}

static void run_listing(vivace_universe *universe) {
    const vivace_change *changes = NULL;
    size_t count = 0;
    for (int i = 0; i < GENERATIONS; i++)
        check(universe, vivace_advance_with_changes(universe, 1, NULL, &changes, &count));
}

typedef struct job {
    const char *name;
    void (*place)(vivace_universe *universe);
    void (*run)(vivace_universe *universe);
} job;

/* Seconds, or 0 if the engine cannot run the rule. `population` is the one that it must end with,
 * or -1 to be told. */
static double time_job(const char *engine, const char *rule, job work, int64_t *population) {
    double best = 0;
    for (int i = 0; i < RUNS; i++) {
        vivace_universe *universe = start(engine, rule);
        if (!universe)
            return 0;
        work.place(universe);
        double started = now();
        work.run(universe);
        keep_best(&best, started);
        if (*population < 0)
            *population = population_of(universe);
        require(population_of(universe) == *population, "the engines disagree");
        vivace_destroy(universe);
        if (best > 0.2) /* long enough to be steady */
            break;
    }
    return best;
}

/* ---- The tables -------------------------------------------------------------------------- */

/* A byte per cell, inside a frame of dead ones. The compiler is free to vectorise it. */
static double time_naive_loop(int64_t *population) {
    static uint8_t grids[2][SIDE + 2][SIDE + 2];
    for (int y = 0; y < 3; y++)
        memcpy(&grids[0][SIDE / 2 + 1 + y][SIDE / 2 + 1], ACORN[y], sizeof ACORN[y]);
    double started = now();
    for (int i = 0; i < GENERATIONS; i++)
        for (int y = 1; y <= SIDE; y++)
            for (int x = 1; x <= SIDE; x++) {
                uint8_t(*cells)[SIDE + 2] = grids[i % 2];
                int count = -cells[y][x];
                for (int dy = -1; dy <= 1; dy++)
                    for (int dx = -1; dx <= 1; dx++)
                        count += cells[y + dy][x + dx];
                grids[1 - i % 2][y][x] = count == 3 || (count == 2 && cells[y][x]);
            }
    double seconds = now() - started;
    *population = 0;
    for (int y = 1; y <= SIDE; y++)
        for (int x = 1; x <= SIDE; x++)
            *population += grids[GENERATIONS % 2][y][x];
    return seconds;
}

static void print_classic_row(const char *name, double seconds, double naive) {
    printf("| %s | %.2f | %.0f | %.1f |\n", name, seconds * 1e3,
           1e-6 * SIDE * SIDE * GENERATIONS / seconds, naive / seconds);
}

static void print_classic_table(const char *const *engines) {
    printf("The acorn for %d generations on a bounded plane of %dx%d\n\n", GENERATIONS, SIDE, SIDE);
    printf("| Engine | ms | Million cells a second | Times naive |\n|---|--:|--:|--:|\n");
    int64_t population = 0;
    double naive = time_naive_loop(&population);
    print_classic_row("naive loop", naive, naive);
    for (; *engines; engines++) {
        job acorn = {NULL, place_acorn, run_at_once};
        double seconds = time_job(*engines, "B3/S23:P256,256", acorn, &population);
        if (seconds > 0)
            print_classic_row(*engines, seconds, naive);
    }
}

static void print_small_jobs(const char *const *engines, size_t count) {
    static const job JOBS[] = {
        {"Acorn", place_acorn, run_at_once},
        {"Acorn, a million blocks far off", place_acorn_and_blocks, run_at_once},
        {"Acorn, single steps", place_acorn, run_singly},
        {"Acorn, a million blocks, single steps", place_acorn_and_blocks, run_singly},
        {"Acorn, population each step", place_acorn, run_counting},
        {"Acorn, an edit each step", place_acorn, run_editing},
        {"Acorn, changes each step", place_acorn, run_listing},
        {"Glider", place_glider, run_at_once},
        {"Glider, single steps", place_glider, run_singly},
        {"Glider, population each step", place_glider, run_counting},
        {"Glider, an edit each step", place_glider, run_editing},
        {"Glider, changes each step", place_glider, run_listing},
        {"Glider, 1,000 blocks, population each step", place_glider_and_blocks, run_counting},
        {"Glider, 1,000 blocks, changes each step", place_glider_and_blocks, run_listing},
        {"1,000 scattered blinkers", place_blinkers, run_at_once},
        {"256x256 soup", place_soup, run_at_once},
    };
    printf("\nNanoseconds a generation, over %d on the open plane\n\n| Job |", GENERATIONS);
    for (size_t i = 0; i < count; i++)
        printf(" %s |", engines[i]);
    printf("\n|---|");
    for (size_t i = 0; i < count; i++)
        printf("--:|");
    for (size_t row = 0; row < sizeof JOBS / sizeof *JOBS; row++) {
        printf("\n| %s |", JOBS[row].name);
        int64_t population = -1;
        for (size_t i = 0; i < count; i++)
            printf(" %.0f |",
                   time_job(engines[i], "B3/S23", JOBS[row], &population) * 1e9 / GENERATIONS);
    }
    printf("\n");
}

int main(void) {
    const char *all[MAX_ENGINES + 2] = {"auto"};
    for (size_t i = 0; i < MAX_ENGINES && strcmp(vivace_engine_name(i), "cuda") != 0; i++)
        all[i + 1] = vivace_engine_name(i);
    print_classic_table(all);
    static const char *const SPARSE[] = {"counts", "pairs", "triplets", "tiles", "auto"};
    print_small_jobs(SPARSE, sizeof SPARSE / sizeof *SPARSE);
    return 0;
}
