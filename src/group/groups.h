/* The bugs among a collection of incidents. */
#ifndef GROUP_GROUPS_H
#define GROUP_GROUPS_H

#include "group/join.h"

/* How many members have some values. */
struct tally {
    const char *key;
    const char *values[3];
    size_t count;
};

/* The commonest first. */
struct tallies {
    const struct tally *items;
    size_t count;
};

struct uptimes {
    size_t count; /* of the members whose uptime is known */
    uint64_t least, median, most;
};

struct group {
    ARRAY(struct bucket *) buckets; /* first the one that names the group, then by size */
    ARRAY(const struct join *) joins;
    const struct member **members; /* by path */
    size_t member_count;
    size_t count; /* of failures */
    const char *first_seen;
    const char *last_seen;
    struct tallies programs; /* name */
    struct tallies versions; /* module, version */
    struct tallies systems;  /* os, version, arch */
    struct uptimes uptimes;

    struct verdict verdict;
    const struct example *example;
    ARRAY(struct finding) findings;
};

struct grouping {
    ARRAY(struct group) groups; /* the largest first */
    struct verdict verdict;
    ARRAY(struct finding) findings; /* on all of them together */
};

/* Call once, when all reports are in. Sorts the skipped inputs. All memory belongs to the collection. */
void groups_find(struct collection *collection, struct grouping *grouping);

/* Whether its members may well be several bugs. */
bool group_is_weak(const struct group *group);

/* `members[index]`, for a loop over them all: they lie far apart in memory, so this asks for the next ones early. */
const struct member *group_next_member(const struct group *group, size_t index);

/* Adds a finding after the first, and before those that matter less. NULL without memory. */
struct finding *group_add_finding(struct arena *arena, struct group *group, const char *id, enum severity severity,
                                  const char *summary);

/* verdict.c: one verdict from those of all members, its example, and the findings behind it. `corroborated` is the
 * key of a culprit that other failures name too, or NULL. */
void group_judge(struct arena *arena, struct group *group, const char *corroborated);

/* machine.c: reads one machine's blue screens together. The first is for groups that are yet to be judged, and returns
 * the key of the driver that they share, or NULL. The second is for judged ones, and may give the overall verdict. */
const char *groups_find_common_driver(struct arena *arena, struct grouping *grouping);
void groups_find_unlike_stops(struct collection *collection, struct grouping *grouping);

/* steady_time.c and correlation.c: what a group's members share, where the numbers show it. */
void groups_find_steady_times(struct arena *arena, struct grouping *grouping);
void groups_find_correlations(struct arena *arena, struct grouping *grouping);

#endif
