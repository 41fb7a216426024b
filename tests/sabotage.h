/* Makes the library's requests to the system fail, and counts what it has not given back. The
 * linker's --wrap puts this between the two, so the library is the one that is released. */
#pragma once

#include "vivace.h"

typedef enum fault {
    ONE_ALLOCATION,  /* of memory or a thread fails, and later ones work */
    ALL_ALLOCATIONS, /* fail from one on */
    CANCELLATION,    /* comes at an allocation, which works */
    FILE_CALL,       /* an open, read, write, fsync, close or rename fails */
    FAULT_COUNT
} fault;

/* Lets `skipped` chances for the fault go by, on any thread, and takes the next. */
void sabotage_begin(fault kind, long skipped, vivace_universe *universe);

/* Returns whether the fault happened. */
bool sabotage_end(void);

/* Blocks of memory and descriptors that have been taken and not given back. */
size_t sabotage_held(void);
