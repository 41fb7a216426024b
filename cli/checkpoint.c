#include "checkpoint.h"

#include <errno.h>
#include <inttypes.h>
#include <pthread.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#define MARK_START "#C vivace checkpoint of run "
enum { MARK_SIZE = sizeof MARK_START - 1 + 16 + 1 };

static bool is_same_file(const char *a, const char *b) {
    struct stat first;
    struct stat second;
    return strcmp(a, b) == 0 || (stat(a, &first) == 0 && stat(b, &second) == 0 &&
                                 first.st_dev == second.st_dev && first.st_ino == second.st_ino);
}

exit_status checkpoint_choose(checkpoint *c, session *s) {
    TRY(timetable_read(&c->file, s->arguments));
    if (!c->file.path)
        return DONE;
    if (s->output && is_same_file(c->file.path, s->output))
        return complain(WRONG_USAGE, "--checkpoint and -o need different files");
    return session_check(s, vivace_check_save(s->universe, c->file.path));
}

/* The mark that the universe's comments start with, or NULL. */
static const char *mark_of(const session *s) {
    size_t size = 0;
    const char *comments = vivace_comments(s->universe, &size);
    bool marked = size >= MARK_SIZE && memcmp(comments, MARK_START, strlen(MARK_START)) == 0 &&
                  memchr(comments, '\n', MARK_SIZE) == comments + MARK_SIZE - 1;
    return marked ? comments : NULL;
}

typedef struct hasher {
    int pipe[2];
    uint64_t hash;
} hasher;

static void *hash_pipe(void *user) {
    hasher *h = user;
    unsigned char bytes[1 << 16];
    for (ssize_t size;
         (size = read(h->pipe[0], bytes, sizeof bytes)) > 0 || (size < 0 && errno == EINTR);)
        for (ssize_t i = 0; i < size; i++)
            h->hash = (h->hash ^ bytes[i]) * 0x100000001B3U;
    return NULL;
}

/* FNV-1a of the pattern as a file without comments, which may be too large to keep anywhere. */
static exit_status hash_pattern(session *s, uint64_t *hash) {
    TRY(session_check(s, vivace_set_comments(s->universe, "", 0)));
    hasher h = {.hash = 0xCBF29CE484222325U};
    if (pipe(h.pipe) != 0)
        return complain(FAILED, "cannot make a pipe: %s", strerror(errno));
    vivace_rect grid;
    const char *format = vivace_grid(s->universe, &grid) ? "rle" : "mc";
    pthread_t reader;
    int error = pthread_create(&reader, NULL, hash_pipe, &h);
    exit_status status = error ? complain(FAILED, "cannot start a thread: %s", strerror(error))
                               : session_check(s, vivace_save_fd(s->universe, h.pipe[1], format));
    (void)close(h.pipe[1]);
    if (!error)
        pthread_join(reader, NULL);
    (void)close(h.pipe[0]);
    *hash = h.hash;
    return status;
}

static vivace_status show_mark(const checkpoint *c, session *s, bool shown) {
    size_t skipped = shown ? 0 : MARK_SIZE;
    return vivace_set_comments(s->universe, c->comments + skipped, c->comments_size - skipped);
}

/* Leaves room for a mark before the pattern's own comments. One that it came with stays there. */
static exit_status copy_comments(checkpoint *c, const session *s) {
    size_t size = 0;
    const char *comments = vivace_comments(s->universe, &size);
    size_t room = mark_of(s) ? 0 : MARK_SIZE;
    c->comments_size = room + size;
    if (!(c->comments = calloc(c->comments_size, 1)))
        return complain(FAILED, "out of memory");
    memcpy(c->comments + room, comments, size);
    return DONE;
}

static exit_status load_checkpoint(const checkpoint *c, session *s) {
    static const char NOTHING[] = "x = 0, y = 0\n!"; /* so that memory need not hold both */
    s->loaded = false;
    TRY(session_check(s, vivace_load_memory(s->universe, NOTHING, strlen(NOTHING), NULL)));
    vivace_status status = vivace_load(s->universe, c->file.path, NULL);
    if (status != VIVACE_OK && status != VIVACE_CANCELLED)
        return complain(FAILED, "cannot resume from the checkpoint: %s",
                        vivace_message(s->universe));
    TRY(session_check(s, status));
    if (!mark_of(s) || memcmp(mark_of(s), c->comments, MARK_SIZE) != 0)
        return complain(
            FAILED, "%s is %s; remove it or give --checkpoint another file", c->file.path,
            mark_of(s) ? "the checkpoint of a different pattern or rule" : "not a checkpoint");
    s->loaded = true;
    vivace_int generation;
    char text[VIVACE_INT_TEXT];
    vivace_generation(s->universe, &generation);
    if (!s->arguments->given[OPTION_QUIET])
        complain(DONE, "resuming from generation %s in %s", vivace_int_text(&generation, text),
                 c->file.path);
    return DONE;
}

static exit_status join_run(checkpoint *c, session *s) {
    /* A checkpoint that is run on in place still belongs to the run that made it. */
    if (mark_of(s) && is_same_file(c->file.path, s->arguments->operand) &&
        !s->arguments->given[OPTION_RULE])
        return DONE;
    uint64_t hash = 0;
    TRY(hash_pattern(s, &hash));
    (void)snprintf(c->comments, MARK_SIZE, MARK_START "%016" PRIx64, hash);
    c->comments[MARK_SIZE - 1] = '\n';
    return c->file.exists ? load_checkpoint(c, s) : DONE;
}

exit_status checkpoint_resume(checkpoint *c, session *s) {
    if (!c->file.path && !mark_of(s))
        return DONE;
    TRY(copy_comments(c, s));
    if (c->file.path)
        TRY(join_run(c, s));
    vivace_generation(s->universe, &c->saved);
    timetable_restart(&c->file, 0);
    return session_check(s, show_mark(c, s, false));
}

bool checkpoint_is_due(const checkpoint *c, const vivace_int *generation) {
    return timetable_is_due(&c->file) && vivace_int_compare(generation, &c->saved) != 0;
}

vivace_status checkpoint_save(checkpoint *c, session *s) {
    vivace_int generation;
    vivace_generation(s->universe, &generation);
    if (c->file.exists && vivace_int_compare(&generation, &c->saved) == 0)
        return VIVACE_OK;
    double start = seconds_now();
    vivace_status status = show_mark(c, s, true);
    if (status == VIVACE_OK)
        status = vivace_save(s->universe, c->file.path);
    if (status == VIVACE_OK) {
        c->file.exists = true;
        c->saved = generation;
    }
    timetable_restart(&c->file, seconds_now() - start);
    vivace_status hidden = show_mark(c, s, false);
    return status == VIVACE_OK ? hidden : status;
}

void checkpoint_release(checkpoint *c) {
    free(c->comments);
}
