#include "symbols/symbol_file.h"

#include "base/ascii.h"
#include "base/path.h"
#include "format/cab.h"
#include "format/pdb/portable.h"
#include "input/archive.h"
#include "os/file_write.h"

#include <zlib.h>

enum {
    MOST_IDLE_FILES = 256,
    SNIFFED_SIZE = 64,
};

static void identify_image(struct symbol_file *file) {
    struct codeview codeview = {0};
    file->kind = SYMBOL_FILE_IMAGE;
    if (pe_codeview(&file->item.arena, &file->image, &codeview))
        file->debug_id = codeview.debug_id;
    file->is_whole = true;
    for (size_t i = 0; i < pe_section_count(&file->image); i++) {
        struct pe_section section = pe_section_in(file->image.section_table, i);
        if (section.raw_size && !slice_holds(file->view.bytes, section.raw_offset, section.raw_size))
            file->is_whole = false;
    }
}

static const char *describe_other_file(struct slice bytes) {
    struct slice start = slice_part(bytes, 0, SNIFFED_SIZE);
    if (!start.size)
        return "is empty";
    if (slice_starts_with(start, "version https://git-lfs"))
        return "is a Git LFS pointer; get the real file with git lfs pull";
    return memchr(start.data, '<', start.size) ? "is a web page" : "is neither a binary nor a debug file";
}

static void identify_pdb(struct symbol_file *file) {
    enum pdb_error error = pdb_open(file->view.bytes, &file->pdb);
    file->item.arena.failed |= error == PDB_NO_MEMORY;
    if (error != PDB_OK) {
        file->problem = error == PDB_NOT_A_PDB ? describe_other_file(file->view.bytes) : pdb_error_text(error);
        return;
    }
    file->kind = SYMBOL_FILE_PDB;
    file->debug_id = pdb_debug_id(file->pdb);
    file->is_whole = !pdb_is_damaged(file->pdb);
}

static void identify(struct symbol_file *file) {
    struct slice bytes = file->view.bytes;
    struct breakpad_identity identity;
    if (pe_open_file(&file->image, bytes)) {
        identify_image(file);
    } else if (cab_has_signature(bytes) || slice_starts_with(bytes, "PK\3\4")) {
        file->kind = SYMBOL_FILE_PACKED;
    } else if (breakpad_identify(&file->item.arena, bytes, &identity)) {
        file->kind = SYMBOL_FILE_BREAKPAD;
        file->debug_id = identity.debug_id;
        file->code_id = identity.code_id;
        file->is_whole = true;
    } else if ((file->debug_id = portable_pdb_id(&file->item.arena, bytes))) {
        file->kind = SYMBOL_FILE_PORTABLE_PDB;
        file->is_whole = true;
    } else {
        identify_pdb(file);
    }
}

static bool open_file(struct lru_item *item, void *adopted_view) {
    struct symbol_file *file = (struct symbol_file *)item;
    enum file_error error = FILE_OK;
    file->is_temporary = adopted_view != NULL;
    if (adopted_view) {
        file->view = *(struct file_view *)adopted_view;
        *(struct file_view *)adopted_view = (struct file_view){0};
    } else {
        error = file_map(item->key, &file->view);
    }
    if (error == FILE_OK)
        identify(file);
    else
        file->problem = error == FILE_DENIED ? "is not yours to read" : "could not be read";
    item->arena.failed |= error == FILE_NO_MEMORY;
    return error == FILE_OK;
}

static void close_file(struct lru_item *item) {
    struct symbol_file *file = (struct symbol_file *)item;
    symbol_file_release(file->unpacked);
    if (file->pdb)
        pdb_close(file->pdb);
    if (file->breakpad)
        breakpad_close(file->breakpad);
    dwarf_info_close(file->dwarf);
    file_close(&file->debug_view);
    file_close(&file->saved_index);
    file_close(&file->view);
}

/* Only the link's last part counts, and only with its checksum. */
static bool open_debug_link(struct symbol_file *file) {
    uint32_t crc = 0;
    const char *name = file->is_temporary ? NULL : dwarf_info_debug_link(&file->image, &crc);
    struct arena *arena = &file->item.arena;
    const char *path = name ? path_join(arena, path_folder(arena, file->item.key), path_name(name)) : NULL;
    return path && file_stat(path).kind == FILE_KIND_REGULAR && file_map(path, &file->debug_view) == FILE_OK &&
           pe_open_file(&file->debug_image, file->debug_view.bytes) &&
           crc32_z(0, file->debug_view.bytes.data, file->debug_view.bytes.size) == crc;
}

struct dwarf_info *symbol_file_dwarf(struct symbol_file *file) {
    if (!file->dwarf_was_opened)
        file->dwarf = dwarf_info_open(open_debug_link(file) ? &file->debug_image : &file->image);
    file->dwarf_was_opened = true;
    return file->dwarf;
}

const struct lru_type symbol_file_lru_type = {sizeof(struct symbol_file), MOST_IDLE_FILES, open_file, close_file};

struct symbol_file *symbol_file_acquire(struct lru *lru, struct arena *arena, const char *path) {
    struct file_info info = file_stat(path);
    if (info.kind != FILE_KIND_REGULAR)
        return NULL;
    struct lru_item *item = lru_acquire(lru, path, info.modified ^ info.size << 32, NULL);
    arena->failed |= !item;
    return (struct symbol_file *)item;
}

struct symbol_file *symbol_file_adopt(struct lru *lru, struct arena *arena, const char *name, struct file_view view) {
    struct lru_item *item = lru_create_unlisted(lru, name, &view);
    file_close(&view);
    arena->failed |= !item;
    return (struct symbol_file *)item;
}

static bool write_piece(void *scratch, struct slice piece) {
    return scratch_file_write(scratch, piece);
}

static enum cab_error extract_from_cabinet(struct slice cabinet, const char *name, struct file_view *view) {
    struct cab *cab = NULL;
    enum cab_error error = cab_open(cabinet, &cab);
    if (error)
        return error;
    size_t index = 0;
    for (size_t i = 0; i < cab_member_count(cab); i++)
        if (ascii_equal(path_name(cab_member(cab, i).name), name))
            index = i;
    struct scratch_file *scratch = scratch_file_create();
    if (!cab_member_count(cab))
        error = CAB_DAMAGED;
    else
        error = scratch ? cab_extract(cab, index, write_piece, scratch) : CAB_WRITE_FAILED;
    if (!error && !scratch_file_map(scratch, view))
        error = CAB_WRITE_FAILED;
    scratch_file_destroy(scratch);
    cab_close(cab);
    return error;
}

/* SymStore writes these with /compress ZIP, under the names that cabinets have. */
static bool extract_from_zip(struct arena *arena, struct slice zip, const char *name, struct file_view *view) {
    struct archive archive = {0};
    struct archive_budget budget = archive_budget_for(zip.size);
    arena->failed |= !archive_open(arena, name, zip, &budget, &archive);
    size_t index = 0;
    for (size_t i = 0; i < archive.members.count; i++)
        if (ascii_equal(path_name(archive.members.items[i].name), name))
            index = i;
    const char *error = archive.members.count && !arena->failed ? archive_unpack(&archive, index, view).id : "empty";
    arena->failed |= error == archive_no_memory;
    bool is_unpacked = !error;
    if (is_unpacked && view->is_borrowed) {
        struct scratch_file *copy = scratch_file_create();
        is_unpacked = copy && scratch_file_write(copy, view->bytes) && scratch_file_map(copy, view);
        scratch_file_destroy(copy);
    }
    archive_close(&archive);
    return is_unpacked;
}

static void unpack_once(struct symbol_file *file, struct arena *arena, const char *name) {
    static const char *const problems[] = {
        [CAB_DAMAGED] = "is a damaged cabinet",
        [CAB_TOO_LARGE] = "is a cabinet that unpacks to an implausible size",
        [CAB_WRITE_FAILED] = "is a cabinet that the temporary folder has no room for",
        [CAB_NO_MEMORY] = NULL,
    };
    struct file_view view = {0};
    if (cab_has_signature(file->view.bytes)) {
        enum cab_error error = extract_from_cabinet(file->view.bytes, name, &view);
        arena->failed |= error == CAB_NO_MEMORY;
        file->unpacking_problem = problems[error];
    } else if (!extract_from_zip(arena, file->view.bytes, name, &view) && !arena->failed) {
        file->unpacking_problem = "is a zip that is damaged, has a password or is too large to unpack";
    }
    if (!file->unpacking_problem && !arena->failed)
        file->unpacked = symbol_file_adopt(file->item.lru, arena, name, view);
    else
        file_close(&view);
}

struct symbol_file *symbol_file_unpack(struct symbol_file *file, struct arena *arena, const char *name) {
    if (file->kind != SYMBOL_FILE_PACKED)
        return file;
    monitor_enter(file->item.lock);
    if (!file->unpacked && !file->unpacking_problem)
        unpack_once(file, arena, name);
    struct symbol_file *member = file->unpacked;
    bool is_settled = member || file->unpacking_problem;
    monitor_leave(file->item.lock);
    if (is_settled && !member)
        return file;
    if (member)
        lru_hold(&member->item);
    symbol_file_release(file);
    return member;
}

const char *symbol_file_problem(const struct symbol_file *file) {
    if (file->kind != SYMBOL_FILE_PACKED)
        return file->problem;
    return file->unpacking_problem ? file->unpacking_problem : "is packed twice";
}

void symbol_file_release(struct symbol_file *file) {
    if (file)
        lru_release(&file->item);
}
