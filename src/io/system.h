/* Descriptors and zlib, bound to a context's cancel flag, message and memory budget. */
#pragma once

#define ZLIB_CONST
#include <zlib.h>

#include "base/text.h"

/* Fails with errno's text after `action`, such as "cannot read". */
vivace_status vv_system_failure(vv_context *context, const char *action);

vivace_status vv_open(vv_context *context, const char *path, int flags, int *descriptor);

/* `*size` is the room before and the bytes read after; 0 at the end of the input. */
vivace_status vv_read_some(vv_context *context, int descriptor, char *to, size_t *size);

/* A closed pipe is a failure, and raises no signal. */
vivace_status vv_write_all(vv_context *context, int descriptor, vv_text bytes);

/* For inflateInit2() or deflateInit2(). */
z_stream vv_zlib_stream(vv_context *context);

enum { VV_GZIP_WINDOW = MAX_WBITS + 16 };
