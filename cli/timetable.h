/* Where and when a long job saves its checkpoints, and what it does if it cannot. */
#pragma once

#include "session.h"

typedef struct timetable {
    const char *path; /* NULL if the job keeps none */
    bool exists;
    double interval; /* in seconds; 0 for the default */
    double due;      /* on seconds_now()'s clock */
} timetable;

#define TIMETABLE_OPTIONS                                                                          \
    {"checkpoint",                                                                                 \
     0,                                                                                            \
     POPT_ARG_STRING,                                                                              \
     NULL,                                                                                         \
     OPTION_CHECKPOINT,                                                                            \
     "save here at intervals, and resume from here when run again",                                \
     "FILE"},                                                                                      \
    {                                                                                              \
        "checkpoint-every", 0, POPT_ARG_STRING, NULL, OPTION_CHECKPOINT_EVERY,                     \
            "such as 30s, 10m or 2h (default: a minute, or more if saving is slow)", "TIME"        \
    }

/* Reads the options, and refuses a path that is no plain file. */
exit_status timetable_read(timetable *t, const arguments *read);

/* Starts an interval, after a save that took this long. */
void timetable_restart(timetable *t, double save_seconds);

bool timetable_is_due(const timetable *t);

/* Like session_check(), for a save on the way. One that fails is no reason to give up the job, as
 * the old checkpoint is still whole. */
exit_status timetable_check(session *s, vivace_status status);
