/* A dictionary keeps fixed-size items under keys of any length, and numbers them from 0.
 *
 * The keys lie end to end in `keys`, each followed by zeros up to a multiple of eight bytes.
 * `slots` is an open-addressing index of numbers plus one, at most half full. Adding may move the
 * keys and items. A zeroed dictionary with `context` and `item_size` set is empty. */
#pragma once

#include "base/context.h"

typedef struct vv_dictionary {
    vv_context *context;
    size_t item_size;
    uint32_t count, capacity;
    char *items, *keys;
    struct vv_key_place {
        size_t start, size;
    } * places;
    size_t keys_size, keys_capacity;
    uint32_t *slots;
} vv_dictionary;

#define VV_NO_ENTRY UINT32_MAX

/* Leaves it empty. */
void vv_dictionary_release(vv_dictionary *dictionary);

/* The key's number, or VV_NO_ENTRY. */
uint32_t vv_dictionary_find(const vv_dictionary *dictionary, const void *key, size_t size);

/* The key's number, after adding a zeroed item if it had none. */
vivace_status vv_dictionary_add(vv_dictionary *dictionary, const void *key, size_t size,
                                uint32_t *number);

static inline void *vv_dictionary_item(const vv_dictionary *dictionary, uint32_t number) {
    return dictionary->items + number * dictionary->item_size;
}

static inline const char *vv_dictionary_key(const vv_dictionary *dictionary, uint32_t number) {
    return dictionary->keys + dictionary->places[number].start;
}
