/* Universes with cells in each engine and form, for the calls of calls.h to be made on. */
#pragma once

#include "calls.h"
#include "team.h"

/* A soup or a pattern that has run for some generations. */
typedef struct scene {
    const char *name, *engine, *rule;
    const char *generations;
    const char *pattern; /* NULL for a soup */
    bool at_rest;        /* the engine has since been ended */
    bool large;          /* enough for threads and for mapped memory */
    bool deep;           /* a call allocates for each of hundreds of levels */
    unsigned ranks;
} scene;

extern const scene SCENES[30];

typedef struct stage {
    const scene *scene;
    subject subject;
    team team;
} stage;

void stage_set_up(stage *st, const scene *sc);
void stage_tear_down(stage *st);

/* A hash of the rule, generation, comments and cells of both universes. */
uint64_t fingerprint_both(const subject *s);

typedef struct outcome {
    vivace_status status, next_status;
    uint64_t result, later; /* the latter is the fingerprint some generations on */
} outcome;

/* Sums up a call that has ended with this status, and what an advance after it gives. */
outcome conclude(subject *s, vivace_status status);

/* Makes the call on a fresh stage. */
outcome play(const scene *sc, const call *c);
