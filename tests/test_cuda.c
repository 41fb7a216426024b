/* The cuda engine against dense, on seeded random rules, sizes, step counts and edits. It runs on a
 * GPU or, built with FAKE_GPU, on the CPU, where failures of the device are tried as well.
 * VIVACE_CASES multiplies the number of cases, and an argument picks tests by a wildcard. */
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "batches.h"
#include "engine/cuda/engine.h"
#include "universe/universe.h"

#ifdef FAKE_GPU
#include "fake_cuda.h"

/* In place of the library's own, which is empty in a build without nvcc. */
const unsigned char vv_gpu_image[1] = {0};
const uint32_t vv_gpu_image_size = 1;
#define PTX_ENTRY(name, ...) ".visible .entry " #name "() {\n// gap for gates\n}\n"
const char vv_gpu_ptx[] = ".target sm_75\n" VV_TAILORED_KERNELS(PTX_ENTRY);

enum { SCALE = 1, TAILORED_ONE_IN = 8 };
#else
enum { SCALE = 4, TAILORED_ONE_IN = 16 };
#endif

enum { SKIPPED = 77 };

typedef struct trial {
    int cases;
    int most_width, most_height, most_generations;
} trial;

/* One universe serves most cases, as connecting to a GPU is slow. */
static vivace_universe *gpu;

static void start_soup(vivace_universe *universe, const char *rule, double density) {
    vivace_rect grid;
    assert_ok(universe, vivace_load_memory(universe, "x = 0, y = 0\n!", 14, rule));
    assert_true(vivace_grid(universe, &grid));
    assert_ok(universe, vivace_randomize(universe, grid, density, 7));
}

static void assert_same_cells(vivace_universe *a, vivace_universe *b, vivace_rect rect) {
    size_t size = rect.width * rect.height;
    uint8_t *cells = malloc(2 * size);
    assert_ok(a, vivace_get_cells(a, rect, cells, rect.width));
    assert_ok(b, vivace_get_cells(b, rect, cells + size, rect.width));
    bool same = memcmp(cells, cells + size, size) == 0;
    free(cells);
    if (!same)
        fail_msg("%s differs at generation %d", vivace_rule(a), (int)generation_of(a));
}

static void assert_same_measures(vivace_universe *a, vivace_universe *b) {
    assert_int_equal(generation_of(a), generation_of(b));
    assert_int_equal(population_of(a), population_of(b));
    vivace_rect bounds[2] = {bounds_of(a), bounds_of(b)};
    assert_memory_equal(&bounds[0], &bounds[1], sizeof bounds[0]);
}

static void assert_same(vivace_universe *a, vivace_universe *b) {
    vivace_rect grid;
    assert_true(vivace_grid(a, &grid));
    assert_same_cells(a, b, grid);
    assert_same_measures(a, b);
}

/* Sides are often at the edge of a word, a block, a chunk or the narrowest margins. */
static int random_side(uint64_t *seed, int most) {
    static const int units[][2] = {{1, 0}, {8, 0}, {64, 0}, {240, 0}, {240, -64}};
    const int *unit = units[random_between(seed, 0, COUNT(units) - 1)];
    int side = (int)random_between(seed, 1, most);
    int edge = side / unit[0] * unit[0] + unit[1] + (int)random_between(seed, -1, 1);
    return edge > 0 ? edge : side;
}

static vv_circuit circuit_of(const vv_cuda *engine) {
    return vv_cuda_circuit(engine->engine.context->gpu, &engine->engine.rule,
                           vv_plan_method(&engine->plan));
}

static void tailor(vivace_universe *universe) {
    vv_cuda *engine = (vv_cuda *)universe->driver.engine;
    assert_ok(universe, vv_cuda_tailor(engine));
    assert_int_not_equal(circuit_of(engine), VV_CIRCUIT_SUM);
}

static void run_case(vivace_universe *cpu, const trial *limits, uint64_t seed) {
    int width = random_side(&seed, limits->most_width);
    reference world = random_bounded_world(&seed, width, random_side(&seed, limits->most_height));
    char rule[64];
    reference_rule_text(&world, rule);
    /* Any plan can take any grid, though the engine would give it only some. */
    vv_gpu *device = gpu->context.gpu;
    int processors = device->processors;
    device->methods = (1U << random_between(&seed, 0, VV_METHODS)) % (1U << VV_METHODS);
    device->processors = 1 << random_between(&seed, 0, 7);
    double density = random_between(&seed, 0, 3) ? 0.4 : 0;
    start_soup(gpu, rule, density);
    start_soup(cpu, rule, density);
    vivace_rect grid;
    assert_true(vivace_grid(cpu, &grid));
    for (int round = 0; round < 4; round++) {
        uint64_t step =
            (uint64_t)random_between(&seed, 1, round % 2 ? limits->most_generations : 9);
        assert_ok(gpu, vivace_advance(gpu, step));
        assert_ok(cpu, vivace_advance(cpu, step));
        assert_same(gpu, cpu);
        assert_same_cells(gpu, cpu, random_part(&seed, grid));
        if (round == 1 && seed % TAILORED_ONE_IN == 0)
            tailor(gpu);
        if (random_between(&seed, 0, 1))
            continue;
        vivace_rect part = random_part(&seed, grid);
        density = (double)random_between(&seed, 0, 4) / 4;
        assert_ok(gpu, vivace_randomize(gpu, part, density, seed));
        assert_ok(cpu, vivace_randomize(cpu, part, density, seed));
    }
    assert_string_equal(vivace_engine(gpu), "cuda");
    device->methods = 0;
    device->processors = processors;
}

static void run_trial(void **state) {
    const trial *limits = *state;
    uint64_t cases = scaled_cases(limits->cases);
    vivace_universe *cpu = universe_with("dense", VIVACE_SIMD_BEST, 1);
    for (uint64_t i = 0; i < cases; i++)
        run_case(cpu, limits, i + 1000 * (uint64_t)limits->most_width);
    vivace_destroy(cpu);
}

static void assert_run_matches(vivace_universe *universe, const char *rule, uint64_t generations) {
    vivace_universe *cpu = universe_with("dense", VIVACE_SIMD_BEST, 0);
    start_soup(cpu, rule, 0.4);
    assert_ok(cpu, vivace_advance(cpu, generations));
    assert_same(universe, cpu);
    vivace_destroy(cpu);
}

static void test_more_blocks_than_one_transfer_takes(void **state) {
    (void)state;
    vivace_universe *universe = universe_with("cuda", VIVACE_SIMD_BEST, 2);
    start_soup(universe, "B3/S23:T270001,3", 0.4);
    assert_ok(universe, vivace_advance(universe, 9));
    assert_run_matches(universe, "B3/S23:T270001,3", 9);
    vivace_destroy(universe);
}

static void test_batches(void **state) {
    (void)state;
    for (uint64_t seed = 0; seed < 60; seed++)
        check_random_batch(gpu, seed);
}

static void test_refusals(void **state) {
    (void)state;
    assert_ok(gpu, vivace_load_memory(gpu, "x = 3, y = 1\n3o!", 16, NULL));
    assert_int_equal(vivace_advance(gpu, 1), VIVACE_UNSUPPORTED);
    assert_non_null(strstr(vivace_message(gpu), "needs a torus or a bounded plane"));
    assert_ok(gpu, vivace_set_rule(gpu, "B3/S23:P2400000,2400000"));
    assert_int_equal(vivace_advance(gpu, 1), VIVACE_NO_MEMORY);
    assert_non_null(strstr(vivace_message(gpu), "out of GPU memory: this needs 146499"));
    assert_ok(gpu, vivace_set_rule(gpu, "B3/S23:P9,9"));
    assert_ok(gpu, vivace_advance(gpu, 1));
    assert_int_equal(bounds_of(gpu).height, 3);
}

static bool stop(const vivace_progress *progress, void *user) {
    (void)progress;
    (void)user;
    return false;
}

static void test_cancelling_leaves_a_whole_generation(void **state) {
    (void)state;
    vivace_options options = vivace_defaults();
    options.engine = "cuda";
    options.progress = stop;
    assert_ok(gpu, vivace_configure(gpu, &options));
    start_soup(gpu, "B2/S:T50,9", 0.4);
    assert_int_equal(vivace_advance(gpu, UINT64_MAX), VIVACE_CANCELLED);
    options.progress = NULL;
    assert_ok(gpu, vivace_configure(gpu, &options));
    assert_true(generation_of(gpu) > 0);
    /* So long a job gets a circuit of its own. */
    assert_int_equal(circuit_of((vv_cuda *)gpu->driver.engine), VV_CIRCUIT_TAILORED);
    assert_run_matches(gpu, "B2/S:T50,9", (uint64_t)generation_of(gpu));
}

static bool stop_once_connected(const vivace_progress *progress, void *user) {
    const vv_context *context = user;
    return !context->gpu && !context->gpu_unfit && progress->seconds < 20;
}

enum { SHORT_JOB = 12 }; /* too few generations to move for, however slow the CPU is */

/* Whether `auto` moves a large job of this length to the GPU. */
static bool auto_picks_the_gpu(uint64_t generations) {
    vivace_universe *universe = vivace_create();
    vivace_options options = vivace_defaults();
    options.threads = 1;
    options.progress = stop_once_connected;
    options.user = &universe->context;
    assert_ok(universe, vivace_configure(universe, &options));
    start_soup(universe, "B34/S34:T3000,2000", 0.4);
    vivace_status status = vivace_advance(universe, generations);
    assert_true(status == VIVACE_OK || status == VIVACE_CANCELLED);
    bool picked = strcmp(vivace_engine(universe), "cuda") == 0;
    assert_run_matches(universe, "B34/S34:T3000,2000", (uint64_t)generation_of(universe));
    vivace_destroy(universe);
    return picked;
}

static const char *first_engine_for(double density, double generations) {
    vivace_universe *universe = universe_with("auto", VIVACE_SIMD_BASELINE, 1);
    start_soup(universe, "B3/S23:T4000,4000", density);
    vv_driver *driver = &universe->driver;
    vv_auto_begin(&driver->chooser, generations, 0);
    const vv_engine_type *type =
        vv_auto_first(&driver->chooser, driver->context, &driver->pattern.rule,
                      &driver->pattern.cells, generations);
    vivace_destroy(universe);
    return type->name;
}

static void test_only_a_long_crowded_job_starts_on_the_gpu(void **state) {
    (void)state;
    assert_string_equal(first_engine_for(0.5, 1e6), "cuda");
    assert_string_equal(first_engine_for(0.5, 100), "dense");
    assert_string_not_equal(first_engine_for(0.03, 1e6), "cuda");
}

#ifdef FAKE_GPU

/* Does the same to both, as far as the first gets. Only an advance may fail. */
static void use_every_call(vivace_universe *universe, vivace_universe *cpu) {
    for (int round = 1; round <= 3; round++) {
        uint64_t before = (uint64_t)generation_of(universe);
        bool failed = vivace_advance(universe, 9) != VIVACE_OK;
        assert_true(!failed || strstr(vivace_message(universe), "as planned (cu"));
        assert_in_range(generation_of(universe), failed ? before : before + 9, before + 9);
        assert_ok(cpu, vivace_advance(cpu, generation_of(universe) - generation_of(cpu)));
        vivace_rect part = {-round, round, 5, 4};
        assert_ok(universe, vivace_randomize(universe, part, 0.5, 1));
        assert_ok(cpu, vivace_randomize(cpu, part, 0.5, 1));
        if (round == 1 && universe->driver.engine)
            ((vv_cuda *)universe->driver.engine)->backup.staleness = 1;
    }
    assert_same_measures(universe, cpu);
    assert_same(universe, cpu);
}

static void test_no_failing_call_loses_cells(void **state) {
    (void)state;
    long held = fake_gpu.held;
    vivace_universe *cpu = universe_with("dense", VIVACE_SIMD_BEST, 1);
    bool reached = true;
    for (long call = 1; reached; call++) {
        vivace_universe *universe = universe_with("cuda", VIVACE_SIMD_BEST, 1);
        start_soup(universe, "B3/S23:T20,20", 0.4);
        start_soup(cpu, "B3/S23:T20,20", 0.4);
        fake_gpu.failing_call = fake_gpu.calls + call;
        use_every_call(universe, cpu);
        reached = fake_gpu.calls >= fake_gpu.failing_call;
        fake_gpu.failing_call = 0;
        vivace_destroy(universe);
        assert_int_equal(fake_gpu.held, held);
    }
    vivace_destroy(cpu);
}

/* A soup that has run 50 generations on the GPU. */
static vivace_universe *start_on_gpu(const char *rule) {
    vivace_universe *universe = universe_with("cuda", VIVACE_SIMD_BEST, 1);
    start_soup(universe, rule, 0.4);
    assert_ok(universe, vivace_advance(universe, 50));
    return universe;
}

static void test_auto_finishes_on_the_cpu_when_the_gpu_fails(void **state) {
    (void)state;
    vivace_universe *universe = start_on_gpu("B34/S34:T300,20");
    universe->driver.forced = NULL; /* as if `auto` had made the choice */
    fake_gpu.failing_call = fake_gpu.calls + 2;
    assert_ok(universe, vivace_advance(universe, 100));
    assert_string_not_equal(vivace_engine(universe), "cuda");
    assert_run_matches(universe, "B34/S34:T300,20", 150);
    vivace_destroy(universe);
}

static void test_a_cancelled_replay_can_be_resumed(void **state) {
    (void)state;
    vivace_universe *universe = start_on_gpu("B34/S34:P30,20");
    fake_gpu.failing_call = fake_gpu.calls + 1;
    assert_int_equal(vivace_advance(universe, 1), VIVACE_IO_FAILED);
    vivace_int population;
    vivace_cancel(universe);
    assert_int_equal(vivace_population(universe, &population), VIVACE_CANCELLED);
    assert_run_matches(universe, "B34/S34:P30,20", 50);
    vivace_destroy(universe);
}

static void test_edits_do_not_pile_up(void **state) {
    (void)state;
    vivace_universe *universe = start_on_gpu("B3/S23:T20,20");
    for (int i = 0; i < 400; i++) {
        assert_ok(universe, vivace_set_cell(universe, 1, 1, 1));
        assert_in_range(vivace_memory_used(universe), 1, 400000);
    }
    vivace_destroy(universe);
}

static void test_a_wrong_gpu_is_refused(void **state) {
    (void)state;
    vivace_universe *universe = universe_with("cuda", VIVACE_SIMD_BEST, 1);
    start_soup(universe, "B3/S23:T20,20", 0.4);
    fake_gpu.miscomputes = true;
    assert_int_equal(vivace_advance(universe, 1), VIVACE_IO_FAILED);
    fake_gpu.miscomputes = false;
    assert_non_null(strstr(vivace_message(universe), "wrong result"));
    assert_run_matches(universe, "B3/S23:T20,20", 0);
    vivace_destroy(universe);
}

static void test_a_run_goes_on_without_its_tailored_kernel(void **state) {
    (void)state;
    bool *const faults[] = {&fake_gpu.lacks_compiler, &fake_gpu.miscomputes};
    for (size_t i = 0; i < COUNT(faults); i++) {
        vivace_universe *universe = start_on_gpu("B36/S23:T30,20");
        vv_cuda *engine = (vv_cuda *)universe->driver.engine;
        *faults[i] = true;
        assert_ok(universe, vv_cuda_tailor(engine));
        *faults[i] = false;
        assert_int_equal(circuit_of(engine), VV_CIRCUIT_SUM);
        assert_ok(universe, vivace_advance(universe, 10));
        assert_run_matches(universe, "B36/S23:T30,20", 60);
        vivace_destroy(universe);
    }
}

static void test_a_run_goes_on_without_pinned_memory(void **state) {
    fake_gpu.cannot_pin = true;
    test_more_blocks_than_one_transfer_takes(state);
    fake_gpu.cannot_pin = false;
}

static void test_auto_keeps_to_the_cpu_unless_the_gpu_pays(void **state) {
    (void)state;
    long calls = fake_gpu.calls;
    assert_false(auto_picks_the_gpu(SHORT_JOB));
    assert_int_equal(fake_gpu.calls, calls);

    fake_gpu.failing_call = calls + 1;
    assert_false(auto_picks_the_gpu(1000000000));
    assert_int_equal(fake_gpu.calls, calls + 1);

    fake_gpu.miscomputes = true;
    assert_false(auto_picks_the_gpu(1000000000));
    fake_gpu.miscomputes = false;
    assert_true(fake_gpu.calls > calls + 1);

    size_t memory = fake_gpu.memory;
    fake_gpu.memory = 1 << 20; /* enough for the trial alone */
    assert_false(auto_picks_the_gpu(1000000000));
    fake_gpu.memory = memory;
}

#else

static void test_auto_picks_the_gpu_for_long_jobs_only(void **state) {
    (void)state;
    assert_false(auto_picks_the_gpu(SHORT_JOB));
    assert_true(auto_picks_the_gpu(1000000000));
}

/* Soups in the far corners of grids whose positions or addresses overflow 32 bits. */
static void test_huge_grids(void **state) {
    (void)state;
    static const char *const RULES[] = {"B3/S23:T400001,400003", "B36/S23:P400001,400003",
                                        "B3/S23:T2000000000,41", "B3/S23:T41,600000000"};
    vivace_universe *pair[2] = {gpu, universe_with("tiles", VIVACE_SIMD_BEST, 1)};
    vivace_status status = VIVACE_OK;
    for (size_t i = 0; i < COUNT(RULES) && status == VIVACE_OK; i++) {
        vivace_rect corners[2];
        for (int side = 0; side < 2 && status == VIVACE_OK; side++) {
            vivace_rect grid;
            assert_ok(pair[side], vivace_load_memory(pair[side], "x = 0, y = 0\n!", 14, RULES[i]));
            assert_true(vivace_grid(pair[side], &grid));
            corners[0] = corners[1] = (vivace_rect){grid.x, grid.y, 40, 40};
            corners[1].x += (int64_t)grid.width - 40;
            corners[1].y += (int64_t)grid.height - 40;
            assert_ok(pair[side], vivace_randomize(pair[side], corners[0], 0.4, 1));
            assert_ok(pair[side], vivace_randomize(pair[side], corners[1], 0.4, 2));
            status = vivace_advance(pair[side], 43);
        }
        if (status != VIVACE_OK)
            break;
        assert_same_cells(gpu, pair[1], corners[0]);
        assert_same_cells(gpu, pair[1], corners[1]);
        assert_same_measures(gpu, pair[1]);
    }
    vivace_destroy(pair[1]);
    if (status == VIVACE_NO_MEMORY)
        skip(); /* these need 45 GB */
    assert_ok(gpu, status);
}

/* More than one stack, and grids too large for any. */
static void test_large_batches(void **state) {
    (void)state;
    enum { SIZE = 300 << 20 };
    vivace_universe *cpu = universe_with("auto", VIVACE_SIMD_BEST, 0);
    uint8_t *cells = malloc(2 * (size_t)SIZE);
    uint64_t seed = 1;
    for (size_t i = 0; i < SIZE; i++)
        cells[i] = i < 999983 ? (uint8_t)random_between(&seed, 0, 1) : cells[i - 999983];
    for (size_t side = 61; side < 2000; side *= 19) {
        char rule[64];
        (void)snprintf(rule, sizeof rule, "B3/S23:T%zu,%zu", side, side);
        start_soup(gpu, rule, 0);
        start_soup(cpu, rule, 0);
        size_t count = SIZE / (side * side);
        assert_ok(gpu, vivace_evolve(gpu, cells, count, 11, false, cells + SIZE));
        assert_ok(cpu, vivace_evolve(cpu, cells, count, 11, false, cells));
        assert_int_equal(memcmp(cells, cells + SIZE, count * side * side), 0);
    }
    free(cells);
    vivace_destroy(cpu);
}

#endif

/* Without a GPU, all that can be checked is that the engine says so. */
static int connect_to_gpu(void) {
    gpu = universe_with("cuda", VIVACE_SIMD_BEST, 1);
    start_soup(gpu, "B3/S23:T8,8", 0.4);
    vivace_status status = vivace_advance(gpu, 1);
    if (status == VIVACE_OK)
        return 0;
    const char *message = vivace_message(gpu);
    printf("Not run: %s\n", message);
    bool absent = status == VIVACE_UNSUPPORTED && generation_of(gpu) == 0 &&
                  (strstr(message, "GPU") || strstr(message, "without CUDA"));
    return absent ? SKIPPED : 1;
}

int main(int argc, char **argv) {
    static trial tiny = {SCALE * 50, 12, 12, 300};
    static trial small = {SCALE * 30, 2500, 40, 100};
    static trial tall = {SCALE * 6, 300, 3000, 40};
    const struct CMUnitTest tests[] = {
        {"grids smaller than their margins", run_trial, NULL, NULL, &tiny},
        {"grids of a few chunks", run_trial, NULL, NULL, &small},
        {"grids of many bands", run_trial, NULL, NULL, &tall},
#ifdef FAKE_GPU
        cmocka_unit_test(test_no_failing_call_loses_cells),
        cmocka_unit_test(test_auto_finishes_on_the_cpu_when_the_gpu_fails),
        cmocka_unit_test(test_a_cancelled_replay_can_be_resumed),
        cmocka_unit_test(test_edits_do_not_pile_up),
        cmocka_unit_test(test_a_wrong_gpu_is_refused),
        cmocka_unit_test(test_a_run_goes_on_without_its_tailored_kernel),
        cmocka_unit_test(test_a_run_goes_on_without_pinned_memory),
        cmocka_unit_test(test_auto_keeps_to_the_cpu_unless_the_gpu_pays),
#else
        {"grids that fill a GPU", run_trial, NULL, NULL, &(trial){3, 16000, 12000, 100}},
        cmocka_unit_test(test_auto_picks_the_gpu_for_long_jobs_only),
        cmocka_unit_test(test_huge_grids),
        cmocka_unit_test(test_large_batches),
#endif
        cmocka_unit_test(test_only_a_long_crowded_job_starts_on_the_gpu),
        cmocka_unit_test(test_more_blocks_than_one_transfer_takes),
        cmocka_unit_test(test_batches),
        cmocka_unit_test(test_refusals),
        cmocka_unit_test(test_cancelling_leaves_a_whole_generation),
    };
    if (argc > 1)
        cmocka_set_test_filter(argv[1]);
    int result = connect_to_gpu();
    if (result == 0)
        result = cmocka_run_group_tests(tests, NULL, NULL);
    vivace_destroy(gpu);
    return result;
}
