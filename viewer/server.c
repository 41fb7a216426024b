#include "server.h"

#include <arpa/inet.h>
#include <microhttpd.h>
#include <stdlib.h>
#include <string.h>
#include <sys/random.h>

#include "analysis.h"
#include "edits.h"
#include "files.h"
#include "frames.h"
#include "page.h"
#include "player.h"

enum { LARGEST_UPLOAD = 64 << 20, MOST_CONNECTIONS = 64, IDLE_SECONDS = 120 };

static const char TOO_LARGE[] = "the viewer takes at most 64 MiB; open a larger file from the "
                                "command line, with vivace view FILE";

typedef bool command_fn(stage *s, call *c);

static command_fn *find_command(const char *name) {
    static const struct {
        const char *name;
        command_fn *perform;
    } COMMANDS[] = {
        {"frame", command_frame},   {"about", command_about},       {"bounds", command_bounds},
        {"play", command_play},     {"pause", command_pause},       {"speed", command_speed},
        {"go", command_go},         {"draw", command_draw},         {"erase", command_erase},
        {"fill", command_fill},     {"turn", command_turn},         {"paste", command_paste},
        {"rule", command_rule},     {"undo", command_undo},         {"redo", command_redo},
        {"open", command_open},     {"save", command_save},         {"preview", command_preview},
        {"settle", command_settle}, {"identify", command_identify},
    };
    for (size_t i = 0; i < sizeof COMMANDS / sizeof *COMMANDS; i++)
        if (strcmp(COMMANDS[i].name, name) == 0)
            return COMMANDS[i].perform;
    return NULL;
}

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
    (void)snprintf(place, sizeof place, "/%s/", self->token);
    struct MHD_Response *response = response_of("", 0);
    if (response)
        MHD_add_response_header(response, "Location", place);
    return queue(connection, MHD_HTTP_SEE_OTHER, "text/plain", response);
}

/* The answer's bytes stay where they are until the call ends. */
static enum MHD_Result perform(server *self, command_fn *command, call *c) {
    stage_enter(self->stage, command == command_frame);
    bool done = (c->answer = json_object()) && command(self->stage, c);
    stage_leave(self->stage);
    if (!done)
        return refuse(c->connection, MHD_HTTP_BAD_REQUEST, c->reason);
    c->body.size = 0;
    char *line = json_dumps(c->answer, JSON_COMPACT);
    done = line && buffer_add(&c->body, line, strlen(line)) && buffer_add(&c->body, "\n", 1);
    free(line);
    struct MHD_IoVec parts[] = {{c->body.data, c->body.size}, {c->bytes.data, c->bytes.size}};
    return queue(c->connection, MHD_HTTP_OK, "application/octet-stream",
                 done ? MHD_create_response_from_iovec(parts, 2, NULL, NULL) : NULL);
}

/* ---- Guards ---- */

static const char *header(struct MHD_Connection *connection, const char *name) {
    return MHD_lookup_connection_value(connection, MHD_HEADER_KIND, name);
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

static bool is_from_own_page(struct MHD_Connection *connection) {
    const char *host = header(connection, "Host");
    const char *origin = header(connection, "Origin");
    return is_own_host(host) &&
           (!origin || (strncmp(origin, "http://", 7) == 0 && strcmp(origin + 7, host) == 0));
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

/* Answers from the headers alone, unless this is a call. */
static enum MHD_Result admit(server *self, struct MHD_Connection *connection, const char *path,
                             const char *method, void **state) {
    if (!is_from_own_page(connection))
        return refuse(connection, MHD_HTTP_FORBIDDEN, "the viewer answers only its own page");
    if (starts_with_secret(path, self->ticket) && atomic_exchange(&self->ticket_valid, false))
        return send_to_page(self, connection);
    if (!starts_with_secret(path, self->token))
        return refuse(connection, MHD_HTTP_FORBIDDEN,
                      "use the whole address that vivace view printed");
    const char *name = path + 1 + SECRET_LENGTH;
    if (*name++ != '/')
        return send_to_page(self, connection);
    const page_file *file = page_find(*name ? name : "index.html");
    if (file && strcmp(method, "GET") == 0)
        return send_file(connection, file);
    if (!find_command(name) || strcmp(method, "POST") != 0)
        return refuse(connection, MHD_HTTP_NOT_FOUND, "there is no such page or command");
    const char *length = header(connection, "Content-Length");
    if (length && strtod(length, NULL) > LARGEST_UPLOAD)
        return refuse(connection, MHD_HTTP_CONTENT_TOO_LARGE, TOO_LARGE);
    call *c = calloc(1, sizeof *c);
    if (!c)
        return MHD_NO;
    c->connection = connection;
    *state = c;
    return MHD_YES;
}

static enum MHD_Result answer(void *user, struct MHD_Connection *connection, const char *path,
                              const char *method, const char *version, const char *upload,
                              size_t *upload_size, void **state) {
    (void)version;
    call *c = *state;
    if (!c)
        return admit(user, connection, path, method, state);
    size_t size = *upload_size;
    *upload_size = 0;
    if (size == 0)
        return perform(user, find_command(path + SECRET_LENGTH + 2), c);
    /* A body that did not state its length can only be cut off. */
    return c->body.size + size <= LARGEST_UPLOAD && buffer_add(&c->body, upload, size) ? MHD_YES
                                                                                       : MHD_NO;
}

static void end_call(void *user, struct MHD_Connection *connection, void **state,
                     enum MHD_RequestTerminationCode why) {
    (void)user, (void)connection, (void)why;
    call *c = *state;
    if (!c)
        return;
    json_decref(c->answer);
    free(c->body.data);
    free(c->bytes.data);
    free(c);
}

static bool make_secret(char *text) {
    uint64_t bits[2];
    NEED(getentropy(bits, sizeof bits) == 0);
    (void)snprintf(text, SECRET_LENGTH + 1, "%016llx%016llx", (unsigned long long)bits[0],
                   (unsigned long long)bits[1]);
    return true;
}

bool server_start(server *self, stage *s, uint16_t port) {
    self->stage = s;
    NEED(make_secret(self->token) && make_secret(self->ticket));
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
