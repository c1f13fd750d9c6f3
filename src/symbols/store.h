/* Where binaries and debug files are looked for, and those that are open. Configure a store on one thread; after that
 * any number of threads may open `symbols` on it. docs/developer/symbols.md describes the search.
 *
 * False and NULL mean that memory ran out. A place that turns out to be useless becomes a note in each report. */
#ifndef SYMBOLS_STORE_H
#define SYMBOLS_STORE_H

#include "base/arena.h"

#include <stdint.h>

struct symbol_store;

/* `done` and `total` are bytes, summed over the downloads of a batch; `total` grows as they start, and is 0 while it is
 * unknown. `what` is a file's name, or NULL when the batch ends. Calls come from any thread, but one at a time.
 * Returning non-zero cancels the batch. */
typedef int (*symbol_progress_fn)(void *user, const char *what, uint64_t done, uint64_t total);

struct symbol_store *symbol_store_create(void);
void symbol_store_destroy(struct symbol_store *store);

/* The cache of folder listings, for others who look for files in any letter case. */
struct lru *symbol_store_folders(struct symbol_store *store);

/* A cache of the type in mapped_file.h, for others too. */
struct lru *symbol_store_mapped_files(struct symbol_store *store);

/* Appends a folder, a file, a URL, or a list of these in the syntax of _NT_SYMBOL_PATH. */
bool symbol_store_add_path(struct symbol_store *store, const char *path);

/* A sentence on the next place of the path that cannot be searched, from `*position` on, which starts at 0. NULL after
 * the last. */
const char *symbol_store_next_path_problem(struct symbol_store *store, struct arena *arena, size_t *position);

bool symbol_store_has_servers(const struct symbol_store *store);

/* Appends the well-known public servers. */
bool symbol_store_add_public_servers(struct symbol_store *store);

/* In place of the user's own cache folder. */
bool symbol_store_set_cache(struct symbol_store *store, const char *folder);

void symbol_store_set_cache_limit(struct symbol_store *store, uint64_t bytes);

/* Nothing is kept between runs. Servers still work. */
void symbol_store_disable_cache(struct symbol_store *store);

/* How long a server may take to accept a connection, or may stall. 0 restores the default. */
void symbol_store_set_timeout(struct symbol_store *store, unsigned seconds);

void symbol_store_set_progress(struct symbol_store *store, symbol_progress_fn progress, void *user);

#endif
