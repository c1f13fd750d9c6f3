/* The reports of one program repeat the same frames and modules, but for the addresses that they were loaded at. This
 * remembers what the rest of such an object said, by its text, so that it is only compared the next time. */
#ifndef READ_SAVED_FAMILIAR_H
#define READ_SAVED_FAMILIAR_H

#include "base/json_scan.h"

/* Several threads may use it at once. It stops learning at a fixed size, or when memory runs out. */
struct familiar;

/* NULL without memory, which the others take for one that never learns. */
struct familiar *familiar_create(void);
void familiar_destroy(struct familiar *familiar);

/* Reads the remaining members of an object into a zeroed result. It must depend on nothing but their text. */
typedef void members_reader(struct json_scan *scan, void *result);

/* Does what `read` would. What the result points to may be shared: do not change that. */
void familiar_read(struct familiar *familiar, struct json_scan *scan, members_reader *read, void *result, size_t size);

#endif
