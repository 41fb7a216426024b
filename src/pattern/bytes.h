/* Conversion between blocks and arrays with one byte a cell, whose first byte is the top left cell
 * of `rect` and whose rows are `stride` bytes apart. */
#pragma once

#include <string.h>
#ifdef __SSE2__
#include <emmintrin.h>
#endif

#include "pattern/blocks.h"

_Static_assert(__BYTE_ORDER__ == __ORDER_LITTLE_ENDIAN__, "eight cells are read as one word");

#define VV_LOW_BITS UINT64_C(0x0101010101010101)

/* One plane of 64 cells. The multiplication collects the low bit of each byte in the top byte. */
VV_INLINE uint64_t vv_pack_plane(const uint8_t cells[VV_ZONE], unsigned plane) {
    uint64_t bits = 0;
#ifdef __SSE2__
    for (unsigned i = 0; i < VV_ZONE; i += 16) {
        __m128i sixteen = _mm_loadu_si128((const __m128i *)(cells + i));
        bits |= (uint64_t)(unsigned)_mm_movemask_epi8(_mm_slli_epi64(sixteen, 7 - (int)plane)) << i;
    }
#else
    for (unsigned i = 0; i < VV_ZONE; i += 8) {
        uint64_t eight = 0;
        memcpy(&eight, cells + i, 8);
        bits |= ((eight >> plane & VV_LOW_BITS) * 0x0102040810204080U) >> 56 << i;
    }
#endif
    return bits;
}

void vv_blocks_to_bytes(const vv_blocks *blocks, vv_rect rect, uint8_t *bytes, size_t stride);

/* Adds the cells to blocks that have none in `rect`. Refuses a state of `states` or more. */
vivace_status vv_blocks_from_bytes(vv_blocks *blocks, vv_rect rect, const uint8_t *bytes,
                                   size_t stride, unsigned states);
