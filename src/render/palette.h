#pragma once

#include "rule/rule.h"

/* `colours` replace those of the first states. */
void vv_palette_for(const vv_rule *rule, vivace_theme theme, const uint32_t *colours, size_t count,
                    vivace_palette *palette);
