/* Seeded random rules, as a notation and as the table that the reference runs. A maker sets only
 * the rule of a world. */
#pragma once

#include "reference.h"

typedef void rule_maker(uint64_t *seed, reference *world);

/* A B/S rule without B0; half of them are Life or a near relative, in which much goes to sleep. */
rule_maker random_life_like;

/* Counts on any neighbourhood, Hensel's letters, MAP or Wolfram, with and without B0. */
rule_maker random_two_state;

rule_maker random_generations, random_history, random_super, random_investigator;

/* A table named "Random", of any neighbourhood and symmetry. */
rule_maker random_table;

/* Only the neighbourhood, of a short range; range_draw_counts() completes the rule. */
rule_maker random_range;

/* Fills a rectangle at a random density, from a few of the rule's states. */
void random_cells(uint64_t *seed, reference *world, vivace_rect rect);
