/* The text of a @TABLE (Tim Hutton's format): settings, variables and transitions. */
#include <stdlib.h>
#include <string.h>

#include "rule/section.h"
#include "rule/transitions.h"

/* docs/limits.md states these. */
enum { MAX_VARIABLES = 1 << 16, MAX_TRANSITIONS = 1 << 20 };

enum { MAX_STATES_WITHOUT_COMMAS = 10 };

typedef struct variable {
    vv_text name;
    vv_state_set set;
    unsigned count;
    uint8_t values[VV_MAX_STATES]; /* as listed, which decides between matches of one line */
} variable;

typedef struct table {
    vv_section *section;
    unsigned states;
    vv_text symmetry; /* which may come before the neighbourhood */
    vv_directory variables;
    bool counting;   /* the transitions, without adding them */
    uint64_t chains; /* that they come to */
    vv_transitions transitions;
} table;

/* A variable or, if that is NULL, a state. */
typedef struct entry {
    const variable *variable;
    unsigned state;
} entry;

static int compare_names(vv_text a, vv_text b) {
    int order = memcmp(a.at, b.at, VV_MIN(vv_text_size(a), vv_text_size(b)));
    return order ? order
                 : (vv_text_size(a) > vv_text_size(b)) - (vv_text_size(a) < vv_text_size(b));
}

/* The name's variable or NULL, and the key where it is or belongs: a hash, and a count of the
 * earlier names with that hash. */
static const variable *find_variable(const table *t, vv_text name, vv_key *key) {
    uint64_t hash = 0;
    for (const char *at = name.at; at < name.end; at++)
        hash = (hash ^ hash >> 29 ^ (unsigned char)*at) * 0x9E3779B97F4A7C15U;
    *key = (vv_key){(int64_t)hash, 0};
    for (uint32_t id; (id = vv_directory_find(&t->variables, *key)); key->y++) {
        const variable *found = vv_directory_item(&t->variables, id);
        if (compare_names(found->name, name) == 0)
            return found;
    }
    return NULL;
}

static vivace_status read_entry(table *t, vv_text word, entry *read) {
    uint64_t state = 0;
    *read = (entry){find_variable(t, word, &(vv_key){0}), 0};
    if (read->variable)
        return VIVACE_OK;
    if (!vv_word_number(word, &state))
        return VV_BAD_LINE(t->section, "%s is neither a state nor a variable that has been defined",
                           vv_quote(word).text);
    read->state = (unsigned)state;
    return vv_section_check_state(t->section, word, state, t->states);
}

static void add_value(variable *to, unsigned state) {
    if (!vv_state_set_has(&to->set, state))
        to->values[to->count++] = (uint8_t)state;
    vv_state_set_add(&to->set, state);
}

static vivace_status read_variable(table *t, vv_text line, vv_text rest) {
    static const char SEPARATORS[] = "={,}";
    variable defined = {.name = vv_take_word(&rest, SEPARATORS)};
    for (vv_text word; !vv_text_is_empty(word = vv_take_word(&rest, SEPARATORS));) {
        entry member;
        VV_TRY(read_entry(t, word, &member));
        if (!member.variable)
            add_value(&defined, member.state);
        for (unsigned i = 0;
             member.variable && i < member.variable->count && defined.count < t->states; i++)
            add_value(&defined, member.variable->values[i]);
    }
    if (defined.count == 0)
        return VV_BAD_LINE(t->section, "bad variable %s: it looks like var a={0,1,2}",
                           vv_quote(line).text);
    vv_key key;
    if (!find_variable(t, defined.name, &key) && t->variables.count == MAX_VARIABLES)
        return VV_FAIL(t->section->context, VIVACE_TOO_LARGE,
                       "the table passes the limit of %d variables", MAX_VARIABLES);
    uint32_t id = vv_directory_add(&t->variables, key);
    if (id == 0)
        return VIVACE_NO_MEMORY;
    *(variable *)vv_directory_item(&t->variables, id) = defined;
    return VIVACE_OK;
}

/* Text after the last entry is a remark, unless it could be one more entry. */
static vivace_status read_entries(table *t, vv_text line, entry *entries, unsigned count) {
    vv_text rest = line;
    vv_text digits = vv_text_take_any(&(vv_text){line.at, line.end}, "0123456789");
    bool packed = t->states <= MAX_STATES_WITHOUT_COMMAS && vv_text_size(digits) >= count;
    for (unsigned i = 0; i < count && !vv_text_is_empty(rest); i++) {
        vv_text word = packed ? (vv_text){rest.at, rest.at + 1} : vv_take_word(&rest, ",");
        rest.at = word.end;
        if (vv_text_is_empty(word) || (i + 1 < count && vv_text_is_empty(rest)))
            break;
        VV_TRY(read_entry(t, word, &entries[i]));
        if (i + 1 < count)
            continue;
        word = vv_take_word(&rest, ",");
        if (!vv_word_number(word, &(uint64_t){0}) && !find_variable(t, word, &(vv_key){0}))
            return VIVACE_OK;
    }
    return VV_BAD_LINE(t->section,
                       "bad transition %s: with the neighborhood %s it has %u entries, for the "
                       "cell, its neighbours and the new state",
                       vv_quote(line).text, t->transitions.neighbourhood->name, count);
}

/* The variables that occur more than once, and their current values. As in Golly, the first in
 * byte order runs through its values fastest. */
typedef struct binding {
    const variable *variable;
    unsigned index;
} binding;

static int compare_bindings(const void *a, const void *b) {
    return compare_names(((const binding *)a)->variable->name,
                         ((const binding *)b)->variable->name);
}

static unsigned find_bindings(const entry *entries, unsigned count, binding *bindings) {
    unsigned bound = 0;
    for (unsigned i = 0; i < count; i++) {
        unsigned earlier = 0;
        for (unsigned j = 0; j < i; j++)
            earlier += entries[j].variable == entries[i].variable;
        if (entries[i].variable && earlier == 1)
            bindings[bound++] = (binding){entries[i].variable, 0};
    }
    qsort(bindings, bound, sizeof *bindings, compare_bindings);
    return bound;
}

static bool next_values(binding *bindings, unsigned bound) {
    for (unsigned i = 0; i < bound; i++) {
        if (++bindings[i].index < bindings[i].variable->count)
            return true;
        bindings[i].index = 0;
    }
    return false;
}

/* Turns a variable that has just one value now into that state. */
static entry resolve(entry given, const binding *bindings, unsigned bound) {
    for (unsigned i = 0; i < bound && given.variable; i++)
        if (bindings[i].variable == given.variable)
            return (entry){NULL, bindings[i].variable->values[bindings[i].index]};
    return given.variable && given.variable->count == 1 ? (entry){NULL, given.variable->values[0]}
                                                        : given;
}

static vivace_status count_chains(table *t, const binding *bindings, unsigned bound) {
    uint64_t chains = vv_symmetry_size(t->transitions.symmetry);
    for (unsigned i = 0; i < bound; i++)
        chains *= bindings[i].variable->count;
    if ((t->chains += chains) <= MAX_TRANSITIONS)
        return VIVACE_OK;
    return VV_FAIL(t->section->context, VIVACE_TOO_LARGE,
                   "with its symmetries and repeated variables written out, the table passes "
                   "the limit of %d transitions",
                   MAX_TRANSITIONS);
}

static vivace_status read_transition(table *t, vv_text line) {
    unsigned inputs = t->transitions.neighbourhood->ring + 1;
    entry entries[VV_MAX_INPUTS + 1] = {0};
    binding bindings[VV_MAX_INPUTS];
    VV_TRY(read_entries(t, line, entries, inputs + 1));
    unsigned bound = find_bindings(entries, inputs + 1, bindings);
    const variable *loose = resolve(entries[inputs], bindings, bound).variable;
    if (loose)
        return VV_BAD_LINE(t->section,
                           "the new state %s is a variable that is not among the inputs",
                           vv_quote(loose->name).text);
    if (t->counting)
        return count_chains(t, bindings, bound);
    do {
        vv_state_set sets[VV_MAX_INPUTS] = {0};
        for (unsigned i = 0; i < inputs; i++) {
            entry input = resolve(entries[i], bindings, bound);
            if (input.variable)
                sets[i] = input.variable->set;
            else
                vv_state_set_add(&sets[i], input.state);
        }
        VV_TRY(vv_transitions_add(&t->transitions, sets,
                                  resolve(entries[inputs], bindings, bound).state));
    } while (next_values(bindings, bound));
    return VIVACE_OK;
}

/* Golly applies the last of each setting to the whole table, and other programs to what follows
 * it, so none may change once the table has begun. */
static vivace_status read_setting(table *t, vv_text line, bool *found) {
    vv_context *context = t->section->context;
    vv_transitions *transitions = &t->transitions;
    const vv_symmetry *symmetry = transitions->symmetry;
    vv_text value = line;
    if (vv_take_setting(&value, "n_states"))
        VV_TRY(vv_section_states(t->section, value, &t->states));
    else if (vv_take_setting(&value, "neighborhood") || vv_take_setting(&value, "neighbourhood"))
        VV_TRY(vv_neighbourhood_named(context, value, &transitions->neighbourhood));
    else if (vv_take_setting(&value, "symmetries"))
        t->symmetry = value;
    else
        *found = false;
    if (*found && transitions->neighbourhood && t->symmetry.at)
        VV_TRY(vv_symmetry_named(context, transitions->neighbourhood, t->symmetry,
                                 &transitions->symmetry));
    if (transitions->diagram.states != 0 &&
        (t->states != transitions->diagram.states || transitions->symmetry != symmetry))
        return VV_BAD_LINE(t->section, "%s changes a setting in the middle of the table",
                           vv_quote(line).text);
    return VIVACE_OK;
}

/* The work to spend on a tree before falling back on a sieve: some hundredths of a second, and
 * what the chains need if they hardly overlap. A sieve must list every order of `permute`. */
static uint64_t steps_deserved(const table *t) {
    enum { FREE_STEPS = 1 << 24, FREE_PERMUTED_STEPS = 1 << 27, NODES_PER_CHAIN = 48 };
    return (t->transitions.symmetry->turns == 0 ? FREE_PERMUTED_STEPS : FREE_STEPS) +
           t->chains * NODES_PER_CHAIN * (t->states + VV_STEPS_PER_LOOKUP);
}

static vivace_status begin(table *t) {
    vv_transitions *transitions = &t->transitions;
    if (t->states == 0 || !transitions->neighbourhood || !transitions->symmetry)
        return VV_BAD_LINE(t->section, "a table starts with the line %s, which is missing",
                           t->states == 0                ? "n_states:"
                           : !transitions->neighbourhood ? "neighborhood:"
                                                         : "symmetries:");
    if (transitions->diagram.states == 0)
        transitions->diagram =
            vv_diagram_empty(t->section->context, t->states, transitions->neighbourhood->neighbours,
                             steps_deserved(t));
    return VIVACE_OK;
}

static vivace_status read_lines(table *t, vv_rule_tree *tree) {
    for (vv_text line; vv_section_next(t->section, &line);) {
        bool is_setting = true;
        VV_TRY(read_setting(t, line, &is_setting));
        if (is_setting)
            continue;
        VV_TRY(begin(t));
        vv_text rest = line;
        VV_TRY(vv_text_is(vv_take_word(&rest, ""), "var") ? read_variable(t, line, rest)
                                                          : read_transition(t, line));
    }
    VV_TRY(begin(t));
    return t->counting ? VIVACE_OK : vv_transitions_finish(&t->transitions, tree);
}

typedef enum pass { COUNT, MAKE_TREE, MAKE_SIEVE } pass;

static vivace_status read_once(vv_section *section, pass kind, uint64_t *chains,
                               vv_rule_tree *tree) {
    table t = {.section = section,
               .variables = {.context = section->context, .item_size = sizeof(variable)},
               .counting = kind == COUNT,
               .chains = *chains,
               .transitions.sieve = kind == MAKE_SIEVE ? tree : NULL};
    vivace_status status = read_lines(&t, tree);
    vv_directory_release(&t.variables);
    vv_transitions_release(&t.transitions);
    *chains = t.chains;
    return status;
}

vivace_status vv_read_table_as_sieve(vv_section *section, vv_rule_tree *tree) {
    return read_once(section, MAKE_SIEVE, &(uint64_t){0}, tree);
}

/* Counting first finds any mistake or excess at once, and tells how much work a tree deserves. */
vivace_status vv_read_table(vv_section *section, vv_rule_tree *tree) {
    vv_section start = *section;
    uint64_t chains = 0;
    VV_TRY(read_once(section, COUNT, &chains, tree));
    *section = start;
    vivace_status status = read_once(section, MAKE_TREE, &chains, tree);
    if (status != VIVACE_TOO_LARGE)
        return status;
    *section = start;
    return vv_read_table_as_sieve(section, tree);
}
