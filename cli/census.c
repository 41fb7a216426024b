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

static const char DEFAULT_SEED[] = "k_vivace";
static const double DEFAULT_INTERVAL = 60;

typedef struct search {
    session *s;
    vivace_census *census;
    census_counter *count;
    void *user; /* of `count` */
    uint64_t first, soups;
    const char *checkpoint; /* or NULL */
    double interval, due;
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
    job->checkpoint = values[OPTION_CHECKPOINT];
    if (!values[OPTION_CHECKPOINT_EVERY])
        return DONE;
    if (!job->checkpoint)
        return complain(WRONG_USAGE, "--checkpoint-every needs --checkpoint FILE");
    return parse_seconds("--checkpoint-every", values[OPTION_CHECKPOINT_EVERY], &job->interval);
}

/* Merging refuses a checkpoint of another census, which is then not overwritten either. */
static exit_status resume(search *job) {
    struct stat found;
    bool exists = stat(job->checkpoint, &found) == 0;
    if (strcmp(job->checkpoint, "-") == 0 || (exists && !S_ISREG(found.st_mode)))
        return complain(WRONG_USAGE, "--checkpoint needs a plain file, not \"%s\"",
                        job->checkpoint);
    if (!exists || found.st_size == 0)
        return session_check(job->s, vivace_census_save_file(job->census, job->checkpoint));
    size_t size = (size_t)found.st_size;
    FILE *file = fopen(job->checkpoint, "rb");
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
    return fault ? complain(FAILED, "cannot resume from %s: %s", job->checkpoint, fault) : DONE;
}

static bool checkpoint_is_due(void *asker, const vivace_int *soups) {
    (void)soups;
    const search *job = asker;
    return job->checkpoint && seconds_now() >= job->due;
}

exit_status census_count_here(void *user, vivace_census *census, uint64_t first, uint64_t count) {
    vivace_status status = vivace_census_run(census, first, count);
    return status == VIVACE_CANCELLED ? INTERRUPTED : session_check(user, status);
}

static exit_status count_soups(search *job) {
    session *s = job->s;
    if (job->checkpoint)
        TRY(resume(job));
    uint64_t resumed = vivace_census_soups(job->census);
    vivace_int bounds[2];
    vivace_int_set(&bounds[0], (int64_t)resumed);
    vivace_int_set(&bounds[1], (int64_t)job->soups);
    progress_start(&s->progress, &bounds[0], &bounds[1]);
    s->progress.unit = "soup";
    s->wants_pause = checkpoint_is_due;
    s->asker = job;
    double start = seconds_now();
    exit_status status = INTERRUPTED;
    while (status == INTERRUPTED && session_interruptions() == 0) {
        job->due = seconds_now() + job->interval;
        status = job->count(job->user, job->census, job->first, job->soups);
        if (status != INTERRUPTED)
            TRY(status);
        if (job->checkpoint)
            TRY(session_check(s, vivace_census_save_file(job->census, job->checkpoint)));
    }
    progress_erase(&s->progress);
    TRY(report_census(s, job->census, vivace_census_soups(job->census) - resumed,
                      seconds_now() - start));
    (void)fflush(s->results);
    return status == DONE ? DONE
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
    const char *rule = s->arguments->values[OPTION_RULE];
    search job = {.s = s, .count = count, .user = user, .interval = DEFAULT_INTERVAL};
    TRY(read_options(&job));
    if (rule)
        TRY(session_check(s, vivace_set_rule(s->universe, rule)));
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
    {"checkpoint", 0, POPT_ARG_STRING, NULL, OPTION_CHECKPOINT,
     "save the counts here at intervals, and resume from them", "FILE"},
    {"checkpoint-every", 0, POPT_ARG_STRING, NULL, OPTION_CHECKPOINT_EVERY,
     "the interval, such as 30s or 2h (default: 1m)", "TIME"},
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
