/* What the parts of the PDB reader share.
 *
 * A "linked" address is the linker's, which the records use. It differs from the image's only where a later tool
 * rearranged the code and left an OMAP. Cursors and slices from a stream last only until the next read (see msf.h). */
#ifndef FORMAT_PDB_INTERNAL_H
#define FORMAT_PDB_INTERNAL_H

#include "base/hash_map.h"
#include "format/pdb/msf.h"
#include "format/pdb/pdb.h"

enum {
    PDB_CODE_CHARACTERISTICS = 0x20000020, /* IMAGE_SCN_MEM_EXECUTE, IMAGE_SCN_CNT_CODE */
    PDB_FRAME_DATA_SIZE = 32,

    S_INLINESITE = 0x114D,
    S_INLINESITE2 = 0x115D,
    LF_CLASS = 0x1504,
    LF_STRUCTURE = 0x1505,
    LF_UNION = 0x1506,
    LF_ENUM = 0x1507,
    LF_INTERFACE = 0x1519,
    LF_CLASS2 = 0x1608,
    LF_STRUCTURE2 = 0x1609,
};

/* A section's number above an offset in it, so that locations compare and subtract as numbers. */
typedef uint64_t pdb_location;

static inline pdb_location pdb_location_of(uint16_t section, uint32_t offset) {
    return (uint64_t)section << 32 | offset;
}

/* Reads an offset and then a section, the order that most records have. */
static inline pdb_location pdb_take_location(struct cursor *cursor) {
    uint32_t offset = cursor_u32(cursor);
    return pdb_location_of(cursor_u16(cursor), offset);
}

/* Where to find what is known of `size` keys from `key` on. */
struct pdb_entry {
    uint64_t key;
    uint32_t size;
    uint32_t position;
};

/* Sorted by key, and then by position. */
struct pdb_index {
    ARRAY(struct pdb_entry) entries;
};

/* Entries of one size in a stream, sorted by a key and searched where they lie. */
struct pdb_table {
    struct msf_stream stream;
    uint32_t entry_size;
    uint64_t (*key)(struct pdb *pdb, struct cursor *entry); /* NULL for an entry's first 32 bits */
};

/* One object file's share of the program. The indexes are filled on first use. */
struct pdb_module {
    uint32_t name_position; /* in the module list */
    struct msf_stream symbols;
    struct msf_stream subsections;
    bool is_indexed;
    struct pdb_index code;     /* by location: procedures, thunks and separated code in `symbols` */
    struct pdb_index lines;    /* by location: line subsections */
    struct pdb_index inlinees; /* by id: where the source of each begins */
    struct pdb_index frames;   /* by linked address: frame data subsections */
    struct msf_stream checksums;
    struct msf_stream imports;
    struct msf_stream exports;
};

/* The TPI or IPI stream. */
struct pdb_types {
    uint32_t first_index;
    uint32_t end_index;
    struct msf_stream records;
    struct pdb_table offsets;
    uint32_t bucket_count;
    struct msf_stream hashes; /* of each record's name */
    struct slice kept_hashes;
};

struct pdb_section {
    uint32_t start; /* linked */
    uint32_t size;
    bool is_code;
};

struct pdb {
    struct arena arena;
    struct msf msf;
    const char *debug_id;
    bool is_x86;
    bool is_stripped;
    bool is_fastlink;

    struct msf_stream names;
    struct slice kept_names; /* once a frame program has been asked for */
    struct pdb_types types;
    struct pdb_types ids;

    ARRAY(struct pdb_section) sections;
    struct pdb_table omap_to_linked;
    struct pdb_table omap_from_linked;
    struct pdb_table frame_data;
    struct pdb_table fpo;

    struct msf_stream contributions;
    uint32_t contribution_size;
    bool are_contributions_checked;
    struct pdb_index sorted_contributions; /* only if the file's are out of order */

    struct msf_stream module_list;
    bool are_modules_listed;
    ARRAY(struct pdb_module) modules;
    uint64_t indexed_bytes;

    struct msf_stream symbol_records;
    struct msf_stream publics_by_address;

    struct arena answer_arena;
    struct hash_map answers; /* by RVA */
    size_t answer_bytes;
};

/* Notes the damage, and is false. */
static inline bool pdb_damage(struct pdb *pdb) {
    pdb->msf.damaged = true;
    return false;
}

/* search.c: tables, indexes and records */

size_t pdb_table_count(const struct pdb_table *table);
struct cursor pdb_table_entry(struct pdb *pdb, const struct pdb_table *table, size_t index);

/* How many entries have a key of at most `key`. */
size_t pdb_table_rank(struct pdb *pdb, const struct pdb_table *table, uint64_t key);

void pdb_index_add(struct pdb *pdb, struct pdb_index *index, struct pdb_entry entry);
void pdb_index_sort(struct pdb_index *index);

/* The first of the entries with the greatest key of at most `key`, or NULL. */
const struct pdb_entry *pdb_index_before(const struct pdb_index *index, uint64_t key);

/* The entry that covers `key` and starts nearest to it, or NULL. Of several that start together, the first. */
const struct pdb_entry *pdb_index_find(const struct pdb_index *index, uint64_t key);

/* A symbol or type record. The kind is 0 if it cannot be read. */
struct pdb_record {
    uint16_t kind;
    struct cursor body;
};

static inline struct pdb_record pdb_take_record(struct cursor *records) {
    struct pdb_record record = {0, cursor_at(cursor_take(records, cursor_u16(records)), 0)};
    record.kind = cursor_u16(&record.body);
    return record;
}

struct pdb_record pdb_read_record(struct pdb *pdb, struct msf_stream stream, uint64_t position);

/* A string that ends within any reasonable length. */
struct slice pdb_read_string(struct pdb *pdb, struct msf_stream stream, uint64_t position);

/* address.c */

/* An address of the image, and the stretch around it that was moved as one. */
struct pdb_address {
    uint32_t rva;
    uint32_t linked;
    uint32_t run_start;
    uint64_t run_end;
    pdb_location location;
};

/* The piece of a section that one module gave. */
struct pdb_contribution {
    pdb_location start;
    uint32_t size;
    uint16_t module;
    bool is_code;
};

/* False unless the address is in a section of code. */
bool pdb_locate(struct pdb *pdb, uint64_t rva, struct pdb_address *address);
bool pdb_linked_address(const struct pdb *pdb, pdb_location location, uint32_t *linked);
bool pdb_image_address(struct pdb *pdb, pdb_location location, uint64_t *rva);
bool pdb_find_contribution(struct pdb *pdb, pdb_location location, struct pdb_contribution *contribution);

/* module.c */

enum pdb_code_kind {
    PDB_PROCEDURE,
    PDB_THUNK,
    PDB_SEPARATED,
};

struct pdb_code {
    enum pdb_code_kind kind;
    pdb_location start;
    uint32_t size;
    uint32_t end;        /* the position of the record that closes it */
    struct slice name;   /* not of separated code */
    pdb_location parent; /* of separated code */
};

/* False if the record is of another kind, or cut short. */
bool pdb_parse_code(struct pdb_record record, struct pdb_code *code);

size_t pdb_module_count(struct pdb *pdb);

/* With its indexes. NULL if there is no such module. */
const struct pdb_module *pdb_module(struct pdb *pdb, size_t number);

/* lines.c */

/* Sets the file and line of `place`, where they are known. */
void pdb_find_line(struct pdb *pdb, struct arena *arena, const struct pdb_module *module, pdb_location location,
                   struct source_place *place);

/* A module names a file by the position of its checksum. NULL if unknown. */
const char *pdb_file_name(struct pdb *pdb, struct arena *arena, const struct pdb_module *module, uint32_t file);

/* inlines.c */

/* An instruction of a procedure. Part 0 is its main body, and the others are its separated code, in order. */
struct pdb_instruction {
    struct msf_stream records; /* of the module, up to the procedure's end */
    uint32_t procedure;        /* its position there */
    uint32_t part;
    uint32_t part_size;
    uint32_t offset; /* in the part */
};

void pdb_find_inlines(struct pdb *pdb, struct arena *arena, const struct pdb_module *module,
                      const struct pdb_instruction *instruction, struct symbol *symbol);

/* Whether an S_INLINESITE record, read up to its inlinee, holds the instruction. */
bool pdb_site_holds(struct pdb *pdb, struct pdb_record site, const struct pdb_instruction *instruction);

/* lookup.c: the procedure that holds a location. NULL if there is none. */
const struct pdb_module *pdb_find_instruction(struct pdb *pdb, pdb_location location,
                                              struct pdb_instruction *instruction);

/* types.c */

struct pdb_record pdb_type_record(struct pdb *pdb, const struct pdb_types *types, uint32_t wanted);

/* A numeric leaf; a signed one is extended. */
uint64_t pdb_take_numeric(struct cursor *cursor);

struct pdb_types pdb_open_types(struct pdb *pdb, struct msf_stream stream);

/* With its class or namespace. NULL if unknown. */
const char *pdb_inlinee_name(struct pdb *pdb, struct arena *arena, const struct pdb_module *module, uint32_t id);

/* publics.c */

/* The last public symbol at or before a location in its section. Of several at one place, the first. */
bool pdb_find_public(struct pdb *pdb, pdb_location location, pdb_location *start, struct slice *name);

/* frames.c */

/* Whether x86 frame data puts `location` in a function that begins after `start`, which is in the same section. */
bool pdb_in_later_function(struct pdb *pdb, pdb_location start, pdb_location location);

/* The bytes of arguments of the x86 function that starts at a location. */
struct optional pdb_parameter_size(struct pdb *pdb, pdb_location start);

#endif
