#include "base/path.h"
#include "knowledge/base.h"

#include "base/ascii.h"

#include <string.h>

enum {
    LONGEST_FOLDER = 1024
};

/* An exact name wins; else the longest pattern, as the most specific. */
struct search {
    const char *text;
    const struct split_name *name; /* NULL in a search by folder */
    const struct label *best;
};

static bool consider(const struct label *label, bool exact, void *state) {
    struct search *search = state;
    if (search->name && !name_has_extension(search->name, search->text + label->key, search->text + label->extension))
        return false;
    if (!search->best || strlen(search->text + label->key) > strlen(search->text + search->best->key))
        search->best = label;
    return exact;
}

static const struct label *find_name(const struct knowledge_base *base, const struct split_name *name) {
    struct search search = {base->modules.text, name, NULL};
    name_index_visit(&base->modules, name->key, consider, &search);
    bool needs_extension = search.best && (base->products[search.best->value].traits & TRAIT_COMMON_NAME);
    return needs_extension && !name->extension[0] ? NULL : search.best;
}

static const struct label *find_folder(const struct knowledge_base *base, const char *folder) {
    struct search search = {base->modules.text, NULL, NULL};
    for (size_t i = 0; i < base->paths.count; i++)
        if (ascii_matches_exactly(folder, search.text + base->paths.items[i].key))
            consider(&base->paths.items[i], false, &search);
    return search.best;
}

static bool describe(const struct knowledge_base *base, const struct label *label, bool by_path,
                     struct known_module *known) {
    if (!label)
        return false;
    const struct knowledge_product *product = &base->products[label->value];
    *known = (struct known_module){
        .category = product->category,
        .vendor = knowledge_base_text(base, product->vendor),
        .product = knowledge_base_text(base, product->product),
        .advice = knowledge_base_text(base, product->advice),
        .traits = product->traits,
        .by_path = by_path,
    };
    return true;
}

static bool describe_folder(const struct knowledge *knowledge, const char *path, struct known_module *known) {
    char folder[LONGEST_FOLDER];
    size_t length = path ? (size_t)(path_name(path) - path) : 0;
    if (length == 0 || length >= sizeof folder)
        return false;
    name_fold_path(path, length, folder);
    struct knowledge_base base;
    for (size_t i = 0; knowledge_base_at(knowledge, i, &base); i++)
        if (describe(&base, find_folder(&base, folder), true, known))
            return true;
    return false;
}

bool knowledge_module(const struct knowledge *knowledge, const struct module *module, struct known_module *known) {
    struct split_name name;
    name_split_module(module, &name);
    struct knowledge_base base;
    for (size_t i = 0; knowledge_base_at(knowledge, i, &base); i++)
        if (describe(&base, find_name(&base, &name), false, known))
            return true;
    if (!describe_folder(knowledge, module->path, known))
        return false;
    /* The programs in the folder of a scanner, overlay or driver are injected into nothing. */
    if (known->category >= CATEGORY_GRAPHICS_DRIVER && strcmp(name.extension, ".exe") == 0) {
        known->category = CATEGORY_LIBRARY;
        known->advice = NULL;
    }
    return true;
}

bool knowledge_has_trait(const struct module *module, unsigned trait) {
    struct known_module known;
    return module && knowledge_module(NULL, module, &known) && (known.traits & trait);
}
