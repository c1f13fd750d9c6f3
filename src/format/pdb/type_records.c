/* The records of the TPI stream, as types. */
#include "base/utf.h"
#include "format/pdb/internal.h"

enum {
    LF_MODIFIER = 0x1001,
    LF_POINTER = 0x1002,
    LF_PROCEDURE = 0x1008,
    LF_MFUNCTION = 0x1009,
    LF_FIELDLIST = 0x1203,
    LF_BITFIELD = 0x1205,
    LF_BCLASS = 0x1400,
    LF_VBCLASS = 0x1401,
    LF_IVBCLASS = 0x1402,
    LF_INDEX = 0x1404,
    LF_VFUNCTAB = 0x1409,
    LF_ENUMERATE = 0x1502,
    LF_ARRAY = 0x1503,
    LF_MEMBER = 0x150D,
    LF_STMEMBER = 0x150E,
    LF_ONEMETHOD = 0x1511,
    LF_PAD0 = 0xF0,

    FIRST_RECORD = 0x1000,
    PROPERTY_FORWARD = 0x80,
    PROPERTY_SCOPED = 0x100,
    PROPERTY_UNIQUE_NAME = 0x200,
    MOST_FIELD_LISTS = 16,
    MOST_CANDIDATES = 64,
};

static void read_primitive(uint32_t index, struct type *type) {
    static const struct {
        uint8_t number;
        uint8_t kind;
        uint8_t size;
        char name[sizeof "unsigned long long"];
    } primitives[] = {
        {0x03, TYPE_UNKNOWN, 0, "void"},
        {0x08, TYPE_SIGNED, 4, "HRESULT"},
        {0x10, TYPE_CHARACTER, 1, "signed char"},
        {0x11, TYPE_SIGNED, 2, "short"},
        {0x12, TYPE_SIGNED, 4, "long"},
        {0x13, TYPE_SIGNED, 8, "long long"},
        {0x20, TYPE_UNSIGNED, 1, "unsigned char"},
        {0x21, TYPE_UNSIGNED, 2, "unsigned short"},
        {0x22, TYPE_UNSIGNED, 4, "unsigned long"},
        {0x23, TYPE_UNSIGNED, 8, "unsigned long long"},
        {0x30, TYPE_BOOLEAN, 1, "bool"},
        {0x40, TYPE_FLOAT, 4, "float"},
        {0x41, TYPE_FLOAT, 8, "double"},
        {0x42, TYPE_UNKNOWN, 10, "long double"},
        {0x68, TYPE_SIGNED, 1, "int8_t"},
        {0x69, TYPE_UNSIGNED, 1, "uint8_t"},
        {0x70, TYPE_CHARACTER, 1, "char"},
        {0x71, TYPE_CHARACTER, 2, "wchar_t"},
        {0x72, TYPE_SIGNED, 2, "short"},
        {0x73, TYPE_UNSIGNED, 2, "unsigned short"},
        {0x74, TYPE_SIGNED, 4, "int"},
        {0x75, TYPE_UNSIGNED, 4, "unsigned int"},
        {0x76, TYPE_SIGNED, 8, "long long"},
        {0x77, TYPE_UNSIGNED, 8, "unsigned long long"},
        {0x78, TYPE_UNKNOWN, 16, "__int128"},
        {0x79, TYPE_UNKNOWN, 16, "unsigned __int128"},
        {0x7A, TYPE_CHARACTER, 2, "char16_t"},
        {0x7B, TYPE_UNSIGNED, 4, "char32_t"},
        {0x7C, TYPE_CHARACTER, 1, "char8_t"},
    };
    enum {
        NEAR_POINTER_64 = 6
    };
    if (index >> 8)
        *type = (struct type){
            .kind = TYPE_POINTER, .size = index >> 8 == NEAR_POINTER_64 ? 8 : 4, .target = index & UINT8_MAX};
    else if (index)
        *type = (struct type){.name = "(unknown)"};
    for (size_t i = 0; i < COUNT_OF(primitives); i++)
        if (primitives[i].number == index)
            *type = (struct type){
                .kind = (enum type_kind)primitives[i].kind, .name = primitives[i].name, .size = primitives[i].size};
}

/* A class, union or enum. Its names last until the next read. */
struct tag {
    uint32_t properties;
    uint32_t fields;
    uint32_t underlying;
    uint64_t size;
    struct slice name;
    struct slice unique_name;
};

static bool parse_tag(struct pdb_record record, struct tag *tag) {
    struct cursor *body = &record.body;
    bool is_wide = record.kind == LF_CLASS2 || record.kind == LF_STRUCTURE2;
    if (!is_wide && record.kind != LF_INTERFACE && (record.kind < LF_CLASS || record.kind > LF_ENUM))
        return false;
    *tag = (struct tag){.properties = is_wide ? cursor_u32(body) : cursor_u32(body) >> 16};
    tag->underlying = record.kind == LF_ENUM ? cursor_u32(body) : 0;
    tag->fields = cursor_u32(body);
    cursor_skip(body, record.kind == LF_ENUM || record.kind == LF_UNION ? 0 : 8); /* derived, vshape */
    if (is_wide)
        (void)pdb_take_numeric(body); /* count */
    tag->size = record.kind == LF_ENUM ? 0 : pdb_take_numeric(body);
    tag->name = cursor_string(body);
    tag->unique_name = tag->properties & PROPERTY_UNIQUE_NAME ? cursor_string(body) : tag->name;
    return !body->failed;
}

/* The first version of the PDB's hash of strings. */
static uint32_t hash_of_name(const char *name) {
    struct cursor bytes = cursor_at(slice_make(name, strlen(name)), 0);
    uint32_t hash = 0;
    while (cursor_left(&bytes) >= 4)
        hash ^= cursor_u32(&bytes);
    hash ^= cursor_left(&bytes) >= 2 ? cursor_u16(&bytes) : 0;
    hash ^= cursor_u8(&bytes);
    hash |= 0x20202020;
    hash ^= hash >> 11;
    return hash ^ hash >> 16;
}

static uint32_t find_definition(struct pdb *pdb, const char *hashed_name, const char *unique_name) {
    struct pdb_types *types = &pdb->types;
    if (!types->kept_hashes.size)
        types->kept_hashes = msf_keep(&pdb->msf, &pdb->arena, types->hashes);
    uint32_t bucket = types->bucket_count ? hash_of_name(hashed_name) % types->bucket_count : 0;
    struct cursor hashes = cursor_at(types->kept_hashes, 0);
    for (uint32_t index = types->first_index, tried = 0; cursor_left(&hashes) && tried < MOST_CANDIDATES; index++) {
        if (cursor_u32(&hashes) != bucket)
            continue;
        struct tag tag;
        tried++;
        if (parse_tag(pdb_type_record(pdb, types, index), &tag) && !(tag.properties & PROPERTY_FORWARD) &&
            slice_spells(tag.unique_name, unique_name))
            return index;
    }
    return 0;
}

/* Returns the list that continues this one, or 0. */
static uint32_t take_fields(struct arena *arena, struct cursor *body, struct type *type) {
    while (cursor_left(body) && type->members.count < TYPE_MOST_MEMBERS) {
        if (body->bytes.data[body->offset] >= LF_PAD0) {
            cursor_skip(body, 1);
            continue;
        }
        uint16_t kind = cursor_u16(body);
        unsigned method_kind = cursor_u16(body) >> 2 & 7;
        struct member member = {.type = kind == LF_ENUMERATE ? 0 : cursor_u32(body)};
        if (kind == LF_INDEX)
            return (uint32_t)member.type;
        if (kind == LF_VBCLASS || kind == LF_IVBCLASS) {
            cursor_skip(body, 4);
            (void)pdb_take_numeric(body);
            (void)pdb_take_numeric(body);
        } else if (kind == LF_MEMBER || kind == LF_ENUMERATE || kind == LF_BCLASS) {
            member.offset = pdb_take_numeric(body);
            member.name = kind == LF_BCLASS ? NULL : utf8_copy(arena, cursor_string(body));
            if (!body->failed)
                ARRAY_APPEND(arena, &type->members, member);
        } else if (kind >= LF_STMEMBER && kind <= LF_ONEMETHOD) {
            cursor_skip(body, kind == LF_ONEMETHOD && (method_kind == 4 || method_kind == 6)
                                  ? 4
                                  : 0); /* a new virtual one's slot */
            (void)cursor_string(body);
        } else if (kind != LF_VFUNCTAB) {
            break;
        }
    }
    return 0;
}

static void read_members(struct pdb *pdb, struct arena *arena, uint32_t list, struct type *type) {
    for (int count = 0; list && count < MOST_FIELD_LISTS; count++) {
        struct pdb_record record = pdb_type_record(pdb, &pdb->types, list);
        list = record.kind == LF_FIELDLIST ? take_fields(arena, &record.body, type) : 0;
    }
    for (size_t i = 0; i < type->members.count; i++) {
        struct member *member = &type->members.items[i];
        struct pdb_record record = pdb_type_record(pdb, &pdb->types, (uint32_t)member->type);
        if (record.kind != LF_BITFIELD)
            continue;
        member->type = cursor_u32(&record.body);
        member->bit_size = cursor_u8(&record.body);
        member->bit_offset = cursor_u8(&record.body);
    }
}

static void read_tag(struct pdb *pdb, struct arena *arena, struct tag tag, struct type *type) {
    type->kind = tag.underlying ? TYPE_ENUM : TYPE_STRUCTURE;
    type->name = utf8_copy(arena, tag.name);
    if (tag.properties & PROPERTY_FORWARD) {
        const char *unique_name = utf8_copy(arena, tag.unique_name);
        uint32_t index = find_definition(pdb, tag.properties & PROPERTY_SCOPED ? unique_name : type->name, unique_name);
        if (!parse_tag(pdb_type_record(pdb, &pdb->types, index), &tag))
            return;
    }
    struct type underlying = {.size = tag.size};
    read_primitive(tag.underlying < FIRST_RECORD ? tag.underlying : 0, &underlying);
    type->size = underlying.size;
    type->target = tag.underlying;
    read_members(pdb, arena, tag.fields, type);
}

bool pdb_type(struct pdb *pdb, struct arena *arena, type_id id, struct type *type) {
    *type = (struct type){0};
    struct pdb_record record = pdb_type_record(pdb, &pdb->types, (uint32_t)id);
    struct cursor *body = &record.body;
    struct tag tag;
    if (id < FIRST_RECORD) {
        read_primitive((uint32_t)id, type);
    } else if (parse_tag(record, &tag)) {
        read_tag(pdb, arena, tag, type);
    } else if (record.kind == LF_MODIFIER) {
        *type = (struct type){.kind = TYPE_ALIAS, .target = cursor_u32(body)};
    } else if (record.kind == LF_POINTER) {
        enum {
            MODE_POINTER = 0,
            MODE_REFERENCE = 1,
            MODE_RVALUE_REFERENCE = 4,
            KIND_64_BIT = 0xC
        };
        type->target = cursor_u32(body);
        uint32_t attributes = cursor_u32(body);
        uint32_t mode = attributes >> 5 & 7;
        type->kind = mode == MODE_POINTER                                      ? TYPE_POINTER
                     : mode == MODE_REFERENCE || mode == MODE_RVALUE_REFERENCE ? TYPE_REFERENCE
                                                                               : TYPE_UNKNOWN;
        type->size = (attributes & 0x1F) == KIND_64_BIT ? 8 : 4;
    } else if (record.kind == LF_ARRAY) {
        *type = (struct type){.kind = TYPE_ARRAY, .target = cursor_u32(body)};
        cursor_skip(body, 4); /* the index's type */
        type->size = pdb_take_numeric(body);
    } else if (record.kind == LF_PROCEDURE || record.kind == LF_MFUNCTION) {
        type->kind = TYPE_FUNCTION;
    }
    return type->kind || type->name;
}
