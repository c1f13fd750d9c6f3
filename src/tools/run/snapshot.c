#include "tools/run/snapshot.h"

#include "base/utf.h"
#include "format/pe/version.h"
#include "model/context.h"

#include <stdlib.h>
#include <time.h>

enum {
    TEB_SELF_IN_POINTERS = 6,
    PEB_PARAMETERS_IN_POINTERS = 4,
    PARAMETERS32_COMMAND_LINE = 0x40,
    PARAMETERS64_COMMAND_LINE = 0x70,
};

struct snapshot *snapshot_create(const char *path) {
    struct snapshot *snapshot = calloc(1, sizeof *snapshot);
    if (!snapshot)
        return NULL;
    snapshot->seconds = (uint64_t)time(NULL);
    snapshot->path = arena_copy(&snapshot->arena, path);
    return snapshot;
}

void snapshot_destroy(struct snapshot *snapshot) {
    if (snapshot) {
        draft_file_destroy(snapshot->full_draft);
        arena_deinit(&snapshot->arena);
    }
    free(snapshot);
}

/* For a 32-bit thread, Windows names the TEB of its 64-bit side, and Wine its own. */
static uint64_t own_teb(const struct debuggee *debuggee, uint64_t given) {
    uint64_t narrow = given + TEB32_DISTANCE;
    bool lies_behind = debuggee->arch == ARCH_X86 &&
                       debuggee_pointer(debuggee, given + TEB_SELF_IN_POINTERS * sizeof(uint32_t)) != given &&
                       debuggee_pointer(debuggee, narrow + TEB_SELF_IN_POINTERS * sizeof(uint32_t)) == narrow;
    return lies_behind ? narrow : given;
}

static void take_thread(struct snapshot *snapshot, const struct debuggee *debuggee,
                        const struct debuggee_thread *source, struct slice context) {
    struct arena *arena = &snapshot->arena;
    struct snapshot_thread thread = {.id = source->id};
    void *copy = context.size && source->id == snapshot->exception_thread ? arena_alloc(arena, context.size) : NULL;
    thread.context = copy ? slice_make(memcpy(copy, context.data, context.size), context.size)
                          : debuggee_context(debuggee, source, arena);
    if (!context_read(debuggee->arch, thread.context, &thread.registers))
        return;
    thread.teb = own_teb(debuggee, source->teb);
    thread.name = debuggee->debugger->thread_name(source->handle, arena);
    if (!thread.name && source->name && *source->name)
        thread.name = arena_copy(arena, source->name);
    ARRAY_APPEND(arena, &snapshot->threads, thread);
}

uint64_t snapshot_find_parameters(const struct debuggee *debuggee) {
    uint64_t size = arch_pointer_size(debuggee->arch);
    uint64_t peb = 0;
    for (size_t i = 0; i < debuggee->threads.count && !peb; i++)
        peb =
            debuggee_pointer(debuggee, own_teb(debuggee, debuggee->threads.items[i].teb) + TEB_PEB_IN_POINTERS * size);
    return debuggee_pointer(debuggee, peb + PEB_PARAMETERS_IN_POINTERS * size);
}

const char *snapshot_read_string(struct arena *arena, const struct debuggee *debuggee, uint64_t address) {
    uint16_t length = (uint16_t)debuggee_pointer(debuggee, address);
    uint64_t text = debuggee_pointer(debuggee, address + arch_pointer_size(debuggee->arch));
    return utf16_copy(arena, debuggee_read(debuggee, arena, text, length));
}

static const char *read_command_line(struct arena *arena, const struct debuggee *debuggee, uint64_t parameters) {
    uint64_t field = arch_pointer_size(debuggee->arch) == 4 ? PARAMETERS32_COMMAND_LINE : PARAMETERS64_COMMAND_LINE;
    const char *text = snapshot_read_string(arena, debuggee, parameters + field);
    return *text ? text : NULL;
}

static void take_module(struct snapshot *snapshot, const struct debuggee *debuggee, struct debuggee_image image) {
    struct arena scratch = {0};
    struct snapshot_source source = {debuggee, &scratch};
    struct snapshot_module module = {.image = image};
    module.image.path = arena_copy(&snapshot->arena, image.path);
    struct pe_image header;
    struct pe_version version;
    if (pe_open_memory(&header, snapshot_view_process, &source, image.base)) {
        if (pe_read_version(&scratch, &header, &version) && version.file_version)
            module.version = version_parse(version.file_version);
        struct slice record = pe_codeview_record(&scratch, &header);
        void *copy = record.size ? arena_alloc(&snapshot->arena, record.size) : NULL;
        if (copy)
            module.codeview = slice_make(memcpy(copy, record.data, record.size), record.size);
    }
    ARRAY_APPEND(&snapshot->arena, &snapshot->modules, module);
    arena_deinit(&scratch);
}

static void take_modules(struct snapshot *snapshot, const struct debuggee *debuggee) {
    for (size_t i = 0; i < debuggee->images.count; i++)
        if (!debuggee->images.items[i].is_emulator)
            take_module(snapshot, debuggee, debuggee->images.items[i]);
    for (size_t i = 0; i < debuggee->unloaded.count; i++) {
        struct debuggee_image image = debuggee->unloaded.items[i];
        image.path = arena_copy(&snapshot->arena, image.path);
        if (!image.is_emulator)
            ARRAY_APPEND(&snapshot->arena, &snapshot->unloaded, image);
    }
}

struct snapshot *snapshot_take(const struct debuggee *debuggee, const struct debug_event *event, struct slice context) {
    struct snapshot *snapshot = snapshot_create(debuggee->path);
    if (!snapshot)
        return NULL;
    snapshot->arch = debuggee->arch;
    snapshot->process_id = debuggee->id;
    snapshot->usage = debuggee->debugger->process_usage(debuggee->handle);
    snapshot->watch.milliseconds = debuggee_milliseconds(debuggee);
    journal_copy(&debuggee->journal, &snapshot->arena, &snapshot->watch);
    if (event) {
        snapshot->has_exception = true;
        snapshot->exception_thread = event->thread_id;
        snapshot->exception = event->exception;
        snapshot->exception.code = debuggee_exception_code(&event->exception);
    }
    for (size_t i = 0; i < debuggee->threads.count; i++)
        take_thread(snapshot, debuggee, &debuggee->threads.items[i], context);
    uint64_t parameters = snapshot_find_parameters(debuggee);
    snapshot->command_line = read_command_line(&snapshot->arena, debuggee, parameters);
    take_modules(snapshot, debuggee);
    snapshot_take_memory(snapshot, debuggee, parameters);
    if (!debuggee->keeps_environment)
        environment_read(&snapshot->environment, &snapshot->arena, debuggee, parameters);
    if (!snapshot->arena.failed)
        return snapshot;
    snapshot_destroy(snapshot);
    return NULL;
}
