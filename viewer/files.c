#include "files.h"

#include <stdlib.h>
#include <string.h>

bool read_body(stage *s, call *c, const char *name, vivace_universe **universe) {
    static const char PLACEHOLDER[] = "<memory>";
    job j;
    NEED(stage_copy(s, c, NULL, NULL, &j.universe));
    stage_begin_job(s, &j);
    vivace_status status = vivace_load_memory(j.universe, c->body.data, c->body.size, NULL);
    stage_end_job(s, &j);
    const char *message = vivace_message(j.universe);
    bool named = strncmp(message, PLACEHOLDER, strlen(PLACEHOLDER)) == 0;
    /* The copy has the stage's options, and no request to cancel can be waiting in it. */
    bool done = status == VIVACE_OK ? stage_copy(s, c, j.universe, NULL, universe)
                                    : call_fail(c, "%.200s%s", named ? name : "",
                                                message + (named ? strlen(PLACEHOLDER) : 0));
    vivace_destroy(j.universe);
    return done;
}

bool command_open(stage *s, call *c) {
    vivace_universe *universe = NULL;
    NEED(read_body(s, c, call_text(c, "name"), &universe));
    NEED(stage_replace(s, c, universe, OPENED));
    (void)snprintf(s->document.name, NAME_SIZE, "%s", call_text(c, "name"));
    vivace_generation(universe, &s->document.start);
    s->player.playing = s->unsaved = false;
    return true;
}

/* Sends a universe, which it takes over. It is a picture if there are options. */
static bool send_file(stage *s, call *c, vivace_universe *universe, const char *format,
                      const vivace_picture_options *picture) {
    job j = {.universe = universe};
    buffer *out = &c->bytes;
    stage_begin_job(s, &j);
    vivace_status status = picture
                               ? vivace_picture(universe, format, picture, &out->data, &out->size)
                               : vivace_save_memory(universe, format, &out->data, &out->size);
    stage_end_job(s, &j);
    bool done = call_check(c, universe, status);
    vivace_destroy(universe);
    return done;
}

static vivace_theme theme_of(const call *c) {
    return call_has(c, "light") ? VIVACE_LIGHT : VIVACE_DARK;
}

bool command_save(stage *s, call *c) {
    vivace_rect room;
    const vivace_rect *selection = NULL;
    vivace_universe *copy = NULL;
    NEED(call_selection(c, &room, &selection));
    NEED(stage_copy(s, c, s->document.universe, selection, &copy));
    if (call_has(c, "bare"))
        vivace_set_comments(copy, "", 0);
    const char *format = call_text(c, "format");
    bool is_picture = strcmp(format, "png") == 0 || strcmp(format, "gif") == 0;
    vivace_picture_options picture = {.theme = theme_of(c)};
    uint64_t version = s->version;
    NEED(send_file(s, c, copy, format, is_picture ? &picture : NULL));
    if (!is_picture && !selection && !call_has(c, "bare") &&
        (version == s->version || s->player.playing))
        s->unsaved = false;
    return true;
}

bool command_preview(stage *s, call *c) {
    int64_t size = 0;
    int64_t generations = 0;
    vivace_universe *universe = NULL;
    NEED(call_number(c, "size", 16, 512, &size) &&
         call_number(c, "generations", 0, 1000, &generations));
    NEED(read_body(s, c, "preview", &universe));
    job j = {.universe = universe};
    stage_begin_job(s, &j);
    (void)vivace_advance(universe, (uint64_t)generations); /* any generation makes a preview */
    stage_end_job(s, &j);
    vivace_picture_options picture = {.width = (unsigned)size,
                                      .height = (unsigned)size,
                                      .lines = VIVACE_LINES_OFF,
                                      .theme = theme_of(c)};
    return send_file(s, c, universe, "png", &picture);
}
