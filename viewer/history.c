#include "history.h"

#include <string.h>

static const size_t MOST_BYTES = (size_t)1 << 30;

static bool is_after(const vivace_universe *universe, const vivace_int *generation) {
    vivace_int own;
    vivace_generation(universe, &own);
    return vivace_int_compare(&own, generation) > 0;
}

void history_drop_waypoints(history *h, const vivace_int *after) {
    while (h->waypoint_count > 0 &&
           (!after || is_after(h->waypoints[h->waypoint_count - 1], after)))
        shelf_drop(h->shelf, h->waypoints[--h->waypoint_count]);
}

static moment *find_moment(history *h, const vivace_int *generation) {
    for (size_t i = h->done; i-- > 0 && h->moments[i].deed != OPENED;)
        if (h->moments[i].deed == ADVANCED &&
            !is_after(h->moments[i].document.universe, generation))
            return &h->moments[i];
    return NULL;
}

static bool is_too_large(const history *h) {
    size_t bytes = 0;
    for (size_t i = 0; i < h->count; i++)
        bytes += vivace_memory_used(h->moments[i].document.universe);
    for (size_t i = 0; i < h->waypoint_count; i++)
        bytes += vivace_memory_used(h->waypoints[i]);
    return bytes > MOST_BYTES || bytes > h->shelf->options.memory / 4;
}

static void trim_waypoints(history *h) {
    while (h->waypoint_count > MOST_WAYPOINTS || (h->waypoint_count > 0 && is_too_large(h))) {
        shelf_drop(h->shelf, h->waypoints[0]);
        h->waypoint_count--;
        for (size_t i = 0; i < h->waypoint_count; i++)
            h->waypoints[i] = h->waypoints[i + 1];
    }
}

void history_add(history *h, const document *before, deed what) {
    while (h->count > h->done)
        shelf_drop(h->shelf, h->moments[--h->count].document.universe);
    if (what == EDITED || what == OPENED)
        history_drop_waypoints(h, NULL);
    shelf_keep(h->shelf, before->universe);
    h->moments[h->count++] = (moment){*before, what};
    trim_waypoints(h);
    for (h->done++; h->count > MOST_MOMENTS || (h->count > 2 && is_too_large(h)); h->done--) {
        /* Reset needs its moment, however old. */
        size_t oldest = find_moment(h, &before->start) == h->moments;
        shelf_drop(h->shelf, h->moments[oldest].document.universe);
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
    history_drop_waypoints(h, NULL);
}

void history_add_waypoint(history *h, vivace_universe *waypoint) {
    h->waypoints[h->waypoint_count++] = shelf_keep(h->shelf, waypoint);
    trim_waypoints(h);
}

vivace_universe *history_find(history *h, const vivace_int *generation) {
    for (size_t i = h->waypoint_count; i-- > 0;)
        if (!is_after(h->waypoints[i], generation))
            return h->waypoints[i];
    const moment *found = find_moment(h, generation);
    return found ? found->document.universe : NULL;
}
