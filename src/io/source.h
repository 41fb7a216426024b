/* A source streams the text of a descriptor or of memory through a small buffer.
 *
 * gzip and UTF-16 are undone by layers: each is a source that produces its bytes from an inner one.
 * Readers take from `text` by moving `text.at`. The byte before `text.at` is the one that came
 * before it in the input, and VV_SOURCE_MARGIN bytes around `text` may be read.
 */
#pragma once

#include <iconv.h>

#include "io/system.h"

enum {
    VV_SOURCE_MARGIN = 64,
    VV_LONGEST_CHARACTER = 4,
    VV_LOOKAHEAD = 16384,
    VV_SOURCE_CAPACITY = 1 << 16
};

struct vv_rule;
struct vv_blocks;

/* Takes a copy of cells of a bounded grid that have been read, so that the reader can drop them. */
typedef vivace_status vv_drain_fn(const struct vv_rule *rule, const struct vv_blocks *blocks);

/* The bytes at `memory.at`, or a descriptor's if that is NULL. */
typedef struct vv_input {
    int descriptor;
    vv_text memory;
    vv_drain_fn *drain; /* NULL, or gets all but the last cells of a large pattern */
} vv_input;

typedef struct vv_source {
    vv_context *context;
    vv_text text;
    bool ended; /* nothing follows `text` */
    char *buffer;
    uint64_t produced;
    uint64_t lines; /* that ended before the buffer */
    /* `*size` is the room before and the bytes made after. */
    vivace_status (*produce)(struct vv_source *source, char *to, size_t *size);
    struct vv_source *inner;
    vv_input input;
    z_stream *gzip;
    iconv_t decoder;
} vv_source;

/* Close it even after a failure. */
vivace_status vv_source_open(vv_source *source, vv_context *context, vv_input input);
void vv_source_close(vv_source *source);

/* Makes `text` hold `size` bytes, or all that are left. It may move. The size must leave room in
 * the capacity for the longest character. */
vivace_status vv_source_fill(vv_source *source, size_t size);

/* The line of `text.at`, counted from 1. LF, CRLF and CR each end a line. */
uint64_t vv_source_line(const vv_source *source);

/* The bytes read so far, as the input stores them. */
uint64_t vv_source_stored(const vv_source *source);
