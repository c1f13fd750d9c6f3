#include "process/values.h"

#include "base/ascii.h"
#include "base/buffer.h"
#include "base/utf.h"

#include <inttypes.h>
#include <string.h>

enum {
    DEEPEST = 3,
    MOST_MEMBERS = 16,
    MOST_ELEMENTS = 8,
    LONGEST_STRING = 120,
    LONGEST_TEXT = 600,
};

struct spelling {
    struct process *process;
    struct module *module;
    struct buffer text;
};

/* At an address, or in hand. */
struct value {
    type_id type;
    struct optional address;
    struct optional bits;
};

static uint64_t low_bits(uint64_t bits, uint64_t count, bool is_signed) {
    if (!count || count >= 64)
        return bits;
    bits &= ((uint64_t)1 << count) - 1;
    return is_signed && bits >> (count - 1) ? bits | UINT64_MAX << count : bits;
}

static struct optional number_of(const struct spelling *it, struct value value, uint64_t size) {
    if (size > 8 || !size || (size & (size - 1)))
        return (struct optional){0};
    if (value.address.known)
        return process_number(it->process, SPACE_CONSTANT, value.address.value, (unsigned)size);
    return (struct optional){low_bits(value.bits.value, 8 * size, false), value.bits.known};
}

/* `length` characters, or those up to a NUL, of which there may be `most`. False if they are not in the dump. */
static bool put_string(struct spelling *it, uint64_t address, uint64_t width, struct optional length, uint64_t most) {
    most = length.known ? length.value : most;
    uint64_t wanted = most < LONGEST_STRING ? most : LONGEST_STRING;
    struct slice bytes = slice_part(process_bytes(it->process, SPACE_CONSTANT, address, NULL), 0, wanted * width);
    uint64_t count = 0;
    while (bytes.data && width <= 2 && (count + 1) * width <= bytes.size &&
           (bytes.data[count * width] || bytes.data[(count + 1) * width - 1]))
        count++;
    if (width > 2 || (count < wanted && (count + 1) * width > bytes.size))
        return false;
    bytes.size = (size_t)(count * width);
    buffer_append_char(&it->text, '"');
    for (const char *at = (width == 1 ? utf8_copy : utf16_copy)(it->process->arena, bytes); *at; at++) {
        if (*at == '"' || *at == '\\' || *at == '\n')
            buffer_printf(&it->text, "\\%c", *at == '\n' ? 'n' : *at);
        else
            buffer_printf(&it->text, (uint8_t)*at < ' ' ? "\\x%02x" : "%c", *at);
    }
    buffer_append_text(&it->text, count == LONGEST_STRING && most > count ? "\"..." : "\"");
    return true;
}

/* The strings of libstdc++, Microsoft's library, Go and Rust. */
static bool put_library_string(struct spelling *it, struct value value, const struct type *type) {
    static const struct {
        const char *type;
        const char *characters;
        const char *length;
        const char *capacity; /* below 16 bytes of it, the characters lie in the pointer's place */
    } layouts[] = {{"*basic_string<*", "_M_p", "_M_string_length", NULL},
                   {"*basic_string<*", "_Ptr", "_Mysize", "_Myres"},
                   {"*basic_string_view<*", "_M_str", "_M_len", NULL},
                   {"*basic_string_view<*", "_Mydata", "_Mysize", NULL},
                   {"string", "str", "len", NULL},
                   {"&str", "data_ptr", "length", NULL}};
    struct process *process = it->process;
    for (size_t i = 0; value.address.known && i < COUNT_OF(layouts); i++) {
        struct member characters;
        struct member length;
        struct member capacity;
        if (!ascii_matches(type->name, layouts[i].type) ||
            !process_member_named(process, it->module, value.type, layouts[i].characters, &characters) ||
            !process_member_named(process, it->module, value.type, layouts[i].length, &length))
            continue;
        uint64_t width =
            process_type(process, it->module, process_type(process, it->module, characters.type)->target)->size;
        struct optional count = process_pointer(process, SPACE_CONSTANT, value.address.value + length.offset);
        struct optional start = process_pointer(process, SPACE_CONSTANT, value.address.value + characters.offset);
        if (layouts[i].capacity &&
            process_member_named(process, it->module, value.type, layouts[i].capacity, &capacity) &&
            process_pointer(process, SPACE_CONSTANT, value.address.value + capacity.offset).value * width < 16)
            start.value = value.address.value + characters.offset;
        return width && count.known && start.known && count.value <= INT32_MAX &&
               put_string(it, start.value, width, count, 0);
    }
    return false;
}

static void put_float(struct spelling *it, uint64_t bits, uint64_t size) {
    float narrow = 0;
    double wide = 0;
    memcpy(&narrow, &(uint32_t){(uint32_t)bits}, sizeof narrow);
    memcpy(&wide, &bits, sizeof wide);
    buffer_printf(&it->text, size == sizeof narrow ? "%.7g" : "%.15g", size == sizeof narrow ? (double)narrow : wide);
}

static void put_number(struct spelling *it, const struct type *type, uint64_t bits) {
    int64_t number = (int64_t)low_bits(bits, 8 * type->size, true);
    for (size_t i = 0; type->kind == TYPE_ENUM && i < type->members.count; i++) {
        if (low_bits(type->members.items[i].offset, 8 * type->size, false) == bits && type->members.items[i].name) {
            buffer_append_text(&it->text, type->members.items[i].name);
            return;
        }
    }
    if (type->kind == TYPE_FLOAT)
        put_float(it, bits, type->size);
    else if (type->kind == TYPE_BOOLEAN && bits <= 1)
        buffer_append_text(&it->text, bits ? "true" : "false");
    else if (type->kind == TYPE_UNSIGNED)
        buffer_printf(&it->text, "%" PRIu64, bits);
    else
        buffer_printf(&it->text, "%" PRId64, number);
    if (type->kind == TYPE_CHARACTER && bits >= ' ' && bits <= '~')
        buffer_printf(&it->text, " '%c'", (char)bits);
}

static bool put_value(struct spelling *it, struct value value, int depth);

/* NOLINTBEGIN(misc-no-recursion): DEEPEST and LONGEST_TEXT bound it */
static void put_pointer(struct spelling *it, const struct type *type, uint64_t address, int depth) {
    const struct type *target = process_type(it->process, it->module, type->target);
    size_t start = it->text.size;
    buffer_printf(&it->text, "0x%" PRIx64 " ", address);
    size_t end = it->text.size;
    if (type->kind == TYPE_REFERENCE && address) {
        buffer_truncate(&it->text, start);
        if (put_value(it, (struct value){type->target, optional_of(address), {0}}, depth + 1))
            return;
        buffer_printf(&it->text, "0x%" PRIx64, address);
        return;
    }
    bool is_shown =
        address && (target->kind == TYPE_CHARACTER
                        ? put_string(it, address, target->size, (struct optional){0}, UINT32_MAX)
                        : target->kind == TYPE_STRUCTURE && !depth &&
                              put_value(it, (struct value){type->target, optional_of(address), {0}}, depth + 1));
    if (!is_shown && end)
        buffer_truncate(&it->text, end - 1);
}

static struct value part_of(struct value whole, type_id type, uint64_t offset) {
    return (struct value){type,
                          {whole.address.value + offset, whole.address.known},
                          {offset < 8 ? whole.bits.value >> 8 * offset : 0, whole.bits.known && offset < 8}};
}

static bool put_member(struct spelling *it, struct value whole, const struct member *member, int depth) {
    struct value value = part_of(whole, member->type, member->offset);
    if (member->bit_size) {
        unsigned bytes = (member->bit_offset + member->bit_size + 7U) / 8;
        struct optional bits = number_of(it, value, bytes <= 2 ? bytes : bytes <= 4 ? 4 : 8);
        bool is_signed = process_type(it->process, it->module, member->type)->kind == TYPE_SIGNED;
        value =
            (struct value){member->type,
                           {0},
                           {low_bits(bits.value >> member->bit_offset % 64, member->bit_size, is_signed), bits.known}};
    }
    if (member->name)
        buffer_printf(&it->text, "%s = ", member->name);
    return put_value(it, value, depth + 1);
}

static bool put_parts(struct spelling *it, struct value value, const struct type *type, int depth) {
    bool is_array = type->kind == TYPE_ARRAY;
    uint64_t count = is_array ? type->count : type->members.count;
    bool has_any = false;
    uint64_t i = 0;
    buffer_append_char(&it->text, '{');
    for (;
         i < count && i < (is_array ? MOST_ELEMENTS : MOST_MEMBERS) && depth < DEEPEST && it->text.size < LONGEST_TEXT;
         i++) {
        buffer_append_text(&it->text, i ? ", " : "");
        bool is_known = is_array ? put_value(it, part_of(value, type->target, i * (type->size / count)), depth + 1)
                                 : put_member(it, value, &type->members.items[i], depth);
        buffer_append_text(&it->text, is_known ? "" : "?");
        has_any |= is_known;
    }
    buffer_append_text(&it->text, i == count ? "}" : i ? ", ...}" : "...}");
    return has_any || (depth >= DEEPEST && number_of(it, value, 1).known);
}

/* Writes nothing if it fails. */
static bool put_value(struct spelling *it, struct value value, int depth) {
    const struct type *type = process_type(it->process, it->module, value.type);
    size_t start = it->text.size;
    bool is_known = false;
    if (type->kind == TYPE_ARRAY && value.address.known &&
        process_type(it->process, it->module, type->target)->kind == TYPE_CHARACTER && type->count) {
        is_known = put_string(it, value.address.value, type->size / type->count, (struct optional){0}, type->count);
    } else if (type->kind == TYPE_STRUCTURE || type->kind == TYPE_ARRAY) {
        is_known = put_library_string(it, value, type) || put_parts(it, value, type, depth);
    } else if (type->kind > TYPE_ALIAS && type->kind < TYPE_ARRAY && depth <= DEEPEST + 1) {
        bool is_pointer = type->kind >= TYPE_POINTER;
        struct optional bits = is_pointer && value.address.known
                                   ? process_pointer(it->process, SPACE_CONSTANT, value.address.value)
                                   : number_of(it, value, type->size);
        is_known = bits.known;
        if (is_known && is_pointer)
            put_pointer(it, type, bits.value, depth);
        else if (is_known)
            put_number(it, type, bits.value);
    }
    if (!is_known)
        buffer_truncate(&it->text, start);
    return is_known;
}
/* NOLINTEND(misc-no-recursion) */

const char *process_value_text(struct process *process, const struct frame_bases *bases,
                               const struct variable *variable) {
    const struct location *location = &variable->location;
    struct optional base = location->base == LOCATION_BASE_CFA      ? bases->cfa
                           : location->base == LOCATION_BASE_MODULE ? bases->module->base
                           : location->base == LOCATION_BASE_ZERO   ? optional_of(0)
                                                                    : registers_get(bases->registers, location->base);
    if (location->alignment)
        base.value = (base.value - location->below) / location->alignment * location->alignment;
    struct optional place = {base.value + (uint64_t)location->offset, base.known && location->kind};
    if (location->kind != LOCATION_REGISTER)
        place.value = arch_address(process->incident->arch, place.value);
    if (place.known && location->kind == LOCATION_INDIRECT)
        place = process_pointer(process, SPACE_SAVED, place.value);
    bool is_in_hand = location->kind == LOCATION_REGISTER;
    uint64_t room = location->base == LOCATION_BASE_ZERO ? 8 : arch_pointer_size(process->incident->arch);
    if (!place.known || (is_in_hand && process_type(process, bases->module, variable->type)->size > room))
        return NULL;
    struct spelling it = {.process = process, .module = bases->module};
    bool is_known = put_value(&it,
                              (struct value){variable->type, is_in_hand ? (struct optional){0} : place,
                                             is_in_hand ? place : (struct optional){0}},
                              0);
    const char *text = buffer_finish(&it.text, process->arena);
    return is_known ? text : NULL;
}
