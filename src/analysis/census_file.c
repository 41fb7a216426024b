/* A saved census is lines of text, each a word and its values; docs/census.md lists them. The last
 * has the CRC-32 of all before it. */
#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <zlib.h>

#include "analysis/census.h"
#include "base/memory.h"

#define FIRST_WORDS "vivace census"
enum { VERSION = 1 };

static int compare_codes(const void *a, const void *b, void *accounts) {
    return strcmp(vv_dictionary_key(accounts, *(const uint32_t *)a),
                  vv_dictionary_key(accounts, *(const uint32_t *)b));
}

static void write_lines(const vivace_census *census, uint32_t *order, FILE *to) {
    const vv_search_terms *terms = &census->terms;
    const vv_ledger *ledger = &census->ledger;
    (void)fprintf(to,
                  FIRST_WORDS " %d\nrule %s\nsymmetry %s\nseed %s\nlimits %" PRIu64 " %" PRIu64
                              "\nunsettled %" PRIu64 "\n",
                  VERSION, census->rule, terms->symmetry->name, terms->seed,
                  terms->limits.generations, terms->limits.population, ledger->unsettled);
    for (size_t i = 0; i < census->run_count; i++)
        (void)fprintf(to, "soups %" PRIu64 " %" PRIu64 "\n", census->runs[i].first,
                      census->runs[i].end);
    for (size_t i = 0; i < ledger->long_life_count; i++)
        (void)fprintf(to, "long %" PRIu64 " %" PRIu64 "\n", ledger->long_lives[i].soup,
                      ledger->long_lives[i].seen);
    for (uint32_t i = 0; i < ledger->accounts.count; i++)
        order[i] = i;
    qsort_r(order, ledger->accounts.count, sizeof *order, compare_codes, (void *)&ledger->accounts);
    for (uint32_t i = 0; i < ledger->accounts.count; i++) {
        const vv_account *account = vv_dictionary_item(&ledger->accounts, order[i]);
        if (account->count == 0)
            continue;
        (void)fprintf(to, "object %s %" PRIu64, vv_dictionary_key(&ledger->accounts, order[i]),
                      account->count);
        for (size_t sample = 0; sample < account->sample_count; sample++)
            (void)fprintf(to, " %" PRIu64, account->samples[sample]);
        (void)fputc('\n', to);
    }
}

vivace_status vivace_census_save(const vivace_census *census, char **data, size_t *size) {
    uint32_t *order = vv_allocate(census->context, census->ledger.accounts.count, sizeof *order);
    if (!order)
        return VIVACE_NO_MEMORY;
    *data = NULL;
    FILE *to = open_memstream(data, size);
    bool written = false;
    if (to) {
        write_lines(census, order, to);
        written = fflush(to) == 0 &&
                  fprintf(to, "check %lu\n", crc32_z(0, (const Bytef *)*data, *size)) > 0 &&
                  !ferror(to);
        written &= fclose(to) == 0;
    }
    vv_release(census->context, order);
    if (written)
        return VIVACE_OK;
    free(*data);
    *data = NULL;
    return VV_FAIL(census->context, VIVACE_NO_MEMORY, "out of memory");
}

static bool take_number(vv_text *text, uint64_t *number) {
    return vv_text_take(text, " ") && vv_text_take_number(text, number);
}

static bool take_pair(vv_text *text, const char *word, uint64_t *first, uint64_t *second) {
    return vv_text_take(text, word) && take_number(text, first) && take_number(text, second) &&
           vv_text_take(text, "\n");
}

static bool take_string(vv_text *text, const char *word, char *string, size_t room) {
    if (!vv_text_take(text, word))
        return false;
    vv_text line = vv_text_take_line(text);
    return (size_t)snprintf(string, room, "%.*s", (int)VV_MIN(vv_text_size(line), room), line.at) <
           room;
}

static vivace_status damaged(vv_context *context) {
    return VV_FAIL(context, VIVACE_BAD_INPUT, "the saved census is damaged or cut short");
}

static vivace_status read_object(vivace_census *census, vv_text line) {
    vv_text code =
        vv_text_take_any(&line, "_0123456789abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ");
    uint32_t number = 0;
    VV_TRY(vv_dictionary_add(&census->ledger.accounts, code.at, vv_text_size(code), &number));
    vv_account *account = vv_dictionary_item(&census->ledger.accounts, number);
    if (vv_text_is_empty(code) || account->count > 0 || !take_number(&line, &account->count))
        return damaged(census->context);
    for (uint64_t soup = 0; take_number(&line, &soup);)
        vv_account_add_sample(account, soup);
    return vv_text_is_empty(line) ? VIVACE_OK : damaged(census->context);
}

static vivace_status read_results(vivace_census *census, vv_text text) {
    if (!vv_text_take(&text, "unsettled") || !take_number(&text, &census->ledger.unsettled) ||
        !vv_text_take(&text, "\n"))
        return damaged(census->context);
    for (vv_soup_run run; take_pair(&text, "soups", &run.first, &run.end);) {
        if (run.first >= run.end ||
            (census->run_count > 0 && run.first < census->runs[census->run_count - 1].end))
            return damaged(census->context);
        VV_TRY(vv_census_reserve_runs(census, 1));
        vv_census_add_run(census, run);
    }
    for (vv_long_life life; take_pair(&text, "long", &life.soup, &life.seen);) {
        if (life.seen > 2 * census->terms.limits.generations) /* a report would run that far */
            return damaged(census->context);
        vv_ledger_rank(&census->ledger, life);
    }
    while (vv_text_take(&text, "object "))
        VV_TRY(read_object(census, vv_text_take_line(&text)));
    return vv_text_is_empty(text) ? VIVACE_OK : damaged(census->context);
}

/* Leaves the lines between the first and the last. */
static vivace_status unwrap(vv_context *context, vv_text *text) {
    const char *start = text->at;
    uint64_t number = 0;
    if (!vv_text_take(text, FIRST_WORDS) || !take_number(text, &number))
        return VV_FAIL(context, VIVACE_BAD_INPUT, "not a saved census");
    if (number != VERSION)
        return VV_FAIL(context, VIVACE_UNSUPPORTED,
                       "the census was saved in version %" PRIu64
                       " of the format, and this vivace reads version %d",
                       number, VERSION);
    vv_text last = *text;
    if (!vv_text_take(text, "\n") || !vv_text_take_last(&last, "\n"))
        return damaged(context);
    for (last.at = last.end; last.at > text->at && last.at[-1] != '\n';)
        last.at--;
    text->end = last.at;
    if (!vv_text_take(&last, "check") || !take_number(&last, &number) ||
        number != crc32_z(0, (const Bytef *)start, (size_t)(text->end - start)))
        return damaged(context);
    return VIVACE_OK;
}

vivace_status vv_census_restore(const vv_driver *lender, vv_text data, vivace_census **census) {
    vv_context *context = lender->context;
    VV_TRY(unwrap(context, &data));
    char rule[VV_MAX_RULE_TEXT + 1];
    char symmetry[16];
    char seed[VV_MAX_SEED + 1];
    vivace_limits limits = {0};
    if (!take_string(&data, "rule ", rule, sizeof rule) ||
        !take_string(&data, "symmetry ", symmetry, sizeof symmetry) ||
        !take_string(&data, "seed ", seed, sizeof seed) ||
        !take_pair(&data, "limits", &limits.generations, &limits.population) ||
        limits.generations - 1 >= VV_MAX_GENERATION_LIMIT)
        return damaged(context);
    if (strcmp(rule, lender->pattern.rule.text) != 0)
        return VV_FAIL(context, VIVACE_BAD_INPUT, "the saved census is of the rule %s, not %.200s",
                       vv_quote(vv_text_of(rule)).text, lender->pattern.rule.text);
    vivace_census *restored = NULL;
    VV_TRY(vv_census_create(lender, seed, symmetry, limits, &restored));
    vivace_status status = read_results(restored, data);
    if (status == VIVACE_OK)
        *census = restored;
    else
        vivace_census_destroy(restored);
    return status;
}
