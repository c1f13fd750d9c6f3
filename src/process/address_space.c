/* Memory as the input saved it, and beneath that the modules' files. */
#include "process/process.h"

#include "base/cursor.h"
#include "base/utf.h"
#include "symbols/module_files.h"

static const struct pe_image *file_image(struct process *process, struct module *module) {
    struct module_files *files = module_files_of(process->symbols, module);
    const struct symbol_file *file = files ? module_files_get(process->symbols, files, WANTED_IMAGE) : NULL;
    return file ? &file->image : NULL;
}

/* The loader writes the imports' addresses into a section that is otherwise read-only. */
static struct slice constant_view(const struct pe_image *image, uint64_t rva) {
    struct pe_directory imports = image->directories[PE_DIRECTORY_IAT];
    struct pe_section section;
    if (rva - imports.rva < imports.size ||
        (pe_find_section(image, rva, &section) && (section.characteristics & PE_SECTION_WRITE)))
        return (struct slice){0};
    return slice_part(pe_view(image, rva), 0, imports.size && rva < imports.rva ? imports.rva - rva : UINT64_MAX);
}

struct slice process_bytes(struct process *process, enum address_space space, uint64_t address,
                           enum bytes_source *source) {
    struct slice bytes = memory_view(&process->incident->memory, address);
    struct module *module = bytes.size || space == SPACE_SAVED ? NULL : incident_module_at(process->incident, address);
    const struct pe_image *image = module ? file_image(process, module) : NULL;
    if (image)
        bytes = (space == SPACE_CONSTANT ? constant_view : pe_view)(image, address - module->base.value);
    if (source)
        *source = !bytes.size ? BYTES_MISSING : image ? BYTES_IMAGE_FILE : BYTES_SAVED;
    return bytes;
}

bool process_is_constant(struct process *process, uint64_t address) {
    struct module *module = incident_module_at(process->incident, address);
    const struct pe_image *image = module ? file_image(process, module) : NULL;
    return image && constant_view(image, address - module->base.value).size;
}

static struct optional number_in_file(struct process *process, enum address_space space, uint64_t address,
                                      unsigned size) {
    uint8_t bytes[sizeof(uint64_t)] = {0};
    struct slice part = slice_part(process_bytes(process, space, address, NULL), 0, size);
    if (!size || size > sizeof bytes || part.size != size)
        return (struct optional){0};
    memcpy(bytes, part.data, size);
    struct cursor cursor = cursor_at(slice_make(bytes, sizeof bytes), 0);
    return optional_of(cursor_u64(&cursor));
}

struct optional process_number(struct process *process, enum address_space space, uint64_t address, unsigned size) {
    struct optional saved = memory_number(&process->incident->memory, address, size);
    return saved.known ? saved : number_in_file(process, space, address, size);
}

struct optional process_pointer(struct process *process, enum address_space space, uint64_t address) {
    unsigned size = arch_pointer_size(process->incident->arch);
    struct optional pointer = memory_number(&process->incident->memory, address, size);
    if (pointer.known)
        return pointer;
    pointer = number_in_file(process, space, address, size);
    struct module *module = pointer.known ? incident_module_at(process->incident, address) : NULL;
    const struct pe_image *image = file_image(process, module);
    if (module && image && pointer.value - image->image_base < image->size_of_image)
        pointer.value += module->base.value - image->image_base;
    return pointer;
}

const char *process_text(struct process *process, uint64_t address, size_t longest) {
    struct slice bytes = slice_part(process_bytes(process, SPACE_LINKED, address, NULL), 0, longest);
    struct slice text = slice_until_nul(bytes);
    return text.size && (text.size < bytes.size || text.size == longest) ? utf8_copy(process->arena, text) : NULL;
}

const char *process_pointed_text(struct process *process, uint64_t address, size_t longest) {
    uint64_t text = process_pointer(process, SPACE_SAVED, address).value;
    return text ? process_text(process, text, longest) : NULL;
}
