#include "engine/range/agenda.h"

#include "base/memory.h"

enum { LEAST_WIDTH_SHIFT = 9, LEAST_HEIGHT_SHIFT = 6, MOST_SHIFT = 11 };

/* The rows of a tile's column that are awake; none if `bottom` is 0. */
typedef struct stretch {
    int16_t top, bottom;
} stretch;

static int columns_in_tile(const vv_agenda *agenda) {
    return 1 << (agenda->width_shift - VV_ZONE_SHIFT);
}

/* The side of a tile whose margins, at this cost for a cell of its edge, add a quarter at most. */
static unsigned shift_for(const vv_range_plan *plan, double margins, unsigned shift) {
    while (shift < MOST_SHIFT &&
           4 * margins > (plan->summing_cost + plan->counting_cost) * (1 << shift))
        shift++;
    return shift;
}

void vv_agenda_init(vv_agenda *agenda, vv_context *context, const vv_range_plan *plan,
                    vv_grid grid) {
    bool low = grid.topology != VV_OPEN && grid.height <= 2 * VV_ZONE;
    *agenda = (vv_agenda){
        .plan = plan,
        .grid = grid,
        .width_shift = shift_for(plan, 2 * plan->reach_x * plan->summing_cost, LEAST_WIDTH_SHIFT),
        .height_shift =
            shift_for(plan, 2 * plan->reach_y * plan->margin_cost, LEAST_HEIGHT_SHIFT + low)};
    if (grid.topology != VV_OPEN) { /* a small grid should not be cut up at its centre */
        agenda->area = vv_region_of(vv_grid_rect(grid));
        agenda->origin = vv_zone_of(agenda->area.left, agenda->area.top);
    }
    agenda->tiles = (vv_directory){.context = context,
                                   .item_size = sizeof(stretch) * (size_t)columns_in_tile(agenda)};
}

void vv_agenda_release(vv_agenda *agenda) {
    vv_directory_release(&agenda->tiles);
    vv_release(agenda->tiles.context, agenda->pieces);
}

static stretch join(stretch a, stretch b) {
    return a.bottom ? (stretch){VV_MIN(a.top, b.top), VV_MAX(a.bottom, b.bottom)} : b;
}

VV_INLINE vivace_status wake(vv_agenda *agenda, vv_key zone, vv_region rect) {
    const int width = 1 << agenda->width_shift;
    const int height = 1 << agenda->height_shift;
    vv_key corner = {zone.x - agenda->origin.x + (rect.left >> VV_ZONE_SHIFT),
                     zone.y - agenda->origin.y + (rect.top >> VV_ZONE_SHIFT)};
    vv_key first = {corner.x >> (agenda->width_shift - VV_ZONE_SHIFT),
                    corner.y >> (agenda->height_shift - VV_ZONE_SHIFT)};
    /* From here on, in cells from the corner of the tile at hand. */
    int64_t start = (corner.x & (width / VV_ZONE - 1)) * VV_ZONE + (rect.left & (VV_ZONE - 1));
    int64_t top = (corner.y & (height / VV_ZONE - 1)) * VV_ZONE + (rect.top & (VV_ZONE - 1));
    int64_t bottom = top + rect.bottom - rect.top;
    for (vv_key key = first; bottom > 0; key.y++, top = 0, bottom -= height) {
        stretch rows = {(int16_t)(top & -VV_BAND),
                        (int16_t)((VV_MIN(bottom, height) + VV_BAND - 1) & -VV_BAND)};
        int64_t left = start;
        int64_t right = left + rect.right - rect.left;
        for (key.x = first.x; right > 0; key.x++, left = 0, right -= width) {
            uint32_t id = vv_directory_add(&agenda->tiles, key);
            if (!id)
                return VIVACE_NO_MEMORY;
            stretch *columns = vv_directory_item(&agenda->tiles, id);
            for (int64_t i = left / VV_ZONE; i * VV_ZONE < VV_MIN(right, width); i++)
                columns[i] = join(columns[i], rows);
        }
    }
    return VIVACE_OK;
}

vivace_status vv_agenda_wake_around(vv_agenda *agenda, vv_key zone, vv_region cells) {
    vv_image images[VV_MAX_IMAGES];
    size_t count = vv_agenda_images(agenda, zone, cells, images);
    for (size_t i = 0; i < count; i++)
        VV_TRY(wake(agenda, zone, images[i].part));
    return VIVACE_OK;
}

static double cost_of(const vv_range_plan *plan, int columns, stretch rows) {
    const double overhead = 300;
    int height = rows.bottom - rows.top;
    double window_column = plan->summing_cost * height + plan->margin_cost * (2 * plan->reach_y);
    return overhead + plan->counting_cost * (columns * height) +
           window_column * vv_window_columns(plan, columns);
}

/* Takes in the next column that is awake, and the gap before it, while that saves time. */
static void cut_tile(vv_agenda *agenda, vv_key key, const stretch *columns) {
    const vv_range_plan *plan = agenda->plan;
    int count = columns_in_tile(agenda);
    int zones_high = 1 << (agenda->height_shift - VV_ZONE_SHIFT);
    for (int first = 0, end; first < count; first = end) {
        end = first + 1;
        stretch rows = columns[first];
        if (!rows.bottom)
            continue;
        double cost = cost_of(plan, 1, rows);
        for (int next = end; next < count; next++) {
            if (!columns[next].bottom)
                continue;
            stretch both = join(rows, columns[next]);
            double together = cost_of(plan, next + 1 - first, both);
            if (together > cost + cost_of(plan, 1, columns[next]))
                break;
            rows = both;
            cost = together;
            end = next + 1;
        }
        vv_key zone = {agenda->origin.x + key.x * count + first,
                       agenda->origin.y + key.y * zones_high + rows.top / VV_ZONE};
        agenda->pieces[agenda->piece_count++] = (vv_piece){
            zone, rows.top % VV_ZONE, rows.bottom - rows.top, end - first, agenda->column_count};
        agenda->column_count += (size_t)(end - first);
        agenda->cost += cost;
    }
}

vivace_status vv_agenda_cut(vv_agenda *agenda) {
    vv_directory *tiles = &agenda->tiles;
    agenda->piece_count = agenda->column_count = 0;
    agenda->cost = 0;
    for (uint32_t id = 1; id < tiles->end; id++) {
        size_t most = agenda->piece_count + (size_t)columns_in_tile(agenda);
        if (most > agenda->piece_capacity) {
            vv_piece *pieces = vv_enlarge(tiles->context, agenda->pieces, 2 * most, sizeof *pieces);
            if (!pieces)
                return VIVACE_NO_MEMORY;
            agenda->pieces = pieces;
            agenda->piece_capacity = 2 * most;
        }
        cut_tile(agenda, tiles->keys[id], vv_directory_item(tiles, id));
    }
    /* The next step will need about as many again. */
    size_t count = tiles->count;
    vv_directory_clear(tiles);
    return vv_directory_reserve(tiles, count + count / 8);
}
