#include "rule/lists.h"

#include <string.h>

#include "base/memory.h"

enum { AMPLE_BYTES = 1 << 24, FIRST_SLOTS = 256 };

/* Spare room costs no time, where a copy does. It does count against a tight budget. The last two
 * sizes stay below a huge page's threshold, and fill one. */
static size_t room_for(vv_context *context, size_t needed) {
    static const size_t ROOMS[] = {300, 3000, 30000, 130000, 520000};
    bool ample = context->memory_limit == 0 || vv_memory_left(context) > AMPLE_BYTES;
    for (size_t i = 0; ample && i < VV_COUNT(ROOMS); i++)
        if (needed <= ROOMS[i])
            return ROOMS[i];
    return needed + needed / 2;
}

bool vv_words_grow(vv_context *context, vv_words *words, size_t more) {
    size_t room = room_for(context, words->size + more + 1);
    uint32_t *at = vv_allocate_unset(context, room <= UINT32_MAX ? room : SIZE_MAX, sizeof *at);
    if (!at)
        return false;
    if (words->size)
        memcpy(at, words->at, words->size * sizeof *at);
    vv_release(context, words->at);
    *words = (vv_words){at, words->size, (uint32_t)room};
    return true;
}

static bool enlarge_index(vv_context *context, vv_lists *lists) {
    uint32_t size = VV_MAX(4 * lists->slots.size, FIRST_SLOTS);
    lists->slots.size = 0;
    uint32_t *slots = vv_words_room(context, &lists->slots, size);
    if (!slots)
        return false;
    lists->slots.size = size;
    memset(slots, 0, size * sizeof *slots);
    for (uint32_t id = VV_LIST_HEAD; id <= lists->words.size;
         id += vv_list_length(lists, id) + VV_LIST_HEAD) {
        uint32_t slot = lists->words.at[id - VV_LIST_HEAD];
        while (slots[slot & (size - 1)])
            slot++;
        slots[slot & (size - 1)] = id;
    }
    return true;
}

/* The products do not wait for each other. */
static uint32_t hash_of(const uint32_t *list, uint32_t length) {
    uint64_t hash = length;
    for (uint32_t i = 0; i < length; i++)
        hash = (hash << 23 | hash >> 41) + list[i] * 0x9E3779B97F4A7C15U;
    return (uint32_t)((hash ^ hash >> 32) * 0xD6E8FEB86659FD93U >> 32);
}

uint32_t vv_lists_add(vv_context *context, vv_lists *lists, uint32_t length) {
    if (2 * lists->count >= lists->slots.size && !enlarge_index(context, lists))
        return 0;
    uint32_t *words = lists->words.at;
    uint32_t drafted = lists->words.size + VV_LIST_HEAD;
    uint32_t hash = hash_of(words + drafted, length);
    uint32_t mask = lists->slots.size - 1;
    uint32_t slot = hash & mask;
    for (uint32_t id; (id = lists->slots.at[slot]); slot = (slot + 1) & mask)
        if (words[id - VV_LIST_HEAD] == hash && vv_list_length(lists, id) == length &&
            memcmp(words + id, words + drafted, length * sizeof *words) == 0)
            return id;
    memcpy(words + lists->words.size, (uint32_t[]){hash, 0, length}, VV_LIST_HEAD * sizeof *words);
    lists->words.size = drafted + length;
    lists->count++;
    return lists->slots.at[slot] = drafted;
}

void vv_lists_clear(vv_lists *lists) {
    lists->words.size = lists->slots.size = lists->count = 0;
}

void vv_lists_release(vv_context *context, vv_lists *lists) {
    vv_release(context, lists->words.at);
    vv_release(context, lists->slots.at);
    *lists = (vv_lists){0};
}
