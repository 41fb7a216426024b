/* The cuda engine's rate on random grids, against the card's own rate of three-input gates (LOP3).
 * Arguments are rules with grids, in place of the usual list. */
#include <math.h>

#include "stopwatch.h"
#include "vivace.h"

constexpr int CHAINS = 8, UNROLL = 64, ROUNDS = 4096, THREADS = 256, BLOCKS_PER_PROCESSOR = 8;

constexpr double LIFE_GATES = 8, RUN_SECONDS = 0.1;

static const char *const RULES[] = {
    "B3/S23:T65536,65536",  "B3/S23:P65536,65536",  "B3/S23:T50021,30011",
    "B3/S23:T16384,16384",  "B3/S23:T8192,8192",    "B3/S23:T4096,4096",
    "B3/S23:T2048,2048",    "B3/S23:T512,512",      "B34/S34:T4096,4096",
    "B34/S34:T65536,65536", "B36/S23:T65536,65536", "B3678/S34678:T65536,65536",
};

static void check(cudaError_t error) {
    require(error == cudaSuccess, cudaGetErrorString(error));
}

/* Nothing but gates, in chains that are long enough apart for none to wait. */
__global__ void run_gates(unsigned *result, unsigned a, unsigned b) {
    unsigned chain[CHAINS];
    for (int i = 0; i < CHAINS; i++)
        chain[i] = threadIdx.x * 2654435761U + i;
    for (int round = 0; round < ROUNDS; round++) {
#pragma unroll
        for (int i = 0; i < UNROLL * CHAINS; i++)
            asm volatile("lop3.b32 %0, %0, %1, %2, 0x96;"
                         : "+r"(chain[i % CHAINS])
                         : "r"(a), "r"(b));
    }
    for (int i = 1; i < CHAINS; i++)
        chain[0] += chain[i];
    result[threadIdx.x] = chain[0];
}

/* In gates one cell wide a second. */
static double gate_rate(int processors) {
    unsigned *result = NULL;
    check(cudaMalloc(&result, THREADS * sizeof *result));
    int blocks = processors * BLOCKS_PER_PROCESSOR;
    double best = 0;
    for (int run = 0; run <= RUNS; run++) {
        double start = now();
        run_gates<<<blocks, THREADS>>>(result, 0x9E3779B9U, 0x7F4A7C15U);
        check(cudaGetLastError());
        check(cudaDeviceSynchronize());
        keep_best(&best, start);
    }
    check(cudaFree(result));
    return 32.0 * blocks * THREADS * ROUNDS * UNROLL * CHAINS / best;
}

static double time_advance(vivace_universe *universe, uint64_t generations) {
    double start = now();
    require(!vivace_advance(universe, generations), vivace_message(universe));
    return now() - start;
}

static void print_row(const char *rule, double gates) {
    vivace_universe *universe = vivace_create();
    vivace_options options = vivace_defaults();
    options.engine = "cuda";
    vivace_rect grid;
    require(universe && !vivace_configure(universe, &options) && !vivace_set_rule(universe, rule) &&
                vivace_grid(universe, &grid) && !vivace_randomize(universe, grid, 0.5, 1),
            "no bounded grid");
    double loading = time_advance(universe, 1);
    uint64_t generations = 64;
    while (time_advance(universe, generations) < RUN_SECONDS)
        generations *= 2;
    double best = INFINITY;
    for (int run = 0; run < RUNS; run++)
        best = fmin(best, time_advance(universe, generations));
    double rate = (double)grid.width * (double)grid.height * (double)generations / best;
    printf("| `%s` | %.1f | %.0f%% | %.0f |\n", rule, rate / 1e12, 100 * rate * LIFE_GATES / gates,
           loading * 1e3);
    vivace_destroy(universe);
}

int main(int argc, char **argv) {
    cudaDeviceProp card;
    check(cudaGetDeviceProperties(&card, 0));
    double gates = gate_rate(card.multiProcessorCount);
    printf("%s: %.2f trillion LOP3 a second, enough for %.1f trillion cells of Life\n\n", card.name,
           gates / 32e12, gates / LIFE_GATES / 1e12);
    printf("| Rule and grid | Trillion cells a second | Share of that limit | Loading, ms |\n");
    printf("|---|--:|--:|--:|\n");
    for (int i = 1; i < argc; i++)
        print_row(argv[i], gates);
    for (size_t i = 0; argc == 1 && i < sizeof RULES / sizeof *RULES; i++)
        print_row(RULES[i], gates);
    return 0;
}
