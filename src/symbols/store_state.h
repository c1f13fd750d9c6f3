/* The inside of a symbol store, for this folder only. */
#ifndef SYMBOLS_STORE_STATE_H
#define SYMBOLS_STORE_STATE_H

#include "base/optional.h"
#include "symbols/lru.h"
#include "symbols/network.h"
#include "symbols/symbol_path.h"

struct symbol_store {
    struct arena arena;
    struct symbol_path path;
    bool has_servers;
    const char *cache; /* NULL if the user has no cache folder */
    bool cache_disabled;
    uint64_t cache_limit;
    struct monitor *cache_lock;
    struct optional cache_size; /* as last counted, plus what we have written since; guarded by the lock */

    struct lru folders;
    struct lru files;
    struct lru downloads;
    struct lru mapped;
    struct network network;
};

/* The lines of data/symbol-servers.txt, as one symbol path. */
extern const char symbol_public_servers[];

#endif
