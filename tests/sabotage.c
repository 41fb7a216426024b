#include "sabotage.h"

#include <errno.h>
#include <pthread.h>
#include <stdarg.h>
#include <stdatomic.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

enum { MOST_BLOCKS = 1 << 14, MOST_DESCRIPTORS = 16 };

static _Atomic fault planned = FAULT_COUNT;
static atomic_long chances;
static vivace_universe *victim;

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static uintptr_t blocks[MOST_BLOCKS];
static size_t block_count;

void sabotage_begin(fault kind, long skipped, vivace_universe *universe) {
    victim = universe;
    chances = skipped;
    planned = kind;
}

bool sabotage_end(void) {
    planned = FAULT_COUNT;
    return chances < 0;
}

size_t sabotage_held(void) {
    size_t held = block_count;
    for (int descriptor = 0; descriptor < MOST_DESCRIPTORS; descriptor++)
        held += lseek(descriptor, 0, SEEK_CUR) >= 0 || errno != EBADF;
    return held;
}

static bool allocation_fails(void) {
    fault kind = planned;
    if (kind > CANCELLATION)
        return false;
    long left = chances--;
    if (kind == CANCELLATION && left == 0)
        vivace_cancel(victim);
    errno = ENOMEM;
    return kind == ALL_ALLOCATIONS ? left <= 0 : kind == ONE_ALLOCATION && left == 0;
}

static bool file_call_fails(int error) {
    if (planned != FILE_CALL || chances-- != 0)
        return false;
    errno = error;
    return true;
}

/* The complement, since LeakSanitizer would take the address for a use of the block. */
static void *taken(void *block) {
    if (!block || block == MAP_FAILED)
        return block;
    pthread_mutex_lock(&lock);
    if (block_count == MOST_BLOCKS)
        abort();
    blocks[block_count++] = ~(uintptr_t)block;
    pthread_mutex_unlock(&lock);
    return block;
}

/* Returns false for a block that the C library allocated for itself. */
static bool given_back(const void *block) {
    pthread_mutex_lock(&lock);
    size_t at = block_count;
    while (at > 0 && blocks[at - 1] != ~(uintptr_t)block)
        at--;
    if (at > 0)
        blocks[at - 1] = blocks[--block_count];
    pthread_mutex_unlock(&lock);
    return at > 0;
}

/* The linker chooses these names. NOLINTBEGIN(bugprone-reserved-identifier) */
#define WRAP(type, name, ...)                                                                      \
    type __real_##name(__VA_ARGS__);                                                               \
    type __wrap_##name(__VA_ARGS__)

/* It comes dirty, as it may from the C library. */
WRAP(void *, aligned_alloc, size_t alignment, size_t size) {
    void *block = allocation_fails() ? NULL : taken(__real_aligned_alloc(alignment, size));
    return block ? memset(block, 0xA5, size) : NULL;
}

WRAP(void *, calloc, size_t count, size_t size) {
    return allocation_fails() ? NULL : taken(__real_calloc(count, size));
}

WRAP(void *, malloc, size_t size) {
    return allocation_fails() ? NULL : taken(__real_malloc(size));
}

WRAP(void *, realloc, void *old, size_t size) {
    if (allocation_fails())
        return NULL;
    given_back(old);
    return taken(__real_realloc(old, size));
}

WRAP(char *, strdup, const char *text) {
    return allocation_fails() ? NULL : taken(__real_strdup(text));
}

WRAP(void, free, void *block) {
    given_back(block);
    __real_free(block);
}

WRAP(void *, mmap, void *at, size_t size, int rights, int flags, int descriptor, off_t offset) {
    return allocation_fails() ? MAP_FAILED
                              : taken(__real_mmap(at, size, rights, flags, descriptor, offset));
}

WRAP(void *, mremap, void *old, size_t old_size, size_t size, int flags, ...) {
    if (allocation_fails())
        return MAP_FAILED;
    given_back(old);
    return taken(__real_mremap(old, old_size, size, flags));
}

WRAP(int, munmap, void *block, size_t size) {
    if (!given_back(block))
        abort();
    return __real_munmap(block, size);
}

WRAP(FILE *, open_memstream, char **data, size_t *size) {
    return allocation_fails() ? NULL : __real_open_memstream(data, size);
}

WRAP(int, pthread_create, pthread_t *thread, const pthread_attr_t *attributes,
     void *(*work)(void *), void *argument) {
    return allocation_fails() ? EAGAIN : __real_pthread_create(thread, attributes, work, argument);
}

WRAP(int, open, const char *path, int flags, ...) {
    va_list rest;
    va_start(rest, flags);
    mode_t mode = va_arg(rest, mode_t);
    va_end(rest);
    return file_call_fails(EMFILE) ? -1 : __real_open(path, flags, mode);
}

WRAP(ssize_t, read, int descriptor, void *to, size_t size) {
    return file_call_fails(EIO) ? -1 : __real_read(descriptor, to, size);
}

/* Writes are short, as they are before a disk fills. */
WRAP(ssize_t, write, int descriptor, const void *from, size_t size) {
    if (planned == FILE_CALL && size > 200)
        size /= 2;
    return file_call_fails(ENOSPC) ? -1 : __real_write(descriptor, from, size);
}

WRAP(int, fsync, int descriptor) {
    (void)descriptor; /* a real one would be most of the test's time */
    return file_call_fails(ENOSPC) ? -1 : 0;
}

WRAP(int, close, int descriptor) {
    int result = __real_close(descriptor);
    return file_call_fails(EDQUOT) ? -1 : result;
}

WRAP(int, rename, const char *from, const char *to) {
    return file_call_fails(ENOSPC) ? -1 : __real_rename(from, to);
}
/* NOLINTEND(bugprone-reserved-identifier) */
