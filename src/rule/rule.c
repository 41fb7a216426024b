/* A rule's text is `notation[:grid]`. Notations that no engine runs are still told apart from
 * mistakes, so that a message says which of the two it is. */
#include "rule/rule.h"

#include <inttypes.h>
#include <stdio.h>
#include <string.h>

#include "rule/names.h"

typedef struct parser {
    vv_context *context;
    vv_text whole;
    vv_rule rule;
    const char *missing; /* a feature that the text uses and we lack */
} parser;

static vivace_status malformed(const parser *p, const char *cause) {
    return VV_FAIL(p->context, VIVACE_BAD_INPUT, "bad rule %s: %s", vv_quote(p->whole).text, cause);
}

static vivace_status unexpected(const parser *p, vv_text rest) {
    return VV_FAIL(p->context, VIVACE_BAD_INPUT,
                   "bad rule %s: unexpected %s; a rule looks like B3/S23 or B3/S23:T80,50",
                   vv_quote(p->whole).text, vv_quote(rest).text);
}

/* Parsing goes on, because a mistake further on is the more useful thing to report. */
static vivace_status lacking(parser *p, const char *feature) {
    if (!p->missing)
        p->missing = feature;
    return VIVACE_OK;
}

/* Takes one of the marks, with the blanks around it. */
static bool take_mark(vv_text *text, const char *marks) {
    vv_text_skip_blanks(text);
    if (vv_text_first(*text) <= 0 || !strchr(marks, *text->at))
        return false;
    text->at++;
    vv_text_skip_blanks(text);
    return true;
}

/* ---- Birth and survival ---- */

/* Hensel's letters for the arrangements of n or 8 - n live neighbours. */
static const char *const ARRANGEMENTS[] = {"", "ceCE", "aceiknACEIKN", "aceijknqryACEIJKNQRY",
                                           "aceijknqrtwyzACEIJKNQRTWYZ"};

static vivace_status read_counts(parser *p, vv_text *text, uint16_t *counts) {
    while (vv_is_digit(vv_text_first(*text))) {
        int count = *text->at++ - '0';
        if (count > 8)
            return malformed(p, "a cell cannot have 9 neighbours");
        *counts |= (uint16_t)(1U << count);
        bool minus = vv_text_take(text, "-");
        if (!vv_text_is_empty(vv_text_take_any(text, ARRANGEMENTS[VV_MIN(count, 8 - count)])))
            lacking(p, "non-totalistic rules");
        else if (minus)
            return unexpected(p, (vv_text){text->at - 1, text->end});
    }
    return VIVACE_OK;
}

typedef struct half {
    int label; /* 'b', 's' or 0 */
    uint16_t counts;
} half;

static vivace_status read_half(parser *p, vv_text *text, half *read) {
    int first = vv_lower(vv_text_first(*text));
    *read = (half){take_mark(text, "BSbs") ? first : 0, 0};
    return read_counts(p, text, &read->counts);
}

static vivace_status read_states(parser *p, vv_text *text) {
    uint64_t states = 0;
    if (!vv_text_take_number(text, &states) || states < 2 || states > 256)
        return malformed(p, "the number of states must be from 2 to 256");
    return states == 2 ? VIVACE_OK : lacking(p, "Generations rules");
}

static vivace_status read_birth_survival(parser *p, vv_text text) {
    if (vv_text_take(&text, "g"))
        VV_TRY(read_states(p, &text));
    half first;
    half second;
    VV_TRY(read_half(p, &text, &first));
    bool divided = take_mark(&text, "/_");
    if (!divided && vv_is_digit(vv_text_first(text)))
        return unexpected(p, text);
    VV_TRY(read_half(p, &text, &second));
    if (take_mark(&text, "/")) {
        take_mark(&text, "CGcg");
        VV_TRY(read_states(p, &text));
    }
    if (take_mark(&text, "HVhv"))
        lacking(p, "hexagonal and von Neumann neighbourhoods");
    if (!vv_text_is_empty(text))
        return unexpected(p, text);
    if (first.label == second.label && (first.label || !divided))
        return malformed(p, "it needs one birth part and one survival part, as in B3/S23");
    bool birth_first = first.label == 'b' || second.label == 's';
    p->rule.birth = birth_first ? first.counts : second.counts;
    p->rule.survival = birth_first ? second.counts : first.counts;
    return p->rule.birth & 1 ? lacking(p, "rules with B0") : VIVACE_OK;
}

/* ---- Notations ---- */

/* Whether the text starts with a letter and a number that is followed by `mark`, or by nothing. */
static bool opens_with(vv_text text, const char *letter, int mark) {
    uint64_t number = 0;
    return vv_text_take(&text, letter) && vv_text_take_number(&text, &number) &&
           vv_text_first(text) == mark;
}

/* Such as WireWorld or Banks-II, but not B3S23x, which is a slip of the hand. */
static bool is_file_name(vv_text text) {
    if (!vv_is_letter(vv_text_first(text)) || memchr(text.at, '/', vv_text_size(text)))
        return false;
    vv_text_take_any(&text, "BSGbsg");
    vv_text_skip_blanks(&text);
    return vv_is_letter(vv_text_first(text));
}

static vivace_status read_notation(parser *p, vv_text text) {
    if (vv_text_is_empty(text))
        return malformed(p, "it is empty; a rule looks like B3/S23");
    if (vv_text_take_last(&text, "History") || vv_text_take_last(&text, "Super") ||
        vv_text_take_last(&text, "Investigator"))
        return lacking(p, "History, Super and Investigator rules");
    const char *named = vv_rule_named(text);
    if (named)
        return read_birth_survival(p, vv_text_of(named));
    if (vv_text_size(text) >= 9 && memcmp(text.at, "MAP", 3) == 0)
        return lacking(p, "MAP rules");
    if (opens_with(text, "W", -1))
        return lacking(p, "Wolfram rules");
    if (opens_with(text, "R", ',') || opens_with(text, "", ','))
        return memchr(text.at, '/', vv_text_size(text)) ? read_birth_survival(p, text)
                                                        : lacking(p, "Larger than Life rules");
    if (is_file_name(text))
        return lacking(p, "it is not a name that vivace knows, and rule files");
    return read_birth_survival(p, text);
}

/* ---- Grids ---- */

static vivace_status read_side(parser *p, vv_text *text, int topology, int64_t *side) {
    uint64_t cells = 0;
    if (!vv_text_take_number(text, &cells))
        return malformed(p, "a grid needs a width and a height, as in :T80,50");
    if (cells > VV_MAX_GRID_SIDE)
        return VV_FAIL(p->context, VIVACE_TOO_LARGE, "bad rule %s: a grid's side is at most %d",
                       vv_quote(p->whole).text, VV_MAX_GRID_SIDE);
    *side = (int64_t)cells;
    if (topology == 'k')
        take_mark(text, "*");
    if ((topology == 'k' || topology == 't') && take_mark(text, "+-")) {
        uint64_t shift = 0;
        if (!vv_text_take_number(text, &shift))
            return malformed(p, "a shift needs a number, as in :T80+1,50");
        if (cells == 0 || shift % cells != 0)
            lacking(p, "shifted tori");
    }
    return VIVACE_OK;
}

static vivace_status read_grid(parser *p, vv_text text) {
    int topology = vv_lower(vv_text_first(text));
    if (vv_text_is_empty(text))
        return VIVACE_OK;
    if (!take_mark(&text, "TPKCStpkcs"))
        return malformed(p, "a grid is :T (torus) or :P (plane) with a size, as in :T80,50");
    if (topology != 't' && topology != 'p')
        lacking(p, "Klein bottles, cross-surfaces and spheres");
    else if (vv_text_is_empty(text))
        return VIVACE_OK;
    vv_grid grid = {.topology = topology == 't' ? VV_TORUS : VV_PLANE};
    VV_TRY(read_side(p, &text, topology, &grid.width));
    grid.height = grid.width;
    if (take_mark(&text, ",xX"))
        VV_TRY(read_side(p, &text, topology, &grid.height));
    if (!vv_text_is_empty(text))
        return unexpected(p, text);
    if ((grid.width == 0) != (grid.height == 0))
        return lacking(p, "grids with one infinite side");
    if (grid.width > 0)
        p->rule.grid = grid;
    return VIVACE_OK;
}

static char *write_counts(char *to, const char *label, unsigned counts) {
    to = stpcpy(to, label);
    for (int count = 0; count <= 8; count++)
        if (counts >> count & 1)
            *to++ = (char)('0' + count);
    *to = '\0';
    return to;
}

static void complete(vv_rule *rule) {
    rule->life_like = true;
    for (unsigned i = 0; i < 512; i++) {
        unsigned outcomes = i & 16 ? rule->survival : rule->birth;
        rule->maps[0].bits[i / 64] |= (uint64_t)(outcomes >> __builtin_popcount(i & ~16U) & 1)
                                      << i % 64;
    }
    rule->maps[1] = rule->maps[0];
    char *text = rule->text;
    char *end = write_counts(write_counts(text, "B", rule->birth), "/S", rule->survival);
    if (rule->grid.topology != VV_OPEN)
        (void)snprintf(end, (size_t)(text + VV_MAX_RULE_TEXT - end), ":%c%" PRId64 ",%" PRId64,
                       rule->grid.topology == VV_TORUS ? 'T' : 'P', rule->grid.width,
                       rule->grid.height);
}

void vv_rule_set_life(vv_rule *rule) {
    *rule = (vv_rule){.states = 2, .birth = 1 << 3, .survival = 1 << 2 | 1 << 3};
    complete(rule);
}

vivace_status vv_rule_parse(vv_context *context, const char *text, size_t length, vv_rule *rule) {
    parser p = {context, vv_text_trim((vv_text){text, text + length}), {.states = 2}, NULL};
    if (vv_text_size(p.whole) > VV_MAX_RULE_TEXT)
        return VV_FAIL(context, VIVACE_TOO_LARGE, "bad rule %s: it has more than %d characters",
                       vv_quote(p.whole).text, VV_MAX_RULE_TEXT);
    vv_text rest = p.whole;
    VV_TRY(read_notation(&p, vv_text_trim(vv_text_take_until(&rest, ":"))));
    if (take_mark(&rest, ":"))
        VV_TRY(read_grid(&p, rest));
    if (p.missing)
        return VV_FAIL(context, VIVACE_UNSUPPORTED, "rule %s: %s are not supported yet",
                       vv_quote(p.whole).text, p.missing);
    complete(&p.rule);
    *rule = p.rule;
    return VIVACE_OK;
}
