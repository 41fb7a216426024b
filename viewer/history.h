/* Undo, redo and going back in time.
 *
 * A moment is a copy of the document from just before a deed. Advances in a row are one deed, and
 * so are steps back. To reach an earlier generation, the pattern is run again from the latest
 * moment before it at which time began to pass, or from one of two waypoints that a long run
 * leaves. Edits clear the waypoints, so none lies before an edit. */
#pragma once

#include "vivace.h"

enum { MOST_MOMENTS = 200, NAME_SIZE = 200 };

typedef struct document {
    vivace_universe *universe;
    char name[NAME_SIZE];
    vivace_int start; /* the generation at which it was opened */
} document;

typedef enum deed { EDITED, OPENED, ADVANCED, REWOUND } deed;

typedef struct moment {
    document document;
    deed deed;
} moment;

/* Moments from `done` on have been undone, and hold the document from after their deed. */
typedef struct history {
    moment moments[MOST_MOMENTS + 1];
    size_t done, count;
    vivace_universe *waypoints[2]; /* the older first; may be NULL */
    size_t memory_limit;
} history;

/* Takes over the document's universe. Forgets what was undone, and the oldest if need be. */
void history_add(history *h, const document *before, deed what);

/* Whether a deed would only carry on the last one, and needs no moment. */
bool history_continues(const history *h, deed what);

/* Swaps `now` with the document before or after it, which must exist. */
void history_travel(history *h, document *now, bool forwards);

/* Takes over the universe. */
void history_add_waypoint(history *h, vivace_universe *waypoint);

/* Where to start from for an earlier generation; NULL if nowhere. Drops later waypoints. */
vivace_universe *history_find(history *h, const vivace_int *generation);

void history_release(history *h);
