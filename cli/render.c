/* vivace render: a picture of a pattern, or an animation. */
#include <stdlib.h>
#include <string.h>
#include <strings.h>

#include "arguments.h"
#include "companions.h"
#include "dispatch.h"
#include "session.h"

typedef struct request {
    vivace_picture_options options;
    vivace_int generations;
    vivace_box area;
    uint32_t colours[256];
} request;

static exit_status parse_pixels(const char *name, const char *text, unsigned *pixels) {
    uint64_t count = 0;
    TRY(parse_word_count(name, text, 1, &count));
    if (count > VIVACE_MAX_PICTURE_SIDE)
        return complain(WRONG_USAGE, "%s must be at most %d pixels, not \"%s\"", name,
                        VIVACE_MAX_PICTURE_SIDE, text);
    *pixels = (unsigned)count;
    return DONE;
}

/* The parsers below cut up their text. */
static exit_status parse_size(char *text, vivace_picture_options *options) {
    const char *width = strsep(&text, "xX");
    TRY(parse_pixels("--size", width, &options->width));
    return parse_pixels("--size", text ? text : width, &options->height);
}

static exit_status parse_area(char *text, request *r) {
    vivace_int *parts[] = {&r->area.x, &r->area.y, &r->area.width, &r->area.height};
    size_t count = 0;
    while (text && count < 4 && vivace_int_parse(parts[count], strsep(&text, ",")) == VIVACE_OK)
        count++;
    if (text || count < 4)
        return complain(WRONG_USAGE, "--viewport needs X,Y,WIDTH,HEIGHT, such as -50,-50,100,100");
    r->options.area = &r->area;
    return DONE;
}

static exit_status parse_colours(char *text, request *r) {
    r->options.colours = r->colours;
    while (text) {
        const char *colour = strsep(&text, ",");
        colour += strspn(colour, " #");
        if (strlen(colour) != 6 || strspn(colour, "0123456789abcdefABCDEF") != 6)
            return complain(WRONG_USAGE,
                            "--colours needs colours such as ffffff,000000, not \"%s\"", colour);
        if (r->options.colour_count == 256)
            return complain(WRONG_USAGE, "--colours takes at most 256 colours");
        r->colours[r->options.colour_count++] = (uint32_t)strtoul(colour, NULL, 16);
    }
    return DONE;
}

/* Sets `choice` to 0 or 1. */
static exit_status parse_either(const char *name, const char *text, const char *first,
                                const char *second, int *choice) {
    *choice = strcasecmp(text, second) == 0;
    if (!*choice && strcasecmp(text, first) != 0)
        return complain(WRONG_USAGE, "%s needs %s or %s, not \"%s\"", name, first, second, text);
    return DONE;
}

static exit_status parse_look(char *const *values, request *r) {
    vivace_picture_options *options = &r->options;
    int choice = 0;
    if (values[OPTION_SIZE] && values[OPTION_CELL_SIZE])
        return complain(WRONG_USAGE, "give --size or --cell-size, not both");
    TRY(values[OPTION_SIZE] ? parse_size(values[OPTION_SIZE], options) : DONE);
    if (values[OPTION_CELL_SIZE])
        TRY(parse_pixels("--cell-size", values[OPTION_CELL_SIZE], &options->cell_size));
    TRY(values[OPTION_VIEWPORT] ? parse_area(values[OPTION_VIEWPORT], r) : DONE);
    TRY(values[OPTION_COLOURS] ? parse_colours(values[OPTION_COLOURS], r) : DONE);
    if (values[OPTION_THEME]) {
        TRY(parse_either("--theme", values[OPTION_THEME], "dark", "light", &choice));
        options->theme = choice ? VIVACE_LIGHT : VIVACE_DARK;
    }
    if (values[OPTION_GRID]) {
        TRY(parse_either("--grid", values[OPTION_GRID], "off", "on", &choice));
        options->lines = choice ? VIVACE_LINES_ON : VIVACE_LINES_OFF;
    }
    return DONE;
}

static exit_status parse_time(char *const *values, bool animated, request *r) {
    vivace_picture_options *options = &r->options;
    const char *count = values[OPTION_GENERATIONS];
    if (!animated && (values[OPTION_STEP] || values[OPTION_FPS]))
        return complain(WRONG_USAGE, "--step and --fps are for a .gif");
    if (count)
        TRY(animated ? parse_word_count("-n", count, 1, &options->generations)
                     : parse_count("-n", count, 0, &r->generations));
    if (values[OPTION_STEP])
        TRY(parse_word_count("--step", values[OPTION_STEP], 1, &options->step));
    char *end = NULL;
    if (values[OPTION_FPS] &&
        (!((options->frames_per_second = strtod(values[OPTION_FPS], &end)) > 0) || *end))
        return complain(WRONG_USAGE, "--fps needs a number such as 10, not \"%s\"",
                        values[OPTION_FPS]);
    return DONE;
}

static exit_status render(session *s) {
    char *const *values = s->arguments->values;
    const char *path = values[OPTION_OUTPUT];
    const char *extension = path ? strrchr(path, '.') : NULL;
    bool animated = extension && strcasecmp(extension, ".gif") == 0;
    if (!animated && !(extension && strcasecmp(extension, ".png") == 0))
        return complain(WRONG_USAGE, "render needs -o FILE.png or -o FILE.gif");
    request r = {0};
    TRY(parse_look(values, &r));
    TRY(parse_time(values, animated, &r));
    TRY(session_check(s, vivace_save_bytes(s->universe, path, NULL, 0)));
    TRY(session_load(s));
    vivace_int first;
    vivace_int last;
    vivace_generation(s->universe, &first);
    vivace_int_add(&last, &first, &r.generations);
    progress_start(&s->progress, &first, &last);
    TRY(session_check(s, vivace_advance_big(s->universe, &r.generations)));
    progress_erase(&s->progress);
    s->progress.enabled = s->loaded = false; /* what follows happens at no one generation */
    return session_check(s, vivace_save_picture(s->universe, path, &r.options));
}

static struct poptOption options[] = {
    {"output", 'o', POPT_ARG_STRING, NULL, OPTION_OUTPUT, "a .png, or an animated .gif", "FILE"},
    {"generations", 'n', POPT_ARG_STRING, NULL, OPTION_GENERATIONS,
     "a PNG: advance this many first; a GIF: show this many (default: one period)", "N"},
    {"step", 0, POPT_ARG_STRING, NULL, OPTION_STEP, "generations from one frame to the next", "K"},
    {"fps", 0, POPT_ARG_STRING, NULL, OPTION_FPS, "frames a second, at most 50", "RATE"},
    {"viewport", 0, POPT_ARG_STRING, NULL, OPTION_VIEWPORT, "show these cells (default: all)",
     "X,Y,W,H"},
    {"size", 0, POPT_ARG_STRING, NULL, OPTION_SIZE,
     "scale to fit this many pixels (default: 1024x768)", "WxH"},
    {"cell-size", 0, POPT_ARG_STRING, NULL, OPTION_CELL_SIZE, "in place of scaling to fit",
     "PIXELS"},
    {"theme", 0, POPT_ARG_STRING, NULL, OPTION_THEME, "dark or light (default: dark)", "THEME"},
    {"colours", 0, POPT_ARG_STRING, NULL, OPTION_COLOURS,
     "for the states from 0 on, such as ffffff,000000", "LIST"},
    {"colors", 0, POPT_ARG_STRING | POPT_ARGFLAG_DOC_HIDDEN, NULL, OPTION_COLOURS, NULL, NULL},
    {"grid", 0, POPT_ARG_STRING, NULL, OPTION_GRID,
     "lines between cells (default: on from 6 pixels a cell)", "on|off"},
    POPT_TABLEEND,
};

int main(int argc, const char **argv) {
    static const command RENDER = {RENDER_COMMAND_TEXT, .options = options, .perform = render};
    static const command *const COMMANDS[] = {&RENDER, NULL};
    static const program RENDERER = {"vivace", "starts this program to draw a pattern", COMMANDS};
    return (int)dispatch(&RENDERER, argc - 1, argv + 1);
}
