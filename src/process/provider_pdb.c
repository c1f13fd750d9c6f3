/* Microsoft's PDBs. The reader indexes as it goes, so every question takes the file's lock. */
#include "process/provider.h"

static bool open_pdb(struct debug_info *info) {
    info->file = module_files_get(info->symbols, info->files, WANTED_DEBUG_FILE);
    return info->file && info->file->kind == SYMBOL_FILE_PDB;
}

static bool lookup(const struct debug_info *info, uint64_t offset, struct symbol *symbol) {
    monitor_enter(info->file->item.lock);
    bool found = pdb_lookup(info->file->pdb, info->symbols->arena, offset, symbol);
    info->files->slots[WANTED_DEBUG_FILE].met_damage |=
        !(found && symbol->place.line) && pdb_is_damaged(info->file->pdb);
    monitor_leave(info->file->item.lock);
    return found;
}

static bool knows_functions(const struct debug_info *info) {
    monitor_enter(info->file->item.lock);
    bool knows = pdb_has_private_symbols(info->file->pdb);
    monitor_leave(info->file->item.lock);
    return knows;
}

static bool frame_data(const struct debug_info *info, uint64_t offset, struct frame_data *data) {
    monitor_enter(info->file->item.lock);
    bool found = pdb_frame_data(info->file->pdb, offset, data);
    monitor_leave(info->file->item.lock);
    return found;
}

/* Damage, which the notes report of any file, matters more than what the PDB was built without. */
static const char *flaw(const struct debug_info *info) {
    if (!info->file->is_whole || info->files->slots[WANTED_DEBUG_FILE].met_damage)
        return NULL;
    monitor_enter(info->file->item.lock);
    const char *limitation = pdb_limitation(info->file->pdb);
    monitor_leave(info->file->item.lock);
    return limitation;
}

static bool variables(const struct debug_info *info, uint64_t offset, struct variables *found) {
    return pdb_variables(info->file->pdb, info->symbols->arena, offset, found);
}

static bool global(const struct debug_info *info, uint64_t offset, struct variable *found) {
    return pdb_global(info->file->pdb, info->symbols->arena, offset, found);
}

static bool type(const struct debug_info *info, type_id id, struct type *found) {
    return pdb_type(info->file->pdb, info->symbols->arena, id, found);
}

static bool checksum(const struct debug_info *info, uint64_t offset, const char *file, struct checksum *found) {
    return pdb_checksum(info->file->pdb, info->symbols->arena, offset, file, found);
}

const struct provider provider_pdb = {
    .source = SYMBOLS_PDB,
    .has_linker_names = true,
    .open = open_pdb,
    .lookup = lookup,
    .knows_functions = knows_functions,
    .frame_data = frame_data,
    .variables = variables,
    .global = global,
    .type = type,
    .checksum = checksum,
    .flaw = flaw,
};
