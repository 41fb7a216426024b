#include "gate.h"

#include <stdlib.h>
#include <string.h>
#include <sys/random.h>

enum { OK = 200, SEE_OTHER = 303, FORBIDDEN = 403, NOT_FOUND = 404, CONTENT_TOO_LARGE = 413 };

static bool make_secret(char *text) {
    uint64_t bits[2];
    NEED(getentropy(bits, sizeof bits) == 0);
    (void)snprintf(text, SECRET_LENGTH + 1, "%016llx%016llx", (unsigned long long)bits[0],
                   (unsigned long long)bits[1]);
    return true;
}

bool gate_make_secrets(gate *self) {
    return make_secret(self->token) && make_secret(self->ticket);
}

/* Any port will do, as a tunnel may change it. Another name could be a stranger's, rebound. */
static bool is_own_host(const char *host) {
    static const char *const NAMES[] = {"127.0.0.1", "localhost", "[::1]"};
    for (size_t i = 0; host && i < sizeof NAMES / sizeof *NAMES; i++) {
        if (strncmp(host, NAMES[i], strlen(NAMES[i])) != 0)
            continue;
        const char *rest = host + strlen(NAMES[i]);
        return !*rest || (*rest == ':' && !rest[1 + strspn(rest + 1, "0123456789")]);
    }
    return false;
}

static bool is_from_own_page(const request *asked) {
    const char *origin = asked->origin;
    return is_own_host(asked->host) && (!origin || (strncmp(origin, "http://", 7) == 0 &&
                                                    strcmp(origin + 7, asked->host) == 0));
}

/* In a time that does not tell how much of it is right. */
static bool starts_with_secret(const char *path, const char *secret) {
    if (strnlen(path, SECRET_LENGTH + 1) <= SECRET_LENGTH)
        return false;
    int difference = path[0] ^ '/';
    for (int i = 0; i < SECRET_LENGTH; i++)
        difference |= path[1 + i] ^ secret[i];
    return difference == 0;
}

static verdict refusal(unsigned code, const char *reason) {
    return (verdict){code, .refusal = reason};
}

verdict gate_judge(gate *self, const request *asked) {
    if (!is_from_own_page(asked))
        return refusal(FORBIDDEN, "the viewer answers only its own page");
    if (starts_with_secret(asked->path, self->ticket) &&
        atomic_exchange(&self->ticket_valid, false))
        return (verdict){.code = SEE_OTHER};
    if (!starts_with_secret(asked->path, self->token))
        return refusal(FORBIDDEN, "use the whole address that vivace view printed");
    const char *name = asked->path + 1 + SECRET_LENGTH;
    if (*name++ != '/')
        return (verdict){.code = SEE_OTHER};
    const page_file *file = page_find(*name ? name : "index.html");
    if (file && strcmp(asked->method, "GET") == 0)
        return (verdict){OK, .file = file};
    command_fn *command = command_find(name);
    if (!command || strcmp(asked->method, "POST") != 0)
        return refusal(NOT_FOUND, "there is no such page or command");
    if (asked->length && strtod(asked->length, NULL) > LARGEST_UPLOAD)
        return refusal(CONTENT_TOO_LARGE, "the viewer takes at most 64 MiB; open a larger file "
                                          "from the command line, with vivace view FILE");
    return (verdict){OK, .command = command};
}
