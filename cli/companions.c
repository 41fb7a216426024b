#include "companions.h"

#include <errno.h>
#include <limits.h>
#include <stdio.h>
#include <string.h>
#include <unistd.h>

static exit_status start_companion(const char **words) {
    enum { LONGEST_NAME = 32 };
    char path[PATH_MAX + LONGEST_NAME] = "";
    char *slash = readlink("/proc/self/exe", path, PATH_MAX) > 0 ? strrchr(path, '/') : NULL;
    (void)snprintf(slash ? slash + 1 : path, LONGEST_NAME, "vivace-%s", words[0]);
    words[-1] = path;
    execvp(path, (char *const *)words - 1);
    return complain(FAILED, "cannot start %s: %s", path, strerror(errno));
}

const command RENDER_COMPANION = {RENDER_COMMAND_TEXT, .hand_over = start_companion};
const command VIEW_COMPANION = {VIEW_COMMAND_TEXT, .hand_over = start_companion};
