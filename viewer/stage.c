#include "stage.h"

#include <stdlib.h>

#include "player.h"
#include "progress.h"

static const size_t HISTORY_BYTES = (size_t)1 << 30;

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

bool stage_copy(stage *s, call *c, vivace_universe *from, const vivace_rect *within,
                vivace_universe **copy) {
    if (!(*copy = vivace_create()))
        return call_fail(c, "out of memory");
    if (call_check(c, *copy, vivace_configure(*copy, &s->options)) &&
        (!from || call_check(c, *copy, vivace_copy(*copy, from, within))))
        return true;
    vivace_destroy(*copy);
    *copy = NULL;
    return false;
}

stage *stage_open(vivace_universe *universe, const char *name, const vivace_options *options) {
    stage *s = calloc(1, sizeof *s);
    if (!s)
        return NULL;
    pthread_condattr_t monotonic;
    pthread_condattr_init(&monotonic);
    pthread_condattr_setclock(&monotonic, CLOCK_MONOTONIC);
    pthread_cond_init(&s->changed, &monotonic);
    pthread_mutex_init(&s->lock, NULL);
    s->options = *options;
    s->options.progress = may_go_on;
    s->options.user = s;
    size_t share = options->memory / 4;
    s->history.memory_limit = share && share < HISTORY_BYTES ? share : HISTORY_BYTES;
    s->version = s->edition = 1;
    s->player.rate = 30;
    (void)snprintf(s->document.name, NAME_SIZE, "%s", name);
    vivace_generation(universe, &s->document.start);
    if (stage_copy(s, &(call){0}, universe, NULL, &s->document.universe) &&
        pthread_create(&s->thread, NULL, player_run, s) == 0)
        return s;
    stage_close(s);
    return NULL;
}

void stage_halt(stage *s) {
    stage_enter(s, false);
    s->closing = true;
    stage_cancel_jobs(s);
    stage_leave(s);
    pthread_join(s->thread, NULL);
}

void stage_close(stage *s) {
    stage_touch(s);
    history_release(&s->history);
    vivace_window_destroy(s->screen.window);
    vivace_destroy(s->document.universe);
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
    vivace_destroy(s->piece);
    vivace_destroy(s->beneath);
    s->piece = s->beneath = NULL;
}

bool stage_remember(stage *s, call *c, deed what) {
    if (history_continues(&s->history, what))
        return true;
    document before = s->document;
    NEED(stage_copy(s, c, s->document.universe, NULL, &before.universe));
    history_add(&s->history, &before, what);
    return true;
}

bool stage_replace(stage *s, call *c, vivace_universe *universe, deed what) {
    if (!stage_remember(s, c, what)) {
        vivace_destroy(universe);
        return false;
    }
    vivace_destroy(s->document.universe);
    s->document.universe = universe;
    s->unsaved |= what == EDITED;
    s->edition++;
    s->player.under_way = false;
    stage_touch(s);
    return true;
}

void stage_begin_job(stage *s, job *j) {
    vivace_options options = s->options;
    options.progress = NULL;
    (void)vivace_configure(j->universe, &options); /* the same options, so nothing is lost */
    if (s->closing)
        vivace_cancel(j->universe);
    j->next = s->jobs;
    s->jobs = j;
    stage_leave(s);
}

void stage_end_job(stage *s, job *j) {
    stage_enter(s, false);
    job **link = &s->jobs;
    while (*link != j)
        link = &(*link)->next;
    *link = j->next;
}

void stage_cancel_jobs(stage *s) {
    for (job *j = s->jobs; j; j = j->next)
        vivace_cancel(j->universe);
}
