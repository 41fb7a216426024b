/* Conversion between bit planes and arrays with one byte a cell. */
#pragma once

#include <string.h>
#ifdef __SSE2__
#include <emmintrin.h>
#endif

#include "base/bits.h"
#include "pattern/tree.h"

_Static_assert(__BYTE_ORDER__ == __ORDER_LITTLE_ENDIAN__, "eight cells are read as one word");

/* One plane of 64 cells. */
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
        bits |= VV_PACK_LOW_BITS(eight >> plane) << i;
    }
#endif
    return bits;
}

static inline uint8_t vv_highest_state(const uint8_t *cells, size_t count) {
    uint8_t highest = 0;
    for (size_t i = 0; i < count; i++)
        highest = VV_MAX(highest, cells[i]);
    return highest;
}

/* The first byte is the top left cell of `rect`, and rows are `stride` bytes apart. */
typedef struct vv_array {
    vv_rect rect;
    uint8_t *bytes;
    size_t stride;
} vv_array;

/* Those of an array's cells that lie in a rectangle, which it holds. */
static inline vv_array vv_array_part(const vv_array *array, vv_rect rect) {
    size_t first = (size_t)(rect.top - array->rect.top) * array->stride +
                   (size_t)(rect.left - array->rect.left);
    return (vv_array){rect, array->bytes + first, array->stride};
}

/* Makes the array's cells outside a rectangle 0. */
void vv_array_clear_outside(const vv_array *array, vv_rect kept);

/* Rows of one bit plane. The first cell of row y is bit `at` of those whose word i is
 * words[i * across + y * down]. */
typedef struct vv_bit_rows {
    const uint64_t *words;
    size_t at, across, down;
} vv_bit_rows;

/* The first plane overwrites the array's cells, and the others add to them. Memory serves long
 * rows several times faster than short ones. */
void vv_bits_to_bytes(vv_bit_rows rows, unsigned plane, const vv_array *array);

void vv_blocks_to_bytes(const vv_blocks *blocks, const vv_array *array);
void vv_tree_to_bytes(const vv_tree *tree, unsigned planes, const vv_array *array);

/* Adds the cells to blocks that have none in `rect`. Refuses a state of `states` or more. */
vivace_status vv_blocks_from_bytes(vv_blocks *blocks, vv_rect rect, const uint8_t *bytes,
                                   size_t stride, unsigned states);
