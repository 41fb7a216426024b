/* The line on a terminal that tells how a long run is going. It appears after a second. */
#pragma once

#include "vivace.h"

typedef struct progress_mark {
    double time, done;
} progress_mark;

typedef struct progress_line {
    bool enabled, visible;
    const char *unit; /* what is counted, or NULL for generations */
    double started, updated;
    vivace_int first;
    double generations;         /* roughly */
    progress_mark older, newer; /* the rate is that since `older`, as a run's pace changes */
} progress_line;

/* Seconds on a monotonic clock. */
double seconds_now(void);

/* Infinite where the number is too large. */
long double roughly(const vivace_int *number);

void progress_start(progress_line *line, const vivace_int *first, const vivace_int *last);

/* Also writes out the results that are waiting. Cheap enough to call after every generation. */
void progress_update(progress_line *line, const vivace_progress *progress);

void progress_erase(progress_line *line);
