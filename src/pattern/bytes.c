#include "pattern/bytes.h"

#include <string.h>

/* Eight bits as eight bytes: each byte keeps its own bit of a copy, and carries it to the top. */
static uint64_t spread(uint64_t bits) {
    uint64_t picked = (bits & 0xFF) * VV_LOW_BITS & 0x8040201008040201U;
    return (picked + 0x7F * VV_LOW_BITS) >> 7 & VV_LOW_BITS;
}

static void unpack(const uint64_t *row, unsigned planes, uint8_t cells[VV_ZONE]) {
    for (unsigned i = 0; i < VV_ZONE; i += 8) {
        uint64_t eight = spread(row[0] >> i);
        for (size_t plane = 1; plane < planes; plane++)
            eight |= spread(row[plane * VV_ZONE] >> i) << plane;
        memcpy(cells + i, &eight, 8);
    }
}

/* Where a rectangle and a zone overlap, as positions in both. */
typedef struct overlap {
    size_t first_byte, column, row, width, height;
} overlap;

static overlap overlap_of(vv_rect rect, vv_rect zone, size_t stride) {
    vv_rect part = vv_rect_meet(rect, zone);
    return (overlap){(size_t)(part.top - rect.top) * stride + (size_t)(part.left - rect.left),
                     (size_t)(part.left - zone.left), (size_t)(part.top - zone.top),
                     (size_t)(part.right - part.left), (size_t)(part.bottom - part.top)};
}

void vv_blocks_to_bytes(const vv_blocks *blocks, vv_rect rect, uint8_t *bytes, size_t stride) {
    for (size_t y = 0; y < (size_t)(rect.bottom - rect.top); y++)
        memset(bytes + y * stride, 0, (size_t)(rect.right - rect.left));
    vv_search search = vv_blocks_search(blocks, rect);
    for (uint32_t id; (id = vv_search_next(&search));) {
        overlap part = overlap_of(rect, vv_block_rect(blocks, id), stride);
        for (size_t y = 0; y < part.height; y++) {
            const uint64_t *row = vv_block(blocks, id) + part.row + y;
            uint8_t *to = bytes + part.first_byte + y * stride;
            uint8_t cells[VV_ZONE];
            unpack(row, blocks->planes, part.width == VV_ZONE ? to : cells);
            if (part.width != VV_ZONE)
                memcpy(to, cells + part.column, part.width);
        }
    }
}

static vivace_status add_zone(vv_blocks *blocks, vv_key zone, overlap part, const uint8_t *bytes,
                              size_t stride, unsigned states) {
    uint64_t *block = NULL;
    uint8_t padded[VV_ZONE] = {0};
    for (size_t y = 0; y < part.height; y++) {
        const uint8_t *cells = bytes + part.first_byte + y * stride;
        if (part.width != VV_ZONE) {
            memcpy(padded + part.column, cells, part.width);
            cells = padded;
        }
        uint8_t highest = 0;
        for (size_t x = 0; x < VV_ZONE; x++)
            highest = VV_MAX(highest, cells[x]);
        if (highest >= states)
            return VV_FAIL(blocks->directory.context, VIVACE_BAD_ARGUMENT,
                           "state %u is impossible: the rule has states 0 to %u", highest,
                           states - 1);
        if (highest == 0)
            continue;
        if (!block && !(block = vv_blocks_touch(blocks, zone)))
            return VIVACE_NO_MEMORY;
        for (size_t plane = 0; plane < blocks->planes; plane++)
            block[plane * VV_ZONE + part.row + y] |= vv_pack_plane(cells, (unsigned)plane);
    }
    return VIVACE_OK;
}

vivace_status vv_blocks_from_bytes(vv_blocks *blocks, vv_rect rect, const uint8_t *bytes,
                                   size_t stride, unsigned states) {
    for (vv_wide y = rect.top & -VV_ZONE; y < rect.bottom; y += VV_ZONE)
        for (vv_wide x = rect.left & -VV_ZONE; x < rect.right; x += VV_ZONE) {
            overlap part = overlap_of(rect, vv_rect_at(x, y, VV_ZONE, VV_ZONE), stride);
            VV_TRY(add_zone(blocks, vv_zone_of(x, y), part, bytes, stride, states));
        }
    return VIVACE_OK;
}
