#include "base/pool.h"

#include <stdarg.h>
#include <stddef.h>
#include <stdlib.h>

struct pool_block {
    struct pool_block *before;
    json_t *value;
    char *text;
    max_align_t data[];
};

void *must(void *memory) {
    if (memory)
        return memory;
    (void)fputs("inquest: out of memory\n", stderr);
    _Exit(EXIT_FAILED);
}

static void *must_allocate(size_t size) {
    return must(malloc(size));
}

void must_for_json(void) {
    json_set_alloc_funcs(must_allocate, free);
}

void pool_clear(struct pool *pool) {
    while (pool->last) {
        struct pool_block *block = pool->last;
        pool->last = block->before;
        json_decref(block->value);
        free(block->text);
        free(block);
    }
}

void *pool_alloc(struct pool *pool, size_t size) {
    struct pool_block *block = must(calloc(1, sizeof *block + size));
    block->before = pool->last;
    pool->last = block;
    return block->data;
}

char *pool_format(struct pool *pool, const char *pattern, ...) {
    va_list arguments;
    va_start(arguments, pattern);
    int length = vsnprintf(NULL, 0, pattern, arguments);
    va_end(arguments);
    size_t size = length > 0 ? (size_t)length + 1 : 1;
    char *text = pool_alloc(pool, size);
    va_start(arguments, pattern);
    (void)vsnprintf(text, size, pattern, arguments);
    va_end(arguments);
    return text;
}

json_t *pool_keep(struct pool *pool, json_t *value) {
    (void)pool_alloc(pool, 0);
    return pool->last->value = value;
}

char *pool_json_text(struct pool *pool, const json_t *value) {
    (void)pool_alloc(pool, 0);
    return pool->last->text = must(json_dumps(value, JSON_COMPACT | JSON_ENCODE_ANY));
}
