/* Counting the objects of a plot in which nothing has a period that does not divide four.
 *
 * The plot's glue (kernel/field.h) is drawn on a bitmap. Cells whose glue does not touch cannot
 * affect each other, so each connected piece of it is a cluster for the guide. */
#pragma once

#include "analysis/guide.h"
#include "kernel/field.h"

enum { VV_HARVEST_PITCH = VV_PLOT_SIDE / 8 + 8 };

/* Both bitmaps are empty between calls. */
typedef struct vv_harvest {
    uint8_t cells[VV_PLOT_SIDE][VV_HARVEST_PITCH], glue[VV_PLOT_SIDE][VV_HARVEST_PITCH];
} vv_harvest;

void vv_harvest_rows(vv_harvest *harvest, const vv_glued_row *rows, size_t count, vv_guide *guide,
                     uint64_t soup);
