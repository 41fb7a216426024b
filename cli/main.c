/* The vivace program. */
#include <stdlib.h>

#include "companions.h"
#include "dispatch.h"
#include "heap.h"

static const command *const COMMANDS[] = {
    &RUN_COMMAND,    &SOUP_COMMAND,     &IDENTIFY_COMMAND, &SETTLE_COMMAND,
    &CENSUS_COMMAND, &RENDER_COMPANION, &VIEW_COMPANION,   NULL};

int main(int argc, const char **argv) {
    static const program VIVACE = {
        "vivace", "runs the Game of Life and its relatives, exactly and fast", COMMANDS};
    heap_prepare();
    /* The GPU engine uses one queue. The driver starts and stops sooner without seven more. */
    (void)setenv("CUDA_DEVICE_MAX_CONNECTIONS", "1", 0);
    return (int)dispatch(&VIVACE, argc - 1, argv + 1);
}
