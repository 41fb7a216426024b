/* A census for a person, or as JSON or CSV. */
#pragma once

#include "session.h"

/* `fresh` soups were counted in these seconds, and the rest earlier. */
exit_status report_census(session *s, vivace_census *census, uint64_t fresh, double seconds);
