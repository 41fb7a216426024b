#include "report.h"

#include "output.h"

typedef struct facts {
    vivace_int generation, population, live;
    vivace_box bounds;
} facts;

static exit_status gather(session *s, facts *found, bool in_full) {
    vivace_generation(s->universe, &found->generation);
    TRY(session_check(s, vivace_population(s->universe, &found->population)));
    if (!in_full)
        return DONE;
    TRY(session_check(s, vivace_live_population(s->universe, &found->live)));
    return session_check(s, vivace_bounds(s->universe, &found->bounds));
}

static bool has_other_states(const facts *found) {
    return vivace_int_compare(&found->live, &found->population) != 0;
}

static json_t *json_of_box(const vivace_box *box) {
    if (box->width.size == 0)
        return json_null();
    return json_pack("{so so so so}", "x", json_of_int(&box->x), "y", json_of_int(&box->y), "width",
                     json_of_int(&box->width), "height", json_of_int(&box->height));
}

static exit_status print_json(session *s, double seconds) {
    facts found;
    TRY(gather(s, &found, true));
    bool ran = seconds >= 0;
    json_t *object =
        json_pack("{ss so so so* so ss* so*}", "rule", vivace_rule(s->universe), "generation",
                  json_of_int(&found.generation), "population", json_of_int(&found.population),
                  "live", has_other_states(&found) ? json_of_int(&found.live) : NULL, "bbox",
                  json_of_box(&found.bounds), "engine", ran ? vivace_engine(s->universe) : NULL,
                  "seconds", ran ? json_real(seconds) : NULL);
    return print_json_line(s, object);
}

exit_status report_summary(session *s, double seconds) {
    if (s->arguments->given[OPTION_JSON])
        return print_json(s, seconds);
    if (s->arguments->given[OPTION_QUIET])
        return DONE;
    facts found;
    TRY(gather(s, &found, true));
    FILE *to = s->results;
    (void)fprintf(to, "rule        %s", vivace_rule(s->universe));
    print_grouped(to, "\ngeneration  ", &found.generation);
    print_grouped(to, "\npopulation  ", &found.population);
    if (has_other_states(&found))
        print_grouped(to, "\nlive        ", &found.live);
    if (found.bounds.width.size != 0) {
        char x[VIVACE_INT_TEXT];
        char y[VIVACE_INT_TEXT];
        print_grouped(to, "\nbounds      ", &found.bounds.width);
        print_grouped(to, " x ", &found.bounds.height);
        (void)fprintf(to, " at (%s, %s)", vivace_int_text(&found.bounds.x, x),
                      vivace_int_text(&found.bounds.y, y));
    }
    if (seconds >= 0)
        (void)fprintf(to, "\nengine      %s\nseconds     %.6f", vivace_engine(s->universe),
                      seconds);
    (void)fputc('\n', to);
    return DONE;
}

exit_status report_sample(session *s, double seconds, bool first) {
    if (s->arguments->given[OPTION_JSON])
        return print_json(s, seconds);
    facts found;
    TRY(gather(s, &found, false));
    if (first && !s->arguments->given[OPTION_QUIET])
        (void)fputs("generation\tpopulation\n", s->results);
    char generation[VIVACE_INT_TEXT];
    char population[VIVACE_INT_TEXT];
    (void)fprintf(s->results, "%s\t%s\n", vivace_int_text(&found.generation, generation),
                  vivace_int_text(&found.population, population));
    return session_check_results(s);
}
