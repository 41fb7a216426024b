/* A rule's text is `notation[:grid]`. Each notation's reader fills in the rule and the canonical
 * text up to the grid. Text that is no notation may still be the name of a rule file. */
#include "rule/rule.h"

#include <stdio.h>

#include "rule/counts.h"
#include "rule/grid_text.h"
#include "rule/names.h"
#include "rule/range.h"
#include "rule/von_neumann.h"

enum { MAX_FILE_NAME = 240 };

/* ---- Two states, and Generations ---- */

/* `map` is the rule as written. */
static vivace_status set_map(const vv_parser *p, const vv_map *map, unsigned neighbours,
                             vv_rule *rule) {
    if (vv_map_at(map, 0) && rule->family == VV_GENERATIONS)
        return vv_lacking(p, "Generations rules with B0");
    if (vv_map_at(map, 0) && !vv_map_at(map, VV_NEIGHBOURHOODS - 1) && rule->family != VV_BINARY)
        return vv_lacking(p, "History, Super and Investigator rules whose background flashes");
    rule->neighbours = neighbours;
    vv_map_substitute(map, rule->maps);
    rule->alternates = memcmp(&rule->maps[0], &rule->maps[1], sizeof(vv_map)) != 0;
    uint16_t outcomes[2];
    rule->life_like = rule->family == VV_BINARY && !rule->alternates &&
                      vv_map_only_counts(&rule->maps[0], outcomes);
    rule->birth = rule->life_like ? outcomes[0] : 0;
    rule->survival = rule->life_like ? outcomes[1] : 0;
    return VIVACE_OK;
}

static vivace_status read_states(const vv_parser *p, vv_text *text, vv_rule *rule) {
    uint64_t states = 0;
    vv_take_mark(text, "cg");
    if (!vv_text_take_number(text, &states) || states < 2 || states > VV_MAX_STATES)
        return vv_malformed(p, "the number of states must be from 2 to 256");
    if (rule->family != VV_BINARY)
        return vv_malformed(p, "it gives the number of states in two ways");
    rule->states = (unsigned)states;
    rule->family = states == 2 ? VV_BINARY : VV_GENERATIONS;
    return VIVACE_OK;
}

static char *write_states(char *to, const vv_rule *rule) {
    return rule->family == VV_GENERATIONS ? to + sprintf(to, "/%u", rule->states) : to;
}

static vivace_status read_halves(const vv_parser *p, vv_text *text, vv_counts *birth,
                                 vv_counts *survival) {
    vv_counts first;
    vv_counts second;
    int first_label = vv_take_mark(text, "bs");
    VV_TRY(vv_counts_read(p, text, &first));
    bool divided = vv_take_mark(text, "/_");
    if (!divided && vv_is_digit(vv_text_first(*text)))
        return vv_unexpected(p, *text);
    int second_label = vv_take_mark(text, "bs");
    VV_TRY(vv_counts_read(p, text, &second));
    if (!first_label && !divided && !second_label && !vv_text_is_empty(*text))
        return vv_unexpected(p, *text);
    if (first_label == second_label && (first_label || !divided))
        return vv_malformed(p, "it needs one birth part and one survival part, as in B3/S23");
    bool birth_first = first_label == 'b' || second_label == 's';
    *birth = birth_first ? first : second;
    *survival = birth_first ? second : first;
    return VIVACE_OK;
}

static void write_halves(vv_rule *rule, const vv_counts *birth, const vv_counts *survival,
                         const char *shape) {
    char *to = rule->text;
    if (rule->family == VV_GENERATIONS)
        to = vv_counts_write(stpcpy(vv_counts_write(to, survival), "/"), birth);
    else
        to = vv_counts_write(stpcpy(vv_counts_write(stpcpy(to, "B"), birth), "/S"), survival);
    stpcpy(write_states(to, rule), shape);
}

static vivace_status read_birth_survival(const vv_parser *p, vv_text text, vv_rule *rule) {
    if (vv_text_take(&text, "g")) {
        VV_TRY(read_states(p, &text, rule));
        vv_take_mark(&text, "/");
    }
    vv_counts birth;
    vv_counts survival;
    VV_TRY(read_halves(p, &text, &birth, &survival));
    int shape = vv_take_mark(&text, "hv");
    if (vv_take_mark(&text, "/"))
        VV_TRY(read_states(p, &text, rule));
    shape = shape ? shape : vv_take_mark(&text, "hv");
    if (!vv_text_is_empty(text))
        return vv_unexpected(p, text);
    unsigned neighbours = shape == 'h' ? VV_HEXAGONAL : shape == 'v' ? VV_VON_NEUMANN : VV_MOORE;
    VV_TRY(vv_counts_check(p, &birth, neighbours));
    VV_TRY(vv_counts_check(p, &survival, neighbours));
    write_halves(rule, &birth, &survival, shape == 'h' ? "H" : shape == 'v' ? "V" : "");
    vv_map map = vv_map_of_counts(&birth, &survival, neighbours);
    return set_map(p, &map, neighbours, rule);
}

static vivace_status read_map(const vv_parser *p, vv_text text, vv_rule *rule) {
    const char *data = NULL;
    unsigned neighbours = 0;
    VV_TRY(vv_map_take_data(p, &text, &data, &neighbours));
    bool has_states = vv_take_mark(&text, "/");
    if (has_states)
        VV_TRY(read_states(p, &text, rule));
    if (!vv_text_is_empty(text))
        return vv_unexpected(p, text);
    vv_map map = vv_map_decode(data, neighbours, has_states ? VV_GENERATIONS : rule->family);
    write_states(vv_map_encode(stpcpy(rule->text, "MAP"), &map, neighbours, rule->family), rule);
    return set_map(p, &map, neighbours, rule);
}

static vivace_status read_wolfram(const vv_parser *p, vv_text text, vv_rule *rule) {
    uint64_t number = 0;
    if (!vv_text_take_number(&text, &number) || !vv_text_is_empty(text) || number > 254 ||
        number % 2)
        return vv_malformed(p, "a Wolfram rule is W and an even number up to 254, as in W110");
    (void)sprintf(rule->text, "W%u", (unsigned)number);
    vv_map map = vv_map_of_wolfram((unsigned)number);
    return set_map(p, &map, VV_MOORE, rule);
}

static vivace_status read_base(const vv_parser *p, vv_text text, vv_rule *rule) {
    if (vv_text_is_empty(text))
        return vv_malformed(p, "it is empty; a rule looks like B3/S23");
    const char *named = vv_rule_named(text);
    if (named)
        return read_birth_survival(p, vv_text_of(named), rule);
    if (vv_text_take(&text, "MAP"))
        return read_map(p, text, rule);
    return read_birth_survival(p, text, rule);
}

/* ---- Notations ---- */

static const struct {
    const char *word;
    vv_family family;
    unsigned states;
} MARKED[] = {
    {"History", VV_HISTORY, 7},
    {"Super", VV_SUPER, 26},
    {"Investigator", VV_INVESTIGATOR, 21},
};

static vivace_status read_marked(const vv_parser *p, vv_text base, size_t kind, vv_rule *rule) {
    rule->family = MARKED[kind].family;
    rule->states = MARKED[kind].states;
    VV_TRY(read_base(p, vv_text_trim(base), rule));
    char *end = strcmp(rule->text, "B3/S23") == 0 ? stpcpy(rule->text, "Life")
                                                  : rule->text + strlen(rule->text);
    stpcpy(end, MARKED[kind].word);
    return VIVACE_OK;
}

/* Whether the text starts with a prefix and a number that is followed by `mark`, or -1. */
static bool opens_with(vv_text text, const char *prefix, int mark) {
    uint64_t number = 0;
    return vv_text_take(&text, prefix) && vv_text_take_number(&text, &number) &&
           vv_text_first(text) == mark;
}

static bool is_range(vv_text text) {
    return (opens_with(text, "R", ',') || opens_with(text, "", ',')) &&
           !memchr(text.at, '/', vv_text_size(text));
}

static vivace_status read_notation(const vv_parser *p, vv_text text, vv_rule *rule) {
    if (opens_with(text, "W", -1))
        return read_wolfram(p, (vv_text){text.at + 1, text.end}, rule);
    for (size_t kind = 0; kind < VV_COUNT(MARKED); kind++)
        if (vv_text_take_last(&text, MARKED[kind].word))
            return read_marked(p, text, kind, rule);
    return read_base(p, text, rule);
}

/* ---- Names of rule files ---- */

/* No name that passes can lead out of a folder. */
static bool is_file_name(vv_text text) {
    bool has_letter = false;
    for (const char *at = text.at; at < text.end; at++) {
        has_letter |= vv_is_letter(*at);
        if (!vv_is_letter(*at) && !vv_is_digit(*at) &&
            (at == text.at || !*at || !strchr("-_+.'&()", *at)))
            return false;
    }
    return has_letter && vv_text_size(text) <= MAX_FILE_NAME;
}

static vivace_status read_rule(const vv_parser *p, vv_text text, vv_rule *rule) {
    if (is_range(text))
        return vv_range_read(p, text, rule);
    const char *built_in = vv_von_neumann_name(text);
    text = built_in ? vv_text_of(built_in) : text;
    vivace_status status = read_notation(p, text, rule);
    if (status == VIVACE_OK && vv_rule_named(text) && is_file_name(text) &&
        vv_text_size(text) <= VV_MAX_COMMON_NAME)
        memcpy(rule->common_name, text.at, vv_text_size(text));
    if (status == VIVACE_OK || !is_file_name(text))
        return status;
    *rule = (vv_rule){.family = VV_TREE, .states = VV_MAX_STATES, .grid = rule->grid};
    memcpy(rule->text, text.at, vv_text_size(text));
    return VIVACE_OK;
}

vivace_status vv_rule_check_near_miss(vv_context *context, const vv_rule *rule) {
    vv_parser p = {context, vv_text_of(rule->text)};
    vv_text name = vv_text_take_until(&(vv_text){p.whole.at, p.whole.end}, ":");
    vv_text rest = name;
    vv_take_mark(&rest, "bsgw");
    if (!vv_is_digit(vv_text_first(rest)) && strncmp(rule->text, "MAP", 3) != 0)
        return VIVACE_OK;
    vv_rule unused = {.states = 2};
    return read_notation(&p, name, &unused);
}

/* ---- Whole rules ---- */

void vv_rule_set_life(vv_rule *rule) {
    *rule = (vv_rule){.states = 2};
    (void)read_birth_survival(&(vv_parser){&(vv_context){0}, {0}}, vv_text_of("B3/S23"), rule);
}

static vivace_status too_long(const vv_parser *p) {
    return VV_FAIL(p->context, VIVACE_TOO_LARGE, "bad rule %s: it has more than %d characters",
                   vv_quote(p->whole).text, VV_MAX_RULE_TEXT);
}

vivace_status vv_rule_parse(vv_context *context, const char *text, size_t length, vv_rule *rule) {
    vv_parser p = {context, vv_text_trim((vv_text){text, text + length})};
    if (vv_text_size(p.whole) > VV_MAX_RULE_TEXT)
        return too_long(&p);
    vv_text rest = p.whole;
    vv_text notation = vv_text_trim(vv_text_take_until(&rest, ":"));
    vv_rule read = {.states = 2};
    if (vv_take_mark(&rest, ":"))
        VV_TRY(vv_grid_read(&p, rest, &read.grid));
    VV_TRY(read_rule(&p, notation, &read));
    char grid[VV_MAX_GRID_TEXT];
    vv_grid_write(read.grid, grid);
    size_t used = strlen(read.text);
    if (used + strlen(grid) > VV_MAX_RULE_TEXT)
        return too_long(&p);
    stpcpy(read.text + used, grid);
    *rule = read;
    return VIVACE_OK;
}
