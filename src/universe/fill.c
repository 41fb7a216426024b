/* The one link between windows and universes. */
#include "universe/universe.h"

vivace_status vivace_fill_from_universe(const vivace_window_part *part, void *user) {
    vivace_universe *universe = user;
    if (part->cell_size != 1)
        return VV_FAIL(&universe->context, VIVACE_BAD_ARGUMENT,
                       "a window onto a universe needs cells of 1 byte, not %zu", part->cell_size);
    vivace_region region = part->region;
    vivace_rect rect = {region.x, region.y, region.width, region.height};
    for (size_t z = 0; z < region.depth; z++)
        VV_TRY(vivace_get_cells(universe, rect, (uint8_t *)part->cells + z * part->layer_stride,
                                part->row_stride));
    return VIVACE_OK;
}
