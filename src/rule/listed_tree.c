/* The text of a @TREE (Tomas Rokicki's format): three settings, and then a node on each line. */
#include <inttypes.h>

#include "base/memory.h"
#include "rule/diagram.h"
#include "rule/section.h"

typedef struct listing {
    vv_section *section;
    unsigned states;
    uint64_t neighbours, promised;
    vv_diagram diagram;
    uint32_t *ids; /* by the node's number in the file */
    uint64_t count;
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

static vivace_status resolve(listing *l, unsigned level, vv_text word, uint64_t number,
                             uint32_t *entry) {
    if (level == 1) {
        *entry = (uint32_t)number + 1;
        return vv_section_check_state(l->section, word, number, l->states);
    }
    if (number >= l->count || vv_diagram_level(&l->diagram, l->ids[number]) != level - 1)
        return VV_BAD_LINE(l->section, "%s is not an earlier node of level %u", vv_quote(word).text,
                           level - 1);
    *entry = l->ids[number];
    return VIVACE_OK;
}

static vivace_status read_node(listing *l, vv_text line) {
    vv_text rest = line;
    uint64_t level = 0;
    uint32_t entries[VV_MAX_STATES];
    bool good =
        vv_word_number(vv_take_word(&rest, ""), &level) && level >= 1 && level <= l->diagram.levels;
    for (unsigned i = 0; i < l->states && good; i++) {
        uint64_t number = 0;
        vv_text word = vv_take_word(&rest, "");
        if ((good = vv_word_number(word, &number)))
            VV_TRY(resolve(l, (unsigned)level, word, number, &entries[i]));
    }
    if (!good || !vv_text_is_empty(rest))
        return VV_BAD_LINE(l->section, "bad node %s: it is a level from 1 to %u and %u numbers",
                           vv_quote(line).text, l->diagram.levels, l->states);
    if (l->count == l->promised)
        return VV_BAD_LINE(l->section, "there are more nodes than num_nodes=%" PRIu64, l->promised);
    l->ids[l->count++] = vv_diagram_node(&l->diagram, (unsigned)level, entries);
    return l->diagram.status;
}

static vivace_status read_lines(listing *l, vv_rule_tree *tree) {
    vv_section *section = l->section;
    vv_text line;
    while (!l->states || !l->neighbours || !l->promised)
        VV_TRY(vv_section_next(section, &line)
                   ? read_setting(l, line)
                   : VV_BAD_LINE(section, "the tree is cut short before its first node"));
    l->diagram = vv_diagram_empty(section->context, l->states, (unsigned)l->neighbours, UINT64_MAX);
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
    if (vv_diagram_level(&l->diagram, root) != l->diagram.levels)
        return VV_BAD_LINE(section, "the last node is the root, and must have level %u",
                           l->diagram.levels);
    return vv_diagram_finish(&l->diagram, root, tree);
}

vivace_status vv_read_listed_tree(vv_section *section, vv_rule_tree *tree) {
    listing l = {.section = section};
    vivace_status status = read_lines(&l, tree);
    vv_diagram_release(&l.diagram);
    vv_release(section->context, l.ids);
    return status;
}
