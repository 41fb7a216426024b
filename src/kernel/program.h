/* A rule of range one, prepared for the kernels of simd/lines.h. */
#pragma once

#include <stdalign.h>

#include "kernel/logic.h"
#include "kernel/small_tree.h"

enum { VV_MAX_PLANES = 8, VV_MAX_EXCEPTIONS = 96 };

/* Where an engine's three lines lie. */
typedef enum vv_lines_are {
    VV_ROWS,   /* north to south, each running eastwards */
    VV_COLUMNS /* west to east, each running southwards */
} vv_lines_are;

/* A two-state step, as the nearest rule that only counts neighbours and the neighbourhoods in which
 * that is wrong; and if there are any, as tables too. A neighbourhood is three crossings of the
 * lines, `previous`, `here` and `next`, each with bits 0 (before), 1 (own) and 2 (after). */
typedef struct vv_binary_step {
    /* Bit `previous` of byte `here + 8 * next`, and bit `next` of byte `previous + 8 * here`. */
    alignas(64) uint8_t tables[2][64];
    vv_logic logic;
    unsigned exception_count;
    uint8_t exceptions[VV_MAX_EXCEPTIONS][3]; /* the first of them */
} vv_binary_step;

typedef struct vv_program {
    vv_binary_step steps[2]; /* from an even generation, and from an odd one */
    vv_small_tree small;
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

/* The exceptions in a two-state step; more than VV_MAX_EXCEPTIONS for a rule tree. */
unsigned vv_program_exceptions(const vv_rule *rule);

void vv_program_init(vv_program *program, const vv_rule *rule, vv_lines_are lines_are);
