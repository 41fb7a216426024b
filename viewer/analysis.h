/* What the selection or the whole pattern is, and what it comes to. Both are jobs. */
#pragma once

#include "stage.h"

bool command_identify(stage *s, call *c);
bool command_settle(stage *s, call *c);
