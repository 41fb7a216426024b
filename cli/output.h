/* Numbers for a person, and results as JSON. */
#pragma once

#include <jansson.h>

#include "session.h"

typedef struct grouped {
    char text[32];
} grouped;

/* These two put commas between the thousands, as -n takes them. */
grouped group_digits(uint64_t number);
void print_grouped(FILE *to, const char *before, const vivace_int *number);

/* These two give a string past 2^53, where most JSON readers would round a number. */
json_t *json_of_int(const vivace_int *number);
json_t *json_of_count(uint64_t number);

/* Prints one line, and releases the object, which is NULL if memory ran out. */
exit_status print_json_line(session *s, json_t *object);
