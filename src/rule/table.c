/* The text of a @TABLE (Tim Hutton's format): settings, variables and transitions. */
#include <string.h>

#include "base/directory.h"
#include "rule/section.h"

/* docs/limits.md states these. */
enum { MAX_VARIABLES = 1 << 16, MAX_TRANSITIONS = 1 << 20 };

enum { MAX_STATES_WITHOUT_COMMAS = 10 };

typedef struct variable {
    vv_text name;
    uint32_t set;
    unsigned count;
    uint8_t values[VV_MAX_STATES]; /* as listed, which decides between matches of one line */
} variable;

typedef struct table {
    vv_section *section;
    unsigned states;
    vv_text symmetry; /* which may come before the neighbourhood */
    vv_directory variables;
    bool numeric_names; /* some variable's name starts with a digit */
    uint64_t chains;    /* that the transitions come to, with `permute` counted once */
    vv_transitions *transitions;
    uint32_t singles[VV_MAX_STATES]; /* the sets of one state, or 0 until they are needed */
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

VV_INLINE vivace_status read_entry(table *t, vv_text word, entry *read) {
    uint64_t state = 0;
    bool may_be_name = t->numeric_names || !vv_is_digit(*word.at);
    *read = (entry){may_be_name ? find_variable(t, word, &(vv_key){0}) : NULL, 0};
    if (read->variable)
        return VIVACE_OK;
    if (!vv_word_number(word, &state))
        return VV_BAD_LINE(t->section, "%s is neither a state nor a variable that has been defined",
                           vv_quote(word).text);
    read->state = (unsigned)state;
    return state < t->states ? VIVACE_OK : vv_section_refuse_state(t->section, word, t->states);
}

static void add_value(variable *to, vv_state_set *set, unsigned state) {
    if (!vv_set_has(set->bits, state))
        to->values[to->count++] = (uint8_t)state;
    vv_set_add(set->bits, state);
}

static vivace_status read_variable(table *t, vv_text line, vv_text rest) {
    static const char SEPARATORS[] = ",={}";
    variable defined = {.name = vv_take_word(&rest, SEPARATORS)};
    vv_state_set set = {0};
    for (vv_text word; !vv_text_is_empty(word = vv_take_word(&rest, SEPARATORS));) {
        entry member;
        VV_TRY(read_entry(t, word, &member));
        if (!member.variable)
            add_value(&defined, &set, member.state);
        for (unsigned i = 0;
             member.variable && i < member.variable->count && defined.count < t->states; i++)
            add_value(&defined, &set, member.variable->values[i]);
    }
    if (defined.count == 0)
        return VV_BAD_LINE(t->section, "bad variable %s: it looks like var a={0,1,2}",
                           vv_quote(line).text);
    vv_key key;
    if (!find_variable(t, defined.name, &key) && t->variables.count == MAX_VARIABLES)
        return VV_FAIL(t->section->context, VIVACE_TOO_LARGE,
                       "the table passes the limit of %d variables", MAX_VARIABLES);
    uint32_t id = vv_directory_add(&t->variables, key);
    if (id == 0 || !(defined.set = vv_transitions_set(t->transitions, &set)))
        return VIVACE_NO_MEMORY;
    t->numeric_names |= vv_is_digit(*defined.name.at);
    *(variable *)vv_directory_item(&t->variables, id) = defined;
    return VIVACE_OK;
}

/* Text after the last entry is a remark, unless it could be one more entry. */
static vivace_status read_entries(table *t, vv_text line, entry *entries, unsigned count) {
    vv_text rest = line;
    bool packed = t->states <= MAX_STATES_WITHOUT_COMMAS && vv_text_size(line) >= count;
    for (unsigned i = 0; i < count && packed; i++)
        packed = vv_is_digit(line.at[i]);
    for (unsigned i = 0; i < count && !vv_text_is_empty(rest); i++) {
        vv_text word = packed ? (vv_text){rest.at, rest.at + 1} : vv_take_word(&rest, ",");
        rest.at = word.end;
        if (vv_text_is_empty(word) || (i + 1 < count && vv_text_is_empty(rest)))
            break;
        VV_TRY(read_entry(t, word, &entries[i]));
        if (i + 1 < count)
            continue;
        word = vv_take_word(&rest, ",");
        if (vv_text_is_empty(word) ||
            (!vv_word_number(word, &(uint64_t){0}) && !find_variable(t, word, &(vv_key){0})))
            return VIVACE_OK;
    }
    return VV_BAD_LINE(t->section,
                       "bad transition %s: with the neighborhood %s it has %u entries, for the "
                       "cell, its neighbours and the new state",
                       vv_quote(line).text, t->transitions->table.neighbourhood->name, count);
}

/* The variables that occur more than once, and their current values. As in Golly, the first in
 * byte order runs through its values fastest. */
typedef struct binding {
    const variable *variable;
    unsigned index;
} binding;

static unsigned find_bindings(const entry *entries, unsigned count, binding *bindings) {
    unsigned bound = 0;
    for (unsigned i = 0; i < count; i++) {
        const variable *repeated = entries[i].variable;
        unsigned earlier = 0;
        for (unsigned j = 0; repeated && j < i; j++)
            earlier += entries[j].variable == repeated;
        if (earlier != 1)
            continue;
        unsigned at = bound++;
        for (; at > 0 && compare_names(bindings[at - 1].variable->name, repeated->name) > 0; at--)
            bindings[at] = bindings[at - 1];
        bindings[at] = (binding){repeated, 0};
    }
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
    uint64_t chains = vv_symmetry_size(t->transitions->table.symmetry);
    for (unsigned i = 0; i < bound; i++)
        chains *= bindings[i].variable->count;
    if ((t->chains += chains) <= MAX_TRANSITIONS)
        return VIVACE_OK;
    return VV_FAIL(t->section->context, VIVACE_TOO_LARGE,
                   "with its symmetries and repeated variables written out, the table passes "
                   "the limit of %d transitions",
                   MAX_TRANSITIONS);
}

/* 0 without memory. */
static uint32_t set_of(table *t, entry input) {
    if (input.variable)
        return input.variable->set;
    if (t->singles[input.state] == 0) {
        vv_state_set set = {0};
        vv_set_add(set.bits, input.state);
        t->singles[input.state] = vv_transitions_set(t->transitions, &set);
    }
    return t->singles[input.state];
}

static vivace_status read_transition(table *t, vv_text line) {
    unsigned inputs = t->transitions->table.neighbourhood->ring + 1;
    entry entries[VV_MAX_INPUTS + 1] = {0};
    binding bindings[VV_MAX_INPUTS];
    VV_TRY(read_entries(t, line, entries, inputs + 1));
    unsigned bound = find_bindings(entries, inputs + 1, bindings);
    const variable *loose = resolve(entries[inputs], bindings, bound).variable;
    if (loose)
        return VV_BAD_LINE(t->section,
                           "the new state %s is a variable that is not among the inputs",
                           vv_quote(loose->name).text);
    VV_TRY(count_chains(t, bindings, bound));
    do {
        uint32_t sets[VV_MAX_INPUTS];
        for (unsigned i = 0; i < inputs; i++)
            if (!(sets[i] = set_of(t, resolve(entries[i], bindings, bound))))
                return VIVACE_NO_MEMORY;
        VV_TRY(vv_transitions_add(t->transitions, sets,
                                  resolve(entries[inputs], bindings, bound).state));
    } while (next_values(bindings, bound));
    return VIVACE_OK;
}

/* Golly applies the last of each setting to the whole table, and other programs to what follows
 * it, so none may change once the table has begun. */
static vivace_status read_setting(table *t, vv_text line, bool *found) {
    vv_context *context = t->section->context;
    vv_rule_table *made = &t->transitions->table;
    const vv_symmetry *symmetry = made->symmetry;
    vv_text value = line;
    *found = true;
    if (vv_take_setting(&value, "n_states"))
        VV_TRY(vv_section_states(t->section, value, &t->states));
    else if (vv_take_setting(&value, "neighborhood") || vv_take_setting(&value, "neighbourhood"))
        VV_TRY(vv_neighbourhood_named(context, value, &made->neighbourhood));
    else if (vv_take_setting(&value, "symmetries"))
        t->symmetry = value;
    else
        *found = false;
    if (*found && made->neighbourhood && t->symmetry.at)
        VV_TRY(vv_symmetry_named(context, made->neighbourhood, t->symmetry, &made->symmetry));
    if (made->states != 0 && (t->states != made->states || made->symmetry != symmetry))
        return VV_BAD_LINE(t->section, "%s changes a setting in the middle of the table",
                           vv_quote(line).text);
    return VIVACE_OK;
}

static vivace_status begin(table *t) {
    vv_rule_table *made = &t->transitions->table;
    if (t->states == 0 || !made->neighbourhood || !made->symmetry)
        return VV_BAD_LINE(t->section, "a table starts with the line %s, which is missing",
                           t->states == 0         ? "n_states:"
                           : !made->neighbourhood ? "neighborhood:"
                                                  : "symmetries:");
    made->states = t->states;
    return VIVACE_OK;
}

static vivace_status read_lines(table *t) {
    for (vv_text line; vv_section_next(t->section, &line);) {
        int initial = vv_lower(*line.at);
        bool is_setting = false;
        if (initial == 'n' || initial == 's')
            VV_TRY(read_setting(t, line, &is_setting));
        if (is_setting)
            continue;
        VV_TRY(begin(t));
        vv_text rest = line;
        bool defines = initial == 'v' && vv_text_is(vv_take_word(&rest, ""), "var");
        VV_TRY(defines ? read_variable(t, line, rest) : read_transition(t, line));
    }
    return begin(t);
}

vivace_status vv_read_table(vv_section *section, vv_transitions *transitions) {
    table t = {.section = section,
               .variables = {.context = section->context, .item_size = sizeof(variable)},
               .transitions = transitions};
    vivace_status status = read_lines(&t);
    vv_directory_release(&t.variables);
    return status;
}
