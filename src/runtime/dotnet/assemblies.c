/* From the runtime's record of a module to its image, its metadata and its PDB. */
#include "runtime/dotnet/dotnet.h"

#include "base/ascii.h"
#include "base/hash.h"
#include "base/utf.h"
#include "format/pdb/portable.h"
#include "format/pe/clr_names.h"

enum {
    NAME_REACH = 0x140,
    LONGEST_NAME = 256,
    GRANULARITY = 0x10000,
    LARGEST_IMAGE = 64 * 1024 * 1024,
    MODULE_NAME_COLUMN = 1,
};

static void make_unit(struct dotnet *dotnet, struct dotnet_assembly *assembly, const struct module *module) {
    struct process *process = dotnet->process;
    const char *name =
        module ? module->name
               : utf8_copy(process->arena,
                           clr_string(&assembly->metadata, (struct clr_row){CLR_MODULE, 1}, MODULE_NAME_COLUMN));
    struct module *unit = assembly->unit = process_unit(process, UNIT_ASSEMBLY, *name ? name : NULL);
    struct codeview codeview = {0};
    if (!unit || unit->debug_id)
        return;
    if (module) {
        unit->path = module->path;
        unit->version = module->version;
        unit->vendor = module->vendor;
        unit->product = module->product;
    }
    if (!assembly->image)
        return;
    unit->is_main = assembly->metadata.has_entry_point;
    unit->timestamp = optional_of(assembly->image->timestamp);
    unit->size = assembly->image->size_of_image;
    if (portable_pdb_of_image(process->arena, assembly->image, &codeview)) {
        unit->debug_file = codeview.debug_file;
        unit->debug_id = codeview.debug_id;
    }
}

static bool open_metadata(struct dotnet_assembly *assembly, const struct pe_image *image) {
    bool is_sound = image && clr_open(image, &assembly->metadata) == CLR_SOUND;
    assembly->image = is_sound ? image : NULL;
    if (!is_sound)
        assembly->metadata = (struct clr_metadata){0};
    return is_sound;
}

static struct dotnet_assembly *record_at(struct dotnet *dotnet, uint64_t base, bool *is_new) {
    struct dotnet_assembly *assembly = hash_map_lookup(&dotnet->assemblies, hash_word(0, base), NULL, NULL);
    *is_new = !assembly;
    if (assembly)
        return assembly;
    assembly = ARENA_NEW(dotnet->process->arena, struct dotnet_assembly);
    return hash_map_insert(&dotnet->assemblies, dotnet->process->arena, hash_word(0, base), assembly) ? assembly : NULL;
}

/* A download may bring the image later, so its absence is not remembered. */
static struct dotnet_assembly *of_listed(struct dotnet *dotnet, struct module *module) {
    struct dotnet_assembly *assembly = record_at(dotnet, module->base.value, &(bool){0});
    if (assembly && !assembly->image) {
        bool is_sound = open_metadata(assembly, process_image(dotnet->process, module));
        if (!is_sound)
            (void)symbols_require(dotnet->process->symbols, module);
        if (is_sound || !assembly->unit)
            make_unit(dotnet, assembly, module);
    }
    return assembly;
}

struct dotnet_assembly *dotnet_assembly_of_image(struct dotnet *dotnet, struct module *module) {
    const struct pe_image *image = module->unloaded ? NULL : process_image(dotnet->process, module);
    return image && image->directories[PE_DIRECTORY_CLR].rva ? of_listed(dotnet, module) : NULL;
}

static struct slice view_memory(const void *memory, uint64_t address) {
    return memory_view(memory, address);
}

/* One that was loaded from bytes, or from a single-file bundle, lies in memory as a plain file or as an image. */
static struct dotnet_assembly *of_unlisted(struct dotnet *dotnet, uint64_t base) {
    const struct memory *memory = &dotnet->process->incident->memory;
    bool is_new = false;
    struct dotnet_assembly *assembly =
        slice_starts_with(memory_view(memory, base), "MZ") ? record_at(dotnet, base, &is_new) : NULL;
    struct pe_image *image = assembly ? &assembly->own_image : NULL;
    if (is_new && assembly &&
        ((pe_open_memory(image, view_memory, memory, base) && open_metadata(assembly, image)) ||
         (pe_open_file(image, memory_view(memory, base)) && open_metadata(assembly, image))))
        make_unit(dotnet, assembly, NULL);
    return assembly && assembly->image ? assembly : NULL;
}

static struct dotnet_assembly *at_base(struct dotnet *dotnet, uint64_t base) {
    struct module *module = incident_module_at(dotnet->process->incident, base);
    return module && module->base.value == base ? of_listed(dotnet, module) : of_unlisted(dotnet, base);
}

/* Whether the address is that of the assembly's own name, in its metadata. Without those, a listed image will do. */
static struct dotnet_assembly *by_name_at(struct dotnet *dotnet, uint64_t address) {
    struct process *process = dotnet->process;
    struct module *module = incident_module_at(process->incident, address);
    if (module == dotnet->engine)
        return NULL;
    struct slice name =
        slice_until_nul(slice_part(process_bytes(process, SPACE_LINKED, address, NULL), 0, LONGEST_NAME));
    struct dotnet_assembly *assembly = module ? of_listed(dotnet, module) : NULL;
    if (assembly && !assembly->image)
        return assembly;
    if (!name.data || name.size < 2 || !ascii_is_letter((char)name.data[0]) ||
        !ascii_is_letter_or_digit((char)name.data[1]))
        return NULL;
    for (uint64_t back = address % GRANULARITY; !module && !assembly && back < LARGEST_IMAGE && dotnet->steps_left;
         back += GRANULARITY) {
        dotnet->steps_left--;
        if (!layout_bytes(&dotnet->layout, process->arena, address - back, 1).size)
            break;
        assembly = of_unlisted(dotnet, address - back);
    }
    struct slice own = assembly ? clr_string(&assembly->metadata, (struct clr_row){CLR_ASSEMBLY, 1}, ASSEMBLY_NAME)
                                : (struct slice){0};
    return own.data && name.data && own.size == name.size && memcmp(own.data, name.data, own.size) == 0 ? assembly
                                                                                                        : NULL;
}

/* Where the layout does not give the image's address, one of the first fields points to the name inside the image. */
struct dotnet_assembly *dotnet_assembly_of_module(struct dotnet *dotnet, uint64_t module) {
    const struct layout *layout = &dotnet->layout;
    struct dotnet_assembly *assembly = hash_map_lookup(&dotnet->modules, hash_word(0, module), NULL, NULL);
    if (assembly || !module)
        return assembly;
    if (layout_has(layout, DOTNET_MODULE_BASE))
        assembly = at_base(dotnet, layout_pointer(layout, module, DOTNET_MODULE_BASE));
    else
        for (uint64_t offset = 0; offset < NAME_REACH && !assembly; offset += layout->word)
            assembly = by_name_at(dotnet, layout_pointer_at(layout, module + offset));
    if (assembly && assembly->image)
        (void)hash_map_insert(&dotnet->modules, dotnet->process->arena, hash_word(0, module), assembly);
    return assembly;
}

static struct slice find_pdb(struct process *process, struct dotnet_assembly *assembly) {
    if (!assembly->was_pdb_unpacked)
        assembly->embedded_pdb = portable_pdb_embedded(process->arena, assembly->image);
    assembly->was_pdb_unpacked = true;
    return assembly->embedded_pdb.size || !assembly->unit ? assembly->embedded_pdb
                                                          : process_portable_pdb(process, assembly->unit);
}

void dotnet_describe(struct dotnet *dotnet, struct dotnet_method method, struct optional il_offset,
                     struct frame *frame) {
    struct process *process = dotnet->process;
    struct dotnet_assembly *assembly = method.assembly;
    frame->runtime = RUNTIME_DOTNET;
    if (method.is_generated) {
        frame->function = "(generated code)";
        frame->unit = process_unit(process, UNIT_ASSEMBLY, dotnet->engine->name);
        return;
    }
    frame->unit = assembly ? assembly->unit : NULL;
    frame->function = assembly ? clr_method_name(process->arena, &assembly->metadata, method.row) : NULL;
    if (!frame->function || !il_offset.known)
        return;
    struct source_place place =
        portable_pdb_find(process->arena, find_pdb(process, assembly), method.row, il_offset.value);
    frame->il_offset = il_offset;
    frame->file = place.file;
    frame->source_line = place.line;
}

void dotnet_name_reported_method(struct process *process, struct thrown *thrown) {
    static const char *const extensions[] = {".dll", ".exe"};
    for (size_t i = 0; i < COUNT_OF(extensions) && !process->incident->stack.frames.count; i++) {
        struct dotnet dotnet = {.process = process};
        struct module *file = ARENA_NEW(process->arena, struct module);
        if (!file)
            return;
        *file = (struct module){.name = arena_printf(process->arena, "%s%s", thrown->method.assembly, extensions[i]),
                                .timestamp = thrown->method.timestamp};
        struct dotnet_method method = {process_image(process, file) ? of_listed(&dotnet, file) : NULL,
                                       thrown->method.row, false};
        struct frame frame = {.trust = TRUST_TEXT, .line = thrown->line};
        dotnet_describe(&dotnet, method, thrown->method.il_offset, &frame);
        if (!frame.function)
            continue;
        thrown->stack.frames.count = 0;
        ARRAY_APPEND(process->arena, &thrown->stack.frames, frame);
        return;
    }
}
