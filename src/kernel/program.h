/* A rule of range one, prepared for the kernels of simd/lines.h. */
#pragma once

#include <stdalign.h>

#include "kernel/logic.h"
#include "rule/tree.h"

enum { VV_MAX_PLANES = 8 };

/* Where an engine's three lines lie. */
typedef enum vv_lines_are {
    VV_ROWS,   /* north to south, each running eastwards */
    VV_COLUMNS /* west to east, each running southwards */
} vv_lines_are;

/* A two-state step: a circuit if it only counts neighbours, and otherwise a table. */
typedef struct vv_binary_step {
    /* With each crossing of the three lines as bits 0 (before), 1 (own) and 2 (after): bit `next`
     * of byte `previous + 8 * here`. */
    alignas(64) uint8_t table[64];
    bool counts;
    vv_logic logic;
} vv_binary_step;

typedef struct vv_program {
    vv_binary_step steps[2]; /* from an even generation, and from an odd one */
    vv_family family;
    unsigned states, planes;
    unsigned neighbours; /* as in vv_rule */
    bool life_like;      /* `steps[0].logic` is all there is to it */
    bool wide_shuffles;  /* the CPU has AVX-512 VBMI */
    vv_lines_are lines_are;
    const vv_rule_tree *tree;
} vv_program;

/* Whether the kernels run this family of rules. */
bool vv_program_runs(const vv_rule *rule);

/* Whether a rule's two-state step is a circuit. */
bool vv_program_counts(const vv_rule *rule);

void vv_program_init(vv_program *program, const vv_rule *rule, vv_lines_are lines_are);
