/* Two commands are programs of their own, named vivace-COMMAND, as loading their libraries would
 * slow every other command. Each is described with these members, in its program and in `vivace`.
 */
#pragma once

#include "command.h"

#define RENDER_COMMAND_TEXT                                                                        \
    .name = "render", .operand = "PATTERN",                                                        \
    .summary = "Draw a pattern as a PNG or an animated GIF",                                       \
    .example = "vivace render glider.rle -o glider.gif"

#define VIEW_COMMAND_TEXT                                                                          \
    .name = "view", .operand = "[PATTERN]", .summary = "Watch and edit a pattern in the browser",  \
    .example = "vivace view acorn.rle"

/* These hand over to the program, which lies beside the running one. */
extern const command RENDER_COMPANION, VIEW_COMPANION;
