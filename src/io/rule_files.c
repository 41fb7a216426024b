#include "io/rule_files.h"

#include <errno.h>
#include <fcntl.h>
#include <inttypes.h>
#include <limits.h>
#include <stdio.h>
#include <unistd.h>

#include "base/memory.h"
#include "io/caps.h"
#include "io/reader.h"
#include "rule/von_neumann.h"

static const struct {
    const char *extension, *section;
} KINDS[] = {{".rule", NULL}, {".table", "TABLE"}, {".tree", "TREE"}};

vv_text vv_rule_name(const vv_rule *rule) {
    if (rule->common_name[0])
        return vv_text_of(rule->common_name);
    return (vv_text){rule->text, strchrnul(rule->text, ':')};
}

bool vv_opens_rule_file(vv_text text, const vv_rule *rule) {
    vv_text line = vv_first_line(text);
    vv_text name = vv_rule_name(rule);
    if ((rule->family != VV_TREE && !rule->common_name[0]) || !vv_text_take(&line, "@RULE"))
        return false;
    vv_text_take_last(&line, "[/code]");
    line = vv_text_trim(line);
    line = vv_text_take_until(&line, " \t");
    return vv_text_size(line) == vv_text_size(name) &&
           memcmp(line.at, name.at, vv_text_size(name)) == 0;
}

bool vv_rule_is_built_in(const vv_rule *rule) {
    return vv_rule_file_built_in(vv_rule_name(rule)) || vv_von_neumann_name(vv_rule_name(rule));
}

vivace_status vv_check_rule_file_size(vv_context *context, size_t size) {
    if (size <= VV_MAX_RULE_FILE)
        return VIVACE_OK;
    return VV_FAIL(context, VIVACE_TOO_LARGE, "the rule file passes the limit of %d MiB",
                   VV_MAX_RULE_FILE >> 20);
}

/* Keeps the file in the form that an RLE file embeds, whatever its first line was. */
static vivace_status keep_file(vv_context *context, const vv_rule_file *file, vv_text name,
                               vv_rule_tree *tree) {
    vv_text body = file->text;
    vv_text_skip_blanks(&body);
    bool named = vv_text_take(&body, "@RULE");
    if (named)
        body.at = vv_first_line(body).end;
    size_t room = vv_text_size(name) + vv_text_size(body) + sizeof "@RULE \n@TABLE\n";
    if (!(tree->file = vv_allocate(context, room, 1)))
        return VIVACE_NO_MEMORY;
    size_t head = (size_t)snprintf(tree->file, room, "@RULE %.*s%s%s%s", (int)vv_text_size(name),
                                   name.at, file->section ? "\n@" : "",
                                   file->section ? file->section : "", named ? "" : "\n");
    memcpy(tree->file + head, body.at, vv_text_size(body));
    tree->file_size = head + vv_text_size(body);
    return VIVACE_OK;
}

static vivace_status compile(vv_context *context, vv_rule_file *file, bool keep, vv_rule *rule) {
    vv_rule_tree *tree = NULL;
    VV_TRY(vv_rule_file_compile(context, file, &tree));
    if (keep && keep_file(context, file, vv_rule_name(rule), tree) != VIVACE_OK) {
        vv_rule_tree_release(context, tree);
        return VIVACE_NO_MEMORY;
    }
    rule->tree = tree;
    rule->states = tree->states;
    return VIVACE_OK;
}

/* Most files are read where they lie, in the source's buffer. Others are gathered in `whole`. */
static vivace_status read_whole(vv_source *source, vv_buffer *whole, vv_text *text) {
    do {
        VV_TRY(vv_source_fill(source, VV_SOURCE_CAPACITY - VV_LONGEST_CHARACTER));
        *text = source->text;
        if (source->ended && whole->size == 0)
            return VIVACE_OK;
        VV_TRY(vv_check_rule_file_size(source->context, whole->size + vv_text_size(*text)));
        VV_TRY(vv_buffer_add(source->context, whole, *text));
        source->text.at = source->text.end;
    } while (!source->ended);
    *text = (vv_text){whole->data, whole->data + whole->size};
    return VIVACE_OK;
}

static vivace_status load_file(vv_context *context, const char *path, const char *section,
                               bool keep, vv_rule *rule) {
    vv_source source = {.context = context};
    vv_buffer whole = {0};
    vv_rule_file file = {.section = section, .line = 1};
    int descriptor = -1;
    vivace_status status = vv_open(context, path, O_RDONLY, &descriptor);
    if (status == VIVACE_OK) {
        status = vv_source_open(&source, context, (vv_input){.descriptor = descriptor});
        if (status == VIVACE_OK)
            status = read_whole(&source, &whole, &file.text);
        (void)close(descriptor);
    }
    if (status == VIVACE_OK) {
        status = compile(context, &file, keep, rule);
        if (status != VIVACE_OK && status != VIVACE_CANCELLED)
            vv_explain(context, "%s:%" PRIu64 ": %s", vv_quote_name(path).text, file.line,
                       context->message);
    } else if (status != VIVACE_CANCELLED) {
        vv_explain(context, "%s: %s", vv_quote_name(path).text, context->message);
    }
    vv_source_close(&source);
    vv_release(context, whole.data);
    return status;
}

/* Leaves the rule without a tree if the folder has no file for it. */
static vivace_status search(vv_context *context, vv_text folder, bool keep, vv_rule *rule) {
    vv_text name = vv_rule_name(rule);
    bool closed = vv_text_is_empty(folder) || folder.end[-1] == '/';
    for (size_t i = 0; i < VV_COUNT(KINDS); i++) {
        char path[PATH_MAX];
        if (snprintf(path, sizeof path, "%.*s%s%.*s%s", (int)vv_text_size(folder), folder.at,
                     closed ? "" : "/", (int)vv_text_size(name), name.at,
                     KINDS[i].extension) >= (int)sizeof path)
            break;
        if (access(path, F_OK) == 0 || errno == EACCES)
            return load_file(context, path, KINDS[i].section, keep, rule);
    }
    return VIVACE_OK;
}

static vv_text folder_of(const char *path) {
    const char *slash = strrchr(path, '/');
    return (vv_text){path, slash ? slash + 1 : path};
}

static vivace_status refuse_missing(vv_context *context, vv_rule_places places, vv_text name) {
    vv_explain(context, "unknown rule %s: it is not built in", vv_quote(name).text);
    if (places.embedded)
        vv_explain(context, "%s, nor embedded in the pattern", context->message);
    if (places.folder || places.pattern)
        vv_explain(context, "%s, and there is no .rule, .table or .tree file of that name",
                   context->message);
    if (places.folder)
        vv_explain(context, "%s in %s%s", context->message, vv_quote_name(places.folder).text,
                   places.pattern ? " or" : "");
    if (places.pattern)
        vv_explain(context, "%s beside %s", context->message, vv_quote_name(places.pattern).text);
    if (!places.folder)
        vv_explain(context, "%s; name a folder of rule files with --rules, or another rule with -r",
                   context->message);
    return VIVACE_BAD_INPUT;
}

/* Leaves the rule without a tree if no place has a file for it. */
static vivace_status search_places(vv_context *context, vv_rule_places places, vv_rule *rule) {
    if (places.embedded && vv_opens_rule_file(places.embedded->text, rule))
        return compile(context, places.embedded, true, rule);
    /* Without its file, a common name would reopen as another rule. */
    if (places.folder)
        VV_TRY(search(context, vv_text_of(places.folder), rule->common_name[0], rule));
    if (places.pattern && !rule->tree)
        VV_TRY(search(context, folder_of(places.pattern), true, rule));
    return VIVACE_OK;
}

/* A file takes over a common name, as in Golly, unless it only spells that rule out. The cells
 * have by now been read for the common rule's states, so it must have as many. */
static vivace_status prefer_file(vv_context *context, vv_rule_places places, vv_rule *rule) {
    vv_rule found = *rule;
    VV_TRY(search_places(context, places, &found));
    if (!found.tree)
        return VIVACE_OK;
    vv_map map = found.states == 2 ? vv_rule_tree_map(found.tree) : (vv_map){0};
    bool same = found.states == 2 && memcmp(&map, &rule->maps[0], sizeof map) == 0;
    if (found.states == rule->states && !same) {
        *rule = (vv_rule){
            .family = VV_TREE, .states = found.states, .grid = found.grid, .tree = found.tree};
        stpcpy(stpcpy(rule->text, found.common_name), strchrnul(found.text, ':'));
        return VIVACE_OK;
    }
    vv_rule_tree_release(context, found.tree);
    if (found.states == rule->states)
        return VIVACE_OK;
    return VV_FAIL(context, VIVACE_BAD_INPUT,
                   "%s is the common name of %s, and also of a rule file with %u states; rename "
                   "that, or write the rule out",
                   vv_quote(vv_rule_name(rule)).text, rule->text, found.states);
}

vivace_status vv_rule_load(vv_context *context, vv_rule_places places, vv_rule *rule) {
    if (rule->common_name[0])
        return prefer_file(context, places, rule);
    if (rule->family != VV_TREE || rule->tree)
        return VIVACE_OK;
    vv_text name = vv_rule_name(rule);
    if (vv_von_neumann_name(name)) {
        VV_TRY(vv_von_neumann_compile(context, name, &rule->tree));
        rule->states = rule->tree->states;
        return VIVACE_OK;
    }
    VV_TRY(search_places(context, places, rule));
    if (rule->tree)
        return VIVACE_OK;
    const char *built_in = vv_rule_file_built_in(name);
    if (built_in)
        return compile(context, &(vv_rule_file){vv_text_of(built_in), NULL, 1}, false, rule);
    VV_TRY(vv_rule_check_near_miss(context, rule));
    return refuse_missing(context, places, name);
}

void vv_write_rule_file(vv_sink *sink, const char *mark, const vv_rule *rule) {
    if (!rule->tree || !rule->tree->file)
        return;
    vv_text rest = {rule->tree->file, rule->tree->file + rule->tree->file_size};
    while (!vv_text_is_empty(rest)) {
        vv_text line = vv_text_take_line(&rest);
        vv_sink_put(sink, mark);
        vv_sink_put_text(sink, line);
        vv_sink_put(sink, "\n");
    }
}
