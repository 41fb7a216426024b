#include "kernel/program.h"

#include <string.h>

#include "base/bits.h"
#include "base/machine.h"
#include "rule/map.h"

/* `crossings` has three bits for each place along the lines, the first lowest. */
static unsigned neighbourhood_of(unsigned crossings, vv_lines_are lines_are) {
    unsigned neighbourhood = 0;
    for (unsigned place = 0; place < 3; place++)
        for (unsigned line = 0; line < 3; line++) {
            unsigned cell = lines_are == VV_ROWS ? 3 * line + place : 3 * place + line;
            neighbourhood |= (crossings >> (3 * place + line) & 1) << (8 - cell);
        }
    return neighbourhood;
}

/* Gives each count of neighbours its commonest outcome, and returns how often that is wrong. */
static unsigned nearest_counts(const vv_map *map, unsigned outcomes[2]) {
    unsigned votes[2][9][2] = {{{0}}};
    for (unsigned i = 0; i < VV_NEIGHBOURHOODS; i++)
        votes[(i & VV_CENTRE) != 0][__builtin_popcount(i & VV_MOORE)][vv_map_at(map, i)]++;
    unsigned wrong = 0;
    for (unsigned cell = 0; cell < 2; cell++)
        for (unsigned count = 0; count <= 8; count++) {
            const unsigned *vote = votes[cell][count];
            outcomes[cell] |= (unsigned)(vote[1] > vote[0]) << count;
            wrong += VV_MIN(vote[0], vote[1]);
        }
    return wrong;
}

static void prepare_step(vv_binary_step *step, const vv_map *map, vv_lines_are lines_are) {
    unsigned outcomes[2] = {0};
    step->exception_count = nearest_counts(map, outcomes);
    step->logic = vv_logic_for(outcomes[0], outcomes[1]);
    for (unsigned i = 0, listed = 0; i < VV_NEIGHBOURHOODS && step->exception_count > 0; i++) {
        unsigned cells = neighbourhood_of(i, lines_are);
        unsigned lives = vv_map_at(map, cells);
        step->tables[0][i / 8] |= lives << i % 8;
        step->tables[1][i % 64] |= lives << i / 64;
        unsigned counted =
            outcomes[(cells & VV_CENTRE) != 0] >> __builtin_popcount(cells & VV_MOORE);
        if (lives != (counted & 1) && listed < VV_MAX_EXCEPTIONS)
            memcpy(step->exceptions[listed++], (uint8_t[]){i % 8, i / 8 % 8, i / 64}, 3);
    }
}

bool vv_program_runs(const vv_rule *rule) {
    return rule->family != VV_RANGE;
}

unsigned vv_program_exceptions(const vv_rule *rule) {
    unsigned outcomes[2] = {0};
    return rule->family == VV_TREE ? VV_NEIGHBOURHOODS : nearest_counts(&rule->maps[0], outcomes);
}

void vv_program_init(vv_program *program, const vv_rule *rule, vv_lines_are lines_are) {
    *program = (vv_program){.family = rule->family,
                            .states = rule->states,
                            .planes = vv_planes_for(rule->states),
                            .neighbours = rule->neighbours,
                            .wide_shuffles = vv_has_wide_shuffles(),
                            .lines_are = lines_are,
                            .tree = rule->tree};
    vv_binary_step *steps = program->steps;
    if (rule->life_like) {
        steps[0].logic = vv_logic_of(rule);
    } else if (rule->family != VV_TREE) {
        prepare_step(&steps[0], &rule->maps[0], lines_are);
    } else if (rule->states == 2) {
        vv_map map = vv_rule_tree_map(rule->tree);
        prepare_step(&steps[0], &map, lines_are);
        program->family = VV_BINARY;
    } else {
        vv_small_tree_init(&program->small, rule->tree);
    }
    if (rule->alternates)
        prepare_step(&steps[1], &rule->maps[1], lines_are);
    else
        steps[1] = steps[0];
    program->life_like =
        program->family == VV_BINARY && steps[0].exception_count == 0 && !rule->alternates;
}
