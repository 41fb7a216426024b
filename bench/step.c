/* Prints the seconds that one generation of a glider takes from C, a call at a time. */
#include "stopwatch.h"
#include "vivace.h"

enum { CALLS = 100000 };

int main(void) {
    vivace_universe *universe = vivace_create();
    require(universe && !vivace_load_memory(universe, "bo$2bo$3o!", 10, NULL), "no glider");
    double best = 0;
    for (int run = 0; run < RUNS; run++) {
        double start = now();
        for (int call = 0; call < CALLS; call++)
            require(!vivace_advance(universe, 1), "no step");
        keep_best(&best, start);
    }
    vivace_destroy(universe);
    printf("%g\n", best / CALLS);
    return 0;
}
