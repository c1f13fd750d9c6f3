/* An arena owns many allocations and frees them together.
 *
 * Running out of memory sets `failed`, which stays set. Callers only have to avoid the NULL: the owner of the arena
 * checks the flag once, and discards the work. Not safe for concurrent use. */
#ifndef BASE_ARENA_H
#define BASE_ARENA_H

#include "base/compiler.h"

#include <stdarg.h>
#include <stdbool.h>
#include <stddef.h>

struct arena_block;

/* All zeroes is an empty arena. */
struct arena {
    struct arena_block *newest;
    bool failed;
};

void arena_deinit(struct arena *arena);

/* Takes over all that `other` owns, and leaves it empty. */
void arena_adopt(struct arena *arena, struct arena *other);

/* The bytes that it holds, used or not. */
size_t arena_size(const struct arena *arena);

/* Zeroed and aligned for any type, or NULL. */
void *arena_alloc(struct arena *arena, size_t size);
void *arena_alloc_array(struct arena *arena, size_t count, size_t element_size);
#define ARENA_NEW(arena, type) ((type *)arena_alloc((arena), sizeof(type)))

/* These never return NULL: without memory they give "" and set `failed`. */
const char *arena_copy(struct arena *arena, const char *text);
const char *arena_copy_n(struct arena *arena, const char *text, size_t length);
const char *arena_join(struct arena *arena, const char *left, const char *middle, const char *right);
const char *arena_printf(struct arena *arena, const char *pattern, ...) PRINTF_LIKE(2, 3);
const char *arena_vprintf(struct arena *arena, const char *pattern, va_list arguments) PRINTF_LIKE(2, 0);

/* As arena_copy, but unknown text stays NULL. */
static inline const char *arena_copy_known(struct arena *arena, const char *text) {
    return text ? arena_copy(arena, text) : NULL;
}

#endif
