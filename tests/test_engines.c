/* Every engine on B/S rules and plain grids. */
#include "support.h"
#include "trials.h"

int main(void) {
    static trial tiny = {random_life_like, false, 300, 1, 12, 20};
    static trial small = {random_life_like, false, 90, 1, 140, 50};
    static trial long_lived = {random_life_like, false, 24, 1, 50, 120};
    static trial large = {random_life_like, false, 6, 600, 1400, 11};
    const struct CMUnitTest tests[] = {
        {"grids smaller than a tile", run_trial, NULL, NULL, &tiny},
        {"grids of a few tiles", run_trial, NULL, NULL, &small},
        {"runs in which tiles fall asleep", run_trial, NULL, NULL, &long_lived},
        {"grids that threads share", run_trial, NULL, NULL, &large},
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
