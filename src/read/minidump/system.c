/* The machine and the process. */
#include "read/minidump/streams.h"

#include "base/ascii.h"
#include "base/utf.h"

#include <inttypes.h>
#include <stdlib.h>

enum {
    SYSMEMINFO1_BASICPERF = 2,
    SYSTEM_BASIC_INFORMATION_SIZE = 52,
    SYSTEM_FILECACHE_INFORMATION_SIZE = 60,
    LONGEST_PROCESS_TEXT = 8192,
};

static enum arch arch_from(uint16_t processor_architecture) {
    switch (processor_architecture) {
    case 0:
    case 10: /* x86 on 64-bit Windows */
        return ARCH_X86;
    case 5:
        return ARCH_ARM;
    case 9:
        return ARCH_X64;
    case 12:
    case 0x8003: /* Breakpad's number, from before Windows had one */
        return ARCH_ARM64;
    default:
        return ARCH_UNKNOWN;
    }
}

static enum os os_from(uint32_t platform_id) {
    static const struct {
        uint32_t id;
        enum os os;
    } platforms[] = {{0, OS_WINDOWS},      {1, OS_WINDOWS},     {2, OS_WINDOWS},    {3, OS_WINDOWS},
                     {0x8101, OS_MACOS},   {0x8102, OS_IOS},    {0x8201, OS_LINUX}, {0x8202, OS_SOLARIS},
                     {0x8203, OS_ANDROID}, {0x8206, OS_FUCHSIA}};
    for (size_t i = 0; i < COUNT_OF(platforms); i++)
        if (platforms[i].id == platform_id)
            return platforms[i].os;
    return OS_UNKNOWN;
}

/* Windows' own writer leaves the vendor out of x64 dumps, and puts feature bits in its place. */
static const char *describe_x86(struct arena *arena, struct slice vendor_id, unsigned level, unsigned revision) {
    const char *vendor = utf8_copy(arena, vendor_id);
    bool named = strlen(vendor) == vendor_id.size && ascii_is_letter(vendor[0]) && ascii_is_letter(vendor[1]);
    return arena_printf(arena, "%s%sfamily %u model %u stepping %u", named ? vendor : "", named ? " " : "", level,
                        revision >> 8, revision & 0xFF);
}

void dump_read_system_info(struct dump_reading *reading, struct slice stream) {
    struct incident *incident = reading->incident;
    struct cursor cursor = cursor_at(stream, 0);
    enum arch arch = arch_from(cursor_u16(&cursor));
    uint16_t level = cursor_u16(&cursor);
    uint16_t revision = cursor_u16(&cursor);
    uint8_t processors = cursor_u8(&cursor);
    cursor_skip(&cursor, 1); /* ProductType */
    uint32_t major = cursor_u32(&cursor);
    uint32_t minor = cursor_u32(&cursor);
    uint32_t build = cursor_u32(&cursor);
    enum os os = os_from(cursor_u32(&cursor));
    const char *service_pack = minidump_string(&reading->dump, reading->arena, cursor_u32(&cursor));
    cursor_skip(&cursor, 4); /* SuiteMask, Reserved2 */
    struct slice vendor_id = cursor_take(&cursor, 12);
    /* A stream that was never written is all zeroes, which would read as x86. */
    if (cursor.failed || (!level && !processors && !major && !service_pack && arch == ARCH_X86)) {
        reading->dump.damaged = true;
        return;
    }
    incident->arch = arch;
    incident->os = os;
    incident->cpu_count = (struct optional){processors, processors != 0};
    if (level && (arch == ARCH_X86 || arch == ARCH_X64))
        incident->cpu = describe_x86(reading->arena, vendor_id, level, revision);
    incident->os_version = service_pack;
    if (major)
        incident->os_version = arena_printf(reading->arena, "%" PRIu32 ".%" PRIu32 ".%" PRIu32 "%s%s", major, minor,
                                            build, service_pack ? " " : "", service_pack ? service_pack : "");
}

void dump_read_misc_info(struct dump_reading *reading, struct slice stream) {
    struct incident *incident = reading->incident;
    struct cursor cursor = cursor_at(stream, 4); /* SizeOfInfo */
    uint32_t flags = cursor_u32(&cursor);
    uint32_t process_id = cursor_u32(&cursor);
    uint32_t created = cursor_u32(&cursor);
    reading->dump.damaged |= cursor.failed;
    if ((flags & MISC1_PROCESS_ID) && process_id)
        incident->process_id = optional_of(process_id);
    if ((flags & MISC1_PROCESS_TIMES) && created && created <= incident->seconds.value)
        incident->uptime = optional_of(incident->seconds.value - created);
}

void dump_read_system_memory(struct dump_reading *reading, struct slice stream) {
    struct cursor cursor = cursor_at(stream, 2); /* Revision */
    uint16_t flags = cursor_u16(&cursor);
    struct cursor basic = cursor_at(cursor_take(&cursor, SYSTEM_BASIC_INFORMATION_SIZE), 4); /* TimerResolution */
    uint32_t page_size = cursor_u32(&basic);
    cursor_skip(&cursor, SYSTEM_FILECACHE_INFORMATION_SIZE + 8); /* AvailablePages */
    uint64_t committed_pages = cursor_u64(&cursor);
    uint64_t commit_limit = cursor_u64(&cursor);
    reading->dump.damaged |= cursor.failed;
    if (!cursor.failed && (flags & SYSMEMINFO1_BASICPERF) && page_size && commit_limit)
        reading->incident->commit_left =
            optional_of(commit_limit > committed_pages ? (commit_limit - committed_pages) * page_size : 0);
}

void dump_read_vm_counters(struct dump_reading *reading, struct slice stream) {
    struct cursor cursor = cursor_at(stream, 8 + 6 * 8); /* revision, faults, working sets and quotas */
    uint64_t pagefile_usage = cursor_u64(&cursor);
    reading->dump.damaged |= cursor.failed;
    if (pagefile_usage)
        reading->incident->private_bytes = optional_of(pagefile_usage);
}

void dump_read_linux_status(struct dump_reading *reading, struct slice stream) {
    const char *line = strstr(utf8_copy(reading->arena, slice_part(stream, 0, LONGEST_PROCESS_TEXT)), "\nPid:");
    uint64_t process_id = line ? strtoull(line + strlen("\nPid:"), NULL, 10) : 0;
    if (process_id && process_id <= UINT32_MAX && !reading->incident->process_id.known)
        reading->incident->process_id = optional_of(process_id);
}

void dump_read_linux_command_line(struct dump_reading *reading, struct slice stream) {
    struct cursor cursor = cursor_at(stream, 0);
    uint8_t line[LONGEST_PROCESS_TEXT];
    size_t length = 0;
    while (length < sizeof line && cursor_left(&cursor)) {
        uint8_t byte = cursor_u8(&cursor);
        line[length++] = byte ? byte : ' ';
    }
    while (length && line[length - 1] == ' ')
        length--;
    if (length)
        reading->incident->command_line = utf8_copy(reading->arena, slice_make(line, length));
}
