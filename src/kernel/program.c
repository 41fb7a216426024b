#include "kernel/program.h"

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

static void prepare_step(vv_binary_step *step, const vv_map *map, vv_lines_are lines_are) {
    uint16_t outcomes[2] = {0};
    step->counts = vv_map_only_counts(map, outcomes);
    if (step->counts)
        step->logic = vv_logic_for(outcomes[0], outcomes[1]);
    for (unsigned i = 0; i < 512 && !step->counts; i++)
        step->table[i % 64] |= vv_map_at(map, neighbourhood_of(i, lines_are)) << i / 64;
}

bool vv_program_runs(const vv_rule *rule) {
    return rule->family != VV_RANGE;
}

bool vv_program_counts(const vv_rule *rule) {
    uint16_t outcomes[2] = {0};
    return rule->family != VV_TREE && vv_map_only_counts(&rule->maps[0], outcomes);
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
        steps[0] = (vv_binary_step){.counts = true, .logic = vv_logic_of(rule)};
    } else if (rule->family != VV_TREE) {
        prepare_step(&steps[0], &rule->maps[0], lines_are);
    } else if (rule->states == 2) {
        vv_map map = vv_rule_tree_map(rule->tree);
        prepare_step(&steps[0], &map, lines_are);
        program->family = VV_BINARY;
    }
    if (rule->alternates)
        prepare_step(&steps[1], &rule->maps[1], lines_are);
    else
        steps[1] = steps[0];
    program->life_like = program->family == VV_BINARY && steps[0].counts && !rule->alternates;
}
