/* vivace view: hands over to the viewer's program, which lies beside this one. */
#include "view.h"

#include <errno.h>
#include <limits.h>
#include <string.h>
#include <unistd.h>

#include "command.h"

static exit_status start_viewer(const char **words) {
    static const char NAME[] = "vivace-view";
    char path[PATH_MAX + sizeof NAME] = "";
    char *slash = readlink("/proc/self/exe", path, PATH_MAX) > 0 ? strrchr(path, '/') : NULL;
    memcpy(slash ? slash + 1 : path, NAME, sizeof NAME);
    words[-1] = path;
    execvp(path, (char *const *)words - 1);
    return complain(FAILED, "cannot start %s: %s", path, strerror(errno));
}

const command VIEW_COMMAND = {VIEW_COMMAND_TEXT, .hand_over = start_viewer};
