#include "io/sink.h"

#include <stdlib.h>
#include <string.h>

#include "base/memory.h"
#include "base/rect.h"
#include "io/caps.h"

enum { CAPACITY = 1 << 16, PACKED = 1 << 15, GZIP_MEMORY_LEVEL = 8 };

vivace_status vv_sink_open(vv_sink *sink, vv_context *context, vv_output *output, bool compressed) {
    *sink = (vv_sink){context, output, .compressed = compressed, .gzip = vv_zlib_stream(context)};
    sink->buffer =
        vv_allocate_unset(context, CAPACITY + VV_SINK_ROOM + (compressed ? PACKED : 0), 1);
    if (!sink->buffer)
        return VIVACE_NO_MEMORY;
    sink->at = sink->buffer;
    sink->full = sink->buffer + CAPACITY;
    if (compressed && deflateInit2(&sink->gzip, Z_BEST_SPEED, Z_DEFLATED, VV_GZIP_WINDOW,
                                   GZIP_MEMORY_LEVEL, Z_DEFAULT_STRATEGY) != Z_OK)
        return VIVACE_NO_MEMORY;
    return VIVACE_OK;
}

static vivace_status deliver(vv_sink *sink, vv_text bytes) {
    vv_output *output = sink->output;
    if (!output->in_memory)
        return vv_write_all(sink->context, output->descriptor, bytes);
    size_t size = output->size + vv_text_size(bytes);
    if (size >= output->capacity) {
        size_t capacity = size + output->size / 2 + 1;
        VV_TRY(vv_afford(sink->context, (double)capacity));
        char *data = realloc(output->data, capacity);
        if (!data)
            return VV_FAIL(sink->context, VIVACE_NO_MEMORY, "out of memory");
        output->data = data;
        output->capacity = capacity;
    }
    memcpy(output->data + output->size, bytes.at, vv_text_size(bytes));
    output->data[size] = '\0';
    output->size = size;
    return VIVACE_OK;
}

static vivace_status compress_text(vv_sink *sink, vv_text text, int flush) {
    char *packed = sink->full + VV_SINK_ROOM;
    z_stream *gzip = &sink->gzip;
    gzip->next_in = (const Bytef *)text.at;
    gzip->avail_in = (uInt)vv_text_size(text);
    do {
        gzip->next_out = (Bytef *)packed;
        gzip->avail_out = PACKED;
        deflate(gzip, flush); /* cannot fail on a sound stream */
        VV_TRY(deliver(sink, (vv_text){packed, (char *)gzip->next_out}));
    } while (gzip->avail_out == 0);
    return VIVACE_OK;
}

/* Adds empty stored blocks (RFC 1951) until the file has earned the text in the buffer. */
static vivace_status pad(vv_sink *sink) {
    static const uint8_t EMPTY_BLOCK[] = {0, 0, 0, 0xFF, 0xFF};
    uint64_t text = sink->gzip.total_in + (uint64_t)(sink->at - sink->buffer);
    uint64_t pieces = text + text / 32; /* the end of a line of RLE may count twice */
    pieces -= VV_MIN(pieces, VV_FREE_PIECES);
    uint64_t squares = (uint64_t)VV_MAX(sink->unearned_squares, 0);
    uint64_t owed = VV_MAX(squares, vv_divide_up(pieces, VV_PIECES_PER_BYTE));
    if (sink->gzip.total_out + sink->padding >= owed)
        return VIVACE_OK;
    VV_TRY(compress_text(sink, (vv_text){0}, Z_SYNC_FLUSH));
    char *packed = sink->full + VV_SINK_ROOM;
    while (sink->gzip.total_out + sink->padding < owed) {
        size_t size = 0;
        for (; size < VV_MIN(owed - sink->gzip.total_out - sink->padding, PACKED / 2);
             size += sizeof EMPTY_BLOCK)
            memcpy(packed + size, EMPTY_BLOCK, sizeof EMPTY_BLOCK);
        VV_TRY(deliver(sink, (vv_text){packed, packed + size}));
        sink->padding += size;
    }
    return VIVACE_OK;
}

static vivace_status empty_buffer(vv_sink *sink, int flush) {
    VV_TRY(vv_poll(sink->context));
    vv_text text = {sink->buffer, sink->at};
    if (!sink->compressed)
        return deliver(sink, text);
    VV_TRY(pad(sink));
    return compress_text(sink, text, flush);
}

vivace_status vv_sink_flush(vv_sink *sink) {
    if (sink->status == VIVACE_OK)
        sink->status = empty_buffer(sink, Z_NO_FLUSH);
    sink->at = sink->buffer;
    return sink->status;
}

vivace_status vv_sink_close(vv_sink *sink, vivace_status status) {
    if (status == VIVACE_OK)
        status = sink->status == VIVACE_OK ? empty_buffer(sink, Z_FINISH) : sink->status;
    if (sink->compressed)
        deflateEnd(&sink->gzip);
    vv_release(sink->context, sink->buffer);
    return status;
}

void vv_sink_put_text(vv_sink *sink, vv_text text) {
    while (!vv_text_is_empty(text) && vv_sink_make_room(sink) == VIVACE_OK) {
        size_t size = VV_MIN(vv_text_size(text), (size_t)(sink->full - sink->at));
        memcpy(sink->at, text.at, size);
        sink->at += size;
        text.at += size;
    }
}

void vv_sink_put(vv_sink *sink, const char *string) {
    vv_sink_put_text(sink, vv_text_of(string));
}

void vv_sink_put_int(vv_sink *sink, const char *before, const vivace_int *number) {
    char text[VIVACE_INT_TEXT];
    vv_sink_put(sink, before);
    vv_sink_put(sink, vivace_int_text(number, text));
}

char *vv_format_wide(char *to, vv_wide number) {
    if (number < 0) {
        *to++ = '-';
        number = -number;
    }
    char digits[40];
    size_t count = 0;
    for (; number > UINT64_MAX; number /= 10)
        digits[count++] = (char)('0' + number % 10);
    for (uint64_t rest = (uint64_t)number; rest > 0 || count == 0; rest /= 10)
        digits[count++] = (char)('0' + rest % 10);
    while (count > 0)
        *to++ = digits[--count];
    return to;
}
