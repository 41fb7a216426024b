#include "session.h"

#include <errno.h>
#include <poll.h>
#include <signal.h>
#include <string.h>
#include <sys/stat.h>
#include <time.h>
#include <unistd.h>

#include "arguments.h"

static vivace_universe *_Atomic cancellable;
static volatile sig_atomic_t caught_signal;
static _Atomic int interruptions;
static _Atomic time_t interrupted_at; /* in milliseconds */

/* A signal that follows another at once is its echo, as from `timeout` or a closing terminal, and
 * must not cancel the save that the first one started. */
static void on_signal(int number) {
    enum { ECHO_MS = 500 };
    struct timespec clock;
    clock_gettime(CLOCK_MONOTONIC, &clock);
    time_t now = clock.tv_sec * 1000 + clock.tv_nsec / 1000000;
    if (interruptions > 0 && now - interrupted_at < ECHO_MS)
        return;
    interrupted_at = now;
    interruptions++;
    caught_signal = number;
    vivace_universe *universe = cancellable;
    if (universe) /* NOLINTNEXTLINE(bugprone-signal-handler): one atomic store */
        vivace_cancel(universe);
}

/* Cancelling lets a save remove its unfinished file. Without SA_RESTART, waits end at once. */
static void catch_signals(vivace_universe *universe) {
    cancellable = universe;
    struct sigaction cancel = {.sa_handler = on_signal};
    struct sigaction hang_up;
    sigfillset(&cancel.sa_mask);
    sigaction(SIGINT, &cancel, NULL);
    sigaction(SIGTERM, &cancel, NULL);
    if (sigaction(SIGHUP, NULL, &hang_up) == 0 && hang_up.sa_handler != SIG_IGN)
        sigaction(SIGHUP, &cancel, NULL);
    (void)signal(SIGPIPE, SIG_IGN);
    (void)signal(SIGXFSZ, SIG_IGN);
}

int session_interruptions(void) {
    return interruptions;
}

static bool on_progress(const vivace_progress *progress, void *user) {
    session *s = user;
    progress_update(&s->progress, progress);
    return !s->wants_pause || !s->wants_pause(s->asker, progress->generation);
}

/* Such as `head`, which has all it wants and needs no message. */
static bool reader_has_left(session *s) {
    struct pollfd output = {STDOUT_FILENO, POLLOUT, 0};
    s->abandoned = poll(&output, 1, 0) > 0 && (output.revents & POLLERR);
    return s->abandoned;
}

static exit_status fail(session *s, exit_status status, const char *message) {
    progress_erase(&s->progress);
    (void)fflush(stdout);
    if (!s->loaded)
        return complain(status, "%s", message);
    vivace_int generation;
    char text[VIVACE_INT_TEXT];
    vivace_generation(s->universe, &generation);
    return complain(status, status == INTERRUPTED ? "%s at generation %s" : "%s (at generation %s)",
                    message, vivace_int_text(&generation, text));
}

exit_status session_check(session *s, vivace_status status) {
    if (status == VIVACE_OK)
        return DONE;
    return fail(s,
                status == VIVACE_CANCELLED      ? INTERRUPTED
                : status == VIVACE_BAD_ARGUMENT ? WRONG_USAGE
                                                : FAILED,
                vivace_message(s->universe));
}

exit_status session_check_results(session *s) {
    if (!ferror(s->results))
        return DONE;
    if (caught_signal)
        return fail(s, INTERRUPTED, "interrupted");
    int error = errno;
    progress_erase(&s->progress);
    return reader_has_left(s) ? FAILED
                              : complain(FAILED, "cannot write the results: %s", strerror(error));
}

static bool is_standard_output(const char *path) {
    struct stat named;
    struct stat standard;
    return strcmp(path, "-") == 0 ||
           (strcmp(path, "/dev/null") != 0 && stat(path, &named) == 0 &&
            fstat(STDOUT_FILENO, &standard) == 0 && named.st_dev == standard.st_dev &&
            named.st_ino == standard.st_ino);
}

exit_status session_choose_output(session *s, const char *output) {
    s->output = output;
    if (!output)
        return DONE;
    if (is_standard_output(output))
        s->results = stderr;
    return strcmp(output, "-") == 0 ? DONE
                                    : session_check(s, vivace_check_save(s->universe, output));
}

exit_status session_load(session *s) {
    const char *path = s->arguments->operand;
    const char *rule = s->arguments->values[OPTION_RULE];
    TRY(session_check(s, strcmp(path, "-") == 0
                             ? vivace_load_fd(s->universe, STDIN_FILENO, "<stdin>", rule)
                             : vivace_load(s->universe, path, rule)));
    s->loaded = true;
    return DONE;
}

exit_status session_set_rule(session *s) {
    const char *rule = s->arguments->values[OPTION_RULE];
    return rule ? session_check(s, vivace_set_rule(s->universe, rule)) : DONE;
}

exit_status session_save(session *s) {
    progress_erase(&s->progress);
    if (!s->output)
        return DONE;
    vivace_status status = strcmp(s->output, "-") == 0
                               ? vivace_save_fd(s->universe, STDOUT_FILENO, "rle")
                               : vivace_save(s->universe, s->output);
    if (status == VIVACE_IO_FAILED && s->results == stderr && reader_has_left(s))
        return FAILED;
    return session_check(s, status);
}

static exit_status perform(const command *chosen, session *s) {
    s->options = vivace_defaults();
    s->options.progress = on_progress;
    s->options.user = s;
    TRY(parse_library_options(s->arguments, &s->options));
    TRY(session_check(s, vivace_configure(s->universe, &s->options)));
    TRY(chosen->perform(s));
    (void)fflush(s->results);
    return session_check_results(s);
}

exit_status session_perform(const command *chosen, const arguments *read) {
    session s = {.arguments = read, .universe = vivace_create(), .results = stdout};
    if (!s.universe)
        return complain(FAILED, "out of memory");
    s.progress.enabled = !read->given[OPTION_QUIET] && isatty(STDERR_FILENO);
    catch_signals(s.universe);
    exit_status status = perform(chosen, &s);
    cancellable = NULL;
    vivace_destroy(s.universe);
    if (status == INTERRUPTED && caught_signal != SIGINT) {
        (void)signal(caught_signal, SIG_DFL);
        (void)raise(caught_signal);
    }
    return status;
}
