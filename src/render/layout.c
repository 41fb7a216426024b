#include "render/layout.h"

#include <math.h>
#include <string.h>

#include "base/memory.h"
#include "render/palette.h"

enum { DEFAULT_WIDTH = 1024, DEFAULT_HEIGHT = 768, USUAL_CELL = 16, MARGIN = 2 };

/* The pixels that a stretch of cells touches. `offset` is where pixel 0 starts. */
static double pixels_over(const vivace_int *start, const vivace_int *length, int offset,
                          unsigned shrink) {
    vivace_int first;
    vivace_int last;
    vv_int_copy(&first, start);
    vv_int_add_wide(&first, -offset);
    vivace_int_add(&last, &first, length);
    vv_int_add_wide(&last, -1);
    vivace_int_shift(&first, &first, -(int)shrink);
    vivace_int_shift(&last, &last, -(int)shrink);
    vivace_int_subtract(&last, &last, &first);
    return vv_int_to_double(&last) + 1;
}

static void add_pixels(vivace_int *coordinate, double pixels, unsigned shrink) {
    vivace_int cells;
    vv_int_set_wide(&cells, (vv_wide)pixels);
    vivace_int_shift(&cells, &cells, (int)shrink);
    vivace_int_add(coordinate, coordinate, &cells);
}

/* Chooses the scale, and finds the area's size in the viewport's pixels. */
static void choose_scale(vv_layout *layout, const vivace_box *area,
                         const vivace_picture_options *options, double *across, double *down) {
    bool sized = options->width || options->height;
    double width = options->width ? options->width
                   : sized        ? VIVACE_MAX_PICTURE_SIDE
                                  : DEFAULT_WIDTH;
    double height = options->height ? options->height
                    : sized         ? VIVACE_MAX_PICTURE_SIDE
                                    : DEFAULT_HEIGHT;
    double margin = options->area || VV_MIN(width, height) < 8 * MARGIN ? 0 : MARGIN;
    unsigned bits = VV_MAX(vv_int_bit_length(&area->width), vv_int_bit_length(&area->height));
    unsigned shrink = options->cell_size || bits < 16 ? 0 : bits - 16;
    for (;; shrink++) {
        *across = pixels_over(&area->x, &area->width, 0, shrink) + 2 * margin;
        *down = pixels_over(&area->y, &area->height, VV_TREE_TOP, shrink) + 2 * margin;
        /* An area that straddles the origin takes two pixels however large they are. */
        if (options->cell_size || (*across <= VV_MAX(width, 2) && *down <= VV_MAX(height, 2)))
            break;
    }
    double fitting = VV_MAX(1, VV_MIN(width / *across, height / *down));
    layout->size = options->cell_size ? options->cell_size
                   : shrink > 0       ? 1
                                      : (unsigned)VV_MIN(fitting, sized ? fitting : USUAL_CELL);
    layout->viewport.shrink = shrink;
    vv_int_copy(&layout->x, &area->x);
    vv_int_copy(&layout->y, &area->y);
    add_pixels(&layout->x, -margin, shrink);
    add_pixels(&layout->y, -margin, shrink);
}

/* Returns its index, or -1 if the palette is full. */
static int add_colour(vv_image *image, uint32_t colour) {
    if (image->colour_count == VV_COUNT(image->colours))
        return -1;
    for (int channel = 0; channel < 3; channel++)
        image->colours[image->colour_count][channel] = (uint8_t)(colour >> (16 - 8 * channel));
    return (int)image->colour_count++;
}

static void choose_colours(vv_layout *layout, const vv_rule *rule,
                           const vivace_picture_options *options) {
    vivace_palette palette;
    vv_palette_for(rule, options->theme, options->colours, options->colour_count, &palette);
    bool shaded = layout->viewport.shrink > 0;
    for (unsigned value = 0; value < (shaded ? 256 : rule->states); value++) {
        uint32_t colour = shaded ? palette.shades[value] : palette.states[value];
        bool repeats = shaded && value > 0 && colour == palette.shades[value - 1];
        layout->index_of[value] =
            repeats ? layout->index_of[value - 1] : (uint8_t)add_colour(&layout->image, colour);
    }
    bool lines = options->lines != VIVACE_LINES_OFF &&
                 layout->size >= (options->lines == VIVACE_LINES_ON ? 2 : 6);
    layout->line_index = lines ? add_colour(&layout->image, palette.lines) : -1;
    layout->outside_index =
        rule->grid.topology != VV_OPEN ? add_colour(&layout->image, palette.outside) : -1;
}

vivace_status vv_layout_init(vv_layout *layout, vv_context *context, const vv_rule *rule,
                             const vivace_box *area, const vivace_picture_options *options) {
    memset(layout, 0, sizeof *layout);
    double across = 0;
    double down = 0;
    choose_scale(layout, area, options, &across, &down);
    double width = VV_MAX(across * layout->size, options->width);
    double height = VV_MAX(down * layout->size, options->height);
    if (VV_MAX(width, height) > VIVACE_MAX_PICTURE_SIDE)
        return VV_FAIL(context, VIVACE_TOO_LARGE,
                       "the picture would be %.10g x %.10g pixels, and a side may be at most %d",
                       width, height, VIVACE_MAX_PICTURE_SIDE);
    choose_colours(layout, rule, options);
    layout->image.width = (size_t)across * layout->size;
    layout->image.height = (size_t)down * layout->size;
    layout->viewport.width = (size_t)across + 1;
    layout->viewport.height = (size_t)down + 1;
    layout->image.pixels = vv_allocate(context, layout->image.width, layout->image.height);
    layout->rendered = vv_allocate(context, layout->viewport.width, layout->viewport.height);
    return layout->image.pixels && layout->rendered ? VIVACE_OK : VIVACE_NO_MEMORY;
}

void vv_layout_release(vv_layout *layout, vv_context *context) {
    vv_release(context, layout->image.pixels);
    vv_release(context, layout->rendered);
}

/* The viewport's pixels that have a cell of the grid. */
static vv_rect pixels_on_grid(const vv_layout *layout, vv_grid grid) {
    const vivace_viewport *viewport = &layout->viewport;
    vv_rect cells = vv_grid_rect(grid);
    vv_rect pixels = VV_EVERYWHERE;
    vv_wide x = 0;
    vv_wide y = 0;
    if (layout->outside_index < 0 || !vv_int_get_wide(&viewport->x, &x) ||
        !vv_int_get_wide(&viewport->y, &y))
        return pixels;
    unsigned shrink = VV_MIN(viewport->shrink, 126);
    x >>= shrink;
    y = (y - VV_TREE_TOP) >> shrink;
    return (vv_rect){(cells.left >> shrink) - x, ((cells.top - VV_TREE_TOP) >> shrink) - y,
                     ((cells.right - 1) >> shrink) + 1 - x,
                     ((cells.bottom - 1 - VV_TREE_TOP) >> shrink) + 1 - y};
}

/* `skipped` is how much of the first cell lies beyond the image's edge. */
static void draw_row(const vv_layout *layout, size_t row, bool on_line, size_t skipped,
                     vv_rect grid, uint8_t *to) {
    const uint8_t *cells = layout->rendered + row * layout->viewport.width;
    bool on_grid = (vv_wide)row >= grid.top && (vv_wide)row < grid.bottom;
    for (size_t x = 0, column = 0; x < layout->image.width; column++, skipped = 0) {
        size_t length = VV_MIN(layout->size - skipped, layout->image.width - x);
        bool inside = on_grid && (vv_wide)column >= grid.left && (vv_wide)column < grid.right;
        int index = !inside   ? layout->outside_index
                    : on_line ? layout->line_index
                              : layout->index_of[cells[column]];
        memset(to + x, index, length);
        if (inside && layout->line_index >= 0 && skipped == 0)
            to[x] = (uint8_t)layout->line_index;
        x += length;
    }
}

/* Moves a coordinate by whole pixels of the viewport, and returns the rest in the image's. */
static size_t move_camera(const vv_layout *layout, const vivace_int *start, double cells,
                          vivace_int *moved) {
    double pixels = round(ldexp(cells, -(int)layout->viewport.shrink) * layout->size);
    double whole = floor(pixels / layout->size);
    vv_int_copy(moved, start);
    add_pixels(moved, whole, layout->viewport.shrink);
    return fabs(pixels) < 0x1p52 ? (size_t)(pixels - whole * layout->size) : 0;
}

vivace_status vv_layout_draw(vv_layout *layout, vv_driver *driver, double dx, double dy) {
    size_t left = move_camera(layout, &layout->x, dx, &layout->viewport.x);
    size_t top = move_camera(layout, &layout->y, dy, &layout->viewport.y);
    VV_TRY(vv_render(driver, &layout->viewport, layout->rendered, layout->viewport.width));
    vv_rect grid = pixels_on_grid(layout, driver->pattern.rule.grid);
    for (size_t y = 0; y < layout->image.height; y++) {
        uint8_t *row = layout->image.pixels + y * layout->image.width;
        size_t within = (y + top) % layout->size;
        if (y > 0 && within > 1)
            memcpy(row, row - layout->image.width, layout->image.width);
        else
            draw_row(layout, (y + top) / layout->size, within == 0 && layout->line_index >= 0, left,
                     grid, row);
    }
    return VIVACE_OK;
}
