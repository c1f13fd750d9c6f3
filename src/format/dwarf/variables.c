/* Variables and their locations. Only the expressions that compilers use for plain values are followed. */
#include "base/utf.h"
#include "format/dwarf/internal.h"

#include <string.h>

enum {
    MOST_OPERATIONS = 8,
    NO_BASE = 255,
};

struct site {
    const struct dwarf_info *info;
    const struct dwarf_unit *unit;
    uint64_t address;
    struct location frame_base;
};

static unsigned register_of(const struct dwarf_info *info, uint64_t number) {
    static const uint8_t x64[] = {0, 2, 1, 3, 6, 7, 5, 4};
    if (info->image->machine == PE_MACHINE_X64)
        return number < 8 ? x64[number] : number < 16 ? (unsigned)number : NO_BASE;
    return number < (info->image->machine == PE_MACHINE_X86 ? 8 : 32) ? (unsigned)number : NO_BASE;
}

static struct location first_operation(const struct site *site, unsigned code, uint64_t operand) {
    if (code >= DW_OP_reg0 && code <= DW_OP_reg31)
        return (struct location){LOCATION_REGISTER, register_of(site->info, code - DW_OP_reg0), .offset = 0};
    if (code >= DW_OP_breg0 && code <= DW_OP_breg31)
        return (struct location){LOCATION_MEMORY, register_of(site->info, code - DW_OP_breg0),
                                 .offset = (int64_t)operand};
    if (code == DW_OP_fbreg && site->frame_base.kind)
        return (struct location){LOCATION_MEMORY, site->frame_base.base,
                                 .offset = (int64_t)((uint64_t)site->frame_base.offset + operand)};
    if (code == DW_OP_call_frame_cfa)
        return (struct location){LOCATION_MEMORY, LOCATION_BASE_CFA, .offset = 0};
    if (code == DW_OP_addr && operand > site->info->image->image_base)
        return (struct location){LOCATION_MEMORY, LOCATION_BASE_MODULE,
                                 .offset = (int64_t)(operand - site->info->image->image_base)};
    if ((code >= DW_OP_const1u && code <= DW_OP_consts) || (code >= DW_OP_lit0 && code <= DW_OP_lit31))
        return (struct location){LOCATION_MEMORY, LOCATION_BASE_ZERO,
                                 .offset = code >= DW_OP_lit0 ? (int64_t)code - DW_OP_lit0 : (int64_t)operand};
    return (struct location){0};
}

/* Of the operations that are followed. */
static uint64_t take_operand(const struct site *site, struct cursor *cursor, unsigned code) {
    if (code == DW_OP_addr)
        return cursor_pointer(cursor, site->info->image->is_64_bit ? 8 : 4);
    if (code == DW_OP_constu || code == DW_OP_plus_uconst)
        return dwarf_take_leb128(cursor, false);
    if (code == DW_OP_consts || code == DW_OP_fbreg || (code >= DW_OP_breg0 && code <= DW_OP_breg31))
        return dwarf_take_leb128(cursor, true);
    if (code < DW_OP_const1u || code > DW_OP_const8s)
        return 0;
    unsigned bits = 8U << (code - DW_OP_const1u) / 2;
    uint64_t value = 0;
    for (unsigned shift = 0; shift < bits; shift += 8)
        value |= (uint64_t)cursor_u8(cursor) << shift;
    uint64_t sign = (uint64_t)((code - DW_OP_const1u) % 2) << (bits - 1);
    return (value ^ sign) - sign;
}

static struct location evaluate(const struct site *site, struct slice expression) {
    struct location location = {0};
    struct cursor cursor = cursor_at(expression, 0);
    for (unsigned i = 0; cursor_left(&cursor); i++) {
        unsigned code = cursor_u8(&cursor);
        uint64_t operand = take_operand(site, &cursor, code);
        if (!i)
            location = first_operation(site, code, operand);
        else if (location.kind == LOCATION_MEMORY && code == DW_OP_plus_uconst && i < MOST_OPERATIONS)
            location.offset = (int64_t)((uint64_t)location.offset + operand);
        else if (location.kind == LOCATION_MEMORY && code == DW_OP_deref)
            location.kind = LOCATION_INDIRECT;
        else if (location.kind == LOCATION_MEMORY && code == DW_OP_stack_value)
            location.kind = LOCATION_REGISTER;
        else
            return (struct location){0};
    }
    return cursor.failed || location.base == NO_BASE ? (struct location){0} : location;
}

/* Before version 4, an expression is a block. */
static struct location evaluate_attribute(const struct site *site, Dwarf_Die entry, Dwarf_Half name, bool is_block) {
    Dwarf_Attribute attribute = NULL;
    Dwarf_Block *block = NULL;
    Dwarf_Unsigned size = 0;
    Dwarf_Ptr bytes = NULL;
    struct location location = {0};
    if (dwarf_attr(entry, name, &attribute, NULL) != DW_DLV_OK)
        return location;
    if (!is_block && dwarf_formexprloc(attribute, &size, &bytes, NULL) == DW_DLV_OK)
        location = evaluate(site, slice_make(bytes, (size_t)size));
    if (is_block && dwarf_formblock(attribute, &block, NULL) == DW_DLV_OK) {
        location = evaluate(site, slice_make(block->bl_data, (size_t)block->bl_len));
        dwarf_dealloc(site->info->debug, block, DW_DLA_BLOCK);
    }
    dwarf_dealloc_attribute(attribute);
    return location;
}

static struct location locate(const struct site *site, Dwarf_Die entry, Dwarf_Half name) {
    unsigned form = dwarf_entry_form(entry, name);
    bool is_block = form == DW_FORM_block || form == DW_FORM_block1 || form == DW_FORM_block2 || form == DW_FORM_block4;
    if (is_block || form == DW_FORM_exprloc)
        return evaluate_attribute(site, entry, name, is_block);
    struct location location = {0};
    struct dwarf_list list = dwarf_list_of(site->info, site->unit, entry, name);
    for (struct dwarf_range range; !location.kind && dwarf_list_next(&list, &range);)
        if (range.start <= site->address && site->address < range.end)
            location = evaluate(site, range.expression);
    return location;
}

static struct variable describe(const struct site *site, struct arena *arena, Dwarf_Die entry) {
    const char *name = dwarf_entry_text(site->info, entry, DW_AT_name);
    struct optional constant = dwarf_entry_number(entry, DW_AT_const_value);
    return (struct variable){
        .name = name ? utf8_copy(arena, slice_make(name, strlen(name))) : NULL,
        .type = dwarf_entry_type(site->info, entry),
        .is_argument = dwarf_entry_tag(entry) == DW_TAG_formal_parameter,
        .line = dwarf_entry_number(entry, DW_AT_decl_line).value,
        .location = constant.known
                        ? (struct location){LOCATION_REGISTER, LOCATION_BASE_ZERO, .offset = (int64_t)constant.value}
                        : locate(site, entry, DW_AT_location),
    };
}

bool dwarf_info_variables(struct dwarf_info *info, struct arena *arena, uint64_t rva, struct variables *variables) {
    struct site site = {info, .address = info->image->image_base + rva};
    struct dwarf_scopes scopes;
    if (!dwarf_find_scopes(info, arena, site.address, &scopes))
        return false;
    site.unit = scopes.unit;
    unsigned depth = 0;
    for (size_t i = 0; i < scopes.count; i++) {
        Dwarf_Die scope = dwarf_entry_at(info, scopes.offsets[i]);
        depth += dwarf_entry_tag(scope) == DW_TAG_inlined_subroutine;
        if (!i)
            site.frame_base = locate(&site, scope, DW_AT_frame_base);
        for (Dwarf_Die entry = dwarf_entry_child(scope); entry; entry = dwarf_entry_next(info, entry)) {
            unsigned tag = dwarf_entry_tag(entry);
            if ((tag != DW_TAG_variable && tag != DW_TAG_formal_parameter) || variables->list.count >= VARIABLES_MOST)
                continue;
            struct variable variable = describe(&site, arena, entry);
            variable.inline_depth = depth;
            if (variable.name && *variable.name != '~' && !dwarf_entry_number(entry, DW_AT_declaration).known)
                ARRAY_APPEND(arena, &variables->list, variable);
        }
        dwarf_entry_free(scope);
    }
    return true;
}

/* NOLINTNEXTLINE(misc-no-recursion): DWARF_DEEPEST bounds it */
static void search_globals(const struct site *site, struct arena *arena, Dwarf_Die parent, struct variable *best,
                           int depth) {
    for (Dwarf_Die entry = dwarf_entry_child(parent); entry; entry = dwarf_entry_next(site->info, entry)) {
        unsigned tag = dwarf_entry_tag(entry);
        if (tag == DW_TAG_namespace && depth < DWARF_DEEPEST)
            search_globals(site, arena, entry, best, depth + 1);
        struct location location = tag == DW_TAG_variable ? locate(site, entry, DW_AT_location) : (struct location){0};
        if (location.base != LOCATION_BASE_MODULE)
            continue;
        if ((uint64_t)location.offset <= site->address && location.offset > best->location.offset)
            *best = describe(site, arena, entry);
    }
}

bool dwarf_info_global(struct dwarf_info *info, struct arena *arena, uint64_t rva, struct variable *variable) {
    *variable = (struct variable){0};
    dwarf_list_units(info);
    for (size_t i = 0; i < info->units.count && !(variable->name && (uint64_t)variable->location.offset == rva); i++) {
        Dwarf_Die unit = dwarf_entry_at(info, info->units.items[i].offset);
        search_globals(&(struct site){info, &info->units.items[i], rva, {0}}, arena, unit, variable, 0);
        dwarf_entry_free(unit);
    }
    return variable->name != NULL;
}
