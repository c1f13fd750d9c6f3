/* Tables of names and patterns, and how a module's name is spelled in them. */
#ifndef KNOWLEDGE_NAMES_H
#define KNOWLEDGE_NAMES_H

#include "model/module.h"

/* `key` and `extension` are offsets into the index's text. */
struct label {
    uint32_t key;
    uint32_t extension;
    uint64_t value;
};

/* Sorted by key, as strcmp orders. */
struct labels {
    const struct label *items;
    size_t count;
};

struct name_index {
    const char *text;
    struct labels names;
    struct labels patterns;
};

/* Calls `visit` with each label that fits `key`: exact names first, then patterns. Stops when it returns true. */
typedef bool label_visitor(const struct label *label, bool exact, void *state);
void name_index_visit(const struct name_index *index, const char *key, label_visitor *visit, void *state);

/* Patterns are those of ascii_matches_exactly. */
bool pattern_has_wildcard(const char *pattern);

struct split_name {
    char key[MODULE_KEY_SIZE];      /* as module_key gives it, and without the version of a shared object */
    char extension[sizeof ".node"]; /* in lower case; empty where the name has none */
};

void name_split(const char *name, struct split_name *split);

/* The same for a module of the evidence: a main program is an .exe even where a debugger left that out. */
void name_split_module(const struct module *module, struct split_name *split);

/* A missing extension agrees with any, except that a pattern such as *.ime, which says nothing else, needs its own. */
bool name_has_extension(const struct split_name *name, const char *pattern, const char *extension);

/* Writes the first `length` bytes of a path in lower case and with forward slashes. */
void name_fold_path(const char *path, size_t length, char *folded);

#endif
