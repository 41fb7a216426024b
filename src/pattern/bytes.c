/* The work goes by panels: a row of patches, one plane at a time. Within a panel the array is
 * walked row by row, which memory serves several times faster than a patch's short rows. */
#include "pattern/bytes.h"

#include <string.h>

enum { PANEL_PATCHES = 64, PANEL_WIDTH = PANEL_PATCHES * VV_ZONE };

typedef struct panel {
    vv_wide x, y;
    size_t first_byte, width;
    int height;
    uint64_t rows[PANEL_PATCHES][VV_ZONE + 8]; /* padded, or a row would fill a few cache sets */
} panel;

/* Starts from a panel of no width. Panels end where zones do, which saves splitting patches. */
static bool next_panel(vv_rect rect, size_t stride, panel *p) {
    p->x = p->width ? p->x + p->width : rect.left;
    p->y = p->width ? p->y : rect.top;
    if (p->width && p->x == rect.right) {
        p->x = rect.left;
        p->y += p->height;
    }
    if (p->x >= rect.right || p->y >= rect.bottom)
        return false;
    p->first_byte = (size_t)(p->y - rect.top) * stride + (size_t)(p->x - rect.left);
    p->width = (size_t)VV_MIN(rect.right - p->x, PANEL_WIDTH);
    p->height = (int)VV_MIN(rect.bottom - p->y, VV_ZONE - (p->y & (VV_ZONE - 1)));
    return true;
}

typedef uint8_t sixteen __attribute__((vector_size(16), aligned(1), may_alias));

/* Each byte of the result has a copy of the byte of `bits` that holds its cell. */
VV_INLINE void repeat_bytes(uint64_t bits, sixteen copies[4]) {
#ifdef __SSE2__
    __m128i once = _mm_set_epi64x(0, (long long)bits);
    __m128i twice = _mm_unpacklo_epi8(once, once);
    __m128i halves[2] = {_mm_unpacklo_epi16(twice, twice), _mm_unpackhi_epi16(twice, twice)};
    for (size_t i = 0; i < 2; i++) {
        copies[2 * i] = (sixteen)_mm_unpacklo_epi32(halves[i], halves[i]);
        copies[2 * i + 1] = (sixteen)_mm_unpackhi_epi32(halves[i], halves[i]);
    }
#else
    uint64_t words[8];
    for (size_t i = 0; i < 8; i++)
        words[i] = (bits >> 8 * i & 0xFF) * VV_LOW_BITS;
    memcpy(copies, words, sizeof words);
#endif
}

/* The first plane overwrites the cells, and the others add to them. */
VV_INLINE void unpack_plane(uint64_t bits, unsigned plane, uint8_t cells[VV_ZONE]) {
    const sixteen own_bit = {1, 2, 4, 8, 16, 32, 64, 128, 1, 2, 4, 8, 16, 32, 64, 128};
    sixteen copies[4];
    repeat_bytes(bits, copies);
    sixteen *to = (sixteen *)cells;
    for (size_t i = 0; i < 4; i++) {
        sixteen set = (sixteen)((copies[i] & own_bit) == own_bit) & (uint8_t)(1 << plane);
        if (plane)
            set |= to[i];
        to[i] = set;
    }
}

VV_INLINE void unpack_panel(const panel *p, unsigned plane, uint8_t *bytes, size_t stride) {
    size_t whole = p->width / VV_ZONE;
    size_t rest = p->width % VV_ZONE;
    uint8_t last[VV_ZONE] = {0};
    for (int y = 0; y < p->height; y++) {
        uint8_t *row = bytes + p->first_byte + (size_t)y * stride;
        for (size_t i = 0; i < whole; i++, row += VV_ZONE)
            unpack_plane(p->rows[i][y], plane, row);
        if (rest == 0)
            continue;
        if (plane)
            memcpy(last, row, rest);
        unpack_plane(p->rows[whole][y], plane, last);
        memcpy(row, last, rest);
    }
}

void vv_blocks_to_bytes(const vv_blocks *blocks, vv_rect rect, uint8_t *bytes, size_t stride) {
    panel p;
    for (p.width = 0; next_panel(rect, stride, &p);)
        for (unsigned plane = 0; plane < blocks->planes; plane++) {
            for (size_t x = 0; x < p.width; x += VV_ZONE)
                vv_blocks_get_plane(blocks, plane, p.x + x, p.y, p.rows[x / VV_ZONE], p.height);
            if (plane == 0)
                unpack_panel(&p, 0, bytes, stride);
            else
                unpack_panel(&p, plane, bytes, stride);
        }
}

VV_INLINE uint64_t pack_row(const uint8_t cells[VV_ZONE], unsigned plane, sixteen *seen) {
    const sixteen *parts = (const sixteen *)cells;
    *seen |= (parts[0] | parts[1]) | (parts[2] | parts[3]);
    return vv_pack_plane(cells, plane);
}

/* Returns the OR of all states. */
VV_INLINE uint8_t pack_panel(panel *p, unsigned plane, const uint8_t *bytes, size_t stride) {
    size_t whole = p->width / VV_ZONE;
    size_t rest = p->width % VV_ZONE;
    uint8_t last[VV_ZONE] = {0};
    sixteen seen = {0};
    for (int y = 0; y < p->height; y++) {
        const uint8_t *row = bytes + p->first_byte + (size_t)y * stride;
        size_t ahead = y + 1 < p->height ? stride : 0;
        for (size_t i = 0; i < whole; i++, row += VV_ZONE) {
            __builtin_prefetch(row + ahead);
            p->rows[i][y] = pack_row(row, plane, &seen);
        }
        if (rest)
            p->rows[whole][y] = pack_row(memcpy(last, row, rest), plane, &seen);
    }
    uint8_t bits = 0;
    for (size_t i = 0; i < sizeof seen; i++)
        bits |= seen[i];
    return bits;
}

static vivace_status check_states(vv_context *context, const panel *p, const uint8_t *bytes,
                                  size_t stride, unsigned states) {
    uint8_t highest = 0;
    for (size_t y = 0; y < (size_t)p->height; y++)
        for (size_t x = 0; x < p->width; x++)
            highest = VV_MAX(highest, bytes[p->first_byte + y * stride + x]);
    if (highest < states)
        return VIVACE_OK;
    return VV_FAIL(context, VIVACE_BAD_ARGUMENT,
                   "state %u is impossible: the rule has states 0 to %u", highest, states - 1);
}

vivace_status vv_blocks_from_bytes(vv_blocks *blocks, vv_rect rect, const uint8_t *bytes,
                                   size_t stride, unsigned states) {
    panel p;
    for (p.width = 0; next_panel(rect, stride, &p);) {
        unsigned bits = pack_panel(&p, 0, bytes, stride);
        if (bits >= states)
            VV_TRY(check_states(blocks->directory.context, &p, bytes, stride, states));
        /* `bits` may be too wide if another thread is writing to the array. */
        for (unsigned plane = 0; bits >> plane && plane < blocks->planes; plane++) {
            if (plane)
                pack_panel(&p, plane, bytes, stride);
            for (size_t x = 0; x < p.width; x += VV_ZONE)
                VV_TRY(vv_blocks_add_plane(blocks, plane, p.x + x, p.y, p.rows[x / VV_ZONE],
                                           p.height));
        }
    }
    return VIVACE_OK;
}
