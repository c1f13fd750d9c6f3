#include "base/arena.h"

#include <stdalign.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#if defined(__SANITIZE_ADDRESS__)
#define SEPARATE_BLOCKS 1
#elif defined(__has_feature)
#define SEPARATE_BLOCKS __has_feature(address_sanitizer)
#else
#define SEPARATE_BLOCKS 0
#endif

/* Under AddressSanitizer every allocation is a block of its own, so that overruns are seen. */
enum {
    FIRST_BLOCK_SIZE = 4096 - 64, /* many arenas hold one small record */
    BLOCK_SIZE = 32 * 1024,
    LARGEST_SHARED = SEPARATE_BLOCKS ? 0 : BLOCK_SIZE / 4,
};

struct arena_block {
    struct arena_block *older;
    size_t used;
    size_t capacity;
    alignas(max_align_t) unsigned char bytes[];
};

void arena_deinit(struct arena *arena) {
    while (arena->newest) {
        struct arena_block *older = arena->newest->older;
        free(arena->newest);
        arena->newest = older;
    }
    arena->failed = false;
}

void arena_adopt(struct arena *arena, struct arena *other) {
    struct arena_block **link = arena->newest ? &arena->newest->older : &arena->newest;
    struct arena_block **last = &other->newest;
    while (*last)
        last = &(*last)->older;
    *last = *link;
    *link = other->newest;
    arena->failed |= other->failed;
    *other = (struct arena){0};
}

size_t arena_size(const struct arena *arena) {
    size_t size = 0;
    for (const struct arena_block *block = arena->newest; block; block = block->older)
        size += block->capacity;
    return size;
}

static struct arena_block *new_block(struct arena *arena, size_t capacity) {
    struct arena_block *block = capacity < SIZE_MAX / 2 ? malloc(sizeof *block + capacity) : NULL;
    if (!block) {
        arena->failed = true;
        return NULL;
    }
    *block = (struct arena_block){.capacity = capacity};
    return block;
}

/* A large allocation goes behind the newest block, whose free space stays in use. */
static void *reserve_alone(struct arena *arena, size_t size) {
    struct arena_block *block = new_block(arena, size);
    if (!block)
        return NULL;
    struct arena_block **link = arena->newest ? &arena->newest->older : &arena->newest;
    block->used = size;
    block->older = *link;
    *link = block;
    return block->bytes;
}

static void *reserve(struct arena *arena, size_t size) {
    if (size == 0)
        size = 1;
    if (size > LARGEST_SHARED)
        return reserve_alone(arena, size);
    size = (size + alignof(max_align_t) - 1) & ~(alignof(max_align_t) - 1);
    struct arena_block *block = arena->newest;
    if (!block || block->capacity - block->used < size) {
        size_t capacity = !block                             ? FIRST_BLOCK_SIZE
                          : block->capacity < BLOCK_SIZE / 2 ? 2 * block->capacity
                                                             : BLOCK_SIZE;
        block = new_block(arena, capacity < size ? size : capacity);
        if (!block)
            return NULL;
        block->older = arena->newest;
        arena->newest = block;
    }
    block->used += size;
    return block->bytes + block->used - size;
}

void *arena_alloc(struct arena *arena, size_t size) {
    void *bytes = reserve(arena, size);
    return bytes ? memset(bytes, 0, size) : NULL;
}

void *arena_alloc_array(struct arena *arena, size_t count, size_t element_size) {
    if (element_size && count > SIZE_MAX / element_size) {
        arena->failed = true;
        return NULL;
    }
    return arena_alloc(arena, count * element_size);
}

const char *arena_copy(struct arena *arena, const char *text) {
    return arena_copy_n(arena, text, strlen(text));
}

const char *arena_copy_n(struct arena *arena, const char *text, size_t length) {
    char *copy = reserve(arena, length + 1);
    if (!copy)
        return "";
    if (length)
        memcpy(copy, text, length);
    copy[length] = '\0';
    return copy;
}

const char *arena_join(struct arena *arena, const char *left, const char *middle, const char *right) {
    size_t sizes[] = {strlen(left), strlen(middle), strlen(right) + 1};
    char *text = reserve(arena, sizes[0] + sizes[1] + sizes[2]);
    if (!text)
        return "";
    memcpy(text, left, sizes[0]);
    memcpy(text + sizes[0], middle, sizes[1]);
    memcpy(text + sizes[0] + sizes[1], right, sizes[2]);
    return text;
}

const char *arena_printf(struct arena *arena, const char *pattern, ...) {
    va_list arguments;
    va_start(arguments, pattern);
    const char *text = arena_vprintf(arena, pattern, arguments);
    va_end(arguments);
    return text;
}

const char *arena_vprintf(struct arena *arena, const char *pattern, va_list arguments) {
    char usual[512];
    va_list first_try;
    va_copy(first_try, arguments);
    int length = vsnprintf(usual, sizeof usual, pattern, first_try);
    va_end(first_try);
    if (length < 0)
        return "";
    if ((size_t)length < sizeof usual)
        return arena_copy_n(arena, usual, (size_t)length);
    char *text = reserve(arena, (size_t)length + 1);
    if (!text)
        return "";
    (void)vsnprintf(text, (size_t)length + 1, pattern, arguments);
    return text;
}
