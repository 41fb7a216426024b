/* Images of palette indexes, and their encodings. */
#pragma once

#include "base/context.h"

typedef struct vv_image {
    uint8_t *pixels;
    size_t width, height;
    uint8_t colours[256][3];
    unsigned colour_count;
} vv_image;

/* An encoded file, from malloc(). The caller frees it even after a failure. */
typedef struct vv_encoded {
    char *data;
    size_t size;
} vv_encoded;

vivace_status vv_encode_png(vv_context *context, const vv_image *image, vv_encoded *file);

/* Draws frame number `frame` into the image's pixels. Frames are asked for in order. */
typedef vivace_status vv_frame_fn(void *user, size_t frame);

/* A GIF that repeats for ever. */
vivace_status vv_encode_gif(vv_context *context, vv_image *image, size_t frames,
                            double frames_per_second, vv_frame_fn *draw, void *user,
                            vv_encoded *file);
