/* The census command, for a program that has its soups counted elsewhere. */
#pragma once

#include "session.h"

/* Adds the soups that the census lacks. Gives INTERRUPTED, without a message, after a signal or if
 * the session's progress callback asks for a pause; it is then called again for the rest. */
typedef exit_status census_counter(void *user, vivace_census *census, uint64_t first,
                                   uint64_t count);

/* The counter that uses this process. Its `user` is the session. */
census_counter census_count_here;

exit_status census_perform(session *s, census_counter *count, void *user);

/* A census of no soups, on the options' terms and under the universe's rule. */
exit_status census_create(session *s, vivace_census **census);
