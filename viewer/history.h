/* Undo, redo and going back in time.
 *
 * A moment is the document from just before a deed. Advances in a row are one deed, and so are
 * steps back. To reach an earlier generation, the pattern is run again from the latest moment
 * before it at which time began to pass, or from a waypoint that a run has left since. Edits clear
 * the waypoints, so none lies before an edit. */
#pragma once

#include "shelf.h"

enum { MOST_MOMENTS = 200, MOST_WAYPOINTS = 8, NAME_SIZE = 200 };

typedef struct document {
    vivace_universe *universe;
    char name[NAME_SIZE];
    vivace_int start; /* the generation at which it was opened */
    bool has_run;     /* so the universe may hold an engine, which takes more memory than a copy */
} document;

typedef enum deed { EDITED, OPENED, ADVANCED, REWOUND } deed;

typedef struct moment {
    document document;
    deed deed;
} moment;

/* Moments from `done` on have been undone, and hold the document from after their deed. */
typedef struct history {
    shelf *shelf;
    moment moments[MOST_MOMENTS + 1];
    size_t done, count;
    vivace_universe *waypoints[MOST_WAYPOINTS + 1]; /* the earliest first */
    size_t waypoint_count;
} history;

/* Keeps the document's universe. Forgets what was undone, and the oldest if need be. */
void history_add(history *h, const document *before, deed what);

/* Whether a deed would only carry on the last one, and needs no moment. */
bool history_continues(const history *h, deed what);

/* Swaps `now` with the document before or after it, which must exist. */
void history_travel(history *h, document *now, bool forwards);

/* Keeps the universe, if there is room. */
void history_add_waypoint(history *h, vivace_universe *waypoint);

/* Where to start from for an earlier generation; NULL if nowhere. */
vivace_universe *history_find(history *h, const vivace_int *generation);

/* Drops the waypoints after a generation, or all if it is NULL. */
void history_drop_waypoints(history *h, const vivace_int *after);
