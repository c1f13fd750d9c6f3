/* DWARF in a module's image, or in the debug file beside it. The reader changes as it reads, and so needs the lock. */
#include "process/provider.h"

static bool open_frames(struct debug_info *info) {
    info->file = module_files_get(info->symbols, info->files, WANTED_IMAGE);
    if (!info->file)
        return false;
    monitor_enter(info->file->item.lock);
    bool is_open = symbol_file_dwarf(info->file) != NULL;
    monitor_leave(info->file->item.lock);
    return is_open;
}

static bool open_units(struct debug_info *info) {
    return open_frames(info) && dwarf_info_has_units(info->file->dwarf);
}

static bool lookup(const struct debug_info *info, uint64_t offset, struct symbol *symbol) {
    monitor_enter(info->file->item.lock);
    bool found = dwarf_info_lookup(info->file->dwarf, info->symbols->arena, offset, symbol);
    monitor_leave(info->file->item.lock);
    return found;
}

static bool cfi(const struct debug_info *info, uint64_t offset, struct cfi_rules *rules) {
    monitor_enter(info->file->item.lock);
    bool found = dwarf_info_cfi(info->file->dwarf, info->symbols->arena, offset, rules);
    monitor_leave(info->file->item.lock);
    return found;
}

static bool variables(const struct debug_info *info, uint64_t offset, struct variables *found) {
    return dwarf_info_variables(info->file->dwarf, info->symbols->arena, offset, found);
}

static bool global(const struct debug_info *info, uint64_t offset, struct variable *found) {
    return dwarf_info_global(info->file->dwarf, info->symbols->arena, offset, found);
}

static bool type(const struct debug_info *info, type_id id, struct type *found) {
    return dwarf_info_type(info->file->dwarf, info->symbols->arena, id, found);
}

static bool checksum(const struct debug_info *info, uint64_t offset, const char *file, struct checksum *found) {
    return dwarf_info_checksum(info->file->dwarf, offset, file, found);
}

const struct provider provider_dwarf = {.source = SYMBOLS_DWARF,
                                        .open = open_units,
                                        .lookup = lookup,
                                        .variables = variables,
                                        .global = global,
                                        .type = type,
                                        .checksum = checksum};

const struct provider provider_dwarf_cfi = {.source = SYMBOLS_DWARF, .open = open_frames, .cfi = cfi};
