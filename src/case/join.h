/* Puts together the observations of one input that describe one failure, and keeps separate failures apart.
 *
 * It works as the input is read. Only the latest failures stay open; older ones go to the evidence, or are counted as
 * recurrences of one that is there. So time is linear and memory bounded. */
#ifndef CASE_JOIN_H
#define CASE_JOIN_H

#include "case/observation.h"
#include "model/evidence.h"

struct joiner;

/* Derives what follows only once all the observations of a failure are merged into one. */
typedef void (*joiner_complete_fn)(struct arena *arena, struct observation *merged);

/* NULL without memory. */
struct joiner *joiner_create(struct evidence *evidence, joiner_complete_fn complete);

/* How many items the next observation may hold. */
size_t joiner_room(const struct joiner *joiner);

enum joining {
    JOINING_KEPT,
    JOINING_NOTHING_NEW, /* its failure has all the parts that are kept, or it ends a run that has ended */
    JOINING_SURPLUS,     /* a log can hold any number of codes, loaded modules and first-chance exceptions */
};

/* Takes the observation over. They must come in the input's order. */
enum joining joiner_add(struct joiner *joiner, struct observation *observation);

/* Leaves the incidents in the evidence, in the input's order, and frees the joiner. Accepts NULL. */
void joiner_finish(struct joiner *joiner);

#endif
