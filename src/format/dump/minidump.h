/* The minidump container: its directory, and the ways in which streams frame lists and strings. */
#ifndef FORMAT_DUMP_MINIDUMP_H
#define FORMAT_DUMP_MINIDUMP_H

#include "base/arena.h"
#include "base/cursor.h"

enum {
    DIRECTORY_ENTRY_SIZE = 12,
    MISC1_PROCESS_ID = 1,
    MISC1_PROCESS_TIMES = 2,
};

enum minidump_stream {
    MINIDUMP_THREAD_LIST = 3,
    MINIDUMP_MODULE_LIST = 4,
    MINIDUMP_MEMORY_LIST = 5,
    MINIDUMP_EXCEPTION = 6,
    MINIDUMP_SYSTEM_INFO = 7,
    MINIDUMP_MEMORY64_LIST = 9,
    MINIDUMP_COMMENT_A = 10,
    MINIDUMP_COMMENT_W = 11,
    MINIDUMP_HANDLE_DATA = 12,
    MINIDUMP_UNLOADED_MODULE_LIST = 14,
    MINIDUMP_MISC_INFO = 15,
    MINIDUMP_MEMORY_INFO_LIST = 16,
    MINIDUMP_HANDLE_OPERATION_LIST = 18,
    MINIDUMP_SYSTEM_MEMORY_INFO = 21,
    MINIDUMP_PROCESS_VM_COUNTERS = 22,
    MINIDUMP_THREAD_NAMES = 24,
    MINIDUMP_CRASHPAD_INFO = 0x43500001,
    MINIDUMP_BREAKPAD_INFO = 0x47670001,
    MINIDUMP_ASSERTION_INFO = 0x47670002,
    MINIDUMP_LINUX_PROC_STATUS = 0x47670004,
    MINIDUMP_LINUX_COMMAND_LINE = 0x47670006,
    MINIDUMP_LINUX_MAPS = 0x47670009,
    MINIDUMP_UNREAL_CONTEXT = 0x10000,
    MINIDUMP_INQUEST_WATCH = 0x494E0001,
};

/* What a handle's object information holds. */
enum {
    MINIDUMP_THREAD_BASICS = 1,
    MINIDUMP_MUTEX_OWNER = 3,
    MINIDUMP_PROCESS_BASICS = 4,
    MINIDUMP_PROCESS_EXTENDED = 5,
};

enum {
    MINIDUMP_INQUEST_WATCH_VERSION = 1
};

/* Reading never fails outright: it gives what is there, and sets one of the two flags. */
struct minidump {
    struct slice file;
    struct slice directory;
    uint32_t time_date_stamp;
    size_t text_allowance;
    bool past_end; /* something lay beyond the end of the file */
    bool damaged;  /* something contradicted itself */
};

/* False if the header is incomplete. */
bool minidump_open(struct minidump *dump, struct slice file);

/* The first stream of a type. False if the directory has none. */
bool minidump_find_stream(struct minidump *dump, enum minidump_stream type, struct slice *stream);

struct slice minidump_bytes(struct minidump *dump, uint64_t rva, uint64_t size);

/* Reads a MINIDUMP_LOCATION_DESCRIPTOR, and returns what it locates. */
struct slice minidump_location(struct minidump *dump, struct cursor *cursor);

/* A length, then UTF-16 or, in Crashpad's streams, UTF-8. NULL if it is empty or not there. */
const char *minidump_string(struct minidump *dump, struct arena *arena, uint64_t rva);
const char *minidump_utf8_string(struct minidump *dump, struct arena *arena, uint64_t rva);

/* A list that starts with its count. */
struct cursor_list minidump_counted_list(struct minidump *dump, struct slice stream, size_t entry_size);

/* A list that starts with its header's size, its entries' size and their count. */
struct cursor_list minidump_sized_list(struct minidump *dump, struct slice stream, size_t least_entry_size);

/* A list whose header the caller has read. */
struct cursor_list minidump_list_at(struct minidump *dump, struct cursor cursor, uint64_t count, size_t entry_size);

#endif
