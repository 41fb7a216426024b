#include "frames.h"

#include <math.h>
#include <string.h>

#include "progress.h"

enum {
    LARGEST_FRAME = 8192,
    PIECE = 64,              /* of a row: the least that is left out for being blank */
    LONGEST_ABOUT = 1 << 16, /* bytes of comments */
};

static const double WAIT_FOR_COST = 15;  /* the engine's time for each unit that a frame takes */
static const double LONGEST_WAIT = 0.25; /* seconds */

static void move_pixels(vivace_int *coordinate, int64_t pixels, unsigned shrink) {
    vivace_int cells;
    vivace_int_set(&cells, pixels);
    vivace_int_shift(&cells, &cells, (int)shrink);
    vivace_int_add(coordinate, coordinate, &cells);
}

static size_t stretch_end(const uint8_t *row, size_t at, size_t width, bool blank) {
    static const uint8_t ZEROS[PIECE];
    while (at < width) {
        size_t length = width - at < PIECE ? width - at : PIECE;
        if ((memcmp(row + at, ZEROS, length) == 0) != blank)
            break;
        at += length;
    }
    return at;
}

static bool add_strip(buffer *out, const vivace_window_part *part, vivace_region view) {
    vivace_region strip = part->region;
    uint32_t place[] = {(uint32_t)(strip.x - view.x), (uint32_t)(strip.y - view.y),
                        (uint32_t)strip.width, (uint32_t)strip.height};
    uint32_t counts[2] = {0};
    NEED(buffer_add(out, place, sizeof place));
    size_t open = out->size; /* where the counts of the last stretch go */
    NEED(buffer_add(out, counts, sizeof counts));
    for (size_t y = 0; y < strip.height; y++) {
        const uint8_t *row = (const uint8_t *)part->cells + y * part->row_stride;
        for (size_t x = 0; x < strip.width;) {
            size_t start = strip.width < PIECE ? x : stretch_end(row, x, strip.width, true);
            size_t end =
                strip.width < PIECE ? strip.width : stretch_end(row, start, strip.width, false);
            if (start > x && counts[1] > 0) {
                open = out->size;
                counts[0] = counts[1] = 0;
                NEED(buffer_add(out, counts, sizeof counts));
            }
            NEED(buffer_add(out, row + start, end - start));
            counts[0] += (uint32_t)(start - x);
            counts[1] += (uint32_t)(end - start);
            memcpy(out->data + open, counts, sizeof counts);
            x = end;
        }
    }
    return true;
}

static vivace_status fill(const vivace_window_part *part, void *user) {
    stage *s = user;
    screen *shown = &s->screen;
    if (!shown->call) /* the window is on its way to be filled anew */
        return VIVACE_CANCELLED;
    vivace_viewport viewport = shown->anchor;
    move_pixels(&viewport.x, part->region.x, viewport.shrink);
    move_pixels(&viewport.y, part->region.y, viewport.shrink);
    viewport.width = part->region.width;
    viewport.height = part->region.height;
    vivace_status status =
        vivace_render(s->document.universe, &viewport, part->cells, part->row_stride);
    if (call_check(shown->call, s->document.universe, status) &&
        !add_strip(&shown->call->bytes, part, vivace_window_view(shown->window)))
        return VIVACE_NO_MEMORY;
    return status;
}

static bool centre_on_pattern(stage *s, call *c, vivace_viewport *viewport) {
    vivace_box box;
    NEED(call_check(c, s->document.universe, vivace_bounds(s->document.universe, &box)));
    if (box.width.size == 0)
        return true;
    NEED(call_put(c, "bounds", json_of_bounds(&box)));
    vivace_int_shift(&box.width, &box.width, -1);
    vivace_int_shift(&box.height, &box.height, -1);
    vivace_int_add(&viewport->x, &box.x, &box.width);
    vivace_int_add(&viewport->y, &box.y, &box.height);
    move_pixels(&viewport->x, -(int64_t)viewport->width / 2, viewport->shrink);
    move_pixels(&viewport->y, -(int64_t)viewport->height / 2, viewport->shrink);
    return true;
}

static bool read_viewport(stage *s, call *c, vivace_viewport *viewport) {
    int64_t shrink = 0;
    int64_t width = 0;
    int64_t height = 0;
    NEED(call_big(c, "x", &viewport->x) && call_big(c, "y", &viewport->y));
    NEED(call_number(c, "shrink", 0, VIVACE_INT_BITS, &shrink));
    NEED(call_number(c, "width", 1, LARGEST_FRAME, &width));
    NEED(call_number(c, "height", 1, LARGEST_FRAME, &height));
    viewport->shrink = (unsigned)shrink;
    viewport->width = (size_t)width;
    viewport->height = (size_t)height;
    return !call_has(c, "follow") || centre_on_pattern(s, c, viewport);
}

static bool pixels_between(const vivace_int *from, const vivace_int *to, unsigned shrink,
                           int64_t *pixels) {
    vivace_int distance;
    vivace_int_subtract(&distance, to, from);
    vivace_int_shift(&distance, &distance, -(int)shrink);
    return vivace_int_get(&distance, pixels) && *pixels > INT32_MIN && *pixels < INT32_MAX;
}

/* Moves the window to the viewport, and sends what that exposes or, if `anew`, everything. */
static bool slide(stage *s, call *c, const vivace_viewport *viewport, bool anew) {
    screen *shown = &s->screen;
    vivace_viewport *anchor = &shown->anchor;
    if (!shown->window || anchor->width != viewport->width || anchor->height != viewport->height) {
        vivace_window_options options = {1, viewport->width, viewport->height, .fill = fill,
                                         .user = s};
        vivace_window_destroy(shown->window);
        NEED(vivace_window_create(&options, &shown->window) == VIVACE_OK);
        anew = true;
    }
    vivace_point corner = {0};
    if (anew || anchor->shrink != viewport->shrink ||
        !pixels_between(&anchor->x, &viewport->x, anchor->shrink, &corner.x) ||
        !pixels_between(&anchor->y, &viewport->y, anchor->shrink, &corner.y)) {
        *anchor = *viewport;
        corner = (vivace_point){0};
        NEED(vivace_window_refresh(shown->window, NULL) == VIVACE_CANCELLED);
    }
    shown->call = c;
    vivace_status status = vivace_window_move_to(shown->window, corner);
    shown->call = NULL;
    vivace_viewport sent = *anchor;
    move_pixels(&sent.x, corner.x, sent.shrink);
    move_pixels(&sent.y, corner.y, sent.shrink);
    return status == VIVACE_OK && call_put(c, "x", json_of_big(&sent.x)) &&
           call_put(c, "y", json_of_big(&sent.y));
}

/* A large tree is slow to count, so while time passes it is counted only now and then. */
static bool count_cells(stage *s, call *c) {
    screen *shown = &s->screen;
    double start = seconds_now();
    bool hurried = (s->player.playing || s->player.under_way) && start < shown->count_after;
    if (shown->counted_version == s->version || hurried)
        return true;
    vivace_universe *universe = s->document.universe;
    NEED(call_check(c, universe, vivace_population(universe, &shown->population)));
    shown->counted_version = s->version;
    double wait = WAIT_FOR_COST * (seconds_now() - start);
    shown->count_after = start + wait + fmin(3 * wait, 1);
    return true;
}

static json_t *json_of_status(const stage *s) {
    const player *p = &s->player;
    vivace_int generation;
    vivace_generation(s->document.universe, &generation);
    return json_pack("{so so sb ss sb so* sI sI sb sb sb sI so* si}", "generation",
                     json_of_big(&generation), "population", json_of_big(&s->screen.population),
                     "counted", s->screen.counted_version == s->version, "engine",
                     vivace_engine(s->document.universe), "playing", p->playing, "goal",
                     p->under_way && !p->playing ? json_of_big(&p->goal) : NULL, "rate",
                     (json_int_t)p->rate, "exponent", (json_int_t)p->exponent, "rising", p->rising,
                     "undo", s->history.done > 0, "redo", s->history.done < s->history.count,
                     "edition", (json_int_t)s->edition, "trouble",
                     p->troubles ? json_string(p->trouble) : NULL, "troubles", (int)p->troubles);
}

bool command_frame(stage *s, call *c) {
    screen *shown = &s->screen;
    double start = seconds_now();
    int64_t serial = 0;
    vivace_viewport viewport;
    NEED(call_number(c, "serial", 0, INT64_MAX, &serial) && read_viewport(s, c, &viewport));
    bool anew = serial != shown->serial++ || shown->version != s->version;
    shown->version = s->version;
    if (!slide(s, c, &viewport, anew))
        return c->reason[0] ? false : call_fail(c, "out of memory");
    NEED(count_cells(s, c));
    double end = seconds_now();
    s->frames_after = end + fmin(WAIT_FOR_COST * (end - start), LONGEST_WAIT);
    return call_put(c, "serial", json_integer(shown->serial)) &&
           call_put(c, "status", json_of_status(s));
}

static json_t *json_of_colours(const uint32_t *colours, size_t count) {
    json_t *array = json_array();
    for (size_t i = 0; i < count; i++)
        json_array_append_new(array, json_integer(colours[i]));
    return array;
}

static json_t *json_of_palette(const vivace_universe *universe, vivace_theme theme) {
    vivace_palette palette;
    vivace_get_palette(universe, theme, &palette);
    return json_pack("{so so si si}", "states",
                     json_of_colours(palette.states, vivace_states(universe)), "shades",
                     json_of_colours(palette.shades, 256), "lines", (int)palette.lines, "outside",
                     (int)palette.outside);
}

bool command_about(stage *s, call *c) {
    const vivace_universe *universe = s->document.universe;
    vivace_rect grid;
    if (vivace_grid(universe, &grid))
        NEED(call_put(c, "grid",
                      json_pack("{sI sI sI sI}", "x", (json_int_t)grid.x, "y", (json_int_t)grid.y,
                                "width", (json_int_t)grid.width, "height",
                                (json_int_t)grid.height)));
    size_t size = 0;
    const char *comments = vivace_comments(universe, &size);
    return call_put(c, "rule", json_string(vivace_rule(universe))) &&
           call_put(c, "start", json_of_big(&s->document.start)) &&
           call_put(c, "dark", json_of_palette(universe, VIVACE_DARK)) &&
           call_put(c, "light", json_of_palette(universe, VIVACE_LIGHT)) &&
           call_send(c, s->document.name, strcspn(s->document.name, "\n")) &&
           call_send(c, "\n", 1) &&
           call_send(c, comments, size < LONGEST_ABOUT ? size : LONGEST_ABOUT);
}

bool command_bounds(stage *s, call *c) {
    vivace_box box;
    NEED(call_check(c, s->document.universe, vivace_bounds(s->document.universe, &box)));
    return call_put(c, "bounds", json_of_bounds(&box));
}
