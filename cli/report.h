/* The state of the universe, for a person or as JSON. */
#pragma once

#include "session.h"

/* `seconds` is the time spent advancing, or negative if the command does not advance. */
exit_status report_summary(session *s, double seconds);

/* One line of a series, after a heading if it is the first. */
exit_status report_sample(session *s, double seconds, bool first);
