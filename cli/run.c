/* vivace run: advance a pattern, and describe or save it. */
#include <unistd.h>

#include "arguments.h"
#include "plot.h"
#include "report.h"
#include "rescue.h"
#include "soup.h"

typedef struct job {
    session *session;
    checkpoint checkpoint;
    plot plot;
    vivace_int first; /* the pattern's own generation, even when a checkpoint is resumed */
    vivace_int now, target;
    vivace_int step; /* between samples; 0 for none */
    double seconds;  /* spent advancing */
    bool advanced, saved;
} job;

static bool wants_pause(void *asker, const vivace_int *generation) {
    return checkpoint_is_due(asker, generation);
}

static exit_status advance_to(job *j, const vivace_int *goal) {
    session *s = j->session;
    while (vivace_int_compare(&j->now, goal) < 0) {
        if (checkpoint_is_due(&j->checkpoint, &j->now))
            TRY(timetable_check(s, checkpoint_save(&j->checkpoint, s)));
        vivace_int left;
        vivace_int_subtract(&left, goal, &j->now);
        double start = seconds_now();
        vivace_status status = vivace_advance_big(s->universe, &left);
        j->seconds += seconds_now() - start;
        vivace_generation(s->universe, &j->now);
        j->advanced |= vivace_int_compare(&j->now, &s->progress.first) != 0;
        if (status != VIVACE_CANCELLED || session_interruptions() > 0)
            TRY(session_check(s, status));
    }
    return DONE;
}

/* Moves `sample` by whole steps to the last place that is not past `limit`. */
static void skip_samples(vivace_int *sample, const vivace_int *step, const vivace_int *limit) {
    for (bool moved = true; moved;) {
        vivace_int stride = *step;
        vivace_int next;
        moved = false;
        while (vivace_int_add(&next, sample, &stride) && vivace_int_compare(&next, limit) <= 0) {
            *sample = next;
            vivace_int_add(&stride, &stride, &stride);
            moved = true;
        }
    }
}

static bool prints_series(const job *j) {
    return j->session->arguments->given[OPTION_EVERY];
}

static exit_status take_sample(job *j, bool first) {
    TRY(plot_sample(&j->plot, j->session));
    return prints_series(j) ? report_sample(j->session, j->seconds, first) : DONE;
}

/* Samples this generation, those that an unbroken run would sample after it, and the last. */
static exit_status run_series(job *j) {
    session *s = j->session;
    if (prints_series(j) && isatty(fileno(s->results)))
        s->progress.enabled = false; /* the series is its own progress */
    vivace_expect(s->universe, s->progress.generations);
    vivace_int sample = j->first;
    skip_samples(&sample, &j->step, &j->now);
    TRY(take_sample(j, true));
    while (vivace_int_compare(&j->now, &j->target) < 0) {
        vivace_int_add(&sample, &sample, &j->step);
        TRY(advance_to(j, vivace_int_compare(&sample, &j->target) < 0 ? &sample : &j->target));
        TRY(take_sample(j, false));
        progress_update(&s->progress, &(vivace_progress){.generation = &j->now,
                                                         .memory = vivace_memory_used(s->universe),
                                                         .engine = vivace_engine(s->universe)});
    }
    return DONE;
}

static exit_status parse_options(job *j) {
    session *s = j->session;
    char *const *values = s->arguments->values;
    if (!values[OPTION_GENERATIONS] && !values[OPTION_TO])
        return complain(WRONG_USAGE, "run needs -n, the number of generations, or --to; "
                                     "-n 0 only describes or converts the pattern");
    if (values[OPTION_GENERATIONS] && values[OPTION_TO])
        return complain(WRONG_USAGE, "give -n or --to, not both");
    TRY(values[OPTION_TO] ? parse_count("--to", values[OPTION_TO], 0, &j->target)
                          : parse_count("-n", values[OPTION_GENERATIONS], 0, &j->target));
    if (values[OPTION_EVERY])
        TRY(parse_count("--every", values[OPTION_EVERY], 1, &j->step));
    TRY(session_choose_output(s, values[OPTION_OUTPUT]));
    TRY(plot_choose(&j->plot, s, values[OPTION_PLOT]));
    return checkpoint_choose(&j->checkpoint, s);
}

static exit_status refuse_if_past(const job *j, const char *name) {
    if (vivace_int_compare(&j->now, &j->target) <= 0)
        return DONE;
    char now[VIVACE_INT_TEXT];
    char target[VIVACE_INT_TEXT];
    return complain(FAILED,
                    "%s is at generation %s, already past %s; a pattern cannot run backwards", name,
                    vivace_int_text(&j->now, now), vivace_int_text(&j->target, target));
}

static exit_status load_or_make(session *s) {
    if (soup_is_operand(s)) {
        TRY(soup_make(s));
        s->loaded = true;
        return DONE;
    }
    if (s->arguments->given[OPTION_SEED] || s->arguments->given[OPTION_DENSITY])
        return complain(WRONG_USAGE,
                        "--seed and --density need a size such as 256x256 in place of the file");
    return session_load(s);
}

static exit_status load(job *j) {
    session *s = j->session;
    TRY(load_or_make(s));
    TRY(session_choose_output(s, s->output)); /* again, since the rule may rule out a format */
    if (j->checkpoint.file.path)
        TRY(session_check(s, vivace_check_save(s->universe, j->checkpoint.file.path)));
    vivace_generation(s->universe, &j->first);
    j->now = j->first;
    if (!s->arguments->given[OPTION_TO])
        vivace_int_add(&j->target, &j->target, &j->first);
    TRY(refuse_if_past(j, "the pattern"));
    TRY(checkpoint_resume(&j->checkpoint, s));
    vivace_generation(s->universe, &j->now);
    return refuse_if_past(j, j->checkpoint.file.path);
}

static exit_status perform(job *j) {
    session *s = j->session;
    TRY(parse_options(j));
    TRY(load(j));
    progress_start(&s->progress, &j->now, &j->target);
    if (j->plot.path)
        plot_start(&j->plot, &j->now, &j->target, &j->step);
    TRY(j->step.size ? run_series(j) : advance_to(j, &j->target));
    if (j->checkpoint.file.path) /* without an output, it is all that is kept of the run */
        TRY((s->output ? timetable_check : session_check)(s, checkpoint_save(&j->checkpoint, s)));
    TRY(session_save(s));
    j->saved = s->output != NULL;
    TRY(plot_save(&j->plot, s));
    return prints_series(j) ? DONE : report_summary(s, j->seconds);
}

static exit_status run(session *s) {
    job j = {.session = s};
    s->wants_pause = wants_pause;
    s->asker = &j.checkpoint;
    exit_status status = perform(&j);
    s->wants_pause = NULL;
    s->asker = NULL;
    if (status != DONE && j.advanced && !j.saved && (j.checkpoint.file.path || !s->abandoned))
        rescue(s, &j.checkpoint);
    checkpoint_release(&j.checkpoint);
    plot_release(&j.plot);
    return status;
}

static struct poptOption options[] = {
    {"generations", 'n', POPT_ARG_STRING, NULL, OPTION_GENERATIONS,
     "advance this many, such as 1000, 1e6 or 2^20; 0 only describes or converts", "N"},
    {"to", 0, POPT_ARG_STRING, NULL, OPTION_TO, "advance to this generation, in place of -n", "G"},
    {"output", 'o', POPT_ARG_STRING, NULL, OPTION_OUTPUT,
     "save as .rle, .mc, .cells or .lif, each also with .gz; - is RLE on standard output", "FILE"},
    {"every", 0, POPT_ARG_STRING, NULL, OPTION_EVERY, "print the population every K generations",
     "K"},
    {"plot", 0, POPT_ARG_STRING, NULL, OPTION_PLOT, "draw the population over time", "FILE.svg"},
    TIMETABLE_OPTIONS,
    {NULL, 0, POPT_ARG_INCLUDE_TABLE, soup_options, 0, NULL, NULL},
    POPT_TABLEEND,
};

const command RUN_COMMAND = {
    .name = "run",
    .operand = "PATTERN",
    .summary = "Advance a pattern from a file or standard input (-), or a soup (WxH)",
    .example = "vivace run acorn.rle -n 5206 -o ash.rle",
    .options = options,
    .perform = run,
};
