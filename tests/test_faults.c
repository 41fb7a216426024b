/* Each public call, on cells in each engine, with each of its requests to the system failing in
 * turn. It must give the right answer or else fail as vivace.h promises, leak nothing, and then
 * give the right answer when it is made again.
 *
 * Every call is tried on the first scene, and a slice of them on each other. With VIVACE_CASES=8
 * all are. */
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "sabotage.h"
#include "scenes.h"
#include "support.h"
#include "universe/universe.h"

enum { SLICES = 8 };

typedef struct pair {
    const scene *scene;
    const call *call;
    uint64_t before;
    outcome right;
} pair;

static const char *const FAULT_NAMES[] = {"one allocation", "all allocations", "cancellations",
                                          "file calls"};
static long fault_counts[FAULT_COUNT];

/* What is wrong with a call's failure, or NULL. */
static const char *judge_failure(const pair *p, subject *s, fault kind, vivace_status status) {
    unsigned traits = p->call->traits;
    if (status != (kind == FILE_CALL      ? VIVACE_IO_FAILED
                   : kind == CANCELLATION ? VIVACE_CANCELLED
                                          : VIVACE_NO_MEMORY))
        return "it fails with the wrong status";
    if (status == VIVACE_NO_MEMORY && !(traits & WORDLESS) &&
        !strstr(vivace_message(s->universe), "memory"))
        return "its message does not name the cause";
    bool may_change = traits & ADVANCES || (traits & DEALS && p->scene->ranks);
    return may_change || fingerprint_both(s) == p->before ? NULL
                                                          : "its failure changes the pattern";
}

/* Returns whether the call came as far as the fault. */
static bool try_fault(const pair *p, fault kind, long skipped) {
    stage st;
    subject *s = &st.subject;
    size_t held = sabotage_held();
    stage_set_up(&st, p->scene);
    s->universe->context.message[0] = '\0';
    sabotage_begin(kind, skipped, s->universe);
    vivace_status status = p->call->make(s, p->call->argument);
    bool struck = sabotage_end();
    vivace_uncancel(s->universe);
    char message[VV_MESSAGE_SIZE];
    memcpy(message, vivace_message(s->universe), sizeof message);
    const char *wrong = NULL;
    if (status != p->right.status) {
        wrong = judge_failure(p, s, kind, status);
        vivace_int reached;
        vivace_generation(s->universe, &reached);
        /* After the last generation, a list of its changes cannot be asked for again. */
        bool over = vivace_int_compare(&reached, &s->target) == 0;
        s->result = over ? p->right.result : 0;
        status = over ? p->right.status : p->call->make(s, p->call->argument);
    }
    outcome got = conclude(s, status);
    stage_tear_down(&st);
    if (!wrong && memcmp(&got, &p->right, sizeof got) != 0)
        wrong = "the answer is wrong";
    if (!wrong && sabotage_held() != held)
        wrong = "it leaks";
    if (wrong)
        fail_msg("%s, %.80s: with %s after %ld, %s (%s)", p->scene->name, p->call->name,
                 FAULT_NAMES[kind], skipped, wrong, message);
    fault_counts[kind] += struck;
    return struck;
}

static void try_pair(const scene *sc, const call *c) {
    stage st;
    stage_set_up(&st, sc);
    pair p = {sc, c, fingerprint_both(&st.subject), play(sc, c)};
    stage_tear_down(&st);
    for (fault kind = 0; kind < (c->traits & FILES ? FAULT_COUNT : FILE_CALL); kind++)
        for (long skipped = 0; try_fault(&p, kind, skipped);)
            skipped += 1 + skipped / (sc->deep ? 2 : (long)scaled_cases(sc->large ? 4 : 16));
}

static bool is_chosen(size_t scene_index, size_t call_index) {
    bool in_slice = (scene_index * 3 + call_index) % SLICES < scaled_cases(1);
    return scene_index == 0 || CALLS[call_index].traits & BASIC ||
           (in_slice && !SCENES[scene_index].large);
}

static void try_scene(void **state) {
    const scene *sc = *state;
    for (size_t i = 0; i < CALL_COUNT; i++)
        if (is_chosen((size_t)(sc - SCENES), i))
            try_pair(sc, &CALLS[i]);
}

/* An argument picks tests by a wildcard. */
int main(int argc, char **argv) {
    char folder[] = "/tmp/vivace-faults-XXXXXX";
    assert_true(mkdtemp(folder) && chdir(folder) == 0);
    calls_prepare_folder();
    struct CMUnitTest tests[COUNT(SCENES)];
    for (size_t i = 0; i < COUNT(SCENES); i++)
        tests[i] = (struct CMUnitTest){SCENES[i].name, try_scene, NULL, NULL, (void *)&SCENES[i]};
    only_threads_under_tsan();
    if (argc > 1)
        cmocka_set_test_filter(argv[1]);
    int failures = cmocka_run_group_tests(tests, NULL, NULL);
    for (fault kind = 0; kind < FAULT_COUNT; kind++)
        print_message("%s: %ld faults\n", FAULT_NAMES[kind], fault_counts[kind]);
    calls_empty_folder();
    return failures || rmdir(folder) != 0;
}
