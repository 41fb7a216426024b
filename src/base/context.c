#include "base/context.h"

#include <stdarg.h>
#include <stdio.h>
#include <string.h>

#include "base/machine.h"
#include "base/pool.h"

void vv_context_init(vv_context *context) {
    unsigned cores = vv_available_cores();
    *context = (vv_context){.threads = VV_MIN(cores, VV_MAX_THREADS), .simd = vv_best_simd()};
}

void vv_explain(vv_context *context, const char *format, ...) {
    char message[VV_MESSAGE_SIZE];
    va_list arguments;
    va_start(arguments, format);
    (void)vsnprintf(message, sizeof message, format, arguments);
    va_end(arguments);
    memcpy(context->message, message, strlen(message) + 1);
}
