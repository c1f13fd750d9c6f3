/* Windows' MiniDumpWriteDump, called from a 64-bit program, describes the emulator beneath a 32-bit one, and cannot
 * dump a moment that has passed. So the format is written here, as minidumpapiset.h lays it out.
 *
 * All but the memory's contents is built in one buffer, whose offsets are the file's. The contents follow it. */
#include "tools/run/dump_writer.h"

#include "base/buffer.h"
#include "base/calendar.h"
#include "base/path.h"
#include "base/utf.h"
#include "format/dump/minidump.h"
#include "report/json/watch_json.h"
#include "report/print/print.h"

#include <stdlib.h>

enum {
    PAGE = 0x1000,
    CHUNK = 256 * PAGE,
    MINIDUMP_VERSION = 0xA793,
    HEADER_SIZE = 32,
    HEADER_STREAM_COUNT = 8,
    MOST_STREAMS = 13,
    TRACED_FRAMES = 32,

    WITH_FULL_MEMORY = 0x2,
    WITH_UNLOADED_MODULES = 0x20,
    WITH_INDIRECTLY_REFERENCED_MEMORY = 0x40,
    WITH_FULL_MEMORY_INFO = 0x800,

    VER_PLATFORM_WIN32_NT = 2,
};

struct location {
    uint32_t size;
    uint32_t rva;
};

/* A field that will point into the contents, once it is known where they start. */
struct fixup {
    size_t field;
    uint64_t offset;
};

struct writer {
    const struct snapshot *snapshot;
    const struct debug_system *system;
    bool full;
    struct buffer front;
    struct arena scratch;
    ARRAY(struct fixup) fixups;
    size_t stream_count;
    size_t stream_start;
    struct location exception_context;
};

static void set_number(struct writer *writer, size_t at, uint64_t value, size_t size) {
    for (size_t i = 0; i < size && !writer->front.failed; i++)
        writer->front.data[at + i] = (char)(uint8_t)(value >> (8 * i));
}

static void put_zeroes(struct writer *writer, size_t count) {
    while (count--)
        buffer_append_char(&writer->front, 0);
}

static void put(struct writer *writer, uint64_t value, size_t size) {
    put_zeroes(writer, size);
    set_number(writer, writer->front.size - size, value, size);
}

static void put_location(struct writer *writer, struct location location) {
    put(writer, location.size, 4);
    put(writer, location.rva, 4);
}

static void put_contents_offset(struct writer *writer, uint64_t offset, size_t size) {
    ARRAY_APPEND(&writer->scratch, &writer->fixups, (struct fixup){writer->front.size, offset});
    put_zeroes(writer, size);
}

static uint32_t align(struct writer *writer) {
    put_zeroes(writer, (16 - writer->front.size % 16) % 16);
    return (uint32_t)writer->front.size;
}

static struct location add_bytes(struct writer *writer, struct slice bytes) {
    if (!bytes.size)
        return (struct location){0};
    struct location location = {(uint32_t)bytes.size, align(writer)};
    buffer_append(&writer->front, bytes.data, bytes.size);
    return location;
}

/* MINIDUMP_STRING */
static uint32_t add_string(struct writer *writer, const char *text) {
    uint32_t rva = align(writer);
    put_zeroes(writer, 4);
    for (struct cursor cursor = cursor_at(slice_make(text, strlen(text)), 0); cursor_left(&cursor);) {
        uint32_t code_point = utf8_next(&cursor);
        if (code_point > 0xFFFF)
            put(writer, 0xD800 | (code_point - 0x10000) >> 10, 2);
        put(writer, code_point > 0xFFFF ? 0xDC00 | (code_point & 0x3FF) : code_point, 2);
    }
    set_number(writer, rva, writer->front.size - rva - 4, 4);
    put_zeroes(writer, 2);
    return rva;
}

/* What a stream points to is added before it. */
static void begin_stream(struct writer *writer) {
    writer->stream_start = align(writer);
}

static void end_stream(struct writer *writer, enum minidump_stream type) {
    size_t entry = HEADER_SIZE + writer->stream_count++ * DIRECTORY_ENTRY_SIZE;
    set_number(writer, entry, (uint32_t)type, 4);
    set_number(writer, entry + 4, writer->front.size - writer->stream_start, 4);
    set_number(writer, entry + 8, writer->stream_start, 4);
}

static void begin_sized_list(struct writer *writer, size_t header_size, size_t entry_size, size_t count) {
    begin_stream(writer);
    put(writer, header_size, 4);
    put(writer, entry_size, 4);
    put(writer, count, header_size - 8);
}

static struct location *make_locations(struct writer *writer, size_t count) {
    return arena_alloc_array(&writer->scratch, count + 1, sizeof(struct location));
}

static void write_header(struct writer *writer) {
    buffer_append_text(&writer->front, "MDMP");
    put(writer, MINIDUMP_VERSION, 4);
    put(writer, 0, 4); /* NumberOfStreams */
    put(writer, HEADER_SIZE, 4);
    put(writer, 0, 4); /* CheckSum */
    put(writer, writer->snapshot->seconds, 4);
    put(writer,
        WITH_UNLOADED_MODULES | WITH_FULL_MEMORY_INFO |
            (writer->full ? WITH_FULL_MEMORY : WITH_INDIRECTLY_REFERENCED_MEMORY),
        8);
    put_zeroes(writer, (size_t)MOST_STREAMS * DIRECTORY_ENTRY_SIZE);
}

static void write_system_info(struct writer *writer) {
    const struct debug_system *system = writer->system;
    static const uint16_t architectures[] = {
        [ARCH_UNKNOWN] = 0xFFFF, [ARCH_X86] = 0, [ARCH_X64] = 9, [ARCH_ARM] = 5, [ARCH_ARM64] = 12};
    uint32_t service_pack = add_string(writer, system->service_pack);
    begin_stream(writer);
    put(writer, architectures[writer->snapshot->arch], 2);
    put(writer, system->cpu_level, 2);
    put(writer, system->cpu_revision, 2);
    put(writer, system->cpu_count < UINT8_MAX ? system->cpu_count : UINT8_MAX, 1);
    put(writer, system->product_type, 1);
    put(writer, system->major, 4);
    put(writer, system->minor, 4);
    put(writer, system->build, 4);
    put(writer, VER_PLATFORM_WIN32_NT, 4);
    put(writer, service_pack, 4);
    put_zeroes(writer, 4 + 24); /* SuiteMask, Cpu */
    end_stream(writer, MINIDUMP_SYSTEM_INFO);
}

static void write_misc_info(struct writer *writer) {
    const struct debug_usage *usage = &writer->snapshot->usage;
    begin_stream(writer);
    put(writer, 24, 4); /* SizeOfInfo */
    put(writer, MISC1_PROCESS_ID | (usage->created ? MISC1_PROCESS_TIMES : 0), 4);
    put(writer, writer->snapshot->process_id, 4);
    put(writer, calendar_from_filetime(usage->created), 4);
    put(writer, usage->user_ms / 1000, 4);
    put(writer, usage->kernel_ms / 1000, 4);
    end_stream(writer, MINIDUMP_MISC_INFO);
}

/* A small dump's stack points into the range that holds it. A full dump's is found through the 64-bit list. */
static void put_stack(struct writer *writer, const struct snapshot_thread *thread) {
    put(writer, thread->stack_start, 8);
    uint64_t offset = 0;
    for (size_t i = 0; !writer->full && i < writer->snapshot->memory.count; i++) {
        const struct memory_range *range = &writer->snapshot->memory.items[i];
        struct slice stack = slice_part(range->bytes, thread->stack_start - range->address, thread->stack_size);
        if (stack.size) {
            put(writer, stack.size, 4);
            put_contents_offset(writer, offset + thread->stack_start - range->address, 4);
            return;
        }
        offset += range->bytes.size;
    }
    put_location(writer, (struct location){writer->full ? (uint32_t)thread->stack_size : 0, 0});
}

static void write_threads(struct writer *writer) {
    const struct snapshot *snapshot = writer->snapshot;
    struct location *contexts = make_locations(writer, snapshot->threads.count);
    if (!contexts)
        return;
    for (size_t i = 0; i < snapshot->threads.count; i++) {
        contexts[i] = add_bytes(writer, snapshot->threads.items[i].context);
        if (snapshot->threads.items[i].id == snapshot->exception_thread)
            writer->exception_context = contexts[i];
    }
    begin_stream(writer);
    put(writer, snapshot->threads.count, 4);
    for (size_t i = 0; i < snapshot->threads.count; i++) {
        put(writer, snapshot->threads.items[i].id, 4);
        put_zeroes(writer, 12); /* SuspendCount, PriorityClass, Priority */
        put(writer, snapshot->threads.items[i].teb, 8);
        put_stack(writer, &snapshot->threads.items[i]);
        put_location(writer, contexts[i]);
    }
    end_stream(writer, MINIDUMP_THREAD_LIST);
}

static void write_thread_names(struct writer *writer) {
    const struct snapshot *snapshot = writer->snapshot;
    struct location *names = make_locations(writer, snapshot->threads.count);
    size_t count = 0;
    for (size_t i = 0; names && i < snapshot->threads.count; i++) {
        if (snapshot->threads.items[i].name) {
            names[i].rva = add_string(writer, snapshot->threads.items[i].name);
            count++;
        }
    }
    if (!count)
        return;
    begin_stream(writer);
    put(writer, count, 4);
    for (size_t i = 0; i < snapshot->threads.count; i++) {
        if (names[i].rva) {
            put(writer, snapshot->threads.items[i].id, 4);
            put(writer, names[i].rva, 8);
        }
    }
    end_stream(writer, MINIDUMP_THREAD_NAMES);
}

static void write_exception(struct writer *writer) {
    const struct debug_exception *exception = &writer->snapshot->exception;
    if (!writer->snapshot->has_exception)
        return;
    begin_stream(writer);
    put(writer, writer->snapshot->exception_thread, 8); /* and alignment */
    put(writer, exception->code, 4);
    put(writer, exception->flags, 4);
    put(writer, 0, 8); /* ExceptionRecord */
    put(writer, exception->address, 8);
    put(writer, exception->parameter_count, 8); /* and alignment */
    for (size_t i = 0; i < DEBUG_MOST_PARAMETERS; i++)
        put(writer, exception->parameters[i], 8);
    put_location(writer, writer->exception_context);
    end_stream(writer, MINIDUMP_EXCEPTION);
}

static void put_image(struct writer *writer, const struct debuggee_image *image, uint32_t name) {
    put(writer, image->base, 8);
    put(writer, image->size, 4);
    put(writer, image->checksum, 4);
    put(writer, image->timestamp, 4);
    put(writer, name, 4);
}

/* VS_FIXEDFILEINFO */
static void put_version(struct writer *writer, struct optional version) {
    put(writer, version.known ? 0xFEEF04BD : 0, 4);
    put(writer, version.known ? 0x10000 : 0, 4);
    put(writer, version.value >> 32, 4);
    put(writer, version.value, 4);
    put_zeroes(writer, 36);
}

static void write_modules(struct writer *writer) {
    const struct snapshot *snapshot = writer->snapshot;
    struct location *names = make_locations(writer, snapshot->modules.count);
    struct location *records = make_locations(writer, snapshot->modules.count);
    if (!names || !records)
        return;
    for (size_t i = 0; i < snapshot->modules.count; i++) {
        names[i].rva = add_string(writer, snapshot->modules.items[i].image.path);
        records[i] = add_bytes(writer, snapshot->modules.items[i].codeview);
    }
    begin_stream(writer);
    put(writer, snapshot->modules.count, 4);
    for (size_t i = 0; i < snapshot->modules.count; i++) {
        put_image(writer, &snapshot->modules.items[i].image, names[i].rva);
        put_version(writer, snapshot->modules.items[i].version);
        put_location(writer, records[i]);
        put_zeroes(writer, 8 + 16); /* MiscRecord, reserved */
    }
    end_stream(writer, MINIDUMP_MODULE_LIST);
}

static void write_unloaded_modules(struct writer *writer) {
    const struct snapshot *snapshot = writer->snapshot;
    struct location *names = make_locations(writer, snapshot->unloaded.count);
    if (!names || !snapshot->unloaded.count)
        return;
    for (size_t i = 0; i < snapshot->unloaded.count; i++)
        names[i].rva = add_string(writer, snapshot->unloaded.items[i].path);
    begin_sized_list(writer, 12, 24, snapshot->unloaded.count);
    for (size_t i = 0; i < snapshot->unloaded.count; i++)
        put_image(writer, &snapshot->unloaded.items[i], names[i].rva);
    end_stream(writer, MINIDUMP_UNLOADED_MODULE_LIST);
}

static void write_memory_info(struct writer *writer) {
    const struct snapshot *snapshot = writer->snapshot;
    if (!snapshot->regions.count)
        return;
    begin_sized_list(writer, 16, 48, snapshot->regions.count);
    for (size_t i = 0; i < snapshot->regions.count; i++) {
        const struct debug_region *region = &snapshot->regions.items[i];
        put(writer, region->address, 8);
        put(writer, region->allocation_base, 8);
        put(writer, region->allocation_protect, 8); /* and alignment */
        put(writer, region->size, 8);
        put(writer, region->state, 4);
        put(writer, region->protect, 4);
        put(writer, region->type, 8); /* and alignment */
    }
    end_stream(writer, MINIDUMP_MEMORY_INFO_LIST);
}

/* AVRF_HANDLE_OPERATION. The kernel's frames, and the emulator's, lie where the dump has no modules. */
static void put_handle_operation(struct writer *writer, const struct debug_handle_operation *operation) {
    uint64_t highest = arch_address(writer->snapshot->arch, INT64_MAX);
    uint64_t frames[TRACED_FRAMES] = {0};
    size_t depth = 0;
    for (size_t i = 0; i < DEBUG_TRACED_FRAMES; i++)
        if (operation->frames[i] && operation->frames[i] <= highest)
            frames[depth++] = operation->frames[i];
    put(writer, operation->handle, 8);
    put(writer, writer->snapshot->process_id, 4);
    put(writer, operation->thread_id, 4);
    put(writer, operation->type, 8); /* and Spare0 */
    put(writer, depth, 8);           /* and Index */
    for (size_t i = 0; i < TRACED_FRAMES; i++)
        put(writer, frames[i], 8);
}

static void write_handle_trace(struct writer *writer) {
    const struct debug_handle_trace *trace = &writer->snapshot->handle_trace;
    if (!trace->operations.count)
        return;
    begin_sized_list(writer, 16, 288, trace->operations.count);
    for (size_t i = 0; i < trace->operations.count; i++)
        put_handle_operation(writer, &trace->operations.items[i]);
    end_stream(writer, MINIDUMP_HANDLE_OPERATION_LIST);
}

/* MINIDUMP_HANDLE_OBJECT_INFORMATION, in its 64-bit form, with only the ids filled in. */
static uint32_t add_object_information(struct writer *writer, const struct debug_handle *handle) {
    bool is_mutex = strcmp(handle->type, "Mutant") == 0;
    size_t before = is_mutex ? 0 : handle->thread_id ? 16 : 32;
    size_t size = is_mutex ? 16 : 48;
    if (!handle->process_id)
        return 0;
    uint32_t rva = align(writer);
    put(writer, 0, 4); /* NextInfoRva */
    put(writer,
        is_mutex            ? MINIDUMP_MUTEX_OWNER
        : handle->thread_id ? MINIDUMP_THREAD_BASICS
                            : MINIDUMP_PROCESS_BASICS,
        4);
    put(writer, size, 4);
    put_zeroes(writer, before);
    put(writer, handle->process_id, 8);
    put(writer, handle->thread_id, 8);
    put_zeroes(writer, size - before - 16);
    return rva;
}

static void write_handles(struct writer *writer) {
    const struct debug_objects *objects = &writer->snapshot->objects;
    struct location *parts = make_locations(writer, 3 * objects->handles.count);
    if (!parts || !objects->handles.count)
        return;
    for (size_t i = 0; i < objects->handles.count; i++) {
        const struct debug_handle *handle = &objects->handles.items[i];
        parts[3 * i].rva = add_string(writer, handle->type);
        parts[3 * i + 1].rva = handle->name ? add_string(writer, handle->name) : 0;
        parts[3 * i + 2].rva = add_object_information(writer, handle);
    }
    begin_sized_list(writer, 16, 40, objects->handles.count);
    for (size_t i = 0; i < objects->handles.count; i++) {
        put(writer, objects->handles.items[i].value, 8);
        put(writer, parts[3 * i].rva, 4);
        put(writer, parts[3 * i + 1].rva, 4);
        put_zeroes(writer, 16);               /* Attributes, GrantedAccess, HandleCount, PointerCount */
        put(writer, parts[3 * i + 2].rva, 8); /* and Reserved0 */
    }
    end_stream(writer, MINIDUMP_HANDLE_DATA);
}

static void add_objects(struct document *document, json_t *root, const struct snapshot *snapshot) {
    const struct debug_objects *objects = &snapshot->objects;
    json_t *list = objects->windows.count ? document_array(document, root, "windows") : NULL;
    for (size_t i = 0; i < objects->windows.count; i++) {
        json_t *item = document_object(document, list, NULL);
        document_address(document, item, "handle", optional_of(objects->windows.items[i].handle));
        document_positive(document, item, "thread", objects->windows.items[i].thread_id);
        document_positive(document, item, "process", objects->windows.items[i].process_id);
    }
    list = objects->waits.count ? document_array(document, root, "waits") : NULL;
    for (size_t i = 0; i < objects->waits.count; i++) {
        const struct debug_wait *wait = &objects->waits.items[i];
        json_t *item = document_object(document, list, NULL);
        document_positive(document, item, "thread", wait->thread_id);
        document_string(document, item, "kind", wait->kind);
        document_string(document, item, "object_name", wait->name);
        document_positive(document, item, "owner", wait->owner_id);
        document_positive(document, item, "process", wait->process_id == snapshot->process_id ? 0 : wait->process_id);
    }
}

static void write_watch(struct writer *writer) {
    const struct snapshot *snapshot = writer->snapshot;
    struct document document = {.root = json_object()};
    json_t *root = document.root;
    document_number(&document, root, "version", optional_of(MINIDUMP_INQUEST_WATCH_VERSION));
    document_string(&document, root, "process", *snapshot->path ? path_name(snapshot->path) : NULL);
    document_string(&document, root, "command_line", snapshot->command_line);
    document_positive(&document, root, "private_bytes", snapshot->usage.private_bytes);
    document_positive(&document, root, "handle_count", snapshot->usage.handle_count);
    document_positive(&document, root, "commit_left", snapshot->usage.commit_left);
    add_objects(&document, root, snapshot);
    watch_json(&document, root, &snapshot->watch);
    watch_load_faults_json(&document, root, &snapshot->records);
    struct page page = {0};
    print_json(&page, root);
    begin_stream(writer);
    buffer_append(&writer->front, buffer_text(&page.text), page.text.size);
    end_stream(writer, MINIDUMP_INQUEST_WATCH);
    writer->front.failed |= !root || document.failed || page.text.failed;
    page_deinit(&page);
    document_deinit(&document);
}

static void write_memory_list(struct writer *writer) {
    const struct snapshot *snapshot = writer->snapshot;
    uint64_t offset = 0;
    begin_stream(writer);
    put(writer, snapshot->memory.count, 4);
    for (size_t i = 0; i < snapshot->memory.count; i++) {
        put(writer, snapshot->memory.items[i].address, 8);
        put(writer, snapshot->memory.items[i].bytes.size, 4);
        put_contents_offset(writer, offset, 4);
        offset += snapshot->memory.items[i].bytes.size;
    }
    end_stream(writer, MINIDUMP_MEMORY_LIST);
}

static void write_memory64_list(struct writer *writer) {
    const struct snapshot *snapshot = writer->snapshot;
    begin_stream(writer);
    put(writer, snapshot->readable.count, 8);
    put_contents_offset(writer, 0, 8);
    for (size_t i = 0; i < snapshot->readable.count; i++) {
        put(writer, snapshot->readable.items[i].start, 8);
        put(writer, snapshot->readable.items[i].end - snapshot->readable.items[i].start, 8);
    }
    end_stream(writer, MINIDUMP_MEMORY64_LIST);
}

/* A page that fails to read, as one of a file on a lost share does, is already listed, and becomes zeroes. */
static void read_chunk(const struct debuggee *source, uint64_t address, uint8_t *bytes, size_t size) {
    if (source->debugger->read(source->handle, address, bytes, size))
        return;
    for (size_t at = 0; at < size; at += PAGE)
        if (!source->debugger->read(source->handle, address + at, bytes + at, PAGE))
            memset(bytes + at, 0, PAGE);
}

/* Handlers may have run since the snapshot, and threads ended. `next` is the first range that is not done with. */
static void restore_chunk(const struct snapshot *snapshot, size_t *next, uint64_t address, uint8_t *bytes,
                          size_t size) {
    for (; *next < snapshot->memory.count && snapshot->memory.items[*next].address < address + size; ++*next) {
        const struct memory_range *range = &snapshot->memory.items[*next];
        uint64_t start = range->address > address ? range->address : address;
        struct slice kept = slice_part(range->bytes, start - range->address, address + size - start);
        if (kept.data)
            memcpy(bytes + (start - address), kept.data, kept.size);
        if (range->address + range->bytes.size > address + size)
            break;
    }
}

static bool copy_all_memory(const struct snapshot *snapshot, const struct debuggee *source, dump_sink_fn sink,
                            void *user) {
    uint8_t *bytes = malloc(CHUNK);
    bool going = bytes != NULL;
    size_t next = 0;
    for (size_t i = 0; going && i < snapshot->readable.count; i++) {
        struct snapshot_span span = snapshot->readable.items[i];
        for (uint64_t address = span.start; going && address < span.end; address += CHUNK) {
            size_t size = span.end - address < CHUNK ? (size_t)(span.end - address) : CHUNK;
            read_chunk(source, address, bytes, size);
            restore_chunk(snapshot, &next, address, bytes, size);
            going = sink(user, slice_make(bytes, size));
        }
    }
    free(bytes);
    return going;
}

bool dump_write(const struct snapshot *snapshot, const struct debug_system *system, const struct debuggee *source,
                dump_sink_fn sink, void *user) {
    static void (*const parts[])(struct writer *) = {
        write_header,       write_system_info,  write_misc_info, write_threads,
        write_thread_names, write_exception,    write_modules,   write_unloaded_modules,
        write_memory_info,  write_handle_trace, write_handles,   write_watch,
    };
    _Static_assert(COUNT_OF(parts) <= MOST_STREAMS, "the directory is too short");
    struct writer writer = {.snapshot = snapshot, .system = system, .full = source != NULL};
    for (size_t i = 0; i < COUNT_OF(parts); i++)
        parts[i](&writer);
    (source ? write_memory64_list : write_memory_list)(&writer);
    set_number(&writer, HEADER_STREAM_COUNT, writer.stream_count, 4);
    uint32_t contents = align(&writer);
    for (size_t i = 0; i < writer.fixups.count; i++)
        set_number(&writer, writer.fixups.items[i].field, contents + writer.fixups.items[i].offset, 4);

    bool going =
        !writer.front.failed && !writer.scratch.failed && sink(user, slice_make(writer.front.data, writer.front.size));
    for (size_t i = 0; going && !source && i < snapshot->memory.count; i++)
        going = sink(user, snapshot->memory.items[i].bytes);
    buffer_deinit(&writer.front);
    arena_deinit(&writer.scratch);
    return going && (!source || copy_all_memory(snapshot, source, sink, user));
}
