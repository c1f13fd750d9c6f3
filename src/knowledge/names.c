#include "knowledge/names.h"

#include "base/ascii.h"
#include "base/bisect.h"
#include "base/path.h"

#include <string.h>

#define DIGITS "0123456789"

enum {
    SHORTEST_BASE_ADDRESS = 8 /* hex digits */
};

static bool is_wildcard(char character) {
    return character == '*' || character == '?' || character == '#';
}

bool pattern_has_wildcard(const char *pattern) {
    return strpbrk(pattern, "*?#") != NULL;
}

static bool sorts_before(const char *text, const char *key) {
    return *text == *key ? strcmp(text, key) < 0 : (unsigned char)*text < (unsigned char)*key;
}

/* The first label whose key does not sort before `key`. */
static size_t lower_bound(const char *text, struct labels labels, const char *key) {
    size_t at = 0;
    BISECT(at, labels.count, sorts_before(text + labels.items[at].key, key));
    return at;
}

void name_index_visit(const struct name_index *index, const char *key, label_visitor *visit, void *state) {
    for (size_t i = lower_bound(index->text, index->names, key); i < index->names.count; i++) {
        const struct label *label = &index->names.items[i];
        if (strcmp(index->text + label->key, key) != 0)
            break;
        if (visit(label, true, state))
            return;
    }
    /* Only the patterns that start with a wildcard, or as the key does, can fit. */
    const char starts[] = {'*', '?', '#', key[0], '\0'};
    const char *end = key + strlen(key) - (*key != '\0');
    for (const char *start = starts; *start; start++) {
        const char prefix[] = {*start, '\0'};
        for (size_t i = lower_bound(index->text, index->patterns, prefix); i < index->patterns.count; i++) {
            const struct label *label = &index->patterns.items[i];
            const char *pattern = index->text + label->key;
            if (*pattern != *start)
                break;
            char last = pattern[strlen(pattern) - 1];
            bool may_fit = (is_wildcard(*start) || pattern[1] == key[1] || is_wildcard(pattern[1])) &&
                           (last == *end || is_wildcard(last));
            if (may_fit && ascii_matches_exactly(key, pattern) && visit(label, false, state))
                return;
        }
    }
}

/* Where the name proper ends in libz.so.1.2.8 or libc-2.23.so; 0 for what is no shared object. */
static size_t shared_object_stem(const char *name) {
    const char *suffix = strstr(name, ".so");
    while (suffix && suffix[3] != '\0' && suffix[3] != ' ' && !(suffix[3] == '.' && ascii_is_digit(suffix[4])))
        suffix = strstr(suffix + 1, ".so");
    if (!suffix)
        return 0;
    const char *version = suffix;
    while (version > name && (ascii_is_digit(version[-1]) || version[-1] == '.'))
        version--;
    bool has_version = version > name + 1 && version < suffix && version[-1] == '-';
    return (size_t)((has_version ? version - 1 : suffix) - name);
}

void name_split(const char *name, struct split_name *split) {
    name = path_name(name);
    module_key(name, split->key, sizeof split->key);
    size_t length = strlen(split->key);
    const char *extension = name + length;
    size_t stem = shared_object_stem(name);
    if (stem && stem < length) {
        split->key[stem] = '\0';
        extension = ".so";
    }
    length = strlen(extension);
    name_fold_path(extension, length < sizeof split->extension ? length : 0, split->extension);
}

/* WinDbg tells two modules of one name apart by their addresses: comctl32_7ffb1c2e0000. */
static void drop_base_address(char *key) {
    char *separator = strrchr(key, '_');
    size_t digits = separator ? strspn(separator + 1, DIGITS "abcdef") : 0;
    if (digits >= SHORTEST_BASE_ADDRESS && strcmp(separator + digits - 3, "0000") == 0)
        *separator = '\0';
}

void name_split_module(const struct module *module, struct split_name *split) {
    name_split(module->name, split);
    if (split->extension[0])
        return;
    drop_base_address(split->key);
    if (module->is_main)
        memcpy(split->extension, ".exe", sizeof ".exe");
}

bool name_has_extension(const struct split_name *name, const char *pattern, const char *extension) {
    return !*extension || strcmp(name->extension, extension) == 0 || (!name->extension[0] && strcmp(pattern, "*") != 0);
}

void name_fold_path(const char *path, size_t length, char *folded) {
    for (size_t i = 0; i < length; i++)
        folded[i] = (char)(path[i] == '\\' ? '/' : ascii_lower(path[i]));
    folded[length] = '\0';
}
