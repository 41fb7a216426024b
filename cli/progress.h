/* The line on a terminal that tells how a long run is going. It appears after a second. */
#pragma once

#include "vivace.h"

typedef struct progress_line {
    bool enabled, visible;
    double started, updated;
    double first, generations; /* roughly: where the run starts, and how long it is */
} progress_line;

/* Seconds on a monotonic clock. */
double seconds_now(void);

void progress_start(progress_line *line, const vivace_int *first, const vivace_int *generations);

/* Also writes out the results that are waiting. Cheap enough to call after every generation. */
void progress_update(progress_line *line, const vivace_int *generation, const char *engine);

void progress_erase(progress_line *line);
