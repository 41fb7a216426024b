/* The stage is all that the viewer holds. The page keeps only its camera, so reloading loses
 * nothing.
 *
 * One lock guards it. The player's thread has the lock while it advances, and gives way between
 * steps, and within a long one, when a call is waiting. Frames are made to wait in proportion to
 * what the last one cost, so that watching takes only a small share of the engine's time.
 *
 * Work that may be long, such as reading a file or identifying, is a job: it runs without the lock
 * on a universe of its own, and can be cancelled. */
#pragma once

#include <pthread.h>
#include <stdatomic.h>

#include "call.h"
#include "history.h"

typedef struct player {
    bool playing;
    int64_t rate, exponent; /* steps a second, or 0 for full speed, of 2^exponent generations */
    bool rising;            /* the steps grow, by `doublings`; at full speed they always do */
    int doublings;
    bool under_way; /* towards `goal` */
    bool replaying; /* that is the way back from a later generation */
    vivace_int goal;
    double started;       /* to play at this speed */
    double due, doubled;  /* when the next step is, and when one was last made longer */
    double unmarked;      /* seconds of running since the last waypoint */
    double waypoint_cost; /* seconds that the last one took */
    char trouble[1024];   /* why it stopped by itself */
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

    shelf shelf;
    document document;
    history history;
    uint64_t version;           /* counts changes */
    uint64_t edition;           /* counts those that may touch the name, rule or comments */
    int64_t edits, saved_edits; /* so far, and when the document was last saved or opened */
    /* After a paste or a move: the cells that were put down, and the pattern without them, so that
     * they can move on without harm to what they cover. Otherwise NULL. */
    vivace_universe *piece, *beneath;
    player player;
    screen screen;
} stage;

/* Takes the universe's cells and its memory budget. Returns NULL with the call's reason set. */
stage *stage_open(call *c, vivace_universe *universe, const char *name,
                  const vivace_options *options);

/* Cancels the jobs, and stops the player for good. */
void stage_halt(stage *s);
void stage_close(stage *s);

void stage_enter(stage *s, bool for_frame);
void stage_leave(stage *s);

/* Whether an advance should stop for now. */
bool stage_is_wanted(const stage *s);

bool stage_is_hashing(const stage *s);

/* Gives the document its share of the memory. */
bool stage_allow(stage *s, call *c, bool to_run);

/* Comes before an advance, and keeps the document to go back to. */
bool stage_prepare_to_run(stage *s, call *c);

/* Makes this the document's universe, and keeps the old one to go back to. */
void stage_replace(stage *s, vivace_universe *universe, deed what);

/* Undoes or redoes a deed, if there is one. */
void stage_travel(stage *s, bool forwards);

/* Notes that the cells have changed. */
void stage_touch(stage *s);

/* A job leaves the stage when it begins, and enters again when it ends. */
bool stage_begin_job(stage *s, call *c, vivace_universe *universe);
void stage_end_job(stage *s, vivace_universe *universe);
