/* A file that many inputs need, such as a DLL of Windows, mapped once for all. */
#ifndef SYMBOLS_MAPPED_FILE_H
#define SYMBOLS_MAPPED_FILE_H

#include "os/file.h"
#include "symbols/lru.h"

struct mapped_file {
    struct lru_item item; /* its key is the path */
    enum file_error error;
    struct file_view view;
};

extern const struct lru_type mapped_file_lru_type;

/* Mapped anew if it has changed. NULL without memory. End with lru_release. */
struct mapped_file *mapped_file_acquire(struct lru *lru, const char *path);

#endif
