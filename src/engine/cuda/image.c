/* Embeds the files that nvcc made. Only pages that are read get loaded, so it costs no start-up. */
#include "engine/cuda/gpu.h"

#ifdef VV_GPU_IMAGE_FILE
__asm__(".pushsection .rodata\n"
        ".globl vv_gpu_image, vv_gpu_image_size, vv_gpu_ptx\n"
        ".hidden vv_gpu_image, vv_gpu_image_size, vv_gpu_ptx\n"
        ".balign 16\n"
        "vv_gpu_image: .incbin \"" VV_GPU_IMAGE_FILE "\"\n"
        ".balign 4\n"
        "vv_gpu_image_size: .int vv_gpu_image_size - vv_gpu_image\n"
        "vv_gpu_ptx: .incbin \"" VV_GPU_PTX_FILE "\"\n"
        ".byte 0\n"
        ".popsection");
#else
const unsigned char vv_gpu_image[1] = {0};
const uint32_t vv_gpu_image_size = 0;
const char vv_gpu_ptx[] = "";
#endif
