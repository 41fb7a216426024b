#include "dispatch.h"

#include <errno.h>
#include <stdarg.h>
#include <string.h>
#include <unistd.h>

#include "arguments.h"
#include "session.h"
#include "typos.h"

exit_status complain(exit_status status, const char *format, ...) {
    char message[2 * VIVACE_INT_TEXT];
    va_list values;
    va_start(values, format);
    (void)vsnprintf(message, sizeof message, format, values);
    va_end(values);
    /* An argument that is quoted here must not steer the terminal. */
    for (char *at = message; *at; at++)
        if ((unsigned char)*at < ' ' || *at == 0x7F)
            *at = '?';
    (void)fprintf(stderr, "vivace: %s\n", message);
    return status;
}

static void print_overview(const program *self, FILE *to) {
    (void)fprintf(to, "%s %s.\n\nUsage: %s COMMAND [OPTION...]\n\n", self->name, self->summary,
                  self->name);
    for (const command *const *each = self->commands; *each; each++)
        (void)fprintf(to, "  %-8s %-9s %s\n", (*each)->name, (*each)->operand, (*each)->summary);
    (void)fputs("\nExamples:\n", to);
    for (const command *const *each = self->commands; *each; each++)
        (void)fprintf(to, "  %s\n", (*each)->example);
    (void)fprintf(to, "\n%s COMMAND --help lists the options, and %s --version the version.\n",
                  self->name, self->name);
}

static exit_status print_version(void) {
    (void)puts("vivace " VIVACE_VERSION);
    return DONE;
}

static const command *find_command(const program *self, const char *name) {
    const command *const *each = self->commands;
    while (*each && strcmp((*each)->name, name) != 0)
        each++;
    return *each;
}

static exit_status refuse_command(const program *self, const char *word) {
    typo t = {.word = word};
    for (const command *const *each = self->commands; *each; each++)
        typo_offer(&t, (*each)->name);
    if (word[0] == '-')
        complain(WRONG_USAGE, "\"%s\" must come after a command", word);
    else if (access(word, F_OK) == 0 || strchr(word, '.'))
        return complain(WRONG_USAGE, "unknown command \"%s\"; did you mean: %s run %s -n 100", word,
                        self->name, word);
    else if (t.meant)
        return complain(WRONG_USAGE, "unknown command \"%s\"; did you mean %s?", word, t.meant);
    else
        complain(WRONG_USAGE, "unknown command \"%s\"", word);
    (void)fputc('\n', stderr);
    print_overview(self, stderr);
    return WRONG_USAGE;
}

static exit_status perform(const program *self, const command *chosen, int count,
                           const char **words) {
    if (chosen->hand_over)
        return chosen->hand_over(words);
    arguments read;
    exit_status status = arguments_read(self->name, chosen, count, words, &read);
    if (status == DONE && !read.given[OPTION_HELP])
        status = read.given[OPTION_VERSION] ? print_version() : session_perform(chosen, &read);
    arguments_release(&read);
    return status;
}

static exit_status obey(const program *self, int count, const char **words) {
    if (count < 1) {
        print_overview(self, stderr);
        return WRONG_USAGE;
    }
    const char *word = words[0];
    if (strcmp(word, "--version") == 0)
        return print_version();
    if (strcmp(word, "--help") == 0 || strcmp(word, "-h") == 0 || strcmp(word, "help") == 0) {
        const command *topic = count > 1 ? find_command(self, words[1]) : NULL;
        if (topic)
            return perform(self, topic, 2, (const char *[]){NULL, topic->name, "--help", NULL} + 1);
        print_overview(self, stdout);
        return DONE;
    }
    const command *chosen = find_command(self, word);
    return chosen ? perform(self, chosen, count, words) : refuse_command(self, word);
}

exit_status dispatch(const program *self, int count, const char **words) {
    TRY(obey(self, count, words));
    return fflush(stdout) == 0 && !ferror(stdout)
               ? DONE
               : complain(FAILED, "cannot write: %s", strerror(errno));
}
