/* The one pass that labels frames: whose code each is, the part that it plays, and how sure we are of it. Everything
 * that asks which frame is responsible reads these labels; only overflow.c moves them, after a stack overflow.
 * model/stack.h explains them. */
#ifndef BLAME_ATTRIBUTION_H
#define BLAME_ATTRIBUTION_H

#include "knowledge/knowledge.h"
#include "model/failure.h"

/* What a function does for its caller, even where it is linked into the caller's module. */
#define ROLES_HELPING                                                                                                  \
    (ROLE_DISPATCHER | ROLE_HANDLING | ROLE_RAISE | ROLE_THROW | ROLE_ABORT | ROLE_HELPER | ROLE_ALLOCATE |            \
     ROLE_FREE | ROLE_HEAP_FAILURE | ROLE_OUT_OF_MEMORY | ROLE_STACK_PROBE | ROLE_WAIT)

/* Labels every stack of the incident. Its frames must have their roles, and its modules their categories. */
void attribute_incident(struct incident *incident, const struct knowledge *knowledge);

/* The same without the parts of a blue screen's frames, which need the team's knowledge. */
void attribute_owners(struct incident *incident);

/* Takes NULL. */
enum code_owner code_owner_of(const struct module *unit);

/* Whether the program jumped to an address that holds no code, so that the first frame is nobody's. */
bool attribution_jumped(const struct incident *incident);

/* Everybody's drivers lie in Windows' folders, so only a name shows that one is Windows' own. Takes NULL. */
bool driver_is_third_party(const struct knowledge *knowledge, const struct module *module);

/* kernel.c: gives the frames of a blue screen their parts. Private to blame/. */
void attribute_kernel_parts(struct incident *incident, const struct knowledge *knowledge);

#endif
