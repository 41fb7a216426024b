/* From a program's words to the command that they ask for. */
#pragma once

#include "command.h"

typedef struct program {
    const char *name;
    const char *summary;            /* continues a sentence that starts with the name */
    const command *const *commands; /* up to a NULL */
} program;

/* `words` are those after the program's name. */
exit_status dispatch(const program *self, int count, const char **words);
