/* A call is one POST from the page: arguments in the query, and perhaps a body.
 *
 * A good answer is a line of JSON followed by any bytes. A failure is its reason, as plain text. */
#pragma once

#include <jansson.h>
#include <stdio.h>

#include "vivace.h"

/* Returns from the calling function unless `step` gives true. */
#define NEED(step)                                                                                 \
    do {                                                                                           \
        if (!(step))                                                                               \
            return false;                                                                          \
    } while (0)

typedef struct buffer {
    char *data; /* from malloc() */
    size_t size, capacity;
} buffer;

/* Room for so many more bytes, which the caller then adds to `size`; NULL without memory. */
char *buffer_reserve(buffer *b, size_t more);
bool buffer_add(buffer *b, const void *bytes, size_t size);

/* Who is calling. */
typedef struct client {
    void *handle;
    const char *(*argument)(void *handle, const char *name); /* NULL if it is missing */
    bool (*has_left)(void *handle);
} client;

typedef struct call {
    client client;
    buffer body;
    json_t *answer; /* an object */
    buffer bytes;
    char reason[1024];
} call;

void call_release(call *c);

/* Each function here that returns false has set the reason. */
bool call_fail(call *c, const char *format, ...) __attribute__((format(printf, 2, 3)));
bool call_check(call *c, const vivace_universe *universe, vivace_status status);

/* "" if the argument is missing. */
const char *call_text(const call *c, const char *name);

static inline bool call_has(const call *c, const char *name) {
    return *call_text(c, name) != 0;
}

bool call_big(call *c, const char *name, vivace_int *value);
bool call_number(call *c, const char *name, int64_t least, int64_t most, int64_t *value);
bool call_coordinate(call *c, const char *name, int64_t *value);

/* From x, y, width and height. */
bool call_rect(call *c, vivace_rect *rect);

/* The same, but `*selection` is NULL if there is no width. */
bool call_selection(call *c, vivace_rect *room, const vivace_rect **selection);

/* Takes over the value, which is NULL if memory ran out. */
bool call_put(call *c, const char *key, json_t *value);
bool call_send(call *c, const void *bytes, size_t size);

/* Numbers go as decimal strings, which the page reads as BigInt. An empty box is null. */
json_t *json_of_big(const vivace_int *number);
json_t *json_of_bounds(const vivace_box *box);
