/* Clusters whose ranks are threads. Their link buffers nothing, so a protocol that counts on
 * buffering hangs. */
#pragma once

#include <pthread.h>

#include "vivace.h"

enum { MOST_RANKS = 5, MOST_TRANSFERS = 4 };

typedef struct transfer {
    unsigned peer;
    const void *from; /* NULL if it receives */
    void *to;
    size_t size;
    bool done;
} transfer;

typedef struct rank {
    struct team *team;
    vivace_universe *universe;
    vivace_link link;
    pthread_t thread;
    transfer transfers[MOST_TRANSFERS];
    size_t count;
} rank;

typedef struct team {
    rank ranks[MOST_RANKS];
    pthread_mutex_t lock;
    pthread_cond_t changed;
} team;

/* Returns rank 0's universe. Ranks differ in instruction set and threads, as machines may.
 * `last_budget` is that of the last rank, or 0. */
vivace_universe *team_form(team *t, unsigned ranks, size_t last_budget);

/* Destroys every rank's universe. */
void team_disband(team *t);
