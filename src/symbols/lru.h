/* A reference-counted cache of things that are costly to make, shared between threads by key. Of the items that nobody
 * holds, the least recently used (LRU) are evicted, so that memory stays flat over any number of inputs. */
#ifndef SYMBOLS_LRU_H
#define SYMBOLS_LRU_H

#include "base/hash_map.h"
#include "os/thread.h"

/* The first member of whatever the cache holds. */
struct lru_item {
    const char *key;
    struct arena arena;
    struct monitor *lock; /* held while the item is filled; later it guards what the item's users change */

    /* Private to the cache. */
    struct lru *lru;
    struct lru_item *older;
    struct lru_item *newer;
    uint64_t stamp;
    size_t holders;
    bool is_listed;
    bool is_filled;
};

struct lru_type {
    size_t item_size;
    size_t most_idle;
    /* Completes a zeroed item, once. False if the result should serve only those who are waiting for it. */
    bool (*fill)(struct lru_item *item, void *argument);
    void (*empty)(struct lru_item *item); /* frees what the item's arena does not own; may be NULL */
};

struct lru {
    const struct lru_type *type;
    struct monitor *lock;
    struct arena arena;
    struct hash_map items; /* by key */
    struct lru_item *oldest_idle;
    struct lru_item *newest_idle;
    size_t idle_count;
};

/* False without memory. Every item must have been released before lru_deinit. */
bool lru_init(struct lru *lru, const struct lru_type *type);
void lru_deinit(struct lru *lru);

/* The filled item with this key, made anew if there is none or its stamp differs. NULL without memory. */
struct lru_item *lru_acquire(struct lru *lru, const char *key, uint64_t stamp, void *argument);

/* A filled item that no other call can find. */
struct lru_item *lru_create_unlisted(struct lru *lru, const char *key, void *argument);

/* Whether lru_acquire would find an item, unless another thread comes first. */
bool lru_contains(struct lru *lru, const char *key, uint64_t stamp);

/* Takes an item that the caller can already reach once more. */
void lru_hold(struct lru_item *item);
void lru_release(struct lru_item *item);

/* Later calls of lru_acquire make a new item, and this one goes with its last holder. */
void lru_invalidate(struct lru_item *item);

#endif
