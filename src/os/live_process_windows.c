#include "os/live_process.h"

#include "base/path.h"
#include "os/process_windows.h"
#include "os/wide_windows.h"

#include <psapi.h>
#include <tlhelp32.h>

enum {
    MOST_REGIONS = 1024 * 1024,
    MOST_UNLOADED = 1024,
    LONGEST_PATH = 32768,
    HEADERS_SIZE = 4096,
    WOW64_TEB_DISTANCE = 0x2000,
    READABLE_PAGES = 0xEE,
    WRITABLE_PAGES = 0xCC,
    EXECUTABLE_PAGES = 0xF0,
};

/* THREAD_BASIC_INFORMATION */
struct thread_information {
    LONG exit_status;
    void *teb;
    void *client_id[2];
    ULONG_PTR affinity;
    LONG priorities[2];
};

/* The start of RTL_UNLOAD_EVENT_TRACE */
struct unload_event {
    void *base;
    SIZE_T size;
    ULONG sequence;
    ULONG timestamp;
    ULONG checksum;
    WCHAR name[32];
};

typedef LONG(NTAPI *query_thread_fn)(HANDLE thread, int kind, void *information, ULONG size, ULONG *written);
typedef void(NTAPI *unload_trace_fn)(ULONG **entry_size, ULONG **count, void **list);

static bool read_memory(HANDLE handle, const void *address, void *bytes, size_t size) {
    return ReadProcessMemory(handle, address, bytes, size, NULL) != 0;
}

/* "\Device\HarddiskVolume3\app.exe" becomes "C:\app.exe". Without a drive it stays as it is. */
static const char *drive_path(struct arena *arena, const wchar_t *path) {
    static const wchar_t drive_prefix[] = L"\\??\\";
    if (wcsncmp(path, drive_prefix, wcslen(drive_prefix)) == 0)
        return wide_to_utf8(arena, path + wcslen(drive_prefix));
    wchar_t device[MAX_PATH];
    for (wchar_t drive[] = L"A:"; drive[0] <= L'Z'; drive[0]++) {
        size_t length = QueryDosDeviceW(drive, device, MAX_PATH) ? wcslen(device) : 0;
        if (length && wcsncmp(path, device, length) == 0 && path[length] == L'\\')
            return arena_printf(arena, "%c:%s", (char)drive[0], wide_to_utf8(arena, path + length));
    }
    return wide_to_utf8(arena, path);
}

/* Modules are taken from the mapped images, not from the loader's list: that is out of reach while a process starts or
 * loads a DLL, and gives the wrong folder for a 32-bit process's system DLLs. */
static void add_image_region(struct arena *arena, HANDLE handle, const MEMORY_BASIC_INFORMATION *info, wchar_t *path,
                             struct live_process *process) {
    uint64_t base = (uintptr_t)info->AllocationBase;
    struct live_module *last = process->modules.count ? &process->modules.items[process->modules.count - 1] : NULL;
    if (last && last->base == base) {
        last->size = (uintptr_t)info->BaseAddress + info->RegionSize - base;
        return;
    }
    if (!GetMappedFileNameW(handle, info->AllocationBase, path, LONGEST_PATH))
        return;
    void *headers = arena_alloc(arena, HEADERS_SIZE);
    bool has_headers = headers && read_memory(handle, info->AllocationBase, headers, HEADERS_SIZE);
    ARRAY_APPEND(arena, &process->modules,
                 (struct live_module){.path = drive_path(arena, path),
                                      .base = base,
                                      .size = info->RegionSize,
                                      .headers = slice_make(headers, has_headers ? HEADERS_SIZE : 0)});
}

static void read_regions(struct arena *arena, HANDLE handle, wchar_t *path, struct live_process *process) {
    MEMORY_BASIC_INFORMATION info;
    uint64_t at = 0;
    for (size_t i = 0; i < MOST_REGIONS && VirtualQueryEx(handle, process_pointer_to(at), &info, sizeof info); i++) {
        DWORD protection = info.State == MEM_COMMIT ? info.Protect : 0;
        if (info.State != MEM_FREE)
            ARRAY_APPEND(arena, &process->regions,
                         (struct live_region){.start = (uintptr_t)info.BaseAddress,
                                              .size = info.RegionSize,
                                              .readable = (protection & READABLE_PAGES) != 0,
                                              .writable = (protection & WRITABLE_PAGES) != 0,
                                              .executable = (protection & EXECUTABLE_PAGES) != 0,
                                              .is_image = info.Type == MEM_IMAGE,
                                              .is_mapped = info.Type == MEM_MAPPED});
        if (info.State != MEM_FREE && info.Type == MEM_IMAGE)
            add_image_region(arena, handle, &info, path, process);
        at = (uintptr_t)info.BaseAddress + info.RegionSize;
    }
}

/* ntdll lies at one address in all processes of a bitness, so our own copy says where the other's variables are. */
static void read_unloaded_modules(struct arena *arena, HANDLE handle, struct live_process *process) {
    unload_trace_fn find_trace = (unload_trace_fn)process_system_function(L"ntdll.dll", "RtlGetUnloadEventTraceEx");
    ULONG *size_address = NULL;
    ULONG *count_address = NULL;
    void *list_address = NULL;
    if (!find_trace)
        return;
    find_trace(&size_address, &count_address, &list_address);
    ULONG size = 0;
    ULONG count = 0;
    uintptr_t list = 0;
    if (!read_memory(handle, size_address, &size, sizeof size) || size != *size_address ||
        !read_memory(handle, count_address, &count, sizeof count) ||
        !read_memory(handle, list_address, &list, sizeof list))
        return;
    struct unload_event event;
    for (uint64_t i = 0; list && i < count && i < MOST_UNLOADED; i++) {
        if (!read_memory(handle, process_pointer_to(list + i * size), &event, sizeof event) || !event.base)
            continue;
        event.name[COUNT_OF(event.name) - 1] = 0;
        ARRAY_APPEND(arena, &process->modules,
                     (struct live_module){.path = wide_to_utf8(arena, event.name),
                                          .base = (uintptr_t)event.base,
                                          .size = event.size,
                                          .timestamp = event.timestamp,
                                          .unloaded = true});
    }
}

/* A stack is the whole allocation below its top, the part that is only reserved included. */
static void add_stack(struct arena *arena, HANDLE handle, DWORD thread, uint64_t top, struct live_process *process) {
    MEMORY_BASIC_INFORMATION info;
    if (!top || !VirtualQueryEx(handle, process_pointer_to(top - 1), &info, sizeof info) || info.State != MEM_COMMIT)
        return;
    uint64_t start = (uintptr_t)info.AllocationBase;
    ARRAY_APPEND(arena, &process->stacks, (struct live_stack){thread, start, top - start});
}

static void read_thread_stacks(struct arena *arena, HANDLE handle, DWORD id, struct live_process *process) {
    query_thread_fn query = (query_thread_fn)process_system_function(L"ntdll.dll", "NtQueryInformationThread");
    HANDLE thread = query ? OpenThread(THREAD_QUERY_INFORMATION, FALSE, id) : NULL;
    if (!thread)
        return;
    struct thread_information information = {0};
    bool found = query(thread, 0, &information, sizeof information, NULL) >= 0;
    CloseHandle(thread);
    NT_TIB64 native;
    NT_TIB32 narrow;
    uint64_t teb = (uintptr_t)information.teb;
    if (found && read_memory(handle, process_pointer_to(teb), &native, sizeof native) && native.Self == teb)
        add_stack(arena, handle, id, native.StackBase, process);
    for (uint64_t at = teb; found && at <= teb + WOW64_TEB_DISTANCE; at += WOW64_TEB_DISTANCE)
        if (read_memory(handle, process_pointer_to(at), &narrow, sizeof narrow) && narrow.Self == at)
            add_stack(arena, handle, id, narrow.StackBase, process);
}

static void read_stacks(struct arena *arena, HANDLE handle, uint32_t id, struct live_process *process) {
    HANDLE snapshot = CreateToolhelp32Snapshot(TH32CS_SNAPTHREAD, 0);
    if (snapshot == INVALID_HANDLE_VALUE)
        return;
    THREADENTRY32 entry = {.dwSize = sizeof entry};
    for (BOOL more = Thread32First(snapshot, &entry); more; more = Thread32Next(snapshot, &entry))
        if (entry.th32OwnerProcessID == id)
            read_thread_stacks(arena, handle, entry.th32ThreadID, process);
    CloseHandle(snapshot);
}

enum file_error live_process_read(struct arena *arena, uint32_t id, struct live_process *process) {
    *process = (struct live_process){0};
    wchar_t *path = arena_alloc_array(arena, LONGEST_PATH, sizeof *path);
    if (!path)
        return FILE_NO_MEMORY;
    HANDLE handle = OpenProcess(PROCESS_QUERY_INFORMATION | PROCESS_VM_READ, FALSE, id);
    if (!handle)
        return GetLastError() == ERROR_ACCESS_DENIED ? FILE_DENIED : FILE_NOT_FOUND;
    DWORD length = LONGEST_PATH;
    if (QueryFullProcessImageNameW(handle, 0, path, &length)) {
        process->program = wide_to_utf8(arena, path);
        process->name = path_name(process->program);
    }
    read_regions(arena, handle, path, process);
    read_unloaded_modules(arena, handle, process);
    read_stacks(arena, handle, id, process);
    CloseHandle(handle);
    return process->regions.count ? FILE_OK : FILE_NOT_FOUND;
}

const char *live_process_file(struct arena *arena, uint32_t id, uint64_t start, uint64_t end, const char *path,
                              unsigned attempt) {
    (void)arena;
    (void)id;
    (void)start;
    (void)end;
    (void)path;
    (void)attempt;
    return NULL;
}
