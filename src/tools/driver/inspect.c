#include "tools/driver/inspect.h"

#include "base/ascii.h"
#include "format/pe/authenticode.h"
#include "format/pe/imports.h"
#include "format/pe/version.h"
#include "tools/driver/lifecycle.h"
#include "tools/driver/routines.h"

enum {
    FILE_RELOCS_STRIPPED = 1,
    DOS_STUB_OFFSET = 0x40,
};

bool driver_is_recognised(struct slice bytes) {
    struct pe_image image;
    if (!pe_open_file(&image, bytes))
        return false;
    struct arena arena = {0};
    struct pe_imports imports = pe_read_listed_imports(&arena, &image);
    bool of_kernel = false;
    bool of_user_mode = false;
    for (size_t i = 0; i < imports.dlls.count; i++) {
        const char *name = imports.dlls.items[i].name;
        of_kernel |= routine_module_role(name) == ROUTINE_KERNEL_MODULE || ascii_ends_with(name, ".sys");
        of_user_mode |= routine_module_role(name) == ROUTINE_USER_MODULE;
    }
    arena_deinit(&arena);
    return of_kernel || (image.subsystem == PE_SUBSYSTEM_NATIVE && !of_user_mode);
}

/* The header's checksum is a one's-complement sum of 16-bit words, without itself, plus the file's size. */
static bool has_right_checksum(const struct pe_image *image) {
    uint64_t sum = 0;
    struct cursor cursor = cursor_at(image->file, 0);
    while (cursor_left(&cursor))
        sum += cursor_left(&cursor) > 1 ? cursor_u16(&cursor) : cursor_u8(&cursor);
    sum -= (image->checksum & UINT16_MAX) + (image->checksum >> 16);
    while (sum > UINT16_MAX)
        sum = (sum & UINT16_MAX) + (sum >> 16);
    return (uint32_t)(sum + image->file.size) == image->checksum;
}

static void read_headers(struct arena *arena, const struct pe_image *image, struct driver *driver) {
    struct pe_version version = {0};
    (void)pe_read_version(arena, image, &version);
    driver->module.arch = arch_of_machine(image->machine);
    driver->module.vendor = version.company_name;
    driver->module.product = version.file_description;
    if (version.file_version)
        driver->module.version = version_parse(version.file_version);
    driver->subsystem = image->subsystem;
    driver->is_native = image->subsystem == PE_SUBSYSTEM_NATIVE;
    driver->is_for_wine = slice_starts_with(slice_from(image->file, DOS_STUB_OFFSET), "Wine builtin DLL");
    driver->has_no_entry = !image->entry_point;
    driver->is_fixed_in_place = image->characteristics & FILE_RELOCS_STRIPPED;
    driver->has_wrong_checksum = !has_right_checksum(image);
    for (size_t i = 0; i < pe_section_count(image); i++) {
        struct pe_section section = pe_section_in(image->section_table, i);
        uint32_t needed = section.raw_size < section.virtual_size ? section.raw_size : section.virtual_size;
        driver->is_cut_short |= needed && !slice_holds(image->file, section.raw_offset, needed);
    }
}

static void read_signatures(struct evidence *evidence, const struct pe_image *image) {
    struct driver *driver = evidence->driver;
    struct authenticode found = authenticode_read(&evidence->arena, image);
    driver->is_signed = found.is_present;
    for (size_t i = 0; i < found.signatures.count; i++) {
        const struct authenticode_signature *one = &found.signatures.items[i];
        ARRAY_APPEND(&evidence->arena, &driver->signatures,
                     (struct driver_signature){one->signer, one->issuer, one->digest, one->self_signed});
    }
    if (found.is_present && !found.signatures.count)
        evidence_note(evidence, "signature-unreadable",
                      "The header says that the file is signed, but the signature is damaged or cut off.");
}

void driver_inspect(struct evidence *evidence, const struct pe_image *image, const char *sysroot, const char *folder) {
    read_headers(&evidence->arena, image, evidence->driver);
    read_signatures(evidence, image);
    lifecycle_follow(&evidence->arena, image, evidence->driver);
    driver_check_imports(evidence, image, sysroot, folder);
}
