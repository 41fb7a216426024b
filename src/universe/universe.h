/* The struct behind the public handle. This folder turns public calls into work for the layers
 * below: it checks arguments, and hides whether an engine holds the cells. */
#pragma once

#include "engine/driver.h"

struct vivace_universe {
    vv_context context;
    vv_driver driver;
    vv_blocks transit; /* cells on their way in or out; kept, so small edits allocate nothing */
    vivace_change *changes; /* the list that vivace_advance_with_changes() last gave out */
    size_t change_count, change_capacity;
    char *rules_dir;
    struct vv_lab *lab; /* holds the results of the last analysis */
};

/* If making them went well, these take over a pattern, or cells for the rule, in place of the
 * current ones. Otherwise they release them. They return `made`. */
vivace_status vv_universe_adopt(vivace_universe *universe, vv_pattern *pattern, vivace_status made);
vivace_status vv_universe_adopt_cells(vivace_universe *universe, vv_cells *cells,
                                      vivace_status made);

/* The engine that is forced on copies and batches, or NULL. A cluster holds one pattern only. */
static inline const vv_engine_type *vv_universe_side_engine(const vivace_universe *universe) {
    return universe->context.member ? NULL : universe->driver.forced;
}

/* A rectangle of the world, in the coordinates of the universe's cells. */
vv_rect vv_universe_local_rect(const vivace_universe *universe, vivace_rect rect);

/* Checks the limits of an analysis, and fills in the default for generations. */
vivace_status vv_universe_limits(vivace_universe *universe, const vivace_limits *given,
                                 vivace_limits *limits);

void vv_universe_close_lab(vivace_universe *universe);

/* Has the cells in the driver's pattern until the loan ends, as a copy if an engine holds them.
 * The engine keeps what it has learnt for the next advance. Nothing may be edited meanwhile. */
vivace_status vv_universe_lend(vivace_universe *universe);
void vv_universe_end_loan(vivace_universe *universe);

/* Whether the cells are a tree, at rest or in an engine. */
bool vv_universe_has_tree(const vivace_universe *universe);

/* If filling the transit went well, replaces the cells in `local` by it. Clears it either way. */
vivace_status vv_universe_finish_edit(vivace_universe *universe, vv_rect local,
                                      vivace_status filled);

/* The failure of an edit that would put a live cell outside the grid. */
vivace_status vv_universe_refuse_off_grid(vivace_universe *universe);

/* Carries over the reason of a failure that another universe had. */
vivace_status vv_relay(vv_context *context, const vivace_universe *from, vivace_status status);

/* Gives a blank pattern the universe's rule, generation, comments and cells, which are all or
 * those in `within`. Failures are explained in the pattern's context. */
vivace_status vv_universe_copy(vivace_universe *universe, const vivace_rect *within,
                               vv_pattern *pattern);

/* Puts the file's name in front of a failure's message. */
vivace_status vv_blame(vv_context *context, const char *path, vivace_status status);
