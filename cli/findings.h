/* What identify, settle and census have in common: limits, tallies and their output. */
#pragma once

#include <jansson.h>

#include "session.h"

#define LIMIT_OPTIONS(population_default)                                                          \
    {"max-generations",                                                                            \
     0,                                                                                            \
     POPT_ARG_STRING,                                                                              \
     NULL,                                                                                         \
     OPTION_MAX_GENERATIONS,                                                                       \
     "give up after this many (default: 100,000)",                                                 \
     "N"},                                                                                         \
    {                                                                                              \
        "max-population", 0, POPT_ARG_STRING, NULL, OPTION_MAX_POPULATION,                         \
            "give up above this many cells (default: " population_default ")", "N"                 \
    }

exit_status parse_limits(const session *s, vivace_limits *limits);

/* Loads the operand, and starts the progress line. */
exit_status load_for_analysis(session *s, vivace_limits *limits);

typedef struct grouped {
    char text[32];
} grouped;

/* With commas between the thousands. */
grouped group_digits(uint64_t number);

/* A string past 2^53. */
json_t *json_of_count(uint64_t number);

/* From apgcodes to counts, and from those that have a common name to it. */
json_t *json_of_counts(const vivace_tally *objects, size_t count);
json_t *json_of_names(const vivace_tally *objects, size_t count);

/* Prints one line, and releases the object, which is NULL if memory ran out. */
exit_status print_json_line(session *s, json_t *object);
