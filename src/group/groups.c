#include "group/groups.h"

#include "group/names.h"

#include <stdlib.h>

struct finding *group_add_finding(struct arena *arena, struct group *group, const char *id, enum severity severity,
                                  const char *summary) {
    struct finding *finding = ARRAY_PUSH(arena, &group->findings);
    if (!finding)
        return NULL;
    for (; finding - group->findings.items > 1 && finding[-1].severity < severity; finding--)
        *finding = finding[-1];
    *finding = (struct finding){.id = id, .severity = severity, .summary = summary, .incident = NO_INCIDENT};
    return finding;
}

const struct member *group_next_member(const struct group *group, size_t index) {
    const size_t ahead = 8;
    if (index + 2 * ahead < group->member_count) {
        PREFETCH(group->members[index + 2 * ahead]);
        PREFETCH(&group->members[index + 2 * ahead]->modules);
        PREFETCH(group->members[index + ahead]->path);
    }
    return group->members[index];
}

bool group_is_weak(const struct group *group) {
    return group->count > 1 && group->buckets.items[0]->weak;
}

static int larger_first(size_t a, size_t b) {
    return (a < b) - (a > b);
}

static int compare_buckets(const void *left, const void *right) {
    const struct bucket *a = *(struct bucket *const *)left;
    const struct bucket *b = *(struct bucket *const *)right;
    int order = larger_first(a->detail, b->detail);
    if (!order)
        order = a->unstated - b->unstated;
    if (!order)
        order = larger_first(a->count, b->count);
    return order ? order : strcmp(a->signature, b->signature);
}

static int compare_members(const void *left, const void *right) {
    const struct member *a = *(const struct member *const *)left;
    const struct member *b = *(const struct member *const *)right;
    int order = strcmp(a->path, b->path);
    if (!order)
        order = larger_first(b->incident, a->incident);
    if (!order)
        order = strcmp(a->time ? a->time : "", b->time ? b->time : "");
    if (!order)
        order = larger_first(b->count, a->count);
    return order ? order : strcmp(a->bucket->signature, b->bucket->signature);
}

static int compare_groups(const void *left, const void *right) {
    const struct group *a = left;
    const struct group *b = right;
    int order = larger_first(a->count, b->count);
    if (!order)
        order = strcmp(b->last_seen ? b->last_seen : "", a->last_seen ? a->last_seen : "");
    return order ? order : strcmp(a->buckets.items[0]->signature, b->buckets.items[0]->signature);
}

static int compare_tallies(const void *left, const void *right) {
    const struct tally *a = *(struct tally *const *)left;
    const struct tally *b = *(struct tally *const *)right;
    int order = larger_first(a->count, b->count);
    return order ? order : strcmp(a->key, b->key);
}

static int compare_skipped(const void *left, const void *right) {
    const struct skipped *a = left;
    const struct skipped *b = right;
    int order = strcmp(a->path, b->path);
    return order ? order : strcmp(a->problem.text, b->problem.text);
}

static void gather(struct collection *collection, struct grouping *grouping) {
    struct arena *arena = &collection->arena;
    struct joins joins = {0};
    join_buckets(collection, &joins);
    struct bucket **buckets = (struct bucket **)hash_map_sorted(&collection->buckets, arena);
    for (size_t i = 0; buckets && i < collection->buckets.count; i++) {
        buckets[i]->group = grouping->groups.count;
        if (!buckets[i]->parent)
            ARRAY_APPEND(arena, &grouping->groups, (struct group){0});
    }
    for (size_t i = 0; buckets && !arena->failed && i < collection->buckets.count; i++) {
        struct group *group = &grouping->groups.items[join_root(buckets[i])->group];
        ARRAY_APPEND(arena, &group->buckets, buckets[i]);
        group->count += buckets[i]->count;
        group->member_count += buckets[i]->member_count;
    }
    for (size_t i = 0; !arena->failed && i < joins.list.count; i++) {
        struct group *group = &grouping->groups.items[join_root(joins.list.items[i].buckets[0])->group];
        ARRAY_APPEND(arena, &group->joins, &joins.list.items[i]);
    }
}

static void list_members(struct arena *arena, struct group *group) {
    group->members = (const struct member **)arena_alloc_array(arena, group->member_count, sizeof *group->members);
    if (!group->members)
        return;
    size_t count = 0;
    for (size_t i = 0; i < group->buckets.count; i++)
        for (const struct member *member = group->buckets.items[i]->members; member; member = member->next)
            group->members[count++] = member;
    qsort((void *)group->members, count, sizeof *group->members, compare_members);
    for (size_t i = 0; i < count; i++) {
        const char *time = group->members[i]->time;
        if (time && (!group->first_seen || strcmp(time, group->first_seen) < 0))
            group->first_seen = time;
        if (time && (!group->last_seen || strcmp(time, group->last_seen) > 0))
            group->last_seen = time;
    }
}

struct counting {
    struct arena *arena;
    struct arena scratch;
    struct hash_map programs, versions, systems;
};

/* Of several spellings of the first value, the last in order is kept: app.exe rather than app. */
static void count(struct counting *counting, struct hash_map *table, struct tally seen) {
    struct tally *tally = hash_map_get(table, &counting->scratch, seen.key, sizeof *tally);
    if (!tally)
        return;
    if (!tally->count || (seen.values[0] && strcmp(seen.values[0], tally->values[0]) > 0))
        memcpy((void *)tally->values, (const void *)seen.values, sizeof seen.values);
    tally->count += seen.count;
}

static void count_version(struct counting *counting, const char *module, uint64_t version, size_t members) {
    if (!module || !version)
        return;
    const char *text = version_text(counting->arena, version);
    const char *key = arena_printf(&counting->scratch, "%s %s",
                                   names_module(&counting->scratch, &(struct module){.name = module}), text);
    count(counting, &counting->versions, (struct tally){key, {module, text}, members});
}

static void count_environment(struct counting *counting, const struct environment *seen, size_t members) {
    if (seen->program)
        count(counting, &counting->programs, (struct tally){seen->program_key, {seen->program}, members});
    count_version(counting, seen->program, seen->program_version, members);
    count_version(counting, seen->culprit, seen->culprit_version, members);
    if (!seen->os_version && !seen->arch)
        return;
    const char *key = arena_printf(&counting->scratch, "%s\n%s\n%s", seen->os ? seen->os : "",
                                   seen->os_version ? seen->os_version : "", seen->arch ? seen->arch : "");
    count(counting, &counting->systems, (struct tally){key, {seen->os, seen->os_version, seen->arch}, members});
}

/* The keys do not outlive the counting. */
static struct tallies ranked(struct counting *counting, const struct hash_map *table) {
    struct tally **tallies = (struct tally **)hash_map_sorted(table, &counting->scratch);
    struct tally *kept = arena_alloc_array(counting->arena, table->count, sizeof *kept);
    if (!tallies || !kept)
        return (struct tallies){0};
    qsort((void *)tallies, table->count, sizeof *tallies, compare_tallies);
    for (size_t i = 0; i < table->count; i++) {
        kept[i] = *tallies[i];
        kept[i].key = NULL;
    }
    return (struct tallies){kept, table->count};
}

static void count_environments(struct arena *arena, struct group *group) {
    struct counting counting = {.arena = arena};
    struct hash_map environments = {0};
    struct share {
        const char *key;
        const struct environment *environment;
        size_t members;
    } *share = NULL;
    for (size_t i = 0; i < group->member_count; i++) {
        share = hash_map_get(&environments, &counting.scratch, group->members[i]->environment->key, sizeof *share);
        if (share)
            *share =
                (struct share){share->key, group->members[i]->environment, share->members + group->members[i]->count};
    }
    for (size_t i = 0; i < environments.capacity; i++)
        if ((share = environments.slots[i].record) != NULL)
            count_environment(&counting, share->environment, share->members);
    group->programs = ranked(&counting, &counting.programs);
    group->versions = ranked(&counting, &counting.versions);
    group->systems = ranked(&counting, &counting.systems);
    arena->failed |= counting.scratch.failed;
    arena_deinit(&counting.scratch);
}

/* Software that its user can update or remove, whichever of its bugs is met. */
static bool is_removable(enum cause cause) {
    return cause == CAUSE_KERNEL_DRIVER || cause == CAUSE_GRAPHICS_DRIVER || cause == CAUSE_INJECTED_MODULE;
}

/* A sentence on such a module, if several groups blame it and hold most failures between them; else "". */
static const char *common_culprit_text(struct arena *arena, const struct grouping *grouping, size_t incidents) {
    struct hash_map culprits = {0};
    struct blame {
        const char *key;
        const char *name;
        size_t groups, incidents;
    } most = {0};
    for (size_t i = 0; i < grouping->groups.count; i++) {
        const struct group *group = &grouping->groups.items[i];
        const struct module *culprit = group->verdict.culprit;
        if (!culprit || !is_removable(group->verdict.cause) || group->verdict.confidence == CONFIDENCE_LOW)
            continue;
        struct blame *blame = hash_map_get(&culprits, arena, names_module(arena, culprit), sizeof *blame);
        if (!blame)
            break;
        *blame = (struct blame){blame->key, culprit->name, blame->groups + 1, blame->incidents + group->count};
        most = blame->incidents > most.incidents ? *blame : most;
    }
    if (most.groups < 2 || 2 * most.incidents <= incidents)
        return "";
    return arena_printf(arena, " %s is blamed in %zu of them, which hold %zu of the failures.", most.name, most.groups,
                        most.incidents);
}

static const char *lead_text(struct arena *arena, const struct grouping *grouping, size_t incidents) {
    const struct group *largest = &grouping->groups.items[0];
    const char *doubt = group_is_weak(largest) ? ", which may have several causes" : "";
    const char *thing = "failure";
    for (size_t i = 0; i < grouping->groups.count; i++)
        if (grouping->groups.items[i].verdict.cause == CAUSE_NONE)
            thing = "report";
    if (incidents == 1)
        return arena_printf(arena, "There is only one %s.", thing);
    if (grouping->groups.count == 1)
        return arena_printf(arena, "All %zu %ss fall into one group%s.", incidents, thing, doubt);
    const char *common = common_culprit_text(arena, grouping, incidents);
    if (largest->count == 1 && !*common)
        return arena_printf(arena, "No two of the %zu %ss are alike. The first:", incidents, thing);
    return arena_printf(arena, "%zu %ss fall into %zu groups.%s The largest has %zu%s:", incidents, thing,
                        grouping->groups.count, common, largest->count, doubt);
}

static struct verdict overall_verdict(struct arena *arena, const struct grouping *grouping, size_t incidents) {
    if (!grouping->groups.count)
        return (struct verdict){.summary = "There is nothing to group: no input tells of a failure."};
    struct verdict verdict = grouping->groups.items[0].verdict;
    verdict.summary = arena_printf(arena, "%s %s", lead_text(arena, grouping, incidents), verdict.summary);
    return verdict;
}

void groups_find(struct collection *collection, struct grouping *grouping) {
    struct arena *arena = &collection->arena;
    *grouping = (struct grouping){0};
    if (!arena->failed)
        gather(collection, grouping);
    for (size_t i = 0; !arena->failed && i < grouping->groups.count; i++) {
        struct group *group = &grouping->groups.items[i];
        qsort((void *)group->buckets.items, group->buckets.count, sizeof *group->buckets.items, compare_buckets);
        list_members(arena, group);
        if (arena->failed)
            break;
        count_environments(arena, group);
    }
    const char *driver = arena->failed ? NULL : groups_find_common_driver(arena, grouping);
    for (size_t i = 0; !arena->failed && i < grouping->groups.count; i++)
        group_judge(arena, &grouping->groups.items[i], driver);
    if (arena->failed)
        return;
    if (grouping->groups.count)
        qsort(grouping->groups.items, grouping->groups.count, sizeof *grouping->groups.items, compare_groups);
    if (collection->skipped.count)
        qsort(collection->skipped.items, collection->skipped.count, sizeof *collection->skipped.items, compare_skipped);
    groups_find_steady_times(arena, grouping);
    groups_find_correlations(arena, grouping);
    grouping->verdict = overall_verdict(arena, grouping, collection->incident_count);
    if (!driver)
        groups_find_unlike_stops(collection, grouping);
}
