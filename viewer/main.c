/* vivace view: serves the page until it is interrupted. */
#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <spawn.h>
#include <string.h>
#include <unistd.h>

#include "arguments.h"
#include "companions.h"
#include "dispatch.h"
#include "rescue.h"
#include "server.h"

/* In a session of its own, so that Ctrl-C leaves the browser open. */
static void open_browser(server *http, const sigset_t *usual_signals) {
    char address[80];
    (void)snprintf(address, sizeof address, "http://127.0.0.1:%u/%s", http->port,
                   http->gate.ticket);
    http->gate.ticket_valid = true;
    posix_spawnattr_t attributes;
    posix_spawnattr_init(&attributes);
    posix_spawnattr_setsigmask(&attributes, usual_signals);
    posix_spawnattr_setflags(&attributes, POSIX_SPAWN_SETSID | POSIX_SPAWN_SETSIGMASK);
    posix_spawn_file_actions_t streams;
    posix_spawn_file_actions_init(&streams);
    for (int stream = 0; stream < 3; stream++)
        posix_spawn_file_actions_addopen(&streams, stream, "/dev/null", O_RDWR, 0);
    (void)signal(SIGCHLD, SIG_IGN);
    pid_t child = 0;
    char *words[] = {"xdg-open", address, NULL};
    if (posix_spawnp(&child, words[0], &streams, &attributes, words, environ) != 0)
        complain(DONE, "found no xdg-open to start a browser; open the address yourself");
    posix_spawn_file_actions_destroy(&streams);
    posix_spawnattr_destroy(&attributes);
}

static exit_status serve(session *s, stage *shown, uint16_t port, const sigset_t *usual_signals) {
    server http = {0};
    exit_status status = INTERRUPTED;
    if (server_start(&http, shown, port)) {
        printf("http://127.0.0.1:%u/%s/\n", http.port, http.gate.token);
        (void)fflush(stdout);
        if (!s->arguments->given[OPTION_QUIET])
            complain(DONE, "the viewer is at that address until you press Ctrl-C");
        if (!s->arguments->given[OPTION_NO_OPEN])
            open_browser(&http, usual_signals);
        while (session_interruptions() == 0)
            sigsuspend(usual_signals);
    } else {
        status = complain(FAILED, "cannot listen on port %u: %s", port, strerror(errno));
    }
    stage_halt(shown);
    server_stop(&http);
    return status;
}

/* Straight from the document, as there may be no room for a copy. */
static void keep_edits(const session *s, stage *shown) {
    session last = *s;
    last.universe = shown->document.universe;
    (void)stage_allow(shown, &(call){0}, false);
    rescue(&last, &(checkpoint){0});
}

static exit_status view(session *s) {
    const char *operand = s->arguments->operand;
    char *const *values = s->arguments->values;
    uint64_t port = 0;
    TRY(values[OPTION_PORT] ? parse_word_count("--port", values[OPTION_PORT], 0, &port) : DONE);
    if (port > UINT16_MAX)
        return complain(WRONG_USAGE, "--port must be at most %d", UINT16_MAX);
    TRY(operand ? session_load(s) : session_set_rule(s));

    sigset_t all;
    sigset_t usual;
    sigfillset(&all);
    pthread_sigmask(SIG_BLOCK, &all, &usual); /* signals are for this thread alone */
    const char *name = operand && strcmp(operand, "-") != 0 ? basename(operand) : "";
    call opening = {0};
    stage *shown = stage_open(&opening, s->universe, name, &s->options);
    if (!shown)
        return complain(FAILED, "cannot view the pattern: %s", opening.reason);
    exit_status status = serve(s, shown, (uint16_t)port, &usual);
    pthread_sigmask(SIG_SETMASK, &usual, NULL);
    if (shown->edits != shown->saved_edits)
        keep_edits(s, shown);
    stage_close(shown);
    return status;
}

static struct poptOption options[] = {
    {"port", 0, POPT_ARG_STRING, NULL, OPTION_PORT, "listen here (default: 0, any free port)", "N"},
    {"no-open", 0, POPT_ARG_NONE, NULL, OPTION_NO_OPEN, "only print the address", NULL},
    POPT_TABLEEND,
};

int main(int argc, const char **argv) {
    static const command VIEW = {VIEW_COMMAND_TEXT, .options = options, .perform = view};
    static const command *const COMMANDS[] = {&VIEW, NULL};
    static const program VIEWER = {"vivace", "starts this program to view a pattern", COMMANDS};
    return (int)dispatch(&VIEWER, argc - 1, argv + 1);
}
