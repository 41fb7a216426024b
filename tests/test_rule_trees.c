/* From the text of a rule file to its tree. */
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "base/memory.h"
#include "rule/compile.h"
#include "rule/file.h"
#include "rule/forest.h"
#include "rule/merge.h"
#include "rule/section.h"
#include "rule/sift.h"
#include "tables.h"

static vv_context context;

static vivace_status try_to_compile(const char *text, vv_rule_tree **tree, uint64_t *line) {
    vv_rule_file file = {vv_text_of(text), NULL, 1};
    vivace_status status = vv_rule_file_compile(&context, &file, tree);
    *line = file.line;
    return status;
}

static vv_rule_tree *compile(const char *text) {
    vv_rule_tree *tree = NULL;
    uint64_t line = 0;
    if (try_to_compile(text, &tree, &line) != VIVACE_OK)
        fail_msg("line %d: %s\n%s", (int)line, context.message, text);
    return tree;
}

static int next_state(const vv_rule_tree *tree, const uint8_t cells[9]) {
    return vv_rule_tree_next(tree->entries, tree->root, tree->neighbours, cells, 3);
}

static void release(vv_rule_tree *tree) {
    vv_rule_tree_release(&context, tree);
    assert_int_equal(context.memory_used, 0);
}

typedef enum form { TREE, FOREST, SIEVE, FORMS } form;

/* NULL if it would take more than some milliseconds. */
static vv_rule_tree *compile_as(form wanted, const char *text) {
    vv_rule_tree *tree = vv_allocate(&context, 1, sizeof *tree);
    vv_section section = {&context, vv_text_of(strstr(text, "n_states")), text};
    vv_transitions transitions = {.context = &context};
    assert_int_equal(vv_read_table(&section, &transitions), VIVACE_OK);
    const vv_rule_table *read = vv_transitions_table(&transitions);
    vv_diagrams diagrams = {.context = &context, .table = read, .steps_left = 4000000};
    vivace_status status = VIVACE_TOO_LARGE;
    if (wanted == SIEVE && read->chains < 100000)
        status = vv_sift_table(&context, read, tree);
    else if (wanted != SIEVE && (status = vv_diagrams_make(&diagrams)) == VIVACE_OK)
        status = (wanted == TREE ? vv_merge_diagrams : vv_plant_forest)(&diagrams, tree);
    vv_diagrams_release(&diagrams);
    vv_transitions_release(&transitions);
    if (status == VIVACE_OK)
        return tree;
    assert_int_equal(status, VIVACE_TOO_LARGE);
    vv_rule_tree_release(&context, tree);
    return NULL;
}

/* Writes the nodes under `at` as lines of a @TREE, and returns that node's number. */
static unsigned list_nodes(const vv_rule_tree *tree, unsigned level, uint32_t at, unsigned *numbers,
                           FILE *to) {
    unsigned *number = &numbers[1 + at / tree->states];
    if (*number != 0)
        return *number - 1;
    unsigned entries[VV_MAX_STATES];
    for (unsigned i = tree->states; i-- > 0;)
        entries[i] = level == 1 ? tree->entries[at + i]
                                : list_nodes(tree, level - 1, tree->entries[at + i], numbers, to);
    (void)fprintf(to, "\n%u", level);
    for (unsigned i = 0; i < tree->states; i++)
        (void)fprintf(to, " %u", entries[i]);
    return (*number = ++numbers[0]) - 1;
}

/* Reading a @TREE drops repeated nodes, so this also shows that a table's tree has none. */
static void assert_survives_listing(const vv_rule_tree *tree) {
    char *text = NULL;
    size_t size = 0;
    FILE *to = open_memstream(&text, &size);
    unsigned nodes = tree->size / tree->states;
    unsigned *numbers = calloc(nodes + 1, sizeof *numbers);
    (void)fprintf(to, "@TREE\nnum_states=%u\nnum_neighbors=%u\nnum_nodes=%u", tree->states,
                  tree->neighbours, nodes);
    list_nodes(tree, tree->neighbours + 1, tree->root, numbers, to);
    (void)fclose(to);
    vv_rule_tree *listed = compile(text);
    assert_true(vv_rule_tree_equal(tree, listed));
    vv_rule_tree_release(&context, listed);
    free(numbers);
    free(text);
}

/* Returns how many of the cells changed. Any of the trees may be NULL. */
static int compare_with_interpreter(const table *t, vv_rule_tree *const *trees, size_t count,
                                    uint64_t *seed) {
    int changes = 0;
    for (int trial = 0; trial < 500; trial++) {
        uint8_t cells[9];
        for (int i = 0; i < 9; i++)
            cells[i] = (uint8_t)random_between(seed, 0, trial % 4 ? t->states - 1 : 1);
        int expected = table_next(t, cells, 3);
        for (size_t i = 0; i < count; i++)
            if (trees[i] && next_state(trees[i], cells) != expected)
                fail_msg("tree %zu, trial %d:\n%s", i, trial, t->text);
        changes += expected != cells[4];
    }
    return changes;
}

static void tables_match_the_interpreter(void **state) {
    (void)state;
    static table t;
    uint64_t seed = 1;
    int changes = 0;
    int made[FORMS] = {0};
    for (size_t round = 0; round < scaled_cases(5) * COUNT(TABLE_SHAPES); round++) {
        table_shape shape = TABLE_SHAPES[round % COUNT(TABLE_SHAPES)];
        int most = shape.ring == 2 ? 256 : shape.ring == 4 ? 40 : 5;
        table_make(&t, "Random", shape, (int)random_between(&seed, 2, most), &seed);
        vv_rule_tree *trees[FORMS];
        for (form i = 0; i < FORMS; i++)
            made[i] += (trees[i] = compile_as(i, t.text)) != NULL;
        changes += compare_with_interpreter(&t, trees, FORMS, &seed);
        if (trees[TREE] && trees[TREE]->size < 50000)
            assert_survives_listing(trees[TREE]);
        for (form i = 0; i < FORMS; i++)
            vv_rule_tree_release(&context, trees[i]);
        assert_int_equal(context.memory_used, 0);
    }
    assert_true(changes > 10000 && made[TREE] > 70 && made[FOREST] > 70 && made[SIEVE] > 90);
}

static void a_sieve_becomes_a_tree_once_stepping_has_paid_for_it(void **state) {
    (void)state;
    static table t;
    uint64_t seed = 2;
    table_make(&t, "Random", TABLE_SHAPES[1], 14, &seed);
    vv_rule_tree *tree = compile(t.text);
    vv_rule_tree *copy = vv_rule_tree_copy(&context, tree);
    vv_context borrower = {0};
    vv_rule_tree_count(&borrower, tree, 10);
    assert_int_equal(vv_rule_tree_improve(&context, tree), VIVACE_OK);
    assert_int_equal(tree->neighbours, VV_SIEVE);
    vv_rule_tree_count(&context, tree, 10);
    context.cancelled = true;
    assert_int_equal(vv_rule_tree_improve(&context, tree), VIVACE_CANCELLED);
    assert_int_equal(vv_rule_tree_improve(&borrower, tree), VIVACE_OK);
    context.memory_limit = context.memory_used + 1000;
    assert_int_equal(vv_rule_tree_improve(&context, tree), VIVACE_OK);
    assert_int_equal(tree->neighbours, VV_SIEVE);
    context.memory_limit = 0;
    vv_rule_tree_count(&context, tree, 100);
    tree->next_try = 0;
    assert_int_equal(vv_rule_tree_improve(&context, tree), VIVACE_OK);
    assert_int_equal(tree->neighbours, 4);
    assert_true(compare_with_interpreter(&t, (vv_rule_tree *[]){tree, copy}, 2, &seed) > 100);
    assert_true(vv_rule_tree_equal(tree, copy));
    vv_rule_tree_release(&context, copy);
    table_make(&t, "Random", TABLE_SHAPES[1], 14, &seed);
    copy = compile(t.text);
    assert_false(vv_rule_tree_equal(tree, copy));
    vv_rule_tree_release(&context, copy);
    release(tree);
}

static void assert_is_wireworld(const vv_rule_tree *tree, unsigned stride) {
    for (unsigned all = 0; all < 1U << 18; all += stride) {
        uint8_t cells[9];
        int heads = 0;
        for (int i = 0; i < 9; i++)
            heads += (cells[i] = all >> 2 * i & 3) == 1;
        const int next[] = {0, 2, 3, heads == 1 || heads == 2 ? 1 : 3};
        assert_int_equal(next_state(tree, cells), next[cells[4]]);
    }
}

static void wireworld_follows_its_definition(void **state) {
    (void)state;
    const char *text = vv_rule_file_built_in(vv_text_of("wireworld"));
    vv_rule_tree *tree = compile_as(SIEVE, text);
    assert_is_wireworld(tree, 7);
    release(tree);
    tree = compile(text);
    assert_is_wireworld(tree, 1);
    /* Each level needs a node for 0, 1, 2 and more heads so far, and the last for yes and no. */
    assert_int_equal(tree->size / 4, 1 + 2 + 3 + 5 * 4 + 2);
    release(tree);
}

#define HEAD "@RULE R\n@TABLE\nn_states:3\nneighborhood:vonNeumann\nsymmetries:none\n"
#define TREE_HEAD "@RULE R\n@TREE\nnum_states=2\nnum_neighbors=4\n"

static void spellings_give_the_same_tree(void **state) {
    (void)state;
    static const char *const SPELLINGS[] = {
        HEAD "0,1,0,0,0,2\n0,2,0,0,0,2\n",
        HEAD "010002 # packed\r\n020002",
        HEAD "var a = { 1 , 2 }\r\r\n\t0, a, 0, 0 0\xC2\xA0,2, a\xC2\xB7remark\r",
        HEAD "var a={0}\nvar a={1}\nvar b={a,2,2}\nvar two={2}\n0,b,0,0,0,two\n@TABLE\nnonsense",
        ("\xEF\xBB\xBF@RULE R\nfree text\n@COLORS\n@table\nSymmetries: None\nneighborhood : "
         "vonneumann\nN_STATES: 3\n010002\nsymmetries:none\n020002\n010001\n@ICONS\n"),
    };
    vv_rule_tree *plain = compile(SPELLINGS[0]);
    assert_int_equal(next_state(plain, (const uint8_t[9]){0, 1}), 2);
    for (size_t i = 1; i < COUNT(SPELLINGS); i++) {
        vv_rule_tree *tree = compile(SPELLINGS[i]);
        assert_int_equal(tree->size, plain->size);
        assert_memory_equal(tree->entries, plain->entries, plain->size * sizeof *plain->entries);
        vv_rule_tree_release(&context, tree);
    }
    release(plain);
}

static void listed_trees_lose_their_repeats(void **state) {
    (void)state;
    /* A cell copies its western neighbour. Node 2 repeats node 0, and node 3 is not used. */
    vv_rule_tree *tree =
        compile(TREE_HEAD "num_nodes=10\n1 0 0\n1 1 1\n1 0 0\n1 1 0\n2 0 2\n2 1 1\n3 4 4\n3 5 5\n"
                          "4 6 7\n5 8 8\n@COLORS\n1 10 20 30 red\n2 1 1 1\nnonsense\n");
    assert_int_equal(tree->size, 8 * 2);
    for (int i = 0; i < 9; i++) {
        uint8_t cells[9] = {0};
        cells[i] = 1;
        assert_int_equal(next_state(tree, cells), i == 3);
    }
    assert_memory_equal(tree->colours[1].rgb, ((const uint8_t[]){10, 20, 30}), 3);
    assert_false(tree->colours[0].given || tree->colours[2].given);
    release(tree);
}

static void mistakes_are_refused_with_their_line(void **state) {
    (void)state;
    static const struct {
        const char *text;
        uint64_t line;
        const char *cause;
    } CASES[] = {
        {"", 1, "neither a @TABLE nor a @TREE"},
        {"@RULE R\n@TABLE\nn_states:257\n", 3, "from 2 to 256"},
        {"@RULE R\n@TABLE\nneighborhood:Margolus\n", 3, "\"Margolus\""},
        {"@TABLE\nneighborhood:hexagonal\nsymmetries:rotate4\n", 3, "has none, rotate2"},
        {"@TABLE\nn_states:2\nneighborhood:Moore\n0100000001\n", 4, "symmetries:"},
        {HEAD "\n0,1,0,0,0\n", 7, "6 entries"},
        {HEAD "0,1,0,0,0,1,1\n", 6, "6 entries"},
        {HEAD "0100011\n", 6, "6 entries"},
        {HEAD "0,1,0,0,3,1\n", 6, "state \"3\""},
        {HEAD "0,1,0,0,q,1\n", 6, "\"q\" is neither"},
        {HEAD "var a={}\n", 6, "bad variable"},
        {HEAD "var a={1,2}\n0,1,0,0,0,a\n", 7, "not among the inputs"},
        {HEAD "010001\nsymmetries:rotate4\n", 7, "in the middle"},
        {"@ICONS\r\n\"a@b\"\r\r\n# @TREE\r\n\r[code]@TABLE\rn_states:1\n", 6, "from 2 to 256"},
        {HEAD "000001\n", 2, "dead cell among dead cells"},
        {TREE_HEAD "1 0 0\n", 5, "num_nodes="},
        {TREE_HEAD "num_nodes=99999999999999\n1 0 0\n", 6, "cut short"},
        {TREE_HEAD "num_nodes=1\n1 0 0\n1 0 0\n", 7, "more nodes"},
        {TREE_HEAD "num_nodes=1\n1 0 0\n", 6, "level 5"},
        {TREE_HEAD "num_nodes=3\n1 0 2\n", 6, "state \"2\""},
        {TREE_HEAD "num_nodes=3\n1 0 0 0\n", 6, "bad node"},
        {TREE_HEAD "num_nodes=3\n1 0 0\n2 0 1\n", 7, "not an earlier node"},
        {TREE_HEAD "num_nodes=3\n1 0 0\n3 0 0\n", 7, "of level 2"},
        {"@TABLE\nn_states:16\nneighborhood:Moore\nsymmetries:rotate8reflect\n"
         "var a={0,1,2,3,4,5,6,7,8,9,10,11,12,13,14,15}\nvar b={a}\nvar c={a}\nvar d={a}\n"
         "var e={a}\na,a,b,b,c,c,d,d,e,e\n",
         10, "limit of 1048576 transitions"},
    };
    for (size_t i = 0; i < COUNT(CASES); i++) {
        vv_rule_tree *tree = NULL;
        uint64_t line = 0;
        if (try_to_compile(CASES[i].text, &tree, &line) == VIVACE_OK || line != CASES[i].line ||
            !strstr(context.message, CASES[i].cause))
            fail_msg("case %zu: line %d: %s", i, (int)line, context.message);
        release(tree);
    }
}

static void every_budget_gives_a_tree_or_a_failure(void **state) {
    (void)state;
    vv_rule_tree *tree = NULL;
    uint64_t line = 0;
    const char *text = vv_rule_file_built_in(vv_text_of("WireWorld"));
    for (context.memory_limit = 64; !tree; context.memory_limit += 64) {
        vivace_status status = try_to_compile(text, &tree, &line);
        assert_int_equal(status, tree ? VIVACE_OK : VIVACE_NO_MEMORY);
        assert_true(tree || context.memory_used == 0);
    }
    context.memory_limit = 0;
    assert_int_equal(next_state(tree, (const uint8_t[9]){1, 0, 0, 0, 3}), 1);
    release(tree);
}

int main(void) {
    vv_context_init(&context);
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(tables_match_the_interpreter),
        cmocka_unit_test(a_sieve_becomes_a_tree_once_stepping_has_paid_for_it),
        cmocka_unit_test(wireworld_follows_its_definition),
        cmocka_unit_test(spellings_give_the_same_tree),
        cmocka_unit_test(listed_trees_lose_their_repeats),
        cmocka_unit_test(mistakes_are_refused_with_their_line),
        cmocka_unit_test(every_budget_gives_a_tree_or_a_failure),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
