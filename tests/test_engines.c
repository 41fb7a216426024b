/* The differential test: every engine, rule family and grid against the reference. See trials.h. */
#include "support.h"
#include "trials.h"

#define TRIAL(name, make_rule, count, ...)                                                         \
    {                                                                                              \
        name, run_trial, NULL, NULL, &(trial) {                                                    \
            make_rule, .cases = count, __VA_ARGS__                                                 \
        }                                                                                          \
    }
#define SIDES(least, most) .least_side = (least), .most_side = (most)
#define FOR(generations) .most_generations = (generations)

/* An argument picks tests by a wildcard. */
int main(int argc, char **argv) {
    const struct CMUnitTest tests[] = {
        TRIAL("B/S, less than a tile", random_life_like, 1500, SIDES(1, 12), FOR(20)),
        TRIAL("B/S, a few tiles", random_life_like, 400, SIDES(1, 140), FOR(50)),
        TRIAL("B/S, until tiles sleep", random_life_like, 80, SIDES(1, 50), FOR(120)),
        TRIAL("B/S, until a grid repeats", random_life_like, 40, SIDES(3, 14), FOR(9000),
              .finite = true),
        TRIAL("B/S, shared by threads", random_life_like, 12, SIDES(700, 1100), FOR(11),
              .threaded = true),
        TRIAL("families, less than a tile", NULL, 2400, SIDES(1, 12), FOR(12)),
        TRIAL("families, a few tiles", NULL, 360, SIDES(1, 140), FOR(30)),
        TRIAL("families, until tiles sleep", NULL, 48, SIDES(1, 50), FOR(90)),
        TRIAL("families, until a grid repeats", NULL, 36, SIDES(3, 10), FOR(5000), .finite = true),
        TRIAL("families, shared by threads", NULL, 18, SIDES(500, 700), FOR(9), .threaded = true),
        TRIAL("tables, less than a tile", random_table, 400, SIDES(1, 12), FOR(6)),
        TRIAL("tables, a few tiles", random_table, 40, SIDES(1, 70), FOR(10)),
        TRIAL("ranges, less than a zone", random_range, 500, SIDES(1, 10), FOR(8)),
        TRIAL("ranges, until zones sleep", random_range, 100, SIDES(1, 80), FOR(32)),
    };
    only_threads_under_tsan();
    if (argc > 1)
        cmocka_set_test_filter(argv[1]);
    return cmocka_run_group_tests(tests, NULL, NULL);
}
