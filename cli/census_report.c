#include "census_report.h"

#include <inttypes.h>
#include <string.h>

#include "findings.h"

/* An object gets sample soups if fewer than one soup in this many has it. */
enum { RARITY = 1000, CODE_WIDTH = 24 };

static json_t *json_of_soup(const vivace_census_results *found, uint64_t soup) {
    return json_sprintf("%s%" PRIu64, found->seed, soup);
}

/* Jansson's calls accept NULL, so a lack of memory needs noting only once. */
static json_t *unless_failed(json_t *value, int failed) {
    if (!failed)
        return value;
    json_decref(value);
    return NULL;
}

static json_t *json_of_samples(const vivace_census_results *found) {
    json_t *all = json_object();
    int failed = 0;
    for (size_t i = 0; i < found->object_count; i++) {
        const vivace_tally *each = &found->objects[i];
        json_t *soups = json_array();
        for (size_t sample = 0; sample < each->sample_count; sample++)
            failed |= json_array_append_new(soups, json_of_soup(found, each->samples[sample]));
        failed |= json_object_set_new(all, each->apgcode, soups);
    }
    return unless_failed(all, failed);
}

static json_t *json_of_longest(const vivace_census_results *found) {
    json_t *all = json_array();
    int failed = 0;
    for (size_t i = 0; i < found->longest_count; i++)
        failed |= json_array_append_new(
            all, json_pack("{so so}", "soup", json_of_soup(found, found->longest[i].soup),
                           "lifespan", json_of_count(found->longest[i].lifespan)));
    return unless_failed(all, failed);
}

static json_t *json_of_census(const vivace_census_results *found, double seconds) {
    return json_pack("{ss ss ss so so sf so so so so}", "rule", found->rule, "symmetry",
                     found->symmetry, "seed", found->seed, "soups", json_of_count(found->soups),
                     "unsettled", json_of_count(found->unsettled), "seconds", seconds, "objects",
                     json_of_counts(found->objects, found->object_count), "names",
                     json_of_names(found->objects, found->object_count), "samples",
                     json_of_samples(found), "longest", json_of_longest(found));
}

static double total_of(const vivace_census_results *found) {
    double total = 0;
    for (size_t i = 0; i < found->object_count; i++)
        total += (double)found->objects[i].count;
    return total;
}

/* The seed is the user's text: a spreadsheet must not take it for a formula or a number. */
static void print_csv_samples(FILE *to, const char *seed, const vivace_tally *object) {
    (void)fputs(strchr("=+-@0123456789.", seed[0]) ? "\"'" : "\"", to);
    for (size_t i = 0; i < object->sample_count; i++) {
        for (const char *at = seed; *at; at++)
            (void)fprintf(to, *at == '"' ? "\"%c" : "%c", *at);
        (void)fprintf(to, "%" PRIu64 "%s", object->samples[i],
                      i + 1 < object->sample_count ? " " : "");
    }
    (void)fputs("\"\n", to);
}

static void print_csv(FILE *to, const vivace_census_results *found) {
    double total = total_of(found);
    (void)fputs("apgcode,count,share,name,samples\n", to);
    for (size_t i = 0; i < found->object_count; i++) {
        const vivace_tally *each = &found->objects[i];
        (void)fprintf(to, "%s,%" PRIu64 ",%.6g,%s,", each->apgcode, each->count,
                      (double)each->count / total, each->name ? each->name : "");
        print_csv_samples(to, found->seed, each);
    }
}

static void print_objects(FILE *to, const vivace_census_results *found) {
    double total = total_of(found);
    (void)fprintf(to, "\n%14s %9s  %-*s  %s\n", "count", "share", CODE_WIDTH, "apgcode",
                  "name, and soups for the rare");
    for (size_t i = 0; i < found->object_count; i++) {
        const vivace_tally *each = &found->objects[i];
        bool rare = each->count <= VIVACE_SAMPLES || each->count < found->soups / RARITY;
        (void)fprintf(to, "%14s %8.4f%%  %-*s", group_digits(each->count).text,
                      (double)each->count / total * 100, each->name || rare ? CODE_WIDTH : 0,
                      each->apgcode);
        if (each->name)
            (void)fprintf(to, "  %s%s", each->name, rare ? ":" : "");
        for (size_t sample = 0; rare && sample < each->sample_count; sample++)
            (void)fprintf(to, "%s%s%" PRIu64, sample || each->name ? " " : "  ", found->seed,
                          each->samples[sample]);
        (void)fputc('\n', to);
    }
}

static void print_table(FILE *to, const vivace_census_results *found, double rate) {
    (void)fprintf(to, "rule        %s\nsymmetry    %s\nseed        %s\nsoups       %s", found->rule,
                  found->symmetry, found->seed, group_digits(found->soups).text);
    if (rate > 0)
        (void)fprintf(to, " (%s a second)", group_digits((uint64_t)(rate + 0.5)).text);
    (void)fprintf(to, "\nunsettled   %s\n", group_digits(found->unsettled).text);
    for (size_t i = 0; i < found->longest_count; i++)
        (void)fprintf(to, "%-11s %s%" PRIu64 " lasts %s generations\n", i == 0 ? "longest" : "",
                      found->seed, found->longest[i].soup,
                      group_digits(found->longest[i].lifespan).text);
    print_objects(to, found);
}

exit_status report_census(session *s, vivace_census *census, uint64_t fresh, double seconds) {
    vivace_census_results found;
    TRY(session_check(s, vivace_census_report(census, &found)));
    if (s->arguments->given[OPTION_JSON])
        return print_json_line(s, json_of_census(&found, seconds));
    if (s->arguments->given[OPTION_CSV])
        print_csv(s->results, &found);
    else
        print_table(s->results, &found, fresh ? (double)fresh / seconds : 0);
    return DONE;
}
