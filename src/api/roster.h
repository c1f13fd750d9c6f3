/* The members of a report of groups. In its tree a million would take a gigabyte, so they join that only when they are
 * looked at, and JSON is written straight from here. */
#ifndef API_ROSTER_H
#define API_ROSTER_H

#include "api/context.h"
#include "report/json/group_json.h"

struct roster {
    struct collection collection;
    struct grouping grouping;
    size_t jobs;   /* as the context has them */
    json_t *whole; /* the tree with the members, once it has been asked for */
};

/* NULL without memory. */
struct roster *roster_create(size_t jobs);
void roster_destroy(struct roster *roster);

/* `root`, the report without members, is left as it is. Threads may call both at once. The first is NULL without
 * memory. */
json_t *roster_whole_tree(struct roster *roster, json_t *root);
inq_status roster_write_json(const struct roster *roster, json_t *root, struct writer writer);

#endif
