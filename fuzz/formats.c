#include "target.h"

#include "format/breakpad/breakpad.h"
#include "format/demangle/demangle.h"
#include "format/dwarf/dwarf_info.h"
#include "format/pdb/pdb.h"
#include "format/pdb/portable.h"
#include "format/pe/clr_names.h"
#include "format/pe/coff.h"
#include "format/pe/exports.h"
#include "format/pe/functions.h"
#include "format/pe/il_map.h"
#include "format/pe/imports.h"
#include "format/pe/ready_to_run.h"
#include "format/pe/resources.h"
#include "format/pe/version.h"
#include "read/evtx/kinds.h"
#include "read/text/loop.h"
#include "symbols/pointer.h"
#include "symbols/symbol_path.h"
#include "symbols/url.h"

enum {
    MOST_NAMES = 64,
    FIRST_CODE = 0x1000,
    PLACES = 48,
};

/* Dense where small fixtures have their code, then ever further apart. */
static uint64_t place(unsigned index) {
    return FIRST_CODE + (index < PLACES * 2 / 3 ? (uint64_t)index * 0x0B : (uint64_t)0x2B << (index - PLACES * 2 / 3));
}

/* Reads every byte, so that a sanitizer sees a bad pointer. */
static void add_text(struct outcome *outcome, const char *text) {
    if (text)
        outcome_add(outcome, text, strlen(text));
}

static void add_slice(struct outcome *outcome, struct slice bytes) {
    outcome_add(outcome, bytes.data, bytes.size);
}

static void add_symbol(struct outcome *outcome, const struct symbol *symbol) {
    add_text(outcome, symbol->place.function);
    add_text(outcome, symbol->place.file);
    for (size_t i = 0; i < symbol->inlines.count; i++) {
        add_text(outcome, symbol->inlines.items[i].function);
        add_text(outcome, symbol->inlines.items[i].file);
    }
}

static void add_type(struct outcome *outcome, const struct type *type) {
    add_text(outcome, type->name);
    for (size_t i = 0; i < type->members.count; i++)
        add_text(outcome, type->members.items[i].name);
}

static void finish(struct arena *arena, struct outcome *outcome) {
    outcome->out_of_memory |= arena->failed;
    arena_deinit(arena);
}

static void ask_linkage(struct arena *arena, const struct pe_image *image, struct outcome *outcome) {
    struct pe_imports imports = pe_read_imports(arena, image);
    for (size_t i = 0; i < imports.dlls.count && i < MOST_NAMES; i++) {
        struct pe_import_walk walk = pe_walk_imports(image, &imports.dlls.items[i]);
        for (size_t count = 0; count < MOST_NAMES && pe_next_import(&walk); count++)
            add_text(outcome, walk.function);
        struct pe_import import;
        if (i == 0 && pe_import_at(arena, image, imports.dlls.items[i].address_table, &import))
            add_text(outcome, import.function);
    }
    struct pe_exports exports;
    if (!pe_open_exports(image, &exports))
        return;
    for (uint32_t i = 0; i < pe_export_name_count(&exports) && i < MOST_NAMES; i++) {
        add_text(outcome, pe_export_by_name(&exports, pe_export_name(&exports, i), 0).forwarder);
        add_text(outcome, pe_export_by_ordinal(&exports, i).forwarder);
    }
}

static void ask_unwind_data(const struct pe_image *image, uint64_t rva, struct outcome *outcome) {
    struct pe_function function;
    if (pe_function_at(image, rva, &function) != PE_FUNCTION_FOUND)
        return;
    uint32_t start = 0;
    (void)pe_function_start(image, function, &start);
    struct pe_x64_unwind x64;
    struct pe_arm64_unwind arm64;
    if (image->machine == PE_MACHINE_X64 && pe_x64_unwind_read(image, function, &x64))
        add_slice(outcome, x64.codes);
    if (image->machine == PE_MACHINE_ARM64 && pe_arm64_unwind_read(image, function.unwind_data, &arm64))
        add_slice(outcome, arm64.codes);
}

void run_pe(const struct target *target, struct slice bytes, struct outcome *outcome) {
    (void)target;
    struct pe_image image;
    if (!pe_open_file(&image, bytes))
        return;
    struct arena arena = {0};
    struct codeview codeview;
    struct pe_version version;
    struct pe_coff coff;
    if (pe_codeview(&arena, &image, &codeview))
        add_text(outcome, codeview.debug_file);
    if (pe_read_version(&arena, &image, &version))
        add_text(outcome, version.company_name);
    add_slice(outcome, pe_resource(&image, PE_RESOURCE_MANIFEST, 1, true));
    ask_linkage(&arena, &image, outcome);
    bool has_coff = pe_coff_read(&arena, &image, &coff);
    for (unsigned i = 0; i < PLACES; i++) {
        struct symbol symbol;
        if (has_coff && pe_coff_lookup(&coff, &arena, place(i), &symbol))
            add_symbol(outcome, &symbol);
        if (pe_nearest_export(&arena, &image, place(i), &symbol))
            add_symbol(outcome, &symbol);
        ask_unwind_data(&image, place(i), outcome);
    }
    finish(&arena, outcome);
}

void run_pdb(const struct target *target, struct slice bytes, struct outcome *outcome) {
    (void)target;
    struct pdb *pdb = NULL;
    outcome->out_of_memory = pdb_open(bytes, &pdb) == PDB_NO_MEMORY;
    if (!pdb)
        return;
    struct arena arena = {0};
    add_text(outcome, pdb_debug_id(pdb));
    add_text(outcome, pdb_has_private_symbols(pdb) ? "private" : pdb_limitation(pdb));
    for (unsigned i = 0; i < PLACES; i++) {
        struct symbol symbol;
        struct frame_data data;
        if (pdb_lookup(pdb, &arena, place(i), &symbol))
            add_symbol(outcome, &symbol);
        if (pdb_frame_data(pdb, place(i), &data))
            add_slice(outcome, data.program);
        struct variables variables = {0};
        struct variable global;
        struct type type;
        (void)pdb_variables(pdb, &arena, place(i), &variables);
        for (size_t j = 0; j < variables.list.count && j < MOST_NAMES; j++)
            if (pdb_type(pdb, &arena, variables.list.items[j].type, &type))
                add_type(outcome, &type);
        if (pdb_global(pdb, &arena, place(i), &global))
            add_text(outcome, global.name);
    }
    pdb_close(pdb);
    finish(&arena, outcome);
}

/* libdwarf takes a failed allocation for damage, so its answers are only read, and not compared. */
void run_dwarf(const struct target *target, struct slice bytes, struct outcome *outcome) {
    (void)target;
    struct pe_image image;
    struct dwarf_info *info = pe_open_file(&image, bytes) ? dwarf_info_open(&image) : NULL;
    struct arena arena = {0};
    struct outcome answers = {0};
    for (unsigned i = 0; info && i < PLACES; i++) {
        struct symbol symbol = {0};
        struct variables variables = {0};
        struct variable global;
        struct type type;
        struct cfi_rules rules = {0};
        if (dwarf_info_lookup(info, &arena, place(i), &symbol))
            add_symbol(&answers, &symbol);
        (void)dwarf_info_variables(info, &arena, place(i), &variables);
        for (size_t j = 0; j < variables.list.count && j < MOST_NAMES; j++)
            if (dwarf_info_type(info, &arena, variables.list.items[j].type, &type))
                add_type(&answers, &type);
        if (dwarf_info_global(info, &arena, place(i), &global))
            add_text(&answers, global.name);
        (void)dwarf_info_cfi(info, &arena, place(i), &rules);
    }
    dwarf_info_close(info);
    finish(&arena, outcome);
}

/* An assembly with its precompiled code and embedded PDB, or a portable PDB, or a map to IL. */
void run_assembly(const struct target *target, struct slice bytes, struct outcome *outcome) {
    (void)target;
    struct arena arena = {0};
    struct pe_image image;
    struct clr_metadata metadata = {0};
    struct slice pdb = bytes;
    struct ready_to_run *code = NULL;
    if (pe_open_file(&image, bytes) && clr_open(&image, &metadata)) {
        struct codeview codeview;
        add_text(outcome, portable_pdb_of_image(&arena, &image, &codeview) ? codeview.debug_id : NULL);
        pdb = portable_pdb_embedded(&arena, &image);
        code = ready_to_run_open(&arena, &image, &metadata);
    }
    add_text(outcome, portable_pdb_id(&arena, pdb));
    for (unsigned i = 0; i < PLACES; i++) {
        struct ready_to_run_place found = {.method = i};
        if (code)
            (void)ready_to_run_find(code, place(i), &found);
        add_text(outcome, clr_method_is_hidden(&metadata, found.method)
                              ? "hidden"
                              : clr_method_name(&arena, &metadata, found.method));
        add_text(outcome, portable_pdb_find(&arena, pdb, i, il_map_find(bytes, i % 2, i).value).file);
    }
    finish(&arena, outcome);
}

static void ask_sym(struct arena *arena, const struct breakpad *reader, struct outcome *outcome) {
    for (unsigned i = 0; i < PLACES; i++) {
        struct symbol symbol;
        struct frame_data data;
        struct cfi_rules rules;
        if (breakpad_lookup(reader, arena, place(i), &symbol))
            add_symbol(outcome, &symbol);
        if (breakpad_frame_data(reader, place(i), &data))
            add_slice(outcome, data.program);
        if (breakpad_cfi(reader, arena, place(i), &rules))
            for (size_t line = 0; line < rules.lines.count; line++)
                add_slice(outcome, rules.lines.items[line]);
    }
}

/* A saved index must give the answers of a fresh one. */
void run_sym(const struct target *target, struct slice bytes, struct outcome *outcome) {
    (void)target;
    struct arena arena = {0};
    struct buffer index = {0};
    struct breakpad_identity identity;
    if (breakpad_identify(&arena, bytes, &identity))
        add_text(outcome, identity.debug_file);
    struct outcome from_saved = *outcome;
    struct breakpad *fresh = breakpad_open(bytes, slice_make(NULL, 0));
    if (fresh)
        breakpad_save_index(fresh, &index);
    struct breakpad *saved = fresh && !index.failed ? breakpad_open(bytes, slice_make(index.data, index.size)) : NULL;
    if (saved) {
        ask_sym(&arena, fresh, outcome);
        ask_sym(&arena, saved, &from_saved);
        if (!arena.failed && outcome->digest != from_saved.digest)
            target_fail("a saved index answers as a fresh one", "");
    }
    outcome->out_of_memory = !saved;
    breakpad_close(saved);
    breakpad_close(fresh);
    buffer_deinit(&index);
    finish(&arena, outcome);
}

/* The parsers of one line: decorated names, symbol paths, URLs and file.ptr. */
void run_names(const struct target *target, struct slice bytes, struct outcome *outcome) {
    (void)target;
    struct arena arena = {0};
    const char *name = arena_copy_n(&arena, (const char *)bytes.data, bytes.size);
    add_text(outcome, demangle_function(&arena, name));
    add_text(outcome, demangle_x86_symbol(&arena, name));
    add_text(outcome, demangle_type(&arena, name));
    add_text(outcome, demangle_dotnet(&arena, name));
    add_text(outcome, pointer_target(&arena, bytes));
    struct symbol_path path = {0};
    symbol_path_append(&arena, &path, name, bytes.size % 2);
    for (size_t i = 0; i < path.locations.count; i++)
        if (path.locations.items[i].is_server)
            add_text(outcome, url_for_display(&arena, url_join(&arena, path.locations.items[i].place, "a b")));
    finish(&arena, outcome);
}

/* The bytes are one turn of an endless loop. */
void run_loop(const struct target *target, struct slice bytes, struct outcome *outcome) {
    (void)target;
    static char line[DECODED_SIZE];
    struct buffer text = {0};
    while (bytes.size && !text.failed && text.size < 3 * (size_t)LOOP_SEEN)
        buffer_append(&text, bytes.data, bytes.size);
    struct decoder decoder;
    decoder_init(&decoder, slice_make(text.data, text.size));
    while (decoder.position.offset < LOOP_SEEN && decoder_next(&decoder, line, &(bool){false}))
        continue;
    struct decode_position before = decoder.position;
    if (before.offset >= LOOP_SEEN)
        loop_pass(&decoder, 0, line);
    struct decode_position after = decoder.position;
    for (decoder.position = before; decoder.position.offset < after.offset;)
        (void)decoder_next(&decoder, line, &(bool){false});
    if (decoder.position.line != after.line)
        target_fail("the lines that are passed are counted", "");
    outcome->out_of_memory = text.failed;
    decoder_deinit(&decoder);
    buffer_deinit(&text);
}

/* The bytes start the one chunk of an event log. */
void run_evtx(const struct target *target, struct slice bytes, struct outcome *outcome) {
    (void)target;
    struct arena arena = {0};
    uint8_t *log = arena_alloc(&arena, EVTX_HEADER_SIZE + EVTX_CHUNK_SIZE);
    if (log && bytes.size) {
        memcpy(log + EVTX_HEADER_SIZE, bytes.data, slice_part(bytes, 0, EVTX_CHUNK_SIZE).size);
        struct event_kinds kinds = evtx_kinds(&arena, slice_make(log, EVTX_HEADER_SIZE + EVTX_CHUNK_SIZE));
        outcome_add(outcome, kinds.items, kinds.count * sizeof *kinds.items);
    }
    finish(&arena, outcome);
}
