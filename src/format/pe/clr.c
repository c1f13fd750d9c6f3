#include "format/pe/clr.h"

#include "base/bisect.h"
#include "base/cursor.h"

enum {
    MOST_STREAMS = 32,
    LONGEST_STRING = 1024,
    HEAP_WIDE_STRINGS = 0x01,
    HEAP_WIDE_GUIDS = 0x02,
    HEAP_WIDE_BLOBS = 0x04,
    HEAP_EXTRA_DATA = 0x40,
    MOST_CODED_TABLES = 22,
};

/* What a column holds. Values from INDEX on are INDEX plus a table's number. */
enum column {
    END,
    U16,
    U32,
    STRING,
    GUID,
    BLOB,
    TYPE_DEF_OR_REF,
    HAS_CONSTANT,
    HAS_CUSTOM_ATTRIBUTE,
    HAS_FIELD_MARSHAL,
    HAS_DECL_SECURITY,
    MEMBER_REF_PARENT,
    HAS_SEMANTICS,
    METHOD_DEF_OR_REF,
    MEMBER_FORWARDED,
    CUSTOM_ATTRIBUTE_TYPE,
    RESOLUTION_SCOPE,
    IMPLEMENTATION,
    TYPE_OR_METHOD_DEF,
    INDEX,
};

/* A coded index has a tag in its low bits, which picks one of these tables. */
static const struct coding {
    uint8_t tag_bits;
    uint8_t count;
    uint8_t tables[MOST_CODED_TABLES];
} codings[INDEX] = {
    [TYPE_DEF_OR_REF] = {2, 3, {CLR_TYPE_DEF, CLR_TYPE_REF, CLR_TYPE_SPEC}},
    [HAS_CONSTANT] = {2, 3, {CLR_FIELD, CLR_PARAM, CLR_PROPERTY}},
    [HAS_CUSTOM_ATTRIBUTE] = {5, 22, {CLR_METHOD_DEF,        CLR_FIELD,         CLR_TYPE_REF,
                                      CLR_TYPE_DEF,          CLR_PARAM,         CLR_INTERFACE_IMPL,
                                      CLR_MEMBER_REF,        CLR_MODULE,        CLR_DECL_SECURITY,
                                      CLR_PROPERTY,          CLR_EVENT,         CLR_STAND_ALONE_SIG,
                                      CLR_MODULE_REF,        CLR_TYPE_SPEC,     CLR_ASSEMBLY,
                                      CLR_ASSEMBLY_REF,      CLR_FILE,          CLR_EXPORTED_TYPE,
                                      CLR_MANIFEST_RESOURCE, CLR_GENERIC_PARAM, CLR_GENERIC_PARAM_CONSTRAINT,
                                      CLR_METHOD_SPEC}},
    [HAS_FIELD_MARSHAL] = {1, 2, {CLR_FIELD, CLR_PARAM}},
    [HAS_DECL_SECURITY] = {2, 3, {CLR_TYPE_DEF, CLR_METHOD_DEF, CLR_ASSEMBLY}},
    [MEMBER_REF_PARENT] = {3, 5, {CLR_TYPE_DEF, CLR_TYPE_REF, CLR_MODULE_REF, CLR_METHOD_DEF, CLR_TYPE_SPEC}},
    [HAS_SEMANTICS] = {1, 2, {CLR_EVENT, CLR_PROPERTY}},
    [METHOD_DEF_OR_REF] = {1, 2, {CLR_METHOD_DEF, CLR_MEMBER_REF}},
    [MEMBER_FORWARDED] = {1, 2, {CLR_FIELD, CLR_METHOD_DEF}},
    [CUSTOM_ATTRIBUTE_TYPE] = {3, 4, {CLR_NO_TABLE, CLR_NO_TABLE, CLR_METHOD_DEF, CLR_MEMBER_REF}},
    [RESOLUTION_SCOPE] = {2, 4, {CLR_MODULE, CLR_MODULE_REF, CLR_ASSEMBLY_REF, CLR_TYPE_REF}},
    [IMPLEMENTATION] = {2, 3, {CLR_FILE, CLR_ASSEMBLY_REF, CLR_EXPORTED_TYPE}},
    [TYPE_OR_METHOD_DEF] = {1, 2, {CLR_TYPE_DEF, CLR_METHOD_DEF}},
};

/* Tables follow one another without offsets, so each one's row size is needed to find the next. */
static const uint8_t schema[CLR_METHOD_DEBUG_INFORMATION + 1][CLR_MOST_COLUMNS] = {
    {U16, STRING, GUID, GUID, GUID},                                                   /* Module */
    {RESOLUTION_SCOPE, STRING, STRING},                                                /* TypeRef */
    {U32, STRING, STRING, TYPE_DEF_OR_REF, INDEX + CLR_FIELD, INDEX + CLR_METHOD_DEF}, /* TypeDef */
    {INDEX + CLR_FIELD},                                                               /* FieldPtr */
    {U16, STRING, BLOB},                                                               /* Field */
    {INDEX + CLR_METHOD_DEF},                                                          /* MethodPtr */
    {U32, U16, U16, STRING, BLOB, INDEX + CLR_PARAM},                                  /* MethodDef */
    {INDEX + CLR_PARAM},                                                               /* ParamPtr */
    {U16, U16, STRING},                                                                /* Param */
    {INDEX + CLR_TYPE_DEF, TYPE_DEF_OR_REF},                                           /* InterfaceImpl */
    {MEMBER_REF_PARENT, STRING, BLOB},                                                 /* MemberRef */
    {U16, HAS_CONSTANT, BLOB},                                                         /* Constant */
    {HAS_CUSTOM_ATTRIBUTE, CUSTOM_ATTRIBUTE_TYPE, BLOB},                               /* CustomAttribute */
    {HAS_FIELD_MARSHAL, BLOB},                                                         /* FieldMarshal */
    {U16, HAS_DECL_SECURITY, BLOB},                                                    /* DeclSecurity */
    {U16, U32, INDEX + CLR_TYPE_DEF},                                                  /* ClassLayout */
    {U32, INDEX + CLR_FIELD},                                                          /* FieldLayout */
    {BLOB},                                                                            /* StandAloneSig */
    {INDEX + CLR_TYPE_DEF, INDEX + CLR_EVENT},                                         /* EventMap */
    {INDEX + CLR_EVENT},                                                               /* EventPtr */
    {U16, STRING, TYPE_DEF_OR_REF},                                                    /* Event */
    {INDEX + CLR_TYPE_DEF, INDEX + CLR_PROPERTY},                                      /* PropertyMap */
    {INDEX + CLR_PROPERTY},                                                            /* PropertyPtr */
    {U16, STRING, BLOB},                                                               /* Property */
    {U16, INDEX + CLR_METHOD_DEF, HAS_SEMANTICS},                                      /* MethodSemantics */
    {INDEX + CLR_TYPE_DEF, METHOD_DEF_OR_REF, METHOD_DEF_OR_REF},                      /* MethodImpl */
    {STRING},                                                                          /* ModuleRef */
    {BLOB},                                                                            /* TypeSpec */
    {U16, MEMBER_FORWARDED, STRING, INDEX + CLR_MODULE_REF},                           /* ImplMap */
    {U32, INDEX + CLR_FIELD},                                                          /* FieldRVA */
    {U32, U32},                                                                        /* EncLog */
    {U32},                                                                             /* EncMap */
    {U32, U16, U16, U16, U16, U32, BLOB, STRING, STRING},                              /* Assembly */
    {U32},                                                                             /* AssemblyProcessor */
    {U32, U32, U32},                                                                   /* AssemblyOS */
    {U16, U16, U16, U16, U32, BLOB, STRING, STRING, BLOB},                             /* AssemblyRef */
    {U32, INDEX + CLR_ASSEMBLY_REF},                                                   /* AssemblyRefProcessor */
    {U32, U32, U32, INDEX + CLR_ASSEMBLY_REF},                                         /* AssemblyRefOS */
    {U32, STRING, BLOB},                                                               /* File */
    {U32, U32, STRING, STRING, IMPLEMENTATION},                                        /* ExportedType */
    {U32, U32, STRING, IMPLEMENTATION},                                                /* ManifestResource */
    {INDEX + CLR_TYPE_DEF, INDEX + CLR_TYPE_DEF},                                      /* NestedClass */
    {U16, U16, TYPE_OR_METHOD_DEF, STRING},                                            /* GenericParam */
    {METHOD_DEF_OR_REF, BLOB},                                                         /* MethodSpec */
    {INDEX + CLR_GENERIC_PARAM, TYPE_DEF_OR_REF},                                      /* GenericParamConstraint */
    [CLR_DOCUMENT] = {BLOB, GUID, BLOB, GUID},
    [CLR_METHOD_DEBUG_INFORMATION] = {INDEX + CLR_DOCUMENT, BLOB},
};

static bool is_wide(const struct clr_metadata *metadata, uint8_t heap_sizes, unsigned column) {
    if (column >= INDEX)
        return metadata->tables[column - INDEX].declared_rows > UINT16_MAX;
    const struct coding *coding = &codings[column];
    for (size_t i = 0; i < coding->count; i++)
        if (metadata->tables[coding->tables[i]].declared_rows > (uint32_t)UINT16_MAX >> coding->tag_bits)
            return true;
    return column == U32 || (column == STRING && (heap_sizes & HEAP_WIDE_STRINGS)) ||
           (column == GUID && (heap_sizes & HEAP_WIDE_GUIDS)) || (column == BLOB && (heap_sizes & HEAP_WIDE_BLOBS));
}

static bool read_tables(struct clr_metadata *metadata, struct slice stream) {
    struct cursor cursor = cursor_at(stream, 6); /* Reserved, MajorVersion, MinorVersion */
    uint8_t heap_sizes = cursor_u8(&cursor);
    cursor_skip(&cursor, 1);
    uint64_t valid = cursor_u64(&cursor);
    cursor_skip(&cursor, 8); /* Sorted */
    for (unsigned i = 0; i < CLR_TABLE_COUNT; i++)
        metadata->tables[i].declared_rows = valid >> i & 1 ? cursor_u32(&cursor) : 0;
    metadata->tables[CLR_NO_TABLE].declared_rows = 0;
    cursor_skip(&cursor, heap_sizes & HEAP_EXTRA_DATA ? 4 : 0);
    for (size_t i = 0; i < COUNT_OF(schema); i++) {
        struct clr_table_layout *table = &metadata->tables[i];
        for (size_t column = 0; column < CLR_MOST_COLUMNS; column++) {
            unsigned width = is_wide(metadata, heap_sizes, schema[i][column]) ? 4 : 2;
            table->offsets[column + 1] = (uint8_t)(table->offsets[column] + (schema[i][column] == END ? 0 : width));
        }
        table->bytes = cursor_take(&cursor, (uint64_t)table->declared_rows * table->offsets[CLR_MOST_COLUMNS]);
        table->rows = cursor.failed ? 0 : table->declared_rows;
    }
    return !cursor.failed;
}

static bool read_root(struct clr_metadata *metadata, struct slice root) {
    if (!slice_starts_with(root, "BSJB"))
        return false;
    struct cursor cursor = cursor_at(root, 12); /* Signature, MajorVersion, MinorVersion, Reserved */
    metadata->version = slice_until_nul(slice_part(cursor_take(&cursor, cursor_u32(&cursor)), 0, LONGEST_STRING));
    cursor_skip(&cursor, 2); /* Flags */
    uint16_t count = cursor_u16(&cursor);
    struct slice tables = {0};
    bool whole = true;
    for (size_t i = 0; i < count && i < MOST_STREAMS; i++) {
        uint32_t offset = cursor_u32(&cursor);
        uint32_t size = cursor_u32(&cursor);
        struct slice name = cursor_string(&cursor);
        cursor_skip(&cursor, 3 - name.size % 4);
        struct slice *stream = NULL;
        if (slice_spells(name, "#~") || slice_spells(name, "#-"))
            stream = &tables;
        else if (slice_spells(name, "#Strings"))
            stream = &metadata->strings;
        else if (slice_spells(name, "#Blob"))
            stream = &metadata->blobs;
        else if (slice_spells(name, "#GUID"))
            stream = &metadata->guids;
        else if (slice_spells(name, "#Pdb"))
            stream = &metadata->pdb;
        if (stream && !stream->size) {
            *stream = slice_part(root, offset, size);
            whole = whole && stream->size == size;
        }
    }
    return read_tables(metadata, tables) && whole && !cursor.failed;
}

enum clr_state clr_open(const struct pe_image *image, struct clr_metadata *metadata) {
    *metadata = (struct clr_metadata){0};
    uint32_t header_rva = image->directories[PE_DIRECTORY_CLR].rva;
    if (!header_rva)
        return CLR_ABSENT;
    struct cursor cursor = cursor_at(pe_view(image, header_rva), 8); /* Cb, runtime version */
    uint32_t rva = cursor_u32(&cursor);
    uint32_t size = cursor_u32(&cursor);
    metadata->flags = cursor_u32(&cursor);
    metadata->has_entry_point = cursor_u32(&cursor) >> 24 == CLR_METHOD_DEF;
    cursor_skip(&cursor, 40); /* five directories */
    metadata->native_header = cursor_u32(&cursor);
    return !cursor.failed && read_root(metadata, slice_part(pe_view(image, rva), 0, size)) ? CLR_SOUND : CLR_DAMAGED;
}

bool clr_open_root(struct slice root, struct clr_metadata *metadata) {
    *metadata = (struct clr_metadata){0};
    return read_root(metadata, root);
}

uint32_t clr_number(const struct clr_metadata *metadata, struct clr_row row, unsigned column) {
    const struct clr_table_layout *table = &metadata->tables[row.table];
    if (row.number == 0 || row.number > table->rows)
        return 0;
    uint64_t start = (uint64_t)(row.number - 1) * table->offsets[CLR_MOST_COLUMNS];
    struct cursor cursor = cursor_at(table->bytes, start + table->offsets[column]);
    return table->offsets[column + 1] - table->offsets[column] == 4 ? cursor_u32(&cursor) : cursor_u16(&cursor);
}

struct slice clr_string(const struct clr_metadata *metadata, struct clr_row row, unsigned column) {
    return slice_until_nul(slice_part(metadata->strings, clr_number(metadata, row, column), LONGEST_STRING));
}

struct clr_row clr_search(const struct clr_metadata *metadata, enum clr_table table, unsigned column, uint32_t value) {
    size_t before = 0;
    BISECT(before, metadata->tables[table].rows,
           clr_number(metadata, (struct clr_row){table, (uint32_t)before + 1}, column) < value);
    return (struct clr_row){table, (uint32_t)before + 1};
}

struct slice clr_counted_bytes(struct slice bytes) {
    struct cursor cursor = cursor_at(bytes, 0);
    return cursor_take(&cursor, clr_compressed(&cursor));
}

struct slice clr_blob(const struct clr_metadata *metadata, struct clr_row row, unsigned column) {
    return clr_counted_bytes(slice_from(metadata->blobs, clr_number(metadata, row, column)));
}

struct clr_row clr_link(const struct clr_metadata *metadata, struct clr_row row, unsigned column) {
    uint32_t value = clr_number(metadata, row, column);
    struct clr_row none = {CLR_NO_TABLE, 0};
    if (!value)
        return none;
    unsigned kind = schema[row.table][column];
    struct clr_row target = none;
    if (kind >= INDEX) {
        target = (struct clr_row){(enum clr_table)(kind - INDEX), value};
    } else {
        const struct coding *coding = &codings[kind];
        uint32_t tag = value & ((1U << coding->tag_bits) - 1);
        if (tag < coding->count)
            target = (struct clr_row){(enum clr_table)coding->tables[tag], value >> coding->tag_bits};
    }
    return target.number && target.number <= metadata->tables[target.table].rows ? target : none;
}
