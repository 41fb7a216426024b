#include "commands.h"

#include <stdlib.h>
#include <string.h>

#include "analysis.h"
#include "edits.h"
#include "files.h"
#include "frames.h"
#include "player.h"

command_fn *command_find(const char *name) {
    static const struct {
        const char *name;
        command_fn *perform;
    } COMMANDS[] = {
        {"frame", command_frame},   {"about", command_about},       {"bounds", command_bounds},
        {"play", command_play},     {"pause", command_pause},       {"speed", command_speed},
        {"go", command_go},         {"draw", command_draw},         {"erase", command_erase},
        {"fill", command_fill},     {"turn", command_turn},         {"paste", command_paste},
        {"rule", command_rule},     {"undo", command_undo},         {"redo", command_redo},
        {"open", command_open},     {"save", command_save},         {"preview", command_preview},
        {"settle", command_settle}, {"identify", command_identify}, {"saved", command_saved},
    };
    for (size_t i = 0; i < sizeof COMMANDS / sizeof *COMMANDS; i++)
        if (strcmp(COMMANDS[i].name, name) == 0)
            return COMMANDS[i].perform;
    return NULL;
}

bool command_perform(stage *s, command_fn *command, call *c) {
    if (!(c->answer = json_object()))
        return call_fail(c, "out of memory");
    stage_enter(s, command == command_frame);
    bool done = stage_allow(s, c, false) && command(s, c);
    shelf_tidy(&s->shelf, c);
    stage_leave(s);
    NEED(done);
    c->body.size = 0;
    char *line = json_dumps(c->answer, JSON_COMPACT);
    done = line && buffer_add(&c->body, line, strlen(line)) && buffer_add(&c->body, "\n", 1);
    free(line);
    return done || call_fail(c, "out of memory");
}
