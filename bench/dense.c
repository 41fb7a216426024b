/* The dense engine's rate on Life tori, and its share of the logic that the CPU can do. */
#include "stopwatch.h"
#include "vivace.h"

#ifdef __x86_64__
#define VECTOR_REGISTER "+x"
#define TARGET(features) __attribute__((target(features)))
#else
#define VECTOR_REGISTER "+w"
#define TARGET(features)
#endif

/* Defines a function that measures the bits a second that pass through two-input gates. Twelve
 * independent chains keep every pipe full, and the empty asm keeps each gate from being merged. */
#define DEFINE_LOGIC_RATE(name, bytes, features)                                                   \
    TARGET(features) static double name(void) {                                                    \
        enum { CHAINS = 12, TURNS = 5000000 };                                                     \
        typedef uint64_t word __attribute__((vector_size(bytes)));                                 \
        word chains[CHAINS] = {{0}};                                                               \
        word input = {1};                                                                          \
        double best = 0;                                                                           \
        for (int run = 0; run < RUNS; run++) {                                                     \
            double start = now();                                                                  \
            for (int turn = 0; turn < TURNS; turn++) {                                             \
                _Pragma("GCC unroll 12") for (int i = 0; i < CHAINS; i++) {                        \
                    word gate = chains[i] ^ input;                                                 \
                    __asm__ volatile("" : VECTOR_REGISTER(gate));                                  \
                    chains[i] = gate;                                                              \
                }                                                                                  \
            }                                                                                      \
            keep_best(&best, start);                                                               \
        }                                                                                          \
        return 8.0 * (bytes)*CHAINS * TURNS / best;                                                \
    }

DEFINE_LOGIC_RATE(logic_128, 16, "sse2")
#ifdef __x86_64__
DEFINE_LOGIC_RATE(logic_256, 32, "avx2")
DEFINE_LOGIC_RATE(logic_512, 64, "avx512f")
#endif

static const struct level {
    const char *name;
    vivace_simd simd;
    double (*logic_rate)(void);
    int gates; /* for a cell of Life */
} LEVELS[] = {
    {"baseline", VIVACE_SIMD_BASELINE, logic_128, 17},
#ifdef __x86_64__
    {"AVX2", VIVACE_SIMD_AVX2, logic_256, 17},
    {"AVX-512", VIVACE_SIMD_AVX512, logic_512, 8},
#endif
};

static const int SIDES[] = {256, 1024, 4096, 16384};

/* Cells a second; 0 if the CPU lacks the instruction set. */
static double rate(vivace_simd simd, unsigned threads, const char *rule, int side) {
    vivace_universe *universe = vivace_create();
    vivace_options options = vivace_defaults();
    options.engine = "dense";
    options.simd = simd;
    options.threads = threads;
    char text[64];
    (void)snprintf(text, sizeof text, "%s:T%d,%d", rule, side, side);
    vivace_rect grid;
    require(universe && !vivace_configure(universe, &options) && !vivace_set_rule(universe, text) &&
                vivace_grid(universe, &grid) && !vivace_randomize(universe, grid, 0.375, 1) &&
                !vivace_advance(universe, 1),
            "cannot set up a torus");
    double cells = (double)side * side;
    uint64_t generations = 64 + (uint64_t)(2e9 / cells);
    double best = 0;
    for (int run = 0; run < RUNS && vivace_simd_level(universe) == simd; run++) {
        double start = now();
        require(!vivace_advance(universe, generations), vivace_message(universe));
        keep_best(&best, start);
    }
    vivace_destroy(universe);
    return best > 0 ? cells * (double)generations / best : 0;
}

int main(void) {
    puts("## The dense engine, in 10^9 cells a second\n");
    puts("| Instruction set | 256 | 1024 | 4096 | 16384 | Share of logic at 4096 | 4096, all cores "
         "| 4096, HighLife |\n| --- | --: | --: | --: | --: | --: | --: | --: |");
    for (size_t i = 0; i < sizeof LEVELS / sizeof LEVELS[0]; i++) {
        const struct level *level = &LEVELS[i];
        double rates[sizeof SIDES / sizeof SIDES[0]];
        for (size_t j = 0; j < sizeof SIDES / sizeof SIDES[0]; j++)
            rates[j] = rate(level->simd, 1, "B3/S23", SIDES[j]) / 1e9;
        if (rates[0] == 0)
            continue;
        printf("| %s | %.0f | %.0f | %.0f | %.0f | %.0f%% | %.0f | %.0f |\n", level->name, rates[0],
               rates[1], rates[2], rates[3], 1e11 * rates[2] * level->gates / level->logic_rate(),
               rate(level->simd, 0, "B3/S23", 4096) / 1e9,
               rate(level->simd, 1, "B36/S23", 4096) / 1e9);
    }
    return 0;
}
