/* Sequences of requests, through the viewer's gate and commands.
 *
 * Each request starts with ">" and has a line as in "go?by=1", and then its body. Arguments with a
 * capital letter stand for the rest of its head: Method, Root, Host, Origin and Length. */
#include <regex.h>
#include <stdlib.h>
#include <string.h>

#include "checks.h"
#include "gate.h"

enum { BUDGET = 4 << 20, MOST_REQUESTS = 12, LINE = 400, SIDE = 96 };

#define TOKEN "0123456789abcdef0123456789abcdef"
#define TICKET "fedcba9876543210fedcba9876543210"

/* A name and then words such as "by=1", each ended by a zero byte, up to an empty one. */
typedef struct words {
    char text[LINE + 2];
} words;

typedef struct visit {
    stage *stage;
    gate gate;
    bool ticket_used;
    uint8_t pixels[SIDE][SIDE]; /* that the last frame should have left the page with */
} visit;

static words words_of(const char *line, size_t size) {
    words split = {0};
    for (size_t i = 0; i < size && i < LINE; i++)
        split.text[i] = (char)(strchr("?&", line[i]) ? 0 : line[i]);
    return split;
}

static const char *argument(void *handle, const char *name) {
    size_t length = strlen(name);
    for (const char *word = ((words *)handle)->text; *(word += strlen(word) + 1);)
        if (strncmp(word, name, length) == 0 && word[length] == '=')
            return word + length + 1;
    return NULL;
}

static const char *argument_or(words *line, const char *name, const char *otherwise) {
    const char *given = argument(line, name);
    return given ? given : otherwise;
}

/* Which cuts long jobs short. */
static bool has_left(void *handle) {
    (void)handle;
    return true;
}

static void check_admission(visit *v, const request *asked, verdict judged) {
    static regex_t own_host;
    if (!own_host.re_nsub)
        regcomp(&own_host, "^(127\\.0\\.0\\.1|localhost|\\[::1])(:[0-9]*)?$", REG_EXTENDED);
    REQUIRE(regexec(&own_host, asked->host, 0, NULL, 0) == 0, asked->host);
    char origin[LINE + 8];
    (void)snprintf(origin, sizeof origin, "http://%s", asked->host);
    REQUIRE(!asked->origin || strcmp(asked->origin, origin) == 0, asked->origin);
    REQUIRE(!judged.command || strcmp(asked->method, "POST") == 0, asked->method);
    if (strstr(asked->path, "/" TOKEN) == asked->path)
        return;
    REQUIRE(strstr(asked->path, "/" TICKET) == asked->path && !v->ticket_used, asked->path);
    REQUIRE(!judged.file && !judged.command, asked->path);
    v->ticket_used = true;
}

/* The strips must fill their places, lie within the frame and hold what is there to be seen. */
static void check_frame(visit *v, call *c) {
    vivace_viewport seen = v->stage->screen.anchor;
    vivace_universe *universe = v->stage->document.universe;
    if (v->stage->screen.version != v->stage->version ||
        vivace_int_parse(&seen.x, json_string_value(json_object_get(c->answer, "x"))) ||
        vivace_int_parse(&seen.y, json_string_value(json_object_get(c->answer, "y"))) ||
        !afforded(universe, vivace_render(universe, &seen, (uint8_t *)v->pixels, SIDE)))
        return;
    for (const char *at = c->bytes.data; at && at < c->bytes.data + c->bytes.size;) {
        struct {
            uint32_t x, y, width, height;
        } strip;
        memcpy(&strip, at, sizeof strip);
        at += sizeof strip;
        REQUIRE(strip.x + strip.width <= seen.width && strip.y + strip.height <= seen.height, "");
        for (uint32_t done = 0, counts[2]; done < strip.width * strip.height;) {
            memcpy(counts, at, sizeof counts);
            at += sizeof counts;
            for (uint32_t i = 0; i < counts[0] + counts[1]; i++, done++)
                REQUIRE(v->pixels[strip.y + done / strip.width][strip.x + done % strip.width] ==
                            (i < counts[0] ? 0 : (uint8_t)*at++),
                        "a pixel differs");
        }
    }
}

/* Large frames would only take time. */
static bool is_large_frame(command_fn *command, call *c) {
    int64_t side = 0;
    return command == command_find("frame") && (call_number(c, "width", SIDE + 1, 8192, &side) ||
                                                call_number(c, "height", SIDE + 1, 8192, &side));
}

static void perform(visit *v, command_fn *command, call *c) {
    stage *s = v->stage;
    stage_enter(s, false);
    uint64_t edition = s->edition;
    stage_leave(s);
    c->reason[0] = 0;
    bool done = command_perform(s, command, c);
    stage_enter(s, false);
    REQUIRE(done || (c->reason[0] && s->edition == edition), c->reason);
    REQUIRE(shelf_room(&s->shelf, NULL) > 0, "the universes exceed the budget");
    if (done && command == command_find("frame"))
        check_frame(v, c);
    stage_leave(s);
}

/* Returns false if it fails for another reason than the budget. */
static bool ask(visit *v, const char *text, size_t size) {
    const char *end = memchr(text, '\n', size);
    words line = words_of(text, end ? (size_t)(end - text) : size);
    char path[2 * LINE + 40];
    (void)snprintf(path, sizeof path, "%s%s", argument_or(&line, "Root", "/" TOKEN "/"), line.text);
    request asked = {argument_or(&line, "Method", "POST"), path,
                     argument_or(&line, "Host", "localhost:80"), argument(&line, "Origin"),
                     argument(&line, "Length")};
    verdict judged = gate_judge(&v->gate, &asked);
    if (judged.refusal)
        return false;
    check_admission(v, &asked, judged);
    call c = {.client = {&line, argument, has_left}};
    if (!judged.command || is_large_frame(judged.command, &c))
        return true;
    REQUIRE(!end || buffer_add(&c.body, end + 1, (size_t)(text + size - end - 1)), "");
    perform(v, judged.command, &c);
    call_release(&c);
    return !c.reason[0] || strstr(c.reason, "the budget");
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    vivace_universe *first = small_universe("auto");
    vivace_options options = {.threads = 1, .memory = BUDGET};
    call opening = {0};
    visit v = {stage_open(&opening, first, "", &options),
               .gate = {.token = TOKEN, .ticket = TICKET, .ticket_valid = true}};
    REQUIRE(v.stage, "");
    vivace_destroy(first);
    const char *end = (const char *)data + size;
    const char *at = size ? memchr(data, '>', size) : NULL;
    for (int i = 0; at && i < MOST_REQUESTS; i++) {
        const char *text = at + 1;
        at = memchr(text, '>', (size_t)(end - text));
        ask(&v, text, (size_t)((at ? at : end) - text));
    }
    /* Whatever came before, a page can be loaded. */
    static const char *const LAST[] = {"pause", "about",
                                       "frame?x=-9&y=-9&shrink=0&width=20&height=20&serial=0"};
    for (size_t i = 0; i < sizeof LAST / sizeof *LAST; i++)
        REQUIRE(ask(&v, LAST[i], strlen(LAST[i])), LAST[i]);
    stage_halt(v.stage);
    stage_close(v.stage);
    return 0;
}
