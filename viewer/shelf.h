/* The shelf has every universe of the viewer, so that one memory budget covers their sum.
 *
 * A universe may grow only by what the others leave when it is allowed to, so allow it just before
 * the work. A new one belongs to a call, and is dropped when that ends unless it is kept. One that
 * is lent to a job is out of reach of the stage's lock, and counts as all that it may grow to. */
#pragma once

#include "call.h"

typedef struct shelf {
    vivace_options options; /* whose `memory` is the whole budget */
    struct item *items;
    bool closed; /* jobs are cancelled as they begin */
} shelf;

/* A new universe, empty if `from` is NULL. */
bool shelf_copy(shelf *all, call *c, vivace_universe *from, const vivace_rect *within,
                vivace_universe **copy);

/* Returns the universe, which now stays until it is dropped. */
vivace_universe *shelf_keep(shelf *all, vivace_universe *universe);

/* Accepts NULL. */
void shelf_drop(shelf *all, vivace_universe *universe);

/* Drops those that the call has not kept. */
void shelf_tidy(shelf *all, const call *c);

/* The bytes that the other universes leave for this one. */
size_t shelf_room(const shelf *all, const vivace_universe *universe);

/* Sets a universe's `memory` and its options for progress. The rest are the shelf's. */
bool shelf_allow(shelf *all, call *c, vivace_universe *universe, vivace_options allowed);

/* The job ends early if the call's client leaves. */
bool shelf_lend(shelf *all, call *c, vivace_universe *universe);
void shelf_take_back(shelf *all, vivace_universe *universe);
void shelf_cancel_jobs(shelf *all);

void shelf_release(shelf *all);
