#include "rule/range.h"

#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { MAX_TRIANGULAR_RANGE = 250, MAX_GAUSSIAN_RANGE = 50, MAX_COUNT = 1000000000 };
static const char HEX_DIGITS[] = "0123456789abcdef";

/* ---- Neighbourhoods ---- */

VV_INLINE int custom_weight(const vv_range *range, int dx, int dy) {
    int side = 2 * range->range + 1;
    int place = (dy + range->range) * side + dx + range->range;
    if (range->shape == '@') {
        int bit = place - (place > side * side / 2);
        return (dx || dy) && range->digits[bit / 4] >> (3 - bit % 4) & 1;
    }
    if (range->digit_count == (size_t)side * (size_t)side)
        return range->digits[place] & 8 ? 8 - range->digits[place] : range->digits[place];
    int value = range->digits[2 * place] << 4 | range->digits[2 * place + 1];
    return value & 128 ? 128 - value : value;
}

VV_INLINE int weight(const vv_range *range, int dx, int dy) {
    int r = range->range;
    switch (range->shape) {
    case 'M':
        return 1;
    case 'N':
        return abs(dx) + abs(dy) <= r;
    case 'C':
        return dx * dx + dy * dy <= r * r + r;
    case '2':
        return dx * dx + dy * dy <= r * r;
    case 'B':
        return (dx + dy) & 1;
    case 'D':
        return !((dx + dy) & 1);
    case '+':
        return dx == 0 || dy == 0;
    case 'X':
        return abs(dx) == abs(dy);
    case '*':
        return dx == 0 || dy == 0 || abs(dx) == abs(dy);
    case '#':
        return abs(dx) == 1 || abs(dy) == 1;
    case 'H':
        return abs(dx - dy) <= r;
    case 'A':
        return dx == 0 || dy == 0 || dx == dy;
    case '3':
        return (dx == 0 && dy < 0) || (dy == 0 && dx < 0) || (dx == dy && dx >= 0);
    case 'L':
        return abs(dx) <= (dy < 0 ? 2 * r + 1 + dy : 2 * r - dy);
    case 'G':
        return (r + 1 - abs(dx)) * (r + 1 - abs(dy));
    default:
        return custom_weight(range, dx, dy);
    }
}

void vv_range_weights(const vv_range *range, int dy, int16_t *weights) {
    int reach = vv_range_reach(range);
    for (int dx = -reach; dx <= reach; dx++)
        weights[dx + reach] = (int16_t)weight(range, dx, dy);
}

static void add_up_weights(vv_range *range) {
    int16_t row[2 * VV_MAX_RANGE + 1] = {0};
    int width = 2 * vv_range_reach(range) + 1;
    for (int dy = -range->range; dy <= range->range; dy++) {
        vv_range_weights(range, dy, row);
        for (int i = 0; i < width; i++) {
            range->positive += VV_MAX(row[i], 0);
            range->negative += VV_MIN(row[i], 0);
        }
    }
    if (range->shape != 'G' && range->shape != 'W')
        range->own = range->middle - weight(range, 0, 0);
}

static bool has_count(const vv_range_counts *counts, int32_t count) {
    for (size_t i = 0; i < counts->size; i++)
        if (counts->spans[i].first <= count && count <= counts->spans[i].last)
            return true;
    return false;
}

bool vv_range_fills_space(const vv_range *range) {
    return has_count(&range->birth, vv_range_uniform_sum(range, 0));
}

bool vv_range_keeps_space_full(const vv_range *range) {
    return has_count(&range->survival, vv_range_uniform_sum(range, 1) + range->own);
}

/* ---- Reading ---- */

typedef struct parser {
    vv_parser whole;
    vv_text rest;
    vv_range *range;
} parser;

__attribute__((format(printf, 2, 3))) static void explain(const parser *p, const char *format,
                                                          ...) {
    char cause[VV_MESSAGE_SIZE / 2];
    va_list arguments;
    va_start(arguments, format);
    (void)vsnprintf(cause, sizeof cause, format, arguments);
    va_end(arguments);
    (void)vv_malformed(&p->whole, cause);
}

#define REFUSE(p, ...) (explain(p, __VA_ARGS__), VIVACE_BAD_INPUT)

static vivace_status expected(const parser *p, const char *what) {
    return REFUSE(p,
                  "expected %s at %s; a rule with a range looks like "
                  "R5,C0,M1,S34..58,B34..45,NM or R2,C2,S6-9,12,B7-8",
                  what, vv_text_is_empty(p->rest) ? "the end" : vv_quote(p->rest).text);
}

static bool take(parser *p, const char *word) {
    vv_text_skip_blanks(&p->rest);
    return vv_text_take(&p->rest, word);
}

/* Takes a comma and a letter, or nothing. */
static bool take_field(parser *p, const char *letter) {
    vv_text before = p->rest;
    if (take(p, ",") && take(p, letter))
        return true;
    p->rest = before;
    return false;
}

static vivace_status read_number(parser *p, int32_t *number) {
    uint64_t value = 0;
    vv_text_skip_blanks(&p->rest);
    if (!vv_text_take_number(&p->rest, &value))
        return expected(p, "a number");
    *number = (int32_t)VV_MIN(value, MAX_COUNT);
    return VIVACE_OK;
}

static vivace_status add_span(const parser *p, vv_range_counts *counts, struct vv_span span) {
    if (span.first > span.last)
        return REFUSE(p, "the counts from %d to %d run backwards", span.first, span.last);
    struct vv_span *spans = counts->spans;
    size_t start = 0;
    while (start < counts->size && spans[start].last + 1 < span.first)
        start++;
    size_t end = start;
    for (; end < counts->size && spans[end].first <= span.last + 1; end++)
        span = (struct vv_span){VV_MIN(span.first, spans[end].first),
                                VV_MAX(span.last, spans[end].last)};
    memmove(spans + start + 1, spans + end, (counts->size - end) * sizeof *spans);
    spans[start] = span;
    counts->size += 1 - (end - start);
    return VIVACE_OK;
}

static bool digit_follows(parser *p) {
    vv_text_skip_blanks(&p->rest);
    return vv_is_digit(vv_text_first(p->rest));
}

/* Both notations' ways to write a span are clear in either, so both are taken. */
static vivace_status read_span(parser *p, vv_range_counts *counts) {
    struct vv_span span = {0};
    VV_TRY(read_number(p, &span.first));
    span.last = span.first;
    if (take(p, "..") || take(p, "-"))
        VV_TRY(read_number(p, &span.last));
    return add_span(p, counts, span);
}

static vivace_status read_counts(parser *p, const char *letter, vv_range_counts *counts) {
    if (!take_field(p, letter))
        return expected(p, *letter == 'S' ? "\",S\"" : "\",B\"");
    if (!p->range->hrot)
        return read_span(p, counts);
    while (digit_follows(p)) {
        VV_TRY(read_span(p, counts));
        vv_text before = p->rest;
        if (!take(p, ",") || !digit_follows(p)) {
            p->rest = before;
            break;
        }
    }
    return VIVACE_OK;
}

/* Returns how many there were, of which `room` are kept. */
static size_t read_digits(parser *p, uint8_t *digits, size_t room) {
    vv_text text = vv_text_take_any(&p->rest, "0123456789abcdefABCDEF");
    for (size_t i = 0; i < VV_MIN(vv_text_size(text), room); i++)
        digits[i] = (uint8_t)(strchr(HEX_DIGITS, vv_lower(text.at[i])) - HEX_DIGITS);
    return vv_text_size(text);
}

static void read_lattice(parser *p) {
    if (!p->range->lattice)
        p->range->lattice = (char)(take(p, "H") ? 'H' : take(p, "L") ? 'L' : 0);
}

static vivace_status read_custom(parser *p) {
    vv_range *range = p->range;
    size_t side = 2 * (size_t)range->range + 1;
    size_t count = range->digit_count = read_digits(p, range->digits, sizeof range->digits);
    if (range->shape == '@' && count != side * side / 4)
        return REFUSE(p, "N@ needs %zu hexadecimal digits at range %d, not %zu", side * side / 4,
                      range->range, count);
    if (range->shape == 'W' && count != side * side && count != 2 * side * side)
        return REFUSE(p, "NW needs %zu or %zu hexadecimal digits at range %d, not %zu", side * side,
                      2 * side * side, range->range, count);
    read_lattice(p);
    range->weighs_states = range->shape == 'W' && take_field(p, "");
    if (!range->weighs_states)
        return VIVACE_OK;
    count = read_digits(p, range->multipliers, sizeof range->multipliers);
    if (count != range->states)
        return REFUSE(p, "the state weights need one digit for each of the %u states, not %zu",
                      range->states, count);
    read_lattice(p);
    return VIVACE_OK;
}

static vivace_status read_shape(parser *p) {
    static const char SHAPES[] = "MNC2BD+X*#HA3LG@W";
    for (const char *shape = SHAPES; *shape; shape++)
        if (take(p, (char[]){*shape, '\0'})) {
            p->range->shape = *shape;
            return *shape == '@' || *shape == 'W' ? read_custom(p) : VIVACE_OK;
        }
    return REFUSE(p, "the neighbourhood after N must be one of %s", SHAPES);
}

static vivace_status read_range(parser *p) {
    int32_t range = 0;
    VV_TRY(read_number(p, &range));
    p->range->range = range;
    if (range < 1 || range > VV_MAX_RANGE)
        return REFUSE(p, "the range must be from 1 to %d", VV_MAX_RANGE);
    return VIVACE_OK;
}

/* Evans's r,bmin,bmax,smin,smax */
static vivace_status read_five_numbers(parser *p) {
    int32_t limits[4] = {0};
    VV_TRY(read_range(p));
    for (size_t i = 0; i < VV_COUNT(limits); i++) {
        if (!take(p, ","))
            return expected(p, "five numbers, as in 5,34,45,34,58,");
        VV_TRY(read_number(p, &limits[i]));
    }
    p->range->middle = true;
    VV_TRY(add_span(p, &p->range->birth, (struct vv_span){limits[0], limits[1]}));
    return add_span(p, &p->range->survival, (struct vv_span){limits[2], limits[3]});
}

static vivace_status read_fields(parser *p) {
    vv_range *range = p->range;
    int32_t number = 0;
    VV_TRY(read_range(p));
    if (!take_field(p, "C"))
        return expected(p, "\",C\"");
    VV_TRY(read_number(p, &number));
    if (number > VV_MAX_STATES)
        return REFUSE(p, "the number of states must be at most %d", VV_MAX_STATES);
    range->states = (unsigned)VV_MAX(number, 2);
    range->hrot = !take_field(p, "M");
    if (!range->hrot) {
        VV_TRY(read_number(p, &number));
        if (number > 1)
            return REFUSE(p, "M must be 0 or 1");
        range->middle = number;
    }
    VV_TRY(read_counts(p, "S", &range->survival));
    VV_TRY(read_counts(p, "B", &range->birth));
    return take_field(p, "N") ? read_shape(p) : VIVACE_OK;
}

static vivace_status check_counts(const parser *p, const vv_range_counts *counts, char letter) {
    const vv_range *range = p->range;
    int32_t most = 0;
    for (unsigned state = 0; state < range->states; state++)
        most = VV_MAX(most, range->positive * range->multipliers[state]);
    most += VV_MAX(range->own, 0);
    if (counts->size > 0 && counts->spans[counts->size - 1].last > most)
        return REFUSE(p, "%c goes past %d, which is all that this neighbourhood can count", letter,
                      most);
    return VIVACE_OK;
}

static vivace_status read_notation(parser *p) {
    vv_range *range = p->range;
    *range = (vv_range){.states = 2, .shape = 'M', .multipliers = {0, 1}};
    VV_TRY(take(p, "R") ? read_fields(p) : read_five_numbers(p));
    vv_text_skip_blanks(&p->rest);
    if (!vv_text_is_empty(p->rest))
        return expected(p, "nothing more");
    int longest = range->shape == 'L'   ? MAX_TRIANGULAR_RANGE
                  : range->shape == 'G' ? MAX_GAUSSIAN_RANGE
                                        : VV_MAX_RANGE;
    if (range->range > longest)
        return REFUSE(p, "the range of N%c must be at most %d", range->shape, longest);
    add_up_weights(range);
    VV_TRY(check_counts(p, &range->survival, 'S'));
    return check_counts(p, &range->birth, 'B');
}

vivace_status vv_range_of(vv_context *context, const vv_rule *rule, vv_range *range) {
    vv_text whole = vv_text_of(rule->text);
    vv_text rest = whole;
    return read_notation(&(parser){{context, whole}, vv_text_take_until(&rest, ":"), range});
}

/* ---- Writing ---- */

static char *write_list(char *to, const char *label, const vv_range_counts *counts) {
    to = stpcpy(to, label);
    for (size_t i = 0; i < counts->size; i++) {
        to += sprintf(to, i ? ",%d" : "%d", counts->spans[i].first);
        if (counts->spans[i].last > counts->spans[i].first)
            to += sprintf(to, "-%d", counts->spans[i].last);
    }
    return to;
}

static char *write_digits(char *to, const uint8_t *digits, size_t count) {
    for (size_t i = 0; i < count; i++)
        *to++ = HEX_DIGITS[digits[i]];
    return to;
}

/* The text is at most a few dozen characters longer than the one that was read. */
static void write_notation(char *to, const vv_range *range) {
    if (range->hrot) {
        to += sprintf(to, "R%d,C%u", range->range, range->states);
        to = write_list(write_list(to, ",S", &range->survival), ",B", &range->birth);
    } else {
        to += sprintf(to, "R%d,C%u,M%d,S%d..%d,B%d..%d", range->range,
                      range->states == 2 ? 0 : range->states, range->middle,
                      range->survival.spans->first, range->survival.spans->last,
                      range->birth.spans->first, range->birth.spans->last);
    }
    if (!range->hrot || range->shape != 'M')
        to += sprintf(to, ",N%c", range->shape);
    to = write_digits(to, range->digits, range->digit_count);
    if (range->weighs_states)
        to = write_digits(stpcpy(to, ","), range->multipliers, range->states);
    to[0] = range->lattice;
    to[1] = '\0';
}

static vivace_status fit_grid(const parser *p, vv_grid *grid) {
    const vv_range *range = p->range;
    /* No side is infinite here, so :T0,0 is not the open plane that it is for other rules. */
    vv_text text = p->whole.whole;
    vv_text_take_until(&text, ":");
    int letter = vv_take_mark(&text, ":") ? vv_take_mark(&text, "tp") : 0;
    if (letter && !vv_text_is_empty(text))
        grid->topology = letter == 't' ? VV_TORUS : VV_PLANE;
    if (grid->topology > VV_TORUS || grid->shift_x || grid->shift_y)
        return REFUSE(p, "a rule with a range runs on the open plane, a plane (:P) or a torus "
                         "without a shift (:T)");
    if (grid->topology == VV_OPEN && range->states > 2 && vv_range_fills_space(range))
        return REFUSE(p, "with more than two states, births in empty space (B0) need a bounded "
                         "grid, such as :T100,100");
    if (grid->topology != VV_OPEN) {
        grid->width = VV_MAX(grid->width, 2 * range->range);
        grid->height = VV_MAX(grid->height, 2 * range->range);
    }
    return VIVACE_OK;
}

vivace_status vv_range_read(const vv_parser *whole, vv_text notation, vv_rule *rule) {
    vv_range range;
    parser p = {*whole, notation, &range};
    VV_TRY(read_notation(&p));
    VV_TRY(fit_grid(&p, &rule->grid));
    char text[VV_MAX_RULE_TEXT + 100];
    write_notation(text, &range);
    if (strlen(text) > VV_MAX_RULE_TEXT)
        return REFUSE(&p, "written in full, it has more than %d characters", VV_MAX_RULE_TEXT);
    memcpy(rule->text, text, strlen(text) + 1);
    rule->family = VV_RANGE;
    rule->states = range.states;
    rule->alternates =
        range.states == 2 && vv_range_fills_space(&range) && !vv_range_keeps_space_full(&range);
    return VIVACE_OK;
}
