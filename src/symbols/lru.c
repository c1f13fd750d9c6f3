#include "symbols/lru.h"

#include <stdlib.h>
#include <string.h>

bool lru_init(struct lru *lru, const struct lru_type *type) {
    *lru = (struct lru){.type = type, .lock = monitor_create()};
    return lru->lock != NULL;
}

static void destroy_item(struct lru_item *item) {
    if (!item)
        return;
    if (item->is_filled && item->lru->type->empty)
        item->lru->type->empty(item);
    monitor_destroy(item->lock);
    arena_deinit(&item->arena);
    free(item);
}

void lru_deinit(struct lru *lru) {
    while (lru->oldest_idle) {
        struct lru_item *item = lru->oldest_idle;
        lru->oldest_idle = item->newer;
        destroy_item(item);
    }
    monitor_destroy(lru->lock);
    arena_deinit(&lru->arena);
    *lru = (struct lru){0};
}

static void unlist(struct lru_item *item) {
    if (item->is_listed)
        hash_map_remove(&item->lru->items, hash_text(0, item->key), item);
    item->is_listed = false;
}

static void leave_idle_list(struct lru *lru, struct lru_item *item) {
    *(item->older ? &item->older->newer : &lru->oldest_idle) = item->newer;
    *(item->newer ? &item->newer->older : &lru->newest_idle) = item->older;
    lru->idle_count--;
}

static void join_idle_list(struct lru *lru, struct lru_item *item) {
    item->older = lru->newest_idle;
    item->newer = NULL;
    *(item->older ? &item->older->newer : &lru->oldest_idle) = item;
    lru->newest_idle = item;
    lru->idle_count++;
}

static struct lru_item *new_item(struct lru *lru, const char *key, uint64_t stamp) {
    size_t key_size = strlen(key) + 1;
    struct lru_item *item = calloc(1, lru->type->item_size + key_size);
    struct monitor *lock = item ? monitor_create() : NULL;
    if (!lock) {
        free(item);
        return NULL;
    }
    const char *own_key = memcpy((char *)item + lru->type->item_size, key, key_size);
    *item = (struct lru_item){.key = own_key, .lock = lock, .lru = lru, .stamp = stamp, .holders = 1};
    return item;
}

static struct lru_item *find_or_add(struct lru *lru, const char *key, uint64_t stamp) {
    monitor_enter(lru->lock);
    struct lru_item *item = hash_map_find(&lru->items, key);
    struct lru_item *outdated = NULL;
    if (item && item->holders++ == 0)
        leave_idle_list(lru, item);
    if (item && item->stamp != stamp) {
        unlist(item);
        outdated = item;
    }
    if (!item || outdated)
        item = new_item(lru, key, stamp);
    if (item && !item->is_listed)
        item->is_listed = hash_map_insert(&lru->items, &lru->arena, hash_text(0, key), item);
    monitor_leave(lru->lock);
    if (outdated)
        lru_release(outdated);
    return item;
}

void lru_invalidate(struct lru_item *item) {
    monitor_enter(item->lru->lock);
    unlist(item);
    monitor_leave(item->lru->lock);
}

static struct lru_item *filled(struct lru_item *item, void *argument) {
    if (!item)
        return NULL;
    monitor_enter(item->lock);
    bool worth_keeping = item->is_filled || item->lru->type->fill(item, argument);
    bool failed = item->arena.failed;
    item->is_filled = true;
    monitor_leave(item->lock);
    if (failed || !worth_keeping)
        lru_invalidate(item);
    if (!failed)
        return item;
    lru_release(item);
    return NULL;
}

struct lru_item *lru_acquire(struct lru *lru, const char *key, uint64_t stamp, void *argument) {
    return filled(find_or_add(lru, key, stamp), argument);
}

struct lru_item *lru_create_unlisted(struct lru *lru, const char *key, void *argument) {
    return filled(new_item(lru, key, 0), argument);
}

bool lru_contains(struct lru *lru, const char *key, uint64_t stamp) {
    monitor_enter(lru->lock);
    const struct lru_item *item = hash_map_find(&lru->items, key);
    bool has = item && item->stamp == stamp;
    monitor_leave(lru->lock);
    return has;
}

void lru_hold(struct lru_item *item) {
    monitor_enter(item->lru->lock);
    item->holders++;
    monitor_leave(item->lru->lock);
}

void lru_release(struct lru_item *item) {
    struct lru *lru = item->lru;
    struct lru_item *unwanted = NULL;
    monitor_enter(lru->lock);
    if (--item->holders == 0 && item->is_listed)
        join_idle_list(lru, item);
    else if (item->holders == 0)
        unwanted = item;
    if (!unwanted && lru->idle_count > lru->type->most_idle) {
        unwanted = lru->oldest_idle;
        leave_idle_list(lru, unwanted);
        unlist(unwanted);
    }
    monitor_leave(lru->lock);
    destroy_item(unwanted);
}
