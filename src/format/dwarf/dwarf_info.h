/* DWARF in a PE image, as MinGW, Rust and Go leave it, through libdwarf.
 *
 * A reader indexes as it goes: one thread at a time. Addresses are offsets from the module's base. */
#ifndef FORMAT_DWARF_DWARF_INFO_H
#define FORMAT_DWARF_DWARF_INFO_H

#include "format/debug_types.h"
#include "format/pe/pe.h"

struct dwarf_info;

/* Borrows the image. NULL if it has neither DWARF nor .eh_frame, and without memory. */
struct dwarf_info *dwarf_info_open(const struct pe_image *image);
void dwarf_info_close(struct dwarf_info *info);

/* Whether it has more than call frame information. */
bool dwarf_info_has_units(const struct dwarf_info *info);

/* The file name and the CRC-32 in .gnu_debuglink; or NULL. It lives as long as the image. */
const char *dwarf_info_debug_link(const struct pe_image *image, uint32_t *crc);

bool dwarf_info_lookup(struct dwarf_info *info, struct arena *arena, uint64_t rva, struct symbol *symbol);

/* These are as their namesakes in pdb.h. */
bool dwarf_info_variables(struct dwarf_info *info, struct arena *arena, uint64_t rva, struct variables *variables);
bool dwarf_info_global(struct dwarf_info *info, struct arena *arena, uint64_t rva, struct variable *variable);
bool dwarf_info_type(struct dwarf_info *info, struct arena *arena, type_id id, struct type *type);
bool dwarf_info_checksum(struct dwarf_info *info, uint64_t rva, const char *file, struct checksum *checksum);

/* x86 and x64: the row of .eh_frame or .debug_frame, spelt as STACK CFI rules. */
bool dwarf_info_cfi(struct dwarf_info *info, struct arena *arena, uint64_t rva, struct cfi_rules *rules);

#endif
