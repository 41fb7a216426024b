#include "report.h"

#include <jansson.h>
#include <string.h>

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

/* Past 2^53, most JSON readers would round a number. */
static json_t *json_of(const vivace_int *number) {
    const int64_t exact = INT64_C(1) << 53;
    int64_t value = 0;
    char text[VIVACE_INT_TEXT];
    if (vivace_int_get(number, &value) && value >= -exact && value <= exact)
        return json_integer(value);
    return json_string(vivace_int_text(number, text));
}

static json_t *json_of_box(const vivace_box *box) {
    if (box->width.size == 0)
        return json_null();
    return json_pack("{so so so so}", "x", json_of(&box->x), "y", json_of(&box->y), "width",
                     json_of(&box->width), "height", json_of(&box->height));
}

static exit_status print_json(session *s, double seconds) {
    facts found;
    TRY(gather(s, &found, true));
    bool ran = seconds >= 0;
    json_t *object =
        json_pack("{ss so so so* so ss* so*}", "rule", vivace_rule(s->universe), "generation",
                  json_of(&found.generation), "population", json_of(&found.population), "live",
                  has_other_states(&found) ? json_of(&found.live) : NULL, "bbox",
                  json_of_box(&found.bounds), "engine", ran ? vivace_engine(s->universe) : NULL,
                  "seconds", ran ? json_real(seconds) : NULL);
    char text[9 * VIVACE_INT_TEXT]; /* seven integers, the rule and the keys */
    size_t size = json_dumpb(object, text, sizeof text - 1, JSON_REAL_PRECISION(6));
    json_decref(object);
    if (size == 0 || size >= sizeof text)
        return complain(FAILED, "out of memory");
    text[size] = '\n';
    (void)fwrite(text, 1, size + 1, s->results);
    return session_check_results(s);
}

/* Prints the number with commas between the thousands, as -n takes it. */
static void print_grouped(FILE *to, const char *before, const vivace_int *number) {
    char text[VIVACE_INT_TEXT];
    const char *digits = vivace_int_text(number, text) + (number->size < 0);
    digits += (strlen(digits) - 1) % 3 + 1;
    (void)fprintf(to, "%s%.*s", before, (int)(digits - text), text);
    for (; *digits; digits += 3)
        (void)fprintf(to, ",%.3s", digits);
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
