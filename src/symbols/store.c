#include "symbols/store_state.h"

#include "base/path.h"
#include "base/utf.h"
#include "os/file_write.h"
#include "symbols/download.h"
#include "symbols/mapped_file.h"
#include "symbols/url.h"

#include <stdlib.h>

static const uint64_t default_cache_limit = (uint64_t)10 << 30;

struct symbol_store *symbol_store_create(void) {
    struct symbol_store *store = calloc(1, sizeof *store);
    if (!store)
        return NULL;
    const char *caches = file_user_cache_folder(&store->arena);
    store->cache = caches ? path_join(&store->arena, caches, "inquest") : NULL;
    store->cache_limit = default_cache_limit;
    store->cache_lock = monitor_create();
    if (!store->arena.failed && store->cache_lock && network_init(&store->network) &&
        lru_init(&store->folders, &folder_lru_type) && lru_init(&store->files, &symbol_file_lru_type) &&
        lru_init(&store->downloads, &download_lru_type) && lru_init(&store->mapped, &mapped_file_lru_type))
        return store;
    symbol_store_destroy(store);
    return NULL;
}

void symbol_store_destroy(struct symbol_store *store) {
    if (!store)
        return;
    lru_deinit(&store->downloads); /* first, because they hold files */
    lru_deinit(&store->files);
    lru_deinit(&store->folders);
    lru_deinit(&store->mapped);
    monitor_destroy(store->cache_lock);
    network_deinit(&store->network);
    arena_deinit(&store->arena);
    free(store);
}

bool symbol_store_add_path(struct symbol_store *store, const char *path) {
    symbol_path_append(&store->arena, &store->path, path, file_paths_have_drives());
    for (size_t i = 0; i < store->path.locations.count; i++)
        store->has_servers |= store->path.locations.items[i].is_server;
    return !store->arena.failed;
}

bool symbol_store_has_servers(const struct symbol_store *store) {
    return store->has_servers;
}

bool symbol_store_add_public_servers(struct symbol_store *store) {
    size_t first = store->path.locations.count;
    bool added = symbol_store_add_path(store, symbol_public_servers);
    for (size_t i = first; i < store->path.locations.count; i++)
        store->path.locations.items[i].is_public = true;
    return added;
}

static const char *place_problem(struct symbol_store *store, struct arena *arena, const char *place) {
    struct folder *folder = folder_acquire(&store->folders, arena, place);
    if (folder) {
        enum file_error error = folder->error;
        lru_release(&folder->item);
        return error == FILE_OK ? NULL : "could not be read";
    }
    if (file_stat(place).kind != FILE_KIND_MISSING)
        return NULL;
    if (strstr(place, "://"))
        return "is not an http or https address";
    return !file_paths_have_drives() && symbol_path_needs_windows(place) ? "can be opened only on Windows"
                                                                         : "does not exist";
}

const char *symbol_store_next_path_problem(struct symbol_store *store, struct arena *arena, size_t *position) {
    while (*position < store->path.locations.count) {
        const struct symbol_location *location = &store->path.locations.items[(*position)++];
        const char *problem =
            location->is_server || location->is_cache ? NULL : place_problem(store, arena, location->place);
        if (!problem)
            continue;
        const char *place = url_for_display(arena, location->place);
        return arena_printf(arena, "Symbols were not looked for in %s, which %s.",
                            utf8_copy(arena, slice_make(place, strlen(place))), problem);
    }
    return NULL;
}

bool symbol_store_set_cache(struct symbol_store *store, const char *folder) {
    store->cache = *folder ? arena_copy(&store->arena, folder) : NULL;
    return !store->arena.failed;
}

void symbol_store_set_cache_limit(struct symbol_store *store, uint64_t bytes) {
    store->cache_limit = bytes;
}

void symbol_store_disable_cache(struct symbol_store *store) {
    store->cache_disabled = true;
}

void symbol_store_set_timeout(struct symbol_store *store, unsigned seconds) {
    store->network.timeout_seconds = seconds;
}

void symbol_store_set_progress(struct symbol_store *store, symbol_progress_fn progress, void *user) {
    store->network.progress = progress;
    store->network.progress_user = user;
}

struct lru *symbol_store_folders(struct symbol_store *store) {
    return &store->folders;
}

struct lru *symbol_store_mapped_files(struct symbol_store *store) {
    return &store->mapped;
}
