#include "analysis/dictionary.h"

#include "base/memory.h"
#include "pattern/intern.h"

void vv_dictionary_release(vv_dictionary *dictionary) {
    vv_context *context = dictionary->context;
    vv_release(context, dictionary->items);
    vv_release(context, dictionary->keys);
    vv_release(context, dictionary->places);
    vv_release(context, dictionary->slots);
    *dictionary = (vv_dictionary){.context = context, .item_size = dictionary->item_size};
}

/* The slot that has the key, or the empty one where it belongs. */
static uint32_t *slot_of(const vv_dictionary *dictionary, const char *key, size_t size) {
    uint64_t hash = size;
    for (size_t i = 0; i < size / 8; i++)
        hash = vv_fold(hash, vv_word_of(key, i));
    for (size_t i = size / 8 * 8; i < size; i++)
        hash = vv_fold(hash, (uint8_t)key[i]);
    for (;; hash++) {
        uint32_t *slot = &dictionary->slots[hash & (2 * (size_t)dictionary->capacity - 1)];
        if (*slot == 0 || (dictionary->places[*slot - 1].size == size &&
                           memcmp(vv_dictionary_key(dictionary, *slot - 1), key, size) == 0))
            return slot;
    }
}

uint32_t vv_dictionary_find(const vv_dictionary *dictionary, const void *key, size_t size) {
    return dictionary->count ? *slot_of(dictionary, key, size) - 1 : VV_NO_ENTRY;
}

static vivace_status grow(vv_dictionary *dictionary) {
    vv_context *context = dictionary->context;
    size_t capacity = VV_MAX(2 * (size_t)dictionary->capacity, 256);
    char *items = vv_enlarge(context, dictionary->items, capacity, dictionary->item_size);
    if (!items)
        return VIVACE_NO_MEMORY;
    dictionary->items = items;
    void *places = vv_enlarge(context, dictionary->places, capacity, sizeof *dictionary->places);
    if (!places)
        return VIVACE_NO_MEMORY;
    dictionary->places = places;
    uint32_t *slots = vv_allocate(context, 2 * capacity, sizeof *slots);
    if (!slots)
        return VIVACE_NO_MEMORY;
    vv_release(context, dictionary->slots);
    dictionary->slots = slots;
    dictionary->capacity = (uint32_t)capacity;
    for (uint32_t i = 0; i < dictionary->count; i++)
        *slot_of(dictionary, vv_dictionary_key(dictionary, i), dictionary->places[i].size) = i + 1;
    return VIVACE_OK;
}

vivace_status vv_dictionary_add(vv_dictionary *dictionary, const void *key, size_t size,
                                uint32_t *number) {
    if ((*number = vv_dictionary_find(dictionary, key, size)) != VV_NO_ENTRY)
        return VIVACE_OK;
    if (dictionary->count == dictionary->capacity)
        VV_TRY(grow(dictionary));
    size_t end = dictionary->keys_size + size / 8 * 8 + 8;
    if (end > dictionary->keys_capacity) {
        char *keys = vv_enlarge(dictionary->context, dictionary->keys, end, 2);
        if (!keys)
            return VIVACE_NO_MEMORY;
        dictionary->keys = keys;
        dictionary->keys_capacity = 2 * end;
    }
    *number = dictionary->count++;
    dictionary->places[*number] = (struct vv_key_place){dictionary->keys_size, size};
    *slot_of(dictionary, key, size) = *number + 1;
    memcpy(dictionary->keys + dictionary->keys_size, key, size);
    dictionary->keys_size = end;
    return VIVACE_OK;
}
