#include "stage.h"

#include <stdlib.h>
#include <string.h>

#include "player.h"
#include "progress.h"

static const double PAUSE_INTERVAL =
    0.008; /* seconds, so that an advance can pause for every frame */

static size_t smaller(size_t a, size_t b) {
    return a < b ? a : b;
}

bool stage_is_wanted(const stage *s) {
    double now = seconds_now();
    if (s->patience_ends > 0)
        return now > s->patience_ends;
    return s->commands_waiting > 0 || (s->frames_waiting > 0 && now >= s->frames_after);
}

static bool may_go_on(const vivace_progress *progress, void *user) {
    (void)progress;
    return !stage_is_wanted(user);
}

bool stage_is_hashing(const stage *s) {
    return strcmp(vivace_engine(s->document.universe), "hash") == 0;
}

/* A run leaves room for a copy. One that has used up its share can still be drawn and counted. */
bool stage_allow(stage *s, call *c, bool to_run) {
    vivace_universe *universe = s->document.universe;
    size_t room = shelf_room(&s->shelf, universe);
    size_t share = smaller(s->shelf.options.memory / 2, room / 4 * 3);
    bool stretched = !to_run && vivace_memory_used(universe) > share / 2;
    /* HashLife loses the work in hand at each pause, and has nothing to show within a step. */
    double interval = stage_is_hashing(s) ? 0 : PAUSE_INTERVAL;
    return shelf_allow(&s->shelf, c, universe,
                       (vivace_options){.memory = stretched ? room : share,
                                        .progress = may_go_on,
                                        .progress_seconds = interval,
                                        .user = s});
}

static bool start(stage *s, call *c, vivace_universe *universe) {
    size_t budget = vivace_memory_used(universe) + vivace_memory_left(universe);
    s->shelf.options.memory = vivace_memory_left(universe);
    NEED(shelf_copy(&s->shelf, c, universe, NULL, &s->document.universe));
    shelf_keep(&s->shelf, s->document.universe);
    vivace_clear(universe, NULL);
    s->shelf.options.memory = budget;
    return pthread_create(&s->thread, NULL, player_run, s) == 0 ||
           call_fail(c, "cannot start a thread");
}

stage *stage_open(call *c, vivace_universe *universe, const char *name,
                  const vivace_options *options) {
    stage *s = calloc(1, sizeof *s);
    if (!s) {
        call_fail(c, "out of memory");
        return NULL;
    }
    pthread_condattr_t monotonic;
    pthread_condattr_init(&monotonic);
    pthread_condattr_setclock(&monotonic, CLOCK_MONOTONIC);
    pthread_cond_init(&s->changed, &monotonic);
    pthread_mutex_init(&s->lock, NULL);
    s->shelf.options = *options;
    s->history.shelf = &s->shelf;
    s->version = s->edition = 1;
    s->player.rate = 30;
    (void)snprintf(s->document.name, NAME_SIZE, "%s", name);
    vivace_generation(universe, &s->document.start);
    if (start(s, c, universe))
        return s;
    stage_close(s);
    return NULL;
}

void stage_halt(stage *s) {
    stage_enter(s, false);
    s->shelf.closed = true;
    shelf_cancel_jobs(&s->shelf);
    stage_leave(s);
    pthread_join(s->thread, NULL);
}

void stage_close(stage *s) {
    shelf_release(&s->shelf);
    vivace_window_destroy(s->screen.window);
    free(s);
}

void stage_enter(stage *s, bool for_frame) {
    atomic_int *waiting = for_frame ? &s->frames_waiting : &s->commands_waiting;
    ++*waiting;
    pthread_mutex_lock(&s->lock);
    --*waiting;
}

void stage_leave(stage *s) {
    pthread_mutex_unlock(&s->lock);
    pthread_cond_signal(&s->changed);
}

void stage_touch(stage *s) {
    s->version++;
    shelf_drop(&s->shelf, s->piece);
    shelf_drop(&s->shelf, s->beneath);
    s->piece = s->beneath = NULL;
}

/* Rids the document of its engine before it goes into the history, if a copy fits. */
static void put_to_rest(stage *s) {
    call attempt = {0};
    vivace_universe *copy = NULL;
    if (s->document.has_run && shelf_copy(&s->shelf, &attempt, s->document.universe, NULL, &copy)) {
        shelf_drop(&s->shelf, s->document.universe);
        s->document.universe = shelf_keep(&s->shelf, copy);
        s->document.has_run = false;
    }
    shelf_tidy(&s->shelf, &attempt);
}

static void note_new_document(stage *s) {
    s->edition++;
    s->player.under_way = false;
    s->player.doublings = 0;
    stage_touch(s);
}

bool stage_prepare_to_run(stage *s, call *c) {
    if (!s->player.replaying && !history_continues(&s->history, ADVANCED)) {
        document before = s->document;
        before.has_run = false;
        NEED(shelf_copy(&s->shelf, c, s->document.universe, NULL, &before.universe));
        history_add(&s->history, &before, ADVANCED);
    }
    s->document.has_run = true;
    return stage_allow(s, c, true);
}

void stage_replace(stage *s, vivace_universe *universe, deed what) {
    if (history_continues(&s->history, what)) {
        shelf_drop(&s->shelf, s->document.universe);
    } else {
        put_to_rest(s);
        history_add(&s->history, &s->document, what);
    }
    s->document.universe = shelf_keep(&s->shelf, universe);
    s->document.has_run = false;
    s->edits += what == EDITED;
    note_new_document(s);
}

void stage_travel(stage *s, bool forwards) {
    history *h = &s->history;
    s->player.playing = s->player.under_way = false;
    if (h->done == (forwards ? h->count : 0))
        return;
    put_to_rest(s);
    history_travel(h, &s->document, forwards);
    s->edits += s->edits > 0; /* any document but the one that was saved may have some */
    note_new_document(s);
}

bool stage_begin_job(stage *s, call *c, vivace_universe *universe) {
    NEED(shelf_lend(&s->shelf, c, universe));
    stage_leave(s);
    return true;
}

void stage_end_job(stage *s, vivace_universe *universe) {
    stage_enter(s, false);
    shelf_take_back(&s->shelf, universe);
}
