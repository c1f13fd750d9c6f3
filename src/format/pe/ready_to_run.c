#include "format/pe/ready_to_run.h"

#include "base/bisect.h"
#include "format/pe/il_map.h"

enum {
    SECTION_FUNCTIONS = 102,
    SECTION_ENTRY_POINTS = 103,
    SECTION_DEBUG_INFO = 105,
    SECTION_GENERIC_ENTRY_POINTS = 109,
    SECTION_HOT_COLD_MAP = 120,
    SECTION_ENTRY_SIZE = 12,
    FUNCTION_SIZE = 12,
    FIRST_PACKED_VERSION = 16,
    LAST_VERSION = 16,
    BLOCK_SIZE = 16,
    MOST_FUNCLETS = 1024,
    MOST_TYPES = 256, /* in one signature */

    METHOD_INSTANTIATION = 0x04,
    METHOD_BY_SLOT = 0x08,
    METHOD_BY_REFERENCE = 0x10,
    METHOD_CONSTRAINED = 0x20,
    METHOD_HAS_OWNER = 0x40,
    METHOD_IN_OTHER_MODULE = 0x80,
};

/* Of ECMA-335's signatures, and three that ReadyToRun adds. */
enum {
    ELEMENT_POINTER = 0x0F,
    ELEMENT_BY_REFERENCE = 0x10,
    ELEMENT_VALUE_TYPE = 0x11,
    ELEMENT_CLASS = 0x12,
    ELEMENT_VARIABLE = 0x13,
    ELEMENT_ARRAY = 0x14,
    ELEMENT_GENERIC = 0x15,
    ELEMENT_FUNCTION = 0x1B,
    ELEMENT_VECTOR = 0x1D,
    ELEMENT_METHOD_VARIABLE = 0x1E,
    ELEMENT_MODIFIER = 0x1F,
    ELEMENT_OPTIONAL_MODIFIER = 0x20,
    ELEMENT_TYPE_VARIABLE = 0x3B,
    ELEMENT_NATIVE = 0x3D,
    ELEMENT_MODULE = 0x3F,
};

static const uint32_t foreign = UINT32_MAX;

struct ready_to_run {
    unsigned version;
    struct slice functions;
    struct slice debug_info;
    size_t count;
    uint32_t *methods; /* by function: a row, `foreign`, or 0 for a funclet of the method before */
};

/* The low bits of the first byte count the bytes that follow. */
static inline uint32_t take_number(struct cursor *cursor, unsigned *bits) {
    uint32_t number = cursor_u8(cursor);
    *bits = 7;
    if (!(number & 1))
        return number >> 1;
    unsigned more = 1;
    while (more < 4 && number >> more & 1)
        more++;
    *bits = more == 4 ? 32 : 7 * (more + 1);
    if (more == 4)
        return cursor_u32(cursor);
    for (unsigned i = 1; i <= more; i++)
        number |= (uint32_t)cursor_u8(cursor) << 8 * i;
    return number >> (more + 1);
}

static inline uint32_t take_unsigned(struct cursor *cursor) {
    return take_number(cursor, &(unsigned){0});
}

static int64_t take_signed(struct cursor *cursor) {
    unsigned bits = 0;
    int64_t number = take_number(cursor, &bits);
    return number >> (bits - 1) ? number - (INT64_C(1) << bits) : number;
}

static inline uint32_t take_index(struct cursor *cursor, unsigned kind) {
    return kind == 0 ? cursor_u8(cursor) : kind == 1 ? cursor_u16(cursor) : cursor_u32(cursor);
}

/* A sparse array is blocks of 16, each a binary tree. The cursor has failed where there is no such element. */
static inline struct cursor array_element(struct slice array, uint32_t index) {
    struct cursor cursor = cursor_at(array, 0);
    uint32_t header = take_unsigned(&cursor);
    size_t base = cursor.offset;
    cursor.failed |= index >= header >> 2;
    cursor_skip(&cursor, (uint64_t)(index / BLOCK_SIZE) << (header & 3));
    cursor_seek(&cursor, base + take_index(&cursor, header & 3));
    for (uint32_t bit = BLOCK_SIZE / 2; bit && !cursor.failed; bit >>= 1) {
        size_t node = cursor.offset;
        uint32_t value = take_unsigned(&cursor);
        if ((value & 3) == 0 && value >> 2 == index % BLOCK_SIZE)
            break;
        if (!(value & (index & bit ? 2 : 1)))
            cursor.failed = true;
        else if (index & bit)
            cursor_seek(&cursor, node + (value >> 2));
    }
    return cursor;
}

static inline bool add_entry_point(struct ready_to_run *code, struct cursor *cursor, uint32_t method) {
    uint32_t id = take_unsigned(cursor);
    id >>= id & 1 ? 2 : 1;
    if (cursor->failed || id >= code->count)
        return false;
    /* Methods whose code was folded into one cannot be told apart. */
    code->methods[id] = code->methods[id] && code->methods[id] != method ? foreign : method;
    return true;
}

/* Says whether it is a type that this image defines, or an instance of one. */
/* NOLINTNEXTLINE(misc-no-recursion): `left` bounds it */
static bool skip_type(struct cursor *cursor, unsigned *left) {
    cursor->failed |= !*left;
    if (cursor->failed)
        return false;
    --*left;
    uint8_t element = cursor_u8(cursor);
    bool is_own = true;
    uint32_t types = 0;
    switch (element) {
    case ELEMENT_VALUE_TYPE:
    case ELEMENT_CLASS:
        return (clr_compressed(cursor) & 3) == 0;
    case ELEMENT_VARIABLE:
    case ELEMENT_METHOD_VARIABLE:
    case ELEMENT_TYPE_VARIABLE:
        (void)clr_compressed(cursor);
        return false;
    case ELEMENT_MODIFIER:
    case ELEMENT_OPTIONAL_MODIFIER:
    case ELEMENT_MODULE:
        (void)clr_compressed(cursor);
        /* fall through */
    case ELEMENT_POINTER:
    case ELEMENT_BY_REFERENCE:
    case ELEMENT_VECTOR:
    case ELEMENT_NATIVE:
    case ELEMENT_ARRAY:
        is_own = false;
        types = 1;
        break;
    case ELEMENT_GENERIC:
        is_own = skip_type(cursor, left);
        types = clr_compressed(cursor);
        break;
    case ELEMENT_FUNCTION:
        cursor_skip(cursor, 1); /* its calling convention */
        types = clr_compressed(cursor) + 1;
        break;
    default:
        break;
    }
    for (; types && !cursor->failed; types--)
        (void)skip_type(cursor, left);
    bool has_bounds = element == ELEMENT_ARRAY && clr_compressed(cursor);
    for (int list = 0; has_bounds && list < 2; list++)
        for (uint32_t count = clr_compressed(cursor) % MOST_TYPES; count; count--)
            (void)clr_compressed(cursor);
    return is_own;
}

static bool add_generic_entry_point(struct ready_to_run *code, struct cursor cursor) {
    unsigned left = MOST_TYPES;
    uint32_t flags = clr_compressed(&cursor);
    bool is_own = !(flags & (METHOD_IN_OTHER_MODULE | METHOD_BY_REFERENCE | METHOD_BY_SLOT));
    if (flags & METHOD_IN_OTHER_MODULE)
        (void)clr_compressed(&cursor);
    if (flags & METHOD_HAS_OWNER)
        is_own &= skip_type(&cursor, &left);
    uint32_t method = clr_compressed(&cursor);
    uint64_t types =
        (flags & METHOD_INSTANTIATION ? (uint64_t)clr_compressed(&cursor) : 0) + !!(flags & METHOD_CONSTRAINED);
    for (; types && !cursor.failed; types--)
        (void)skip_type(&cursor, &left);
    return add_entry_point(code, &cursor, is_own && method ? method : foreign);
}

/* A hash table's buckets lie one after another. Each entry is a byte of the hash, and the distance to its data. */
static bool add_generic_entry_points(struct ready_to_run *code, struct slice table) {
    struct cursor cursor = cursor_at(table, 0);
    unsigned header = cursor_u8(&cursor);
    uint64_t start = 1 + (uint64_t)take_index(&cursor, header & 3);
    cursor_seek(&cursor, 1 + (UINT64_C(1) << ((header >> 2) % 32 + (header & 3))));
    uint64_t end = 1 + (uint64_t)take_index(&cursor, header & 3);
    size_t left = 4 * code->count;
    for (cursor_seek(&cursor, start); !cursor.failed && cursor.offset < end; left--) {
        cursor_skip(&cursor, 1);
        uint64_t from = cursor.offset;
        if (!left || !add_generic_entry_point(code, cursor_at(table, from + (uint64_t)take_signed(&cursor))))
            return false;
    }
    return !cursor.failed;
}

struct ready_to_run *ready_to_run_open(struct arena *arena, const struct pe_image *image,
                                       const struct clr_metadata *metadata) {
    struct slice header =
        metadata->native_header && image->is_64_bit ? pe_view(image, metadata->native_header) : (struct slice){0};
    struct cursor cursor = cursor_at(header, 4);
    struct ready_to_run code = {.version = cursor_u16(&cursor)};
    if (!slice_starts_with(header, "RTR") || code.version > LAST_VERSION)
        return NULL;
    cursor_skip(&cursor, 6); /* MinorVersion, Flags */
    struct slice entry_points = {0};
    struct slice generic_entry_points = {0};
    uint32_t section_count = cursor_u32(&cursor);
    for (size_t left = cursor_fitting(&cursor, section_count % 256, SECTION_ENTRY_SIZE); left; left--) {
        uint32_t type = cursor_u32(&cursor);
        struct slice bytes = pe_view(image, cursor_u32(&cursor));
        uint32_t size = cursor_u32(&cursor);
        struct slice *section = type == SECTION_FUNCTIONS              ? &code.functions
                                : type == SECTION_ENTRY_POINTS         ? &entry_points
                                : type == SECTION_GENERIC_ENTRY_POINTS ? &generic_entry_points
                                                                       : NULL;
        /* Without all entry points, or with code moved apart, a function would be taken for part of the one before. */
        if ((section && bytes.size < size) || (type == SECTION_HOT_COLD_MAP && size))
            return NULL;
        if (section || type == SECTION_DEBUG_INFO)
            *(section ? section : &code.debug_info) = slice_part(bytes, 0, size);
    }
    code.count = code.functions.size / FUNCTION_SIZE;
    code.methods = code.count && entry_points.size ? arena_alloc_array(arena, code.count, sizeof *code.methods) : NULL;
    if (!code.methods || (generic_entry_points.size && !add_generic_entry_points(&code, generic_entry_points)))
        return NULL;
    for (uint32_t i = 0; i < metadata->tables[CLR_METHOD_DEF].rows; i++) {
        struct cursor entry = array_element(entry_points, i);
        if (!entry.failed && !add_entry_point(&code, &entry, i + 1))
            return NULL;
    }
    struct ready_to_run *kept = ARENA_NEW(arena, struct ready_to_run);
    if (kept)
        *kept = code;
    return kept;
}

static uint32_t start_of(const struct ready_to_run *code, size_t function) {
    return cursor_u32_at(code->functions, (uint64_t)function * FUNCTION_SIZE);
}

bool ready_to_run_find(const struct ready_to_run *code, uint64_t rva, struct ready_to_run_place *place) {
    size_t function = 0;
    BISECT(function, code->count, start_of(code, function) <= rva);
    function -= function != 0;
    if (rva < start_of(code, function) || rva >= cursor_u32_at(code->functions, (uint64_t)function * FUNCTION_SIZE + 4))
        return false;
    for (unsigned funclets = 0; !code->methods[function]; function--)
        if (!function || ++funclets > MOST_FUNCLETS)
            return false;
    *place = (struct ready_to_run_place){.method = code->methods[function] == foreign ? 0 : code->methods[function],
                                         .start = start_of(code, function)};
    struct cursor map = array_element(code->debug_info, (uint32_t)function);
    size_t from = map.offset;
    uint32_t shared = take_unsigned(&map); /* how far back an equal map lies */
    if (!map.failed)
        place->il_offset = il_map_find(slice_from(code->debug_info, shared ? from - shared : map.offset),
                                       code->version >= FIRST_PACKED_VERSION, rva - place->start);
    return true;
}
