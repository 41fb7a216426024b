/* The HTTP server, which listens on loopback only.
 *
 * Every path starts with a random token. A browser is opened on a ticket instead, which leads to
 * the token once, because other users of the machine can read the browser's command line. */
#pragma once

#include "stage.h"

enum { SECRET_LENGTH = 32 };

typedef struct server {
    struct MHD_Daemon *daemon;
    stage *stage;
    unsigned port;
    char token[SECRET_LENGTH + 1], ticket[SECRET_LENGTH + 1];
    atomic_bool ticket_valid;
} server;

/* Port 0 is any free one. Returns false with errno set. */
bool server_start(server *self, stage *s, uint16_t port);
void server_stop(server *self);
