#include "progress.h"

#include <stdio.h>
#include <stdlib.h>
#include <time.h>

static const double DELAY = 1;
static const double INTERVAL = 0.09;
static const char ERASE_REST[] = "\x1B[K";

double seconds_now(void) {
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (double)now.tv_sec + (double)now.tv_nsec * 1e-9;
}

static double roughly(const vivace_int *number) {
    char text[VIVACE_INT_TEXT];
    return strtod(vivace_int_text(number, text), NULL);
}

void progress_start(progress_line *line, const vivace_int *first, const vivace_int *generations) {
    line->started = line->updated = seconds_now();
    line->first = roughly(first);
    line->generations = roughly(generations);
}

void progress_update(progress_line *line, const vivace_int *generation, const char *engine) {
    double now = seconds_now();
    if (now - line->updated < INTERVAL)
        return;
    line->updated = now;
    (void)fflush(stdout);
    if (!line->enabled || now - line->started < DELAY)
        return;
    double reached = roughly(generation);
    double done = reached - line->first;
    (void)fprintf(stderr, "\rgeneration %.15g (%.1f%%), %.3g a second, %s%s", reached,
                  100 * done / line->generations, done / (now - line->started), engine, ERASE_REST);
    line->visible = true;
}

void progress_erase(progress_line *line) {
    if (line->visible)
        (void)fprintf(stderr, "\r%s", ERASE_REST);
    line->visible = false;
}
