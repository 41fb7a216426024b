/* Universes are independent: two threads that each use their own get what one alone gets. This is
 * above all for ThreadSanitizer, which sees any state that they share. */
#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "scenes.h"
#include "support.h"

enum { SCENES_PER_CALL = 3, MOST_PLAYS = 400, SAVES = 60 };

static void run_in_two_threads(void *(*work)(void *), void *first, void *second) {
    pthread_t thread;
    assert_int_equal(pthread_create(&thread, NULL, work, first), 0);
    work(second);
    pthread_join(thread, NULL);
}

static void *play_every_call(void *outcomes) {
    outcome *next = outcomes;
    for (size_t i = 0; i < CALL_COUNT * SCENES_PER_CALL; i++) {
        const call *c = &CALLS[i / SCENES_PER_CALL];
        const scene *sc = &SCENES[i * 7 % COUNT(SCENES)];
        if (!(c->traits & FILES) && !sc->large)
            *next++ = play(sc, c);
    }
    for (size_t i = 0; i < CALL_COUNT * COUNT(SCENES); i++)
        if (CALLS[i % CALL_COUNT].traits & BASIC)
            *next++ = play(&SCENES[i / CALL_COUNT], &CALLS[i % CALL_COUNT]);
    return NULL;
}

/* The threads go first, so that they would also meet in anything that is set up on first use. */
static void two_threads_make_every_call(void **state) {
    (void)state;
    static outcome outcomes[3][MOST_PLAYS];
    assert_true(CALL_COUNT * SCENES_PER_CALL + COUNT(SCENES) <= MOST_PLAYS);
    run_in_two_threads(play_every_call, outcomes[0], outcomes[1]);
    play_every_call(outcomes[2]);
    assert_memory_equal(outcomes[0], outcomes[2], sizeof outcomes[0]);
    assert_memory_equal(outcomes[1], outcomes[2], sizeof outcomes[0]);
}

typedef struct saver {
    const char *path;
    uint64_t side;
    int whole; /* files that were read back and were one of the two squares */
} saver;

static void *save_and_load(void *user) {
    saver *self = user;
    vivace_universe *universe = vivace_create();
    for (int i = 0; i < SAVES; i++) {
        vivace_clear(universe, NULL);
        vivace_randomize(universe, (vivace_rect){0, 0, self->side, self->side}, 1, 0);
        if (vivace_save(universe, self->path) == VIVACE_OK &&
            vivace_load(universe, self->path, NULL) == VIVACE_OK)
            self->whole += population_of(universe) == 100 || population_of(universe) == 90000;
    }
    vivace_destroy(universe);
    return NULL;
}

static void two_threads_save_to_one_path(void **state) {
    (void)state;
    char folder[] = "/tmp/vivace-threads-XXXXXX";
    char path[sizeof folder + 16];
    assert_non_null(mkdtemp(folder));
    (void)snprintf(path, sizeof path, "%s/both.cells", folder);
    saver both[] = {{path, 10, 0}, {path, 300, 0}};
    run_in_two_threads(save_and_load, &both[0], &both[1]);
    assert_int_equal(both[0].whole + both[1].whole, 2 * SAVES);
    assert_true(unlink(path) == 0 && rmdir(folder) == 0);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(two_threads_make_every_call),
        cmocka_unit_test(two_threads_save_to_one_path),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
