/* A command is one word after `vivace`, with one operand and its own options. */
#pragma once

#include <popt.h>

#include "vivace.h"

typedef enum exit_status { DONE = 0, FAILED = 1, WRONG_USAGE = 2, INTERRUPTED = 130 } exit_status;

/* Returns from the calling function unless `call` gives DONE. */
#define TRY(call)                                                                                  \
    do {                                                                                           \
        exit_status tried_ = (call);                                                               \
        if (tried_ != DONE)                                                                        \
            return tried_;                                                                         \
    } while (0)

/* The `val` of each popt option. */
typedef enum option {
    OPTION_GENERATIONS = 1,
    OPTION_TO,
    OPTION_EVERY,
    OPTION_CHECKPOINT,
    OPTION_CHECKPOINT_EVERY,
    OPTION_DENSITY,
    OPTION_SEED,
    OPTION_MAX_GENERATIONS,
    OPTION_MAX_POPULATION,
    OPTION_SOUPS,
    OPTION_FIRST,
    OPTION_SYMMETRY,
    OPTION_CSV,
    OPTION_PLOT,
    OPTION_STEP,
    OPTION_FPS,
    OPTION_VIEWPORT,
    OPTION_SIZE,
    OPTION_CELL_SIZE,
    OPTION_THEME,
    OPTION_COLOURS,
    OPTION_GRID,
    OPTION_PORT,
    OPTION_NO_OPEN,
    OPTION_OUTPUT,
    OPTION_RULE,
    OPTION_RULES,
    OPTION_ENGINE,
    OPTION_THREADS,
    OPTION_MEMORY,
    OPTION_SIMD,
    OPTION_JSON,
    OPTION_QUIET,
    OPTION_HELP,
    OPTION_VERSION,
    OPTION_COUNT
} option;

typedef struct arguments {
    char *operand;
    bool given[OPTION_COUNT];
    char *values[OPTION_COUNT]; /* NULL for a flag, or an option that was not given */
} arguments;

struct session;

typedef struct command {
    const char *name;
    const char *operand; /* as --help shows it; in brackets if optional, empty if it takes none */
    const char *summary;
    const char *example;
    struct poptOption *options;
    exit_status (*perform)(struct session *session);
    /* If set, replaces this process by one that reads the words, which follow a spare one. */
    exit_status (*hand_over)(const char **words);
} command;

extern const command RUN_COMMAND, SOUP_COMMAND, IDENTIFY_COMMAND, SETTLE_COMMAND, CENSUS_COMMAND;

/* Prints the reason on standard error, and returns `status`. */
exit_status complain(exit_status status, const char *format, ...)
    __attribute__((format(printf, 2, 3)));
