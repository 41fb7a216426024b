#include "render/painter.h"

#include <math.h>
#include <string.h>

#include "base/bits.h"
#include "base/memory.h"
#include "render/palette.h"

enum { LAST_FINE_SHRINK = 3, SQUARE = 8, FIELD = 16 };

vivace_status vv_painter_init(vv_painter *painter, vv_context *context, const vv_raster *raster,
                              unsigned states) {
    *painter = (vv_painter){
        .raster = *raster, .states = states, .planes = vv_blocks_empty(context, states).planes};
    painter->squares =
        (vv_directory){.context = context, .item_size = sizeof(uint64_t[SQUARE][SQUARE])};
    for (unsigned cells = 1; cells < 256 && raster->shrink <= LAST_FINE_SHRINK; cells++)
        painter->spread[cells] = painter->spread[cells & (cells - 1)] +
                                 (UINT64_C(1) << 8 * (__builtin_ctz(cells) >> raster->shrink));
    if (states == 2 || raster->shrink == 0)
        return VIVACE_OK;
    painter->ranks = vv_allocate(context, (size_t)raster->width, (size_t)raster->height);
    return painter->ranks ? VIVACE_OK : VIVACE_NO_MEMORY;
}

void vv_painter_release(vv_painter *painter) {
    vv_release(painter->squares.context, painter->ranks);
    vv_directory_release(&painter->squares);
}

/* Adds the counts of `groups` times eight columns, times 2^plane. `lines` are whole pixels. */
VV_INLINE void add_counts(const vv_painter *painter, unsigned shrink, int groups, unsigned plane,
                          const uint64_t *rows, int lines, uint8_t *to, size_t stride) {
    const size_t size = 8 >> shrink;
    for (int line = 0; line < lines; line++, to += stride, rows += 1 << shrink) {
        const uint8_t *cells = (const uint8_t *)rows;
        for (int group = 0; group < groups; group++) {
            uint64_t counts = 0;
            memcpy(&counts, to + group * size, size);
            for (int y = 0; y < 1 << shrink; y++)
                counts += painter->spread[cells[8 * y + group]] << plane;
            memcpy(to + group * size, &counts, size);
        }
    }
}

VV_INLINE void paint_fine(const vv_painter *painter, unsigned shrink, unsigned plane, int64_t x,
                          int64_t y, const uint64_t *rows, int height) {
    const vv_raster *raster = &painter->raster;
    const int mask = (1 << shrink) - 1;
    uint64_t aligned[VV_ZONE + 2 * 8];
    uint64_t columns = 0;
    uint64_t *first = aligned + (y & mask);
    memset(aligned, 0, sizeof(uint64_t) << shrink);
    for (int i = 0; i < height; i++)
        columns |= first[i] = rows[i] << (x & mask);
    if (columns == 0)
        return;
    memset(first + height, 0, sizeof(uint64_t) << shrink);
    int lines = ((int)(y & mask) + height + mask) >> shrink;
    x >>= shrink;
    y >>= shrink;
    const int side = VV_ZONE >> shrink;
    if (x < 0 || y < 0 || x + side > raster->width || y + lines > raster->height) {
        uint8_t counts[VV_ZONE * VV_ZONE];
        memset(counts, 0, (size_t)lines * (size_t)side);
        add_counts(painter, shrink, 8, plane, aligned, lines, counts, (size_t)side);
        vv_raster_add(raster, x, y, counts, side, lines);
        return;
    }
    uint8_t *to = raster->pixels + (size_t)y * raster->stride + x;
    if (columns >> 32)
        add_counts(painter, shrink, 8, plane, aligned, lines, to, raster->stride);
    else
        add_counts(painter, shrink, 4, plane, aligned, lines, to, raster->stride);
}

static vivace_status add_to_pixel(vv_painter *painter, int64_t x, int64_t y, uint64_t count) {
    vv_directory *squares = &painter->squares;
    vv_key key = {x >> 3, y >> 3};
    uint32_t id = painter->last_square;
    if (!id || squares->keys[id].x != key.x || squares->keys[id].y != key.y)
        id = painter->last_square = vv_directory_add(squares, key);
    if (!id)
        return VIVACE_NO_MEMORY;
    ((uint64_t *)vv_directory_item(squares, id))[(y & 7) * SQUARE + (x & 7)] += count;
    return VIVACE_OK;
}

/* The cells from one to the end of its pixel. Past a patch's size, it need only be large. */
static int cells_left(vv_wide from, unsigned shrink) {
    vv_wide side = (vv_wide)1 << shrink;
    return (int)VV_MIN(side - (from & (side - 1)), VV_ZONE);
}

/* Counts in fields of 16 columns, none of which straddles two pixels. */
static vivace_status paint_coarse(vv_painter *painter, vv_wide x, vv_wide y, const uint64_t *rows,
                                  int height) {
    unsigned shrink = painter->raster.shrink;
    int offset = (int)(x & (FIELD - 1));
    uint64_t counts[VV_ZONE];
    for (int i = 0; i < height; i++) {
        counts[i] = rows[i] << offset;
        VV_COUNT_IN_FIELDS(counts[i]);
    }
    int64_t column = (int64_t)(x >> shrink);
    int64_t line = (int64_t)(y >> shrink);
    int across = cells_left(x - offset, shrink);
    int down = cells_left(y, shrink);
    int next = cells_left(0, shrink);
    for (int row = 0; row < height; line++, down += next) {
        uint64_t fields = 0;
        for (; row < VV_MIN(down, height); row++)
            fields += counts[row];
        for (int64_t at = column, width = across; fields; at++, width = next) {
            uint64_t own = fields & UINT64_MAX >> (VV_ZONE - width);
            VV_TRY(own ? add_to_pixel(painter, at, line, vv_sum_of_fields(own)) : VIVACE_OK);
            fields = fields >> 1 >> (width - 1);
        }
    }
    return VIVACE_OK;
}

/* Finds the lowest state of each column in some rows, as bit planes. Returns the columns in use. */
VV_INLINE uint64_t lowest_in_columns(const uint64_t *rows, int count, int height, unsigned planes,
                                     uint64_t *lowest) {
    uint64_t used = 0;
    for (const uint64_t *row = rows; row < rows + count; row++) {
        uint64_t occupied = 0;
        uint64_t lower = 0;
        for (size_t plane = 0; plane < planes; plane++) {
            uint64_t bits = row[plane * height];
            occupied |= bits;
            lower = (~bits & lowest[plane]) | (~(bits ^ lowest[plane]) & lower);
        }
        uint64_t taken = occupied & (lower | ~used);
        for (size_t plane = 0; plane < planes; plane++)
            lowest[plane] ^= (lowest[plane] ^ row[plane * height]) & taken;
        used |= occupied;
    }
    return used;
}

VV_INLINE unsigned lowest_among(uint64_t columns, const uint64_t *lowest, unsigned planes) {
    unsigned state = 0;
    for (unsigned plane = planes; plane-- > 0;) {
        uint64_t without = columns & ~lowest[plane];
        state = 2 * state + !without;
        columns = without ? without : columns;
    }
    return state;
}

VV_INLINE void note_states(const vv_painter *painter, unsigned planes, vv_wide x, vv_wide y,
                           const uint64_t *rows, int height) {
    const vv_raster raster = painter->raster;
    uint8_t *const ranks = painter->ranks;
    const unsigned step = VV_MIN(raster.shrink, VV_ZONE_SHIFT);
    const int across = cells_left(x, raster.shrink);
    const int64_t left = (int64_t)(x >> raster.shrink);
    int64_t line = (int64_t)(y >> raster.shrink);
    for (int row = 0, end = cells_left(y, raster.shrink); row < height && line < raster.height;
         row = end, end += 1 << step, line++) {
        uint64_t lowest[8] = {0};
        uint64_t used =
            lowest_in_columns(rows + row, VV_MIN(end, height) - row, height, planes, lowest);
        while (used && line >= 0) {
            int pixel = ((__builtin_ctzll(used) - across) >> step) + 1;
            uint64_t own = used & UINT64_MAX >> VV_MAX(VV_ZONE - across - (pixel << step), 0);
            used ^= own;
            if (left + pixel < 0 || left + pixel >= raster.width)
                continue;
            uint8_t *rank = &ranks[line * raster.width + left + pixel];
            uint8_t found = (uint8_t)(256 - lowest_among(own, lowest, planes));
            *rank = VV_MAX(*rank, found);
        }
    }
}

vivace_status vv_paint(void *painter, vv_wide x, vv_wide y, const uint64_t *rows, int height) {
    vv_painter *self = painter;
    x -= self->left;
    y -= self->top;
    if (self->raster.shrink == 0) {
        for (unsigned plane = 0; plane < self->planes; plane++, rows += height)
            paint_fine(self, 0, plane, (int64_t)x, (int64_t)y, rows, height);
        return VIVACE_OK;
    }
    uint64_t merged[VV_ZONE];
    if (self->planes > 1) {
        if (self->planes == 2) /* the commonest, and much faster unrolled */
            note_states(self, 2, x, y, rows, height);
        else
            note_states(self, self->planes, x, y, rows, height);
        memset(merged, 0, sizeof merged);
        for (unsigned plane = 0; plane < self->planes; plane++)
            for (int i = 0; i < height; i++)
                merged[i] |= *rows++;
        rows = merged;
    }
    if (self->raster.shrink == 1)
        paint_fine(self, 1, 0, (int64_t)x, (int64_t)y, rows, height);
    else if (self->raster.shrink == 2)
        paint_fine(self, 2, 0, (int64_t)x, (int64_t)y, rows, height);
    else if (self->raster.shrink == 3)
        paint_fine(self, 3, 0, (int64_t)x, (int64_t)y, rows, height);
    else
        return paint_coarse(self, x, y, rows, height);
    return VIVACE_OK;
}

static void shade_counts(vv_raster raster) {
    const uint8_t full = (uint8_t)(1 << 2 * raster.shrink);
    const uint8_t weight = (uint8_t)(256 / full);
    for (int64_t y = 0; y < raster.height; y++) {
        uint8_t *row = raster.pixels + (size_t)y * raster.stride;
        for (int64_t x = 0; x < raster.width; x++)
            row[x] = (uint8_t)(row[x] * weight - (row[x] == full));
    }
}

static void tint(vv_raster raster, uint8_t *restrict ranks, uint16_t shades) {
    for (int64_t y = 0; y < raster.height; y++, ranks += raster.width) {
        uint8_t *row = raster.pixels + (size_t)y * raster.stride;
        for (int64_t x = 0; x < raster.width; x++) {
            row[x] = row[x] ? vv_tint(shades, 256 - ranks[x], row[x]) : 0;
            ranks[x] = 0;
        }
    }
}

void vv_painter_finish(vv_painter *painter) {
    const vv_raster *raster = &painter->raster;
    if (raster->shrink > 0 && raster->shrink <= LAST_FINE_SHRINK)
        shade_counts(*raster);
    double weight = ldexp(1, -2 * (int)raster->shrink);
    for (uint32_t id = 1; id < painter->squares.end; id++) {
        const uint64_t *counts = vv_directory_item(&painter->squares, id);
        uint8_t shades[SQUARE * SQUARE];
        for (int i = 0; i < SQUARE * SQUARE; i++)
            shades[i] = vv_shade_of((double)(int64_t)counts[i] * weight);
        vv_key key = painter->squares.keys[id];
        vv_raster_add(raster, key.x * SQUARE, key.y * SQUARE, shades, SQUARE, SQUARE);
    }
    if (painter->ranks)
        tint(*raster, painter->ranks, (uint16_t)vv_shades_per_state(painter->states));
    vv_directory_clear(&painter->squares);
    painter->last_square = 0;
}
