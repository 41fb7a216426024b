/* A sink streams text through a small buffer, and perhaps gzip, to a descriptor or to memory.
 *
 * The first failure is kept and later text is dropped, so writers need only check now and then.
 * After vv_sink_make_room() they may store VV_SINK_ROOM bytes at `at` themselves. */
#pragma once

#include "base/integer.h"
#include "io/system.h"

enum { VV_SINK_ROOM = 512 };

/* Text collects in `data`, from malloc(), if `in_memory`; otherwise it goes to the descriptor. */
typedef struct vv_output {
    bool in_memory;
    int descriptor;
    char *data;
    size_t size, capacity;
} vv_output;

typedef struct vv_sink {
    vv_context *context;
    vv_output *output;
    vivace_status status;
    char *buffer, *at, *full;
    bool compressed;
    z_stream gzip;
    /* A reader refuses a small file with many squares or lines (caps.h). So a gzip file of ours is
     * padded where need be, and long runs are cut up if there are squares past the free ones. */
    int64_t unearned_squares; /* so far; negative while free ones are left */
    uint64_t padding;
} vv_sink;

/* Close it even after a failure. It must not move. */
vivace_status vv_sink_open(vv_sink *sink, vv_context *context, vv_output *output, bool compressed);

/* Writes out the rest if `status` is good, and returns the first failure. */
vivace_status vv_sink_close(vv_sink *sink, vivace_status status);

vivace_status vv_sink_flush(vv_sink *sink);

static inline vivace_status vv_sink_make_room(vv_sink *sink) {
    return sink->at < sink->full ? sink->status : vv_sink_flush(sink);
}

void vv_sink_put_text(vv_sink *sink, vv_text text);
void vv_sink_put(vv_sink *sink, const char *string);
void vv_sink_put_int(vv_sink *sink, const char *before, const vivace_int *number);

/* Writes up to 40 characters, and returns their end. */
char *vv_format_wide(char *to, vv_wide number);
