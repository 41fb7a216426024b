/* Between a node of zone size and its cells as bit planes, with either kind of leaf. */
#pragma once

#include "pattern/tree.h"

typedef struct vv_zone_cells {
    uint64_t rows[8][VV_ZONE];
    unsigned planes;
} vv_zone_cells;

vivace_status vv_node_of_zone(vv_nodes *store, const vv_zone_cells *cells, uint32_t *id);

/* Fills as many planes as `cells` says it has. */
void vv_zone_of_node(const vv_nodes *store, uint32_t id, vv_zone_cells *cells);

/* A rectangle in a zone, as a bit for each of its columns and rows. */
typedef struct vv_zone_part {
    uint64_t columns, rows;
} vv_zone_part;

static inline vv_zone_part vv_zone_part_of(vv_rect zone, vv_rect rect) {
    return (vv_zone_part){vv_bit_range(rect.left - zone.left, rect.right - zone.left),
                          vv_bit_range(rect.top - zone.top, rect.bottom - zone.top)};
}

/* Draws one plane of a part, and perhaps more of it, into empty rows. */
void vv_draw_plane(const vv_nodes *store, uint32_t id, unsigned plane, vv_zone_part part,
                   uint64_t rows[VV_ZONE]);
