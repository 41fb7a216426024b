#include "rule/diagram.h"

#include <string.h>

#include "base/memory.h"

enum { MAX_ENTRIES = 1 << 26 };

enum { LEVEL_BITS = 8 };

vv_diagram vv_diagram_empty(vv_context *context, unsigned states, unsigned neighbours,
                            uint64_t max_steps) {
    return (vv_diagram){.nodes = {.context = context, .item_size = (states + 1) * sizeof(uint32_t)},
                        .overlays = {.context = context, .item_size = sizeof(uint32_t)},
                        .states = states,
                        .levels = neighbours + 1,
                        .max_steps = max_steps};
}

void vv_diagram_release(vv_diagram *diagram) {
    vv_directory_release(&diagram->nodes);
    vv_directory_release(&diagram->overlays);
}

static uint32_t *entries_of(const vv_diagram *diagram, uint32_t id) {
    return vv_directory_item(&diagram->nodes, id);
}

static bool is_complete(const vv_diagram *diagram, uint32_t id) {
    return entries_of(diagram, id)[diagram->states];
}

unsigned vv_diagram_level(const vv_diagram *diagram, uint32_t id) {
    return diagram->nodes.keys[id].y % (1 << LEVEL_BITS);
}

static bool spend(vv_diagram *diagram, unsigned steps) {
    vv_context *context = diagram->nodes.context;
    diagram->steps += steps;
    if (diagram->status != VIVACE_OK)
        return false;
    if (diagram->steps > diagram->max_steps ||
        (uint64_t)diagram->nodes.count * diagram->states > MAX_ENTRIES)
        diagram->status = VV_FAIL(context, VIVACE_TOO_LARGE, "the rule's tree is too large");
    else
        diagram->status = vv_poll(context);
    return diagram->status == VIVACE_OK;
}

static uint32_t add(vv_diagram *diagram, vv_directory *directory, vv_key key) {
    uint32_t id = vv_directory_add(directory, key);
    if (id == 0)
        diagram->status = VIVACE_NO_MEMORY;
    return id;
}

/* For a node that has just been added. */
static void note_completeness(vv_diagram *diagram, uint32_t id, unsigned level) {
    uint32_t *entries = entries_of(diagram, id);
    bool complete = true;
    for (unsigned i = 0; i < diagram->states && complete; i++)
        complete = entries[i] != 0 && (level == 1 || is_complete(diagram, entries[i]));
    entries[diagram->states] = complete;
}

/* A node's key is its hash, and its level below the number of earlier nodes with that hash. */
uint32_t vv_diagram_node(vv_diagram *diagram, unsigned level, const uint32_t *entries) {
    size_t size = diagram->states * sizeof *entries;
    uint64_t hash = 0;
    uint32_t any = 0;
    for (unsigned i = 0; i < diagram->states; i++) {
        hash = (hash << 23 | hash >> 41) + entries[i] * 0x9E3779B97F4A7C15U;
        any |= entries[i];
    }
    for (vv_key key = {(int64_t)hash, level};
         spend(diagram, diagram->states + VV_STEPS_PER_LOOKUP) && any; key.y += 1 << LEVEL_BITS) {
        uint32_t count = diagram->nodes.count;
        uint32_t id = add(diagram, &diagram->nodes, key);
        if (diagram->nodes.count > count) {
            memcpy(entries_of(diagram, id), entries, size);
            note_completeness(diagram, id, level);
            return id;
        }
        if (id && memcmp(entries_of(diagram, id), entries, size) == 0)
            return id;
    }
    return 0;
}

uint32_t vv_diagram_any(vv_diagram *diagram, unsigned level, uint32_t entry) {
    uint32_t entries[VV_MAX_STATES];
    for (unsigned i = 0; i < diagram->states; i++)
        entries[i] = entry;
    return vv_diagram_node(diagram, level, entries);
}

static uint32_t overlay_entries(vv_diagram *diagram, uint32_t first, uint32_t second) {
    unsigned level = vv_diagram_level(diagram, first);
    uint32_t entries[VV_MAX_STATES];
    uint32_t upper = 0;
    uint32_t lower = 0;
    uint32_t merged = 0;
    for (unsigned i = 0; i < diagram->states; i++) {
        if (upper != entries_of(diagram, first)[i] || lower != entries_of(diagram, second)[i]) {
            upper = entries_of(diagram, first)[i];
            lower = entries_of(diagram, second)[i];
            merged = level > 1 ? vv_diagram_overlay(diagram, upper, lower) : upper ? upper : lower;
        }
        entries[i] = merged;
    }
    return vv_diagram_node(diagram, level, entries);
}

uint32_t vv_diagram_overlay(vv_diagram *diagram, uint32_t first, uint32_t second) {
    if (first == 0)
        return second;
    if (second == 0 || second == first || is_complete(diagram, first))
        return first;
    if (!spend(diagram, VV_STEPS_PER_LOOKUP))
        return 0;
    uint32_t known = add(diagram, &diagram->overlays, (vv_key){first, second});
    if (known == 0)
        return 0;
    uint32_t id = *(uint32_t *)vv_directory_item(&diagram->overlays, known);
    if (id == 0)
        id = overlay_entries(diagram, first, second);
    return *(uint32_t *)vv_directory_item(&diagram->overlays, known) = id;
}

uint32_t vv_diagram_unchanged(vv_diagram *diagram, unsigned top) {
    uint32_t entries[VV_MAX_STATES];
    for (unsigned i = 0; i < diagram->states; i++)
        entries[i] = i + 1;
    uint32_t id = vv_diagram_node(diagram, 1, entries);
    for (unsigned level = 2; level <= top; level++)
        id = vv_diagram_any(diagram, level, id);
    return id;
}

/* Gives each node under `id` its place, as the index after its last entry. */
static void place(const vv_diagram *diagram, uint32_t id, uint32_t *ends, uint32_t *size) {
    if (ends[id] != 0)
        return;
    ends[id] = *size += diagram->states;
    for (unsigned i = 0; i < diagram->states && vv_diagram_level(diagram, id) > 1; i++)
        place(diagram, entries_of(diagram, id)[i], ends, size);
}

static void copy_entries(const vv_diagram *diagram, const uint32_t *ends, uint32_t *to) {
    unsigned states = diagram->states;
    for (uint32_t id = 1; id < diagram->nodes.end; id++)
        for (unsigned i = 0; i < states && ends[id] != 0; i++) {
            uint32_t entry = entries_of(diagram, id)[i];
            to[ends[id] - states + i] =
                vv_diagram_level(diagram, id) > 1 ? ends[entry] - states : entry - 1;
        }
}

vivace_status vv_diagram_finish(vv_diagram *diagram, uint32_t root, vv_rule_tree *tree) {
    vv_context *context = diagram->nodes.context;
    root = vv_diagram_overlay(diagram, root, vv_diagram_unchanged(diagram, diagram->levels));
    VV_TRY(diagram->status);
    uint32_t *ends = vv_allocate(context, diagram->nodes.end, sizeof *ends);
    if (!ends)
        return VIVACE_NO_MEMORY;
    tree->states = diagram->states;
    tree->neighbours = diagram->levels - 1;
    tree->root = tree->size = 0;
    place(diagram, root, ends, &tree->size);
    tree->entries = vv_allocate(context, tree->size + VV_MAX_STATES, sizeof *tree->entries);
    if (tree->entries)
        copy_entries(diagram, ends, tree->entries);
    vv_release(context, ends);
    return tree->entries ? VIVACE_OK : VIVACE_NO_MEMORY;
}
