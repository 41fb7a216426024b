/* The gate judges a request by its head alone, before any body is read.
 *
 * Every path starts with a random token. A browser is opened on a ticket instead, which leads to
 * the token once, because other users of the machine can read the browser's command line. */
#pragma once

#include "commands.h"
#include "page.h"

enum { SECRET_LENGTH = 32, LARGEST_UPLOAD = 64 << 20 };

typedef struct gate {
    char token[SECRET_LENGTH + 1], ticket[SECRET_LENGTH + 1];
    atomic_bool ticket_valid;
} gate;

/* Headers that are missing are NULL. */
typedef struct request {
    const char *method, *path, *host, *origin, *length;
} request;

/* A request for neither a file nor a command is refused, or else sent on to the page. */
typedef struct verdict {
    unsigned code; /* of HTTP */
    const char *refusal;
    const page_file *file;
    command_fn *command;
} verdict;

/* Returns false with errno set. */
bool gate_make_secrets(gate *self);

verdict gate_judge(gate *self, const request *asked);
