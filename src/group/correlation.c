/* Modules that are far more common in one group than in the other failures. */
#include "group/groups.h"

#include "group/names.h"

#include <stdlib.h>

enum {
    FEWEST_SAMPLES = 4,
    MOST_CORRELATIONS = 3,
};

static const double accepted_chance = 0.05; /* over all the groups and modules tested */

/* How many members have a full list of modules, and how many of those have each. */
struct census {
    const char *key;
    size_t lists;
    struct hash_map modules;
};

struct presence {
    const char *key;
    const struct loaded_module *module;
    size_t count;
    const struct member *last; /* two files of one list can have the same key */
};

struct comparison {
    const struct loaded_module *module;
    size_t here, of_here, elsewhere, of_elsewhere;
};

static void census_add(struct arena *arena, struct census *census, const struct member *member) {
    census->lists++;
    for (size_t i = 0; i < member->modules->count; i++) {
        const struct loaded_module *module = member->modules->modules[i];
        struct presence *presence = hash_map_get(&census->modules, arena, module->key, sizeof *presence);
        if (presence && presence->last != member)
            *presence = (struct presence){presence->key, module, presence->count + 1, member};
    }
}

/* Fisher's exact test, one-sided. Its terms are scaled to the largest, so that none overflows. */
static double chance_of(const struct comparison *c) {
    double drawn = (double)c->of_here;
    double having = (double)(c->here + c->elsewhere);
    double lacking = (double)(c->of_here + c->of_elsewhere) - having;
    size_t mode = (size_t)((drawn + 1) * (having + 1) / (having + lacking + 2));
    double total = 0;
    double tail = 0;
    double term = 1;
    for (size_t k = mode; term > 0; k++) {
        double x = (double)k;
        total += term;
        tail += k >= c->here ? term : 0;
        term *= (having - x) * (drawn - x) / ((x + 1) * (lacking - drawn + x + 1));
    }
    term = 1;
    for (size_t k = mode; k > 0 && term > 0; k--) {
        double x = (double)k;
        term *= x * (lacking - drawn + x) / ((having - x + 1) * (drawn - x + 1));
        total += term;
        tail += k - 1 >= c->here ? term : 0;
    }
    return tail / total;
}

static double excess(const struct comparison *c) {
    return (double)c->here / (double)c->of_here - (double)c->elsewhere / (double)c->of_elsewhere;
}

static bool is_far_more_common(const struct comparison *c) {
    double here = (double)c->here / (double)c->of_here;
    double elsewhere = (double)c->elsewhere / (double)c->of_elsewhere;
    return (here - elsewhere >= 0.5 && here > 2 * elsewhere) || (here - elsewhere >= 0.3 && here >= 4 * elsewhere);
}

static int compare_comparisons(const void *left, const void *right) {
    const struct comparison *a = left;
    const struct comparison *b = right;
    if (a->module->is_guest != b->module->is_guest)
        return a->module->is_guest ? -1 : 1;
    if (excess(a) != excess(b))
        return excess(a) > excess(b) ? -1 : 1;
    return strcmp(a->module->key, b->module->key);
}

/* Copies of one report cannot be told from failures in the same second, so they count, and the reader is told. */
static void mention_copies(struct arena *arena, const struct group *group, struct finding *finding) {
    struct arena scratch = {0};
    struct hash_map times = {0};
    size_t timed = 0;
    for (size_t i = 0; i < group->member_count; i++)
        timed += hash_map_intern(&times, &scratch, group->members[i]->time) != NULL;
    if (timed && 2 * times.count <= timed)
        ARRAY_APPEND(
            arena, &finding->evidence,
            (struct citation){.text = arena_printf(arena,
                                                   "%zu of these reports have the time of another. If they are "
                                                   "copies, the numbers show less than they seem to.",
                                                   timed - times.count)});
    arena->failed |= scratch.failed;
    arena_deinit(&scratch);
}

static void report_correlation(struct arena *arena, struct group *group, const struct comparison *c) {
    const char *name = c->module->name;
    struct finding *finding =
        group_add_finding(arena, group, "module-correlation", SEVERITY_WARNING,
                          arena_printf(arena, "%s was loaded in %zu of %zu here, but in %zu of %zu other failures.",
                                       name, c->here, c->of_here, c->elsewhere, c->of_elsewhere));
    if (!finding)
        return;
    ARRAY_APPEND(arena, &finding->evidence,
                 (struct citation){
                     .text = "Chance would hardly give that, but it is no proof: the same few machines, or a feature "
                             "that loads the module, would give it too."});
    mention_copies(arena, group, finding);
    ARRAY_APPEND(arena, &finding->advice,
                 (struct advice){arena_printf(arena, "See whether it still fails without %s.", name), NULL});
}

struct population {
    struct arena arena;
    struct census all;
    struct hash_map programs; /* of censuses */
    size_t groups_tested;
};

static const char *program_of(const struct member *member) {
    return member->environment->program_key ? member->environment->program_key : "";
}

/* The program that most members with a list of modules are of. */
static const struct census *commonest_program(struct arena *scratch, const struct group *group) {
    struct hash_map programs = {0};
    const struct census *best = NULL;
    for (size_t i = 0; i < group->member_count; i++) {
        const struct member *member = group_next_member(group, i);
        struct census *census =
            member->modules ? hash_map_get(&programs, scratch, program_of(member), sizeof *census) : NULL;
        if (census)
            census_add(scratch, census, member);
        if (census && (!best || census->lists > best->lists ||
                       (census->lists == best->lists && strcmp(census->key, best->key) < 0)))
            best = census;
    }
    return best;
}

/* It is no news that a library which the failing code runs in was loaded, unless it came uninvited. */
static bool is_needed(struct arena *scratch, const struct group *group, const struct loaded_module *module) {
    if (module->is_guest || group->verdict.cause == CAUSE_INJECTED_MODULE)
        return false;
    const struct module *culprit = group->verdict.culprit;
    bool needed = culprit && strcmp(names_module(scratch, culprit), module->key) == 0;
    const struct stack *stack = &group->example->stack;
    for (size_t i = 0; i < stack->frames.count && !needed; i++) {
        const struct frame *frame = &stack->frames.items[i];
        needed = frame->module && strcmp(names_module(scratch, frame->module), module->key) == 0;
    }
    return needed;
}

/* Each program has DLLs of its own, so other programs' failures count only for modules that get into any, and only
 * where the program has too few of its own. */
static void correlate(struct arena *arena, struct arena *scratch, struct group *group,
                      const struct population *population) {
    const struct census *here = commonest_program(scratch, group);
    const struct census *whole = here ? hash_map_find(&population->programs, here->key) : NULL;
    if (!whole || here->lists < FEWEST_SAMPLES)
        return;
    bool guests_only = whole->lists - here->lists < FEWEST_SAMPLES;
    whole = guests_only ? &population->all : whole;
    ARRAY(struct comparison) candidates = {0};
    size_t tests = 0;
    for (size_t i = 0; whole->lists - here->lists >= FEWEST_SAMPLES && i < here->modules.capacity; i++) {
        const struct presence *presence = here->modules.slots[i].record;
        const struct presence *overall = presence ? hash_map_find(&whole->modules, presence->key) : NULL;
        if (!overall || overall->count == whole->lists || overall->count < FEWEST_SAMPLES ||
            (guests_only && !presence->module->is_guest))
            continue;
        struct comparison comparison = {presence->module, presence->count, here->lists,
                                        overall->count - presence->count, whole->lists - here->lists};
        tests++;
        if (is_far_more_common(&comparison) && !is_needed(scratch, group, presence->module))
            ARRAY_APPEND(scratch, &candidates, comparison);
    }
    if (candidates.count)
        qsort(candidates.items, candidates.count, sizeof *candidates.items, compare_comparisons);
    for (size_t i = 0, reported = 0; i < candidates.count && reported < MOST_CORRELATIONS; i++) {
        if (chance_of(&candidates.items[i]) * (double)tests * (double)population->groups_tested >= accepted_chance)
            continue;
        report_correlation(arena, group, &candidates.items[i]);
        reported++;
    }
}

void groups_find_correlations(struct arena *arena, struct grouping *grouping) {
    struct population population = {0};
    for (size_t i = 0; i < grouping->groups.count; i++) {
        const struct group *group = &grouping->groups.items[i];
        size_t lists_before = population.all.lists;
        for (size_t j = 0; j < group->member_count; j++) {
            const struct member *member = group_next_member(group, j);
            struct census *program = member->modules ? hash_map_get(&population.programs, &population.arena,
                                                                    program_of(member), sizeof *program)
                                                     : NULL;
            if (!program)
                continue;
            census_add(&population.arena, program, member);
            census_add(&population.arena, &population.all, member);
        }
        population.groups_tested += population.all.lists - lists_before >= FEWEST_SAMPLES;
    }
    for (size_t i = 0; !population.arena.failed && i < grouping->groups.count; i++) {
        struct arena scratch = {0};
        correlate(arena, &scratch, &grouping->groups.items[i], &population);
        arena->failed |= scratch.failed;
        arena_deinit(&scratch);
    }
    arena->failed |= population.arena.failed;
    arena_deinit(&population.arena);
}
