#include "symbols/bundle.h"

#include "base/ascii.h"
#include "base/bisect.h"
#include "base/path.h"

#include <stdlib.h>

enum {
    MOST_BUILDS_TRIED = 256
};

struct bundle_symbol {
    const char *name;
    size_t member;
    bool was_unpacked;
    struct symbol_file *file;
};

static int compare_files(const void *left_file, const void *right_file) {
    const struct bundle_symbol *left = left_file;
    const struct bundle_symbol *right = right_file;
    int order = ascii_compare(left->name, right->name);
    return order ? order : (left->member > right->member) - (left->member < right->member);
}

static void free_files(struct bundle *bundle) {
    for (size_t i = 0; i < bundle->archive.members.count; i++)
        symbol_file_release(bundle->symbols[i].file);
    free(bundle->symbols);
}

/* By name, without folders. False without memory. */
static bool list_files(struct bundle *bundle) {
    size_t count = bundle->archive.members.count;
    monitor_enter(bundle->symbols_lock);
    if (!bundle->symbols && (bundle->symbols = calloc(count + 1, sizeof *bundle->symbols))) {
        for (size_t i = 0; i < count; i++)
            bundle->symbols[i] =
                (struct bundle_symbol){.name = path_name(bundle->archive.members.items[i].name), .member = i};
        qsort(bundle->symbols, count, sizeof *bundle->symbols, compare_files);
        bundle->free_symbols = free_files;
    }
    bool is_listed = bundle->symbols != NULL;
    monitor_leave(bundle->symbols_lock);
    return is_listed;
}

static size_t first_with_name(const struct bundle *bundle, const char *name) {
    size_t first = 0;
    BISECT(first, bundle->archive.members.count, ascii_compare(bundle->symbols[first].name, name) < 0);
    return first;
}

/* Unpacks it once. The bundle keeps it. */
static struct symbol_file *open_file(struct bundle *bundle, struct bundle_symbol *entry, struct search *search) {
    monitor_enter(bundle->symbols_lock);
    if (!entry->was_unpacked) {
        struct file_view view;
        const char *problem = archive_unpack(&bundle->archive, entry->member, &view).id;
        search->arena->failed |= problem == archive_no_memory;
        if (!problem)
            entry->file = symbol_file_adopt(&search->store->files, search->arena, entry->name, view);
        entry->was_unpacked = !search->arena->failed || entry->file;
    }
    struct symbol_file *file = entry->file;
    monitor_leave(bundle->symbols_lock);
    return file;
}

static void try_name(struct bundle *bundle, struct search *search, const struct wanted *wanted, const char *name,
                     struct search_result *result) {
    size_t first = first_with_name(bundle, name);
    for (size_t i = first; i < bundle->archive.members.count && i < first + MOST_BUILDS_TRIED && !result->file &&
                           ascii_equal(bundle->symbols[i].name, name);
         i++) {
        struct symbol_file *file = open_file(bundle, &bundle->symbols[i], search);
        if (file && wanted_matches(wanted, file)) {
            lru_hold(&file->item);
            result->file = file;
        } else if (file && !result->rejections.count) {
            const char *member = bundle->archive.members.items[bundle->symbols[i].member].name;
            ARRAY_APPEND(search->arena, &result->rejections,
                         (struct rejection){arena_printf(search->arena, "%s/%s", bundle->path, member),
                                            wanted_found_text(search->arena, wanted, file)});
        }
    }
}

void bundle_search(struct bundle *bundle, struct search *search, const struct wanted *wanted,
                   struct search_result *result) {
    for (; bundle && list_files(bundle); bundle = bundle->outer)
        for (size_t i = 0; i < wanted->key_count; i++)
            try_name(bundle, search, wanted, wanted->keys[i].file, result);
    search->arena->failed |= bundle != NULL;
}
