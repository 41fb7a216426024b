#include "io/source.h"

#include <errno.h>
#include <string.h>

#include "base/memory.h"
#include "io/caps.h"

static char *start_of(const vv_source *source) {
    return source->buffer + VV_SOURCE_MARGIN;
}

/* Moves the unread text to the start of the buffer, and adds to it. */
static vivace_status refill(vv_source *source, size_t wanted) {
    char *start = start_of(source);
    size_t size = vv_text_size(source->text);
    memmove(start - 1, source->text.at - 1, size + 1);
    source->text = (vv_text){start, start + size};
    while (size < wanted && !source->ended) {
        VV_TRY(vv_poll(source->context));
        size_t more = VV_SOURCE_CAPACITY - size;
        VV_TRY(source->produce(source, start + size, &more));
        source->produced += more;
        size += more;
        source->text.end = start + size;
    }
    return VIVACE_OK;
}

static vivace_status produce_input(vv_source *source, char *to, size_t *size) {
    vv_text *memory = &source->input.memory;
    if (memory->at) {
        *size = VV_MIN(*size, vv_text_size(*memory));
        memcpy(to, memory->at, *size);
        memory->at += *size;
    } else {
        VV_TRY(vv_read_some(source->context, source->input.descriptor, to, size));
    }
    source->ended = *size == 0;
    return VIVACE_OK;
}

static bool starts_with(const vv_source *source, const char *mark) {
    return vv_text_take(&(vv_text){source->text.at, source->text.end}, mark);
}

static const char GZIP_MARK[] = "\x1F\x8B";

/* Another member may follow, as after `cat a.gz b.gz`. Padding is ignored, as gzip does. */
static vivace_status end_member(vv_source *source) {
    if (vv_text_size(source->inner->text) < 2)
        VV_TRY(refill(source->inner, 2));
    source->ended = !starts_with(source->inner, GZIP_MARK);
    inflateReset(source->gzip);
    return VIVACE_OK;
}

static vivace_status produce_inflated(vv_source *source, char *to, size_t *size) {
    vv_source *inner = source->inner;
    z_stream *gzip = source->gzip;
    if (vv_text_is_empty(inner->text))
        VV_TRY(refill(inner, 1));
    if (source->produced > VV_FREE_GZIP_TEXT + inner->produced * VV_GZIP_TEXT_PER_BYTE)
        return VV_FAIL(
            source->context, VIVACE_TOO_LARGE,
            "the gzip data passes the limit of %d MiB plus %d times its size" VV_UNPACK_FIRST,
            VV_FREE_GZIP_TEXT >> 20, VV_GZIP_TEXT_PER_BYTE);
    gzip->next_in = (const Bytef *)inner->text.at;
    gzip->avail_in = (uInt)vv_text_size(inner->text);
    gzip->next_out = (Bytef *)to;
    gzip->avail_out = (uInt)*size;
    int result = inflate(gzip, Z_NO_FLUSH);
    inner->text.at = (const char *)gzip->next_in;
    *size -= gzip->avail_out;
    if (result == Z_OK)
        return VIVACE_OK;
    if (result == Z_STREAM_END)
        return end_member(source);
    if (result == Z_MEM_ERROR)
        return VIVACE_NO_MEMORY;
    return VV_FAIL(source->context, VIVACE_BAD_INPUT, "the gzip data is damaged: %s",
                   gzip->msg ? gzip->msg : "it is truncated");
}

static vivace_status produce_decoded(vv_source *source, char *to, size_t *size) {
    vv_source *inner = source->inner;
    VV_TRY(refill(inner, VV_LONGEST_CHARACTER));
    char *from = start_of(inner);
    size_t left = vv_text_size(inner->text);
    size_t room = *size;
    source->ended = left == 0;
    (void)iconv(source->decoder, &from, &left, &to, &room);
    *size -= room;
    if (from == inner->text.at && !source->ended)
        return VV_FAIL(source->context, VIVACE_BAD_INPUT, "the UTF-16 text is damaged");
    inner->text.at = from;
    return VIVACE_OK;
}

static vivace_status start_layer(vv_source *source) {
    source->buffer =
        vv_allocate_unset(source->context, VV_SOURCE_CAPACITY + 2 * VV_SOURCE_MARGIN, 1);
    if (!source->buffer)
        return VIVACE_NO_MEMORY;
    memset(source->buffer, 0, VV_SOURCE_MARGIN);
    source->text = (vv_text){start_of(source), start_of(source)};
    return VIVACE_OK;
}

static vivace_status add_layer(vv_source *source) {
    vv_source *inner = vv_allocate(source->context, 1, sizeof *inner);
    if (!inner)
        return VIVACE_NO_MEMORY;
    *inner = *source;
    *source = (vv_source){.context = inner->context, .inner = inner};
    return start_layer(source);
}

static vivace_status add_gzip(vv_source *source) {
    VV_TRY(add_layer(source));
    source->produce = produce_inflated;
    source->gzip = vv_allocate(source->context, 1, sizeof *source->gzip);
    if (!source->gzip)
        return VIVACE_NO_MEMORY;
    *source->gzip = vv_zlib_stream(source->context);
    return inflateInit2(source->gzip, VV_GZIP_WINDOW) == Z_OK ? refill(source, 2)
                                                              : VIVACE_NO_MEMORY;
}

static vivace_status add_utf16(vv_source *source) {
    VV_TRY(add_layer(source));
    source->produce = produce_decoded;
    iconv_t decoder = iconv_open("UTF-8", "UTF-16");
    if ((intptr_t)decoder == -1)
        return vv_system_failure(source->context, "cannot decode UTF-16");
    source->decoder = decoder;
    return VIVACE_OK;
}

vivace_status vv_source_open(vv_source *source, vv_context *context, vv_input input) {
    *source = (vv_source){.context = context, .produce = produce_input, .input = input};
    VV_TRY(start_layer(source));
    VV_TRY(refill(source, 2));
    if (starts_with(source, GZIP_MARK))
        VV_TRY(add_gzip(source));
    if (starts_with(source, GZIP_MARK))
        return VV_FAIL(context, VIVACE_BAD_INPUT,
                       "the file is gzip inside gzip, and the limit is one layer" VV_UNPACK_FIRST);
    if (starts_with(source, "\xFF\xFE") || starts_with(source, "\xFE\xFF"))
        VV_TRY(add_utf16(source));
    return VIVACE_OK;
}

void vv_source_close(vv_source *source) {
    for (vv_source *layer = source, *inner; layer; layer = inner) {
        inner = layer->inner;
        if (layer->gzip)
            inflateEnd(layer->gzip);
        if (layer->decoder)
            iconv_close(layer->decoder);
        vv_release(source->context, layer->gzip);
        vv_release(source->context, layer->buffer);
        if (layer != source)
            vv_release(source->context, layer);
    }
}

/* Summing in single bytes lets the compiler use whole vectors. */
static uint64_t count_line_ends(const char *at, const char *end) {
    enum { BYTES_PER_SUM = 240 };
    uint64_t total = 0;
    while (at < end) {
        ptrdiff_t size = VV_MIN(end - at, BYTES_PER_SUM);
        uint8_t sum = 0;
        for (ptrdiff_t i = 0; i < size; i++)
            sum += (at[i] == '\r') | ((at[i] == '\n') & (at[i - 1] != '\r'));
        total += sum;
        at += size;
    }
    return total;
}

vivace_status vv_source_fill(vv_source *source, size_t size) {
    source->lines = vv_source_line(source) - 1;
    return refill(source, size);
}

uint64_t vv_source_line(const vv_source *source) {
    return source->buffer ? source->lines + count_line_ends(start_of(source), source->text.at) + 1
                          : 1;
}

uint64_t vv_source_stored(const vv_source *source) {
    while (source->inner)
        source = source->inner;
    return source->produced;
}
