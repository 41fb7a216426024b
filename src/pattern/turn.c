#include "pattern/turn.h"

vv_rect vv_turn_rect(vv_rect rect, vivace_turn turn) {
    if (turn & VV_SWAPS)
        rect = (vv_rect){rect.top, rect.left, rect.bottom, rect.right};
    if (turn & VV_NEGATES_X)
        rect = (vv_rect){1 - rect.right, rect.top, 1 - rect.left, rect.bottom};
    if (turn & VV_NEGATES_Y)
        rect = (vv_rect){rect.left, 1 - rect.bottom, rect.right, 1 - rect.top};
    return rect;
}

/* Swaps the two squares off the diagonal, at every size. */
static void transpose(uint64_t rows[VV_ZONE]) {
    uint64_t west = UINT32_MAX;
    for (int half = VV_ZONE / 2; half > 0; half /= 2, west ^= west << half)
        for (int y = 0; y < VV_ZONE; y = (y + half + 1) & ~half) {
            uint64_t differing = (rows[y] >> half ^ rows[y + half]) & west;
            rows[y] ^= differing << half;
            rows[y + half] ^= differing;
        }
}

static void flip(uint64_t rows[VV_ZONE]) {
    for (int y = 0; y < VV_ZONE / 2; y++) {
        uint64_t upper = rows[y];
        rows[y] = rows[VV_ZONE - 1 - y];
        rows[VV_ZONE - 1 - y] = upper;
    }
}

void vv_turn_rows(uint64_t rows[VV_ZONE], vivace_turn turn) {
    if (turn & VV_NEGATES_X) { /* a flip, while the columns are rows */
        if (!(turn & VV_SWAPS))
            transpose(rows);
        flip(rows);
    }
    if (turn & (VV_SWAPS | VV_NEGATES_X))
        transpose(rows);
    if (turn & VV_NEGATES_Y)
        flip(rows);
}

void vv_paste_rows(uint64_t *to, const uint64_t *from, unsigned planes, vivace_paste_mode mode) {
    for (size_t y = 0; y < VV_ZONE; y++) {
        uint64_t above = 0;
        uint64_t beneath = 0;
        for (size_t i = y; i < (size_t)planes * VV_ZONE; i += VV_ZONE) {
            above |= from[i];
            beneath |= to[i];
        }
        uint64_t lands = mode == VIVACE_PASTE_OVER     ? UINT64_MAX
                         : mode == VIVACE_PASTE_TOGGLE ? ~beneath
                                                       : 0;
        for (size_t i = y; i < (size_t)planes * VV_ZONE; i += VV_ZONE)
            to[i] = (to[i] & ~above) | (from[i] & lands);
    }
}
