/* From the words of the command line to values. Whatever fails has said why. */
#pragma once

#include "command.h"

/* `words` starts with the command's name. With --help, prints it and reads no further. Release the
 * result even after a failure. */
exit_status arguments_read(const char *program, const command *chosen, int count,
                           const char **words, arguments *read);
void arguments_release(arguments *read);

/* `name` is the option, for messages. */
exit_status parse_count(const char *name, const char *text, int least, vivace_int *count);
exit_status parse_word_count(const char *name, const char *text, int least, uint64_t *count);
exit_status parse_seconds(const char *name, const char *text, double *seconds);

/* Fills in the engine, threads, memory, instruction set and rule folder. */
exit_status parse_library_options(const arguments *read, vivace_options *options);
