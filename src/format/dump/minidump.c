#include "format/dump/minidump.h"

#include "base/utf.h"

enum {
    MOST_STREAMS = 4096,
    LONGEST_STRING = 64 * 1024,
    /* Many entries can point at one string, so the file's size does not bound their sum. */
    TEXT_ALLOWANCE = 32 * 1024 * 1024,
    ALIGNMENT_PADDING = 4,
};

struct slice minidump_bytes(struct minidump *dump, uint64_t rva, uint64_t size) {
    dump->past_end |= size && !slice_holds(dump->file, rva, size);
    return slice_part(dump->file, rva, size);
}

bool minidump_open(struct minidump *dump, struct slice file) {
    *dump = (struct minidump){.file = file, .text_allowance = TEXT_ALLOWANCE};
    struct cursor header = cursor_at(file, 8); /* Signature, Version */
    uint64_t count = cursor_u32(&header);
    uint32_t directory_rva = cursor_u32(&header);
    cursor_skip(&header, 4); /* CheckSum */
    dump->time_date_stamp = cursor_u32(&header);
    dump->directory =
        minidump_bytes(dump, directory_rva, (count < MOST_STREAMS ? count : MOST_STREAMS) * DIRECTORY_ENTRY_SIZE);
    return !header.failed;
}

struct slice minidump_location(struct minidump *dump, struct cursor *cursor) {
    uint32_t size = cursor_u32(cursor);
    uint32_t rva = cursor_u32(cursor);
    return rva ? minidump_bytes(dump, rva, size) : (struct slice){0};
}

bool minidump_find_stream(struct minidump *dump, enum minidump_stream type, struct slice *stream) {
    for (size_t at = 0; at + DIRECTORY_ENTRY_SIZE <= dump->directory.size; at += DIRECTORY_ENTRY_SIZE) {
        struct cursor entry = cursor_at(dump->directory, at);
        if (cursor_u32(&entry) == (uint32_t)type) {
            struct cursor size = entry;
            *stream = minidump_location(dump, &entry);
            dump->damaged |= !stream->size && cursor_u32(&size);
            return true;
        }
    }
    return false;
}

static const char *read_string(struct minidump *dump, struct arena *arena, uint64_t rva,
                               const char *(*copy)(struct arena *, struct slice)) {
    if (!rva)
        return NULL;
    struct cursor cursor = cursor_at(minidump_bytes(dump, rva, 4), 0);
    uint32_t size = cursor_u32(&cursor);
    if (size > LONGEST_STRING || size > dump->text_allowance) {
        dump->damaged = true;
        return NULL;
    }
    dump->text_allowance -= size;
    struct slice bytes = minidump_bytes(dump, rva + 4, size);
    const char *text = bytes.size == size ? copy(arena, bytes) : "";
    return *text ? text : NULL;
}

const char *minidump_string(struct minidump *dump, struct arena *arena, uint64_t rva) {
    return read_string(dump, arena, rva, utf16_copy);
}

const char *minidump_utf8_string(struct minidump *dump, struct arena *arena, uint64_t rva) {
    return read_string(dump, arena, rva, utf8_copy);
}

struct cursor_list minidump_list_at(struct minidump *dump, struct cursor cursor, uint64_t count, size_t entry_size) {
    struct cursor_list list = {cursor, entry_size, cursor_fitting(&cursor, count, entry_size)};
    dump->damaged |= list.count < count || (cursor.failed && cursor.bytes.size);
    return list;
}

struct cursor_list minidump_counted_list(struct minidump *dump, struct slice stream, size_t entry_size) {
    struct cursor cursor = cursor_at(stream, 0);
    uint64_t count = cursor_u32(&cursor);
    if (cursor_left(&cursor) == count * entry_size + ALIGNMENT_PADDING)
        cursor_skip(&cursor, ALIGNMENT_PADDING);
    dump->damaged |= !count && cursor_left(&cursor) >= entry_size;
    return minidump_list_at(dump, cursor, count, entry_size);
}

struct cursor_list minidump_sized_list(struct minidump *dump, struct slice stream, size_t least_entry_size) {
    struct cursor cursor = cursor_at(stream, 0);
    uint32_t header_size = cursor_u32(&cursor);
    uint32_t entry_size = cursor_u32(&cursor);
    uint32_t count = cursor_u32(&cursor);
    cursor.failed |= header_size < cursor.offset || (count && entry_size < least_entry_size);
    cursor_seek(&cursor, header_size);
    return minidump_list_at(dump, cursor, count, entry_size);
}
