/* Random patterns, for `soup` and in place of a file for `run`. */
#pragma once

#include "session.h"

extern struct poptOption soup_options[];

/* Whether the operand is a size such as 256x256, and no file. */
bool soup_is_operand(const session *s);

/* Fills an empty universe as the operand and the options say. */
exit_status soup_make(session *s);
