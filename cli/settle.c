/* vivace settle: run a pattern until only debris and escaping ships remain. */
#include "findings.h"

static json_t *json_of_settlement(const session *s, const vivace_settlement *end) {
    return json_pack("{ss sb so so so so so ss?}", "rule", vivace_rule(s->universe), "settled",
                     end->settled, "lifespan",
                     end->settled ? json_of_count(end->lifespan) : json_null(), "generations",
                     json_of_count(end->lifespan), "population", json_of_count(end->population),
                     "objects", json_of_counts(end->objects, end->object_count), "names",
                     json_of_names(end->objects, end->object_count), "reason", end->reason);
}

static void print_settlement(const session *s, const vivace_settlement *end) {
    FILE *to = s->results;
    (void)fprintf(to, "rule        %s\n", vivace_rule(s->universe));
    if (end->settled)
        (void)fprintf(to, "lifespan    %s\n", group_digits(end->lifespan).text);
    else
        (void)fprintf(to, "lifespan    unknown: %s\ngenerations %s\n", end->reason,
                      group_digits(end->lifespan).text);
    (void)fprintf(to, "population  %s\n", group_digits(end->population).text);
    if (end->object_count > 0)
        (void)fputs(end->settled ? "\n" : "\nStill growing:\n", to);
    for (size_t i = 0; i < end->object_count; i++) {
        const vivace_tally *each = &end->objects[i];
        (void)fprintf(to, "%10s  %-*s%s%s\n", group_digits(each->count).text, each->name ? 20 : 0,
                      each->apgcode, each->name ? "  " : "", each->name ? each->name : "");
    }
}

static exit_status settle(session *s) {
    vivace_limits limits;
    vivace_settlement settlement;
    TRY(load_for_analysis(s, &limits));
    TRY(session_check(s, vivace_settle(s->universe, NULL, &limits, &settlement)));
    progress_erase(&s->progress);
    if (s->arguments->given[OPTION_JSON])
        return print_json_line(s, json_of_settlement(s, &settlement));
    print_settlement(s, &settlement);
    return DONE;
}

static struct poptOption options[] = {
    LIMIT_OPTIONS("100,000 more than at the start"),
    POPT_TABLEEND,
};

const command SETTLE_COMMAND = {
    .name = "settle",
    .operand = "PATTERN",
    .summary = "Run until only debris and escaping ships remain, and list them",
    .example = "vivace settle acorn.rle",
    .options = options,
    .perform = settle,
};
