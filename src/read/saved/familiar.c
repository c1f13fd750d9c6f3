#include "read/saved/familiar.h"

#include "base/hash.h"
#include "os/thread.h"

#include <stdatomic.h>
#include <stdlib.h>

enum {
    HASHED_SIZE = 64, /* of a text's start, since its end is not known yet. A shorter one is not worth remembering */
    LONGEST_TEXT = 1024,
    SLOT_COUNT = 64 * 1024,
    MOST_PROBES = 8,
    MOST_BYTES = 32 * 1024 * 1024,
    ENTRIES_BETWEEN_WEIGHINGS = 256,
};

struct entry {
    uint64_t hash;
    members_reader *read;
    struct slice text;
    void *result;
};

struct familiar {
    struct monitor *learning; /* guards the next two. An entry never changes once it is in its slot */
    struct arena arena;
    size_t count;
    atomic_bool is_full;
    _Atomic(const struct entry *) slots[SLOT_COUNT];
};

struct familiar *familiar_create(void) {
    struct familiar *familiar = calloc(1, sizeof *familiar);
    if (familiar && (familiar->learning = monitor_create()) != NULL)
        return familiar;
    free(familiar);
    return NULL;
}

void familiar_destroy(struct familiar *familiar) {
    if (!familiar)
        return;
    monitor_destroy(familiar->learning);
    arena_deinit(&familiar->arena);
    free(familiar);
}

/* No step waits for the one before, as those of hash_bytes do. */
static uint64_t hash_of_start(const uint8_t *text) {
    uint64_t words[HASHED_SIZE / sizeof(uint64_t)];
    memcpy(words, text, sizeof words);
    uint64_t sum = 0;
    for (size_t i = 0; i < COUNT_OF(words); i += 2)
        sum += hash_word(hash_word(i, words[i]), words[i + 1]);
    return sum;
}

/* The text is read again, so that the result's strings outlive its report. */
static void learn(struct familiar *familiar, size_t slot, struct entry seen, size_t size) {
    monitor_enter(familiar->learning);
    struct arena *arena = &familiar->arena;
    struct entry *entry = familiar->slots[slot] || arena->failed ? NULL : ARENA_NEW(arena, struct entry);
    if (entry) {
        *entry = seen;
        entry->text.data = (const uint8_t *)arena_copy_n(arena, (const char *)seen.text.data, seen.text.size);
        entry->result = arena_alloc(arena, size);
        if (entry->result)
            seen.read(&(struct json_scan){.text = seen.text, .arena = arena}, entry->result);
        if (++familiar->count % ENTRIES_BETWEEN_WEIGHINGS == 0)
            familiar->is_full = arena_size(arena) >= MOST_BYTES;
        if (!arena->failed)
            familiar->slots[slot] = entry;
    }
    monitor_leave(familiar->learning);
}

void familiar_read(struct familiar *familiar, struct json_scan *scan, members_reader *read, void *result, size_t size) {
    struct slice rest = slice_from(scan->text, scan->at);
    bool may_know = familiar && rest.size >= HASHED_SIZE;
    uint64_t hash = may_know ? hash_of_start(rest.data) : 0;
    size_t free_slot = SLOT_COUNT;
    for (size_t i = 0; may_know && i < MOST_PROBES && free_slot == SLOT_COUNT; i++) {
        size_t slot = (size_t)((hash + i) % SLOT_COUNT);
        const struct entry *entry = familiar->slots[slot];
        if (!entry) {
            free_slot = slot;
        } else if (entry->hash == hash && entry->read == read && entry->text.size <= rest.size &&
                   memcmp(entry->text.data, rest.data, entry->text.size) == 0) {
            memcpy(result, entry->result, size);
            scan->at += entry->text.size;
            return;
        }
    }
    size_t start = scan->at;
    memset(result, 0, size);
    read(scan, result);
    struct slice text = slice_part(rest, 0, scan->at - start);
    if (free_slot < SLOT_COUNT && !scan->failed && text.size >= HASHED_SIZE && text.size <= LONGEST_TEXT &&
        !familiar->is_full)
        learn(familiar, free_slot, (struct entry){hash, read, text, NULL}, size);
}
