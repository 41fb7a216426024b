/* Finding the name that a mistyped word was meant to be. */
#pragma once

#include <stddef.h>

/* Zero it but for `word`, and offer it every name. */
typedef struct typo {
    const char *word;
    const char *meant; /* the nearest name so far, or NULL if none is near */
    size_t distance;
} typo;

/* The word ends at an '=', and its case plays no part. */
void typo_offer(typo *t, const char *name);
