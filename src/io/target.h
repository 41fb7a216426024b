/* A target is the place that a path names for a save.
 *
 * A file is written beside the old one under a temporary name, and takes its place only when it is
 * whole. Its writer holds a lock on it, so one without a lock was left by a killed process, and the
 * next save in that folder removes it. A device, a pipe or an open descriptor such as /dev/stdout
 * is a stream, written directly.
 */
#pragma once

#include <limits.h>
#include <sys/stat.h>

#include "base/context.h"

typedef struct vv_target {
    vv_context *context;
    char path[PATH_MAX]; /* with its last part no symbolic link, unless it is a stream */
    char temporary[PATH_MAX];
    bool exists, is_stream;
    struct stat old;
    int named_descriptor; /* the N of /dev/fd/N, or -1 */
    int descriptor;       /* to write to, once open */
} vv_target;

/* Fails if the place cannot be written. Changes nothing there. */
vivace_status vv_target_find(vv_target *target, vv_context *context, const char *path);

/* Close it only after a success. */
vivace_status vv_target_open(vv_target *target);

/* Puts the new file in place if `status` is good, or else removes it. Returns the first failure. */
vivace_status vv_target_close(vv_target *target, vivace_status status);
