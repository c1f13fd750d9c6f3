/* The providers of debug information. A format is a row of the table in provider.c, and a question is a column. */
#ifndef PROCESS_PROVIDER_H
#define PROCESS_PROVIDER_H

#include "process/process.h"
#include "symbols/module_files.h"

/* A module that a provider is asked about. Other threads share `file`: a reader that changes as it reads needs its
 * lock. */
struct debug_info {
    struct symbols *symbols;
    struct module_files *files;
    struct symbol_file *file; /* set by `open`, if the provider reads one */
};

/* The columns after `open` are NULL where the format has no answer. */
struct provider {
    enum symbol_source source;
    bool has_linker_names; /* a symbol without a size bears x86's decoration: _Sleep@4 */
    bool is_last_resort;   /* its names are few, so the nearest may be far from the true function */

    /* Whether the module has information in this format. Called before every question. */
    bool (*open)(struct debug_info *info);

    /* What is at an offset. A symbol without a size is only the nearest one before it. */
    bool (*lookup)(const struct debug_info *info, uint64_t offset, struct symbol *symbol);

    bool (*knows_functions)(const struct debug_info *info);
    bool (*frame_data)(const struct debug_info *info, uint64_t offset, struct frame_data *data);
    bool (*cfi)(const struct debug_info *info, uint64_t offset, struct cfi_rules *rules);

    /* These are called with the file's lock held. The ids of types are the provider's own. */
    bool (*variables)(const struct debug_info *info, uint64_t offset, struct variables *variables);
    bool (*global)(const struct debug_info *info, uint64_t offset, struct variable *variable);
    bool (*type)(const struct debug_info *info, type_id id, struct type *type);
    bool (*checksum)(const struct debug_info *info, uint64_t offset, const char *file, struct checksum *checksum);

    /* What is wrong with the file, which is used all the same, to follow its name; or NULL. */
    const char *(*flaw)(const struct debug_info *info);
};

extern const struct provider provider_pdb;
extern const struct provider provider_breakpad;
extern const struct provider provider_breakpad_cfi;
extern const struct provider provider_dwarf;
extern const struct provider provider_dwarf_cfi;
extern const struct provider provider_coff;
extern const struct provider provider_exports;

/* Best first; ends with NULL. */
extern const struct provider *const providers[];

/* Its `files` is NULL without a module, or without memory. */
struct debug_info provider_subject(struct process *process, struct module *module);

static inline bool provider_open(const struct provider *provider, struct debug_info *info) {
    return info->files && provider->open(info);
}

enum symbol_source provider_best_source(struct debug_info info);

/* Records the module's source of names and its files' flaws, for the report and the notes. */
void provider_review(struct debug_info info);

#endif
