/* The HTTP server, which listens on loopback only. */
#pragma once

#include "gate.h"

typedef struct server {
    struct MHD_Daemon *daemon;
    stage *stage;
    unsigned port;
    gate gate;
} server;

/* Port 0 is any free one. Returns false with errno set. */
bool server_start(server *self, stage *s, uint16_t port);
void server_stop(server *self);
