/* The passing of time: the engine's thread, and the commands that steer it. */
#pragma once

#include "stage.h"

/* The thread. Its argument is the stage. */
void *player_run(void *argument);

/* `rate` steps a second of 2^`exponent` generations, which double as it plays with `rising`. Rate 0
 * is full speed. */
bool command_speed(stage *s, call *c);
bool command_play(stage *s, call *c);

/* Also ends a long step, and cancels jobs if `all` is given. */
bool command_pause(stage *s, call *c);

/* To generation `to`, or `by` so many, which may be negative; with neither, to the start. */
bool command_go(stage *s, call *c);
