/* The text of a @TREE (Tomas Rokicki's format): three settings, and then a node on each line. */
#include <inttypes.h>

#include "base/memory.h"
#include "rule/lists.h"
#include "rule/section.h"

typedef struct listing {
    vv_section *section;
    unsigned states, levels;
    uint64_t neighbours, promised;
    vv_lists nodes; /* a level and its entries, which are ids or new states */
    uint32_t *ids;  /* by the node's number in the file */
    uint64_t count;
    vv_words entries;
} listing;

static vivace_status read_setting(listing *l, vv_text line) {
    vv_text value = line;
    if (vv_take_setting(&value, "num_states"))
        return vv_section_states(l->section, value, &l->states);
    if (vv_take_setting(&value, "num_neighbors") && vv_word_number(value, &l->neighbours) &&
        (l->neighbours == 4 || l->neighbours == 8))
        return VIVACE_OK;
    if (vv_take_setting(&value, "num_nodes") && vv_word_number(value, &l->promised) && l->promised)
        return VIVACE_OK;
    return VV_BAD_LINE(l->section,
                       "unexpected %s: a tree starts with num_states=, num_neighbors= (4 or 8) "
                       "and num_nodes=",
                       vv_quote(line).text);
}

static unsigned level_of(const listing *l, uint32_t id) {
    return vv_list_words(&l->nodes, id)[0];
}

static vivace_status resolve(listing *l, unsigned level, vv_text word, uint64_t number,
                             uint32_t *entry) {
    if (level == 1) {
        *entry = (uint32_t)number;
        return number < l->states ? VIVACE_OK
                                  : vv_section_refuse_state(l->section, word, l->states);
    }
    if (number >= l->count || level_of(l, l->ids[number]) != level - 1)
        return VV_BAD_LINE(l->section, "%s is not an earlier node of level %u", vv_quote(word).text,
                           level - 1);
    *entry = l->ids[number];
    return VIVACE_OK;
}

static vivace_status read_node(listing *l, vv_text line) {
    vv_text rest = line;
    uint64_t level = 0;
    vv_context *context = l->section->context;
    uint32_t *node = vv_lists_draft(context, &l->nodes, 1 + l->states);
    if (!node)
        return VIVACE_NO_MEMORY;
    bool good = vv_word_number(vv_take_word(&rest, ""), &level) && level >= 1 && level <= l->levels;
    for (unsigned i = 0; i < l->states && good; i++) {
        uint64_t number = 0;
        vv_text word = vv_take_word(&rest, "");
        if ((good = vv_word_number(word, &number)))
            VV_TRY(resolve(l, (unsigned)level, word, number, &node[1 + i]));
    }
    if (!good || !vv_text_is_empty(rest))
        return VV_BAD_LINE(l->section, "bad node %s: it is a level from 1 to %u and %u numbers",
                           vv_quote(line).text, l->levels, l->states);
    if (l->count == l->promised)
        return VV_BAD_LINE(l->section, "there are more nodes than num_nodes=%" PRIu64, l->promised);
    node[0] = (uint32_t)level;
    if (!(l->ids[l->count++] = vv_lists_add(context, &l->nodes, 1 + l->states)))
        return VIVACE_NO_MEMORY;
    return vv_poll(context);
}

/* Copies the nodes that are used, in the order that a table's have, and notes their indices. */
static uint32_t place(listing *l, uint32_t id) {
    const uint32_t *node = vv_list_words(&l->nodes, id);
    uint32_t at = *vv_list_note(&l->nodes, id) = l->entries.size;
    l->entries.size += l->states;
    for (unsigned state = 0; state < l->states; state++) {
        uint32_t entry = node[1 + state];
        if (node[0] > 1)
            entry =
                *vv_list_note(&l->nodes, entry) ? *vv_list_note(&l->nodes, entry) : place(l, entry);
        l->entries.at[at + state] = entry;
    }
    return at;
}

static vivace_status read_lines(listing *l, vv_rule_tree *tree) {
    vv_section *section = l->section;
    vv_text line;
    while (!l->states || !l->neighbours || !l->promised)
        VV_TRY(vv_section_next(section, &line)
                   ? read_setting(l, line)
                   : VV_BAD_LINE(section, "the tree is cut short before its first node"));
    l->levels = (unsigned)l->neighbours + 1;
    l->ids = vv_allocate(section->context, VV_MIN(l->promised, vv_text_size(section->rest)),
                         sizeof *l->ids);
    if (!l->ids)
        return VIVACE_NO_MEMORY;
    while (vv_section_next(section, &line))
        VV_TRY(read_node(l, line));
    if (l->count < l->promised)
        return VV_BAD_LINE(section,
                           "the tree is cut short: it has %" PRIu64 " of %" PRIu64 " nodes",
                           l->count, l->promised);
    uint32_t root = l->ids[l->count - 1];
    if (level_of(l, root) != l->levels)
        return VV_BAD_LINE(section, "the last node is the root, and must have level %u", l->levels);
    if (!vv_words_room(section->context, &l->entries, l->nodes.count * l->states + VV_MAX_STATES))
        return VIVACE_NO_MEMORY;
    place(l, root);
    vv_rule_tree_adopt(tree, l->states, l->levels - 1, l->entries.at, l->entries.size);
    return VIVACE_OK;
}

vivace_status vv_read_listed_tree(vv_section *section, vv_rule_tree *tree) {
    listing l = {.section = section};
    vivace_status status = read_lines(&l, tree);
    vv_lists_release(section->context, &l.nodes);
    vv_release(section->context, l.ids);
    return status;
}
