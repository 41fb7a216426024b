/* Clusters whose ranks are threads. Their link buffers nothing, so a protocol that counts on
 * buffering hangs here. tests/mpi has the same over MPI. */
#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "random_rules.h"
#include "support.h"

enum { MOST_RANKS = 5, MOST_TRANSFERS = 4 };

typedef struct transfer {
    unsigned peer;
    const void *from; /* NULL if it receives */
    void *to;
    size_t size;
    bool done;
} transfer;

typedef struct rank {
    struct team *team;
    vivace_universe *universe;
    vivace_link link;
    pthread_t thread;
    transfer transfers[MOST_TRANSFERS];
    size_t count;
} rank;

typedef struct team {
    rank ranks[MOST_RANKS];
    pthread_mutex_t lock;
    pthread_cond_t changed;
} team;

/* cmocka's assertions belong to the main thread. */
static void require(bool promise) {
    if (!promise)
        abort();
}

static void start(rank *self, transfer new) {
    pthread_mutex_lock(&self->team->lock);
    require(self->count < MOST_TRANSFERS && new.peer != self->link.rank);
    rank *peer = &self->team->ranks[new.peer];
    for (transfer *old = peer->transfers; !new.done &&old < peer->transfers + peer->count; old++)
        if (!old->done && old->peer == self->link.rank && !old->from != !new.from) {
            require(old->size == new.size);
            memcpy(new.from ? old->to : new.to, new.from ? new.from : old->from, new.size);
            old->done = new.done = true;
            pthread_cond_broadcast(&self->team->changed);
        }
    self->transfers[self->count++] = new;
    pthread_mutex_unlock(&self->team->lock);
}

static void start_sending(void *user, unsigned to, const void *data, size_t size) {
    start(user, (transfer){.peer = to, .from = data, .size = size});
}

static void start_receiving(void *user, unsigned from, void *data, size_t size) {
    start(user, (transfer){.peer = from, .to = data, .size = size});
}

static void poll_transfers(void *user) {
    (void)user;
}

static void await_transfers(void *user) {
    rank *self = user;
    pthread_mutex_lock(&self->team->lock);
    for (size_t i = 0; i < self->count; i++)
        while (!self->transfers[i].done)
            pthread_cond_wait(&self->team->changed, &self->team->lock);
    self->count = 0;
    pthread_mutex_unlock(&self->team->lock);
}

static void *serve(void *user) {
    rank *self = user;
    require(vivace_serve(self->universe, &self->link) == VIVACE_OK);
    require(vivace_memory_used(self->universe) < 4096); /* a thread pool at most */
    return NULL;
}

/* Returns rank 0's universe. Ranks differ in instruction set and threads, as machines may. */
static vivace_universe *form(team *t, unsigned ranks, size_t last_budget) {
    *t = (team){.lock = PTHREAD_MUTEX_INITIALIZER, .changed = PTHREAD_COND_INITIALIZER};
    for (unsigned i = 0; i < ranks; i++) {
        rank *r = &t->ranks[i];
        r->team = t;
        r->universe = universe_with("auto", (vivace_simd)(i % 4), 1 + i % 2);
        if (last_budget && i + 1 == ranks)
            reconfigure(r->universe, "auto", 1, last_budget);
        r->link = (vivace_link){
            i, ranks, start_sending, start_receiving, poll_transfers, await_transfers, r};
        if (i > 0)
            assert_int_equal(pthread_create(&r->thread, NULL, serve, r), 0);
    }
    assert_ok(t->ranks[0].universe, vivace_lead(t->ranks[0].universe, &t->ranks[0].link));
    return t->ranks[0].universe;
}

static void disband(team *t) {
    for (unsigned i = 0; i < t->ranks[0].link.ranks; i++) {
        if (i > 0)
            pthread_join(t->ranks[i].thread, NULL);
        vivace_destroy(t->ranks[i].universe);
    }
}

static void random_cases_match_the_reference(void **state) {
    (void)state;
    static rule_maker *const MAKERS[] = {random_life_like, random_two_state, random_generations,
                                         random_history,   random_super,     random_investigator};
    uint64_t seed = 9;
    for (unsigned i = 0; i < 120; i++) {
        team t;
        vivace_universe *universe = form(&t, 1 + i % MOST_RANKS, 0);
        int height = (int)random_between(&seed, 1, i % 7 ? 100 : 9);
        reference world = reference_create(0, 0, "TP"[random_between(&seed, 0, 1)],
                                           (int)random_between(&seed, 1, 140), height);
        MAKERS[i % COUNT(MAKERS)](&seed, &world);
        int64_t last = world.states > 2 ? world.states - 1 : 1;
        for (size_t at = 0; at < world.area.width * world.area.height; at++)
            world.cells[at] = (uint8_t)(random_between(&seed, 0, 1) *
                                        random_between(&seed, 1, at % 4 ? 1 : last));
        copy_reference(universe, &world);
        for (int leg = 0; leg < 3; leg++) {
            uint64_t generations = (uint64_t)random_between(&seed, 1, 20);
            assert_ok(universe, vivace_advance(universe, generations));
            reference_advance(&world, generations);
            assert_matches(universe, &world, vivace_rule(universe));
        }
        free(world.cells);
        disband(&t);
    }
}

static void fill(vivace_universe *universe, const char *rule, vivace_rect soup) {
    assert_ok(universe, vivace_set_rule(universe, rule));
    assert_ok(universe, vivace_randomize(universe, soup, 0.3, 5));
}

static void soups_and_the_deepest_halos_match_one_universe(void **state) {
    team t;
    vivace_universe *universes[] = {*state, form(&t, 3, 0)};
    vivace_int live[2];
    for (int i = 0; i < 2; i++) {
        fill(universes[i], "345/2/4:T70,12301", (vivace_rect){-33, -6150, 67, 9001});
        assert_ok(universes[i], vivace_advance(universes[i], 101));
        assert_ok(universes[i], vivace_live_population(universes[i], &live[i]));
    }
    assert_same_pattern(universes[0], universes[1]);
    assert_int_equal(vivace_int_compare(&live[0], &live[1]), 0);
    disband(&t);
}

/* 16 MiB as bits, with a cell or two in every block. */
static char *sparse_file(vivace_universe *universe, size_t *size) {
    assert_ok(universe, vivace_set_rule(universe, "B3/S23:P8000,16000"));
    for (int64_t y = -8000; y < 8000; y += 61)
        for (int64_t x = -4000; x < 3999; x += 61)
            assert_ok(universe, vivace_set_cell(universe, x + (y & 1), y, 1));
    char *text = NULL;
    assert_ok(universe, vivace_save_memory(universe, "rle", &text, size));
    return text;
}

static void files_pass_through_a_rank_too_small_for_them(void **state) {
    size_t size = 0;
    char *text = sparse_file(*state, &size);
    team t;
    vivace_universe *universe = form(&t, 5, 0);
    reconfigure(universe, "auto", 1, 12 << 20);
    /* A load that fails after dealing out most of its cells must leave none behind. */
    assert_int_equal(vivace_load_memory(universe, text, size, "B3/S23:P8000,15000"),
                     VIVACE_BAD_INPUT);
    char last = text[size - 3];
    text[size - 3] = '?';
    assert_int_equal(vivace_load_memory(universe, text, size, NULL), VIVACE_BAD_INPUT);
    text[size - 3] = last;
    assert_ok(universe, vivace_set_rule(universe, "B3/S23:P8000,16000"));
    assert_ok(universe, vivace_randomize(universe, (vivace_rect){0, 0, 1, 1}, 1, 1));
    assert_int_equal(population_of(universe), 1);

    assert_ok(universe, vivace_load_memory(universe, text, size, NULL));
    char *saved = NULL;
    assert_int_equal(vivace_save_memory(universe, "mc", &saved, &size), VIVACE_UNSUPPORTED);
    assert_ok(universe, vivace_save_memory(universe, "rle", &saved, &size));
    assert_string_equal(saved, text);
    free(saved);
    free(text);
    disband(&t);
}

static void a_rank_without_memory_is_named_and_the_cluster_goes_on(void **state) {
    (void)state;
    team t;
    vivace_universe *universe = form(&t, 3, 1 << 20);
    load_text(universe, "x = 3, y = 1, rule = B3/S23:T6000,6000\n3o!");
    assert_int_equal(vivace_advance(universe, 1), VIVACE_NO_MEMORY);
    assert_non_null(strstr(vivace_message(universe), "rank 2: out of memory"));
    assert_ok(universe, vivace_set_rule(universe, "B3/S23:T60,60"));
    assert_ok(universe, vivace_advance(universe, 1));
    assert_int_equal(bounds_of(universe).height, 3);
    disband(&t);
}

static void other_grids_and_rules_are_refused(void **state) {
    (void)state;
    static const char *const RULES[] = {"B3/S23", "B3/S23:T0,20", "B3/S23:T20+1,20",
                                        "B3/S23:K20*,20", "R2,C2,S6-11,B7-9:T20,20"};
    team t;
    vivace_universe *universe = form(&t, 2, 0);
    for (size_t i = 0; i < COUNT(RULES); i++) {
        assert_ok(universe, vivace_set_rule(universe, RULES[i]));
        assert_int_equal(vivace_advance(universe, 1), VIVACE_UNSUPPORTED);
    }
    disband(&t);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(random_cases_match_the_reference),
        cmocka_unit_test_setup_teardown(soups_and_the_deepest_halos_match_one_universe,
                                        set_up_universe, tear_down_universe),
        cmocka_unit_test_setup_teardown(files_pass_through_a_rank_too_small_for_them,
                                        set_up_universe, tear_down_universe),
        cmocka_unit_test(a_rank_without_memory_is_named_and_the_cluster_goes_on),
        cmocka_unit_test(other_grids_and_rules_are_refused),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
