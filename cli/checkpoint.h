/* A checkpoint is a pattern file that a run saves at intervals, and resumes from.
 *
 * Its first comment, the mark, holds a hash of the cells, rule and generation that the run started
 * from. A file without the same mark is neither resumed from nor overwritten. */
#pragma once

#include "timetable.h"

typedef struct checkpoint {
    timetable file;
    char *comments; /* the mark, then the pattern's own */
    size_t comments_size;
    vivace_int saved; /* the generation in the file, or else the run's first */
} checkpoint;

/* Reads the options, and refuses a place that cannot be a checkpoint. */
exit_status checkpoint_choose(checkpoint *c, session *s);

/* Call with the pattern loaded. Replaces it by the checkpoint, if there is one. */
exit_status checkpoint_resume(checkpoint *c, session *s);

bool checkpoint_is_due(const checkpoint *c, const vivace_int *generation);

/* Does nothing if the file has this generation already. */
vivace_status checkpoint_save(checkpoint *c, session *s);

void checkpoint_release(checkpoint *c);
