/* What identify, settle and census have in common: limits, tallies and their output. */
#pragma once

#include "output.h"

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

/* From apgcodes to counts, and from those that have a common name to it. */
json_t *json_of_counts(const vivace_tally *objects, size_t count);
json_t *json_of_names(const vivace_tally *objects, size_t count);
