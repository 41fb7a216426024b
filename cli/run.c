/* vivace run: advance a pattern, and describe or save it. */
#include <unistd.h>

#include "arguments.h"
#include "report.h"

static exit_status advance(session *s, const vivace_int *generations, double *seconds) {
    double start = seconds_now();
    vivace_status status = vivace_advance_big(s->universe, generations);
    *seconds += seconds_now() - start;
    return session_check(s, status);
}

/* Reports the first generation, every `step` after it, and the last. */
static exit_status run_series(session *s, vivace_int *left, const vivace_int *step) {
    s->progress.enabled &= !isatty(fileno(s->results)); /* where the series is its own progress */
    double seconds = 0;
    TRY(report_sample(s, seconds, true));
    while (left->size > 0) {
        if (vivace_int_compare(left, step) < 0)
            step = left;
        TRY(advance(s, step, &seconds));
        vivace_int_subtract(left, left, step);
        TRY(report_sample(s, seconds, false));
        vivace_int generation;
        vivace_generation(s->universe, &generation);
        progress_update(&s->progress, &generation, vivace_engine(s->universe));
    }
    return session_save(s);
}

static exit_status run(session *s) {
    char *const *values = s->arguments->values;
    if (!values[OPTION_GENERATIONS])
        return complain(WRONG_USAGE, "run needs -n, the number of generations; "
                                     "-n 0 only describes or converts the pattern");
    vivace_int generations;
    vivace_int step;
    TRY(parse_count("-n", values[OPTION_GENERATIONS], 0, &generations));
    if (values[OPTION_EVERY])
        TRY(parse_count("--every", values[OPTION_EVERY], 1, &step));
    TRY(session_choose_output(s, values[OPTION_OUTPUT]));
    TRY(session_load(s));

    vivace_int first;
    vivace_generation(s->universe, &first);
    progress_start(&s->progress, &first, &generations);
    if (values[OPTION_EVERY])
        return run_series(s, &generations, &step);
    double seconds = 0;
    TRY(advance(s, &generations, &seconds));
    TRY(session_save(s));
    return report_summary(s, seconds);
}

static struct poptOption options[] = {
    {"generations", 'n', POPT_ARG_STRING, NULL, OPTION_GENERATIONS,
     "advance this many, such as 1000, 1e6 or 2^20; 0 only describes or converts", "N"},
    {"output", 'o', POPT_ARG_STRING, NULL, OPTION_OUTPUT,
     "save as .rle, .cells or .lif, each also with .gz; - is RLE on standard output", "FILE"},
    {"every", 0, POPT_ARG_STRING, NULL, OPTION_EVERY, "print the population every K generations",
     "K"},
    POPT_TABLEEND,
};

const command RUN_COMMAND = {
    .name = "run",
    .operand = "PATTERN",
    .summary = "Advance a pattern from a file, or from standard input (-)",
    .example = "vivace run acorn.rle -n 5206 -o ash.rle",
    .options = options,
    .perform = run,
};
