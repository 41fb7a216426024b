#include "io/system.h"

#include <errno.h>
#include <fcntl.h>
#include <poll.h>
#include <signal.h>
#include <unistd.h>

#include "base/memory.h"

vivace_status vv_system_failure(vv_context *context, const char *action) {
    return VV_FAIL(context, VIVACE_IO_FAILED, "%s: %m", action);
}

vivace_status vv_open(vv_context *context, const char *path, int flags, int *descriptor) {
    do {
        VV_TRY(vv_poll(context));
        *descriptor = open(path, flags | O_CLOEXEC | O_NOCTTY);
    } while (*descriptor < 0 && errno == EINTR);
    return *descriptor < 0 ? vv_system_failure(context, "cannot open") : VIVACE_OK;
}

/* Waits in short spells, so that a silent pipe does not outlast a request to cancel. A descriptor
 * that is not open is left for the read or write to report. */
static vivace_status await(vv_context *context, int descriptor, short event) {
    enum { SPELL_MS = 100 };
    for (;;) {
        VV_TRY(vv_poll(context));
        int ready = descriptor < 0 ? 1 : poll(&(struct pollfd){descriptor, event, 0}, 1, SPELL_MS);
        if (ready > 0 || (ready < 0 && errno != EINTR))
            return VIVACE_OK;
    }
}

vivace_status vv_read_some(vv_context *context, int descriptor, char *to, size_t *size) {
    for (;;) {
        VV_TRY(await(context, descriptor, POLLIN));
        ssize_t count = read(descriptor, to, *size);
        if (count >= 0) {
            *size = (size_t)count;
            return VIVACE_OK;
        }
        if (errno != EINTR && errno != EAGAIN)
            return vv_system_failure(context, "cannot read");
    }
}

static ssize_t write_without_signal(int descriptor, vv_text bytes) {
    sigset_t broken_pipe;
    sigset_t before;
    sigemptyset(&broken_pipe);
    sigaddset(&broken_pipe, SIGPIPE);
    pthread_sigmask(SIG_BLOCK, &broken_pipe, &before);
    ssize_t count = write(descriptor, bytes.at, vv_text_size(bytes));
    int error = errno;
    if (count != (ssize_t)vv_text_size(bytes) && !sigismember(&before, SIGPIPE))
        sigtimedwait(&broken_pipe, NULL, &(struct timespec){0});
    pthread_sigmask(SIG_SETMASK, &before, NULL);
    errno = error;
    return count;
}

vivace_status vv_write_all(vv_context *context, int descriptor, vv_text bytes) {
    while (!vv_text_is_empty(bytes)) {
        VV_TRY(await(context, descriptor, POLLOUT));
        ssize_t count = write_without_signal(descriptor, bytes);
        if (count >= 0)
            bytes.at += count;
        else if (errno != EINTR && errno != EAGAIN)
            return vv_system_failure(context, "cannot write");
    }
    return VIVACE_OK;
}

static void *zlib_allocate(void *context, unsigned count, unsigned size) {
    return vv_allocate(context, count, size);
}

static void zlib_release(void *context, void *memory) {
    vv_release(context, memory);
}

z_stream vv_zlib_stream(vv_context *context) {
    return (z_stream){.zalloc = zlib_allocate, .zfree = zlib_release, .opaque = context};
}
