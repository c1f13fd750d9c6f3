#include "symbols/mapped_file.h"

#include "base/hash.h"

enum {
    MOST_IDLE_FILES = 128
};

static bool map(struct lru_item *item, void *unused) {
    (void)unused;
    struct mapped_file *file = (struct mapped_file *)item;
    file->error = file_map(item->key, &file->view);
    return file->error == FILE_OK;
}

static void unmap(struct lru_item *item) {
    file_close(&((struct mapped_file *)item)->view);
}

const struct lru_type mapped_file_lru_type = {sizeof(struct mapped_file), MOST_IDLE_FILES, map, unmap};

struct mapped_file *mapped_file_acquire(struct lru *lru, const char *path) {
    struct file_info info = file_stat(path);
    return (struct mapped_file *)lru_acquire(lru, path, hash_word(info.modified, info.size), NULL);
}
