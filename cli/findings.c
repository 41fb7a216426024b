#include "findings.h"

#include "arguments.h"

exit_status parse_limits(const session *s, vivace_limits *limits) {
    char *const *values = s->arguments->values;
    *limits = (vivace_limits){0};
    if (values[OPTION_MAX_GENERATIONS])
        TRY(parse_word_count("--max-generations", values[OPTION_MAX_GENERATIONS], 1,
                             &limits->generations));
    if (values[OPTION_MAX_POPULATION])
        TRY(parse_word_count("--max-population", values[OPTION_MAX_POPULATION], 1,
                             &limits->population));
    return DONE;
}

exit_status load_for_analysis(session *s, vivace_limits *limits) {
    TRY(parse_limits(s, limits));
    TRY(session_load(s));
    s->loaded = false; /* a failure would cite the universe's generation, which does not move */
    vivace_int first;
    vivace_int last;
    vivace_int_set(&first, 0);
    vivace_int_set(&last, limits->generations ? (int64_t)limits->generations
                                              : VIVACE_DEFAULT_GENERATION_LIMIT);
    progress_start(&s->progress, &first, &last);
    return DONE;
}

static json_t *json_of_tallies(const vivace_tally *objects, size_t count, bool names) {
    json_t *all = json_object();
    for (const vivace_tally *each = objects; each < objects + count; each++)
        if ((!names || each->name) &&
            json_object_set_new(all, each->apgcode,
                                names ? json_string(each->name) : json_of_count(each->count))) {
            json_decref(all);
            return NULL;
        }
    return all;
}

json_t *json_of_counts(const vivace_tally *objects, size_t count) {
    return json_of_tallies(objects, count, false);
}

json_t *json_of_names(const vivace_tally *objects, size_t count) {
    return json_of_tallies(objects, count, true);
}
