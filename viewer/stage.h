/* The stage is all that the viewer holds. The page keeps only its camera, so reloading loses
 * nothing.
 *
 * One lock guards it. The player's thread has the lock while it advances, and gives way between
 * steps, or within a long one, when a call is waiting. Frames are made to wait in proportion to
 * what the last one cost, so that watching takes only a small share of the engine's time.
 *
 * Work that may be long, such as reading a file or identifying, is a job: it runs without the lock
 * on a universe of its own, and can be cancelled. */
#pragma once

#include <pthread.h>
#include <stdatomic.h>

#include "call.h"
#include "history.h"

typedef struct job {
    vivace_universe *universe;
    struct job *next;
} job;

typedef struct player {
    bool playing;
    int64_t rate, exponent; /* steps a second, or 0 for full speed, of 2^exponent generations */
    int own_exponent;       /* at full speed */
    bool under_way;         /* towards `goal` */
    bool replaying;         /* that is the way back from a later generation */
    vivace_int goal;
    double due, doubled;     /* when the next step is, and when one was last made longer */
    double step_seconds;     /* spent on this step */
    double waypoint_seconds; /* of running, until the next waypoint */
    char trouble[1024];      /* why it stopped by itself */
    unsigned troubles;
} player;

/* What the page has been sent. Window point (0, 0) is the pixel of `anchor`. */
typedef struct screen {
    vivace_window *window;
    vivace_viewport anchor;
    int64_t serial;   /* of the last frame */
    uint64_t version; /* of the stage, in the window */
    call *call;       /* that strips go to */
    vivace_int population;
    uint64_t counted_version;
    double count_after;
} screen;

typedef struct stage {
    pthread_mutex_t lock;
    pthread_cond_t changed;
    pthread_t thread;
    atomic_int commands_waiting, frames_waiting;
    double frames_after;
    double patience_ends; /* for an advance that a command makes itself; otherwise 0 */
    bool closing;

    vivace_options options;
    job *jobs;
    document document;
    history history;
    uint64_t version; /* counts changes */
    uint64_t edition; /* counts those that may touch the name, rule or comments */
    bool unsaved;
    /* After a paste or a move: the cells that were put down, and the pattern without them, so that
     * they can move on without harm to what they cover. Otherwise NULL. */
    vivace_universe *piece, *beneath;
    player player;
    screen screen;
} stage;

/* Copies the universe. Returns NULL without memory or a thread. */
stage *stage_open(vivace_universe *universe, const char *name, const vivace_options *options);

/* Cancels the jobs, and stops the player for good. */
void stage_halt(stage *s);
void stage_close(stage *s);

void stage_enter(stage *s, bool for_frame);
void stage_leave(stage *s);

/* Whether an advance should stop for now. */
bool stage_is_wanted(const stage *s);

/* A new universe, empty if `from` is NULL. It is NULL after a failure. */
bool stage_copy(stage *s, call *c, vivace_universe *from, const vivace_rect *within,
                vivace_universe **copy);

/* Makes this the document's universe, and keeps the old one to go back to. Takes it over, even if
 * it fails. */
bool stage_replace(stage *s, call *c, vivace_universe *universe, deed what);

/* Keeps the document as it is now to go back to, unless the deed carries on the last. */
bool stage_remember(stage *s, call *c, deed what);

/* Notes that the cells have changed. */
void stage_touch(stage *s);

/* A job leaves the stage when it begins, and enters again when it ends. */
void stage_begin_job(stage *s, job *j);
void stage_end_job(stage *s, job *j);
void stage_cancel_jobs(stage *s);
