#include "files.h"

#include <stdlib.h>
#include <string.h>

bool read_body(stage *s, call *c, const char *name, vivace_universe **universe) {
    static const char PLACEHOLDER[] = "<memory>";
    NEED(shelf_copy(&s->shelf, c, NULL, NULL, universe) && stage_begin_job(s, c, *universe));
    vivace_status status = vivace_load_memory(*universe, c->body.data, c->body.size, NULL);
    stage_end_job(s, *universe);
    const char *message = vivace_message(*universe);
    bool named = strncmp(message, PLACEHOLDER, strlen(PLACEHOLDER)) == 0;
    return status == VIVACE_OK ||
           call_fail(c, "%.200s%s", named ? name : "", message + (named ? strlen(PLACEHOLDER) : 0));
}

bool command_open(stage *s, call *c) {
    vivace_universe *universe = NULL;
    NEED(read_body(s, c, call_text(c, "name"), &universe));
    NEED(call_put(c, "unsaved", json_boolean(s->edits != s->saved_edits)));
    stage_replace(s, universe, OPENED);
    (void)snprintf(s->document.name, NAME_SIZE, "%s", call_text(c, "name"));
    vivace_generation(universe, &s->document.start);
    s->player.playing = false;
    s->saved_edits = s->edits;
    return true;
}

/* It is a picture if there are options. */
static bool send_file(stage *s, call *c, vivace_universe *universe, const char *format,
                      const vivace_picture_options *picture) {
    buffer *out = &c->bytes;
    NEED(stage_begin_job(s, c, universe));
    vivace_status status = picture
                               ? vivace_picture(universe, format, picture, &out->data, &out->size)
                               : vivace_save_memory(universe, format, &out->data, &out->size);
    stage_end_job(s, universe);
    return call_check(c, universe, status);
}

static vivace_theme theme_of(const call *c) {
    return call_has(c, "light") ? VIVACE_LIGHT : VIVACE_DARK;
}

bool command_save(stage *s, call *c) {
    vivace_rect room;
    const vivace_rect *selection = NULL;
    vivace_universe *copy = NULL;
    NEED(call_selection(c, &room, &selection));
    NEED(shelf_copy(&s->shelf, c, s->document.universe, selection, &copy));
    if (call_has(c, "bare"))
        vivace_set_comments(copy, "", 0);
    const char *format = call_text(c, "format");
    bool is_picture = strcmp(format, "png") == 0 || strcmp(format, "gif") == 0;
    vivace_picture_options picture = {.theme = theme_of(c)};
    return call_put(c, "edits", json_integer(s->edits)) &&
           send_file(s, c, copy, format, is_picture ? &picture : NULL);
}

bool command_saved(stage *s, call *c) {
    int64_t edits = 0;
    NEED(call_number(c, "edits", 0, s->edits, &edits));
    s->saved_edits = edits > s->saved_edits ? edits : s->saved_edits;
    return true;
}

bool command_preview(stage *s, call *c) {
    int64_t size = 0;
    int64_t generations = 0;
    vivace_universe *universe = NULL;
    NEED(call_number(c, "size", 16, 512, &size) &&
         call_number(c, "generations", 0, 1000, &generations));
    NEED(read_body(s, c, "preview", &universe));
    NEED(stage_begin_job(s, c, universe));
    (void)vivace_advance(universe, (uint64_t)generations); /* any generation makes a preview */
    stage_end_job(s, universe);
    vivace_picture_options picture = {.width = (unsigned)size,
                                      .height = (unsigned)size,
                                      .lines = VIVACE_LINES_OFF,
                                      .theme = theme_of(c)};
    return send_file(s, c, universe, "png", &picture);
}
