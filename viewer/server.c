#include "server.h"

#include <arpa/inet.h>
#include <microhttpd.h>
#include <poll.h>
#include <stdlib.h>
#include <string.h>

enum { MOST_CONNECTIONS = 64, IDLE_SECONDS = 120 };

/* A call that has passed the gate. */
typedef struct admitted {
    call call;
    command_fn *command;
} admitted;

/* ---- Answers ---- */

static enum MHD_Result queue(struct MHD_Connection *connection, unsigned code, const char *type,
                             struct MHD_Response *response) {
    if (!response)
        return MHD_NO;
    MHD_add_response_header(response, "Content-Type", type);
    MHD_add_response_header(response, "X-Content-Type-Options", "nosniff");
    MHD_add_response_header(response, "Cache-Control", "no-store");
    enum MHD_Result result = MHD_queue_response(connection, code, response);
    MHD_destroy_response(response);
    return result;
}

static struct MHD_Response *response_of(const char *text, size_t size) {
    return MHD_create_response_from_buffer(size, (void *)text, MHD_RESPMEM_MUST_COPY);
}

static enum MHD_Result refuse(struct MHD_Connection *connection, unsigned code,
                              const char *reason) {
    return queue(connection, code, "text/plain; charset=utf-8",
                 response_of(reason, strlen(reason)));
}

static enum MHD_Result send_file(struct MHD_Connection *connection, const page_file *file) {
    struct MHD_Response *response = response_of(file->start, (size_t)(file->end - file->start));
    if (response) {
        MHD_add_response_header(response, "Referrer-Policy", "same-origin");
        MHD_add_response_header(response, "Content-Security-Policy",
                                "default-src 'self'; img-src 'self' blob:; base-uri 'none'; "
                                "form-action 'none'; frame-ancestors 'none'");
    }
    return queue(connection, MHD_HTTP_OK, page_media_type(file), response);
}

static enum MHD_Result send_to_page(const server *self, struct MHD_Connection *connection) {
    char place[SECRET_LENGTH + 3];
    (void)snprintf(place, sizeof place, "/%s/", self->gate.token);
    struct MHD_Response *response = response_of("", 0);
    if (response)
        MHD_add_response_header(response, "Location", place);
    return queue(connection, MHD_HTTP_SEE_OTHER, "text/plain", response);
}

/* The answer's bytes stay where they are until the call ends. */
static enum MHD_Result perform(server *self, struct MHD_Connection *connection, admitted *asked) {
    call *c = &asked->call;
    if (!command_perform(self->stage, asked->command, c))
        return refuse(connection, MHD_HTTP_BAD_REQUEST, c->reason);
    struct MHD_IoVec parts[] = {{c->body.data, c->body.size}, {c->bytes.data, c->bytes.size}};
    return queue(connection, MHD_HTTP_OK, "application/octet-stream",
                 MHD_create_response_from_iovec(parts, 2, NULL, NULL));
}

/* ---- Requests ---- */

static const char *header(struct MHD_Connection *connection, const char *name) {
    return MHD_lookup_connection_value(connection, MHD_HEADER_KIND, name);
}

static const char *argument(void *connection, const char *name) {
    return MHD_lookup_connection_value(connection, MHD_GET_ARGUMENT_KIND, name);
}

static bool has_left(void *connection) {
    int descriptor =
        MHD_get_connection_info(connection, MHD_CONNECTION_INFO_CONNECTION_FD)->connect_fd;
    return poll(&(struct pollfd){descriptor, POLLRDHUP, 0}, 1, 0) > 0;
}

/* Answers from the headers alone, unless this is a call. */
static enum MHD_Result admit(server *self, struct MHD_Connection *connection, const char *path,
                             const char *method, void **state) {
    request head = {method, path, header(connection, "Host"), header(connection, "Origin"),
                    header(connection, "Content-Length")};
    verdict judged = gate_judge(&self->gate, &head);
    if (judged.refusal)
        return refuse(connection, judged.code, judged.refusal);
    if (judged.file)
        return send_file(connection, judged.file);
    if (!judged.command)
        return send_to_page(self, connection);
    admitted *asked = malloc(sizeof *asked);
    if (!asked)
        return MHD_NO;
    *asked = (admitted){{.client = {connection, argument, has_left}}, judged.command};
    *state = asked;
    return MHD_YES;
}

static enum MHD_Result answer(void *user, struct MHD_Connection *connection, const char *path,
                              const char *method, const char *version, const char *upload,
                              size_t *upload_size, void **state) {
    (void)version;
    admitted *asked = *state;
    if (!asked)
        return admit(user, connection, path, method, state);
    size_t size = *upload_size;
    *upload_size = 0;
    if (size == 0)
        return perform(user, connection, asked);
    /* A body that did not state its length can only be cut off. */
    buffer *body = &asked->call.body;
    return body->size + size <= LARGEST_UPLOAD && buffer_add(body, upload, size) ? MHD_YES : MHD_NO;
}

static void end_call(void *user, struct MHD_Connection *connection, void **state,
                     enum MHD_RequestTerminationCode why) {
    (void)user, (void)connection, (void)why;
    admitted *asked = *state;
    if (asked)
        call_release(&asked->call);
    free(asked);
}

bool server_start(server *self, stage *s, uint16_t port) {
    self->stage = s;
    NEED(gate_make_secrets(&self->gate));
    struct sockaddr_in address = {
        .sin_family = AF_INET, .sin_port = htons(port), .sin_addr.s_addr = htonl(INADDR_LOOPBACK)};
    self->daemon = MHD_start_daemon(
        MHD_USE_THREAD_PER_CONNECTION | MHD_USE_POLL_INTERNAL_THREAD | MHD_USE_ITC, port, NULL,
        NULL, answer, self, MHD_OPTION_SOCK_ADDR, &address, MHD_OPTION_NOTIFY_COMPLETED, end_call,
        NULL, MHD_OPTION_CONNECTION_LIMIT, (unsigned)MOST_CONNECTIONS,
        MHD_OPTION_CONNECTION_TIMEOUT, (unsigned)IDLE_SECONDS, MHD_OPTION_END);
    NEED(self->daemon);
    self->port = MHD_get_daemon_info(self->daemon, MHD_DAEMON_INFO_BIND_PORT)->port;
    return true;
}

void server_stop(server *self) {
    if (self->daemon)
        MHD_stop_daemon(self->daemon);
}
