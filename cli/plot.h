/* A graph of population over time, as SVG. Whatever fails has said why. */
#pragma once

#include "session.h"

enum { PLOT_COLUMNS = 1024 };

/* However many samples there are, each column keeps only its lowest and highest. */
typedef struct plot {
    const char *path; /* NULL for no plot */
    vivace_int first;
    long double span;
    struct plot_column {
        bool used;
        struct plot_point {
            long double time, population; /* time counts from `first` */
        } low, high;
    } * columns; /* PLOT_COLUMNS + 1 */
} plot;

/* Refuses a place that cannot be written, before any work is done. `path` may be NULL. */
exit_status plot_choose(plot *p, session *s, const char *path);

/* Sets the generations that the graph covers, and the step between samples if that is 0. */
void plot_start(plot *p, const vivace_int *first, const vivace_int *last, vivace_int *step);

exit_status plot_sample(plot *p, session *s);
exit_status plot_save(plot *p, session *s);
void plot_release(plot *p);
