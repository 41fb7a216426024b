#include "shelf.h"

#include <stdlib.h>

typedef struct item {
    vivace_universe *universe;
    const call *owner; /* NULL once it is kept */
    vivace_options allowed;
    bool lent;
    struct item *next;
} item;

static item **link_to(shelf *all, const vivace_universe *universe) {
    item **link = &all->items;
    while ((*link)->universe != universe)
        link = &(*link)->next;
    return link;
}

static void drop(item **link) {
    item *dropped = *link;
    *link = dropped->next;
    vivace_destroy(dropped->universe);
    free(dropped);
}

size_t shelf_room(const shelf *all, const vivace_universe *universe) {
    size_t taken = 0;
    for (const item *each = all->items; each; each = each->next)
        if (each->universe != universe)
            taken += each->lent ? each->allowed.memory : vivace_memory_used(each->universe);
    return taken < all->options.memory ? all->options.memory - taken : 0;
}

bool shelf_allow(shelf *all, call *c, vivace_universe *universe, vivace_options allowed) {
    vivace_options *own = &(*link_to(all, universe))->allowed;
    vivace_options options = all->options;
    options.memory = allowed.memory ? allowed.memory : 1; /* 0 would be the default */
    options.progress = allowed.progress;
    options.progress_seconds = allowed.progress_seconds;
    options.user = allowed.user;
    /* Configuring makes `auto` forget which engines have failed. */
    if (own->memory == options.memory && own->user == options.user &&
        own->progress_seconds == options.progress_seconds)
        return true;
    NEED(call_check(c, universe, vivace_configure(universe, &options)));
    *own = options;
    return true;
}

bool shelf_copy(shelf *all, call *c, vivace_universe *from, const vivace_rect *within,
                vivace_universe **copy) {
    item *added = malloc(sizeof *added);
    if (!added || !(*copy = vivace_create())) {
        free(added);
        return call_fail(c, "out of memory");
    }
    *added = (item){*copy, c, .next = all->items};
    all->items = added;
    /* Frames need some memory, whatever else is done. */
    NEED(shelf_allow(all, c, *copy, (vivace_options){.memory = shelf_room(all, *copy) / 8 * 7}));
    return !from || call_check(c, *copy, vivace_copy(*copy, from, within));
}

vivace_universe *shelf_keep(shelf *all, vivace_universe *universe) {
    (*link_to(all, universe))->owner = NULL;
    return universe;
}

void shelf_drop(shelf *all, vivace_universe *universe) {
    if (universe)
        drop(link_to(all, universe));
}

void shelf_tidy(shelf *all, const call *c) {
    for (item **link = &all->items; *link;)
        if ((*link)->owner == c)
            drop(link);
        else
            link = &(*link)->next;
}

static bool is_awaited(const vivace_progress *progress, void *user) {
    (void)progress;
    const call *c = user;
    return !c->client.has_left(c->client.handle);
}

bool shelf_lend(shelf *all, call *c, vivace_universe *universe) {
    size_t share = (vivace_memory_used(universe) + shelf_room(all, universe)) / 2;
    NEED(shelf_allow(all, c, universe,
                     (vivace_options){.memory = share, .progress = is_awaited, .user = c}));
    (*link_to(all, universe))->lent = true;
    if (all->closed)
        vivace_cancel(universe);
    return true;
}

void shelf_take_back(shelf *all, vivace_universe *universe) {
    (*link_to(all, universe))->lent = false;
    vivace_uncancel(universe);
}

void shelf_cancel_jobs(shelf *all) {
    for (item *each = all->items; each; each = each->next)
        if (each->lent)
            vivace_cancel(each->universe);
}

void shelf_release(shelf *all) {
    while (all->items)
        drop(&all->items);
}
