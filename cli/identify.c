/* vivace identify: tell what kind of object a pattern is. */
#include <inttypes.h>

#include "findings.h"

static json_t *count_if(bool applies, uint64_t number) {
    return applies ? json_of_count(number) : json_null();
}

static json_t *json_of_identity(const session *s, const vivace_identity *it) {
    bool periodic = it->max_population > 0;
    return json_pack("{ss ss so so sI sI ss? ss? ss? so so so so ss? ss? ss? ss? ss?}", "rule",
                     vivace_rule(s->universe), "kind", vivace_kind_name(it->kind), "onset",
                     count_if(it->kind != VIVACE_UNKNOWN, it->onset), "period",
                     count_if(it->period, it->period), "dx", (json_int_t)it->dx, "dy",
                     (json_int_t)it->dy, "speed", it->speed, "apgcode", it->apgcode, "name",
                     it->name, "growth", count_if(it->growth, it->growth), "min_population",
                     count_if(periodic, it->min_population), "max_population",
                     count_if(periodic, it->max_population), "heat",
                     periodic ? json_real(it->heat) : json_null(), "min_rule", it->min_rule,
                     "max_rule", it->max_rule, "min_isotropic_rule", it->min_isotropic_rule,
                     "max_isotropic_rule", it->max_isotropic_rule, "reason", it->reason);
}

static void print_identity(const session *s, const vivace_identity *it) {
    FILE *to = s->results;
    (void)fprintf(to, "kind        %s", vivace_kind_name(it->kind));
    if (it->reason)
        (void)fprintf(to, ": %s; vivace settle looks for several objects", it->reason);
    else if (it->onset > 0)
        (void)fprintf(to, ", after %s generation%s", group_digits(it->onset).text,
                      it->onset == 1 ? "" : "s");
    if (it->name)
        (void)fprintf(to, "\nname        %s", it->name);
    if (it->apgcode)
        (void)fprintf(to, "\napgcode     %s", it->apgcode);
    if (it->period)
        (void)fprintf(to, "\nperiod      %s", group_digits(it->period).text);
    if (it->speed)
        (void)fprintf(to, "\nspeed       %s\nmoves by    (%" PRId64 ", %" PRId64 ")", it->speed,
                      it->dx, it->dy);
    if (it->growth)
        (void)fprintf(to, "\ngrowth      %s cells a period", group_digits(it->growth).text);
    if (it->max_population)
        (void)fprintf(to, "\npopulation  %s", group_digits(it->min_population).text);
    if (it->max_population > it->min_population)
        (void)fprintf(to, " to %s", group_digits(it->max_population).text);
    if (it->heat > 0)
        (void)fprintf(to, "\nheat        %.6g", it->heat);
    (void)fprintf(to, "\nrule        %s", vivace_rule(s->universe));
    if (it->min_rule)
        (void)fprintf(to, "\nB/S rules   %s to %s", it->min_rule, it->max_rule);
    if (it->min_isotropic_rule)
        (void)fprintf(to, "\nisotropic   %s to %s", it->min_isotropic_rule, it->max_isotropic_rule);
    (void)fputc('\n', to);
}

static exit_status identify(session *s) {
    vivace_limits limits;
    vivace_identity identity;
    TRY(load_for_analysis(s, &limits));
    TRY(session_check(s, vivace_identify(s->universe, NULL, &limits, &identity)));
    progress_erase(&s->progress);
    if (s->arguments->given[OPTION_JSON])
        return print_json_line(s, json_of_identity(s, &identity));
    print_identity(s, &identity);
    return DONE;
}

static struct poptOption options[] = {
    LIMIT_OPTIONS("100,000 more than at the start"),
    POPT_TABLEEND,
};

const command IDENTIFY_COMMAND = {
    .name = "identify",
    .operand = "PATTERN",
    .summary = "Tell a still life, oscillator, ship, gun or growth, with its apgcode",
    .example = "vivace identify xq4_153",
    .options = options,
    .perform = identify,
};
