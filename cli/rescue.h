/* Keeping the work of a run that could not end as asked. */
#pragma once

#include "checkpoint.h"

/* Saves the generation reached, in the checkpoint or else under a new name, and says where. The
 * output's own name is never used: that would pass for the result. */
void rescue(session *s, checkpoint *c);
