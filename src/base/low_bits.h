/* Between bits side by side and the low bits of a word's bytes. Device code uses these too. */
#pragma once

#include <stdint.h>

#define VV_LOW_BITS UINT64_C(0x0101010101010101)

/* Bit i of the result is the low bit of byte i. The multiplication collects them in the top byte.
 */
#define VV_PACK_LOW_BITS(word) (((word)&VV_LOW_BITS) * 0x0102040810204080U >> 56)

/* The reverse, for up to seven bits: the copies of an eighth would collide with the lowest's. */
#define VV_SPREAD_BITS(bits) ((bits)*UINT64_C(0x0002040810204081) & VV_LOW_BITS)
