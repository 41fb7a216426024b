#include "rescue.h"

#include <limits.h>
#include <string.h>
#include <strings.h>
#include <sys/stat.h>

enum { LONGEST_STEM = 160, LONGEST_GENERATION = 40 }; /* so that a name stays below NAME_MAX */

static const char *last_part(const char *path) {
    const char *slash = strrchr(path, '/');
    return slash ? slash + 1 : path;
}

/* The output if that is a file, or else the pattern's name in the current folder. */
static const char *model_name(const session *s) {
    struct stat found;
    if (s->output && s->results == stdout &&
        (stat(s->output, &found) != 0 || S_ISREG(found.st_mode)))
        return s->output;
    const char *operand = s->arguments->operand;
    return !operand || strcmp(operand, "-") == 0 ? "vivace" : last_part(operand);
}

/* The length of a path without .gz and the extension. */
static int stem_length(const char *path) {
    const char *name = last_part(path);
    size_t size = strlen(name);
    if (size > 3 && strcasecmp(name + size - 3, ".gz") == 0)
        size -= 3;
    const char *dot = memrchr(name, '.', size);
    size = dot ? (size_t)(dot - name) : size;
    return (int)(name - path) + (size < LONGEST_STEM ? (int)size : LONGEST_STEM);
}

/* Such as ash.gen5206.mc or, if that is taken, ash.gen5206-2.mc. */
static void choose_name(const char *model, const char *generation, const char *extension,
                        char path[PATH_MAX]) {
    struct stat found;
    char copy[16] = "";
    for (unsigned count = 2;; count++) {
        (void)snprintf(path, PATH_MAX, "%.*s.gen%.*s%s.%s", stem_length(model), model,
                       LONGEST_GENERATION,
                       strlen(generation) > LONGEST_GENERATION ? "" : generation, copy, extension);
        if (lstat(path, &found) != 0)
            return;
        (void)snprintf(copy, sizeof copy, "-%u", count);
    }
}

/* An engine may have left too little even for buffers. This adds under a tenth to the cap. */
static vivace_status stretch_budget(session *s) {
    size_t used = vivace_memory_used(s->universe);
    s->options.memory = used + used / 16 + (1 << 18);
    return vivace_configure(s->universe, &s->options);
}

/* Tries first the format that is nearest to the form that the cells are in. */
static vivace_status save_after(session *s, const char *model, const char *generation,
                                char path[PATH_MAX]) {
    bool as_tree = strcmp(vivace_engine(s->universe), "hash") == 0;
    vivace_status status = VIVACE_OK;
    for (int tries = 0; tries < 4; tries++, as_tree = !as_tree) {
        choose_name(model, generation, as_tree ? "mc" : "rle", path);
        status = tries == 2 ? stretch_budget(s) : VIVACE_OK;
        if (status == VIVACE_OK)
            status = vivace_save(s->universe, path);
        if (status == VIVACE_OK || status == VIVACE_CANCELLED || status == VIVACE_IO_FAILED)
            break;
    }
    return status;
}

/* If the output's disk is full or gone, the current folder may be on another. */
static vivace_status save_anew(session *s, const char *generation, char path[PATH_MAX]) {
    const char *model = model_name(s);
    vivace_status status = save_after(s, model, generation, path);
    if (status == VIVACE_IO_FAILED && last_part(model) != model)
        status = save_after(s, last_part(model), generation, path);
    return status;
}

void rescue(session *s, checkpoint *c) {
    vivace_int generation;
    char text[VIVACE_INT_TEXT];
    char path[PATH_MAX];
    vivace_generation(s->universe, &generation);
    vivace_int_text(&generation, text);
    const char *place = NULL;
    vivace_status status = VIVACE_OK;
    do { /* again if the first signal was still waiting to cancel something */
        place = c->file.path;
        if (place)
            status = checkpoint_save(c, s);
        if (!place || (status != VIVACE_OK && status != VIVACE_CANCELLED)) {
            place = path;
            status = save_anew(s, text, path);
        }
    } while (status == VIVACE_CANCELLED && session_interruptions() < 2);
    if (status == VIVACE_OK)
        complain(DONE, "generation %s is saved in %s", text, place);
    else
        complain(FAILED, "generation %s is not saved: %s", text, vivace_message(s->universe));
}
