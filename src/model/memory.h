/* What is known of the failed process's memory: some of its contents, and the map of its regions. */
#ifndef MODEL_MEMORY_H
#define MODEL_MEMORY_H

#include "base/array.h"
#include "base/optional.h"
#include "base/slice.h"

enum {
    NULL_REGION = 0x10000, /* no system maps anything below */
};

/* Bytes that the input holds. They are borrowed from it. */
struct memory_range {
    uint64_t address;
    struct slice bytes;
};

enum region_state {
    REGION_COMMITTED,
    REGION_RESERVED,
    REGION_FREE,
};

enum {
    REGION_READ = 1,
    REGION_WRITE = 2,
    REGION_EXECUTE = 4,
    REGION_GUARD = 8,
    REGION_IMAGE = 16,  /* mapped from a program or library file */
    REGION_MAPPED = 32, /* shared memory, or any other file */
};

struct memory_region {
    uint64_t address;
    uint64_t size;
    enum region_state state;
    unsigned flags;
};

struct memory {
    ARRAY(struct memory_range) ranges;
    ARRAY(struct memory_region) regions;
    /* Where the input is too large to list, these answer for what `ranges` lacks; else they are NULL. `page` gives the
     * rest of one page, and never copies. `span` gives more, and copies pages that lie apart in the input. */
    struct slice (*page)(void *source, uint64_t address);
    struct slice (*span)(void *source, uint64_t address);
    void *source;
};

/* From the fields of a MEMORY_BASIC_INFORMATION. */
struct memory_region memory_region_of_windows(uint64_t address, uint64_t size, uint32_t state, uint32_t protect,
                                              uint32_t type);

/* Ranges may come in any order, and overlap. */
void memory_add(struct arena *arena, struct memory *memory, uint64_t address, struct slice bytes);

/* Call once after adding ranges and regions, and before any look-up. */
void memory_index(struct memory *memory);

/* The bytes from `address` to the end of the range that holds it; empty if none does. */
struct slice memory_view(const struct memory *memory, uint64_t address);

/* The end of the last range that ends at or before `address`; 0 if there is none. */
uint64_t memory_end_before(const struct memory *memory, uint64_t address);

/* Copies up to `size` bytes, across adjoining ranges, and returns how many there were. */
size_t memory_read(const struct memory *memory, uint64_t address, void *bytes, size_t size);

/* A little-endian number of 1, 2, 4 or 8 bytes. */
struct optional memory_number(const struct memory *memory, uint64_t address, unsigned size);

/* NULL where the input has no map, or the map has no entry. */
const struct memory_region *memory_region_at(const struct memory *memory, uint64_t address);

#endif
