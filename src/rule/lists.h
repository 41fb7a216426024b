/* The memory that compiling a rule works in: lists of 32-bit words.
 *
 * Most rules compile in less time than it takes to fault in a megabyte, so nothing here is cleared
 * or touched before it is used. Zeroed structs are empty. */
#pragma once

#include "base/context.h"

typedef struct vv_words {
    uint32_t *at;
    uint32_t size, room;
} vv_words;

bool vv_words_grow(vv_context *context, vv_words *words, size_t more);

/* Makes room for `more` words after the last, and returns their start; NULL without memory. It may
 * move the words, and does not change `size`. */
static inline uint32_t *vv_words_room(vv_context *context, vv_words *words, size_t more) {
    return more < words->room - words->size || vv_words_grow(context, words, more)
               ? words->at + words->size
               : NULL;
}

/* A set of lists, each stored once and with a note of one word.
 *
 * A list's id is the index in `words` of its first word. Before that stand its hash, its note and
 * its length, so no id is 0. `slots` is an open-addressing index of ids, at most half full. */
typedef struct vv_lists {
    vv_words words, slots;
    uint32_t count;
} vv_lists;

enum { VV_LIST_HEAD = 3 };

/* Where to write a list of at most this length, for vv_lists_add(); NULL without memory. */
static inline uint32_t *vv_lists_draft(vv_context *context, vv_lists *lists, size_t length) {
    uint32_t *head = vv_words_room(context, &lists->words, VV_LIST_HEAD + length);
    return head ? head + VV_LIST_HEAD : NULL;
}

/* The id of the drafted list, whose note is 0 if it is new; 0 without memory. */
uint32_t vv_lists_add(vv_context *context, vv_lists *lists, uint32_t length);

static inline uint32_t *vv_list_words(const vv_lists *lists, uint32_t id) {
    return lists->words.at + id;
}

static inline uint32_t vv_list_length(const vv_lists *lists, uint32_t id) {
    return lists->words.at[id - 1];
}

static inline uint32_t *vv_list_note(const vv_lists *lists, uint32_t id) {
    return &lists->words.at[id - 2];
}

/* Empties the set, and keeps its memory. */
void vv_lists_clear(vv_lists *lists);
void vv_lists_release(vv_context *context, vv_lists *lists);
