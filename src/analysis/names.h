#pragma once

#include "rule/rule.h"

/* What people call the object with this apgcode, or NULL. The names are Life's. A still life keeps
 * its name under any rule, and an oscillator or ship where only counts above 5 differ. */
const char *vv_common_name(const vv_rule *rule, const char *apgcode);
