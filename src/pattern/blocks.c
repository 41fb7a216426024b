#include "pattern/blocks.h"

#include <string.h>

#include "base/bits.h"

vv_blocks vv_blocks_empty(vv_context *context, unsigned states) {
    unsigned planes = vv_planes_for(states);
    size_t item_size = sizeof(uint64_t) * VV_ZONE * planes;
    return (vv_blocks){{.context = context, .item_size = item_size}, planes};
}

void vv_blocks_release(vv_blocks *blocks) {
    vv_directory_release(&blocks->directory);
}

uint64_t *vv_blocks_touch(vv_blocks *blocks, vv_key zone) {
    uint32_t id = vv_directory_add(&blocks->directory, zone);
    return id ? vv_block(blocks, id) : NULL;
}

/* Rows of a patch that lie in one row of zones, and so in two blocks side by side. */
typedef struct piece {
    int done, count; /* rows before it, and in it */
    int top;         /* its first word in a block */
    vv_key west, east;
} piece;

/* Starts from a zeroed piece. */
VV_INLINE bool next_piece(unsigned plane, vv_wide x, vv_wide y, int height, piece *p) {
    p->done += p->count;
    int top = (int)((y + p->done) & (VV_ZONE - 1));
    p->count = VV_MIN(height - p->done, VV_ZONE - top);
    p->top = top + (int)plane * VV_ZONE;
    p->west = vv_zone_of(x, y + p->done);
    p->east = (vv_key){p->west.x + 1, p->west.y};
    return p->count > 0;
}

void vv_blocks_get_plane(const vv_blocks *blocks, unsigned plane, vv_wide x, vv_wide y,
                         uint64_t *rows, int height) {
    if (blocks->directory.count == 0) {
        memset(rows, 0, (size_t)height * sizeof *rows);
        return;
    }
    int shift = (int)(x & (VV_ZONE - 1));
    for (piece p = {0}; next_piece(plane, x, y, height, &p);) {
        const uint64_t *west = vv_block(blocks, vv_directory_find(&blocks->directory, p.west));
        const uint64_t *east =
            vv_block(blocks, shift ? vv_directory_find(&blocks->directory, p.east) : 0);
        for (int i = 0; i < p.count; i++)
            rows[p.done + i] = west[p.top + i] >> shift | east[p.top + i] << (-shift & 63);
    }
}

/* ORs rows, moved left and then right by the given bits, into a zone if any cell is left. */
static vivace_status add_rows(vv_blocks *blocks, vv_key zone, int top, const uint64_t *rows,
                              int count, int left, int right) {
    uint64_t any = 0;
    for (int i = 0; i < count; i++)
        any |= rows[i];
    if ((any << left >> right) == 0)
        return VIVACE_OK;
    uint64_t *block = vv_blocks_touch(blocks, zone);
    if (!block)
        return VIVACE_NO_MEMORY;
    for (int i = 0; i < count; i++)
        block[top + i] |= rows[i] << left >> right;
    return VIVACE_OK;
}

vivace_status vv_blocks_add_plane(vv_blocks *blocks, unsigned plane, vv_wide x, vv_wide y,
                                  const uint64_t *rows, int height) {
    int shift = (int)(x & (VV_ZONE - 1));
    for (piece p = {0}; next_piece(plane, x, y, height, &p);) {
        VV_TRY(add_rows(blocks, p.west, p.top, rows + p.done, p.count, shift, 0));
        if (shift)
            VV_TRY(add_rows(blocks, p.east, p.top, rows + p.done, p.count, 0, VV_ZONE - shift));
    }
    return VIVACE_OK;
}

/* Copies the cells of `rect` from one block of a zone to another. */
static void copy_cells(vv_blocks *blocks, uint32_t id, vv_rect rect, const uint64_t *from) {
    vv_rect zone = vv_block_rect(blocks, id);
    rect = vv_rect_meet(rect, zone);
    uint64_t columns = vv_bit_range(rect.left - zone.left, rect.right - zone.left);
    size_t top = (size_t)(rect.top - zone.top);
    size_t bottom = (size_t)(rect.bottom - zone.top);
    uint64_t *to = vv_block(blocks, id);
    for (size_t plane = 0; plane < blocks->planes; plane++)
        for (size_t i = plane * VV_ZONE + top; i < plane * VV_ZONE + bottom; i++)
            to[i] ^= (to[i] ^ from[i]) & columns;
}

vivace_status vv_blocks_paste(vv_blocks *blocks, vv_rect rect, const vv_blocks *from) {
    /* Empty blocks are harmless, so all that can fail comes before the first change. */
    vv_search sources = vv_blocks_search(from, rect);
    for (uint32_t id; (id = vv_search_next(&sources));)
        if (!vv_blocks_touch(blocks, from->directory.keys[id]))
            return VIVACE_NO_MEMORY;
    vv_search targets = vv_blocks_search(blocks, rect);
    for (uint32_t id; (id = vv_search_next(&targets));) {
        uint32_t source = vv_directory_find(&from->directory, blocks->directory.keys[id]);
        copy_cells(blocks, id, rect, source ? vv_block(from, source) : vv_block(blocks, 0));
    }
    return VIVACE_OK;
}

vivace_status vv_blocks_move(vv_blocks *blocks, const vv_blocks *from, vv_motion motion) {
    for (uint32_t id = 1; id < from->directory.end; id++) {
        vv_rect zone = vv_rect_after(vv_block_rect(from, id), motion);
        for (unsigned plane = 0; plane < from->planes; plane++) {
            uint64_t rows[VV_ZONE];
            memcpy(rows, vv_block(from, id) + (size_t)plane * VV_ZONE, sizeof rows);
            vv_turn_rows(rows, VV_ZONE, motion.turn);
            VV_TRY(vv_blocks_add_plane(blocks, plane, zone.left, zone.top, rows, VV_ZONE));
        }
    }
    return VIVACE_OK;
}

vivace_status vv_blocks_overlay(vv_blocks *blocks, const vv_blocks *above, vv_rect rect,
                                vivace_paste_mode mode) {
    vv_search search = vv_blocks_search(above, rect);
    for (uint32_t id; (id = vv_search_next(&search));) {
        uint32_t twin = vv_directory_add(&blocks->directory, above->directory.keys[id]);
        if (!twin)
            return VIVACE_NO_MEMORY;
        uint64_t merged[2][VV_ZONE];
        const uint64_t *pasted = vv_block_occupied(above, id, merged[0]);
        const uint64_t *beneath = vv_block_occupied(blocks, twin, merged[1]);
        const uint64_t *from = vv_block(above, id);
        uint64_t *to = vv_block(blocks, twin);
        for (size_t i = 0; i < (size_t)blocks->planes * VV_ZONE; i++)
            to[i] = (to[i] & ~pasted[i % VV_ZONE]) |
                    (from[i] & vv_paste_lands(mode, beneath[i % VV_ZONE]));
    }
    return VIVACE_OK;
}

const uint64_t *vv_block_occupied(const vv_blocks *blocks, uint32_t id, uint64_t merged[VV_ZONE]) {
    const uint64_t *block = vv_block(blocks, id);
    if (blocks->planes == 1)
        return block;
    memset(merged, 0, VV_ZONE * sizeof *merged);
    for (unsigned i = 0; i < blocks->planes * VV_ZONE; i++)
        merged[i % VV_ZONE] |= block[i];
    return merged;
}

uint64_t vv_blocks_population(const vv_blocks *blocks) {
    uint64_t population = 0;
    uint64_t merged[VV_ZONE];
    for (uint32_t id = 1; id < blocks->directory.end; id++)
        population += vv_count_bits(vv_block_occupied(blocks, id, merged), VV_ZONE);
    return population;
}

/* Splits the cells by one plane after another, from the top, so that absent states cost nothing. */
static uint64_t count_within(const uint64_t *block, unsigned planes, unsigned state,
                             const uint64_t cells[VV_ZONE], const vv_states *states) {
    if (planes == 0)
        return states->has[state] ? vv_count_bits(cells, VV_ZONE) : 0;
    uint64_t count = 0;
    for (unsigned bit = 0; bit < 2; bit++) {
        uint64_t part[VV_ZONE];
        uint64_t any = 0;
        for (unsigned y = 0; y < VV_ZONE; y++)
            any |= part[y] = cells[y] & (block[(planes - 1) * VV_ZONE + y] ^ ((uint64_t)bit - 1));
        if (any)
            count += count_within(block, planes - 1, 2 * state + bit, part, states);
    }
    return count;
}

uint64_t vv_blocks_count_states(const vv_blocks *blocks, const vv_states *states) {
    uint64_t count = 0;
    uint64_t merged[VV_ZONE];
    for (uint32_t id = 1; id < blocks->directory.end; id++)
        count += count_within(vv_block(blocks, id), blocks->planes, 0,
                              vv_block_occupied(blocks, id, merged), states);
    return count;
}

vivace_status vv_blocks_restate(vv_blocks *blocks, unsigned states) {
    vv_blocks restated = vv_blocks_empty(blocks->directory.context, states);
    if (restated.planes == blocks->planes)
        return VIVACE_OK;
    vivace_status status = blocks->directory.count
                               ? vv_directory_reserve(&restated.directory, blocks->directory.count)
                               : VIVACE_OK;
    size_t size = VV_MIN(restated.directory.item_size, blocks->directory.item_size);
    for (uint32_t id = 1; status == VIVACE_OK && id < blocks->directory.end; id++)
        memcpy(
            vv_block(&restated, vv_directory_add(&restated.directory, blocks->directory.keys[id])),
            vv_block(blocks, id), size);
    vv_blocks_release(status == VIVACE_OK ? blocks : &restated);
    if (status == VIVACE_OK)
        *blocks = restated;
    return status;
}

vv_rect vv_patch_bounds(vv_wide x, vv_wide y, const uint64_t *rows, int height) {
    uint64_t columns = 0;
    for (int i = 0; i < height; i++)
        columns |= rows[i];
    if (columns == 0)
        return VV_NOWHERE;
    int top = 0;
    while (rows[top] == 0)
        top++;
    while (rows[height - 1] == 0)
        height--;
    return (vv_rect){x + __builtin_ctzll(columns), y + top, x + 64 - __builtin_clzll(columns),
                     y + height};
}

void vv_patch_clip(vv_wide x, vv_wide y, uint64_t *rows, int height, vv_rect keep) {
    uint64_t columns = vv_bit_range(keep.left - x, keep.right - x);
    uint64_t kept_rows = vv_bit_range(keep.top - y, keep.bottom - y);
    for (int i = 0; i < height; i++)
        rows[i] &= columns & -(kept_rows >> i & 1);
}

vv_rect vv_blocks_bounds(const vv_blocks *blocks) {
    vv_rect bounds = VV_NOWHERE;
    uint64_t merged[VV_ZONE];
    for (uint32_t id = 1; id < blocks->directory.end; id++) {
        vv_rect zone = vv_block_rect(blocks, id);
        if (!vv_rect_holds(bounds, zone))
            bounds = vv_rect_join(bounds,
                                  vv_patch_bounds(zone.left, zone.top,
                                                  vv_block_occupied(blocks, id, merged), VV_ZONE));
    }
    return bounds;
}

static bool has_blocks_of(const vv_blocks *blocks, const vv_blocks *other) {
    for (uint32_t id = 1; id < other->directory.end; id++) {
        uint32_t twin = vv_directory_find(&blocks->directory, other->directory.keys[id]);
        const uint64_t *block = twin ? vv_block(blocks, twin) : vv_block(other, 0);
        if (memcmp(block, vv_block(other, id), other->directory.item_size) != 0)
            return false;
    }
    return true;
}

bool vv_blocks_equal(const vv_blocks *a, const vv_blocks *b) {
    return has_blocks_of(a, b) && has_blocks_of(b, a);
}
