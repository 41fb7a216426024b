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
