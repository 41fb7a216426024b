/* The public calls in one shape, so that a test can make each of them under each kind of fault. */
#pragma once

#include "vivace.h"

typedef struct subject {
    vivace_universe *universe, *other;
    vivace_options options; /* the universe's */
    vivace_int target;      /* the generation that an advance goes to */
    uint64_t result;        /* a hash of what a call that succeeded gave out */
    /* In place of the hash, as its bytes may follow the memory that was left. Empty for none. */
    char macrocell[1 << 15];
} subject;

typedef enum call_trait {
    ADVANCES = 1, /* it may fail at a later generation */
    WORDLESS = 2, /* it may fail without a message */
    DEALS = 4,    /* in a cluster, it may fail with the cells changed */
    FILES = 8,    /* it uses the current folder */
    BASIC = 16,   /* it is tried on every scene */
} call_trait;

typedef struct call {
    const char *name;
    vivace_status (*make)(subject *s, const char *argument);
    const char *argument;
    unsigned traits;
} call;

extern const call CALLS[];
extern const size_t CALL_COUNT;

/* A rule file named "Paint" with three states, to follow a pattern. */
extern const char PAINT[];

/* Fills the current folder with what the calls read, or empties it again. */
void calls_prepare_folder(void);
void calls_empty_folder(void);

uint64_t hash_bytes(uint64_t hash, const void *data, size_t size);
