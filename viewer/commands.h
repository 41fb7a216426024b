/* All that the page can ask for, by name. */
#pragma once

#include "stage.h"

typedef bool command_fn(stage *s, call *c);

/* NULL if there is none of that name. */
command_fn *command_find(const char *name);

/* Enters the stage for the command. If that works, the call's body becomes its line of JSON. */
bool command_perform(stage *s, command_fn *command, call *c);
