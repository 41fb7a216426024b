#pragma once

#include "base/text.h"

/* The notation behind a rule's common name, or NULL. Case, blanks and punctuation do not count. */
const char *vv_rule_named(vv_text name);
