/* The metadata of a .NET image (ECMA-335, partition II, 24 and 25): its tables, cell by cell, and its heaps. */
#ifndef FORMAT_PE_CLR_H
#define FORMAT_PE_CLR_H

#include "base/cursor.h"
#include "format/pe/pe.h"

enum {
    CLR_IL_ONLY = 0x1,
    CLR_32BIT_REQUIRED = 0x2,
    CLR_32BIT_PREFERRED = 0x20000, /* turns the requirement into a preference */
};

/* Columns that several readers use. */
enum {
    ASSEMBLY_NAME = 7,
    MEMBER_REF_CLASS = 0,
    ATTRIBUTE_PARENT = 0,
    ATTRIBUTE_CONSTRUCTOR = 1,
};

enum clr_table {
    CLR_MODULE = 0x00,
    CLR_TYPE_REF = 0x01,
    CLR_TYPE_DEF = 0x02,
    CLR_FIELD = 0x04,
    CLR_METHOD_DEF = 0x06,
    CLR_PARAM = 0x08,
    CLR_INTERFACE_IMPL = 0x09,
    CLR_MEMBER_REF = 0x0A,
    CLR_CUSTOM_ATTRIBUTE = 0x0C,
    CLR_DECL_SECURITY = 0x0E,
    CLR_STAND_ALONE_SIG = 0x11,
    CLR_EVENT = 0x14,
    CLR_PROPERTY = 0x17,
    CLR_MODULE_REF = 0x1A,
    CLR_TYPE_SPEC = 0x1B,
    CLR_IMPL_MAP = 0x1C,
    CLR_ASSEMBLY = 0x20,
    CLR_ASSEMBLY_REF = 0x23,
    CLR_FILE = 0x26,
    CLR_EXPORTED_TYPE = 0x27,
    CLR_MANIFEST_RESOURCE = 0x28,
    CLR_NESTED_CLASS = 0x29,
    CLR_GENERIC_PARAM = 0x2A,
    CLR_METHOD_SPEC = 0x2B,
    CLR_GENERIC_PARAM_CONSTRAINT = 0x2C,
    CLR_DOCUMENT = 0x30,                 /* of a portable PDB, like the next */
    CLR_METHOD_DEBUG_INFORMATION = 0x31, /* the last whose cells can be read */
    CLR_NO_TABLE = 0x3F,
    CLR_TABLE_COUNT = 0x40,
};

enum {
    CLR_MOST_COLUMNS = 9
};

/* Borrows the image's bytes. */
struct clr_metadata {
    uint32_t flags;
    uint32_t native_header; /* its address, where it has precompiled code */
    bool has_entry_point;
    struct slice version; /* of the runtime that it was built for: "v4.0.30319" */
    struct slice strings;
    struct slice blobs;
    struct slice guids;
    struct slice pdb; /* in a portable PDB: it starts with its id */
    struct clr_table_layout {
        uint32_t declared_rows;
        uint32_t rows; /* those that are there */
        struct slice bytes;
        uint8_t offsets[CLR_MOST_COLUMNS + 1]; /* of each column; from the last one's end on, the row's size */
    } tables[CLR_TABLE_COUNT];
};

/* Rows count from 1. */
struct clr_row {
    enum clr_table table;
    uint32_t number;
};

enum clr_state {
    CLR_ABSENT, /* a native image */
    CLR_DAMAGED,
    CLR_SOUND,
};

/* Damaged metadata can still be asked: what is not there is zero or empty. */
enum clr_state clr_open(const struct pe_image *image, struct clr_metadata *metadata);

/* The same for metadata outside any image. False if it is damaged. */
bool clr_open_root(struct slice root, struct clr_metadata *metadata);

/* A cell, as what its column holds. Columns count from 0, in the standard's order. */
uint32_t clr_number(const struct clr_metadata *metadata, struct clr_row row, unsigned column);
struct slice clr_string(const struct clr_metadata *metadata, struct clr_row row, unsigned column);
struct slice clr_blob(const struct clr_metadata *metadata, struct clr_row row, unsigned column);

/* The row that a plain or coded index names; of CLR_NO_TABLE if there is none. */
struct clr_row clr_link(const struct clr_metadata *metadata, struct clr_row row, unsigned column);

/* A compressed number, as in blobs. */
static inline uint32_t clr_compressed(struct cursor *cursor) {
    uint32_t number = cursor_u8(cursor);
    if (number & 0x80) {
        unsigned more = number & 0x40 ? 3 : 1;
        for (number &= 0x3F; more; more--)
            number = number << 8 | cursor_u8(cursor);
    }
    return number;
}

/* In a table that is sorted by a column, the first row whose cell is at least `value`; or one past the last. */
struct clr_row clr_search(const struct clr_metadata *metadata, enum clr_table table, unsigned column, uint32_t value);

/* Bytes that follow their compressed length, as blobs and the strings in an attribute's value do. */
struct slice clr_counted_bytes(struct slice bytes);

#endif
