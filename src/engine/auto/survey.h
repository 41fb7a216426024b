/* Finding out how large and how busy a pattern is. These fill in a zeroed survey but for its
 * `stride`, and return whether it is complete. */
#pragma once

#include "engine/engine.h"

enum { VV_SAMPLE_LAG = 8 }; /* what repeats this often lets a tile sleep */

/* Some strips of a pattern, to be compared with themselves `due` generations on. */
typedef struct vv_sample {
    vv_blocks strips;
    vv_rect area;
    uint64_t due;
} vv_sample;

/* How busy cells at rest will be is only a guess. */
bool vv_survey_cells(const vv_cells *cells, vv_survey *survey);

/* If the engine does not know how busy it is, this takes a sample. Finish when that is due. */
bool vv_survey_begin(vv_sample *sample, vv_engine *engine, vv_survey *survey);
bool vv_survey_finish(vv_sample *sample, vv_engine *engine, vv_survey *survey);

/* Nothing but a step shows how many cells change, so the `list` engine takes two on a copy. */
bool vv_survey_count_changes(vv_engine *engine, vv_survey *survey);

void vv_sample_release(vv_sample *sample);
