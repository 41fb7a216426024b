/* What every command works with: its arguments, a universe that Ctrl-C cancels, and the places
 * where the pattern and the results go. Whatever fails has said why. */
#pragma once

#include <stdio.h>

#include "command.h"
#include "progress.h"

typedef struct session {
    const arguments *arguments;
    vivace_universe *universe;
    vivace_options options;
    const char *output; /* for the pattern: a path, "-" or NULL */
    FILE *results;      /* standard error if the pattern takes standard output */
    progress_line progress;
    bool loaded;
    /* Asked during an advance, which stops as if cancelled if the answer is true. May be NULL. */
    bool (*wants_pause)(void *asker, const vivace_int *generation);
    void *asker;
    bool abandoned; /* by the reader of standard output */
} session;

/* Makes a session, lets the command perform in it, and ends it. */
exit_status session_perform(const command *chosen, const arguments *read);

/* Turns a library call's status into the program's. */
exit_status session_check(session *s, vivace_status status);

/* How often the user has asked to stop. */
int session_interruptions(void);

/* Refuses a place that cannot be written, before any work is done. */
exit_status session_choose_output(session *s, const char *output);

/* Loads the operand. */
exit_status session_load(session *s);

/* Sets the rule that the options give, for a command that loads nothing. */
exit_status session_set_rule(session *s);

exit_status session_save(session *s);

/* Fails if results could not be written. */
exit_status session_check_results(session *s);
