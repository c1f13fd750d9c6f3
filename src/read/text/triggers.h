/* Finds which dialects a line may interest, in one pass however many triggers there are (Aho-Corasick). */
#ifndef READ_TEXT_TRIGGERS_H
#define READ_TEXT_TRIGGERS_H

#include "read/text/dialect.h"

struct trigger_output {
    uint16_t dialect;
    uint16_t next;
};

struct triggers {
    uint8_t classes[256]; /* bytes that no trigger tells apart share a class */
    size_t class_count;
    unsigned row_shift;
    uint16_t *next;    /* by state, then class */
    uint16_t *outputs; /* by state: the first of the dialects with a trigger that ends here, or 0 */
    uint8_t *depths;   /* by state: how many bytes of a trigger it has matched */
    ARRAY(struct trigger_output) dialects;
};

enum {
    TRIGGERS_MOST_FOUND = 48
};

/* Indices of dialects, in their order. */
struct triggered {
    uint16_t dialects[TRIGGERS_MOST_FOUND];
    size_t count;
};

/* False without memory. Triggers that would need more than 65,000 states are left out, the first dialects' first. */
bool triggers_build(struct triggers *triggers, struct arena *arena, const struct dialect *const *dialects,
                    size_t count);

/* The dialects with a trigger that starts in `line`. It may go on in the one after the current of `lines`, unless that
 * is NULL. */
void triggers_find(const struct triggers *triggers, const char *line, struct lines *lines, struct triggered *found);

#endif
