#include "scenes.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "base/integer.h"
#include "support.h"

static const char GLIDER[] = "bo$2bo$3o!";
static const char GUN[] = "24bo$22bobo$12b2o6b2o12b2o$11bo3bo4b2o12b2o$2o8bo5bo3b2o$"
                          "2o8bo3bob2o4bobo$10bo5bo7bo$11bo3bo$12b2o!";

#define SCENE(name, engine, rule, count, ...)                                                      \
    { name, engine, rule, .generations = #count, __VA_ARGS__ }

const scene SCENES[] = {
    SCENE("blocks", "auto", "B3/S23", 0),
    SCENE("a glider", "auto", "B3/S23", 1, .pattern = GLIDER),
    SCENE("a gun", "hash", "B3/S23", 30, .pattern = GUN),
    SCENE("a tree", "hash", "B3/S23", 9, .at_rest = true),
    SCENE("a tree of states", "hash", "345/2/4", 3, .at_rest = true),
    SCENE("a deep tree", "hash", "B3/S23", 2e90, .pattern = GLIDER, .deep = true),
    SCENE("auto", "auto", "B2/S", 5),
    SCENE("auto on a torus", "auto", "B3/S23History:T150,100", 5),
    SCENE("tiles", "tiles", "B2/S", 5),
    SCENE("tiles under B0", "tiles", "B017/S01", 5),
    SCENE("tiles on a Klein bottle", "tiles", "B2/S3:K150*,100", 5),
    SCENE("tiles on a sphere", "tiles", "B2-a/S12Super:S60", 5),
    SCENE("tiles with a table", "tiles", "Paint", 5),
    SCENE("dense", "dense", "B2/S", 5),
    SCENE("dense on a plane", "dense", "B3/S23Investigator:P150,100", 5),
    SCENE("dense with a table", "dense", "Paint:T150,100", 5),
    SCENE("hash", "hash", "B2/S", 5),
    SCENE("hash with a table", "hash", "Paint", 5),
    SCENE("list", "list", "Paint", 5),
    SCENE("counts", "counts", "B2/S", 5),
    SCENE("pairs", "pairs", "B3/S23:T150,100", 5),
    SCENE("triplets", "triplets", "B2/S", 5),
    SCENE("range", "range", "R3,C3,S2-9,B3-5,N2", 2),
    SCENE("range on a torus", "auto", "R5,C0,M1,S34..58,B34..45,NM:T150,100", 2),
    SCENE("a cluster", "auto", "B3/S23:T150,100", 5, .ranks = 3),
    SCENE("a cluster with a table", "auto", "Paint:P150,100", 5, .ranks = 2),
    SCENE("tiles with threads", "tiles", "B3/S23", 0, .large = true),
    SCENE("dense with threads", "dense", "B3/S23", 0, .large = true),
    SCENE("hash with mapped memory", "hash", "B3/S23", 0, .large = true),
    SCENE("range with threads", "range", "R2,C2,S6-11,B7-9", 0, .large = true),
};

void stage_set_up(stage *st, const scene *sc) {
    subject *s = &st->subject;
    st->scene = sc;
    s->universe = sc->ranks ? team_form(&st->team, sc->ranks, 0) : vivace_create();
    s->other = vivace_create();
    s->result = 0;
    s->macrocell[0] = '\0';
    s->options = (vivace_options){.engine = sc->engine, .threads = sc->large ? 3 : 1};
    load_text(s->other, "#CXRLE Pos=-66,-30\nx = 0, y = 0\n3o$o$bo60$120b2o$120b2o!");
    assert_ok(s->universe, vivace_configure(s->universe, &s->options));
    char text[1000];
    (void)snprintf(text, sizeof text, "#C old\nx = 0, y = 0, rule = %s\n%s\n%s", sc->rule,
                   sc->pattern ? sc->pattern : "!", strstr(sc->rule, "Paint") ? PAINT : "");
    load_text(s->universe, text);
    vivace_rect soup = {-10, -10, sc->large ? 1100 : 24, sc->large ? 500 : 24};
    if (!sc->pattern)
        assert_ok(s->universe, vivace_randomize(s->universe, soup, sc->large ? 0.2 : 0.4, 3));
    assert_ok(s->universe, advance_by(s->universe, sc->generations));
    if (sc->at_rest)
        reconfigure(s->universe, "auto", 1, 0);
    vivace_generation(s->universe, &s->target);
    vv_int_add_wide(&s->target, sc->large ? 5 : 45);
}

void stage_tear_down(stage *st) {
    if (st->scene->ranks)
        team_disband(&st->team);
    else
        vivace_destroy(st->subject.universe);
    vivace_destroy(st->subject.other);
}

/* Of the rule, generation, comments and cells. */
static uint64_t fingerprint(vivace_universe *universe) {
    char *text = NULL;
    size_t size = 0;
    if (vivace_save_memory(universe, "rle", &text, &size) != VIVACE_OK)
        assert_ok(universe, vivace_save_memory(universe, "mc", &text, &size));
    uint64_t hash = hash_bytes(0, text, size);
    free(text);
    return hash;
}

uint64_t fingerprint_both(const subject *s) {
    return fingerprint(s->universe) << 32 | fingerprint(s->other);
}

outcome conclude(subject *s, vivace_status status) {
    if (*s->macrocell)
        load_text(s->other, s->macrocell);
    vivace_status next = vivace_advance(s->universe, 3);
    return (outcome){status, next, status == VIVACE_OK ? s->result : 0, fingerprint_both(s)};
}

outcome play(const scene *sc, const call *c) {
    stage st;
    stage_set_up(&st, sc);
    outcome got = conclude(&st.subject, c->make(&st.subject, c->argument));
    stage_tear_down(&st);
    return got;
}
