/* The work goes by panels: a row of patches, one plane at a time. Within a panel the array is
 * walked row by row. */
#include "pattern/bytes.h"

#include <string.h>

#include "pattern/zone_node.h"

enum { PANEL_PATCHES = 64, PANEL_WIDTH = PANEL_PATCHES * VV_ZONE };

typedef struct panel {
    vv_rect rect;
    unsigned plane;
    uint64_t rows[PANEL_PATCHES][VV_ZONE + 8]; /* padded, or a row would fill a few cache sets */
} panel;

/* Starts from VV_NOWHERE. Panels end where zones do, if those start `lowered` rows down. */
static bool next_panel(vv_rect whole, int lowered, vv_rect *rect) {
    vv_wide x = vv_rect_is_empty(*rect) ? whole.left : rect->right;
    vv_wide y = vv_rect_is_empty(*rect) ? whole.top : rect->top;
    if (x == whole.right) {
        x = whole.left;
        y = rect->bottom;
    }
    *rect = (vv_rect){x, y, VV_MIN(whole.right, (x & -VV_ZONE) + PANEL_WIDTH),
                      VV_MIN(whole.bottom, ((y - lowered) & -VV_ZONE) + lowered + VV_ZONE)};
    return !vv_rect_is_empty(*rect);
}

void vv_array_clear_outside(const vv_array *array, vv_rect kept) {
    vv_rect rect = array->rect;
    if (vv_rect_holds(kept, rect))
        return;
    kept = vv_rect_meet(kept, rect);
    for (vv_wide y = rect.top; y < rect.bottom; y++) {
        uint8_t *row = array->bytes + (size_t)(y - rect.top) * array->stride;
        bool keeps = y >= kept.top && y < kept.bottom && kept.left < kept.right;
        memset(row, 0, (size_t)((keeps ? kept.left : rect.right) - rect.left));
        if (keeps)
            memset(row + (kept.right - rect.left), 0, (size_t)(rect.right - kept.right));
    }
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

/* Fewer than 64 cells. */
VV_INLINE void unpack_part(uint64_t bits, unsigned plane, uint8_t *cells, size_t count) {
    uint8_t all[VV_ZONE];
    if (plane)
        memcpy(memset(all, 0, sizeof all), cells, count);
    unpack_plane(bits, plane, all);
    memcpy(cells, all, count);
}

VV_INLINE void unpack_rows(vv_bit_rows rows, unsigned plane, const vv_array *array) {
    size_t width = (size_t)(array->rect.right - array->rect.left);
    size_t height = (size_t)(array->rect.bottom - array->rect.top);
    size_t head = VV_MIN(-rows.at % VV_ZONE, width);
    size_t rest = (width - head) % VV_ZONE;
    for (size_t y = 0; y < height; y++) {
        const uint64_t *word = rows.words + rows.at / VV_ZONE * rows.across + y * rows.down;
        uint8_t *cells = array->bytes + y * array->stride;
        const uint8_t *last = cells + width - rest;
        if (head) {
            unpack_part(*word >> rows.at % VV_ZONE, plane, cells, head);
            word += rows.across;
        }
        for (cells += head; cells < last; cells += VV_ZONE, word += rows.across)
            unpack_plane(*word, plane, cells);
        if (rest)
            unpack_part(*word, plane, cells, rest);
    }
}

void vv_bits_to_bytes(vv_bit_rows rows, unsigned plane, const vv_array *array) {
    if (plane == 0)
        unpack_rows(rows, 0, array);
    else
        unpack_rows(rows, plane, array);
}

/* The panel's patches are zones, and its cells start in this row of them. */
static void unpack_panel(const panel *p, size_t row, const vv_array *array) {
    vv_array part = vv_array_part(array, p->rect);
    vv_bit_rows rows = {p->rows[0] + row, p->rect.left & (VV_ZONE - 1), VV_COUNT(p->rows[0]), 1};
    vv_bits_to_bytes(rows, p->plane, &part);
}

void vv_blocks_to_bytes(const vv_blocks *blocks, const vv_array *array) {
    panel p;
    for (p.rect = VV_NOWHERE; next_panel(array->rect, 0, &p.rect);)
        for (p.plane = 0; p.plane < blocks->planes; p.plane++) {
            size_t patch = 0;
            for (vv_wide x = p.rect.left & -VV_ZONE; x < p.rect.right; x += VV_ZONE)
                vv_blocks_get_plane(blocks, p.plane, x, p.rect.top, p.rows[patch++],
                                    (int)(p.rect.bottom - p.rect.top));
            unpack_panel(&p, 0, array);
        }
}

static vivace_status draw_in_panel(void *user, const vv_nodes *store, uint32_t id, vv_rect square) {
    panel *p = user;
    vv_draw_plane(store, id, p->plane, vv_zone_part_of(square, p->rect),
                  p->rows[(square.left >> VV_ZONE_SHIFT) - (p->rect.left >> VV_ZONE_SHIFT)]);
    return VIVACE_OK;
}

void vv_tree_to_bytes(const vv_tree *tree, unsigned planes, const vv_array *array) {
    vivace_int zero;
    zero.size = 0;
    panel p;
    for (p.rect = VV_NOWHERE; next_panel(array->rect, VV_TREE_TOP, &p.rect);)
        for (p.plane = 0; p.plane < planes; p.plane++) {
            size_t width = (size_t)(p.rect.right - (p.rect.left & -VV_ZONE));
            memset(p.rows, 0, vv_divide_up(width, VV_ZONE) * sizeof p.rows[0]);
            (void)vv_tree_visit_zones(tree, &zero, &zero, p.rect, draw_in_panel, &p);
            unpack_panel(&p, (p.rect.top - VV_TREE_TOP) & (VV_ZONE - 1), array);
        }
}

VV_INLINE uint64_t pack_row(const uint8_t cells[VV_ZONE], unsigned plane, sixteen *seen) {
    const sixteen *parts = (const sixteen *)cells;
    *seen |= (parts[0] | parts[1]) | (parts[2] | parts[3]);
    return vv_pack_plane(cells, plane);
}

/* `bytes` start at the panel. Returns the OR of all states. */
VV_INLINE uint8_t pack_panel(panel *p, unsigned plane, const uint8_t *bytes, size_t stride) {
    size_t whole = (size_t)(p->rect.right - p->rect.left) / VV_ZONE;
    size_t rest = (size_t)(p->rect.right - p->rect.left) % VV_ZONE;
    size_t height = (size_t)(p->rect.bottom - p->rect.top);
    uint8_t last[VV_ZONE] = {0};
    sixteen seen = {0};
    for (size_t y = 0; y < height; y++) {
        const uint8_t *row = bytes + y * stride;
        size_t ahead = y + 1 < height ? stride : 0;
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

static vivace_status check_states(vv_context *context, vv_rect rect, const uint8_t *bytes,
                                  size_t stride, unsigned states) {
    uint8_t highest = 0;
    for (size_t y = 0; y < (size_t)(rect.bottom - rect.top); y++) {
        uint8_t in_row = vv_highest_state(bytes + y * stride, (size_t)(rect.right - rect.left));
        highest = VV_MAX(highest, in_row);
    }
    if (highest < states)
        return VIVACE_OK;
    return VV_FAIL(context, VIVACE_BAD_ARGUMENT,
                   "state %u is impossible: the rule has states 0 to %u", highest, states - 1);
}

vivace_status vv_blocks_from_bytes(vv_blocks *blocks, vv_rect rect, const uint8_t *bytes,
                                   size_t stride, unsigned states) {
    panel p;
    for (p.rect = VV_NOWHERE; next_panel(rect, 0, &p.rect);) {
        const uint8_t *first =
            bytes + (size_t)(p.rect.top - rect.top) * stride + (size_t)(p.rect.left - rect.left);
        unsigned bits = pack_panel(&p, 0, first, stride);
        if (bits >= states)
            VV_TRY(check_states(blocks->directory.context, p.rect, first, stride, states));
        /* `bits` may be too wide if another thread is writing to the array. */
        for (unsigned plane = 0; bits >> plane && plane < blocks->planes; plane++) {
            if (plane)
                pack_panel(&p, plane, first, stride);
            size_t patch = 0;
            for (vv_wide x = p.rect.left; x < p.rect.right; x += VV_ZONE)
                VV_TRY(vv_blocks_add_plane(blocks, plane, x, p.rect.top, p.rows[patch++],
                                           (int)(p.rect.bottom - p.rect.top)));
        }
    }
    return VIVACE_OK;
}
