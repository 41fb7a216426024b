/* A backup keeps on the host what it takes to rebuild a device's cells: a copy from some earlier
 * generation, and the edits made since. If the device fails, the CPU replays them. The cells that
 * were loaded are the first copy, so a short job pays nothing. */
#pragma once

#include "engine/driver.h"

typedef struct vv_backup {
    bool kept;      /* false for an engine whose cells are not worth it; nothing is noted then */
    vv_driver copy; /* its generation counts from when it was taken */
    uint64_t age;   /* the device's generation, on the same count */
    struct vv_edit *first, *last;
    double staleness; /* the copy is taken afresh when this reaches 1 */
} vv_backup;

/* The most that a grid's blocks can take. A thin grid fills little of each. */
static inline double vv_backup_bytes(vv_grid grid) {
    return ((double)grid.width + 2 * VV_ZONE) * ((double)grid.height + 2 * VV_ZONE) / 8;
}

/* Takes over blocks that equal the engine's cells, in place of all that was kept. */
void vv_backup_keep(vv_backup *backup, const vv_engine *engine, vv_blocks *blocks);

/* Accepts a zeroed struct. */
void vv_backup_release(vv_backup *backup);

/* Notes generations that the device has finished, in this share of the time that a copy lasts. */
void vv_backup_age(vv_backup *backup, uint64_t generations, double share);

/* Notes an edit that the device is about to get. */
vivace_status vv_backup_edit(vv_backup *backup, vv_rect rect, const vv_blocks *blocks);

/* Brings `copy` up to date. After a failure or a cancel, the next call goes on from there. */
vivace_status vv_backup_replay(vv_backup *backup);
