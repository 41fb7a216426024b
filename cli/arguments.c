#include "arguments.h"

#include <ctype.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>
#include <sys/stat.h>

#include "typos.h"

static struct poptOption shared_options[] = {
    {"rule", 'r', POPT_ARG_STRING, NULL, OPTION_RULE,
     "use this rule, such as B36/S23, HighLife or B3/S23:T80,50", "RULE"},
    {"rules", 0, POPT_ARG_STRING, NULL, OPTION_RULES, "where .rule files are", "DIR"},
    {"engine", 'e', POPT_ARG_STRING, NULL, OPTION_ENGINE, "use this engine (default: auto)",
     "NAME"},
    {"threads", 'j', POPT_ARG_STRING, NULL, OPTION_THREADS,
     "use at most this many (default: the cores available)", "N"},
    {"memory", 0, POPT_ARG_STRING, NULL, OPTION_MEMORY,
     "use at most this much, such as 512M or 4G (default: half of the machine's memory, and at "
     "most 3/4 of a cgroup's limit or ulimit -v)",
     "SIZE"},
    {"simd", 0, POPT_ARG_STRING, NULL, OPTION_SIMD,
     "cap the instruction set at baseline, avx2 or avx512", "LEVEL"},
    {"json", 0, POPT_ARG_NONE, NULL, OPTION_JSON, "print results as JSON", NULL},
    {"quiet", 'q', POPT_ARG_NONE, NULL, OPTION_QUIET, "print no summary and no progress", NULL},
    {"help", 'h', POPT_ARG_NONE, NULL, OPTION_HELP, "show this help", NULL},
    {"version", 0, POPT_ARG_NONE, NULL, OPTION_VERSION, "show the version", NULL},
    POPT_TABLEEND,
};

static void print_help(const command *chosen, poptContext parser) {
    poptPrintHelp(parser, stdout, 0);
    printf("\nEngines: auto");
    for (size_t i = 0; vivace_engine_name(i); i++)
        printf(", %s", vivace_engine_name(i));
    printf("\n\nExample: %s\n", chosen->example);
}

static exit_status read_operand(const command *chosen, poptContext parser, arguments *read) {
    const char *operand = poptGetArg(parser);
    if (!*chosen->operand)
        return operand
                   ? complain(WRONG_USAGE, "unexpected \"%s\": %s takes only options, as in: %s",
                              operand, chosen->name, chosen->example)
                   : DONE;
    if (!operand && chosen->operand[0] == '[')
        return DONE;
    if (!operand)
        return complain(WRONG_USAGE, "%s needs %s, as in: %s", chosen->name, chosen->operand,
                        chosen->example);
    if (poptPeekArg(parser))
        return complain(WRONG_USAGE, "unexpected \"%s\": %s takes one %s, as in: %s",
                        poptPeekArg(parser), chosen->name, chosen->operand, chosen->example);
    read->operand = strdup(operand);
    return read->operand ? DONE : complain(FAILED, "out of memory");
}

static void offer_options(typo *t, const struct poptOption *table) {
    for (; table->longName || table->arg; table++)
        if (table->longName)
            typo_offer(t, table->longName);
        else
            offer_options(t, table->arg);
}

static exit_status refuse_option(const char *program, const command *chosen, poptContext parser,
                                 int error) {
    const char *word = poptBadOption(parser, POPT_BADOPTION_NOALIAS);
    typo t = {.word = word + strspn(word, "-")};
    if (error == POPT_ERROR_BADOPT && strlen(t.word) > 1) {
        offer_options(&t, chosen->options);
        offer_options(&t, shared_options);
    }
    if (t.meant)
        return complain(WRONG_USAGE, "%s: unknown option; did you mean --%s?", word, t.meant);
    return complain(WRONG_USAGE, "%s: %s; see %s %s --help", word, poptStrerror(error), program,
                    chosen->name);
}

static exit_status read_words(const char *program, const command *chosen, poptContext parser,
                              arguments *read) {
    int found = 0;
    while ((found = poptGetNextOpt(parser)) > 0) {
        read->given[found] = true;
        free(read->values[found]);
        read->values[found] = poptGetOptArg(parser);
        if (found == OPTION_HELP)
            print_help(chosen, parser);
        if (found == OPTION_HELP || found == OPTION_VERSION)
            return DONE;
    }
    if (found < -1)
        return refuse_option(program, chosen, parser, found);
    return read_operand(chosen, parser, read);
}

exit_status arguments_read(const char *program, const command *chosen, int count,
                           const char **words, arguments *read) {
    *read = (arguments){0};
    struct poptOption table[] = {
        {NULL, 0, POPT_ARG_INCLUDE_TABLE, chosen->options, 0, chosen->summary, NULL},
        {NULL, 0, POPT_ARG_INCLUDE_TABLE, shared_options, 0, "Options of every command:", NULL},
        POPT_TABLEEND,
    };
    char usage[80];
    (void)snprintf(usage, sizeof usage, "%s %s [OPTION...]", chosen->name, chosen->operand);
    words[0] = program;
    (void)unsetenv("POSIXLY_CORRECT"); /* with which popt would end the options at the operand */
    poptContext parser = poptGetContext(NULL, count, words, table, POPT_CONTEXT_NO_EXEC);
    if (!parser)
        return complain(FAILED, "out of memory");
    poptSetOtherOptionHelp(parser, usage);
    exit_status status = read_words(program, chosen, parser, read);
    poptFreeContext(parser);
    return status;
}

void arguments_release(arguments *read) {
    free(read->operand);
    for (size_t i = 0; i < OPTION_COUNT; i++)
        free(read->values[i]);
}

exit_status parse_count(const char *name, const char *text, int least, vivace_int *count) {
    vivace_int lowest;
    vivace_int_set(&lowest, least);
    vivace_status status = vivace_int_parse(count, text);
    if (status == VIVACE_TOO_LARGE)
        return complain(WRONG_USAGE, "%s must be below 2^%d", name, VIVACE_INT_BITS);
    if (status != VIVACE_OK)
        return complain(WRONG_USAGE,
                        "%s needs a whole number such as 1000, 1,000, 1e6 or 2^20, not \"%s\"",
                        name, text);
    if (vivace_int_compare(count, &lowest) < 0)
        return complain(WRONG_USAGE, "%s must be %d or more, not \"%s\"", name, least, text);
    return DONE;
}

exit_status parse_word_count(const char *name, const char *text, int least, uint64_t *count) {
    vivace_int number;
    TRY(parse_count(name, text, least, &number));
    if (number.size > 1)
        return complain(WRONG_USAGE, "%s must be below 2^64, not \"%s\"", name, text);
    *count = number.size ? number.limbs[0] : 0;
    return DONE;
}

exit_status parse_seconds(const char *name, const char *text, double *seconds) {
    static const struct {
        const char *name;
        double seconds;
    } UNITS[] = {{"", 1}, {"s", 1}, {"m", 60}, {"min", 60}, {"h", 3600}};
    char *unit = NULL;
    double count = strtod(text, &unit);
    unit += *unit == ' ';
    for (size_t i = 0; i < sizeof UNITS / sizeof *UNITS; i++) {
        *seconds = count * UNITS[i].seconds;
        if (count > 0 && strcasecmp(unit, UNITS[i].name) == 0)
            return DONE;
    }
    return complain(WRONG_USAGE, "%s needs a time such as 30s, 10m or 2h, not \"%s\"", name, text);
}

static exit_status parse_memory(const char *text, size_t *bytes) {
    static const char PREFIXES[] = "KMGT";
    char *unit = NULL;
    double size = strtod(text, &unit);
    unit += *unit == ' ';
    const char *prefix = *unit ? strchr(PREFIXES, toupper((unsigned char)*unit)) : NULL;
    if (prefix) {
        size *= (double)(UINT64_C(1) << 10 * (prefix + 1 - PREFIXES));
        unit += unit[1] == 'i' ? 2 : 1;
    }
    bool has_unit = prefix || *unit;
    if (!(size >= 1 && size < 0x1p63) || (*unit && strcasecmp(unit, "B") != 0) ||
        (!has_unit && size < 0x1p16)) /* surely not meant as bytes */
        return complain(WRONG_USAGE, "--memory needs a size such as 512M or 4G, not \"%s\"", text);
    /* The cap is for the process, whose code and stacks the library does not count. */
    const double program = 4 << 20;
    *bytes = (size_t)size - (size_t)(size / 2 < program ? size / 2 : program);
    return DONE;
}

static exit_status parse_simd(const char *text, vivace_simd *simd) {
    static const char *const NAMES[] = {
        [VIVACE_SIMD_BASELINE] = "baseline",
        [VIVACE_SIMD_AVX2] = "avx2",
        [VIVACE_SIMD_AVX512] = "avx512",
    };
    for (*simd = VIVACE_SIMD_BASELINE; *simd <= VIVACE_SIMD_AVX512; ++*simd)
        if (strcasecmp(text, NAMES[*simd]) == 0)
            return DONE;
    return complain(WRONG_USAGE, "--simd needs baseline, avx2 or avx512, not \"%s\"", text);
}

exit_status parse_library_options(const arguments *read, vivace_options *options) {
    char *const *values = read->values;
    if (values[OPTION_ENGINE])
        options->engine = values[OPTION_ENGINE];
    /* After a slip in the name, another rule of the same name could be found elsewhere. */
    struct stat found;
    if ((options->rules_dir = values[OPTION_RULES]) &&
        (stat(options->rules_dir, &found) != 0 || !S_ISDIR(found.st_mode)))
        return complain(WRONG_USAGE, "--rules needs a folder, and \"%s\" is none",
                        options->rules_dir);
    uint64_t threads = 0;
    if (values[OPTION_THREADS])
        TRY(parse_word_count("--threads", values[OPTION_THREADS], 1, &threads));
    options->threads = threads < UINT_MAX ? (unsigned)threads : UINT_MAX;
    if (values[OPTION_MEMORY])
        TRY(parse_memory(values[OPTION_MEMORY], &options->memory));
    return values[OPTION_SIMD] ? parse_simd(values[OPTION_SIMD], &options->simd) : DONE;
}
