#include "render/image.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>

#include <cgif.h>
#include <png.h>

static vivace_status out_of_memory(vv_context *context) {
    return VV_FAIL(context, VIVACE_NO_MEMORY, "out of memory for the picture");
}

static vivace_status close_stream(vv_context *context, FILE *stream, vivace_status status) {
    return fclose(stream) != 0 && status == VIVACE_OK ? out_of_memory(context) : status;
}

vivace_status vv_encode_png(vv_context *context, const vv_image *image, vv_encoded *file) {
    FILE *stream = open_memstream(&file->data, &file->size);
    if (!stream)
        return out_of_memory(context);
    png_image png = {.version = PNG_IMAGE_VERSION,
                     .width = (png_uint_32)image->width,
                     .height = (png_uint_32)image->height,
                     .format = PNG_FORMAT_RGB_COLORMAP,
                     .colormap_entries = image->colour_count};
    bool written = png_image_write_to_stdio(&png, stream, 0, image->pixels, 0, image->colours);
    return close_stream(context, stream, written ? VIVACE_OK : out_of_memory(context));
}

static int write_gif(void *stream, const uint8_t *bytes, const size_t size) {
    return fwrite(bytes, 1, size, stream) == size ? 0 : -1;
}

vivace_status vv_encode_gif(vv_context *context, vv_image *image, size_t frames,
                            double frames_per_second, vv_frame_fn *draw, void *user,
                            vv_encoded *file) {
    FILE *stream = open_memstream(&file->data, &file->size);
    if (!stream)
        return out_of_memory(context);
    CGIF_Config config = {.pGlobalPalette = (uint8_t *)image->colours,
                          .numGlobalPaletteEntries = (uint16_t)image->colour_count,
                          .attrFlags = CGIF_ATTR_IS_ANIMATED,
                          .width = (uint16_t)image->width,
                          .height = (uint16_t)image->height,
                          .pWriteFn = write_gif,
                          .pContext = stream};
    CGIF *gif = cgif_newgif(&config);
    vivace_status status = gif ? VIVACE_OK : out_of_memory(context);
    for (size_t frame = 0; frame < frames && status == VIVACE_OK; frame++) {
        CGIF_FrameConfig next = {.pImageData = image->pixels,
                                 .genFlags = CGIF_FRAME_GEN_USE_DIFF_WINDOW,
                                 .delay = (uint16_t)lround(100 / frames_per_second)};
        status = draw(user, frame);
        if (status == VIVACE_OK && cgif_addframe(gif, &next) != CGIF_OK)
            status = out_of_memory(context);
    }
    if (gif && cgif_close(gif) != CGIF_OK && status == VIVACE_OK)
        status = out_of_memory(context);
    return close_stream(context, stream, status);
}
