/* vivace census: count the objects that soups settle into. */
#include "census.h"

#include <errno.h>
#include <inttypes.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

#include "arguments.h"
#include "census_report.h"
#include "findings.h"
#include "timetable.h"

static const char DEFAULT_SEED[] = "k_vivace";

typedef struct search {
    session *s;
    vivace_census *census;
    census_counter *count;
    void *user; /* of `count` */
    uint64_t first, soups;
    timetable checkpoint;
} search;

static exit_status read_options(search *job) {
    const arguments *read = job->s->arguments;
    char *const *values = read->values;
    if (!values[OPTION_SOUPS])
        return complain(WRONG_USAGE, "census needs --soups N, as in: %s", CENSUS_COMMAND.example);
    if (read->given[OPTION_JSON] && read->given[OPTION_CSV])
        return complain(WRONG_USAGE, "choose one of --json and --csv");
    TRY(parse_word_count("--soups", values[OPTION_SOUPS], 0, &job->soups));
    if (values[OPTION_FIRST])
        TRY(parse_word_count("--first", values[OPTION_FIRST], 0, &job->first));
    return timetable_read(&job->checkpoint, read);
}

static vivace_status write_census(search *job) {
    char *data = NULL;
    size_t size = 0;
    vivace_status status = vivace_census_save(job->census, &data, &size);
    if (status != VIVACE_OK)
        return status;
    do /* again if the first signal came during the save */
        status = vivace_save_bytes(job->s->universe, job->checkpoint.path, data, size);
    while (status == VIVACE_CANCELLED && session_interruptions() < 2);
    free(data);
    return status;
}

static vivace_status save_checkpoint(search *job) {
    double start = seconds_now();
    vivace_status status = job->checkpoint.path ? write_census(job) : VIVACE_OK;
    timetable_restart(&job->checkpoint, seconds_now() - start);
    return status;
}

/* Merging refuses a checkpoint of another census, which is then not overwritten either. */
static exit_status resume(search *job) {
    const char *path = job->checkpoint.path;
    struct stat found;
    if (stat(path, &found) != 0 || found.st_size == 0)
        return session_check(job->s, save_checkpoint(job));
    size_t size = (size_t)found.st_size;
    FILE *file = fopen(path, "rb");
    char *data = file ? malloc(size) : NULL;
    const char *fault = data && fread(data, 1, size, file) == size ? NULL : strerror(errno);
    vivace_census *saved = NULL;
    if (!fault && (vivace_census_restore(job->s->universe, data, size, &saved) != VIVACE_OK ||
                   vivace_census_merge(job->census, saved) != VIVACE_OK))
        fault = vivace_message(job->s->universe);
    vivace_census_destroy(saved);
    free(data);
    if (file)
        (void)fclose(file);
    timetable_restart(&job->checkpoint, 0);
    return fault ? complain(FAILED, "cannot resume from %s: %s", path, fault)
                 : session_check(job->s, vivace_save_bytes(job->s->universe, path, NULL, 0));
}

static bool checkpoint_is_due(void *asker, const vivace_int *soups) {
    (void)soups;
    return timetable_is_due(asker);
}

exit_status census_count_here(void *user, vivace_census *census, uint64_t first, uint64_t count) {
    vivace_status status = vivace_census_run(census, first, count);
    return status == VIVACE_CANCELLED ? INTERRUPTED : session_check(user, status);
}

/* Gives INTERRUPTED without a message. */
static exit_status count_between_checkpoints(search *job) {
    while (session_interruptions() == 0) {
        exit_status status = job->count(job->user, job->census, job->first, job->soups);
        if (status != INTERRUPTED || session_interruptions() > 0)
            return status;
        TRY(timetable_check(job->s, save_checkpoint(job)));
    }
    return INTERRUPTED;
}

/* The soups that were counted are saved even after a failure, and reported even if that fails. */
static exit_status count_soups(search *job) {
    session *s = job->s;
    if (job->checkpoint.path)
        TRY(resume(job));
    uint64_t resumed = vivace_census_soups(job->census);
    vivace_int bounds[2];
    vivace_int_set(&bounds[0], (int64_t)resumed);
    vivace_int_set(&bounds[1], (int64_t)job->soups);
    progress_start(&s->progress, &bounds[0], &bounds[1]);
    s->progress.unit = "soup";
    s->wants_pause = checkpoint_is_due;
    s->asker = &job->checkpoint;
    double start = seconds_now();
    exit_status status = count_between_checkpoints(job);
    s->wants_pause = NULL;
    progress_erase(&s->progress);
    vivace_uncancel(s->universe);
    exit_status saved = session_check(s, save_checkpoint(job));
    if (status != DONE && status != INTERRUPTED)
        return status;
    TRY(report_census(s, job->census, vivace_census_soups(job->census) - resumed,
                      seconds_now() - start));
    (void)fflush(s->results);
    return status == DONE ? saved
                          : complain(INTERRUPTED, "interrupted after %" PRIu64 " soups",
                                     vivace_census_soups(job->census));
}

exit_status census_create(session *s, vivace_census **census) {
    char *const *values = s->arguments->values;
    vivace_limits limits;
    TRY(parse_limits(s, &limits));
    const char *seed = values[OPTION_SEED] ? values[OPTION_SEED] : DEFAULT_SEED;
    return session_check(
        s, vivace_census_create(s->universe, seed, values[OPTION_SYMMETRY], &limits, census));
}

exit_status census_perform(session *s, census_counter *count, void *user) {
    search job = {.s = s, .count = count, .user = user};
    TRY(read_options(&job));
    TRY(session_set_rule(s));
    TRY(census_create(s, &job.census));
    exit_status status = count_soups(&job);
    vivace_census_destroy(job.census);
    return status;
}

static exit_status census(session *s) {
    return census_perform(s, census_count_here, s);
}

static struct poptOption options[] = {
    {"soups", 0, POPT_ARG_STRING, NULL, OPTION_SOUPS, "how many to run, such as 1e6", "N"},
    {"seed", 0, POPT_ARG_STRING, NULL, OPTION_SEED,
     "the start of every soup's name, as on Catagolue (default: k_vivace)", "ROOT"},
    {"symmetry", 0, POPT_ARG_STRING, NULL, OPTION_SYMMETRY,
     "one of Catagolue's, such as C2_4, D4_+1, D8_1 or 8x32 (default: C1)", "NAME"},
    {"first", 0, POPT_ARG_STRING, NULL, OPTION_FIRST, "the first soup's index (default: 0)", "N"},
    {"csv", 0, POPT_ARG_NONE, NULL, OPTION_CSV, "print the objects as CSV", NULL},
    TIMETABLE_OPTIONS,
    LIMIT_OPTIONS("20,000"),
    POPT_TABLEEND,
};

const command CENSUS_COMMAND = {
    .name = "census",
    .operand = "",
    .summary = "Run Catagolue's soups, and count the objects that they leave",
    .example = "vivace census --soups 1e6 --symmetry C1 --seed k_mine",
    .options = options,
    .perform = census,
};
