#include "base/integer.h"

#include <ctype.h>
#include <gmp.h>
#include <stdlib.h>
#include <string.h>

#include "base/context.h"

_Static_assert(GMP_NUMB_BITS == 64, "vivace_int lends its limbs to GMP");

enum {
    LIMBS = VV_COUNT(((vivace_int *)0)->limbs),
    MAX_DIGITS = VIVACE_INT_BITS * 30103 / 100000 + 1,
};

static mp_limb_t *limbs_of(vivace_int *number) {
    return (mp_limb_t *)number->limbs;
}

static const mp_limb_t *read_limbs(const vivace_int *number) {
    return (const mp_limb_t *)number->limbs;
}

void vv_int_normalise(vivace_int *number, int32_t length, bool negative) {
    while (length > 0 && number->limbs[length - 1] == 0)
        length--;
    number->size = negative ? -length : length;
}

void vv_int_set_wide(vivace_int *number, vv_wide value) {
    unsigned __int128 magnitude = value < 0 ? -(unsigned __int128)value : (unsigned __int128)value;
    number->limbs[0] = (uint64_t)magnitude;
    number->limbs[1] = (uint64_t)(magnitude >> 64);
    vv_int_normalise(number, 2, value < 0);
}

bool vv_int_get_wide(const vivace_int *number, vv_wide *value) {
    int32_t length = abs(number->size);
    if (length > 2 || (length == 2 && number->limbs[1] >> 62))
        return false;
    vv_wide magnitude = length > 0 ? number->limbs[0] : 0;
    if (length == 2)
        magnitude |= (vv_wide)number->limbs[1] << 64;
    *value = number->size < 0 ? -magnitude : magnitude;
    return true;
}

void vivace_int_set(vivace_int *number, int64_t value) {
    vv_int_set_wide(number, value);
}

bool vivace_int_get(const vivace_int *number, int64_t *value) {
    vv_wide wide = 0;
    if (!vv_int_get_wide(number, &wide) || wide < INT64_MIN || wide > INT64_MAX)
        return false;
    *value = (int64_t)wide;
    return true;
}

void vv_int_copy(vivace_int *to, const vivace_int *from) {
    to->size = from->size;
    memmove(to->limbs, from->limbs, (size_t)abs(from->size) * sizeof from->limbs[0]);
}

static int compare_magnitudes(const vivace_int *a, const vivace_int *b) {
    int32_t length = abs(a->size);
    if (length != abs(b->size))
        return length - abs(b->size);
    return mpn_cmp(read_limbs(a), read_limbs(b), length);
}

int vivace_int_compare(const vivace_int *a, const vivace_int *b) {
    if (a->size != b->size)
        return a->size - b->size;
    return a->size < 0 ? compare_magnitudes(b, a) : compare_magnitudes(a, b);
}

static bool add_signed(vivace_int *result, const vivace_int *a, const vivace_int *b,
                       bool b_negative) {
    bool a_negative = a->size < 0;
    bool a_larger = compare_magnitudes(a, b) >= 0;
    const vivace_int *larger = a_larger ? a : b;
    const vivace_int *smaller = a_larger ? b : a;
    int32_t length = abs(larger->size);
    if (length >= LIMBS)
        return false;
    mp_limb_t carry = 0;
    if (a_negative == b_negative)
        carry = mpn_add(limbs_of(result), read_limbs(larger), length, read_limbs(smaller),
                        abs(smaller->size));
    else
        mpn_sub(limbs_of(result), read_limbs(larger), length, read_limbs(smaller),
                abs(smaller->size));
    result->limbs[length] = carry;
    vv_int_normalise(result, length + 1, a_larger ? a_negative : b_negative);
    return true;
}

bool vivace_int_add(vivace_int *result, const vivace_int *a, const vivace_int *b) {
    return add_signed(result, a, b, b->size < 0);
}

bool vivace_int_subtract(vivace_int *result, const vivace_int *a, const vivace_int *b) {
    return add_signed(result, a, b, b->size > 0);
}

void vv_int_add_wide(vivace_int *number, vv_wide addend) {
    vivace_int other;
    vv_int_set_wide(&other, addend);
    vivace_int_add(number, number, &other);
}

uint64_t vv_int_remainder(const vivace_int *number, uint64_t divisor) {
    return mpn_mod_1(read_limbs(number), abs(number->size), divisor);
}

void vv_int_add_share(vivace_int *number, const vivace_int *count, uint64_t divisor,
                      int64_t factor) {
    if (count->size == 0)
        return;
    vivace_int share;
    mp_limb_t *limbs = (mp_limb_t *)share.limbs;
    mpn_divrem_1(limbs, 0, read_limbs(count), count->size, divisor);
    limbs[count->size] = mpn_mul_1(limbs, limbs, count->size, (uint64_t)llabs(factor));
    vv_int_normalise(&share, count->size + 1, factor < 0);
    vivace_int_add(number, number, &share);
}

bool vv_int_within_limit(const vivace_int *number) {
    return abs(number->size) <= VIVACE_INT_BITS / 64;
}

void vv_int_set_power(vivace_int *number, unsigned exponent) {
    memset(number->limbs, 0, exponent / 64 * sizeof number->limbs[0]);
    number->limbs[exponent / 64] = UINT64_C(1) << exponent % 64;
    number->size = (int32_t)(exponent / 64 + 1);
}

unsigned vv_int_bit_length(const vivace_int *number) {
    unsigned length = (unsigned)abs(number->size);
    return length ? 64 * length - (unsigned)__builtin_clzll(number->limbs[length - 1]) : 0;
}

unsigned vv_int_lowest_bit(const vivace_int *number) {
    return (unsigned)mpn_scan1(read_limbs(number), 0);
}

double vv_int_to_double(const vivace_int *number) {
    double magnitude = 0;
    for (int32_t i = abs(number->size); i-- > 0;)
        magnitude = magnitude * 0x1p64 + (double)number->limbs[i];
    return number->size < 0 ? -magnitude : magnitude;
}

char *vivace_int_text(const vivace_int *number, char text[VIVACE_INT_TEXT]) {
    mpz_t view;
    return mpz_get_str(text, 10, mpz_roinit_n(view, read_limbs(number), number->size));
}

/* ---- Parsing ---- */

/* number = number * factor + addend, for a number that is not negative. */
static vivace_status scale(vivace_int *number, uint64_t factor, uint64_t addend) {
    int32_t length = number->size;
    number->limbs[length] =
        length ? mpn_mul_1(limbs_of(number), limbs_of(number), length, factor) : 0;
    mpn_add_1(limbs_of(number), limbs_of(number), length + 1, addend);
    vv_int_normalise(number, length + 1, false);
    return vv_int_within_limit(number) ? VIVACE_OK : VIVACE_TOO_LARGE;
}

static size_t count_digits(const char *text) {
    return strspn(text, "0123456789");
}

/* Appends the digits at `*text`, of which there must be at least one. */
static vivace_status append_digits(vivace_int *number, const char **text, size_t count) {
    if (count == 0)
        return VIVACE_BAD_INPUT;
    for (; count > 0; count--)
        VV_TRY(scale(number, 10, (uint64_t)(*(*text)++ - '0')));
    return VIVACE_OK;
}

/* Separators count only between groups of three, so that a decimal comma is never misread. */
static vivace_status read_grouped(vivace_int *number, const char **text) {
    size_t first = count_digits(*text);
    bool may_group = first <= 3 && **text != '0';
    number->size = 0;
    VV_TRY(append_digits(number, text, first));
    while (may_group && (**text == ',' || **text == '_') && count_digits(*text + 1) == 3) {
        ++*text;
        VV_TRY(append_digits(number, text, 3));
    }
    return VIVACE_OK;
}

/* Saturates at a value that makes any power of 2 or more too large. */
static vivace_status read_exponent(const char **text, int64_t *exponent) {
    vivace_int number;
    VV_TRY(read_grouped(&number, text));
    if (!vivace_int_get(&number, exponent) || *exponent > 2 * VIVACE_INT_BITS)
        *exponent = 2 * VIVACE_INT_BITS;
    return VIVACE_OK;
}

static vivace_status read_power(vivace_int *number, const char **text) {
    int64_t base = 0;
    int64_t exponent = 0;
    VV_TRY(read_exponent(text, &exponent));
    if (!vivace_int_get(number, &base))
        return VIVACE_BAD_INPUT;
    vivace_int_set(number, 1);
    for (; exponent > 0; exponent--)
        VV_TRY(scale(number, (uint64_t)base, 0));
    return VIVACE_OK;
}

/* A fraction needs an exponent that makes it whole: 1.000 means a thousand in many countries. */
static vivace_status read_scientific(vivace_int *number, const char **text) {
    size_t decimals = 0;
    if (**text == '.') {
        decimals = count_digits(++*text);
        VV_TRY(decimals > MAX_DIGITS ? VIVACE_TOO_LARGE : append_digits(number, text, decimals));
    }
    if (tolower((unsigned char)**text) != 'e')
        return VIVACE_BAD_INPUT;
    *text += (*text)[1] == '+' ? 2 : 1;
    int64_t exponent = 0;
    VV_TRY(read_exponent(text, &exponent));
    if (exponent < (int64_t)decimals)
        return VIVACE_BAD_INPUT;
    for (exponent -= (int64_t)decimals; exponent > 0; exponent--)
        VV_TRY(scale(number, 10, 0));
    return VIVACE_OK;
}

vivace_status vivace_int_parse(vivace_int *number, const char *text) {
    bool negative = *text == '-';
    text += negative || *text == '+';
    vivace_int parsed;
    VV_TRY(read_grouped(&parsed, &text));
    if (*text == '^') {
        text++;
        VV_TRY(read_power(&parsed, &text));
    } else if (*text) {
        VV_TRY(read_scientific(&parsed, &text));
    }
    if (*text)
        return VIVACE_BAD_INPUT;
    vv_int_normalise(&parsed, parsed.size, negative);
    vv_int_copy(number, &parsed);
    return VIVACE_OK;
}

bool vivace_int_shift(vivace_int *result, const vivace_int *number, int bits) {
    const int64_t limit = 64 * ((int64_t)(sizeof number->limbs / sizeof *number->limbs) - 1);
    int64_t length = number->size ? (int64_t)vv_int_bit_length(number) + bits : 0;
    if (length > limit)
        return false;
    bool negative = number->size < 0;
    bool rounds = negative && (int64_t)vv_int_lowest_bit(number) + bits < 0;
    int32_t limbs = length > 0 ? (int32_t)((length + 63) / 64) : 0;
    int64_t size = __builtin_abs(number->size);
    vivace_int shifted = {0};
    for (int32_t i = 0; i < limbs; i++) {
        int64_t from = (int64_t)i * 64 - bits;
        int64_t at = from >> 6;
        uint64_t low = at >= 0 && at < size ? number->limbs[at] : 0;
        uint64_t high = at >= -1 && at + 1 < size ? number->limbs[at + 1] : 0;
        shifted.limbs[i] = low >> (from & 63) | high << 1 << (63 - (from & 63));
    }
    mpn_add_1((mp_limb_t *)shifted.limbs, (mp_limb_t *)shifted.limbs, limbs + 1, rounds);
    vv_int_normalise(&shifted, limbs + 1, negative);
    vv_int_copy(result, &shifted);
    return true;
}
