#include "rule/file.h"

#include "base/memory.h"
#include "rule/compile.h"
#include "rule/section.h"

/* Brian Silverman's rule. A head (1) becomes a tail (2), a tail becomes wire (3), and wire becomes
 * a head beside one or two heads. */
static const char WIREWORLD[] = "@RULE WireWorld\n"
                                "@TABLE\n"
                                "n_states:4\n"
                                "neighborhood:Moore\n"
                                "symmetries:permute\n"
                                "var a={0,2,3}\nvar b={a}\nvar c={a}\nvar d={a}\nvar e={a}\n"
                                "var f={a}\nvar s={a,1}\nvar t={s}\nvar u={s}\nvar v={s}\n"
                                "var w={s}\nvar x={s}\nvar y={s}\nvar z={s}\n"
                                "1,s,t,u,v,w,x,y,z,2\n"
                                "2,s,t,u,v,w,x,y,z,3\n"
                                "3,1,s,a,b,c,d,e,f,1\n"
                                "@COLORS\n"
                                "0 0 0 0\n1 60 140 255\n2 255 70 50\n3 240 190 40\n";

const char *vv_rule_file_built_in(vv_text name) {
    return vv_text_is(name, "WireWorld") ? WIREWORLD : NULL;
}

static void paint_gradient(vv_rule_tree *tree, const uint64_t ends[6]) {
    int steps = VV_MAX((int)tree->states - 2, 1);
    for (int state = 1; state < (int)tree->states; state++) {
        tree->colours[state].given = true;
        for (int i = 0; i < 3; i++)
            tree->colours[state].rgb[i] =
                (uint8_t)((int)ends[i] + ((int)ends[i + 3] - (int)ends[i]) * (state - 1) / steps);
    }
}

/* A line is a state and its colour, or the colours of the first and the last live state. Colours
 * change no result, so any other line is skipped. */
static void read_colours(vv_section section, vv_rule_tree *tree) {
    for (vv_text line; vv_section_next(&section, &line);) {
        uint64_t numbers[6];
        size_t count = 0;
        while (count < VV_COUNT(numbers) &&
               vv_word_number(vv_take_word(&line, ","), &numbers[count]) &&
               numbers[count] <= UINT8_MAX)
            count++;
        if (count == VV_COUNT(numbers))
            paint_gradient(tree, numbers);
        else if (count >= 4 && numbers[0] < tree->states)
            tree->colours[numbers[0]] = (vv_rule_colour){
                true, {(uint8_t)numbers[1], (uint8_t)numbers[2], (uint8_t)numbers[3]}};
    }
}

static vivace_status read_table(vv_section *section, vv_rule_tree *tree) {
    const char *start = section->line;
    vv_transitions transitions = {.context = section->context};
    vivace_status status = vv_read_table(section, &transitions);
    if (status == VIVACE_OK) {
        section->line = start;
        status = vv_compile_table(section->context, vv_transitions_table(&transitions), true, tree);
    }
    vv_transitions_release(&transitions);
    return status;
}

static vivace_status read_transitions(vv_section *section, vv_text kind, vv_rule_tree *tree) {
    const char *start = section->line;
    VV_TRY(vv_text_is(kind, "TABLE") ? read_table(section, tree)
                                     : vv_read_listed_tree(section, tree));
    const uint8_t dead[9] = {0};
    unsigned born = vv_rule_tree_next(tree->entries, tree->root, tree->neighbours, dead, 3);
    if (born == 0)
        return VIVACE_OK;
    section->line = start;
    return VV_FAIL(section->context, VIVACE_UNSUPPORTED,
                   "the rule gives state %u to a dead cell among dead cells, and would fill all of "
                   "space; in a rule file such a cell must stay 0",
                   born);
}

static vivace_status read_sections(vv_section *section, vv_rule_tree *tree) {
    vv_section colours = {0};
    const char *start = section->line;
    for (vv_text heading; vv_section_open(section, &heading);) {
        vv_text kind = vv_take_word(&heading, "");
        if (!tree->entries && (vv_text_is(kind, "TABLE") || vv_text_is(kind, "TREE")))
            VV_TRY(read_transitions(section, kind, tree));
        else if (!colours.context && vv_text_is(kind, "COLORS"))
            colours = *section;
    }
    if (!tree->entries) {
        section->line = start;
        return VV_BAD_LINE(section, "the rule file has neither a @TABLE nor a @TREE");
    }
    if (colours.context)
        read_colours(colours, tree);
    return VIVACE_OK;
}

vivace_status vv_rule_file_compile(vv_context *context, vv_rule_file *file, vv_rule_tree **tree) {
    vv_rule_tree *made = vv_allocate(context, 1, sizeof *made);
    if (!made)
        return VIVACE_NO_MEMORY;
    vv_section section = {context, file->text, file->text.at};
    vivace_status status = file->section
                               ? read_transitions(&section, vv_text_of(file->section), made)
                               : read_sections(&section, made);
    if (status == VIVACE_OK) {
        *tree = made;
        return VIVACE_OK;
    }
    for (vv_text before = {file->text.at, section.line}; !vv_text_is_empty(before); file->line++)
        vv_text_take_line(&before);
    vv_rule_tree_release(context, made);
    return status;
}
