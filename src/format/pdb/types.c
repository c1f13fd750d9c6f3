/* The names of inlined functions, which a PDB keeps among its ids (IPI) and their classes among its types (TPI). */
#include "base/ascii.h"
#include "base/utf.h"
#include "format/pdb/internal.h"

enum {
    LF_FUNC_ID = 0x1601,
    LF_MFUNC_ID = 0x1602,
    LF_SUBSTR_LIST = 0x1604,
    LF_STRING_ID = 0x1605,
    LF_UNION2 = 0x160A,
    LF_INTERFACE2 = 0x160B,
    LF_NUMERIC = 0x8000,

    TYPES_HEADER_SIZE = 56,
    INDEX_OFFSET_SIZE = 8,
    LONGEST_WALK = 0x10000, /* records; linkers give an offset for every 8 KB of them */
    MOST_SUBSTRINGS = 32,

    /* An id with its top bit set names one of a module's imports: which list, and which entry of it. */
    IMPORT_FLAG_SHIFT = 31,
    IMPORT_LIST_SHIFT = 20,
    IMPORT_LIST_MASK = 0x7FF,
    IMPORT_ENTRY_MASK = 0xFFFFF,
};

struct pdb_types pdb_open_types(struct pdb *pdb, struct msf_stream stream) {
    struct pdb_types types = {.offsets.entry_size = INDEX_OFFSET_SIZE};
    struct cursor header = msf_read(&pdb->msf, stream, 0, TYPES_HEADER_SIZE);
    cursor_skip(&header, 4); /* Version */
    uint32_t header_size = cursor_u32(&header);
    types.first_index = cursor_u32(&header);
    types.end_index = cursor_u32(&header);
    types.records = msf_part(stream, header_size, cursor_u32(&header));
    struct msf_stream hash = msf_stream(&pdb->msf, cursor_u16(&header));
    cursor_skip(&header, 6); /* HashAuxStreamIndex, HashKeySize */
    types.bucket_count = cursor_u32(&header);
    uint32_t hashes_start = cursor_u32(&header);
    types.hashes = msf_part(hash, hashes_start, cursor_u32(&header));
    uint32_t offsets_start = cursor_u32(&header);
    types.offsets.stream = msf_part(hash, offsets_start, cursor_u32(&header));
    return types;
}

/* Walks from the nearest record whose offset is listed. */
struct pdb_record pdb_type_record(struct pdb *pdb, const struct pdb_types *types, uint32_t wanted) {
    uint32_t index = types->first_index;
    uint64_t position = 0;
    if (wanted < index || wanted >= types->end_index)
        return (struct pdb_record){0};
    size_t rank = pdb_table_rank(pdb, &types->offsets, wanted);
    if (rank) {
        struct cursor entry = pdb_table_entry(pdb, &types->offsets, rank - 1);
        index = cursor_u32(&entry);
        position = cursor_u32(&entry);
    }
    if (wanted - index > LONGEST_WALK)
        return (struct pdb_record){0};
    for (; index < wanted && position < types->records.size; index++) {
        struct cursor length = msf_read(&pdb->msf, types->records, position, sizeof(uint16_t));
        position += sizeof(uint16_t) + cursor_u16(&length);
    }
    return pdb_read_record(pdb, types->records, position);
}

uint64_t pdb_take_numeric(struct cursor *cursor) {
    /* LF_CHAR, LF_SHORT, LF_USHORT, LF_LONG, LF_ULONG, four reals, LF_QUADWORD, LF_UQUADWORD */
    static const int8_t sizes[] = {-1, -2, 2, -4, 4, 4, 8, 10, 16, -8, 8};
    size_t leaf = cursor_u16(cursor);
    if (leaf < LF_NUMERIC)
        return leaf;
    int size = leaf - LF_NUMERIC < COUNT_OF(sizes) ? sizes[leaf - LF_NUMERIC] : INT16_MAX;
    struct slice bytes = cursor_take(cursor, (uint64_t)(size < 0 ? -size : size));
    uint64_t value = size < 0 && bytes.size && bytes.data[bytes.size - 1] >> 7 ? UINT64_MAX : 0;
    for (size_t i = bytes.size; i-- > 0;)
        value = value << 8 | bytes.data[i];
    return value;
}

static void append_string(struct buffer *name, struct cursor *cursor) {
    struct slice text = cursor_string(cursor);
    buffer_append(name, text.data, text.size);
}

static void append_class_name(struct pdb *pdb, uint32_t index, struct buffer *name) {
    /* What precedes the name: counts, properties and type indexes of a fixed size, then numbers of any size. */
    static const struct {
        uint16_t kind;
        uint8_t fixed_size;
        uint8_t numbers;
    } layouts[] = {
        {LF_CLASS, 16, 1},  {LF_STRUCTURE, 16, 1},  {LF_INTERFACE, 16, 1},  {LF_UNION, 8, 1},  {LF_ENUM, 12, 0},
        {LF_CLASS2, 16, 2}, {LF_STRUCTURE2, 16, 2}, {LF_INTERFACE2, 16, 2}, {LF_UNION2, 8, 2},
    };
    struct pdb_record record = pdb_type_record(pdb, &pdb->types, index);
    for (size_t i = 0; i < COUNT_OF(layouts); i++) {
        if (layouts[i].kind != record.kind)
            continue;
        cursor_skip(&record.body, layouts[i].fixed_size);
        for (int number = 0; number < layouts[i].numbers; number++)
            (void)pdb_take_numeric(&record.body);
        append_string(name, &record.body);
    }
}

static void append_last_substring(struct pdb *pdb, uint32_t id, struct buffer *name) {
    struct pdb_record record = pdb_type_record(pdb, &pdb->ids, id);
    cursor_skip(&record.body, 4); /* the list of those before it */
    if (record.kind == LF_STRING_ID)
        append_string(name, &record.body);
}

/* A long string is kept in pieces, of which its own record has the last. */
static void append_namespace(struct pdb *pdb, uint32_t id, struct buffer *name) {
    struct pdb_record string = pdb_type_record(pdb, &pdb->ids, id);
    if (string.kind != LF_STRING_ID)
        return;
    struct pdb_record list = pdb_type_record(pdb, &pdb->ids, cursor_u32(&string.body));
    uint32_t pieces[MOST_SUBSTRINGS];
    size_t count = 0;
    for (size_t listed = list.kind == LF_SUBSTR_LIST ? cursor_u32(&list.body) : 0;
         count < listed && count < MOST_SUBSTRINGS; count++)
        pieces[count] = cursor_u32(&list.body);
    for (size_t i = 0; i < count; i++)
        append_last_substring(pdb, pieces[i], name);
    append_last_substring(pdb, id, name);
}

static const struct pdb_module *module_named(struct pdb *pdb, const char *wanted) {
    struct slice list = msf_read(&pdb->msf, pdb->module_list, 0, pdb->module_list.size).bytes;
    for (size_t i = 0; i < pdb->modules.count; i++) {
        struct cursor cursor = cursor_at(list, pdb->modules.items[i].name_position);
        /* The name can be compared where it lies, since cursor_string has seen its NUL. */
        if (ascii_equal((const char *)cursor_string(&cursor).data, wanted))
            return pdb_module(pdb, i);
    }
    return NULL;
}

/* With link-time code generation a module inlines from others, and may name the function by the other's own id for
 * it. The other's exports give the id in the IPI stream. Returns 0 if they do not. */
static uint32_t resolve_import(struct pdb *pdb, struct arena *arena, const struct pdb_module *module, uint32_t id) {
    struct cursor imports = msf_read(&pdb->msf, module->imports, 0, module->imports.size);
    uint32_t name_position = 0;
    struct slice ids = {0};
    for (uint32_t list = 0; list <= (id >> IMPORT_LIST_SHIFT & IMPORT_LIST_MASK); list++) {
        name_position = cursor_u32(&imports);
        ids = cursor_take(&imports, (uint64_t)cursor_u32(&imports) * sizeof id);
    }
    struct cursor entry = cursor_at(ids, (id & IMPORT_ENTRY_MASK) * sizeof id);
    uint32_t local_id = cursor_u32(&entry);
    if (entry.failed)
        return 0;
    const struct pdb_module *owner =
        module_named(pdb, utf8_copy(arena, pdb_read_string(pdb, pdb->names, name_position)));
    if (!owner)
        return 0;
    for (struct cursor exports = msf_read(&pdb->msf, owner->exports, 0, UINT32_MAX); cursor_left(&exports);) {
        bool is_wanted = cursor_u32(&exports) == local_id;
        uint32_t global_id = cursor_u32(&exports);
        if (is_wanted)
            return global_id;
    }
    return 0;
}

/* Microsoft's compiler has three spellings of a nameless namespace, one of them a hash that changes between builds.
 * This gives the one that procedures and undecorated names have. */
static const char *with_plain_scope(struct arena *arena, const char *scope, const char *function) {
    static const char hashed[] = "?A0x";
    static const char hyphened[] = "`anonymous-namespace'";
    struct buffer name = {0};
    while (*scope) {
        size_t length = ascii_starts_with(scope, hyphened) ? strlen(hyphened) : 0;
        if (ascii_starts_with(scope, hashed))
            length = strlen(hashed) + strspn(scope + strlen(hashed), "0123456789abcdef");
        if (length)
            buffer_append_text(&name, "`anonymous namespace'");
        else
            buffer_append_char(&name, *scope);
        scope += length ? length : 1;
    }
    buffer_printf(&name, "::%s", function);
    return buffer_finish(&name, arena);
}

const char *pdb_inlinee_name(struct pdb *pdb, struct arena *arena, const struct pdb_module *module, uint32_t id) {
    if (id >> IMPORT_FLAG_SHIFT)
        id = resolve_import(pdb, arena, module, id);
    struct pdb_record record = pdb_type_record(pdb, &pdb->ids, id);
    uint32_t scope = cursor_u32(&record.body);
    cursor_skip(&record.body, 4); /* type */
    const char *function = utf8_copy(arena, cursor_string(&record.body));
    if ((record.kind != LF_FUNC_ID && record.kind != LF_MFUNC_ID) || !*function)
        return NULL;

    struct buffer name = {0};
    if (record.kind == LF_MFUNC_ID)
        append_class_name(pdb, scope, &name);
    else
        append_namespace(pdb, scope, &name);
    if (name.size)
        function = with_plain_scope(arena, utf8_copy(arena, slice_make(name.data, name.size)), function);
    arena->failed |= name.failed;
    buffer_deinit(&name);
    return function;
}
