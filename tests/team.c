#include "team.h"

#include <stdlib.h>
#include <string.h>

#include "support.h"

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

vivace_universe *team_form(team *t, unsigned ranks, size_t last_budget) {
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

void team_disband(team *t) {
    for (unsigned i = 0; i < t->ranks[0].link.ranks; i++) {
        if (i > 0)
            pthread_join(t->ranks[i].thread, NULL);
        vivace_destroy(t->ranks[i].universe);
    }
}
