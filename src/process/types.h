/* A module's types and variables, from the first provider that has any. Offsets are from its base. */
#ifndef PROCESS_TYPES_H
#define PROCESS_TYPES_H

#include "format/debug_types.h"
#include "process/process.h"

struct variables process_variables(struct process *process, struct module *module, uint64_t offset);

/* The global variable that holds an offset. */
bool process_global(struct process *process, struct module *module, uint64_t offset, struct variable *variable);

bool process_checksum(struct process *process, struct module *module, uint64_t offset, const char *file,
                      struct checksum *checksum);

/* Through aliases, and with an array's size and count. Never NULL. */
const struct type *process_type(struct process *process, struct module *module, type_id id);

/* "Order *". */
const char *process_type_name(struct process *process, struct module *module, type_id id);

/* The member with this name, in the type, its bases or any of its members. Its
 * offset is from the type's start. */
bool process_member_named(struct process *process, struct module *module, type_id id, const char *name,
                          struct member *member);

/* The member or element in which an offset lies. */
struct type_part {
    const char *path;            /* ".key", "[2]", or "" for a member without a name */
    const struct member *member; /* NULL for an element */
    type_id type;
    uint64_t offset; /* from its start */
    bool has_rival;  /* a later member holds the offset too, as in a union */
};

bool process_part_at(struct process *process, struct module *module, const struct type *type, uint64_t offset,
                     struct type_part *part);

/* The path to the plain value at an offset, as ".customer" or ".rows[2].key"; "" for the whole. NULL if no value starts
 * there. `*id` becomes that value's type. */
const char *process_member_path(struct process *process, struct module *module, type_id *id, uint64_t offset);

#endif
