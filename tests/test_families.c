/* Every family of range one on every grid, on each engine that runs them. */
#include "support.h"
#include "trials.h"

#define TRIAL(name, make_rule, ...)                                                                \
    {                                                                                              \
        name, run_trial, NULL, NULL, &(trial) {                                                    \
            make_rule, true, __VA_ARGS__                                                           \
        }                                                                                          \
    }

int main(void) {
    const struct CMUnitTest tests[] = {
        TRIAL("life-like rules, tiny grids", random_life_like, 200, 1, 12, 12),
        TRIAL("life-like rules, a few tiles", random_life_like, 48, 1, 140, 30),
        TRIAL("life-like rules, long runs", random_life_like, 8, 1, 50, 90),
        TRIAL("life-like rules, shared by threads", random_life_like, 2, 500, 800, 9),
        TRIAL("two states, tiny grids", random_two_state, 200, 1, 12, 12),
        TRIAL("two states, a few tiles", random_two_state, 48, 1, 140, 30),
        TRIAL("two states, long runs", random_two_state, 8, 1, 50, 90),
        TRIAL("two states, shared by threads", random_two_state, 2, 500, 800, 9),
        TRIAL("Generations, tiny grids", random_generations, 300, 1, 12, 12),
        TRIAL("Generations, a few tiles", random_generations, 24, 1, 140, 30),
        TRIAL("Generations, long runs", random_generations, 4, 1, 50, 90),
        TRIAL("Generations, shared by threads", random_generations, 2, 500, 800, 9),
        TRIAL("History, tiny grids", random_history, 300, 1, 12, 12),
        TRIAL("History, a few tiles", random_history, 24, 1, 140, 30),
        TRIAL("History, long runs", random_history, 4, 1, 50, 90),
        TRIAL("History, shared by threads", random_history, 2, 500, 800, 9),
        TRIAL("Super, tiny grids", random_super, 300, 1, 12, 12),
        TRIAL("Super, a few tiles", random_super, 24, 1, 140, 30),
        TRIAL("Super, long runs", random_super, 4, 1, 50, 90),
        TRIAL("Super, shared by threads", random_super, 2, 500, 800, 9),
        TRIAL("Investigator, tiny grids", random_investigator, 300, 1, 12, 12),
        TRIAL("Investigator, a few tiles", random_investigator, 24, 1, 140, 30),
        TRIAL("Investigator, long runs", random_investigator, 4, 1, 50, 90),
        TRIAL("Investigator, shared by threads", random_investigator, 2, 500, 800, 9),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
