/* A directory keeps fixed-size items under two-dimensional keys, such as a pattern's blocks or an
 * engine's tiles, and numbers them with 32-bit ids.
 *
 * `items` and `keys` are arrays by id. `slots` is an open-addressing index of ids with linear
 * probing, at most half full. Item 0 is all zero and stands for every missing key, so readers
 * need no test for absence. Removed ids are chained through their keys and used again.
 *
 * Ids are stable, but adding may move the arrays. A zeroed directory with `context` and
 * `item_size` set is empty, and has no item 0 until something is added or reserved.
 */
#pragma once

#include "base/rect.h"

typedef struct vv_key {
    int64_t x, y;
} vv_key;

typedef struct vv_directory {
    vv_context *context;
    size_t item_size;
    char *items;
    vv_key *keys;
    uint32_t *slots;
    size_t slot_mask;
    uint32_t count;    /* items in use, without item 0 */
    uint32_t end;      /* every id in use is below this */
    uint32_t capacity; /* ids that the arrays have room for; a multiple of 8 */
    uint32_t removed;  /* the head of the chain of free ids */
} vv_directory;

/* The y of a removed id's key. */
#define VV_REMOVED INT64_MIN

/* Frees the arrays and leaves the directory empty. */
void vv_directory_release(vv_directory *directory);

/* Empties the directory, and keeps its arrays if they are small. */
void vv_directory_clear(vv_directory *directory);

/* Empties the directory, and keeps its arrays. */
void vv_directory_wipe(vv_directory *directory);

/* Ensures that this many more items can be added without failing or moving. */
vivace_status vv_directory_reserve(vv_directory *directory, size_t more);

/* The key's id, or 0. */
uint32_t vv_directory_find(const vv_directory *directory, vv_key key);

/* The key's id, after adding a zeroed item if it had none; 0 without memory. */
uint32_t vv_directory_add(vv_directory *directory, vv_key key);

void vv_directory_remove(vv_directory *directory, uint32_t id);

static inline void *vv_directory_item(const vv_directory *directory, uint32_t id) {
    return directory->items + id * directory->item_size;
}

static inline bool vv_directory_holds(const vv_directory *directory, uint32_t id) {
    return directory->keys[id].y != VV_REMOVED;
}

/* Visits the items whose keys lie in a rectangle, in no set order, in time that follows the
 * smaller of the rectangle and the directory. Items may be removed on the way; those added on the
 * way may or may not be visited. */
typedef struct vv_search {
    const vv_directory *directory;
    vv_key first, last, next;
    uint32_t id;
    bool by_key;
} vv_search;

/* Searches for the items that overlap `cells`, where key (x, y) covers `width` by `height` cells
 * from (x * width, y * height). */
vv_search vv_search_cells(const vv_directory *directory, vv_rect cells, int width, int height);

/* The next id, or 0 at the end. */
uint32_t vv_search_next(vv_search *search);
