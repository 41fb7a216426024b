/* vivace soup: make a random pattern. */
#include "soup.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "arguments.h"
#include "report.h"

/* Centred as a bounded grid is, so that a soup fills a torus of its own size. One number makes a
 * square. */
static exit_status parse_size(char *text, vivace_rect *rect) {
    char *cross = strpbrk(text, "xX");
    if (cross)
        *cross = '\0';
    exit_status status = parse_word_count("the width of WxH", text, 1, &rect->width);
    if (cross)
        *cross = 'x';
    TRY(status);
    TRY(parse_word_count("the height of WxH", cross ? cross + 1 : text, 1, &rect->height));
    rect->x = -(int64_t)(rect->width / 2);
    rect->y = -(int64_t)(rect->height / 2);
    return DONE;
}

static exit_status parse_density(const char *text, double *density) {
    char *end = NULL;
    *density = strtod(text, &end);
    bool percent = strcmp(end, "%") == 0;
    if (percent)
        *density /= 100;
    if (end == text || (*end && !percent) || !(*density >= 0 && *density <= 1))
        return complain(WRONG_USAGE,
                        "--density needs a share from 0 to 1, such as 0.375 or 37.5%%, not \"%s\"",
                        text);
    return DONE;
}

bool soup_is_operand(const session *s) {
    static const char NUMBER[] = "0123456789,^e";
    const char *text = s->arguments->operand;
    const char *cross = text + strspn(text, NUMBER);
    return *text >= '0' && *text <= '9' && (*cross == 'x' || *cross == 'X') &&
           cross[1 + strspn(cross + 1, NUMBER)] == '\0' && access(text, F_OK) != 0;
}

exit_status soup_make(session *s) {
    char *const *values = s->arguments->values;
    vivace_rect rect;
    double density = 0.5;
    uint64_t seed = 1;
    TRY(parse_size(s->arguments->operand, &rect));
    if (values[OPTION_DENSITY])
        TRY(parse_density(values[OPTION_DENSITY], &density));
    if (values[OPTION_SEED])
        TRY(parse_word_count("--seed", values[OPTION_SEED], 0, &seed));
    TRY(session_set_rule(s));
    return session_check(s, vivace_randomize(s->universe, rect, density, seed));
}

/* A census's soups have names such as k_vivace17. */
static bool is_soup_name(const arguments *read) {
    const char *text = read->operand;
    bool has_word = strchr(text, '_') || (isalpha((unsigned char)*text) && !strchr("xX", *text));
    return read->given[OPTION_SYMMETRY] ||
           (has_word && isdigit((unsigned char)text[strlen(text) - 1]));
}

static exit_status make_named(session *s) {
    char *const *values = s->arguments->values;
    if (values[OPTION_DENSITY] || values[OPTION_SEED])
        return complain(WRONG_USAGE, "--density and --seed go with WxH, not with a soup's name");
    TRY(session_set_rule(s));
    return session_check(
        s, vivace_load_soup(s->universe, s->arguments->operand, values[OPTION_SYMMETRY]));
}

static exit_status soup(session *s) {
    const char *output = s->arguments->values[OPTION_OUTPUT];
    TRY(session_choose_output(s, output ? output : "-"));
    TRY(is_soup_name(s->arguments) ? make_named(s) : soup_make(s));
    TRY(session_save(s));
    return s->results == stdout || s->arguments->given[OPTION_JSON] ? report_summary(s, -1) : DONE;
}

struct poptOption soup_options[] = {
    {"density", 0, POPT_ARG_STRING, NULL, OPTION_DENSITY,
     "the share of live cells, such as 0.375 or 37.5% (default: 0.5)", "P"},
    {"seed", 0, POPT_ARG_STRING, NULL, OPTION_SEED,
     "a whole number that picks the soup (default: 1)", "S"},
    POPT_TABLEEND,
};

static struct poptOption options[] = {
    {NULL, 0, POPT_ARG_INCLUDE_TABLE, soup_options, 0, NULL, NULL},
    {"symmetry", 0, POPT_ARG_STRING, NULL, OPTION_SYMMETRY,
     "for a census's soup, whose name such as k_vivace17 takes the place of WxH (default: C1)",
     "NAME"},
    {"output", 'o', POPT_ARG_STRING, NULL, OPTION_OUTPUT,
     "save as .rle, .mc, .cells or .lif, each also with .gz (default: RLE on standard output)",
     "FILE"},
    POPT_TABLEEND,
};

const command SOUP_COMMAND = {
    .name = "soup",
    .operand = "WxH",
    .summary = "Make a random pattern, the same on every machine",
    .example = "vivace soup 256x256 --seed 7 -o soup.rle",
    .options = options,
    .perform = soup,
};
