#pragma once

#include "analysis/object.h"

typedef struct vv_codes {
    const char **codes;
    size_t count;
} vv_codes;

/* Splits an object into the parts that evolve alone exactly as they do together, and adds their
 * apgcodes to the list. A bi-block is two blocks; a pulsar or an aircraft carrier stays whole. */
void vv_name_parts(vv_lab *lab, const vv_object *object, vv_codes *list);
