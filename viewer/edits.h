/* Commands that change the pattern. One that fails changes nothing. `lifted` says that the
 * selection is the piece that was last put down. */
#pragma once

#include "stage.h"

/* Gives `state` to the cells in the body: pairs of 32-bit offsets from (x, y). */
bool command_draw(stage *s, call *c);

/* Clears the selection, or all around it with `outside`, or everything if there is none. */
bool command_erase(stage *s, call *c);

/* Fills the selection with a soup of `percent` and `seed`. */
bool command_fill(stage *s, call *c);

/* Applies `turn`, dx and dy to the selection. */
bool command_turn(stage *s, call *c);

/* Puts the pattern in the body down around (x, y), and answers its `bounds`. */
bool command_paste(stage *s, call *c);

bool command_rule(stage *s, call *c);
bool command_undo(stage *s, call *c);
bool command_redo(stage *s, call *c);
