#include "timetable.h"

#include <string.h>
#include <sys/stat.h>

#include "arguments.h"

/* The default interval: at least these seconds, and this many times as long as a save takes. */
static const double LEAST_INTERVAL = 60;
static const double INTERVAL_PER_SAVE = 30;

exit_status timetable_read(timetable *t, const arguments *read) {
    const char *interval = read->values[OPTION_CHECKPOINT_EVERY];
    t->path = read->values[OPTION_CHECKPOINT];
    if (!t->path)
        return interval ? complain(WRONG_USAGE, "--checkpoint-every needs --checkpoint FILE")
                        : DONE;
    if (interval)
        TRY(parse_seconds("--checkpoint-every", interval, &t->interval));
    struct stat found;
    t->exists = stat(t->path, &found) == 0;
    if (strcmp(t->path, "-") == 0 || (t->exists && !S_ISREG(found.st_mode)))
        return complain(WRONG_USAGE, "--checkpoint needs a plain file, not \"%s\"", t->path);
    return DONE;
}

void timetable_restart(timetable *t, double save_seconds) {
    double slack = save_seconds * INTERVAL_PER_SAVE;
    double standard = slack > LEAST_INTERVAL ? slack : LEAST_INTERVAL;
    t->due = seconds_now() + (t->interval > 0 ? t->interval : standard);
}

bool timetable_is_due(const timetable *t) {
    return t->path && seconds_now() >= t->due;
}

exit_status timetable_check(session *s, vivace_status status) {
    if (status == VIVACE_OK || status == VIVACE_CANCELLED)
        return session_check(s, status);
    progress_erase(&s->progress);
    return complain(DONE, "going on without a new checkpoint: %s", vivace_message(s->universe));
}
