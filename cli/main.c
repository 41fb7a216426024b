/* The vivace program. */
#include <stddef.h>

#include "dispatch.h"

static const command *const COMMANDS[] = {
    &RUN_COMMAND,    &SOUP_COMMAND,   &IDENTIFY_COMMAND, &SETTLE_COMMAND,
    &CENSUS_COMMAND, &RENDER_COMMAND, &VIEW_COMMAND,     NULL};

int main(int argc, const char **argv) {
    static const program VIVACE = {
        "vivace", "runs the Game of Life and its relatives, exactly and fast", COMMANDS};
    return (int)dispatch(&VIVACE, argc - 1, argv + 1);
}
