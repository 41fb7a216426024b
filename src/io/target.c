#include "io/target.h"

#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <string.h>
#include <sys/file.h>
#include <unistd.h>

#include "io/system.h"

enum { MAX_LINKS = 40, TEMPORARY_NAME = 48, MAX_TRIES = 1000 };

static vivace_status cannot_write(const vv_target *target, int error) {
    errno = error;
    return vv_system_failure(target->context, "cannot write");
}

/* The length of the path up to its last part. */
static size_t folder_length(const char *path) {
    const char *slash = strrchr(path, '/');
    return slash ? (size_t)(slash + 1 - path) : 0;
}

static int descriptor_named(const char *path) {
    vv_text text = vv_text_of(path);
    uint64_t number = 0;
    bool named = (vv_text_take(&text, "/dev/fd/") || vv_text_take(&text, "/proc/self/fd/")) &&
                 vv_text_take_number(&text, &number) && vv_text_is_empty(text);
    return named && number <= INT32_MAX ? (int)number : -1;
}

/* Unlike realpath(), this follows a link to a file that does not exist yet, and stops at a
 * descriptor, whose file may be open for appending. */
static vivace_status follow_links(vv_target *target, const char *path) {
    char link[PATH_MAX];
    size_t kept = 0;
    for (int links = 0; links < MAX_LINKS; links++) {
        if (kept + strlen(path) + TEMPORARY_NAME >= PATH_MAX)
            return cannot_write(target, ENAMETOOLONG);
        memcpy(target->path + kept, path, strlen(path) + 1);
        target->named_descriptor = descriptor_named(target->path);
        ssize_t size = readlink(target->path, link, sizeof link - 1);
        if (size < 0 || target->named_descriptor >= 0)
            return VIVACE_OK;
        link[size] = '\0';
        kept = link[0] == '/' ? 0 : folder_length(target->path);
        path = link;
    }
    return cannot_write(target, ELOOP);
}

static vivace_status check_access(const vv_target *target, const char *path, int rights) {
    return faccessat(AT_FDCWD, path, rights, AT_EACCESS) == 0 ? VIVACE_OK
                                                              : cannot_write(target, errno);
}

vivace_status vv_target_find(vv_target *target, vv_context *context, const char *path) {
    target->context = context;
    VV_TRY(follow_links(target, path));
    target->exists = stat(path, &target->old) == 0;
    if (!target->exists && (errno != ENOENT || target->named_descriptor >= 0))
        return cannot_write(target, errno);
    if (target->exists && S_ISDIR(target->old.st_mode))
        return cannot_write(target, EISDIR);
    target->is_stream =
        target->named_descriptor >= 0 || (target->exists && !S_ISREG(target->old.st_mode));
    if (target->exists && target->named_descriptor < 0)
        VV_TRY(check_access(target, target->path, W_OK));
    if (target->is_stream)
        return VIVACE_OK;
    char *folder = target->temporary;
    (void)snprintf(folder, PATH_MAX, "%.*s.", (int)folder_length(target->path), target->path);
    return check_access(target, folder, W_OK | X_OK);
}

static bool still_has_name(int descriptor, const char *path) {
    struct stat opened;
    struct stat named;
    return fstat(descriptor, &opened) == 0 && lstat(path, &named) == 0 &&
           opened.st_dev == named.st_dev && opened.st_ino == named.st_ino;
}

static void remove_if_abandoned(const char *path) {
    int descriptor = open(path, O_WRONLY | O_NOFOLLOW | O_NONBLOCK | O_CLOEXEC);
    if (descriptor < 0)
        return;
    if (flock(descriptor, LOCK_EX | LOCK_NB) == 0 && still_has_name(descriptor, path))
        (void)unlink(path);
    (void)close(descriptor);
}

/* Another save may take the new file for abandoned before it is locked. Where there are no locks,
 * none does. */
static bool claim(const vv_target *target) {
    return (flock(target->descriptor, LOCK_EX | LOCK_NB) == 0 || errno != EWOULDBLOCK) &&
           still_has_name(target->descriptor, target->temporary);
}

/* mkstemp() would ignore the umask, which a library cannot read without changing it. */
static vivace_status create_temporary(vv_target *target) {
    size_t folder = folder_length(target->path);
    for (int tries = 0; tries < MAX_TRIES; tries++) {
        (void)snprintf(target->temporary + folder, TEMPORARY_NAME, ".vivace-%d.tmp", tries);
        remove_if_abandoned(target->temporary);
        target->descriptor = open(target->temporary, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC,
                                  target->exists ? S_IRUSR | S_IWUSR : DEFFILEMODE);
        if (target->descriptor < 0 && errno != EEXIST)
            return cannot_write(target, errno);
        if (target->descriptor < 0)
            continue;
        if (claim(target))
            return VIVACE_OK;
        (void)close(target->descriptor);
    }
    return cannot_write(target, EEXIST);
}

vivace_status vv_target_open(vv_target *target) {
    if (!target->is_stream)
        return create_temporary(target);
    if (target->named_descriptor < 0)
        return vv_open(target->context, target->path, O_WRONLY, &target->descriptor);
    target->descriptor = fcntl(target->named_descriptor, F_DUPFD_CLOEXEC, 0);
    return target->descriptor >= 0 ? VIVACE_OK : cannot_write(target, errno);
}

/* Gives the new file the old one's owner and permissions, as far as we may, and makes sure that a
 * power cut cannot take both. */
static vivace_status prepare_to_replace(const vv_target *target) {
    mode_t mode = target->old.st_mode & ACCESSPERMS;
    if (fchown(target->descriptor, target->old.st_uid, target->old.st_gid) != 0 &&
        fchown(target->descriptor, (uid_t)-1, target->old.st_gid) != 0)
        mode = (mode & ~(mode_t)S_IRWXG) | (mode & S_IRWXO) << 3; /* our group is no one special */
    (void)fchmod(target->descriptor, mode); /* some file systems have no permissions */
    if (fsync(target->descriptor) != 0 && errno != EINVAL)
        return cannot_write(target, errno);
    return vv_poll(target->context);
}

vivace_status vv_target_close(vv_target *target, vivace_status status) {
    if (status == VIVACE_OK && target->exists && !target->is_stream)
        status = prepare_to_replace(target);
    /* Closing may report a failed write, so it comes first, and a copy keeps the lock. */
    int lock = fcntl(target->descriptor, F_DUPFD_CLOEXEC, 0);
    if (close(target->descriptor) != 0 && status == VIVACE_OK)
        status = cannot_write(target, errno);
    if (!target->is_stream && status == VIVACE_OK && rename(target->temporary, target->path) != 0)
        status = cannot_write(target, errno);
    if (!target->is_stream && status != VIVACE_OK)
        (void)unlink(target->temporary);
    if (lock >= 0)
        (void)close(lock);
    return status;
}
