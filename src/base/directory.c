#include "base/directory.h"

#include <string.h>

#include "base/memory.h"

enum { MAX_ITEMS = 1 << 30, KEPT_ITEMS = 64 };

static size_t home_slot(const vv_directory *directory, vv_key key) {
    uint64_t mixed = (uint64_t)key.x * 0x9E3779B97F4A7C15U + (uint64_t)key.y * 0xC2B2AE3D27D4EB4FU;
    mixed = (mixed ^ (mixed >> 32)) * 0xD6E8FEB86659FD93U;
    return (mixed >> 32) & directory->slot_mask;
}

/* The slot that holds the key, or the empty one where it belongs. */
static uint32_t *probe(const vv_directory *directory, vv_key key) {
    for (size_t slot = home_slot(directory, key);; slot = (slot + 1) & directory->slot_mask) {
        uint32_t id = directory->slots[slot];
        if (id == 0 || (directory->keys[id].x == key.x && directory->keys[id].y == key.y))
            return &directory->slots[slot];
    }
}

void vv_directory_release(vv_directory *directory) {
    vv_release(directory->context, directory->items);
    vv_release(directory->context, directory->keys);
    vv_release(directory->context, directory->slots);
    *directory = (vv_directory){.context = directory->context, .item_size = directory->item_size};
}

void vv_directory_clear(vv_directory *directory) {
    if (directory->capacity > KEPT_ITEMS)
        vv_directory_release(directory);
    else
        vv_directory_wipe(directory);
}

void vv_directory_wipe(vv_directory *directory) {
    if (directory->capacity == 0)
        return;
    memset(directory->items, 0, directory->end * directory->item_size);
    memset(directory->slots, 0, (directory->slot_mask + 1) * sizeof *directory->slots);
    directory->count = directory->removed = 0;
    directory->end = 1;
}

static vivace_status enlarge_index(vv_directory *directory, size_t capacity) {
    size_t size = 16;
    while (size < 2 * capacity)
        size *= 2;
    if (size <= directory->slot_mask + 1)
        return VIVACE_OK;
    uint32_t *slots = vv_allocate(directory->context, size, sizeof *slots);
    if (!slots)
        return VIVACE_NO_MEMORY;
    vv_release(directory->context, directory->slots);
    directory->slots = slots;
    directory->slot_mask = size - 1;
    for (uint32_t id = 1; id < directory->end; id++)
        if (vv_directory_holds(directory, id))
            *probe(directory, directory->keys[id]) = id;
    return VIVACE_OK;
}

vivace_status vv_directory_reserve(vv_directory *directory, size_t more) {
    if (more < directory->capacity - directory->count)
        return VIVACE_OK;
    vv_context *context = directory->context;
    VV_TRY(vv_afford(context, ((double)more + directory->count - directory->capacity) *
                                  (double)directory->item_size));
    if (more >= MAX_ITEMS - directory->count)
        return VV_FAIL(context, VIVACE_NO_MEMORY, "out of memory: more than 2^30 tiles");
    /* Large arrays grow by remapping, so small steps are cheap and waste little budget. */
    size_t step = directory->capacity / (directory->capacity < 4096 ? 1 : 4);
    size_t capacity = VV_MAX(directory->count + more + 1, directory->capacity + step);
    capacity = (capacity + 7) / 8 * 8;

    char *items = vv_enlarge(context, directory->items, capacity, directory->item_size);
    if (!items)
        return VIVACE_NO_MEMORY;
    directory->items = items;
    vv_key *keys = vv_enlarge(context, directory->keys, capacity, sizeof *keys);
    if (!keys)
        return VIVACE_NO_MEMORY;
    directory->keys = keys;
    VV_TRY(enlarge_index(directory, capacity));
    directory->capacity = (uint32_t)capacity;
    directory->end = VV_MAX(directory->end, 1);
    return VIVACE_OK;
}

uint32_t vv_directory_find(const vv_directory *directory, vv_key key) {
    return directory->count ? *probe(directory, key) : 0;
}

uint32_t vv_directory_add(vv_directory *directory, vv_key key) {
    if (directory->count + 1 >= directory->capacity) {
        uint32_t id = vv_directory_find(directory, key);
        if (id || vv_directory_reserve(directory, 1) != VIVACE_OK)
            return id;
    }
    uint32_t *slot = probe(directory, key);
    if (*slot)
        return *slot;
    uint32_t id = directory->removed;
    if (id)
        directory->removed = (uint32_t)directory->keys[id].x;
    else
        id = directory->end++;
    directory->keys[id] = key;
    directory->count++;
    return *slot = id;
}

void vv_directory_remove(vv_directory *directory, uint32_t id) {
    /* Moving later entries back into the gap keeps every probe unbroken, with no tombstones. */
    uint32_t *slots = directory->slots;
    size_t mask = directory->slot_mask;
    size_t gap = (size_t)(probe(directory, directory->keys[id]) - slots);
    for (size_t slot = (gap + 1) & mask; slots[slot]; slot = (slot + 1) & mask) {
        size_t home = home_slot(directory, directory->keys[slots[slot]]);
        if (((slot - home) & mask) >= ((slot - gap) & mask)) {
            slots[gap] = slots[slot];
            gap = slot;
        }
    }
    slots[gap] = 0;
    memset(vv_directory_item(directory, id), 0, directory->item_size);
    directory->keys[id] = (vv_key){directory->removed, VV_REMOVED};
    directory->removed = id;
    directory->count--;
}

static int64_t key_of(vv_wide coordinate, int side) {
    vv_wide key = vv_floor_divide(coordinate, side);
    return (int64_t)VV_MAX(VV_REMOVED + 1, VV_MIN(key, INT64_MAX - 1));
}

vv_search vv_search_cells(const vv_directory *directory, vv_rect cells, int width, int height) {
    vv_search search = {.directory = directory, .id = directory->end};
    if (vv_rect_is_empty(cells))
        return search;
    search.first = search.next = (vv_key){key_of(cells.left, width), key_of(cells.top, height)};
    search.last = (vv_key){key_of(cells.right - 1, width), key_of(cells.bottom - 1, height)};
    search.id = 0;
    vv_rect keys = {search.first.x, search.first.y, search.last.x + 1, search.last.y + 1};
    search.by_key = vv_rect_area(keys) * 4 < directory->count;
    return search;
}

uint32_t vv_search_next(vv_search *search) {
    const vv_directory *directory = search->directory;
    while (search->by_key && search->next.y <= search->last.y) {
        uint32_t id = vv_directory_find(directory, search->next);
        if (search->next.x++ == search->last.x)
            search->next = (vv_key){search->first.x, search->next.y + 1};
        if (id)
            return id;
    }
    while (!search->by_key && search->id + 1 < directory->end) {
        vv_key key = directory->keys[++search->id];
        if (key.y >= search->first.y && key.y <= search->last.y && key.x >= search->first.x &&
            key.x <= search->last.x)
            return search->id;
    }
    return 0;
}
