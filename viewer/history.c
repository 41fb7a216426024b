#include "history.h"

#include <string.h>

static bool is_after(const vivace_universe *universe, const vivace_int *generation) {
    vivace_int own;
    vivace_generation(universe, &own);
    return vivace_int_compare(&own, generation) > 0;
}

/* NULL drops both. */
static void drop_waypoints(history *h, const vivace_int *after) {
    for (int i = 0; i < 2; i++)
        if (h->waypoints[i] && (!after || is_after(h->waypoints[i], after))) {
            vivace_destroy(h->waypoints[i]);
            h->waypoints[i] = NULL;
        }
}

static moment *find_moment(history *h, const vivace_int *generation) {
    for (size_t i = h->done; i-- > 0 && h->moments[i].deed != OPENED;)
        if (h->moments[i].deed == ADVANCED &&
            !is_after(h->moments[i].document.universe, generation))
            return &h->moments[i];
    return NULL;
}

static bool is_too_long(const history *h) {
    size_t bytes = 0;
    for (size_t i = 0; i < h->count; i++)
        bytes += vivace_memory_used(h->moments[i].document.universe);
    return h->count > MOST_MOMENTS || (bytes > h->memory_limit && h->count > 2);
}

void history_add(history *h, const document *before, deed what) {
    while (h->count > h->done)
        vivace_destroy(h->moments[--h->count].document.universe);
    if (what == EDITED || what == OPENED)
        drop_waypoints(h, NULL);
    h->moments[h->count++] = (moment){*before, what};
    for (h->done++; is_too_long(h); h->done--) {
        /* Reset needs its moment, however old. */
        size_t oldest = find_moment(h, &before->start) == h->moments;
        vivace_destroy(h->moments[oldest].document.universe);
        memmove(&h->moments[oldest], &h->moments[oldest + 1],
                (--h->count - oldest) * sizeof(moment));
    }
}

bool history_continues(const history *h, deed what) {
    return (what == ADVANCED || what == REWOUND) && h->done > 0 && h->done == h->count &&
           h->moments[h->done - 1].deed == what;
}

void history_travel(history *h, document *now, bool forwards) {
    document *other = &h->moments[forwards ? h->done++ : --h->done].document;
    document left = *now;
    *now = *other;
    *other = left;
    drop_waypoints(h, NULL);
}

void history_add_waypoint(history *h, vivace_universe *waypoint) {
    if (h->waypoints[1]) {
        vivace_destroy(h->waypoints[0]);
        h->waypoints[0] = h->waypoints[1];
    }
    h->waypoints[1] = waypoint;
}

vivace_universe *history_find(history *h, const vivace_int *generation) {
    drop_waypoints(h, generation);
    if (h->waypoints[0] || h->waypoints[1])
        return h->waypoints[h->waypoints[1] != NULL];
    const moment *found = find_moment(h, generation);
    return found ? found->document.universe : NULL;
}

void history_release(history *h) {
    drop_waypoints(h, NULL);
    while (h->count > 0)
        vivace_destroy(h->moments[--h->count].document.universe);
}
