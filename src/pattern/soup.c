/* Users keep seeds, so the cells that a seed gives must never change. Each run of 64 cells has
 * its own stream, made from the seed and its place alone: any part of a soup can be made without
 * the rest. */
#include "pattern/soup.h"

static const uint64_t GOLDEN = 0x9E3779B97F4A7C15U;

/* The output function of SplitMix64 (Steele, Lea and Flood; constants by Stafford). */
static uint64_t mix(uint64_t value) {
    value = (value ^ (value >> 30)) * 0xBF58476D1CE4E5B9U;
    value = (value ^ (value >> 27)) * 0x94D049BB133111EBU;
    return value ^ (value >> 31);
}

/* 64 cells, each live with probability odds / 2^32. Every cell draws a number, one bit at a time
 * from the top, until it is known to be below `odds` or not. */
static uint64_t random_cells(uint64_t stream, uint64_t odds) {
    if (odds >> 32)
        return UINT64_MAX;
    uint64_t live = 0;
    uint64_t undecided = UINT64_MAX;
    for (uint32_t rest = (uint32_t)odds; rest && undecided; rest <<= 1) {
        uint64_t drawn = mix(stream += GOLDEN);
        uint64_t wanted = -(uint64_t)(rest >> 31);
        live |= undecided & wanted & ~drawn;
        undecided &= ~(wanted ^ drawn);
    }
    return live;
}

vivace_status vv_blocks_add_soup(vv_blocks *blocks, vv_rect rect, double density, uint64_t seed) {
    return vv_blocks_add_soup_rows(blocks, rect, rect.top, density, seed);
}

vivace_status vv_blocks_add_soup_rows(vv_blocks *blocks, vv_rect rect, vv_wide top, double density,
                                      uint64_t seed) {
    vv_rect zones = {rect.left >> VV_ZONE_SHIFT, rect.top >> VV_ZONE_SHIFT,
                     (rect.right + VV_ZONE - 1) >> VV_ZONE_SHIFT,
                     (rect.bottom + VV_ZONE - 1) >> VV_ZONE_SHIFT};
    uint64_t odds = (uint64_t)(density * 0x1p32 + 0.5);
    if (odds == 0)
        return VIVACE_OK;
    VV_TRY(vv_directory_reserve(&blocks->directory, (size_t)VV_MIN(vv_rect_area(zones), 0x1p62)));
    uint64_t root = mix(seed + GOLDEN);
    for (vv_wide y = rect.top; y < rect.bottom; y += VV_ZONE) {
        int height = (int)VV_MIN(rect.bottom - y, VV_ZONE);
        for (vv_wide x = rect.left; x < rect.right; x += VV_ZONE) {
            VV_TRY(vv_poll(blocks->directory.context));
            uint64_t column = mix(root + (uint64_t)(x - rect.left) * GOLDEN);
            uint64_t rows[VV_ZONE];
            for (int i = 0; i < height; i++)
                rows[i] = random_cells(mix(column + (uint64_t)(y - top + i) * GOLDEN), odds);
            vv_patch_clip(x, y, rows, height, rect);
            VV_TRY(vv_blocks_add_patch(blocks, x, y, rows, height));
        }
    }
    return VIVACE_OK;
}
