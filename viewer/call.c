#include "call.h"

#include <inttypes.h>
#include <stdarg.h>
#include <stdlib.h>
#include <string.h>

char *buffer_reserve(buffer *b, size_t more) {
    if (!b->data || b->size + more > b->capacity) {
        size_t capacity = b->size + b->size / 2 + more + 1;
        char *data = realloc(b->data, capacity);
        if (!data)
            return NULL;
        b->data = data;
        b->capacity = capacity;
    }
    return b->data + b->size;
}

bool buffer_add(buffer *b, const void *bytes, size_t size) {
    char *room = buffer_reserve(b, size);
    if (room && size > 0) {
        memcpy(room, bytes, size);
        b->size += size;
    }
    return room != NULL;
}

void call_release(call *c) {
    json_decref(c->answer);
    free(c->body.data);
    free(c->bytes.data);
}

bool call_fail(call *c, const char *format, ...) {
    va_list values;
    va_start(values, format);
    (void)vsnprintf(c->reason, sizeof c->reason, format, values);
    va_end(values);
    return false;
}

bool call_check(call *c, const vivace_universe *universe, vivace_status status) {
    return status == VIVACE_OK || call_fail(c, "%s", vivace_message(universe));
}

const char *call_text(const call *c, const char *name) {
    const char *text = c->client.argument(c->client.handle, name);
    return text ? text : "";
}

bool call_big(call *c, const char *name, vivace_int *value) {
    vivace_status status = vivace_int_parse(value, call_text(c, name));
    if (status == VIVACE_TOO_LARGE)
        return call_fail(c, "numbers must be below 2^%d", VIVACE_INT_BITS);
    return status == VIVACE_OK ||
           call_fail(c, "\"%.60s\" is not a whole number such as 1000, 1e6 or 2^20",
                     call_text(c, name));
}

bool call_number(call *c, const char *name, int64_t least, int64_t most, int64_t *value) {
    vivace_int number;
    NEED(call_big(c, name, &number));
    return (vivace_int_get(&number, value) && *value >= least && *value <= most) ||
           call_fail(c, "%s must be from %" PRId64 " to %" PRId64, name, least, most);
}

static const int64_t REACH = INT64_C(1) << 61; /* so that sums of a few cannot overflow */

bool call_coordinate(call *c, const char *name, int64_t *value) {
    return call_number(c, name, -REACH, REACH, value) ||
           call_fail(c, "only cells within 2^61 of the origin can be edited or selected");
}

bool call_rect(call *c, vivace_rect *rect) {
    int64_t width = 0;
    int64_t height = 0;
    NEED(call_coordinate(c, "x", &rect->x) && call_coordinate(c, "y", &rect->y));
    NEED(call_number(c, "width", 1, 2 * REACH, &width));
    NEED(call_number(c, "height", 1, 2 * REACH, &height));
    rect->width = (uint64_t)width;
    rect->height = (uint64_t)height;
    return true;
}

bool call_selection(call *c, vivace_rect *room, const vivace_rect **selection) {
    *selection = call_has(c, "width") ? room : NULL;
    return !*selection || call_rect(c, room);
}

bool call_put(call *c, const char *key, json_t *value) {
    return json_object_set_new(c->answer, key, value) == 0 || call_fail(c, "out of memory");
}

bool call_send(call *c, const void *bytes, size_t size) {
    return buffer_add(&c->bytes, bytes, size) || call_fail(c, "out of memory");
}

json_t *json_of_big(const vivace_int *number) {
    char text[VIVACE_INT_TEXT];
    return json_string(vivace_int_text(number, text));
}

json_t *json_of_bounds(const vivace_box *box) {
    if (box->width.size == 0)
        return json_null();
    return json_pack("{so so so so}", "x", json_of_big(&box->x), "y", json_of_big(&box->y), "width",
                     json_of_big(&box->width), "height", json_of_big(&box->height));
}
