/* Patterns come and go in the bodies of calls and answers. No call names a file. */
#pragma once

#include "stage.h"

/* Reads the body into a new universe, as a job. `name` stands for it in messages. */
bool read_body(stage *s, call *c, const char *name, vivace_universe **universe);

/* Replaces the document by the body, under `name`. Answers whether the old one was `unsaved`. */
bool command_open(stage *s, call *c);

/* Sends the selection, or the whole pattern, in `format`. Pictures take `light`. With `bare`, the
 * cells come without comments. Answers the number of `edits` so far. */
bool command_save(stage *s, call *c);

/* The page has handed the browser a file with that many `edits`. */
bool command_saved(stage *s, call *c);

/* Sends a PNG of the body after `generations`, at most `size` pixels wide and high. */
bool command_preview(stage *s, call *c);
