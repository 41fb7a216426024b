/* Arithmetic on vivace_int beyond the public calls. All of it runs on the numbers' own limbs. */
#pragma once

#include "vivace.h"

typedef __int128 vv_wide;

void vv_int_set_wide(vivace_int *number, vv_wide value);

/* Returns false if the magnitude is 2^126 or more, so that two results can still be added. */
bool vv_int_get_wide(const vivace_int *number, vv_wide *value);

/* Copies only the limbs in use. */
void vv_int_copy(vivace_int *to, const vivace_int *from);

void vv_int_add_wide(vivace_int *number, vv_wide addend);

/* The magnitude, modulo a divisor that is not 0. */
uint64_t vv_int_remainder(const vivace_int *number, uint64_t divisor);

/* Adds `factor` for each whole `divisor` in `count`, which is within the limit and not negative. */
void vv_int_add_share(vivace_int *number, const vivace_int *count, uint64_t divisor,
                      int64_t factor);

/* Whether the magnitude is below 2^VIVACE_INT_BITS. */
bool vv_int_within_limit(const vivace_int *number);

/* Sets `size` for a magnitude that has been written to the first `length` limbs. */
void vv_int_normalise(vivace_int *number, int32_t length, bool negative);

/* 2^exponent */
void vv_int_set_power(vivace_int *number, unsigned exponent);

/* These three look at the magnitude. The lowest bit is that of a number other than 0. */
unsigned vv_int_bit_length(const vivace_int *number);
unsigned vv_int_lowest_bit(const vivace_int *number);
static inline bool vv_int_bit(const vivace_int *number, unsigned bit) {
    return bit / 64 < (unsigned)__builtin_abs(number->size) &&
           number->limbs[bit / 64] >> bit % 64 & 1;
}

/* Infinite where the number is too large for a double. */
double vv_int_to_double(const vivace_int *number);
