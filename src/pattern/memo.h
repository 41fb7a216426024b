/* What a walk over a tree has made of the nodes that it met, so that it treats each only once.
 * An id tells its level, so keys need none. */
#pragma once

#include "base/directory.h"
#include "pattern/nodes.h"

/* Blocks or nodes. Smaller reads and edits do not answer a cancellation. */
enum { VV_UNINTERRUPTED = 1 << 16 };

static inline vv_directory vv_memo_empty(vv_context *context) {
    return (vv_directory){.context = context, .item_size = sizeof(uint32_t)};
}

static inline bool vv_memo_recall(const vv_directory *memo, vv_key key, uint32_t *id) {
    uint32_t entry = vv_directory_find(memo, key);
    if (entry)
        *id = *(const uint32_t *)vv_directory_item(memo, entry);
    return entry != 0;
}

static inline vivace_status vv_memo_note(vv_directory *memo, vv_key key, uint32_t id) {
    uint32_t entry = vv_directory_add(memo, key);
    if (!entry)
        return VIVACE_NO_MEMORY;
    *(uint32_t *)vv_directory_item(memo, entry) = id;
    return entry > VV_UNINTERRUPTED ? vv_poll(memo->context) : VIVACE_OK;
}
