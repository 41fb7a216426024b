/* Look-ups in a vv_table, inline for HashLife's inner loops. `leaves` and `shared` should be
 * constants: which table it is, and whether other threads may be adding to it. Its index must be
 * complete: see vv_nodes_index(). */
#pragma once

#include <string.h>

#include "pattern/nodes.h"

/* The unused items that one thread has taken from a table. */
typedef struct vv_claim {
    uint32_t next, end;
} vv_claim;

/* What vv_intern() returns when the table is full. */
#define VV_TABLE_FULL UINT32_MAX

VV_INLINE size_t vv_key_size(bool leaves) {
    return leaves ? sizeof(vv_leaf) : sizeof(vv_quad);
}

VV_INLINE char *vv_item_at(const vv_table *table, bool leaves, uint32_t index) {
    return table->items + index * (leaves ? sizeof(vv_leaf) : sizeof(vv_node));
}

VV_INLINE uint64_t vv_word_of(const void *key, size_t index) {
    uint64_t word = 0;
    memcpy(&word, (const char *)key + index * sizeof word, sizeof word);
    return word;
}

VV_INLINE bool vv_same_key(bool leaves, const void *a, const void *b) {
    uint64_t difference = 0;
    for (size_t i = 0; i < vv_key_size(leaves) / sizeof difference; i++)
        difference |= vv_word_of(a, i) ^ vv_word_of(b, i);
    return difference == 0;
}

VV_INLINE uint64_t vv_fold(uint64_t a, uint64_t b) {
    unsigned __int128 product =
        (unsigned __int128)(a ^ 0x9E3779B97F4A7C15U) * (b ^ 0xD6E8FEB86659FD93U);
    return (uint64_t)product ^ (uint64_t)(product >> 64);
}

VV_INLINE uint64_t vv_hash_key(bool leaves, const void *key) {
    uint64_t hash = vv_fold(vv_word_of(key, 0), vv_word_of(key, 1));
    return leaves ? vv_fold(hash, vv_fold(vv_word_of(key, 2), vv_word_of(key, 3))) : hash;
}

VV_INLINE vv_bucket *vv_home_bucket(const vv_table *table, uint64_t hash) {
    return table->buckets + ((hash >> 32) * table->bucket_count >> 32);
}

VV_INLINE vv_bucket *vv_next_bucket(const vv_table *table, vv_bucket *bucket) {
    return bucket + 1 == table->buckets + table->bucket_count ? table->buckets : bucket + 1;
}

VV_INLINE uint64_t vv_tag_of(uint64_t hash) {
    return (hash & 0xFF) + ((hash & 0xFF) == 0);
}

VV_INLINE unsigned vv_tag_count(uint64_t tags) {
    return (uint8_t)(tags >> 48);
}

/* The top bit of each of the six bytes that equals the hash's tag. */
VV_INLINE uint64_t vv_matching_tags(uint64_t tags, uint64_t hash) {
    typedef int8_t bytes __attribute__((vector_size(8)));
    return (uint64_t)((bytes)tags == (bytes)(vv_tag_of(hash) * 0x010101010101U)) & 0x808080808080U;
}

/* The index that the key most likely has, or 0. Branch-free, for prefetching the item. */
VV_INLINE uint32_t vv_likely_index(const vv_table *table, uint64_t hash) {
    const vv_bucket *bucket = vv_home_bucket(table, hash);
    uint64_t matches = vv_matching_tags(__atomic_load_n(&bucket->tags, __ATOMIC_ACQUIRE), hash);
    /* Without a match this reads a slot that another thread may be filling, and drops it. */
    unsigned slot = (unsigned)__builtin_ctzll(matches | UINT64_C(1) << 47) / 8;
    return __atomic_load_n(&bucket->ids[slot], __ATOMIC_RELAXED) & -(uint32_t)(matches != 0);
}

/* Enters an index in a bucket that has room, and unlocks it. */
VV_INLINE void vv_bucket_add(vv_bucket *bucket, uint64_t tags, uint64_t hash, uint32_t index) {
    unsigned count = vv_tag_count(tags);
    __atomic_store_n(&bucket->ids[count], index, __ATOMIC_RELAXED);
    __atomic_store_n(&bucket->tags, tags + (vv_tag_of(hash) << 8 * count) + (UINT64_C(1) << 48),
                     __ATOMIC_RELEASE);
}

/* Takes up to `wanted` unused items. Returns false if there are none. */
static inline bool vv_table_claim(vv_table *table, vv_claim *claim, uint32_t wanted) {
    uint32_t end = __atomic_load_n(&table->end, __ATOMIC_RELAXED);
    do {
        *claim = (vv_claim){end, end + VV_MIN(wanted, table->capacity - end)};
    } while (!__atomic_compare_exchange_n(&table->end, &end, claim->end, true, __ATOMIC_RELAXED,
                                          __ATOMIC_RELAXED));
    return claim->next < claim->end;
}

/* The index of a key that is not empty, added if it is new. */
VV_INLINE uint32_t vv_intern(vv_table *table, bool leaves, bool shared, const void *key,
                             uint64_t hash, vv_claim *claim, uint32_t claim_size) {
    const uint64_t lock = UINT64_C(1) << 56;
    for (vv_bucket *bucket = vv_home_bucket(table, hash);;) {
        uint64_t tags = __atomic_load_n(&bucket->tags, __ATOMIC_ACQUIRE);
        for (uint64_t matches = vv_matching_tags(tags, hash); matches; matches &= matches - 1) {
            uint32_t index = bucket->ids[__builtin_ctzll(matches) / 8];
            if (vv_same_key(leaves, vv_item_at(table, leaves, index), key))
                return index;
        }
        if (vv_tag_count(tags) == VV_BUCKET_IDS) {
            bucket = vv_next_bucket(table, bucket);
            continue;
        }
        if (claim->next == claim->end && !vv_table_claim(table, claim, claim_size))
            return VV_TABLE_FULL;
        /* If the bucket has changed since it was searched, search it again. */
        if (shared &&
            ((tags & lock) || !__atomic_compare_exchange_n(&bucket->tags, &tags, tags | lock, false,
                                                           __ATOMIC_ACQUIRE, __ATOMIC_RELAXED)))
            continue;
        memcpy(vv_item_at(table, leaves, claim->next), key, vv_key_size(leaves));
        vv_bucket_add(bucket, tags, hash, claim->next);
        return claim->next++;
    }
}
