/* The memory of one request or job, freed all at once. Where memory runs out the process ends with exit code 4: all
 * that was acknowledged is on disk, and a worker's end is expected. */
#ifndef SERVER_POOL_H
#define SERVER_POOL_H

#include <jansson.h>
#include <stdbool.h>
#include <stdint.h>
#include <stdio.h>

#define COUNT_OF(array) (sizeof(array) / sizeof((array)[0]))
#ifdef __MINGW_PRINTF_FORMAT
#define PRINTF_LIKE(pattern, first) __attribute__((format(__MINGW_PRINTF_FORMAT, pattern, first)))
#else
#define PRINTF_LIKE(pattern, first) __attribute__((format(printf, pattern, first)))
#endif

enum {
    EXIT_WRONG_USAGE = 2,
    EXIT_FAILED = 4,
};

/* Starts as zeroes. */
struct pool {
    struct pool_block *last;
};

/* Returns its argument, unless that is NULL for lack of memory. */
void *must(void *memory);

/* From now on that holds for JSON too, which would else lose members in silence. Call it before any thread starts. */
void must_for_json(void);

void pool_clear(struct pool *pool);

/* Zeroed. */
void *pool_alloc(struct pool *pool, size_t size);

char *pool_format(struct pool *pool, const char *pattern, ...) PRINTF_LIKE(2, 3);

/* The pool takes the reference over. Takes NULL. */
json_t *pool_keep(struct pool *pool, json_t *value);

/* On one line. */
char *pool_json_text(struct pool *pool, const json_t *value);

#endif
