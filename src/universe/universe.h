/* The struct behind the public handle. This folder turns public calls into work for the layers
 * below: it checks arguments, and hides whether an engine holds the cells. */
#pragma once

#include "engine/driver.h"

struct vivace_universe {
    vv_context context;
    vv_driver driver;
    vv_blocks
        transit; /* cells on their way in or out; kept, so that small edits allocate nothing */
    vivace_change *changes; /* the list that vivace_advance_with_changes() last gave out */
    size_t change_capacity;
    char *rules_dir;
    struct vv_lab *lab; /* holds the results of the last analysis */
};

/* Takes over a pattern in place of the current one, and leaves `pattern` empty. */
void vv_universe_adopt(vivace_universe *universe, vv_pattern *pattern);

/* A rectangle of the world, in the coordinates of the universe's cells. */
vv_rect vv_universe_local_rect(const vivace_universe *universe, vivace_rect rect);

/* Checks the limits of an analysis, and fills in the default for generations. */
vivace_status vv_universe_limits(vivace_universe *universe, const vivace_limits *given,
                                 vivace_limits *limits);

void vv_universe_close_lab(vivace_universe *universe);
