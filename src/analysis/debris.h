/* Debris is a pattern that is known to be objects that will never meet. */
#pragma once

#include "analysis/split.h"

typedef struct vv_debris {
    vv_object *objects; /* they may still split into parts */
    size_t count;
    double parted; /* run backwards, two of them first come near at this time, which is negative */
} vv_debris;

typedef struct vv_clusters {
    vv_shape *shapes;
    uint32_t count;
} vv_clusters;

/* The shape after `window` generations, in parts that stay out of each other's reach for as many
 * before and after. Some may be empty. */
vv_clusters vv_clusters_of(vv_lab *lab, vv_shape shape, uint32_t window);

/* Whether the shape is debris after `window` generations, with no period longer than that. */
bool vv_debris_of(vv_lab *lab, vv_shape shape, uint32_t window, vv_debris *debris);

vv_codes vv_name_debris(vv_lab *lab, vv_debris debris);
