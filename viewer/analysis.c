#include "analysis.h"

/* Fills in the answer, without the stage. */
typedef bool analysis_fn(call *c, vivace_universe *universe, const vivace_rect *selection);

static bool analyse(stage *s, call *c, analysis_fn *answer) {
    vivace_rect room;
    const vivace_rect *selection = NULL;
    vivace_universe *copy = NULL;
    vivace_int generation;
    vivace_generation(s->document.universe, &generation);
    NEED(call_selection(c, &room, &selection) && call_put(c, "from", json_of_big(&generation)));
    NEED(shelf_copy(&s->shelf, c, s->document.universe, selection, &copy));
    NEED(stage_begin_job(s, c, copy));
    bool done = answer(c, copy, selection);
    stage_end_job(s, copy);
    return done;
}

static bool identify(call *c, vivace_universe *universe, const vivace_rect *selection) {
    vivace_identity it;
    NEED(call_check(c, universe, vivace_identify(universe, selection, NULL, &it)));
    return call_put(c, "identity",
                    json_pack("{ss sI sI sI sI sI sf ss* ss* ss* ss* ss* ss*}", "kind",
                              vivace_kind_name(it.kind), "onset", (json_int_t)it.onset, "period",
                              (json_int_t)it.period, "growth", (json_int_t)it.growth, "least",
                              (json_int_t)it.min_population, "most", (json_int_t)it.max_population,
                              "heat", it.heat, "speed", it.speed, "apgcode", it.apgcode, "name",
                              it.name, "minRule", it.min_rule, "maxRule", it.max_rule, "reason",
                              it.reason));
}

static bool settle(call *c, vivace_universe *universe, const vivace_rect *selection) {
    vivace_settlement end;
    NEED(call_check(c, universe, vivace_settle(universe, selection, NULL, &end)));
    json_t *objects = json_array();
    for (const vivace_tally *each = end.objects; each < end.objects + end.object_count; each++)
        json_array_append_new(objects, json_pack("{ss ss* sI}", "apgcode", each->apgcode, "name",
                                                 each->name, "count", (json_int_t)each->count));
    return call_put(c, "settlement",
                    json_pack("{sb sI sI so ss*}", "settled", end.settled, "lifespan",
                              (json_int_t)end.lifespan, "population", (json_int_t)end.population,
                              "objects", objects, "reason", end.reason));
}

bool command_identify(stage *s, call *c) {
    return analyse(s, c, identify);
}

bool command_settle(stage *s, call *c) {
    return analyse(s, c, settle);
}
