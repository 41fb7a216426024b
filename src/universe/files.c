/* Loading and saving a universe. */
#include <fcntl.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "base/memory.h"
#include "engine/cluster/cluster.h"
#include "io/apgcode.h"
#include "io/formats.h"
#include "io/notes.h"
#include "io/rule_files.h"
#include "io/system.h"
#include "io/target.h"
#include "universe/universe.h"

vivace_status vv_blame(vv_context *context, const char *path, vivace_status status) {
    if (status != VIVACE_OK && status != VIVACE_CANCELLED)
        vv_explain(context, "%s: %s", vv_quote_name(path).text, context->message);
    return status;
}

/* Cells that were dealt out while they were read join the rest in the engine, or are dropped. */
static vivace_status finish_dealing(vivace_universe *universe, vivace_status status) {
    if (!vv_cluster_has_dealt(&universe->context))
        return status;
    if (status == VIVACE_OK && (status = vv_driver_prepare(&universe->driver, 1)) != VIVACE_OK)
        vv_cells_release(&universe->driver.pattern.cells);
    vv_cluster_forget(&universe->context);
    return status;
}

static vivace_status load(vivace_universe *universe, vv_input input, const char *name,
                          const char *path, const char *rule) {
    vv_context *context = &universe->context;
    vv_rule parsed;
    if (rule)
        VV_TRY(vv_rule_parse(context, rule, strlen(rule), &parsed));
    vv_rule_places places = {.folder = universe->rules_dir, .pattern = path};
    vv_pattern pattern;
    vv_pattern_init(&pattern, context);
    input.drain = context->member ? vv_cluster_deal : NULL;
    vivace_status status =
        vv_read_pattern(context, input, name, rule ? &parsed : NULL, places, &pattern);
    status = vv_universe_adopt(universe, &pattern, status);
    return context->member ? finish_dealing(universe, status) : status;
}

vivace_status vivace_load_fd(vivace_universe *universe, int descriptor, const char *name,
                             const char *rule) {
    return load(universe, (vv_input){.descriptor = descriptor}, name ? name : "<input>", NULL,
                rule);
}

vivace_status vivace_load(vivace_universe *universe, const char *path, const char *rule) {
    vv_context *context = &universe->context;
    if (vv_is_apgcode(vv_text_of(path)) && access(path, F_OK) != 0)
        return load(universe, (vv_input){.memory = vv_text_of(path)}, path, NULL, rule);
    int descriptor = -1;
    VV_TRY(vv_blame(context, path, vv_open(context, path, O_RDONLY, &descriptor)));
    vivace_status status = load(universe, (vv_input){.descriptor = descriptor}, path, path, rule);
    (void)close(descriptor);
    return status;
}

vivace_status vivace_load_memory(vivace_universe *universe, const void *data, size_t size,
                                 const char *rule) {
    const char *start = size > 0 ? data : "";
    return load(universe, (vv_input){.memory = {start, start + size}}, "<memory>", NULL, rule);
}

vivace_status vivace_set_comments(vivace_universe *universe, const char *comments, size_t size) {
    vv_pattern *pattern = &universe->driver.pattern;
    if (size > 0) {
        VV_TRY(vv_check_comments(&universe->context, (vv_text){comments, comments + size}));
        /* This moves nothing if the text is a part of the present comments. */
        char *room = vv_enlarge(&universe->context, pattern->comments, size, 1);
        if (!room)
            return VIVACE_NO_MEMORY;
        pattern->comments = memmove(room, comments, size);
    }
    pattern->comments_size = size;
    return VIVACE_OK;
}

static vivace_status read_strip(void *driver, vv_rect rect, vv_blocks *blocks) {
    return vv_driver_read(driver, rect, blocks);
}

static vivace_status save_in_strips(vv_driver *driver, vv_output *output, vv_format format) {
    vivace_box box;
    vivace_int population;
    VV_TRY(driver->engine->type->bounds(driver->engine, &box));
    VV_TRY(driver->engine->type->population(driver->engine, &population));
    vv_strips strips = {read_strip, driver, VV_NOWHERE, vv_int_to_double(&population), VV_REACH};
    vv_rect_of_box(&box, &strips.bounds);
    if (driver->context->member)
        strips.tallest = VV_ZONE;
    return vv_write_pattern(driver->context, output, format, &driver->pattern, &strips);
}

static vivace_status check_format(vivace_universe *universe, vv_format format) {
    vv_context *context = &universe->context;
    if (context->member && !vv_format_has_rows(format))
        return VV_FAIL(
            context, VIVACE_UNSUPPORTED,
            "a cluster cannot save .mc, which needs the whole grid on one rank; use .rle");
    return vv_format_check_rule(context, format, &universe->driver.pattern.rule);
}

/* Rows need no whole copy, so they can be saved even when the engine has filled the budget. */
static vivace_status save(vivace_universe *universe, vv_output *output, vv_format format) {
    vv_engine *engine = universe->driver.engine;
    vv_pattern *pattern = &universe->driver.pattern;
    VV_TRY(check_format(universe, format));
    if (engine && !engine->type->takes_tree && vv_format_has_rows(format))
        return save_in_strips(&universe->driver, output, format);
    VV_TRY(vv_universe_lend(universe));
    vivace_status status = vv_write_pattern(&universe->context, output, format, pattern, NULL);
    vv_universe_end_loan(universe);
    return status;
}

/* A stream, such as /dev/stdout, needs no extension. */
static vivace_status plan_save(vivace_universe *universe, const char *path, vv_target *target,
                               vv_format *format) {
    vv_context *context = &universe->context;
    VV_TRY(vv_target_find(target, context, path));
    vivace_status status = vv_format_of_path(context, path, format);
    if (status == VIVACE_BAD_ARGUMENT && target->is_stream)
        return vv_format_named(context, "rle", format);
    VV_TRY(status);
    return check_format(universe, *format);
}

vivace_status vivace_check_save(vivace_universe *universe, const char *path) {
    vv_target target;
    vv_format format;
    vv_context *context = &universe->context;
    return vv_blame(context, path, plan_save(universe, path, &target, &format));
}

static vivace_status save_to_path(vivace_universe *universe, const char *path) {
    vv_target target;
    vv_format format;
    VV_TRY(plan_save(universe, path, &target, &format));
    VV_TRY(vv_target_open(&target));
    vv_output output = {.descriptor = target.descriptor};
    return vv_target_close(&target, save(universe, &output, format));
}

vivace_status vivace_save(vivace_universe *universe, const char *path) {
    return vv_blame(&universe->context, path, save_to_path(universe, path));
}

static vivace_status save_bytes(vv_context *context, const char *path, const char *data,
                                size_t size) {
    vv_target target;
    VV_TRY(vv_target_find(&target, context, path));
    if (!data)
        return VIVACE_OK;
    VV_TRY(vv_target_open(&target));
    return vv_target_close(&target,
                           vv_write_all(context, target.descriptor, (vv_text){data, data + size}));
}

vivace_status vivace_save_bytes(vivace_universe *universe, const char *path, const void *data,
                                size_t size) {
    return vv_blame(&universe->context, path, save_bytes(&universe->context, path, data, size));
}

vivace_status vivace_save_fd(vivace_universe *universe, int descriptor, const char *format) {
    vv_format found;
    VV_TRY(vv_format_named(&universe->context, format, &found));
    return save(universe, &(vv_output){.descriptor = descriptor}, found);
}

vivace_status vivace_save_memory(vivace_universe *universe, const char *format, char **data,
                                 size_t *size) {
    vv_format found;
    VV_TRY(vv_format_named(&universe->context, format, &found));
    vv_output output = {.in_memory = true};
    vivace_status status = save(universe, &output, found);
    if (status != VIVACE_OK) {
        free(output.data);
        return status;
    }
    *data = output.data;
    *size = output.size;
    return VIVACE_OK;
}
