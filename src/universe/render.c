/* Pictures and animations of a universe. */
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "base/text.h"
#include "io/target.h"
#include "render/layout.h"
#include "render/palette.h"
#include "universe/universe.h"

enum {
    USUAL_GENERATIONS = 120, /* for a pattern that does not repeat */
    USUAL_FRAMES = 300,      /* at most, unless the step is given */
    MAX_FRAMES = 10000,
    LONGEST_SEARCH = 4000,     /* generations, for a period */
    LARGEST_SEARCH = 100000,   /* cells */
    LARGEST_GRID_SHOWN = 4096, /* on a larger one, a picture shows just the pattern */
};

static const double MAX_GIF_PIXELS = 0x1p32; /* in all frames */

vivace_status vivace_render(vivace_universe *universe, const vivace_viewport *viewport,
                            uint8_t *pixels, size_t stride) {
    if (VV_MAX(viewport->width, viewport->height) > VIVACE_MAX_PICTURE_SIDE ||
        viewport->shrink > VIVACE_INT_BITS ||
        VV_MAX(vv_int_bit_length(&viewport->x), vv_int_bit_length(&viewport->y)) >
            2 * VIVACE_INT_BITS)
        return VV_FAIL(&universe->context, VIVACE_TOO_LARGE,
                       "a viewport has at most %d pixels a side and 2^%d cells a pixel",
                       VIVACE_MAX_PICTURE_SIDE, VIVACE_INT_BITS);
    if (stride < viewport->width)
        return VV_FAIL(&universe->context, VIVACE_BAD_ARGUMENT, "the stride is below the width");
    if (viewport->width == 0 || viewport->height == 0)
        return VIVACE_OK;
    return vv_render(&universe->driver, viewport, pixels, stride);
}

void vivace_get_palette(const vivace_universe *universe, vivace_theme theme,
                        vivace_palette *palette) {
    vv_palette_for(&universe->driver.pattern.rule, theme, NULL, 0, palette);
}

typedef struct film {
    vivace_universe *universe;
    vivace_picture_options options;
    uint64_t frames;
    uint64_t warm_up;  /* generations from those that are measured to those that are shown */
    double dx, dy;     /* of the camera, in cells a frame */
    vv_driver *driver; /* the universe's own for one frame, and otherwise `copy` */
    vv_driver copy;
    vv_layout layout;
} film;

static void drop_copy(film *f) {
    vv_driver_drop(&f->copy);
    vv_pattern_release(&f->copy.pattern);
}

/* Frames are sought in order, and again from 0. */
static vivace_status seek(film *f, size_t frame, uint64_t warm_up) {
    if (f->driver != &f->copy)
        return VIVACE_OK;
    if (frame == 0) {
        drop_copy(f);
        VV_TRY(vv_universe_copy(f->universe, NULL, &f->copy.pattern));
    }
    vivace_int step;
    vv_int_set_wide(&step, frame > 0 ? f->options.step : warm_up);
    return vv_driver_advance(&f->copy, &step);
}

static vivace_status draw_frame(void *user, size_t frame) {
    film *f = user;
    VV_TRY(seek(f, frame, f->warm_up));
    return vv_layout_draw(&f->layout, f->driver, f->dx * (double)frame, f->dy * (double)frame);
}

/* Stretches one side of the area over another stretch, as the camera sees it from `camera`. */
static void stretch(vivace_int *start, vivace_int *length, vivace_int *from, const vivace_int *span,
                    double camera) {
    vivace_int end;
    vivace_int to;
    vivace_int_add(&to, from, span);
    vv_int_add_wide(from, -(vv_wide)ceil(camera));
    vv_int_add_wide(&to, -(vv_wide)floor(camera));
    vivace_int_add(&end, start, length);
    if (length->size == 0 || vivace_int_compare(from, start) < 0)
        vv_int_copy(start, from);
    vivace_int_subtract(length, length->size == 0 || vivace_int_compare(&to, &end) > 0 ? &to : &end,
                        start);
}

/* The grid, or else all that any frame has. */
static vivace_status find_area(film *f, vivace_box *area) {
    vv_rect grid = vv_grid_rect(f->universe->driver.pattern.rule.grid);
    bool whole = VV_MAX(grid.right - grid.left, grid.bottom - grid.top) <= LARGEST_GRID_SHOWN;
    vv_rect_to_box(whole ? grid : VV_NOWHERE, area);
    for (size_t frame = 0; frame < f->frames && !whole; frame++) {
        vivace_box box;
        VV_TRY(seek(f, frame, 0));
        VV_TRY(vv_driver_bounds(f->driver, &box));
        if (box.width.size == 0)
            continue;
        stretch(&area->x, &area->width, &box.x, &box.width, f->dx * (double)frame);
        stretch(&area->y, &area->height, &box.y, &box.height, f->dy * (double)frame);
    }
    if (area->width.size == 0)
        vv_rect_to_box(vv_rect_at(0, 0, 1, 1), area);
    return VIVACE_OK;
}

/* Leaves `loop` zero unless the pattern repeats from now on, or is a gun. Any other failure than
 * a cancellation only means that no period is known. */
static vivace_status find_loop(vivace_universe *universe, vivace_identity *loop) {
    vivace_int population;
    VV_TRY(vivace_population(universe, &population));
    if (vv_int_to_double(&population) > LARGEST_SEARCH)
        return VIVACE_OK;
    vivace_identity found;
    vivace_status status =
        vivace_identify(universe, NULL, &(vivace_limits){.generations = LONGEST_SEARCH}, &found);
    if (status == VIVACE_OK && found.kind != VIVACE_LINEAR_GROWTH &&
        (found.onset == 0 || found.kind == VIVACE_GUN))
        *loop = found;
    return status == VIVACE_CANCELLED ? status : VIVACE_OK;
}

/* A gun loops once its stream has crossed the picture. No ship is much slower than c/16. */
static vivace_status warm_up_gun(film *f, const vivace_identity *gun) {
    vivace_box box;
    VV_TRY(vivace_bounds(f->universe, &box));
    double side = VV_MAX(vv_int_to_double(&box.width), vv_int_to_double(&box.height));
    uint64_t generations = gun->onset + 16 * (uint64_t)VV_MIN(side, 1e4);
    f->warm_up = (generations / gun->period + 1) * gun->period;
    return VIVACE_OK;
}

static vivace_status plan_frames(film *f) {
    vivace_picture_options *options = &f->options;
    vivace_identity loop = {0};
    if (options->generations == 0 || !options->area)
        VV_TRY(find_loop(f->universe, &loop));
    if (options->generations == 0 && loop.kind == VIVACE_GUN)
        VV_TRY(warm_up_gun(f, &loop));
    if (options->generations == 0)
        options->generations = loop.period;
    if (options->generations == 0)
        options->generations = USUAL_GENERATIONS * VV_MIN(VV_MAX(options->step, 1), 1ULL << 56);
    if (options->step == 0)
        options->step = (options->generations - 1) / USUAL_FRAMES + 1;
    f->frames = (options->generations - 1) / options->step + 1;
    if (f->frames > MAX_FRAMES)
        return VV_FAIL(&f->universe->context, VIVACE_TOO_LARGE,
                       "a GIF may have at most %d frames; take a longer step", MAX_FRAMES);
    if (options->frames_per_second == 0)
        options->frames_per_second = f->frames < 20 ? 8 : 20;
    if (loop.kind == VIVACE_SPACESHIP && !options->area &&
        f->universe->driver.pattern.rule.grid.topology == VV_OPEN) {
        f->dx = (double)loop.dx * (double)options->step / (double)loop.period;
        f->dy = (double)loop.dy * (double)options->step / (double)loop.period;
    }
    f->driver = &f->copy;
    return VIVACE_OK;
}

static vivace_status check_options(vv_context *context, const vivace_picture_options *options) {
    double rate = options->frames_per_second;
    if (rate != 0 && !(rate >= 0.01 && rate <= 50)) /* browsers slow down anything faster */
        return VV_FAIL(context, VIVACE_BAD_ARGUMENT,
                       "a GIF shows from 0.01 to 50 frames a second, not %g", rate);
    const vivace_box *area = options->area;
    if (area && (area->width.size <= 0 || area->height.size <= 0))
        return VV_FAIL(context, VIVACE_BAD_ARGUMENT, "the area of a picture must not be empty");
    if (area && !(vv_int_within_limit(&area->x) && vv_int_within_limit(&area->y) &&
                  vv_int_within_limit(&area->width) && vv_int_within_limit(&area->height)))
        return VV_FAIL(context, VIVACE_TOO_LARGE, "the area must be within 2^%d", VIVACE_INT_BITS);
    return VIVACE_OK;
}

static vivace_status shoot(film *f, bool animated, vv_encoded *file) {
    vv_context *context = &f->universe->context;
    VV_TRY(check_options(context, &f->options));
    VV_TRY(animated ? plan_frames(f) : VIVACE_OK);
    vivace_box area;
    VV_TRY(f->options.area ? VIVACE_OK : find_area(f, &area));
    VV_TRY(vv_layout_init(&f->layout, context, &f->universe->driver.pattern.rule,
                          f->options.area ? f->options.area : &area, &f->options));
    vv_image *image = &f->layout.image;
    if (!animated) {
        VV_TRY(draw_frame(f, 0));
        return vv_encode_png(context, image, file);
    }
    if ((double)f->frames * (double)image->width * (double)image->height > MAX_GIF_PIXELS)
        return VV_FAIL(context, VIVACE_TOO_LARGE,
                       "%zu frames of %zu x %zu are more than the 2^32 pixels that a GIF may have",
                       (size_t)f->frames, image->width, image->height);
    return vv_encode_gif(context, image, f->frames, f->options.frames_per_second, draw_frame, f,
                         file);
}

vivace_status vivace_picture(vivace_universe *universe, const char *format,
                             const vivace_picture_options *options, char **data, size_t *size) {
    vv_context *context = &universe->context;
    vv_text name = vv_text_of(format);
    if (!vv_text_is(name, "png") && !vv_text_is(name, "gif"))
        return VV_FAIL(context, VIVACE_BAD_ARGUMENT, "a picture is .png or .gif, not %s",
                       vv_quote(name).text);
    film f = {.universe = universe, .frames = 1, .driver = &universe->driver};
    f.copy = (vv_driver){.context = context, .forced = vv_universe_side_engine(universe)};
    vv_pattern_init_blank(&f.copy.pattern, context);
    if (options)
        f.options = *options;
    vv_encoded file = {0};
    vivace_status status = shoot(&f, vv_text_is(name, "gif"), &file);
    drop_copy(&f);
    vv_layout_release(&f.layout, context);
    if (status != VIVACE_OK) {
        free(file.data);
        return status;
    }
    *data = file.data;
    *size = file.size;
    return VIVACE_OK;
}

vivace_status vivace_save_picture(vivace_universe *universe, const char *path,
                                  const vivace_picture_options *options) {
    vv_context *context = &universe->context;
    vv_target target;
    VV_TRY(vv_blame(context, path, vv_target_find(&target, context, path)));
    const char *dot = strrchr(path, '.');
    const char *format = dot ? dot + 1 : target.is_stream ? "png" : path;
    char *data = NULL;
    size_t size = 0;
    VV_TRY(vivace_picture(universe, format, options, &data, &size));
    vivace_status status = vivace_save_bytes(universe, path, data, size);
    free(data);
    return status;
}
