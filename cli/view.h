/* The viewer is a program of its own, as its HTTP library takes longer to load than many runs take.
 * Both programs describe the command with these members. */
#pragma once

#define VIEW_COMMAND_TEXT                                                                          \
    .name = "view", .operand = "[PATTERN]", .summary = "Watch and edit a pattern in the browser",  \
    .example = "vivace view acorn.rle"
