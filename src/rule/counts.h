/* Birth and survival by the number of live neighbours and, with Alan Hensel's letters, by their
 * arrangement. */
#pragma once

#include "rule/map.h"

/* Bit i of entry n stands for the i-th letter, alphabetically, that n neighbours have. The counts
 * 0 and 8 have one arrangement without a letter. */
typedef struct vv_counts {
    uint16_t arrangements[9];
} vv_counts;

/* Reads as much as is a list such as 2-i34q, which may be nothing. */
vivace_status vv_counts_read(const vv_parser *p, vv_text *text, vv_counts *counts);

/* Fails if the list needs more than these neighbours. */
vivace_status vv_counts_check(const vv_parser *p, const vv_counts *counts, unsigned neighbours);

/* Writes the canonical form, of at most 40 characters, and returns its terminated end. */
char *vv_counts_write(char *to, const vv_counts *counts);

vv_map vv_map_of_counts(const vv_counts *birth, const vv_counts *survival, unsigned neighbours);
